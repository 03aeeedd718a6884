"""One document as the page holds it: its records merged with its key, and the words of each value.

Records are referred to by their place in the list. Offsets count Python's characters.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.report.inquiry import FIRST_PASS, Inquiry
from spacy_wrapup.report.reasons import Reasons
from spacy_wrapup.scoring.alignment import Address, Alignment
from spacy_wrapup.scoring.causes import Error
from spacy_wrapup.scoring.scores import ScoredDocument

_MOST_PLACES = 5
_FLAGS = ("inferred", "negated", "hypothetical")


class Entry:
    def __init__(
        self,
        schema: Schema,
        document: Document,
        scored: ScoredDocument | None = None,
        errors: Sequence[Error] = (),
        inquiry: Inquiry | None = None,
    ) -> None:
        self.schema, self.document, self.scored = schema, document, scored
        self.alignment = scored.alignment if scored else Alignment()
        self.causes = {(error.side, error.address): error.cause.name for error in errors}
        self.ours = document.records or []
        self.gold = {record.id: record for record in scored.gold} if scored else {}
        self.reasons = Reasons(inquiry, self.ours) if inquiry else None

        partners = self.alignment.records
        wanted = {id for id, _, _ in self.alignment.missed}
        wanted |= {value.value for _, slot, value in self._missed(wanted) if slot.to}
        wanted -= set(partners.values())
        self.unfound = [record for id, record in self.gold.items() if id in wanted]
        self.number = {record.id: n for n, record in enumerate(self.ours)}
        self.gold_number = {theirs: self.number[ours] for ours, theirs in partners.items()}
        self.gold_number |= {r.id: n for n, r in enumerate(self.unfound, len(self.ours))}

    def to_dict(self) -> dict[str, Any]:
        records = [*map(self._our_record, self.ours), *map(self._unfound_record, self.unfound)]
        return _stated(
            text=self.document.text,
            date=self.document.date,
            scored=bool(self.scored),
            unread=self.document.records is None,
            note=FIRST_PASS if self.document.extra.get("skipped") is True else None,
            steps=self.reasons and self.reasons.steps,
        ) | {"id": self.document.id, "records": records}

    def _our_record(self, record: Record) -> dict[str, Any]:
        values = []
        for name, index, value in record.items():
            address, slot = (record.id, name, index), self.schema.slot(record.type, name)
            status = "right" if address in self.alignment.correct else "spurious"
            values.append(
                self._value(slot, value, self.number)
                | _stated(
                    status=self.scored and status,
                    cause=self.causes.get(("wrong", address)),
                    **self.reasons.of_reported(address, slot, value) if self.reasons else {},
                )
            )
        partner = self.alignment.records.get(record.id)
        return _stated(
            id=record.id,
            type=record.type,
            confidence=record.confidence,
            flags=[flag for flag in _FLAGS if getattr(record, flag)],
            status=self.scored and ("spurious" if partner is None else "right"),
        ) | {"values": values + ([] if partner is None else self._missed_values(partner))}

    def _unfound_record(self, record: Record) -> dict[str, Any]:
        values = self._missed_values(record.id)
        return {"id": record.id, "type": record.type, "status": "missed", "values": values}

    def _missed(self, ids: set[str]) -> list[tuple[Address, Slot, Value]]:
        return [
            ((id, name, index), self.schema.slot(self.gold[id].type, name), value)
            for id in ids
            for name, index, value in self.gold[id].items()
            if (id, name, index) in self.alignment.missed
        ]

    def _missed_values(self, id: str) -> list[dict[str, Any]]:
        values = []
        for address, slot, value in self._missed({id}):
            shown = self._value(slot, value, self.gold_number)
            # A key that began as our output may still hold confidences.
            shown.pop("confidence", None)
            shown |= {"status": "missed", "cause": self.causes["missed", address]}
            if self.reasons and slot.to:
                far_end = self.gold[value.value]
                shown |= self.reasons.of_missed_link(slot, far_end, self._record_places(far_end))
            elif self.reasons:
                shown |= self.reasons.of_missed(slot, value)
            values.append(shown)
        return values

    def _value(self, slot: Slot, value: Value, numbers: Mapping[str, int]) -> dict[str, Any]:
        return _stated(
            slot=slot.name,
            value=value.value,
            normal=value.normal,
            confidence=value.confidence,
            inferred=value.inferred,
            to=numbers[value.value] if slot.to else None,
            spans=self._places(slot, value),
        )

    def _record_places(self, record: Record) -> list[Place]:
        slots = self.schema.records[record.type].slots
        return [p for name, _, value in record.items() for p in self._places(slots[name], value)]

    def _places(self, slot: Slot, value: Value) -> list[Place]:
        """The value's offsets, or else where the text has its words or its keywords."""
        if slot.to or value.inferred:
            return []
        if value.start is not None and value.end is not None:
            return [(value.start, value.end)]
        if slot.is_open:
            return slot.places(self._locator, value)[:_MOST_PLACES]
        keywords = slot.values.get(value.value, ())
        places = {place for words in keywords for place in self._locator.keyword(words)}
        return sorted(places)[:_MOST_PLACES]

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.document.text, self.document.date)


def _stated(**fields: Any) -> dict[str, Any]:
    """Without the fields that say nothing, which would double the page's size."""
    return {
        name: value
        for name, value in fields.items()
        if value is not None and value is not False and value != []
    }
