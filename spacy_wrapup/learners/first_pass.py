"""The first pass: a bag of words that tells, before parsing, what is worth reading.

It judges pieces of text. A whole text, or a sentence of one, is as good as its best piece.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spacy_wrapup.learners.folds import NO_FOLD, all_folds, leaving_out
from spacy_wrapup.model.records import Place
from spacy_wrapup.text.passages import joined, sentences

Piece = re.Match[str]
# For each value of a text, the offsets at which it is stated.
Values = Sequence[Sequence[int]]

_BUCKETS = 2**18
# A word's first six letters: a stemmer that costs nothing.
_STEM = re.compile(r"(\w{1,6})\w*")
# Up to a full stop. A long sentence is cut, so that no word is drowned by its company.
_PIECE = re.compile(r"(?:\S+(?<![.!?])\s+){0,49}\S+")
# A piece's distance from each end of its text is told in doublings of about a line.
_LINE, _PLACE_VALUE = 100, 0.5
# Pieces have few words each, so the weights need little shrinking.
_STRENGTH = 3.0

# Of the reported values, out of fold. Users are promised 1%, and new texts differ.
_MOST_SKIPPED = 0.003
# So small a loss cannot be measured on fewer documents with values.
_FEWEST_TO_SKIP = 200
# The share of the text that must be spared for any risk to be worth taking.
_LEAST_SPARED = 0.05

# Of the gold values, out of fold. They stand in odd places, where few would have been found.
_MOST_UNREAD = 0.01
_FEWEST_TO_CHOOSE = 30
# Passages lose their context, which is worth it only if they are at most this share of the text.
_MOST_READ = 0.4
# So many characters of any text are read, as leaving them out would save next to nothing.
_ALWAYS_READ = 1000
# In a long text, pieces with no value are too many to count in full.
_EMPTY_PIECE_WEIGHT = 0.1


@dataclass(frozen=True)
class FirstPass:
    # By hash of the stem, and by place.
    weights: dict[int, float]
    # What the weights of a piece's features must add up to.
    threshold: float

    def margin(self, piece: Piece) -> float:
        weight, (stems, scale) = self.weights.get, _stems(piece)
        words = sum([weight(stem, 0.0) for stem in stems]) * scale
        return words + sum(weight(p, 0.0) for p in _place(piece)) * _PLACE_VALUE - self.threshold

    def keeps(self, text: str) -> bool:
        """Each piece is judged alone, so no other text can hide it."""
        return any(self.margin(piece) >= 0 for piece in _PIECE.finditer(text))

    def passages(self, readable: str, required: Sequence[Place] = ()) -> list[Place]:
        """The runs of sentences to read, among them all that overlap the required places."""
        places, margins = self._by_sentence(readable)
        order = np.argsort(-margins, kind="stable")
        lengths = np.diff(places).ravel()[order]
        margins[order[lengths.cumsum() - lengths < _ALWAYS_READ]] = 0
        for start, end in required:
            margins[(places[:, 0] < end) & (start < places[:, 1])] = 0
        return joined(places[margins >= 0].tolist())

    def _by_sentence(self, readable: str) -> tuple[np.ndarray, np.ndarray]:
        places = sentences(readable)
        pieces = (_PIECE.finditer(readable, *place) for place in places)
        margins = [max(map(self.margin, own), default=-np.inf) for own in pieces]
        return np.array(places), np.array(margins)

    def to_dict(self) -> dict[str, Any]:
        return {"weights": list(self.weights.items()), "threshold": self.threshold}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "FirstPass":
        return cls(dict(data["weights"]), data["threshold"])


def fit_skipping(
    texts: Sequence[str], reported: Sequence[Values], folds: np.ndarray
) -> FirstPass | None:
    """For `keeps`, from the values that were found out of fold. None if it would not pay."""
    counts, lengths = np.array(list(map(len, reported))), np.array(list(map(len, texts)))
    is_worth_trying = lengths[counts == 0].sum() >= _LEAST_SPARED * lengths.sum()
    if np.count_nonzero(counts) < _FEWEST_TO_SKIP or not is_worth_trying:
        return None
    pieces = [list(_PIECE.finditer(text)) for text in texts]
    models = _cross_fit(pieces, reported, folds, are_long=False)
    by_text = zip(pieces, folds, strict=True)
    best = np.array([max(map(models[fold].margin, own), default=-np.inf) for own, fold in by_text])
    order = np.argsort(best, kind="stable")
    skipped = int((counts[order].cumsum() > _MOST_SKIPPED * counts.sum()).argmax())
    if lengths[order[:skipped]].sum() < _LEAST_SPARED * lengths.sum():
        return None
    return _raised(models[NO_FOLD], best[order[skipped - 1]])


def may_choose_passages(texts: Sequence[str]) -> bool:
    """Whether the texts are long enough for `fit_choosing` to have a chance."""
    always = sum(min(len(text), _ALWAYS_READ) for text in texts)
    return always < _MOST_READ / 2 * sum(map(len, texts))


def fit_choosing(
    readables: Sequence[str], stated: Sequence[Values], folds: np.ndarray
) -> dict[int, FirstPass] | None:
    """For `passages`, from the gold values: one without each fold. None if it would not pay."""
    if len({r for r, own in zip(readables, stated, strict=True) if own}) < _FEWEST_TO_CHOOSE:
        return None
    pieces = [[p for s in sentences(r) for p in _PIECE.finditer(r, *s)] for r in readables]
    # Where nearly every piece states a value, none can be left out.
    if all(_shares(own, values).all() for own, values in zip(pieces, stated, strict=True)):
        return None
    models = _cross_fit(pieces, stated, folds, are_long=True)
    judged = [models[fold]._by_sentence(r) for r, fold in zip(readables, folds, strict=True)]
    # A value that is stated many times needs only one of its places.
    best = sorted(
        margins[np.searchsorted(places[:, 1], offsets, side="right")].max()
        for (places, margins), values in zip(judged, stated, strict=True)
        for offsets in values
    )
    # Even odds are always enough, as new texts may put things in other words than these did.
    least = min(best[int(_MOST_UNREAD * len(best))], 0.0)
    read = sum(np.diff(places[margins >= least]).sum() for places, margins in judged)
    if read > _MOST_READ * sum(map(len, readables)):
        return None
    return {fold: _raised(model, least) for fold, model in models.items()}


def _cross_fit(
    pieces: list[list[Piece]], values: Sequence[Values], folds: np.ndarray, are_long: bool
) -> dict[int, FirstPass]:
    """Each one's margin is the log odds that a piece states a value."""
    # Extraction imports this module too, and should not wait for scikit-learn.
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer: Any = DictVectorizer()
    features = vectorizer.fit_transform(
        dict.fromkeys(*_stems(piece)) | dict.fromkeys(_place(piece) * are_long, _PLACE_VALUE)
        for own in pieces
        for piece in own
    )
    shares = np.concatenate(list(map(_shares, pieces, values)))
    counts = np.where(shares, shares, _EMPTY_PIECE_WEIGHT if are_long else 1)
    piece_folds = np.repeat(folds, list(map(len, pieces)))

    def fit(fold: int) -> FirstPass:
        use = piece_folds != fold
        model = LogisticRegression(C=_STRENGTH, max_iter=1000)
        model.fit(features[use], shares[use] > 0, counts[use])
        weights = zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
        return FirstPass(dict(weights), -float(model.intercept_[0]))

    return leaving_out(all_folds(folds), fit)


def _shares(pieces: list[Piece], values: Values) -> np.ndarray:
    """How much of a value each piece has, up to one. A value is divided among its pieces."""
    shares, ends = np.zeros(len(pieces) + 1), np.array([piece.end() for piece in pieces])
    for offsets in values:
        holders = np.unique(np.searchsorted(ends, offsets, side="right"))
        shares[holders] += 1 / len(holders)
    return shares[:-1].clip(max=1)


def _raised(model: FirstPass, margin: float) -> FirstPass:
    return replace(model, threshold=model.threshold + float(margin))


def _stems(piece: Piece) -> tuple[list[int], float]:
    """Their hashes, and the value of each."""
    stems = {zlib.crc32(stem.encode()) % _BUCKETS for stem in _STEM.findall(piece[0].lower())}
    return sorted(stems), max(len(stems), 1) ** -0.5


def _place(piece: Piece) -> list[int]:
    """Two features, numbered so that they are no stem's and not each other's."""
    before, after = piece.start(), len(piece.string) - piece.start()
    return [-(before // _LINE + 1).bit_length(), _BUCKETS + (after // _LINE + 1).bit_length()]
