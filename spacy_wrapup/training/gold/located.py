"""A document's gold records, laid over its text: where each value is stated."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

# A gold record's id, and a value's place in the slot.
Address = tuple[str, int]

# A record is spoken of where its targets are, and theirs. Any further, and all would be.
_POINTERS_FOLLOWED = 2
_MOST_WITH_SEVERAL = 0.1


class GoldValue(NamedTuple):
    """One value of an open slot."""

    record: Record
    slot: Slot
    # Its place among the slot's values.
    position: int
    value: Value
    # The places that the gold means, as far as is known, and all that state the value.
    places: list[Place]
    everywhere: list[Place]
    # Where the text may mean it in other words.
    near: list[Place]


@dataclass(frozen=True, eq=False)
class Gold:
    schema: Schema
    document: Document
    open: list[GoldValue]
    # The slots whose values each stand for one mention, and not for all that have their words.
    per_mention: frozenset[str] = frozenset()

    @classmethod
    def locate(cls, schema: Schema, document: Document) -> "Gold":
        locator, found = Locator(document.text, document.date), []
        for record in document.records or ():
            for name, position, value in record.items():
                if (slot := schema.slot(record.type, name)).is_open:
                    places = everywhere = slot.teaching_places(locator, value)
                    if value.start is not None:
                        everywhere = slot.places(locator, replace(value, start=None, end=None))
                    near = slot.near_places(locator, value)
                    found.append(GoldValue(record, slot, position, value, places, everywhere, near))
        return cls(schema, document, found)

    @cached_property
    def records(self) -> dict[str, Record]:
        return {record.id: record for record in self.document.records or ()}

    @cached_property
    def holders(self) -> dict[tuple[str, str], list[Address]]:
        """The values that accept each form, by slot label. A pointer's form is its target's id."""
        holders = defaultdict(list)
        for record in self.records.values():
            for name, index, value in record.items():
                slot = self.schema.slot(record.type, name)
                forms = [value.value] if slot.to else slot.accepted(value, self.document.date)
                for form in forms:
                    holders[slot.label, form].append((record.id, index))
        # The one clear near match of a value that the text lacks stands for it.
        for own in self.open:
            for start, end in set(own.places).intersection(own.near):
                for form in own.slot.stated(self.document.text[start:end], self.document.date):
                    holders[own.slot.label, form].append((own.record.id, own.position))
        return dict(holders)

    @cached_property
    def pinned(self) -> dict[tuple[str, Address], Place]:
        """The values that count at only one place."""
        return {
            (own.slot.label, (own.record.id, own.position)): own.places[0]
            for own in self.open
            if own.slot.label in self.per_mention and own.places
        }

    @cached_property
    def near(self) -> dict[str, list[Place]]:
        near: dict[str, list[Place]] = defaultdict(list)
        for own in self.open:
            if own.slot.label not in self.per_mention:
                near[own.slot.label] += own.near
        return dict(near)

    @cached_property
    def _places(self) -> dict[str, list[Place]]:
        places: dict[str, list[Place]] = {id: [] for id in self.records}
        for own in self.open:
            places[own.record.id] += own.places
        return places

    def places(self, record: Record, depth: int = _POINTERS_FOLLOWED) -> list[Place]:
        """Where the record's values are stated, and those of the records that it points to."""
        inherited = self.targets(record) if depth else ()
        return self._places[record.id] + [p for t in inherited for p in self.places(t, depth - 1)]

    def targets(self, record: Record) -> Iterator[Record]:
        for name, _, value in record.items():
            if self.schema.slot(record.type, name).is_pointer:
                yield self.records[value.value]

    @property
    def size(self) -> int:
        """How many values a perfect answer must have."""
        records = (record for record in self.records.values() if not record.optional)
        return sum(not value.optional for record in records for _, _, value in record.items())


def seldom_several(golds: Sequence[Gold], record_type: str) -> bool:
    """Whether a document hardly ever has two such records, and so speaks for its one as a whole."""
    counts = [sum(r.type == record_type for r in gold.records.values()) for gold in golds]
    return sum(n > 1 for n in counts) < _MOST_WITH_SEVERAL * sum(n > 0 for n in counts)
