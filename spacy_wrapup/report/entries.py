"""One document as the page holds it: its records merged with its gold, and each value's words.

Records are referred to by their place in the list. Offsets count Python's characters.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.report.inquiry import FIRST_PASS, Inquiry
from spacy_wrapup.report.reasons import Reasons
from spacy_wrapup.scoring.alignment import addressed
from spacy_wrapup.scoring.causes import Error
from spacy_wrapup.scoring.scores import ScoredDocument

# More marks than this for one value would bury the text.
_MOST_PLACES = 5
_FLAGS = ("inferred", "negated", "hypothetical")


class Listing:
    def __init__(
        self,
        schema: Schema,
        document: Document,
        scored: ScoredDocument | None = None,
        errors: Sequence[Error] = (),
        inquiry: Inquiry | None = None,
    ) -> None:
        self.schema, self.document, self.scored = schema, document, bool(scored)
        self.causes = {(error.side, error.address): error.cause.name for error in errors}
        self.ours = document.records or []
        self.gold = {record.id: record for record in scored.gold} if scored else {}
        self.partners = scored.alignment.records if scored else {}
        self.reasons = Reasons(inquiry, self.ours) if inquiry else None
        # Gold with no partner is listed too, if something in it, or a pointer to it, is missed.
        missed = [error for error in errors if error.side == "missed"]
        wanted = {error.address[0] for error in missed}
        wanted |= {e.value for e in missed if schema.slot(*e.slot.split(".", 1)).is_pointer}
        wanted -= set(self.partners.values())
        self.unfound = [record for id, record in self.gold.items() if id in wanted]
        self.number = {record.id: n for n, record in enumerate(self.ours)}
        self.gold_number = {theirs: self.number[ours] for ours, theirs in self.partners.items()}
        self.gold_number |= {r.id: n for n, r in enumerate(self.unfound, len(self.ours))}

    def to_dict(self) -> dict[str, Any]:
        records = list(map(self._our_record, self.ours)) + [
            {"id": r.id, "type": r.type, "status": "missed", "values": list(self._missed(r))}
            for r in self.unfound
        ]
        return _stated(
            text=self.document.text,
            date=self.document.date,
            scored=self.scored,
            unread=self.document.records is None,
            note=FIRST_PASS if self.document.extra.get("skipped") is True else None,
            steps=self.reasons and self.reasons.steps,
        ) | {"id": self.document.id, "records": records}

    def _our_record(self, record: Record) -> dict[str, Any]:
        values = []
        for address, (slot, value) in addressed(self.schema, [record]).items():
            cause = self.causes.get(("wrong", address))
            status = self.scored and ("spurious" if cause else "right")
            why = self.reasons.of_reported(address, slot, value) if self.reasons else {}
            more = {"confidence": value.confidence, "status": status, "cause": cause, **why}
            values.append(self._value(slot, value, self.number, more))
        if (partner := self.partners.get(record.id)) is not None:
            values += self._missed(self.gold[partner])
        return _stated(
            id=record.id,
            type=record.type,
            confidence=record.confidence,
            flags=[flag for flag in _FLAGS if getattr(record, flag)],
            status=self.scored and ("spurious" if partner is None else "right"),
        ) | {"values": values}

    def _missed(self, record: Record) -> Iterator[dict[str, Any]]:
        for address, (slot, value) in addressed(self.schema, [record]).items():
            if cause := self.causes.get(("missed", address)):
                why = {}
                if self.reasons and slot.is_pointer:
                    target = self.gold[value.value]
                    held = addressed(self.schema, [target]).values()
                    places = [place for each in held for place in self._places(*each)]
                    why = self.reasons.of_missed_link(slot, target, places)
                elif self.reasons:
                    why = self.reasons.of_missed(slot, value)
                shown = self._value(slot, value, self.gold_number, {"status": "missed"})
                yield shown | {"cause": cause, **why}

    def _value(
        self, slot: Slot, value: Value, numbers: dict[str, int], more: dict[str, Any]
    ) -> dict[str, Any]:
        spans = {"spans": self._places(slot, value)}
        return _stated(
            slot=slot.name,
            value=value.value,
            normal=value.normal,
            coded=value.coded,
            page=value.page,
            unlisted=value.unlisted,
            to=numbers[value.value] if slot.is_pointer else None,
            **{flag: getattr(value, flag) for flag in _FLAGS},
            # The pipeline's reasons know better than a search for keywords, but not than evidence.
            **(more | spans if value.evidence else spans | more),
        )

    def _places(self, slot: Slot, value: Value) -> list[Place]:
        """The value's offsets or evidence, or else where the text has its words or its keywords."""
        if value.start is not None and value.end is not None:
            return [(value.start, value.end)]
        if value.evidence or value.inferred or slot.is_pointer:
            return list(value.evidence)
        keywords = map(self._locator.keyword, slot.values.get(value.value, ()))
        return sorted(set(slot.places(self._locator, value)).union(*keywords))[:_MOST_PLACES]

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.document.text, self.document.date)


def _stated(**fields: Any) -> dict[str, Any]:
    """Without the fields that say nothing, which would double the page's size."""
    return {name: v for name, v in fields.items() if v is not None and v is not False and v != []}
