"""The first pass: a bag of words that tells, before parsing, which passages may give a value."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_wrapup.model.records import Place

_BUCKETS = 2**18
# A word's first six letters: a stemmer that costs nothing.
_STEM = re.compile(r"(\w{1,6})\w*")
# Up to a sentence's end. A long one is cut, so that no word is drowned by its company.
_PASSAGE = re.compile(r"(?:\S+(?<![.!?])\s+){0,49}\S+")
# Of the reported values, out of fold. Users are promised 1%, and new texts differ.
_MOST_LOST = 0.003
# So small a loss cannot be measured on fewer documents with values.
_FEWEST_DOCUMENTS = 200
# The share of the text that must be spared for any risk to be worth taking.
_LEAST_SPARED = 0.05
# Passages have few words each, so the weights need little shrinking.
_STRENGTH = 3.0


@dataclass(frozen=True)
class FirstPass:
    # By hash of the stem.
    weights: dict[int, float]
    # A passage is chosen when its weights, summed and scaled for its length, reach this.
    threshold: float

    def passages(self, text: str) -> Iterator[Place]:
        """Each is judged alone, so no other text can hide it."""
        for match in _PASSAGE.finditer(text):
            stems = _hashed_stems(match[0])
            if sum(self.weights.get(stem, 0.0) for stem in stems) * _scale(stems) >= self.threshold:
                yield match.span()

    def keeps(self, texts: Sequence[str]) -> list[bool]:
        return [any(self.passages(text)) for text in texts]

    def to_dict(self) -> dict[str, Any]:
        return {"weights": list(self.weights.items()), "threshold": self.threshold}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "FirstPass":
        return cls(dict(data["weights"]), data["threshold"])


def fit_first_pass(
    texts: Sequence[str], reported: Sequence[Sequence[int]], folds: np.ndarray
) -> FirstPass | None:
    """`reported` has the offset of each value found out of fold. None if skipping would not pay."""
    # Extraction imports this module too, and should not wait for scikit-learn.
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    counts, lengths = np.array(list(map(len, reported))), np.array(list(map(len, texts)))
    is_worth_trying = lengths[counts == 0].sum() >= _LEAST_SPARED * lengths.sum()
    if np.count_nonzero(counts) < _FEWEST_DOCUMENTS or not is_worth_trying:
        return None
    rows, labels, owners = [], [], []
    for number, (text, offsets) in enumerate(zip(texts, reported, strict=True)):
        passages = list(_PASSAGE.finditer(text))
        chosen = set(np.searchsorted([match.end() for match in passages], offsets, side="right"))
        for place, match in enumerate(passages):
            stems = _hashed_stems(match[0])
            rows.append(dict.fromkeys(map(str, stems), _scale(stems)))
            labels.append(place in chosen)
            owners.append(number)
    vectorizer, model = DictVectorizer(), LogisticRegression(C=_STRENGTH, max_iter=1000)
    features = vectorizer.fit_transform(rows)
    split = PredefinedSplit(folds[owners])
    scores = cross_val_predict(model, features, labels, cv=split, method="decision_function")
    best = np.full(len(texts), -np.inf)
    np.maximum.at(best, owners, scores)
    order = np.argsort(best, kind="stable")
    skipped = int((counts[order].cumsum() > _MOST_LOST * counts.sum()).argmax())
    if lengths[order[:skipped]].sum() < _LEAST_SPARED * lengths.sum():
        return None
    model.fit(features, labels)
    hashes, weights = map(int, vectorizer.feature_names_), model.coef_[0].round(3).tolist()
    threshold = float(best[order[skipped - 1]] - model.intercept_[0])
    return FirstPass(dict(zip(hashes, weights, strict=True)), threshold)


def _hashed_stems(passage: str) -> list[int]:
    return sorted({zlib.crc32(stem.encode()) % _BUCKETS for stem in _STEM.findall(passage.lower())})


def _scale(stems: list[int]) -> float:
    return max(len(stems), 1) ** -0.5
