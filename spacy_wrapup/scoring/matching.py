"""Matching the values of one slot: what counts as the same value, and how often it may count."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
from scipy.optimize import linear_sum_assignment

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Value
from spacy_wrapup.model.slots import Slot, TextSlot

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

    def stated(self, slot: Slot, words: str) -> Forms:
        if self.normalisation == "muc" and type(slot) is TextSlot:
            return frozenset((muc_normalise(words),))
        return slot.stated(words, self.date)

    def accepted(self, slot: Slot, value: Value) -> Forms:
        if self.normalisation == "muc" and type(slot) is TextSlot:
            return frozenset(map(muc_normalise, value.wordings))
        return slot.accepted(value, self.date)

    def credited(self, pairs: list[Pair], optional: Sequence[bool]) -> list[Pair]:
        """Of the (predicted, gold) pairs of equal values, those that count.

        Under the strict metric that is a largest one-to-one set, with optional gold used last.
        """
        rows, columns = {row for row, _ in pairs}, {column for _, column in pairs}
        if self.metric == "ceaf-ree" or len(rows) == len(columns) == len(pairs):
            return pairs
        weights = np.zeros((max(rows) + 1, max(columns) + 1))
        for row, column in pairs:
            weights[row, column] = len(pairs) + (not optional[column])
        return best_pairs(weights)


def best_pairs(weights: np.ndarray) -> list[Pair]:
    """The one-to-one pairs of greatest total weight, without those of no weight."""
    rows, columns = linear_sum_assignment(weights, maximize=True)
    kept = weights[rows, columns] > 0
    return list(zip(rows[kept].tolist(), columns[kept].tolist(), strict=True))
