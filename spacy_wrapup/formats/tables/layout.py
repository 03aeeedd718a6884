"""From documents to the rows of tables, in the layout that reading takes back."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.cells import join_cell, means_itself
from spacy_wrapup.formats.tables.csv_files import write_csv
from spacy_wrapup.formats.tables.fields import FLAGS, field_of, slot_columns
from spacy_wrapup.formats.tables.long_cells import CONTINUED, continued
from spacy_wrapup.formats.tables.sheets import Cell, Cells
from spacy_wrapup.formats.validation import RECORD_MARKS, completed
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import RecordType, Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.model.slots.amounts import unambiguous

# For the eye only: reading passes over it.
_RELEVANCE = "_relevance"
# What a spreadsheet stores and shows just as it is written: no 007, 2.50, 16 digits or 1899.
_PLAIN_NUMBER = re.compile(r"(?=.{1,15}$)(?!-0$|-?0\.0000)-?(0|[1-9]\d*)(\.\d*[1-9])?", re.ASCII)
_PLAIN_DAY = re.compile(r"(?!1900)(19|2\d)\d\d-\d\d-\d\d", re.ASCII)


def certainty(document: Document) -> float | None:
    """The pipeline's own figure, or else the lowest confidence among records and values."""
    if isinstance(own := document.extra.get("certainty"), int | float):
        return own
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
    filled: Cells = {}
    # The header depends on every row, and the rows may not fit in memory.
    with TemporaryFile("w+", encoding="ascii", dir=path.parent) as rows:
        for row in _rows(distinct(documents), schema):
            filled |= row
            print(json.dumps(row, default=str), file=rows)
        rows.seek(0)
        header = _header(schema, list(schema.records.values()), [filled])
        write_csv(path, header, map(json.loads, rows))


def write_workbook(path: Path, documents: Iterable[Document], schema: Schema) -> None:
    """A sheet for each record type, with the documents that most need a review first."""
    from spacy_wrapup.formats.tables.xlsx_writing import write_xlsx

    ordered = sorted(distinct(documents), key=_urgency)
    types = list(schema.records.values())
    names = [sheets.sheet_name(record_type.name) for record_type in types]
    if len(types) == 1 or len(set(map(loose, names))) < len(names):
        rows = list(_rows(ordered, schema))
        name = names[0] if len(types) == 1 else "records"
        write_xlsx(path, [(name, _header(schema, types, rows), rows)])
        return
    by_type: dict[str, list[Cells]] = {name: [] for name in schema.records}
    for document in ordered:
        for position, record in enumerate(completed(document.records, schema)):
            cells = _record_cells(record, document, schema, position=position)
            by_type[record.type].append(_row(cells, schema))
    listed = [_row(_document_cells(document, schema), schema) for document in ordered]
    tables = [(sheets.DOCUMENTS_SHEET, _header(schema, [], listed), listed)]
    for name, record_type, rows in zip(names, types, by_type.values(), strict=True):
        tables.append((name, _header(schema, [record_type], rows), rows))
    write_xlsx(path, tables)


def _urgency(document: Document) -> tuple[bool, float]:
    lowest = None if document.reviewed else certainty(document)
    return document.reviewed, 1.0 if lowest is None else lowest


def _header(schema: Schema, types: list[RecordType], rows: list[Cells]) -> dict[str, str]:
    """Headings by their loose forms: the user's columns, and then those of ours that apply."""
    filled = dict.fromkeys(column for row in rows for column in row)
    slots = [slot for record_type in types for slot in record_type.slots.values()]
    is_whole = len(types) == len(schema.records)
    names = [*schema.table.columns] if is_whole else []
    names += [sheets.DOCUMENT, *[sheets.TYPE] * (len(types) > 1), *(slot.name for slot in slots)]
    if is_whole or not types:
        names += [sheets.REVIEWED, sheets.CERTAINTY, *[_RELEVANCE] * (_RELEVANCE in filled)]
    if types:
        names += [sheets.ID, sheets.CONFIDENCE, sheets.MARKS]
        columns = slot_columns(slots)
        names += [name for name, _, field in columns if field == "normal" or loose(name) in filled]
    if is_whole or not types:
        names += [sheets.DATE, sheets.TEXT, sheets.ABOUT]
    header: dict[str, str] = {}
    headings = sheets.own_headings(schema.table)
    for name in names + [sheets.DETAILS] * bool(types):
        header.setdefault(loose(headings.get(name, name)), headings.get(name, name))
    return header | {name: name for name in filled if name.startswith(CONTINUED)}


def _rows(documents: Iterable[Document], schema: Schema) -> Iterator[Cells]:
    for document in documents:
        # On every row, so that any of them can be deleted.
        shared = _row(_document_cells(document, schema), schema)
        records = completed(document.records, schema)
        for cells in [_record_cells(record, document, schema) for record in records] or [{}]:
            yield shared | _row(cells, schema)


def _row(cells: Cells, schema: Schema) -> Cells:
    row: Cells = {}
    headings = sheets.own_headings(schema.table)
    for name, cell in cells.items():
        if cell not in (None, ""):
            column = loose(headings.get(name, name))
            row |= continued(column, cell) if isinstance(cell, str) else {column: cell}
    return row


def _id(document: Document, schema: Schema) -> str:
    suffix = schema.table.suffix
    # Only a PDF has pages: another kind of file is not to be named as one.
    fits = bool(document.pages) == (suffix.lower() == ".pdf")
    return document.id.removesuffix(suffix) + suffix if fits else document.id


def _document_cells(document: Document, schema: Schema) -> Cells:
    about = dict(document.extra)
    if document.id != document.id.strip().removesuffix(schema.table.suffix):
        about["id"] = document.id
    if document.meta is not None:
        about["meta"] = document.meta
    if document.pages:
        about["pages"] = document.pages
    if document.records is None:
        about |= {"records": None, "reviewed": document.reviewed}
    relevance = document.extra.get("relevance")
    return {
        sheets.DOCUMENT: _id(document, schema),
        sheets.REVIEWED: "yes" if document.is_gold else "no",
        sheets.CERTAINTY: certainty(document),
        _RELEVANCE: relevance if isinstance(relevance, int | float) else None,
        sheets.DATE: document.date,
        sheets.TEXT: document.text,
        sheets.ABOUT: _json(about),
    }


def _record_cells(record: Record, document: Document, schema: Schema, **details: Any) -> Cells:
    cells: Cells = {
        sheets.DOCUMENT: _id(document, schema),
        sheets.TYPE: record.type,
        sheets.ID: record.id,
        sheets.CONFIDENCE: record.confidence,
        sheets.MARKS: "; ".join(mark for mark in RECORD_MARKS if getattr(record, mark)),
    }
    if not record.slots:
        details["empty"] = True
    if record.confidence is not None:
        details["confidence"] = record.confidence
    for column, slot, field in slot_columns(schema.slot(record.type, s) for s in record.slots):
        values, separator = record.values(slot.name), schema.table.separator(slot)
        if field == "value":
            whole = [value.to_dict() for value in values]
            cells[column] = _typed(join_cell(whole, separator), slot)
            if not all(map(means_itself, whole)):
                details.setdefault("slots", {})[slot.name] = whole
        elif shown := _shown(values, field, document.text):
            cells[column] = join_cell(shown, separator)
    return {**cells, sheets.DETAILS: _json(details)}


def _shown(values: list[Value], field: str, text: str) -> list[dict[str, Any]]:
    """What a column of ours lists for these values. Under a flag, it is those that have it."""
    if field == "words" and not any(value.coded for value in values):
        return []
    return [
        {"value": value.cell if field in FLAGS else str(item)}
        for value in values
        if (item := field_of(value, field, text))
    ]


def _typed(cell: str, slot: Slot) -> Cell:
    """A real number or date, where that reads back as the same words."""
    is_plain = _PLAIN_NUMBER.fullmatch(cell) and unambiguous(cell, slot.notation) == cell
    if slot.has_normal_form and is_plain:
        return float(cell) if "." in cell else int(cell)
    if slot.has_normal_form and _PLAIN_DAY.fullmatch(cell):
        with suppress(ValueError):
            return datetime.date.fromisoformat(cell)
    return cell


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")) if data else ""
