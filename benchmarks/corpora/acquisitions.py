"""Dayne Freitag's corporate acquisitions: acquisitions.tar.gz, with docs/ and anskeys/."""

import re
from pathlib import Path

from benchmarks.corpora.sources import Splits, unpacked
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema


def convert(source: Path, schema: Schema) -> Splits:
    with unpacked(source / "acquisitions.tar.gz") as folder:
        keys = sorted(folder.glob("anskeys/*.key"), key=lambda path: int(path.stem))
        return {"all": [_document(key, folder / "docs" / key.stem, schema) for key in keys]}


def _document(key: Path, story: Path, schema: Schema) -> Document:
    deal = Record("r0", "deal")
    for line in key.read_text("utf-8").splitlines():
        name, _, fill = line.partition(": ")
        if choices := re.findall(r'"([^"]*)"', fill):
            value = Value(choices[0], tuple(choices[1:]))
            many = schema.slot("deal", name).many
            deal.slots[name] = [*deal.values(name), value] if many else value
    return Document(key.stem, story.read_text("utf-8"), [deal])
