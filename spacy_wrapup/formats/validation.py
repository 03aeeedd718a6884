"""From a document as users write it to a checked `Document`. Every reader ends here."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from itertools import count
from typing import Any, NamedTuple, NoReturn

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.identifying import language_of
from spacy_wrapup.model import limits
from spacy_wrapup.model.names import choices, find_name, loose
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import DateSlot, Slot, UnfitValue
from spacy_wrapup.model.slots.amounts import unambiguous

# What a record or a value can be marked as.
RECORD_MARKS = ("optional", "inferred", "negated", "hypothetical")
_DOCUMENT_FIELDS = frozenset({"id", "text", "date", "meta", "pages", "records", "reviewed"})
_RECORD_FIELDS = frozenset({"id", "type", "slots", "confidence", *RECORD_MARKS})
VALUE_MARKS = (*RECORD_MARKS, "unlisted")
_VALUE_FIELDS = frozenset(field.name for field in fields(Value))
_ISO_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].+)?)?)?")
# These tick a box, but a class may have them for other things.
_TICKS = ("x", "ok", "done", "\u2713")


class RawDocument(NamedTuple):
    """A document in the shape of a line of JSON Lines, not yet checked."""

    data: Any
    # Where it comes from, for messages; and where each record does, if from a table.
    place: str
    rows: Sequence[str] = ()


def parse_document(raw: RawDocument, schema: Schema | None) -> Document:
    """Check a document, and its records against the schema if there is one."""
    return _Parser(schema, raw.place, raw.rows).document(raw.data)


def completed(records: list[Record] | None, schema: Schema) -> list[Record]:
    """With an empty record of each `per_document` type that they lack, unless nobody looked."""
    if records is None:
        return []
    lacking = [t.name for t in schema.records.values() if t.per_document]
    lacking = [name for name in lacking if all(record.type != name for record in records)]
    ids = (f"r{n}" for n in count(1) if all(record.id != f"r{n}" for record in records))
    return records + [Record(next(ids), name) for name in lacking]


def check_length(characters: int, source: object) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise WrapupError(
            f"{source}: the text is longer than the limit of {limits.DOCUMENT_CHARACTERS:,} "
            "characters. Split it into several documents."
        )


def as_words(item: Any) -> str | None:
    """A string, or a number or truth value that stands for one."""
    if isinstance(item, str):
        return item
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, float):
        # Exports from data frames write NaN for a missing value.
        return "" if item != item else str(int(item)) if item.is_integer() else f"{item:.15g}"
    return str(item) if isinstance(item, int) else None


def _is_iso_date(words: str) -> bool:
    match = _ISO_DATE.fullmatch(words)
    try:
        return bool(match and datetime.date(*map(int, match.groups("1"))))
    except ValueError:
        return False


class _Parser:
    def __init__(self, schema: Schema | None, source: str, rows: Sequence[str]) -> None:
        self.rows = rows
        self.schema = schema
        self.source = source
        self.text = ""
        self.date: str | None = None
        # The record at hand, for messages.
        self.index: int | None = None

    def document(self, data: Any) -> Document:
        if not isinstance(data, Mapping):
            self.refuse("", 'expected one object, as in {"id": "d1", "text": "..."}.')
        id = self.words(data.get("id"), "id")
        self.text = self.words(data.get("text"), "text")
        check_length(len(self.text), self.source)
        self.date = self.document_date(self.words(data.get("date"), "date").strip())
        reviewed = "reviewed" not in data or self.flag(data["reviewed"], "reviewed")
        pages = self.pages(data.get("pages") or ())
        records = None if data.get("records") is None else self.records(data["records"])
        extra = {name: item for name, item in data.items() if name not in _DOCUMENT_FIELDS}
        return Document(id, self.text, records, self.date, data.get("meta"), reviewed, extra, pages)

    def pages(self, items: Any) -> tuple[int, ...]:
        is_whole = isinstance(items, list | tuple) and all(type(item) is int for item in items)
        if not is_whole or [0, *items] != sorted([0, *items]):
            self.refuse(
                "pages",
                "expected where each page begins in the text, as in [0, 2150, 4310]. "
                "Move anything else into `meta`.",
            )
        return tuple(items)

    def document_date(self, words: str) -> str | None:
        if not words or _is_iso_date(words):
            return words or None
        language = self.schema and self.schema.language
        slot = DateSlot("document", "date", language=language or language_of([self.text]))
        normal = None if words.isdigit() else slot.normal(words)
        if normal is None or not _is_iso_date(normal):
            self.refuse("date", f"{words!r} is not a clear date. Write it as 2024-03-05.")
        return normal

    def records(self, items: Any) -> list[Record]:
        if not isinstance(items, list | tuple):
            self.refuse("records", "expected a list of records; [] says that there are none.")
        if len(items) > limits.RECORDS_PER_DOCUMENT:
            limit = f"the limit of {limits.RECORDS_PER_DOCUMENT:,} a document"
            self.refuse("records", f"{len(items):,} records pass {limit}. Split the document.")
        records: dict[str, Record] = {}
        for self.index, item in enumerate(items):
            record = self.record(item, f"#{self.index + 1}")
            if record.id in records:
                self.refuse("id", f"another record has the id {record.id!r}. Give each its own.")
            records[record.id] = record
        if not self.schema:
            return list(records.values())
        firsts: dict[str, Record] = {}
        for self.index, record in enumerate(records.values()):
            is_first = firsts.setdefault(record.type, record) is record
            if not is_first and self.schema.records[record.type].per_document:
                self.refuse(
                    "",
                    f"this is the document's second {record.type} record, and the schema allows "
                    "one. Merge the two, or take `per_document: true` out of the schema.",
                )
            for name, _, value in record.items():
                if (slot := self.schema.slot(record.type, name)).is_pointer:
                    self.check_pointer(slot, value, records)
        return completed(list(records.values()), self.schema)

    def record(self, data: Any, default_id: str) -> Record:
        if not isinstance(data, Mapping):
            self.refuse("", 'expected a record, as in {"id": "r1", "type": "...", "slots": {}}.')
        self.check_fields(data, _RECORD_FIELDS, "", "A record's values go inside `slots`.")
        record = Record(
            self.words(data.get("id"), "id") or default_id,
            self.record_type(self.words(data.get("type"), "type")),
            {},
            self.confidence(data.get("confidence"), "confidence"),
            **{mark: self.flag(data[mark], mark) for mark in RECORD_MARKS if mark in data},
        )
        slots = data.get("slots") or {}
        if not isinstance(slots, Mapping):
            self.refuse("slots", 'expected an object, as in {"name": "Norvik"}.')
        for name, held in slots.items():
            self.fill(record, name, held)
        if self.schema:
            # So that nothing later depends on the order of a file's columns.
            order = self.schema.records[record.type].slots
            record.slots = {name: record.slots[name] for name in order if name in record.slots}
        return record

    def record_type(self, name: str) -> str:
        if not self.schema:
            return name or self.refuse("type", "the record has no type. Give it one.")
        types = self.schema.records
        if not name and len(types) == 1:
            return next(iter(types))
        return find_name(name, types) or self.refuse(
            "type", f"the schema has no record type {name!r}. {choices(name, types)}"
        )

    def fill(self, record: Record, name: str, held: Any) -> None:
        field = f"slots.{name}"
        many = isinstance(held, list | tuple)
        items = held if many else [held]
        slot = None
        if self.schema:
            slots = self.schema.records[record.type].slots
            name = find_name(name, slots) or self.refuse(
                field, f"{record.type} has no slot {name!r}. {choices(name, slots)}"
            )
            slot = slots[name]
            many = slot.many
        values = [value for item in items if (value := self.value(item, slot, field))]
        if name in record.slots:
            self.refuse(field, f"the record has the slot {name!r} twice. Keep one.")
        if len(values) > 1 and not many:
            self.refuse(
                field,
                f"{record.type}.{name} holds one value, but has {len(values)} here. Make the "
                "others alternatives or records of their own, or set `many: true` in the schema.",
            )
        if values:
            record.slots[name] = values if many else values[0]

    def value(self, data: Any, slot: Slot | None, field: str) -> Value | None:
        if isinstance(data, Mapping):
            value = self.full_value(data, field)
        else:
            value = Value(self.words(data, field))
        if slot and isinstance(data.get("value") if isinstance(data, Mapping) else data, float):
            value = replace(value, value=unambiguous(value.value, slot.notation))
        if not value.value.strip():
            if value.alternatives:
                self.refuse(field, "there are alternatives, but no `value`. Make one the value.")
            return None
        if (value.start, value.end) != (None, None) and not self.is_inside(value.start, value.end):
            value = value.without_offsets()
        # JSON, a tick box or a formula says true where the class says yes.
        if (
            slot
            and loose(value.value) in ("true", "false")
            and not find_name(value.value, slot.values)
        ):
            truth, said = slot.notation.truth, loose(value.value) == "true"
            same = (m for m in slot.values if truth(m) == said and loose(m) not in _TICKS)
            value = replace(value, value=next(same, value.value))
        return self.checked(slot, value, field) if slot else value

    def checked(self, slot: Slot, value: Value, field: str) -> Value:
        try:
            return slot.checked(value, self.text, self.date)
        except UnfitValue as error:
            self.refuse(field, str(error))

    def full_value(self, data: Mapping[str, Any], field: str) -> Value:
        self.check_fields(data, _VALUE_FIELDS, field, "")
        if "value" not in data:
            self.refuse(field, "the object has no `value`. Add it, or write a plain string.")
        others = data.get("alternatives") or ()
        others = others if isinstance(others, list | tuple) else [others]
        marks: dict[str, Any] = {m: self.flag(data[m], field) for m in VALUE_MARKS if m in data}
        return Value(
            self.words(data["value"], field),
            tuple(words for other in others if (words := self.words(other, field)).strip()),
            self.offset(data.get("start"), field),
            self.offset(data.get("end"), field),
            self.confidence(data.get("confidence"), field),
            normal=self.words(data.get("normal"), field) or None,
            evidence=self.evidence(data.get("evidence") or (), field),
            coded=self.words(data.get("coded"), field).strip() or None,
            page=self.page(data.get("page"), field),
            **marks,
        )

    def evidence(self, items: Any, field: str) -> tuple[Place, ...]:
        """Passages outside the text are dropped, as a value's own offsets are."""
        if not isinstance(items, list | tuple) or not all(
            isinstance(item, Mapping) and item.keys() == {"start", "end"} for item in items
        ):
            self.refuse(field, 'expected `evidence` as in [{"start": 0, "end": 25}].')
        places = [[self.offset(item[edge], field) for edge in ("start", "end")] for item in items]
        return tuple((start or 0, end or 0) for start, end in places if self.is_inside(start, end))

    def is_inside(self, start: int | None, end: int | None) -> bool:
        if start is None or end is None:
            return False
        return 0 <= start < end and (not self.text or end <= len(self.text))

    def check_pointer(self, slot: Slot, value: Value, records: Mapping[str, Record]) -> None:
        field, wanted = f"slots.{slot.name}", " or ".join(slot.to)
        for id in value.wordings:
            if id not in records:
                remedy = f"A pointer holds the id of a {wanted} record of the same document."
                self.refuse(field, f"no record has the id {id!r}. {remedy}")
            if (found := records[id].type) not in slot.to:
                self.refuse(field, f"{id!r} is a {found}, but {slot.label} points to a {wanted}.")

    def check_fields(
        self, data: Mapping[str, Any], known: frozenset[str], field: str, hint: str
    ) -> None:
        if not data.keys() <= known:
            name = next(str(name) for name in data if name not in known)
            self.refuse(field, f"unknown field {name!r}. {choices(name, sorted(known))} {hint}")

    def words(self, item: Any, field: str) -> str:
        words = "" if item is None else as_words(item)
        if words is None:
            self.refuse(field, f"expected a string, but found {item!r:.60}.")
        return words

    def flag(self, item: Any, field: str) -> bool:
        if item not in (True, False, None):
            self.refuse(field, f"expected true or false, without quotes, but found {item!r:.60}.")
        return bool(item)

    def offset(self, item: Any, field: str) -> int | None:
        if item is not None and not (isinstance(item, int | float) and item % 1 == 0):
            self.refuse(field, f"an offset is a whole number of characters, not {item!r:.60}.")
        return None if item is None else int(item)

    def page(self, item: Any, field: str) -> int | None:
        if item is not None and not (isinstance(item, int | float) and item % 1 == 0 and item > 0):
            self.refuse(field, f"a page is a whole number from 1, not {item!r:.60}.")
        return self.offset(item, field)

    def confidence(self, item: Any, field: str) -> float | None:
        if item is not None and not (isinstance(item, int | float) and 0 <= item <= 1):
            self.refuse(field, f"a confidence is a number from 0 to 1, not {item!r:.60}.")
        return item

    def refuse(self, field: str, problem: str) -> NoReturn:
        if self.index is None:
            where = (self.source, field)
        elif self.rows:
            where = (self.rows[self.index], field.replace("slots.", "column ", 1))
        else:
            where = (self.source, f"records[{self.index}].{field}".removesuffix("."))
        raise WrapupError(f"{', '.join(filter(None, where))}: {problem.strip()}")
