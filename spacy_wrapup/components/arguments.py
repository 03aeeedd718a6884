"""What `initialize` accepts: an object, plain data, or the path of a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.mentions.dictionary import Entry, checked, read_entries
from spacy_wrapup.model.schema import Schema


def as_schema(schema: Schema | dict[str, Any] | str | Path) -> Schema:
    if isinstance(schema, Schema):
        return schema
    return Schema.from_dict(schema) if isinstance(schema, dict) else read_schema(schema)


def as_entries(entries: str | Path | Iterable[Entry], schema: Schema) -> list[Entry]:
    if isinstance(entries, str | Path):
        return read_entries(Path(entries).read_bytes().splitlines(keepends=True), entries, schema)
    return [checked(entry, f"Entry {number}", schema) for number, entry in enumerate(entries, 1)]
