"""Classifying: a closed slot's member, from the whole document and any mention that states it."""

from sys import intern
from typing import TYPE_CHECKING

from spacy_wrapup.discourse.stage import Answers, Question, Stage
from spacy_wrapup.features.records import Proposal, categories
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import Candidates, CandidateValue
from spacy_wrapup.model.nodes import WRITTEN

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching


class Classify(Stage):
    name = "classify"
    least = 0.03

    def questions(self, scene: Scene) -> list[Question]:
        nodes = categories(scene, None)
        return [
            Question(intern(f"classify {slot.label}"), Proposal(record, slot, member))
            for record in (scene.records.values() if nodes else ())
            for slot in scene.schema.records[record.type].slots.values()
            for member in nodes.get(slot.label, ())
        ]

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        return [gold.has_member(*question.subject[:3]) for question in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        if not answers:
            return scene.candidates
        values = {id: list(record.values) for id, record in scene.records.items()}
        passed_over: list[CandidateValue] = []
        answered = set()
        for question, score in sorted(answers, key=lambda answer: -answer[1]):
            record, slot, member, _ = question.subject
            node, decisions = (
                categories(scene, None)[slot.label][member],
                self.decided(scene, question, score),
            )
            # The classifier takes it that the record is right.
            value = CandidateValue(
                *(slot, member, score * record.base.strength, score, node),
                words=(scene.tokens.at(node.head),),
                evidence=node.evidence,
                decisions=decisions,
            )
            stated = next((v for v in record.held(slot) if v.value == member), None)
            # A written entry that is taken at its word stays so.
            if stated and stated.node and stated.first_score >= stated.node.scores.get(WRITTEN, 2):
                continue
            if stated:
                values[record.id].remove(stated)
                value = stated.rescored(value.score, decisions)
            # The best is always kept, for a slot that is never left empty.
            is_kept = self.accepts(score) or (record.id, slot.name) not in answered
            answered.add((record.id, slot.name))
            (values[record.id] if is_kept else passed_over).append(value)
        records = (scene.records[id].holding(own) for id, own in values.items())
        return scene.candidates.updated(records, passed_over)

    def wording(self, scene: Scene, question: Question) -> str:
        record, slot, member, _ = question.subject
        return f"Does the text make {member!r} the {slot.name} of {scene.name(record.id)}?"
