"""What the scorers see of a word that may be the head of a value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.strings import get_string_id
from spacy.vectors import Vectors

from spacy_wrapup.features.templates import template
from spacy_wrapup.features.words import Combinations, Words, hashed, to_features
from spacy_wrapup.lang import notation

# These have few values, so the network takes them too.
_SMALL = """
    tag, dep, entity edge, shape, broad, tag@-1, tag@+1, dep@-1, dep@+1, shape@-1, shape@+1,
    entity@-1, entity@+1, dep@head, tag@head, tag@verb, sentence, place, count, debut, side dep,
    gap@first gap@+1, width indent
"""
_COMBINATIONS = Combinations(
    _SMALL
    + """,
    lower, lemma, prefix, suffix, middle, narrow, parent, lemma dep, lemma tag, broad dep,
    lower@-1, lower@-2, lower@-3, lower@+1, lower@+2, lower@+3, lower lower@-1, lower lower@+1,
    lower@-1 lower@-2, lower@+1 lower@+2, tag@-1 tag tag@+1, tag@-2 tag@-1, tag@+1 tag@+2,
    shape@-1 shape, shape shape@+1, lemma@head dep, lemma@head lemma, lemma@head lemma@above,
    lemma@above, middle@above, parent@head dep, dep dep@head dep@above, lemma@verb,
    lemma@verb dep tag@verb, lemma@verb broad, lemma@verb entity dep, parent@verb dep,
    lemma@subject dep, lemma@object dep, broad@subject broad@object dep,
    lower@first, lower@first shape@first, lower@before, lower@before lower@earlier,
    lower@opening lower@second, lower@opening place, lower@previous, size place,
    entity debut count, entity dep,
    lower@line, lower@line column, lower@line shape, lower@above_line indent, lower@below_line,
    shape@line width, gap@+1 gap@+2 gap@+3, gap gap@-1 gap@-2
    """
)
_SMALL_COUNT = _SMALL.count(",") + 1
_SMALL_WIDTH = 256
_MOST_DEPENDENTS = 4
_MOST_PATTERNS = 6
_NEARBY = np.r_[-10:-1, 2:11]
_OWN_WIDTH = 160
_CONTEXT_WIDTH = 64
_COMMONEST_WORDS = 20_000
_CONTEXT = ("-2", "-1", "+1", "+2", "head", "above", "verb", "first")


@dataclass
class Projection:
    """The main axes of the pipeline's word vectors. With no vectors it has none."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, vectors: Vectors) -> "Projection":
        sample = _unit(np.asarray(vectors.data[:_COMMONEST_WORDS], dtype=np.float32))
        if not sample.size:
            return cls(np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample.T)))
        largest = np.argsort(-variances)[:_OWN_WIDTH]
        # Half way to white: small axes count for more, but noise is not blown up.
        scales = 0.5 / np.maximum(variances[largest] * variances[largest].mean(), 1e-12) ** 0.25
        return cls(sample.mean(axis=0), (axes[:, largest] * scales).astype(np.float32))

    def __call__(self, words: Words, vectors: Vectors) -> np.ndarray:
        """A row a word, and a last row of zeros, as for words that have no vector."""
        if not self.axes.size or not words.count:
            return np.zeros((words.count + 1, self.axes.shape[1]), dtype=np.float32)
        numbers: dict[str, int] = {}
        tokens = words.tokens
        # Where nouns have capitals, many have no vector in lower case.
        forms = tokens.words if notation(tokens.language).CAPITAL_NOUNS else tokens.lower
        places = [numbers.setdefault(word, len(numbers)) for word in forms]
        if vectors.mode == "floret":
            known, found = np.arange(len(numbers)), vectors.get_batch(list(numbers))
        else:
            rows = np.array([vectors.key2row.get(get_string_id(word), -1) for word in numbers])
            known = np.flatnonzero(rows >= 0)
            found = vectors.data[rows[known]]
        projected = np.zeros((len(numbers) + 1, self.axes.shape[1]), dtype=np.float32)
        projected[known] = (_unit(np.asarray(found)) - self.mean) @ self.axes
        return projected[[*places, -1]]


class Heads:
    """The words of a document that may head a value, and the words related to each."""

    def __init__(self, words: Words, tags: Sequence[str], patterns: list[tuple[str, ...]]) -> None:
        self.words, self.chosen = words, np.flatnonzero(words.has("pos", *tags))
        self.related = _related_words(words, self.chosen)
        self.patterns = [patterns[word][:_MOST_PATTERNS] for word in self.chosen.tolist()]
        self.own = to_features(_COMBINATIONS.keys(words, self.related))
        # The dictionary's learned weights are for these.
        keys = [list(map(hashed, names)) for names in self.patterns]
        self.pattern_features = _padded(keys, _MOST_PATTERNS)


@template("head.v1")
def head_features(heads: Heads) -> np.ndarray:
    words, chosen = heads.words, heads.chosen
    lemmas, children = words.column("lemma").tolist(), words.tokens.children
    keys = [[lemmas[c] + 1 for c in children[word][:_MOST_DEPENDENTS]] for word in chosen.tolist()]
    dependents = _padded(keys, _MOST_DEPENDENTS)
    return np.hstack([heads.own, heads.pattern_features, dependents, _nearby_words(words, chosen)])


def sources(heads: Heads, row: int) -> list[list[tuple[str, int]]]:
    """What each of one word's features in head.v1 is made of: attributes, each with its word."""
    word = int(heads.chosen[row])
    own = [
        [(attribute, int(heads.related[relation][row])) for attribute, relation in parts]
        for parts in _COMBINATIONS.parts
    ]
    dependents = [*heads.words.tokens.children[word], *[-1] * _MOST_DEPENDENTS][:_MOST_DEPENDENTS]
    others = [-1] * _MOST_PATTERNS + dependents + heads.words.inside(word + _NEARBY).tolist()
    return own + [[("lemma", other)] for other in others]


@template("meaning.v1")
def network_inputs(heads: Heads, vectors: np.ndarray) -> np.ndarray:
    words, count = heads.words, len(heads.chosen)
    small = np.zeros((count, _SMALL_WIDTH), dtype=np.float32)
    small[np.arange(count)[:, None], heads.own[:, :_SMALL_COUNT] % _SMALL_WIDTH] = 1
    short = vectors[:, :_CONTEXT_WIDTH]
    bounds = np.array(words.tokens.sentence_bounds)
    sentences = np.add.reduceat(short, bounds)[:-1] / np.sqrt(np.diff(bounds))[:, None]
    around = [short[heads.related[relation]] for relation in _CONTEXT]
    sentence = 0.5 * sentences[words.sentences[heads.chosen]]
    return np.hstack([small, vectors[heads.chosen], *around, sentence], dtype=np.float32)


def _related_words(words: Words, chosen: np.ndarray) -> dict[str, np.ndarray]:
    ancestors, grammar = words.ancestors[1:, chosen], words.tokens.grammar
    is_verb = words.has("pos", "VERB")[ancestors]
    nearest = ancestors[is_verb.argmax(axis=0), np.arange(len(chosen))]
    verb = np.where(is_verb.any(axis=0), nearest, -1)

    def dependent(*deps: str) -> np.ndarray:
        """Each word's first dependent of these kinds."""
        found = np.full(words.count + 1, -1)
        children = np.flatnonzero(words.has("dep", *deps))[::-1]
        found[words.ancestors[1, children]] = children
        found[-1] = -1
        return found

    modifier = dependent(*grammar.MODIFIERS)[chosen]
    first = np.where((modifier < 0) | (modifier > chosen), chosen, modifier)
    opening, line = words.sentence_starts[chosen], words.line_starts[chosen]
    return {
        "": chosen,
        **{f"{step:+}": words.inside(chosen + step) for step in (-3, -2, -1, 1, 2, 3)},
        "head": ancestors[0],
        "above": ancestors[1],
        "verb": verb,
        "subject": dependent(*grammar.SUBJECTS)[verb],
        "object": dependent(*grammar.OBJECTS)[verb],
        "first": first,
        "before": words.inside(first - 1),
        "earlier": words.inside(first - 2),
        "opening": opening,
        "second": words.inside(opening + 1),
        "line": line,
        "above_line": np.where(line > 0, words.line_starts[line - 1], -1),
        "below_line": words.inside(np.searchsorted(words.line_starts, line, side="right")),
        "previous": np.where(opening > 0, words.sentence_starts[opening - 1], -1),
    }


def _nearby_words(words: Words, chosen: np.ndarray) -> np.ndarray:
    """The lemmas before and after each word in its sentence, in no order."""
    places = words.inside(chosen[:, None] + _NEARBY)
    in_sentence = np.append(words.sentences, -1)[places] == words.sentences[chosen, None]
    sides = np.where(_NEARBY < 0, 2, 3).astype(np.uint64)
    return to_features((words.column("lemma")[places] + sides) * in_sentence)


def _padded(keys: list[list[int]], width: int) -> np.ndarray:
    table = np.zeros((len(keys), width), dtype=np.uint64)
    filled = np.arange(width) < np.array([len(row) for row in keys], dtype=int)[:, None]
    table[filled] = [key for row in keys for key in row]
    return to_features(table)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
