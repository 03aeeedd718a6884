"""An answer key laid over its text: where each value is stated."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema, Slot

Span = tuple[int, int]

_POINTERS_FOLLOWED = 2
_PROOF = 4


class Answer(NamedTuple):
    """One value of an open slot."""

    record: Record
    slot: Slot
    value: Value
    # The one place that the key's offsets give, or else every place that states the value.
    places: list[Span]
    everywhere: list[Span]


class Answers:
    def __init__(self, schema: Schema, document: Document) -> None:
        self.schema = schema
        self.document = document
        self.records = {record.id: record for record in document.records or []}
        self.open: list[Answer] = []
        self._places: dict[str, list[Span]] = {name: [] for name in self.records}
        locator = Locator(document.text, document.date)
        for record in self.records.values():
            for name, _, value in record.items():
                slot = schema.slot(record.type, name)
                if slot.is_open:
                    places = everywhere = locator.find(slot, value)
                    if value.start is not None:
                        everywhere = locator.find(slot, replace(value, start=None, end=None))
                    self.open.append(Answer(record, slot, value, places, everywhere))
                    self._places[record.id] += places

    def places(self, record: Record, depth: int = _POINTERS_FOLLOWED) -> list[Span]:
        """Where the record's values are stated, and those of the records that it points to."""
        inherited = self.targets(record) if depth else ()
        return self._places[record.id] + [p for t in inherited for p in self.places(t, depth - 1)]

    def targets(self, record: Record) -> Iterator[Record]:
        for name, _, value in record.items():
            if self.schema.slot(record.type, name).kind == "pointer":
                yield self.records[value.value]


def per_mention_slots(keys: Iterable[Answers]) -> frozenset[str]:
    """The slots whose keys, as in a protocol's steps, repeat a value each time the text does."""
    in_keys: Counter[str] = Counter()
    in_texts: Counter[str] = Counter()
    for answers in keys:
        seen: dict[tuple[str, str], list[Span]] = {}
        for _, slot, value, places, everywhere in answers.open:
            first = seen.setdefault((slot.label, fold(value.value)), places)
            if first is places:
                in_texts[slot.label] += len(everywhere[1:])
            elif places:
                # Records may also just share a value. Offsets at another place rule that out.
                is_elsewhere = value.start is not None and places != first
                in_keys[slot.label] += _PROOF if is_elsewhere else 1
    return frozenset(label for label, count in in_keys.items() if count > 0.5 * in_texts[label] + 1)
