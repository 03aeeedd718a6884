"""Why a candidate is reported in the end, or is not."""

from spacy_wrapup.discourse.choosing import DENIED, REPEATED, Policy, choose, ruled_out
from spacy_wrapup.discourse.sentences.phrasing import beside, quoted, worded
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue

_DOUBTS = {
    DENIED: "the text denies it, and the training keys seldom or never record such values",
    REPEATED: "a stronger value of the slot says the same in more words, or fewer",
}


class Outcomes:
    """`stated` is the threshold that is known: the pipeline's own, or one that the user gave.

    The policy's differs from it where it was worked out from records, and is then never quoted.
    """

    def __init__(self, scene: Scene, policy: Policy, stated: float, is_own: bool) -> None:
        self.scene, self.policy, self.stated, self.is_own = scene, policy, stated, is_own
        self.chosen, self._excluded = choose(scene, policy), ruled_out(scene, policy)
        self._ids = {record.id for record in self.chosen}

    def against_threshold(self, score: float) -> str:
        figure, bar = beside(score, self.stated)
        verb = "reaches" if score >= self.stated else "is below"
        whose = "the pipeline's own threshold" if self.is_own else "the threshold that was given"
        clause = f"Its confidence of {figure} {verb} {whose}, {bar}"
        if (score >= self.stated) == (score >= self.policy.threshold):
            return f"{clause}."
        other = "higher" if score >= self.stated else "lower"
        return f"{clause}, but these records are what it gives at a {other} one."

    def overruling(self, record: CandidateRecord, value: CandidateValue) -> str | None:
        """Why it is reported although it is below the threshold, or is not although above."""
        is_reported, slot = value in self.chosen.get(record, ()), value.slot
        if is_reported == (value.score >= self.policy.threshold):
            return None
        if is_reported:
            need = "it is the record's key"
            if slot.required or slot.label in self.policy.filled:
                need = "it is required" if slot.required else "the training keys always fill it"
            return f"It is reported all the same, as the best value of its slot: {need}."
        return f"It is left out all the same: {self._obstacle(record, value)}."

    def _obstacle(self, record: CandidateRecord, value: CandidateValue) -> str:
        if doubt := self._excluded.get((record, value)):
            return _DOUBTS[doubt]
        if value.target and value.target not in self._ids:
            return "the record that it points to is not reported"
        for rival in self.chosen.get(record, ()):
            if rival.slot is value.slot:
                return f"the slot takes one value, and {worded(self.scene, rival)} comes first"
        possible = [
            own
            for own in record.values
            if (record, own) not in self._excluded and (not own.target or own.target in self._ids)
        ]
        if not any(v.score >= self.policy.threshold and (v.node or v.target) for v in possible):
            return "nothing in its record that the text states is reported"
        for slot in self.scene.schema.records[record.type].slots.values():
            is_needed = slot.required or slot.label in self.policy.filled
            if is_needed and all(own.slot is not slot for own in possible):
                return f"its record has no {slot.name}, and is not reported without one"
        return "its record repeats a stronger one"

    def dropped(self, value: CandidateValue) -> str:
        """For a candidate that never came before the last stage."""
        last = [d for d in value.decisions if d.stage not in ("merge", "split")][-1]
        if not last.accepted:
            where = " in that record" * (last.stage == "attach")
            score = "under 0.01" if last.score < 0.005 else f"{last.score:.2f}"
            return f"Its score{where} is {score}, which is too low for it to be weighed further."
        if last.stage != "filter" or any(
            kept.node is value.node for kept in self.scene.candidates.values
        ):
            return "Another candidate for the same place comes first."
        held = (own for record in self.scene.records.values() for own in record.values)
        for other in (*self.scene.candidates.values, *held):
            is_alike = other.slot is value.slot and other.words == value.words
            if is_alike and value.slot.is_open and other.value != value.value:
                return f"For the same thing, the wording {quoted(other.value)} comes first."
        return "Another mention of the same thing comes first, and stands for it."
