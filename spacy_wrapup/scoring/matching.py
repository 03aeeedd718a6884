"""Matching the values of one slot: what counts as the same value, and how often it may count."""

import re
import string
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
from scipy.optimize import linear_sum_assignment

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import Slot

Metric = Literal["strict", "ceaf-ree"]
Normalisation = Literal["default", "muc"]
Forms = frozenset[str]
Pair = tuple[int, int]

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


@lru_cache(maxsize=1 << 16)
def muc_normalise(words: str) -> str:
    """Lower case, then no ASCII punctuation, then no articles, as in published MUC-4 scores."""
    return " ".join(_ARTICLE.sub(" ", words.lower().translate(_PUNCTUATION)).split())


@dataclass(frozen=True, slots=True)
class Matcher:
    """The rules of comparison for one document, whose `date` anchors relative dates."""

    metric: Metric = "strict"
    normalisation: Normalisation = "default"
    date: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("metric", Metric), ("normalisation", Normalisation)):
            if getattr(self, name) not in get_args(choices):
                known = " or ".join(get_args(choices))
                raise WrapupError(f"Unknown {name} {getattr(self, name)!r}: choose {known}.")

    def _is_mucs(self, slot: Slot) -> bool:
        return self.normalisation == "muc" and slot.is_open and not slot.has_normal_form

    def predicted(self, slot: Slot, value: Value) -> Forms:
        if self._is_mucs(slot):
            return frozenset(map(muc_normalise, (value.value, value.cell)))
        return slot.predicted(value, self.date)

    def accepted(self, slot: Slot, value: Value) -> Forms:
        if self._is_mucs(slot):
            return frozenset(map(muc_normalise, (*value.wordings, value.cell)))
        return slot.accepted(value, self.date)

    def credited(self, pairs: list[Pair], optional: Container[int] = ()) -> list[Pair]:
        """Of the (predicted, gold) pairs of equal values, those that count.

        Under the strict metric that is a largest one-to-one set, with optional gold used last.
        """
        if self.metric == "ceaf-ree" or len(pairs) <= 1:
            return pairs
        weights = np.zeros(np.max(pairs, axis=0) + 1)
        for row, column in pairs:
            weights[row, column] = len(pairs) + (column not in optional)
        return [(row, column) for row, column in np.argwhere(best_pairs(weights)).tolist()]


def sharing(ours: Iterable[Iterable[Hashable]], theirs: Iterable[Iterable[Hashable]]) -> list[Pair]:
    """The places of every two collections, one of each side, that have a member in common."""
    holders = defaultdict(list)
    for column, members in enumerate(theirs):
        for member in members:
            holders[member].append(column)
    return sorted(
        {(row, n) for row, members in enumerate(ours) for m in members for n in holders[m]}
    )


def best_pairs(weights: np.ndarray) -> np.ndarray:
    """True for the one-to-one pairs of greatest total weight, but for those of no weight."""
    chosen = np.zeros(weights.shape, dtype=bool)
    chosen[linear_sum_assignment(weights, maximize=True)] = True
    return chosen & (weights > 0)
