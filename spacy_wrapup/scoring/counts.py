"""Counts of right and wrong values, and the scores that follow from them."""

from dataclasses import dataclass
from operator import add


@dataclass(frozen=True)
class Counts:
    """`correct` of `predicted` values match the gold, and `found` of its `gold` values are matched.

    `correct` and `found` differ only under CEAF-REE, whose matching is not one to one.
    """

    correct: int = 0
    predicted: int = 0
    found: int = 0
    gold: int = 0

    @classmethod
    def of(cls, correct: int, wrong: int, found: int, missed: int) -> "Counts":
        return cls(correct, correct + wrong, found, found + missed)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, vars(self).values(), vars(other).values()))

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.found / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}
