"""The Spanish sentences of eHealth-KD 2021: ehealth-kd-2021.tar.gz, in brat format.

A line is a document. Every fifth line of `training/` is held out as the test split.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.corpora.sources import Splits, unpacked
from spacy_wrapup.formats.corpora.brat import read_brat
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema

_HELD_OUT = 5


def convert(source: Path, schema: Schema) -> Splits:
    with unpacked(source / "ehealth-kd-2021.tar.gz") as folder:
        files = read_brat(folder / "training", schema)
        lines = [line for file in files for line in _lines(file, schema)]
    return {
        "train": [line for number, line in enumerate(lines, 1) if number % _HELD_OUT],
        "test": lines[_HELD_OUT - 1 :: _HELD_OUT],
    }


def _lines(file: Document, schema: Schema) -> Iterator[Document]:
    for number, line in enumerate(re.finditer(".+", file.text), 1):
        own = [r for r in file.records or () if line.start() <= _start(r) < line.end()]
        ids = {record.id for record in own}
        records = [_in_line(record, line.start(), ids, schema) for record in own]
        yield Document(f"{file.id}-{number}", line[0], records)


def _start(record: Record) -> int:
    return record.values("name")[0].start


def _in_line(record: Record, offset: int, ids: set[str], schema: Schema) -> Record:
    """With only the schema's slots, and offsets that count from its line."""
    [name] = record.values("name")
    slots = {"name": replace(name, start=name.start - offset, end=name.end - offset)}
    for slot in schema.records[record.type].slots.values():
        if targets := [
            value for value in record.values(slot.name) if slot.to and value.value in ids
        ]:
            slots[slot.name] = targets
    return Record(record.id, record.type, slots)
