"""What a discourse stage asks of a learner. Every decision is a yes or a no."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from spacy_wrapup.model.decisions import GUESS, READERS_GUESS, Features


class Instance:
    """One question's features. They come in parts, of which many instances may share one."""

    __slots__ = ("classifier", "parts")

    def __init__(self, classifier: str, *parts: Features) -> None:
        # Which of the stage's classifiers decides, such as "link lithography.equipment".
        self.classifier, self.parts = classifier, parts

    @property
    def features(self) -> Features:
        return {name: value for part in self.parts for name, value in part.items()}

    @property
    def guess(self) -> float:
        """The answer with no training."""
        features = self.features
        return float(features.get(READERS_GUESS, features[GUESS]))


class Reason(NamedTuple):
    """One feature's part in a decision."""

    feature: str
    # None where the feature is absent. A range of scores is a string such as "> 0.35".
    value: bool | str | int | float | None
    # Boosted trees: what the feature added to the log odds.
    weight: float | None = None
    # ID3: the positive and negative training instances that went down the same branch.
    counts: tuple[int, int] | None = None


class Model(Protocol):
    """All the classifiers of one stage."""

    # Whether each classifier has tuned its own threshold, and scales its scores to put it at 0.5.
    sets_thresholds: bool

    def predict(self, instances: Sequence[Instance]) -> np.ndarray: ...

    def explain(self, instance: Instance) -> list[Reason]: ...

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. Its `learner` names the module of `learners` with the `from_dict`."""


class Fitted(NamedTuple):
    model: Model
    # Each training instance's score, from a model that did not see its fold.
    out_of_fold: np.ndarray


class Learner(Protocol):
    def fit(self, instances: Sequence[Instance], labels: np.ndarray, folds: np.ndarray) -> Fitted:
        """Learn from instances that have a label of 1 or 0, and only score those with -1."""
