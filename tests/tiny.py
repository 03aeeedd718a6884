"""Pipelines trained on a few invented sentences."""

import json

import spacy
from conftest import run_wrapup

NAMES = [f"{a} {b}" for a in ("Anna", "Boris", "Clara", "David") for b in ("Lind", "Moss", "Roe")]


def trained(folder, schema, lines):
    (folder / "schema.yml").write_text(f"records: {schema}")
    (folder / "keys.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    options = "--schema", folder / "schema.yml", "--train", folder / "keys.jsonl"
    result = run_wrapup("train", *options, "--output", folder / "model", "--base", "en_core_web_sm")
    assert result.code == 0, result.err
    return spacy.load(folder / "model")


def values(doc, slot):
    return [value for record in doc._.records for value in record.values(slot)]
