"""From a value's head word to its first and last words. Values need not be phrases."""

from typing import NamedTuple

import numpy as np

from spacy_wrapup.features.templates import template
from spacy_wrapup.features.words import Combinations, Words, bucket, to_features

LEFT, RIGHT = -1, 1
_COMBINATIONS = Combinations(
    """
    lower, lower@out, tag, tag@out, tag tag@out, dep dep@out, shape shape@out, lower@beyond,
    lower@out tag@beyond, lower@out entity@beyond, lower lower@out, lower@out lemma@head,
    entity entity@out edge, entity@out edge@out entity@head, tag@in tag, lower@in tag@out,
    broad@out, lower@out lower@beyond
    """
)
_CROSSED = (("PUNCT",), ("ADP",), ("CCONJ",), ("VERB", "AUX"), ("DET",))
_SALT = np.uint64(0xD6E8FEB86659FD93)


class Choices(NamedTuple):
    """The possible edges on one side of each of several head words."""

    # Both have a row a head and a column for each step away from it. -1 is past the text's end.
    edges: np.ndarray
    features: np.ndarray


@template("edge.v1")
def choices(
    words: Words, heads: np.ndarray, columns: np.ndarray, side: int, width: int, *more: Combinations
) -> Choices:
    steps = np.tile(np.arange(width), len(heads))
    head = np.repeat(heads, width)
    edge, out, beyond, within = (words.inside(head + side * (steps + n)) for n in (0, 1, 2, -1))
    related = {"": edge, "out": out, "beyond": beyond, "in": within, "head": head}

    def along(values: np.ndarray) -> np.ndarray:
        """Running totals, from the head to each edge."""
        return values.reshape(len(heads), width).cumsum(axis=1).ravel()

    def branch(places: np.ndarray) -> np.ndarray:
        """The relation by which each word, or an ancestor of it, hangs on the head; or zero."""
        line = words.ancestors[:, places]
        return (words.column("dep")[line[:-1]] * (line[1:] == head)).max(axis=0)

    def hangs_inside(places: np.ndarray) -> np.ndarray:
        step = (words.ancestors[1, places] - head) * side
        return ((step >= 0) & (step <= steps)).astype(np.uint64)

    crossed = sum(
        (along(words.has("pos", *tags)[edge] & (steps > 0)) > 0) << bit
        for bit, tags in enumerate(_CROSSED)
    )
    own, outer = branch(edge), branch(out)
    sentences = np.append(words.sentences, -1)
    # A gap belongs to the word after it.
    gaps = words.column("gap")
    inner, outer_gap = (gaps[within], gaps[edge]) if side == LEFT else (gaps[edge], gaps[out])
    widest = np.maximum.accumulate((inner * (steps > 0)).reshape(len(heads), width), axis=1).ravel()
    structure = [
        np.maximum(widest, 1) * 8 + outer_gap,
        bucket(steps),
        crossed,
        along(words.column("lower")[edge]),
        along(words.column("tag")[edge]),
        along(words.column("shape")[edge]) + words.column("shape")[out] * _SALT,
        own + outer * _SALT,
        outer + words.column("tag")[out] * _SALT,
        np.minimum(along((own == 0) & (steps > 0)), 2) * 2 + (outer == 0),
        hangs_inside(edge) + 2 * hangs_inside(out) + 4 * words.column("dep")[out],
        (sentences[edge] != sentences[head]) * 2 + (sentences[out] != sentences[edge]),
    ]
    salts = np.arange(1, len(structure) + 1, dtype=np.uint64) << np.uint64(40)
    structural = np.column_stack([np.asarray(part, np.uint64) for part in structure]) + salts
    shared = np.hstack([*(own.keys(words, related) for own in (_COMBINATIONS, *more)), structural])
    by_slot = shared + (np.repeat(columns, width).astype(np.uint64)[:, None] + np.uint64(1)) * _SALT
    features = to_features(np.hstack([shared, by_slot]))
    return Choices(edge.reshape(-1, width), features.reshape(len(heads), width, features.shape[1]))
