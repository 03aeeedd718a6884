"""What every stage does: it asks questions, labels them from a key, and acts on the answers."""

from collections.abc import Sequence
from typing import Any, ClassVar

from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.story import Decision, Question, Story
from spacy_wrapup.learners.base import Model
from spacy_wrapup.learners.untrained import Untrained


class Stage:
    name: ClassVar[str]
    # The least score that counts as a yes. Most are low, as the review has the last word.
    least: ClassVar[float]

    def __init__(self, round: int = 0) -> None:
        # Inferring, linking and splitting run again for each generation of inferred records.
        self.round = round
        self.model: Model = Untrained()
        # Plain data that `prepare` gathers.
        self.learned: dict[str, Any] = {}

    def begin(self, story: Story) -> None:
        """Get the story ready for this stage's questions."""

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        """Learn which questions are worth asking."""

    def questions(self, story: Story) -> list[Question]:
        raise NotImplementedError

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        """1 for yes, 0 for no, and -1 where the key does not tell."""
        raise NotImplementedError

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        raise NotImplementedError

    def wording(self, about: Any) -> str:
        """The question in plain terms."""
        raise NotImplementedError

    def run(self, story: Story) -> None:
        self.begin(story)
        questions = self.questions(story)
        scores = self.model.predict([q.instance for q in questions]).tolist() if questions else []
        self.apply(story, list(zip(questions, scores, strict=True)))

    def accepts(self, score: float) -> bool:
        return score >= (0.5 if self.model.sets_thresholds else self.least)

    def decided(self, story: Story, question: Question, score: float) -> tuple[Decision, ...]:
        if not story.explaining:
            return ()
        wording, accepted = self.wording(question.about), self.accepts(score)
        return (Decision(self.name, wording, accepted, score, question.instance, self.model),)
