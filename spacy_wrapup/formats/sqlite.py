"""SQLite, with a table for each record type and foreign keys for pointers."""

import errno
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.frames import record_fields
from spacy_wrapup.formats.tables.fields import FLAGS, field_of, slot_columns
from spacy_wrapup.formats.tables.layout import certainty, distinct
from spacy_wrapup.formats.validation import RECORD_MARKS, completed
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import RecordType, Schema
from spacy_wrapup.model.slots import Slot

_SHARED_TABLES = """
CREATE TABLE _documents (
    id TEXT PRIMARY KEY, text TEXT, date TEXT, reviewed INTEGER, certainty REAL,
    records INTEGER, meta TEXT, extra TEXT, pages TEXT);
CREATE TABLE _records (
    _document TEXT REFERENCES _documents, _id TEXT, type TEXT, PRIMARY KEY (_document, _id));
CREATE TABLE _values (
    _document TEXT, _id TEXT, slot TEXT, position INTEGER, value TEXT, normal TEXT,
    alternatives TEXT, start INTEGER, "end" INTEGER, confidence REAL, optional INTEGER,
    inferred INTEGER, negated INTEGER, hypothetical INTEGER, evidence TEXT,
    coded TEXT, page INTEGER, unlisted INTEGER,
    PRIMARY KEY (_document, _id, slot, position), FOREIGN KEY (_document, _id) REFERENCES _records);
"""


def write_sqlite(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    try:
        with closing(sqlite3.connect(path)) as database, database:
            # The file is new, and is thrown away on failure.
            database.executescript(f"PRAGMA journal_mode = OFF; {_SHARED_TABLES}")
            for record_type in schema.records.values():
                for statement in _definitions(record_type):
                    database.execute(statement)
            for document in distinct(documents):
                for table, row in _rows(document, schema):
                    places = ", ".join("?" * len(row))
                    database.execute(f"INSERT INTO {_quoted(table)} VALUES ({places})", row)
    except sqlite3.IntegrityError:
        problem = f"Two records of document {document.id!r} have the same id"
        raise WrapupError(f"{problem}. Give each its own.") from None
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise OSError(errno.ENOSPC, str(error)) from None
        raise WrapupError(f"Cannot write {path.name}: {error}.") from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _foreign_key(column: str, table: str) -> str:
    return f"FOREIGN KEY (_document, {_quoted(column)}) REFERENCES {_quoted(table)}"


def _pointer_keys(slot: Slot, column: str) -> list[str]:
    if not slot.to:
        return []
    return [_foreign_key(column, slot.to[0] if len(slot.to) == 1 else "_records")]


def _column(name: str, field: str) -> str:
    return f"{_quoted(name)} {'INTEGER' if field in (*FLAGS, 'page') else 'TEXT'}"


def _definitions(record_type: RecordType) -> Iterator[str]:
    slots = record_type.slots.values()
    columns = ["_document TEXT REFERENCES _documents", "_id TEXT"]
    columns += [_column(name, field) for name, slot, field in slot_columns(slots) if not slot.many]
    columns += ["_confidence REAL", *(f"_{mark} INTEGER" for mark in RECORD_MARKS)]
    columns += ["PRIMARY KEY (_document, _id)", _foreign_key("_id", "_records")]
    columns += [key for slot in slots if not slot.many for key in _pointer_keys(slot, slot.name)]
    yield f"CREATE TABLE {_quoted(record_type.name)} ({', '.join(columns)})"
    for slot in (slot for slot in slots if slot.many):
        columns = ["_document TEXT, _id TEXT, position INTEGER"]
        columns += [_column(field, field) for _, _, field in slot_columns([slot])]
        columns += ["PRIMARY KEY (_document, _id, position)", _foreign_key("_id", record_type.name)]
        columns += _pointer_keys(slot, "value")
        yield f"CREATE TABLE {_quoted(slot.label)} ({', '.join(columns)})"


def _rows(document: Document, schema: Schema) -> Iterator[tuple[str, list[Any]]]:
    records = completed(document.records, schema)
    count = None if document.records is None else len(records)
    about = [document.date, document.reviewed, certainty(document), count]
    stored = map(_json, (document.meta, document.extra or None, document.pages or None))
    yield "_documents", [document.id, document.text, *about, *stored]
    for record in records:
        ids, slots = [document.id, record.id], schema.records[record.type].slots
        yield "_records", [*ids, record.type]
        fields = record_fields(document, record, schema).values()
        yield record.type, [item for item in fields if not isinstance(item, list)]
        for name, index, v in record.items():
            if slots[name].many:
                own = (
                    field_of(v, field, document.text) for *_, field in slot_columns([slots[name]])
                )
                yield slots[name].label, [*ids, index, *own]
            words = [v.value, v.normal, _json(v.alternatives or None), v.start, v.end, v.confidence]
            marks = [getattr(v, mark) for mark in RECORD_MARKS]
            rest = [_json(v.to_dict().get("evidence")), v.coded, v.page, v.unlisted]
            yield "_values", [*ids, name, index, *words, *marks, *rest]


def _json(data: Any) -> str | None:
    return None if data is None else json.dumps(data, ensure_ascii=False)
