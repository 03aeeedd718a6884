"""Sentences and documents as bags of words, for scorers of what they are about."""

import numpy as np
from scipy.sparse import csr_matrix

from spacy_wrapup.features.templates import template
from spacy_wrapup.features.words import Combinations, Words, to_features
from spacy_wrapup.learners.linear import HASH_BITS

_COMBINATIONS = Combinations("lemma, parent, lemma dep lemma@head, lemma tag")


@template("topic.v1")
def word_features(words: Words) -> np.ndarray:
    """A row of features for each word. The first is its lemma."""
    related = {"": words.ancestors[0, :-1], "head": words.ancestors[1, :-1]}
    return to_features(_COMBINATIONS.keys(words, related))


def bags(features: np.ndarray, bounds: list[int]) -> csr_matrix:
    """A row of unit length for each stretch of words."""
    ends = np.array(bounds) * features.shape[1]
    rows = csr_matrix(
        (np.ones(features.size, dtype=np.float32), features.flatten(), ends),
        shape=(len(bounds) - 1, 1 << HASH_BITS),
    )
    rows.sum_duplicates()
    sizes = np.diff(rows.indptr)
    rows.data = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    return rows
