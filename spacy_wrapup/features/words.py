"""Each word's attributes as numbers, and features hashed from them for many words at once."""

import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat

import numpy as np
from spacy.lang.lex_attrs import word_shape

from spacy_wrapup.learners.linear import HASH_BITS
from spacy_wrapup.model.records import Place
from spacy_wrapup.text.tokens import Gap, Tokens

_ATTRIBUTES = (
    *("lower", "shape", "prefix", "suffix"),
    *("lemma", "pos", "broad", "middle", "narrow", "parent"),
    *("tag", "dep", "entity", "edge"),
    *("sentence", "place", "count", "debut", "side", "size"),
    *("gap", "column", "width", "indent"),
)
_COLUMN = {name: column for column, name in enumerate(_ATTRIBUTES)}
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)
_WORDNET_POS = {"NOUN": "n", "VERB": "v"}
# How far up the parse any template looks.
_DEPTH = 6


def hashed(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def to_features(keys: np.ndarray) -> np.ndarray:
    return ((keys.astype(np.uint64) * _MIXERS[0]) >> np.uint64(64 - HASH_BITS)).astype(np.int32)


@lru_cache(maxsize=1 << 15)
def _spelling(word: str) -> bytes:
    lower = word.lower()
    return _packed(map(hashed, (lower, word_shape(word), lower[:4], lower[-3:])))


@lru_cache(maxsize=1 << 15)
def _meaning(hypernyms: Callable[[str, str], tuple[str, ...]], lemma: str, pos: str) -> bytes:
    downward = hypernyms(lemma, _WORDNET_POS[pos])[::-1] if pos in _WORDNET_POS else ()
    depths = (0, 1, 2, -2) if pos == "VERB" else (3, 5, 7, -2)
    kinds = [downward[min(d, len(downward) - 1)] if len(downward) > 1 else pos for d in depths]
    return _packed(map(hashed, (lemma, pos, *kinds)))


@lru_cache(maxsize=1 << 13)
def _role(tag: str, dep: str, entity: str, begins: bool) -> bytes:
    return _packed((hashed(tag), hashed(dep), hashed(entity), 1 + begins if entity else 0))


def _packed(numbers: Iterable[int]) -> bytes:
    return array("q", numbers).tobytes()


def _rows(rows: Iterable[bytes], count: int) -> np.ndarray:
    return np.frombuffer(b"".join(rows), dtype=np.int64).reshape(count, -1)


def sentence_place(tokens: Tokens, sentence: int) -> Place:
    first, stop = tokens.sentence_bounds[sentence : sentence + 2]
    return tokens.starts[first], tokens.ends[stop - 1]


def bucket(counts: np.ndarray) -> np.ndarray:
    """Small counts exactly, larger ones ever more roughly."""
    return (2 * np.log2(np.abs(counts) + 1)).astype(np.int64)


class Words:
    """The table of attributes. Its last row, which is also row -1, stands for no word."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.count = count = len(tokens)
        index = np.arange(count)
        bounds = np.array(tokens.sentence_bounds)
        self.sentences = np.array(tokens.sentences, dtype=int)
        self.sentence_starts = bounds[self.sentences]
        heads = np.array(tokens.heads, dtype=int)
        parents = np.append(np.where(heads == index, -1, heads), -1)
        # Row n holds each word's ancestor n steps up.
        self.ancestors = np.empty((_DEPTH + 1, count + 1), dtype=int)
        self.ancestors[0] = np.append(index, -1)
        for depth in range(_DEPTH):
            self.ancestors[depth + 1] = parents[self.ancestors[depth]]

        gaps = np.array(tokens.gaps[:-1], dtype=int)
        line_bounds = np.append(np.flatnonzero(gaps >= Gap.LINE), count)
        lines = np.cumsum(gaps >= Gap.LINE) - 1
        self.line_starts = line_bounds[lines]
        counts = Counter(tokens.lower)
        debuts = dict(zip(reversed(tokens.lower), reversed(tokens.sentences), strict=True))
        roles = map(_role, tokens.tags, tokens.deps, tokens.ent_types, tokens.ent_begins)
        self.table = np.zeros((count + 1, len(_ATTRIBUTES)), dtype=np.uint64)
        if count:
            self.table[:-1] = np.column_stack(
                [
                    _rows(map(_spelling, tokens.words), count),
                    _rows(
                        map(_meaning, repeat(tokens.grammar.hypernyms), tokens.lemmas, tokens.pos),
                        count,
                    ),
                    _rows(roles, count),
                    bucket(self.sentences),
                    bucket(index - self.sentence_starts),
                    bucket(np.array([counts[word] for word in tokens.lower])),
                    bucket(np.array([debuts[word] for word in tokens.lower])),
                    np.sign(heads - index) + 1,
                    bucket(np.diff(bounds))[self.sentences],
                    gaps,
                    bucket(index - self.line_starts),
                    bucket(np.diff(line_bounds))[lines],
                    gaps[self.line_starts],
                ]
            )

    def column(self, attribute: str) -> np.ndarray:
        return self.table[:, _COLUMN[attribute]]

    def has(self, attribute: str, *values: str) -> np.ndarray:
        column = self.column(attribute)
        return np.logical_or.reduce([column == hashed(value) for value in values])

    def inside(self, places: np.ndarray) -> np.ndarray:
        """The places, with -1 for those beyond either end of the text."""
        return np.where((places < 0) | (places >= self.count), -1, places)


class Combinations:
    """Features such as "dep lemma@head": up to three attributes, each of some related word."""

    def __init__(self, written: str) -> None:
        templates = [template.split() for template in written.split(",") if template.strip()]
        parts = [[part.partition("@") for part in template] for template in templates]
        # Each feature's attributes, each with its relation.
        self.parts = [[(part[0], part[2]) for part in template] for template in parts]
        self.relations = sorted({relation for template in parts for *_, relation in template})
        padded = [(template * 3)[:3] for template in parts]
        self._places = np.array([[self.relations.index(p[2]) for p in t] for t in padded])
        self._columns = np.array([[_COLUMN[p[0]] for p in t] for t in padded])
        self._salts = np.array([hashed(" ".join(t)) for t in templates], dtype=np.uint64)

    def keys(self, words: Words, related: dict[str, np.ndarray]) -> np.ndarray:
        """A row of keys for each word, from the places of the words related to it."""
        places = np.column_stack([related[relation] for relation in self.relations])
        width = words.table.shape[1]
        attributes = words.table.take(places, axis=0).reshape(len(places), places.shape[1] * width)
        values = attributes.take(self._places * width + self._columns, axis=1)
        return values @ _MIXERS + self._salts
