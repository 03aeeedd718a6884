"""The model of a stage that had nothing to learn from: it follows the stage's rule of thumb."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_wrapup.learners.base import Instance, Reason
from spacy_wrapup.model.decisions import GUESS


class Untrained:
    sets_thresholds = False

    def predict(self, instances: Sequence[Instance]) -> np.ndarray:
        return np.array([instance.guess for instance in instances], dtype=float)

    def explain(self, instance: Instance) -> list[Reason]:
        return [Reason(GUESS, instance.guess)]

    def to_dict(self) -> dict[str, Any]:
        return {"learner": "untrained"}


def from_dict(data: dict[str, Any]) -> Untrained:
    return Untrained()
