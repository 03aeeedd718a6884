"""Templates for a whole text, from which categories are told. They need no parse."""

import re
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from spacy_wrapup.features.templates import template
from spacy_wrapup.features.words import hashed, to_features

_WORD = re.compile(r"[^\W\d_]+")
# A title or a first sentence, which often says what the whole is about.
_OPENING = re.compile(r"\s*(.{0,200}?)(?:\n|[.!?]\s|$)|\s*(.{0,200})")
_GRAM, _STEM = 4, 5


def opening(text: str) -> str:
    match = _OPENING.match(text)
    return (match[1] or match[2] or "") if match else ""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stems(text: str) -> list[str]:
    return [word[:_STEM] for word in words_of(text)]


@lru_cache(maxsize=1 << 16)
def _grams(word: str) -> list[int]:
    padded = f" {word} "
    return [hashed(padded[n : n + _GRAM]) for n in range(max(len(padded) - _GRAM, 0) + 1)]


@template("text.v1")
def text_features(text: str, title: str) -> list[np.ndarray]:
    """Three bags, each with repeats: pieces of words, pairs of words, and pieces of the title."""
    pairs = map(hashed, map(" ".join, pairwise(stems(text))))
    own, titled = (
        chain.from_iterable(map(_grams, _WORD.findall(t.lower()))) for t in (text, title)
    )
    bags = (np.fromiter(bag, np.uint64) for bag in (own, pairs, titled))
    return [to_features(bag + np.uint64(number << 32)) for number, bag in enumerate(bags)]
