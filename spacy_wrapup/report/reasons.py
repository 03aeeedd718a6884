"""The pipeline's reasons for the values of one document, as the page holds them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from spacy_wrapup.model.decisions import Explanation, Step
from spacy_wrapup.model.records import Place, Record, Value
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.report.inquiry import Inquiry
from spacy_wrapup.report.reply import verdict
from spacy_wrapup.scoring.alignment import Address, align

_MOST_CANDIDATES = 3


class Reasons:
    def __init__(self, inquiry: Inquiry, records: Sequence[Record]) -> None:
        self.inquiry = inquiry
        self._step_numbers: dict[Step, int] = {}
        self._reported = {
            (each.record, each.label.split(".", 1)[1], each.index): each
            for each in inquiry.explanations
            if each.reported
        }
        # The file may have been corrected, or made with another threshold, so ids need not agree.
        self._same = dict(align(inquiry.schema, records, inquiry.records).matches)

    @property
    def steps(self) -> list[dict[str, Any]]:
        """Every step that has been referred to, each once."""
        return [
            asdict(step) | {"score": round(step.score, 4), "verdict": verdict(step)}
            for step in self._step_numbers
        ]

    def of_reported(self, address: Address, slot: Slot, value: Value) -> dict[str, Any]:
        if address not in self._same:
            return {"foreign": True, **({} if slot.to else self.of_missed(slot, value))}
        explanation = self._reported[self._same[address]]
        # Output has no offsets for a closed value, but the pipeline knows which keyword it read.
        spans = {"spans": explanation.spans} if slot.is_closed else {}
        return {**spans, **self._why([explanation])}

    def of_missed(self, slot: Slot, value: Value) -> dict[str, Any]:
        return self._why(self.inquiry.about_value(value, slot))

    def of_missed_link(
        self, slot: Slot, far_end: Record, places: Sequence[Place]
    ) -> dict[str, Any]:
        links = self.inquiry.links_to(slot, places, [far_end.type])
        return self._why([each for each in links if not each.reported])

    def _why(self, explanations: Sequence[Explanation]) -> dict[str, Any]:
        numbers = self._step_numbers
        return {
            "why": [
                {
                    "value": each.value,
                    "reported": each.reported,
                    "patterns": each.patterns,
                    "steps": [numbers.setdefault(step, len(numbers)) for step in each.steps],
                }
                for each in explanations[:_MOST_CANDIDATES]
            ]
        }
