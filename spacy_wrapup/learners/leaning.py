"""A learner that keeps to the reader's guess, except as far as held-out examples prove it wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from spacy_wrapup.learners.base import Fitted, Instance, Learner, Model, Reason
from spacy_wrapup.learners.linear import fit_blend
from spacy_wrapup.learners.saved import model_from_dict
from spacy_wrapup.model.decisions import GUESS

# How many examples it takes to draw the weights away from the guess alone.
_PULL = 2
# With this many positives, what was learned counts for half.
_EVEN = 20
# No guess or score is surer than this.
_SUREST = 0.995


def trust(positives: int) -> float:
    """How far to follow what was learned. From a few positives, that is to say no to everything."""
    return positives**2 / (positives**2 + _EVEN**2)


def _log_odds(learned: np.ndarray, instances: Sequence[Instance]) -> np.ndarray:
    both = np.column_stack([learned, [instance.guess for instance in instances]])
    return np.column_stack([logit(both.clip(1 - _SUREST, _SUREST)), np.ones(len(both))])


@dataclass
class LeaningModel:
    learned: Model
    # What the log odds of the learned model and of the guess count for, and a bias.
    weights: list[float]
    sets_thresholds = False

    def predict(self, instances: Sequence[Instance]) -> np.ndarray:
        return expit(_log_odds(self.learned.predict(instances), instances) @ self.weights)

    def explain(self, instance: Instance) -> list[Reason]:
        guessed = self.weights[1] * float(_log_odds(np.array([0.5]), [instance])[0, 1])
        reasons = [Reason(GUESS, instance.guess, guessed)] + [
            reason._replace(weight=self.weights[0] * (reason.weight or 0))
            for reason in self.learned.explain(instance)
        ]
        return sorted(reasons, key=lambda reason: -abs(reason.weight or 0))

    def to_dict(self) -> dict[str, Any]:
        return {"learner": "leaning", "learned": self.learned.to_dict(), "weights": self.weights}


def from_dict(data: dict[str, Any]) -> LeaningModel:
    return LeaningModel(model_from_dict(data["learned"]), data["weights"])


@dataclass
class LeaningLearner:
    learner: Learner

    def fit(self, instances: Sequence[Instance], labels: np.ndarray, folds: np.ndarray) -> Fitted:
        fitted = self.learner.fit(instances, labels, folds)
        if fitted.model.sets_thresholds:
            return fitted
        inputs, known = _log_odds(fitted.out_of_fold, instances), labels >= 0
        blend = fit_blend(inputs[known, :2], labels[known], (0.0, 1.0), _PULL)
        share = trust(int((labels == 1).sum()))
        weights = (share * np.array(blend) + (1 - share) * np.array([0, 1, 0])).tolist()
        return Fitted(LeaningModel(fitted.model, weights), expit(inputs @ weights))
