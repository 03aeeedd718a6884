"""One document as the page holds it: its records merged with its gold, and each value's words.

A value has the fields that it has in a file, and more. Offsets count Python's characters.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.name_index import apart
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.alignment import addressed
from spacy_wrapup.scoring.causes import Error
from spacy_wrapup.scoring.scores import ScoredDocument

if TYPE_CHECKING:
    from spacy_wrapup.report.reasons import Reasons

# More marks than this for one value would bury the text.
_MOST_PLACES = 5


class Listing:
    def __init__(
        self,
        schema: Schema,
        document: Document,
        scored: ScoredDocument | None = None,
        errors: Sequence[Error] = (),
        reasons: "Reasons | None" = None,
    ) -> None:
        self.schema, self.document, self.scored = schema, document, bool(scored)
        self.reasons = reasons
        self.causes = {(error.side, error.address): error.cause.name for error in errors}
        self.ours = document.records or []
        self.gold = {record.id: record for record in scored.gold} if scored else {}
        self.partners = scored.alignment.records if scored else {}
        # Gold with no partner is listed too, if something in it, or a pointer to it, is missed.
        missed = [error for error in errors if error.side == "missed"]
        wanted = {error.address[0] for error in missed}
        wanted |= {e.value for e in missed if schema.slot(*e.slot.split(".", 1)).is_pointer}
        wanted -= set(self.partners.values())
        self.unfound = [record for id, record in self.gold.items() if id in wanted]
        prefix = "key: "
        while any(record.id.startswith(prefix) for record in self.ours):
            prefix += " "
        self.listed_id = {id: prefix + id for id in self.gold}
        self.listed_id |= {theirs: ours for ours, theirs in self.partners.items()}

    def to_dict(self) -> dict[str, Any]:
        records = self.records()
        return stated(
            text=self.document.text,
            date=self.document.date,
            pages=list(self.document.pages),
            scored=self.scored,
            unread=self.document.records is None,
            certainty=self.document.extra.get("certainty"),
            steps=self.reasons and self.reasons.steps,
        ) | {"id": self.document.id, "records": records}

    def records(self) -> list[dict[str, Any]]:
        return list(map(self._our_record, self.ours)) + [
            {"id": self.listed_id[r.id], "type": r.type, "status": "missed"}
            | {"values": list(self._missed(r))}
            for r in self.unfound
        ]

    def _our_record(self, record: Record) -> dict[str, Any]:
        values = []
        for address, (slot, value) in addressed(self.schema, [record]).items():
            cause = self.causes.get(("wrong", address))
            status = self.scored and ("spurious" if cause else "right")
            why = self.reasons.of_reported(address, slot, value) if self.reasons else {}
            values.append(self._value(record, slot, value, status=status, cause=cause, **why))
        if (partner := self.partners.get(record.id)) is not None:
            values += self._missed(self.gold[partner])
        status = self.scored and ("spurious" if partner is None else "right")
        return stated(**record.to_dict() | {"slots": None}, status=status) | {"values": values}

    def _missed(self, record: Record) -> Iterator[dict[str, Any]]:
        for address, (slot, value) in addressed(self.schema, [record]).items():
            if cause := self.causes.get(("missed", address)):
                more = {}
                if self.reasons and slot.is_pointer:
                    target = self.gold[value.value]
                    held = addressed(self.schema, [target]).values()
                    places = [place for each in held for place in self._places(target, *each)]
                    more = self.reasons.of_missed_link(slot, target, places)
                elif self.reasons:
                    more = self.reasons.of_missed(slot, value)
                more |= {"value": self.listed_id[value.value]} if slot.is_pointer else {}
                more |= {"status": "missed", "cause": cause, "confidence": None}
                yield self._value(record, slot, value, **more)

    def _value(self, record: Record, slot: Slot, value: Value, /, **more: Any) -> dict[str, Any]:
        # The pipeline's reasons know better than a search, but not than the value itself.
        spans = [] if _given(value) else more.get("spans") or self._places(record, slot, value)
        own = {"slot": slot.name, "confidence": as_shown(value.confidence)}
        return stated(**value.to_dict() | own | more | {"spans": spans})

    def _places(self, record: Record, slot: Slot, value: Value) -> list[Place]:
        """The value's offsets or evidence, or else where the text has its words or its keyword."""
        if _given(value) or value.inferred or slot.is_pointer:
            return _given(value)
        if slot.is_open:
            return slot.places(self._locator, value)[:_MOST_PLACES]
        keywords = [
            self._locator.keyword(k, slot.language) for k in slot.values.get(value.value, ())
        ]
        # The "Laser" in a company's name says nothing of a machine's kind.
        others = [p for id, own in self._quoted.items() if id != record.id for p in own]
        places = sorted(apart(set().union(*keywords), others if record in self.ours else []))
        if len(places) < 2 or not (own := self._words_of(record)):
            return places if len(places) == 1 else []
        return [min(places, key=lambda place: min(abs(place[0] - start) for start, _ in own))]

    def _words_of(self, record: Record) -> list[Place]:
        held = addressed(self.schema, [record]).values()
        return [p for slot, v in held if slot.is_open for p in self._places(record, slot, v)]

    @cached_property
    def _quoted(self) -> dict[str, list[Place]]:
        return {record.id: self._words_of(record) for record in self.ours}

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.document.text, self.document.date)


def _given(value: Value) -> list[Place]:
    if value.start is not None and value.end is not None:
        return [(value.start, value.end)]
    return list(value.evidence)


def as_shown(confidence: float | None) -> float | None:
    """Rounded once, so that what is shown is what is filtered and counted."""
    return None if confidence is None else round(confidence, 2)


def stated(**fields: Any) -> dict[str, Any]:
    """Without the fields that say nothing, which would double the page's size."""
    return {name: v for name, v in fields.items() if v is not None and v is not False and v != []}
