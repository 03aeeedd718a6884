"""MUC-4 in the flat view of Du, Rush and Cardie (2021): train.json, dev.json and test.json."""

from pathlib import Path
from typing import Any

import srsly

from benchmarks.corpora.sources import Splits
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema


def convert(source: Path, schema: Schema) -> Splits:
    return {
        split: [_document(line) for line in srsly.read_jsonl(source / f"{split}.json")]
        for split in ("train", "dev", "test")
    }


def _document(line: dict[str, Any]) -> Document:
    templates = line["templates"]
    distinct = [t for number, t in enumerate(templates) if t not in templates[:number]]
    records = [_record(f"r{number}", template) for number, template in enumerate(distinct)]
    return Document(line["docid"], line["doctext"], records)


def _record(name: str, template: dict[str, Any]) -> Record:
    record = Record(name, "incident")
    for slot, held in template.items():
        if slot == "incident_type":
            record.slots["type"] = _value(held.split(" / "))
        elif held:
            # The offsets are only first occurrences, so they are left out.
            record.slots[slot] = [_value([words for words, _ in mentions]) for mentions in held]
    return record


def _value(choices: list[str]) -> Value:
    return Value(choices[0], tuple(choices[1:]))
