"""The dense view of instances: scores, counts, common flags and small closed classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.special import logit

from spacy_wrapup.learners.base import Instance

_MOST_FLAGS = 24
_MOST_CLASS_MEMBERS = 40
_SAMPLE = 20_000
# Scores are few and strong, so the linear model should shrink them less than it does flags.
_SCORE_SCALE = 2.0


@dataclass
class Columns:
    """In order: the scores, the counts and flags, the classes, and the classifier."""

    scores: list[str]
    others: list[str]
    classes: dict[str, dict[str, int]]
    classifiers: dict[str, int]
    # For each score: whether it is a probability, and its mean and spread once in log odds.
    is_probability: list[bool]
    means: list[float]
    spreads: list[float]

    @classmethod
    def choose(cls, instances: Sequence[Instance]) -> "Columns":
        sample = instances[:: len(instances) // _SAMPLE + 1]
        items = Counter(chain.from_iterable(instance.features.items() for instance in sample))
        names: dict[type, Counter[str]] = {kind: Counter() for kind in (float, int, bool, str)}
        members: dict[str, list[str]] = {}
        for (name, value), count in items.items():
            names[type(value)][name] += count
            if isinstance(value, str):
                members.setdefault(name, []).append(value)
        flags = [name for name, _ in names[bool].most_common(_MOST_FLAGS)]
        columns = cls(
            scores=list(names[float]),
            others=[name for name in names[int] if name not in names[float]] + flags,
            classes={
                name: _numbered(values)
                for name, values in members.items()
                if 1 < len(values) <= _MOST_CLASS_MEMBERS
            },
            classifiers=_numbered(sorted({instance.classifier for instance in instances})),
            is_probability=[],
            means=[],
            spreads=[],
        )
        scores = columns.table(sample)[:, : len(columns.scores)]
        columns.is_probability = [not ((own < 0) | (own > 1)).any() for own in scores.T]
        scores = columns._in_log_odds(scores)
        columns.means = np.nanmean(scores, axis=0).tolist()
        columns.spreads = np.maximum(np.nanstd(scores, axis=0), 0.1).tolist()
        return columns

    @property
    def names(self) -> list[str]:
        return [*self.scores, *self.others, *self.classes, "classifier"]

    def table(self, instances: Sequence[Instance]) -> np.ndarray:
        """A row an instance, with NaN for what it lacks."""
        numbers, classes = self.scores + self.others, self.classes.items()
        table = np.empty((len(instances), len(self.names)), dtype=np.float32)
        for start in range(0, len(instances), _SAMPLE):
            table[start : start + _SAMPLE] = [
                [
                    *map(features.get, numbers),
                    *[members.get(features.get(name)) for name, members in classes],  # type: ignore[arg-type]
                    self.classifiers.get(classifier),
                ]
                for classifier, features in instances[start : start + _SAMPLE]
            ]
        return table

    def standard_scores(self, table: np.ndarray) -> np.ndarray:
        """The table's scores, centred and scaled for a linear model."""
        scores = (self._in_log_odds(table[:, : len(self.scores)]) - self.means) / self.spreads
        return _SCORE_SCALE * np.where(np.isnan(scores), 0, scores.clip(-4, 4))

    def _in_log_odds(self, scores: np.ndarray) -> np.ndarray:
        return np.where(self.is_probability, logit(scores.clip(0.005, 0.995)), scores)


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
