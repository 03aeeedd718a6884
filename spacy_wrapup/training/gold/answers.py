"""An answer key laid over its text: where each value is stated."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

_POINTERS_FOLLOWED = 2


class Answer(NamedTuple):
    """One value of an open slot."""

    record: Record
    slot: Slot
    # Its place among the slot's values.
    position: int
    value: Value
    # The places that the key means, as far as is known, and all that state the value.
    places: list[Place]
    everywhere: list[Place]


class Answers:
    def __init__(self, schema: Schema, document: Document) -> None:
        self.schema = schema
        self.document = document
        self.records = {record.id: record for record in document.records or []}
        self.open: list[Answer] = []
        locator = Locator(document.text, document.date)
        for record in self.records.values():
            for name, position, value in record.items():
                slot = schema.slot(record.type, name)
                if slot.is_open:
                    places = everywhere = slot.places(locator, value)
                    if value.start is not None:
                        everywhere = slot.places(locator, replace(value, start=None, end=None))
                    self.open.append(Answer(record, slot, position, value, places, everywhere))
        self.narrow({})

    def narrow(self, places: Mapping[int, list[Place]]) -> None:
        """Give some of `open`, by their numbers, fewer places."""
        for number, own in places.items():
            self.open[number] = self.open[number]._replace(places=own)
        self._places: dict[str, list[Place]] = {name: [] for name in self.records}
        for answer in self.open:
            self._places[answer.record.id] += answer.places

    def places(self, record: Record, depth: int = _POINTERS_FOLLOWED) -> list[Place]:
        """Where the record's values are stated, and those of the records that it points to."""
        inherited = self.targets(record) if depth else ()
        return self._places[record.id] + [p for t in inherited for p in self.places(t, depth - 1)]

    def targets(self, record: Record) -> Iterator[Record]:
        for name, _, value in record.items():
            if self.schema.slot(record.type, name).is_pointer:
                yield self.records[value.value]
