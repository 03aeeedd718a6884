"""What every stage does: it asks questions, labels them from the gold, and acts on the answers.

Each step takes values and returns values, so training can run them apart, for all documents.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from spacy_wrapup.features.scene import Scene
from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.learners.base import Instance, Model
from spacy_wrapup.learners.untrained import Untrained
from spacy_wrapup.model.candidates import Candidates, Decision

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.matching import Matching

# Training documents, each with its records matched to the gold ones.
Taught = Sequence[tuple[Scene, "Matching"]]


class Question(NamedTuple):
    classifier: str
    # What the templates describe. Questions in a row may share it, and differ in their `detail`.
    subject: Any
    detail: Any = None


Answers = Sequence[tuple[Question, float]]


@dataclass(frozen=True)
class Stage:
    name: ClassVar[str]
    # The least score that counts as a yes. Most are low, as verifying has the last word.
    least: ClassVar[float]

    templates: tuple[str, ...]
    # Inferring, linking and splitting run again for each generation of inferred records.
    round: int = 0
    model: Model = field(default_factory=Untrained)
    # Plain data from `survey`.
    statistics: dict[str, Any] = field(default_factory=dict)

    def survey(self, taught: Taught) -> dict[str, Any]:
        """Statistics that tell which questions are worth asking."""
        return {}

    def questions(self, scene: Scene) -> list[Question]:
        raise NotImplementedError

    def labels(self, questions: list[Question], gold: "Matching") -> list[int]:
        """1 for yes, 0 for no, and -1 where the gold does not tell."""
        raise NotImplementedError

    def apply(self, scene: Scene, answers: Answers) -> Candidates:
        raise NotImplementedError

    def wording(self, scene: Scene, question: Question) -> str:
        """The question in plain terms."""
        raise NotImplementedError

    def instances(self, scene: Scene, questions: Sequence[Question]) -> list[Instance]:
        templates = [TEMPLATES[name] for name in self.templates]
        instances, described, parts = [], None, []
        for classifier, subject, _ in questions:
            if subject is not described:
                described, parts = subject, [template(scene, subject) for template in templates]
            instances.append(Instance(classifier, *parts))
        return instances

    def run(self, scene: Scene) -> Candidates:
        questions = self.questions(scene)
        scores = self.model.predict(self.instances(scene, questions)).tolist() if questions else []
        return self.apply(scene, list(zip(questions, scores, strict=True)))

    def accepts(self, score: float) -> bool:
        return score >= (0.5 if self.model.sets_thresholds else self.least)

    def decided(self, scene: Scene, question: Question, score: float) -> tuple[Decision, ...]:
        if not scene.discourse.explaining:
            return ()
        reasons = partial(self.model.explain, *self.instances(scene, [question]))
        wording = self.wording(scene, question)
        asked = scene, question
        return (Decision(self.name, wording, self.accepts(score), score, reasons, asked),)
