"""Verifying: a last look at every value and link, in the light of all the other decisions.

Its scores are the confidences in the output, so one threshold serves for all of them.
"""

from collections import defaultdict
from sys import intern
from typing import TYPE_CHECKING

import numpy as np

from spacy_wrapup.discourse.stage import Answers, Question, Stage
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import Candidates

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching


class Verify(Stage):
    name = "verify"
    least = 0.0

    def questions(self, scene: Scene) -> list[Question]:
        return [
            Question(intern(f"verify {value.slot.label}"), (record, value))
            for record in scene.records.values()
            for value in record.values
        ]

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        right = gold.correct()
        return [question.subject in right for question in questions]

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        # How often training found evenly spaced scores to be right.
        rates = self.statistics.get("calibration", [0, 1])
        scores = np.interp([score for _, score in answers], np.linspace(0, 1, len(rates)), rates)
        values = defaultdict(list)
        for (question, _), score in zip(answers, scores.tolist(), strict=True):
            record, value = question.subject
            values[record].append(value.rescored(score, self.decided(scene, question, score)))
        return scene.candidates.updated(r.holding(values[r]) for r in scene.records.values())

    def wording(self, scene: Scene, question: Question) -> str:
        record, value = question.subject
        words = scene.name(value.target) if value.target else repr(value.value)
        return (
            f"All things considered, is {words} the {value.slot.name} of {scene.name(record.id)}?"
        )
