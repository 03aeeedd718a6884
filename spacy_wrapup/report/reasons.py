"""The pipeline's reasons for the values of one document, as the page holds them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from spacy_wrapup.model.decisions import Explanation, Step
from spacy_wrapup.model.records import Place, Record, Value
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.report.inquiry import FIRST_PASS, Inquiry
from spacy_wrapup.report.overlooked import refusal
from spacy_wrapup.report.reply import verdict
from spacy_wrapup.scoring.alignment import Address, addressed, align

_MOST_CANDIDATES = 3
# Confidences differ by less than this from one processor to another.
_DRIFT = 0.02
_OTHERWISE = "These records were corrected, or made with another pipeline or other options."
_FOREIGN = f"The pipeline does not give this value here. {_OTHERWISE}"
_LACKING = f"The pipeline gives it, but it is not among these records. {_OTHERWISE}"
_ELSEWHERE = "These records have it, but not in the record or the words of the key."
_NO_LINK = "No link to that record was passed over."


class Reasons:
    def __init__(self, inquiry: Inquiry, records: Sequence[Record]) -> None:
        self.inquiry = inquiry
        self._step_numbers: dict[Step, int] = {}
        self._reported = {_address(each): each for each in inquiry.explanations if each.reported}
        ours, theirs = (
            {address: value.value for address, (_, value) in addressed(inquiry.schema, own).items()}
            for own in (records, inquiry.records)
        )
        # In a file that was corrected, ids need not agree.
        same = ((address, address) for address in ours)
        self._same = dict(
            same if ours == theirs else align(inquiry.schema, records, inquiry.records).matches
        )

    @property
    def steps(self) -> list[dict[str, Any]]:
        """Every step that has been referred to, each once."""
        return [
            asdict(step) | {"score": round(step.score, 4), "verdict": verdict(step)}
            for step in self._step_numbers
        ]

    def of_reported(self, address: Address, slot: Slot, value: Value) -> dict[str, Any]:
        if address not in self._same:
            found = [refusal(slot, "", "No link that the pipeline reports matches this one.")]
            found = found if slot.to else self.inquiry.about_value(value, slot)
            return {"foreign": True, "note": _FOREIGN, **self.of_candidates(found)}
        explanation = self._reported[self._same[address]]
        why = self.of_candidates([explanation])
        if value.confidence is not None and abs(value.confidence - explanation.score) > _DRIFT:
            why["note"] = f"The pipeline gives this value with another confidence. {_OTHERWISE}"
        # Output has no offsets for a closed value, but the pipeline knows which keyword it read.
        return {"spans": explanation.spans, **why} if slot.is_closed else why

    def of_missed(self, slot: Slot, value: Value) -> dict[str, Any]:
        found = self.inquiry.about_value(value, slot)
        why = self.of_candidates(found)
        if found[0].reported and _address(found[0]) in self._same.values():
            why["note"] = _ELSEWHERE
        elif found[0].reported:
            why["note"] = FIRST_PASS if self.inquiry.is_skipped and not self._same else _LACKING
        return why

    def of_missed_link(
        self, slot: Slot, far_end: Record, places: Sequence[Place]
    ) -> dict[str, Any]:
        links = self.inquiry.links_to(slot, places, [far_end.type])
        others = [each for each in links if not each.reported]
        return self.of_candidates(others or [refusal(slot, "", _NO_LINK)])

    def of_candidates(self, explanations: Sequence[Explanation]) -> dict[str, Any]:
        numbers = self._step_numbers
        return {
            "why": [
                {
                    "value": each.value,
                    "reported": each.reported,
                    "sentences": [sentence.to_dict() for sentence in each.sentences],
                    "patterns": each.patterns,
                    "steps": [numbers.setdefault(step, len(numbers)) for step in each.steps],
                }
                for each in explanations[:_MOST_CANDIDATES]
            ]
        }


def _address(explanation: Explanation) -> tuple[str | None, str, int | None]:
    return explanation.record, explanation.label.split(".", 1)[1], explanation.index
