"""From a row of a table to a record, and from the names in its pointer cells to ids."""

import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables import cells, sheets
from spacy_wrapup.formats.tables.cells import ValueData, spellings
from spacy_wrapup.formats.tables.columns import Table
from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.formats.validation import RECORD_MARKS
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.names import choices, find_name
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot


@dataclass
class RowRecord:
    place: str
    id: str
    type: str
    slots: dict[str, list[ValueData]]
    # The confidence and the marks.
    rest: dict[str, Any]
    # Its place among the document's records, if we wrote those to several sheets.
    position: float
    # How many texts its row cites, and in how many of those each of its pointers named nothing.
    texts: int = 1
    misses: Counter[tuple[str, str]] = field(default_factory=Counter)

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "type": self.type, "slots": self.slots, **self.rest}


def stored_json(table: Table, row: Row, column: str) -> dict[str, Any]:
    try:
        return {**json.loads(table.cell(row, column).strip() or "{}", strict=False)}
    except (ValueError, TypeError, RecursionError):
        raise _damaged(table, row, column) from None


def _damaged(table: Table, row: Row, column: str) -> WrapupError:
    return WrapupError(f"{table.where(row)}, column {column}: the cell is damaged. Empty it.")


def read_record(table: Table, row: Row, schema: Schema) -> RowRecord | None:
    """The row's record, or None where it has no values, which says "nothing to report"."""
    record_type = _record_type(table, row)
    if record_type is None:
        return None
    details = stored_json(table, row, sheets.DETAILS)
    slots: dict[str, list[ValueData]] = {}
    for name, columns in table.slots[record_type].items():
        slot = schema.slot(record_type, name)
        try:
            written = [(cells.shown(v), v) for v in details.get("slots", {}).get(name, ())]
        except (AttributeError, KeyError, TypeError):
            raise _damaged(table, row, sheets.DETAILS) from None
        commas = "," in schema.table.separator(slot)
        for index in columns:
            for words in cells.split_cell(row.cells[index], slot.many, commas):
                # Offsets and confidences belong to the words that we wrote, and go with those.
                value = _unchanged(words, written) or _typed(words, slot, table.where(row, index))
                if value:
                    slots.setdefault(name, []).append(value)
    if not (slots or details.get("empty") or schema.records[record_type].per_document):
        return None
    rest = {"confidence": details.get("confidence"), **dict.fromkeys(_marks(table, row), True)}
    position = details.get("position")
    position = position if isinstance(position, int) else math.inf
    id = table.cell(row, sheets.ID).strip()
    return RowRecord(table.where(row), id, record_type, slots, rest, position)


def _record_type(table: Table, row: Row) -> str | None:
    if sheets.TYPE not in table.ours:
        return next(iter(table.slots), None)
    name = table.cell(row, sheets.TYPE).strip()
    record_type = find_name(name, table.slots)
    if name and not record_type:
        problem = f"the schema has no record type {name!r}. {choices(name, table.slots)}"
        raise WrapupError(f"{table.where(row)}: {problem}")
    own = {i for columns in table.slots.get(record_type or "", {}).values() for i in columns}
    for index in table.slot_columns - own:
        if row.cells[index].strip():
            raise WrapupError(
                f"{table.where(row, index)}: a row whose {sheets.TYPE} is {name or 'empty'} has "
                "no such slot. Change the type, or empty the cell."
            )
    return record_type


def _unchanged(words: list[str], written: list[tuple[list[str], ValueData]]) -> ValueData | None:
    index = next((index for index, (shown, _) in enumerate(written) if shown == words), None)
    return None if index is None else written.pop(index)[1]


def _typed(words: list[str], slot: Slot, place: str) -> ValueData | None:
    if cells.ERROR.fullmatch(words[0]):
        raise WrapupError(f"{place}: {cells.error_problem(words[0])}")
    if len(words) == 1 and cells.BLANK.fullmatch(words[0]) and not find_name(words[0], slot.values):
        return None
    return cells.unmarked(words)


def _marks(table: Table, row: Row) -> list[str]:
    marks = table.cell(row, sheets.MARKS).lower().replace(",", " ").replace(";", " ").split()
    for mark in marks:
        if mark not in RECORD_MARKS:
            problem = f"{mark!r} is not a mark. {choices(mark, RECORD_MARKS)}"
            raise WrapupError(f"{table.where(row)}, column {sheets.MARKS}: {problem}")
    return marks


def link_records(records: list[RowRecord], schema: Schema) -> None:
    """Give one document's records distinct ids, and turn what pointer cells name into those."""
    by_id: dict[tuple[str, str], list[RowRecord]] = defaultdict(list)
    by_key: dict[tuple[str, str], list[RowRecord]] = defaultdict(list)
    targets = {name for slot in schema.slots() for name in slot.to}
    for record in records:
        if record.type in targets:
            by_id[record.type, record.id].append(record)
            key = schema.key_of(record.type)
            values = () if key.to else record.slots.get(key.name, ())
            for name in {fold(words) for value in values for words in spellings(value)}:
                by_key[record.type, name].append(record)
    _make_ids_distinct(records)

    def target(name: str, slot: Slot, record: RowRecord) -> str | None:
        found = [r for to in slot.to for r in by_id.get((to, name), ())]
        found = found or [r for to in slot.to for r in by_key.get((to, fold(name)), ())]
        if len(found) == 1:
            return found[0].id
        where, wanted = f"{record.place}, column {slot.name}", " or ".join(slot.to)
        if found:
            raise WrapupError(
                f"{where}: {name!r} could mean {found[0].place} or {found[1].place}. "
                f"Give those rows different ids in a column {sheets.ID}, and write the id here."
            )
        record.misses[slot.name, name] += 1
        if record.misses[slot.name, name] < record.texts:
            return None
        raise WrapupError(
            f"{where}: no {wanted} row of this document has the id or key {name!r}. "
            "Add that row, or correct the cell."
        )

    for record in records:
        for name, values in record.slots.items():
            slot = schema.slot(record.type, name)
            if slot.to:
                ids = ([target(words, slot, record) for words in spellings(v)] for v in values)
                record.slots[name] = [
                    {**value, "value": first, "alternatives": others}
                    for value, (first, *others) in zip(values, ids, strict=True)
                    if first
                ]


def _make_ids_distinct(records: list[RowRecord]) -> None:
    """Each sheet may number its rows from 1, or not at all."""
    types = Counter(id for id, _ in {(record.id, record.type) for record in records})
    taken = set(types)
    number = 0
    for record in records:
        if record.id and types[record.id] > 1:
            record.id = f"{record.type}:{record.id}"
        while not record.id:
            number += 1
            record.id = "" if f"r{number}" in taken else f"r{number}"
