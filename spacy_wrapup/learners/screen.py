"""The first pass: a bag of words that tells, before parsing, which texts will give no records."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_BUCKETS = 2**18
# A word's first six letters: a stemmer that costs nothing.
_STEM = re.compile(r"(\w{1,6})\w*")
# What skipping may cost out of fold. F1 alone is too noisy: a few lucky documents can hide a loss.
_MOST_F1_LOST = 0.002
_MOST_GOLD_SKIPPED = 0.015
# So small a loss cannot be measured on fewer documents with correct values.
_FEWEST_DOCUMENTS = 200
# The share of the text that must be spared for any risk to be worth taking.
_LEAST_SPARED = 0.1


@dataclass(frozen=True)
class Screen:
    # By hash of the stem.
    weights: dict[int, float]
    # A text is kept when its weights, summed and scaled for its length, reach this.
    threshold: float

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        return [self._score(_hashed_stems(text)) >= self.threshold for text in texts]

    def _score(self, stems: list[int]) -> float:
        return sum(self.weights.get(stem, 0.0) for stem in stems) * _scale(stems)

    def to_dict(self) -> dict[str, Any]:
        return {
            "stems": list(self.weights),
            "weights": list(self.weights.values()),
            "threshold": self.threshold,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Screen":
        return cls(dict(zip(data["stems"], data["weights"], strict=True)), data["threshold"])


def fit_screen(
    texts: Sequence[str],
    correct: Sequence[int],
    predicted: Sequence[int],
    gold: Sequence[int],
    folds: Sequence[int] | np.ndarray,
) -> Screen | None:
    """Learn from each document's out-of-fold counts of values. None if skipping would not pay."""
    # Extraction imports this module too, and should not wait for scikit-learn.
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    has_records = np.asarray(gold) > 0
    folds_with_empty_documents = set(np.asarray(folds)[~has_records])
    if np.count_nonzero(correct) < _FEWEST_DOCUMENTS or len(folds_with_empty_documents) < 2:
        return None
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform(
        dict.fromkeys(map(str, stems), _scale(stems)) for stems in map(_hashed_stems, texts)
    )
    model = LogisticRegression(C=3, max_iter=1000)
    scores = cross_val_predict(
        model, features, has_records, cv=PredefinedSplit(folds), method="decision_function"
    )
    order = np.argsort(scores, kind="stable")
    skipped = _harmless_count(*np.array([correct, predicted, gold])[:, order])
    if sum(len(texts[i]) for i in order[:skipped]) < _LEAST_SPARED * sum(map(len, texts)):
        return None
    model.fit(features, has_records)
    weights = zip(
        map(int, vectorizer.feature_names_), model.coef_[0].round(4).tolist(), strict=True
    )
    return Screen(dict(weights), float(scores[order[skipped - 1]] - model.intercept_[0]))


def _harmless_count(correct: np.ndarray, predicted: np.ndarray, gold: np.ndarray) -> int:
    """How many documents, from the first, can be skipped before the loss is too great."""
    right, values = correct.sum(), predicted.sum() + gold.sum()
    f1_lost = 2 * right / values - 2 * (right - correct.cumsum()) / (values - predicted.cumsum())
    too_many = (f1_lost > _MOST_F1_LOST) | (gold.cumsum() > _MOST_GOLD_SKIPPED * gold.sum())
    return int(too_many.argmax())


def _hashed_stems(text: str) -> list[int]:
    stems = set(_STEM.findall(text.lower()))
    return sorted({zlib.crc32(stem.encode()) % _BUCKETS for stem in stems})


def _scale(stems: list[int]) -> float:
    return max(len(stems), 1) ** -0.5
