"""A first schema, guessed from answer keys."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.columns import Table, holds_only_texts
from spacy_wrapup.lang.identifying import language_of
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import RecordType, Schema
from spacy_wrapup.model.slots import ClosedSlot, Column, PointerSlot, Slot, TextSlot, guess_slot

# As keys, beside words of the text: dates and numbers, which unlike records often share;
# categories, which have to be inferred; pointers, which only tell once their far ends are matched.
_FIGURES, _CATEGORIES, _POINTERS = 0.7, 0.6, 0.1
# Enough values to tell whether the texts state a column.
_SAMPLE = 40


@dataclass
class _Seen:
    """All that the keys hold in one slot."""

    values: list[tuple[Document, Value]] = field(default_factory=list)
    records: int = 0
    many: bool = False
    # The types of the records that its values name, until one names none.
    targets: dict[str, None] | None = field(default_factory=dict)


def open_schema(tables: Sequence[Table]) -> Schema:
    """A schema that takes whatever the tables hold, so that they can be read for a draft."""
    types: dict[str, dict[str, str]] = defaultdict(dict)
    for table in tables:
        if holds_only_texts(table, alone=len(tables) == 1):
            continue
        own = loose(table.name).rstrip("0123456789 ")
        default = "record" if own == "sheet" else table.name.replace(".", " ").strip("_ ")
        for row in table.rows:
            name = table.cell(row, sheets.TYPE).strip() or default or "record"
            for index in table.others:
                if sheets.TYPE not in table.ours or row.cells[index].strip():
                    types[name].setdefault(loose(table.header[index]), table.header[index])
    return Schema(
        {
            name: RecordType(
                name,
                next(iter(slots.values())),
                {slot: TextSlot(name, slot, many=True) for slot in slots.values()},
            )
            for name, slots in types.items()
        }
    )


def draft_schema(
    documents: Sequence[Document], columns: Schema | None = None, words_slot: str | None = None
) -> Schema:
    """The schema that the documents' records suggest. `columns` is their `open_schema`, if any.

    Some formats have all of a record's words in one slot, `words_slot`, and labels in the others.
    """
    seen: dict[str, dict[str, _Seen]] = defaultdict(lambda: defaultdict(_Seen))
    for slot in columns.slots() if columns else ():
        seen[slot.record][slot.name] = _Seen()
    for document in documents:
        names = _names(document.records or [], columns)
        for record in document.records or ():
            slots = seen[record.type]
            for name, held in record.slots.items():
                values = record.values(name)
                slots[name].records += 1
                slots[name].many |= len(values) > 1 or (not columns and isinstance(held, list))
                slots[name].values += [(document, value) for value in values]
                _note_targets(slots[name], record, name, names, columns)
    language = language_of([document.text for document in documents])
    if words_slot:
        labelled = {name: _labelled_type(name, seen[name], words_slot) for name in seen}
        return Schema(labelled).in_language(language)
    types = {name: _record_type(name, slots, documents, language) for name, slots in seen.items()}
    if columns:
        # Pointer cells may name a record by its first column.
        for name in {name for slot in Schema(types).slots() for name in slot.to}:
            types[name] = replace(types[name], key=columns.records[name].key)
    return replace(columns, records=types) if columns else Schema(types)


def _names(records: list[Record], columns: Schema | None) -> dict[tuple[bool, str], list[Record]]:
    """The records that a pointer could mean by each id, and in a table by each key value."""
    names = defaultdict(list)
    for record in records:
        names[False, record.id.removeprefix(f"{record.type}:" if columns else "")].append(record)
        for value in record.values(columns.records[record.type].key) if columns else ():
            for words in {fold(words) for words in value.wordings}:
                names[True, words].append(record)
    return names


def _note_targets(
    seen: _Seen,
    record: Record,
    slot: str,
    names: dict[tuple[bool, str], list[Record]],
    columns: Schema | None,
) -> None:
    for words in (w for value in record.values(slot) for w in value.wordings):
        if seen.targets is None:
            return
        named = names.get((False, words), [])
        if columns and not named:
            own = columns.records[record.type]
            # Two first columns that agree would point at each other: the wider table points.
            named = [
                other
                for other in names.get((True, fold(words)), ())
                if other is not record
                and (slot != own.key or len(columns.records[other.type].slots) < len(own.slots))
            ]
        # Where each sheet counts from 1, an id fits several; keep to the type that is settled.
        types = [other.type for other in named if other is not record] or [o.type for o in named]
        if not types:
            seen.targets = None
        elif seen.targets.keys().isdisjoint(types):
            seen.targets[types[0]] = None


def _record_type(
    name: str, seen: dict[str, _Seen], documents: Sequence[Document], language: str
) -> RecordType:
    slots = {
        slot: guess_slot(
            Column(name, slot, held.many, held.values, tuple(held.targets or ()), language)
        )
        for slot, held in seen.items()
    }
    key = max(slots, key=lambda slot: _worth_as_key(slots[slot], seen[slot]), default="")
    counts = {sum(r.type == name for r in d.records) for d in documents if d.records is not None}
    return RecordType(name, key, slots, per_document=counts == {1})


def _worth_as_key(slot: Slot, seen: _Seen) -> float:
    """Roughly, how many records have a value here that is in their text and sets them apart."""
    counts = Counter(fold(value.cell) for _, value in seen.values)
    differing = 1 - sum((count / len(seen.values)) ** 2 for count in counts.values())
    if not slot.is_open:
        return seen.records * (_POINTERS if slot.is_pointer else differing * _CATEGORIES)
    sample = [(d, v) for d, v in seen.values[:: len(seen.values) // _SAMPLE + 1] if d.text]
    slot = slot.adapted(sample)
    stated = [bool(slot.places(Locator(d.text, d.date), value)) for d, value in sample]
    return (
        seen.records * differing * mean(stated or [1]) * (_FIGURES if slot.has_normal_form else 1)
    )


def _labelled_type(name: str, seen: dict[str, _Seen], words_slot: str) -> RecordType:
    def slot(label: str, held: _Seen) -> Slot:
        if label == words_slot:
            return TextSlot(name, label)
        if held.targets:
            return PointerSlot(name, label, held.many, to=tuple(held.targets))
        members = {loose(value.value): value.value for _, value in held.values}
        return ClosedSlot(name, label, held.many, values=dict.fromkeys(members.values(), ()))

    return RecordType(name, words_slot, {label: slot(label, seen[label]) for label in seen})
