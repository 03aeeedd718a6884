"""From documents to the rows of tables, in the layout that `tables` reads."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.cells import join_cell
from spacy_wrapup.formats.tables.csv_files import write_csv
from spacy_wrapup.formats.tables.rows import means_itself
from spacy_wrapup.formats.tables.sheets import Cell
from spacy_wrapup.formats.validation import RECORD_MARKS
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import RecordType, Schema

# For the eye only: reading passes over them.
_CERTAINTY = "_certainty"
_RELEVANCE = "_relevance"
_CONFIDENCE = "_confidence"

Cells = dict[str, Cell]


def certainty(document: Document) -> float | None:
    """The lowest confidence among the document's records and values."""
    records = document.records or []
    items: list[Record | Value] = [*records, *(v for r in records for _, _, v in r.items())]
    return min((item.confidence for item in items if item.confidence is not None), default=None)


def write_table(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    """One CSV file, with a row for each record, or for a document that has none."""
    documents = iter(documents)
    first = list(islice(documents, 1))
    header = _header(list(schema.records.values()), first)
    write_csv(path, header, _rows(chain(first, documents), header, schema))


def write_workbook(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    """A sheet for each record type, with the documents that most need a review first."""
    from spacy_wrapup.formats.tables.xlsx_files import write_xlsx

    ordered = sorted(documents, key=_urgency)
    types = list(schema.records.values())
    names = [sheets.sheet_name(record_type.name) for record_type in types]
    if len(types) == 1 or len(set(map(loose, names))) < len(names):
        header = _header(types, ordered)
        name = names[0] if len(types) == 1 else "records"
        write_xlsx(path, [(name, header, list(_rows(ordered, header, schema)))])
        return
    headers = {t.name: _header([t], None) for t in types}
    rows: dict[str, list[list[Cell]]] = {name: [] for name in headers}
    for document in ordered:
        for position, record in enumerate(document.records or ()):
            cells = {
                sheets.DOCUMENT: document.id,
                **_record_cells(record, schema, position=position),
            }
            rows[record.type].append(_row(cells, headers[record.type]))
    header = _header([], ordered)
    listed = [_row(_document_cells(document), header) for document in ordered]
    by_type = zip(names, headers.values(), rows.values(), strict=True)
    write_xlsx(path, [(sheets.DOCUMENTS_SHEET, header, listed), *by_type])


def _urgency(document: Document) -> tuple[bool, float]:
    lowest = None if document.reviewed else certainty(document)
    return document.reviewed, 1.0 if lowest is None else lowest


def _header(types: list[RecordType], documents: list[Document] | None) -> list[str]:
    """The columns for records of these types and, unless `documents` is None, for their texts."""
    slots: dict[str, str] = {}
    for slot in (slot for record_type in types for slot in record_type.slots.values()):
        slots.setdefault(loose(slot.name), slot.name)
        if normal := sheets.normal_column(slot):
            slots.setdefault(loose(normal), normal)
    record = [sheets.TYPE] if len(types) > 1 else []
    record += [sheets.ID, *slots.values(), _CONFIDENCE, sheets.MARKS] if types else []
    details = [sheets.DETAILS] if types else []
    if documents is None:
        return [sheets.DOCUMENT, *record, *details]
    relevance = [_RELEVANCE] if any("relevance" in d.extra for d in documents) else []
    before = [sheets.DOCUMENT, sheets.REVIEWED, _CERTAINTY, *relevance]
    return [*before, *record, sheets.DATE, sheets.TEXT, sheets.ABOUT, *details]


def _rows(documents: Iterable[Document], header: list[str], schema: Schema) -> Iterator[list[Cell]]:
    # Types may spell the name of a slot that they share differently.
    keys = [loose(name) for name in header]
    for document in documents:
        # On every row, so that any of them can be deleted.
        shared = _document_cells(document)
        for cells in [_record_cells(record, schema) for record in document.records or ()] or [{}]:
            yield _row({loose(name): cell for name, cell in (shared | cells).items()}, keys)


def _row(cells: Cells, header: list[str]) -> list[Cell]:
    return [cells.get(name) for name in header]


def _document_cells(document: Document) -> Cells:
    if not document.id.strip():
        raise WrapupError("A table joins rows by their document's id. Give every document one.")
    about = dict(document.extra)
    if document.meta is not None:
        about["meta"] = document.meta
    if document.records is None:
        about |= {"records": None, "reviewed": document.reviewed}
    relevance = document.extra.get("relevance")
    return {
        sheets.DOCUMENT: document.id,
        sheets.REVIEWED: "yes" if document.is_gold else "no",
        _CERTAINTY: certainty(document),
        _RELEVANCE: relevance if isinstance(relevance, int | float) else None,
        sheets.DATE: document.date,
        sheets.TEXT: document.text,
        sheets.ABOUT: _json(about),
    }


def _record_cells(record: Record, schema: Schema, **details: Any) -> Cells:
    cells: Cells = {
        sheets.TYPE: record.type,
        sheets.ID: record.id,
        _CONFIDENCE: record.confidence,
        sheets.MARKS: "; ".join(mark for mark in RECORD_MARKS if getattr(record, mark)),
    }
    if not record.slots:
        details["empty"] = True
    if record.confidence is not None:
        details["confidence"] = record.confidence
    for name in record.slots:
        values = record.values(name)
        cells[name] = join_cell(value.wordings for value in values)
        if normal := sheets.normal_column(schema.slot(record.type, name)):
            cells[normal] = "; ".join(v.normal for v in values if v.normal)
        if not all(map(_cell_says_all, values)):
            details.setdefault("slots", {})[name] = [value.to_dict() for value in values]
    return {**cells, sheets.DETAILS: _json(details)}


def _cell_says_all(value: Value) -> bool:
    words = value.wordings
    return value == Value(value.value, value.alternatives) and all(map(means_itself, words))


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) if data else ""
