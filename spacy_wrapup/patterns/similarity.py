"""How alike two words are. One word is compared with a whole vocabulary at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import cbrt

import numpy as np
from spacy.vocab import Vocab

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang import Grammar, grammar
from spacy_wrapup.patterns.classes import Classes

# WordNet has "blow up", but not "merge with": such a verb means only so much of "merge".
_WITHOUT_PREPOSITION = 0.7

# From a word to its similarity with each word of a vocabulary, between 0 and 1.
Rows = Callable[[str], np.ndarray]
# From the information content of one sense, of many, and of their lowest common subsumers.
Measure = Callable[[float, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What lemmas and classes mean. A class means what its synsets do."""

    classes: Classes
    vocab: Vocab

    @property
    def grammar(self) -> Grammar:
        return grammar(self.classes.language)

    def senses(self, filler: str, pos: str) -> dict[int, float]:
        """Each synset, with how common it is beside the commonest: from 0 to 1."""
        table = self.grammar.hierarchy(pos)
        if names := self.classes.synsets(filler):
            return {synset: 1.0 for synset in map(table.synset, names) if synset is not None}
        counts, scale = table.senses(filler), 1.0
        if not counts:
            counts, scale = table.senses(filler.partition(" ")[0]), _WITHOUT_PREPOSITION
        most = max(counts.values(), default=0)
        return {synset: scale * cbrt((n + 1) / (most + 1)) for synset, n in counts.items()}

    def vector(self, filler: str) -> np.ndarray:
        """Of unit length, or zero for a word that has none."""
        if not self.vocab.vectors_length:
            return np.zeros(0)
        words = [name.split(".")[0] for name in self.classes.synsets(filler)] or filler.split()
        # German nouns have their vectors under their capitals.
        words = [word if self.vocab.has_vector(word) else word.capitalize() for word in words]
        vector = np.sum([np.asarray(self.vocab.get_vector(word)) for word in words], axis=0)
        return vector / (np.linalg.norm(vector) or 1.0)


# From a vocabulary and its part of speech.
Similarity = Callable[[Sequence[str], str, Lexicon], Rows]


def jiang_conrath(own: float, others: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """The inverse of the distance: infinite from a sense to itself, and 0 to the root."""
    with np.errstate(divide="ignore"):
        return np.where(own * others > 0, 1 / np.abs(own + others - 2 * shared), 0.0)


def lin(own: float, others: np.ndarray, shared: np.ndarray) -> np.ndarray:
    return 2 * shared / np.maximum(own + others, np.finfo(float).tiny)


def resnik(own: float, others: np.ndarray, shared: np.ndarray) -> np.ndarray:
    return shared


@dataclass(frozen=True)
class WordNetSimilarity:
    """A measure over the closest pair of senses, cut off at `cap` and divided by it.

    In a language with no WordNet, the base's vectors stand in. With neither, no words are alike.
    """

    measure: Measure
    cap: float = 1.0
    # Whether rare senses count for less, so that "acquire" is not taken for "grow".
    weigh_senses: bool = False

    def __call__(self, vocabulary: Sequence[str], pos: str, lexicon: Lexicon) -> Rows:
        if not lexicon.grammar.HAS_WORDNET:
            if lexicon.vocab.vectors_length:
                return vector_similarity(vocabulary, pos, lexicon)
            return lambda word: np.zeros(len(vocabulary))
        table = lexicon.grammar.hierarchy(pos)
        # A power of 0 makes every sense's weight 1.
        information, power = table.information, int(self.weigh_senses)
        senses = [lexicon.senses(word, pos) for word in vocabulary]
        sizes = np.array([len(found) for found in senses], dtype=np.intp)
        known, starts = sizes > 0, (np.cumsum(sizes) - sizes)[sizes > 0]
        weights = np.array([weight for found in senses for weight in found.values()]) ** power
        synsets, places = np.unique(np.fromiter(chain(*senses), np.intp), return_inverse=True)
        below, theirs = table.below(synsets), information[synsets]

        def row(word: str) -> np.ndarray:
            closest = np.zeros(len(synsets))
            for sense, weight in lexicon.senses(word, pos).items():
                shared = np.zeros(len(synsets))
                for above in sorted(table.ancestors(sense), key=information.item):
                    under = below.indices[below.indptr[above] : below.indptr[above + 1]]
                    shared[under] = information[above]
                values = self.measure(information[sense], theirs, shared)
                closest = np.maximum(closest, weight**power * np.minimum(values / self.cap, 1.0))
            best = np.zeros(len(vocabulary))
            best[known] = np.maximum.reduceat(closest[places] * weights, starts)
            return best

        return row


def vector_similarity(vocabulary: Sequence[str], pos: str, lexicon: Lexicon) -> Rows:
    """The cosine of the base pipeline's word vectors, where it is positive."""
    width = lexicon.vocab.vectors_length
    if not width:
        raise WrapupError(
            "The config compares words by their vectors, and the base pipeline has none. "
            "Use a --base whose name ends in md or lg, or a WordNet similarity."
        )
    vectors = np.array([lexicon.vector(word) for word in vocabulary]).reshape(-1, width)
    return lambda word: np.clip(vectors @ lexicon.vector(word), 0.0, 1.0)
