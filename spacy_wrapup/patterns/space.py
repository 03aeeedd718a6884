"""Pattern vectors and their similarity, `a W bᵀ / (|a| |b|)` (Stevenson and Greenwood 2005).

A vector has a 1 for each pair of element and filler in its pattern. W is zero between different
elements, so it is three blocks, and of those only the rows that are asked for are ever computed.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from operator import call

import numpy as np

from spacy_wrapup.patterns.language import ANY, Pattern
from spacy_wrapup.patterns.similarity import Lexicon, Similarity, WordNetSimilarity, lin

_ELEMENTS_POS = ("n", "v", "n")
_COMMON_SENSES = WordNetSimilarity(lin, weigh_senses=True)
# How alike a wildcard and a word are, and what is left of a likeness when an argument differs.
_OPEN_LIKENESS = 0.5
_UNLIKE_ARGUMENT = 0.4


def _block(
    fillers: Sequence[str], pos: str, similarity: Similarity, lexicon: Lexicon
) -> Callable[..., np.ndarray]:
    """The part of W for one element: from some fillers to their summed likeness to each given."""
    vocabulary = sorted(set(filter(_is_filled, fillers)))
    numbers = {filler: number for number, filler in enumerate(vocabulary)}
    compute = similarity(vocabulary, pos, lexicon)
    # Patterns without this element point at the zero that ends each row.
    columns = np.array([numbers.get(filler, -1) for filler in fillers], np.intp)

    @cache
    def row(filler: str) -> np.ndarray:
        found = np.append(compute(filler), 0.0)
        found[numbers.get(filler, [])] = 1.0
        return found

    def product(*others: str) -> np.ndarray:
        rows = (
            weight * row(filler) for filler, weight in Counter(filter(_is_filled, others)).items()
        )
        return sum(rows, np.zeros(len(vocabulary) + 1))[columns]

    return product


class PatternSpace:
    def __init__(
        self, patterns: Sequence[Pattern], similarity: Similarity, lexicon: Lexicon
    ) -> None:
        self.blocks = [
            _block([pattern[element] for pattern in patterns], pos, similarity, lexicon)
            for element, pos in enumerate(_ELEMENTS_POS)
        ]
        self._lengths = np.sqrt([sum(map(_is_filled, pattern)) for pattern in patterns])

    def similarity_to(self, *patterns: Pattern) -> np.ndarray:
        """Every pattern's similarity to one pattern, or to the centroid of several."""
        centroid = [[*filter(_is_filled, fillers)] for fillers in zip(*patterns, strict=True)]
        length = np.linalg.norm([weight for part in centroid for weight in Counter(part).values()])
        products = [block(*part) for block, part in zip(self.blocks, centroid, strict=True)]
        return np.sum(products, axis=0) / (self._lengths * length)


def likeness(
    patterns: Sequence[Pattern],
    seeds: Sequence[Pattern],
    lexicon: Lexicon,
    similarity: Similarity = _COMMON_SENSES,
) -> np.ndarray:
    """Seeds by patterns, from 0 to 1. Unlike the paper's sum, no argument makes up for a verb."""
    blocks = PatternSpace(patterns, similarity, lexicon).blocks
    subjects, _, objects = np.array(patterns, dtype=object).reshape(-1, 3).T
    rows = []
    for seed in seeds:
        by_subject, by_verb, by_object = map(call, blocks, seed)
        rows.append(
            (_OPEN_LIKENESS * np.maximum(by_subject, by_object) if seed.verb == ANY else by_verb)
            * _argument_likeness(seed.subject, subjects, by_subject)
            * _argument_likeness(seed.object, objects, by_object)
        )
    return np.array(rows)


def _argument_likeness(own: str, others: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    if own == ANY:
        alike = np.where(others == "", _OPEN_LIKENESS, 1.0)
    else:
        alike = np.where(others == ANY, _OPEN_LIKENESS, np.maximum(similarity, others == own))
    return _UNLIKE_ARGUMENT + (1 - _UNLIKE_ARGUMENT) * alike


def _is_filled(element: str) -> bool:
    return element not in ("", ANY)
