"""Inferring missing slot values: a default, given the context, for an empty closed slot."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern
from typing import TYPE_CHECKING, Any

from spacy_wrapup.discourse.stage import Answers, Question, Stage, Taught
from spacy_wrapup.features.records import Proposal, categories
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, CandidateValue
from spacy_wrapup.model.slots import Slot

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# A member with less of its slot's examples than this would hardly ever win.
_LEAST_SHARE = 0.01


class Default(Stage):
    name = "default"
    least = 0.1

    def survey(self, taught: Taught) -> dict[str, Any]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for scene, gold in taught:
            for record, slot in _gaps(scene):
                counts[slot.label].update(gold.members(record, slot))
        members = {
            label: sorted(name for name in own if own[name] >= _LEAST_SHARE * own.total())
            for label, own in counts.items()
        }
        return {"values": members}

    def questions(self, scene: Scene) -> list[Question]:
        members = self.statistics.get("values")
        return [
            Question(intern(f"default {slot.label} {member}"), Proposal(record, slot, member))
            for record, slot in (_gaps(scene) if members else ())
            for member in self.statistics["values"].get(slot.label, ())
        ]

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [gold.has_member(*question.subject[:3]) for question in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        records, passed_over = dict(scene.records), []
        for question, score in sorted(answers, key=lambda answer: -answer[1]):
            asked, slot, member, _ = question.subject
            record = records[asked.id]
            is_taken = self.accepts(score) and (slot.many or not record.held(slot))
            if is_taken or scene.discourse.explaining:
                value = CandidateValue(
                    # The classifier takes it that the record is right.
                    *(slot, member, score * record.base.strength, score),
                    evidence=scene.passages(asked),
                    decisions=self.decided(scene, question, score),
                )
                if is_taken:
                    records[record.id] = record.holding([*record.values, value])
                else:
                    passed_over.append(value)
        return scene.candidates.updated(records.values(), passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        record, slot, member, _ = question.subject
        return f"Is {member!r} the unstated {slot.name} of {scene.name(record.id)}?"


def _gaps(scene: Scene) -> Iterator[tuple[CandidateRecord, Slot]]:
    for record in scene.records.values():
        definition = scene.schema.records[record.type]
        for slot in () if definition.per_document else definition.slots.values():
            if slot.is_closed and not (record.held(slot) or slot.label in categories(scene, None)):
                yield record, slot
