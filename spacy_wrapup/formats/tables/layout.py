"""From documents to the rows of tables, in the layout that reading takes back."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.cells import join_cell, means_itself
from spacy_wrapup.formats.tables.csv_files import write_csv
from spacy_wrapup.formats.tables.sheets import Cell
from spacy_wrapup.formats.validation import RECORD_MARKS
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import RecordType, Schema

# For the eye only: reading passes over it.
_RELEVANCE = "_relevance"

Cells = dict[str, Cell]


def certainty(document: Document) -> float | None:
    """The lowest confidence among the document's records and values."""
    records = document.records or []
    items: list[Record | Value] = [*records, *(v for r in records for _, _, v in r.items())]
    return min((item.confidence for item in items if item.confidence is not None), default=None)


def distinct(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, if each has an id of its own. That is all that joins a document's rows."""
    seen = {""}
    for document in documents:
        if document.id.strip() in seen:
            problem = f"Two documents have the id {document.id!r}"
            problem = problem if document.id.strip() else "A document has no id"
            raise WrapupError(f"{problem}, and tables join rows by id. Give each its own.")
        seen.add(document.id.strip())
        yield document


def write_table(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    """One CSV file, with a row for each record, or for a document that has none."""
    documents = distinct(documents)
    first = list(islice(documents, 1))
    header = _header(list(schema.records.values()), first)
    write_csv(path, header, _rows(chain(first, documents), header, schema))


def write_workbook(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    """A sheet for each record type, with the documents that most need a review first."""
    from spacy_wrapup.formats.tables.xlsx_writing import write_xlsx

    ordered = sorted(distinct(documents), key=_urgency)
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
            cells = _record_cells(record, schema, position=position)
            cells[sheets.DOCUMENT] = document.id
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
    record += [sheets.ID, *slots.values(), sheets.CONFIDENCE, sheets.MARKS] if types else []
    details = [sheets.DETAILS] if types else []
    if documents is None:
        return [sheets.DOCUMENT, *record, *details]
    relevance = [_RELEVANCE] if any("relevance" in d.extra for d in documents) else []
    before = [sheets.DOCUMENT, sheets.REVIEWED, sheets.CERTAINTY, *relevance]
    return [*before, *record, sheets.DATE, sheets.TEXT, sheets.ABOUT, *details]


def _rows(documents: Iterable[Document], header: list[str], schema: Schema) -> Iterator[list[Cell]]:
    # Types may spell the name of a slot that they share differently.
    names = [loose(name) for name in header]
    for document in documents:
        # On every row, so that any of them can be deleted.
        shared = _document_cells(document)
        for cells in [_record_cells(record, schema) for record in document.records or ()] or [{}]:
            yield _row({loose(name): cell for name, cell in (shared | cells).items()}, names)


def _row(cells: Cells, header: list[str]) -> list[Cell]:
    return [cells.get(name) for name in header]


def _document_cells(document: Document) -> Cells:
    about = dict(document.extra)
    if document.id != document.id.strip():
        about["id"] = document.id
    if document.meta is not None:
        about["meta"] = document.meta
    if document.records is None:
        about |= {"records": None, "reviewed": document.reviewed}
    relevance = document.extra.get("relevance")
    return {
        sheets.DOCUMENT: document.id,
        sheets.REVIEWED: "yes" if document.is_gold else "no",
        sheets.CERTAINTY: certainty(document),
        _RELEVANCE: relevance if isinstance(relevance, int | float) else None,
        sheets.DATE: document.date,
        sheets.TEXT: document.text,
        sheets.ABOUT: _json(about),
    }


def _record_cells(record: Record, schema: Schema, **details: Any) -> Cells:
    cells: Cells = {
        sheets.TYPE: record.type,
        sheets.ID: record.id,
        sheets.CONFIDENCE: record.confidence,
        sheets.MARKS: "; ".join(mark for mark in RECORD_MARKS if getattr(record, mark)),
    }
    if not record.slots:
        details["empty"] = True
    if record.confidence is not None:
        details["confidence"] = record.confidence
    for name in record.slots:
        values = [value.to_dict() for value in record.values(name)]
        cells[name] = join_cell(values)
        if normal := sheets.normal_column(schema.slot(record.type, name)):
            normals = (
                {**v, "value": v["normal"], "alternatives": ()} for v in values if "normal" in v
            )
            cells[normal] = join_cell(normals)
        if not all(map(means_itself, values)):
            details.setdefault("slots", {})[name] = values
    return {**cells, sheets.DETAILS: _json(details)}


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) if data else ""
