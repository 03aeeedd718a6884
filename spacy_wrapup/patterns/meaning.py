"""How likely a verb or a noun is to name the event that some verbs name."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from scipy import sparse

from spacy_wrapup.patterns.language import NOUN
from spacy_wrapup.patterns.similarity import Lexicon

# How much of an event is left one step down the hierarchy, and one step up.
_BELOW, _ABOVE = 0.6, 0.4
# The weight of a sense that no other seed comes near, where one that all share has 1 more.
_UNSHARED = 0.3
# Without WordNet, a verb's noun has all but its last letters, and a vector that is not far off.
_DROPPED, _ADDED, _SHORTEST_STEM, _LEAST_COSINE, _BY_STEM = 3, 6, 4, 0.3, 0.8
# Vectors also bring opposites and near misses together, so alone they only propose.
_BY_VECTOR = 0.3


class Meaning(Protocol):
    """Predicates are written as in patterns: "acquire", "take over", "acquisition.n"."""

    def verbs(self, noun: str, least: float = 0.5) -> Sequence[str]:
        """The verbs of a noun, if it is at `least` so likely to name their event."""

    def near(self, verbs: Sequence[str]) -> np.ndarray:
        """Verbs by predicates, from 0 to 1. The verbs are taken to be of one event."""


def meaning_of(predicates: Sequence[str], lexicon: Lexicon) -> Meaning:
    return (_ByWordNet if lexicon.grammar.HAS_WORDNET else _ByVectors)(predicates, lexicon)


class _ByWordNet:
    """The chance that a word is used in a sense at or near one of the verb's."""

    def __init__(self, predicates: Sequence[str], lexicon: Lexicon) -> None:
        self._nouns, self._verbs = map(lexicon.grammar.hierarchy, "nv")
        self._senses = cache(self._find_senses)
        self._derived: dict[str, dict[int, float]] = {}
        # Predicates by the verb synsets whose event they name.
        names = sparse.dok_array((len(predicates), len(self._verbs.names)))
        for row, predicate in enumerate(predicates):
            for synset, chance in self._events(predicate).items():
                names[row, synset] = chance
            if predicate.endswith(NOUN):
                noun = predicate.removesuffix(NOUN)
                for verb in self._nouns.verbs(noun):
                    self._derived.setdefault(verb, {})[row] = self._eventhood(noun)
        self._names = names.tocsc()

    def verbs(self, noun: str, least: float = 0.5) -> Sequence[str]:
        return self._nouns.verbs(noun) if self._eventhood(noun) >= least else ()

    def near(self, verbs: Sequence[str]) -> np.ndarray:
        rows = np.zeros((len(verbs), self._names.shape[0]))
        for row, verb in zip(rows, verbs, strict=True):
            others = [other for other in verbs if other != verb]
            field: dict[int, float] = {}
            for sense, weight in self._meant(verb, others).items():
                above = dict.fromkeys(self._verbs.parents(sense), _ABOVE * weight)
                for synset, value in (above | {sense: weight}).items():
                    field[synset] = max(field.get(synset, 0), value)
            row += self._names[:, list(field)] @ np.array(list(field.values()))
            # WordNet links few of a word's senses, so a verb's own noun is judged as a word.
            for noun, eventhood in self._derived.get(verb, {}).items():
                row[noun] = eventhood
        return rows.clip(max=1)

    def _meant(self, verb: str, others: Sequence[str]) -> dict[int, float]:
        """Each sense's chance. Beside "acquire" and "obtain", "secure" is hardly "fasten"."""
        weights = {}
        for sense, chance in self._senses(verb, "v").items():
            family = {sense, *self._verbs.parents(sense)}
            shared = sum(
                theirs
                for other in others
                for synset, theirs in self._senses(other, "v").items()
                if not family.isdisjoint((synset, *self._verbs.parents(synset)))
            )
            weights[sense] = chance * (_UNSHARED + shared / max(len(others), 1))
        return {sense: weight / sum(weights.values()) for sense, weight in weights.items()}

    def _events(self, predicate: str) -> Counter[int]:
        found: Counter = Counter()
        word, is_noun = predicate.removesuffix(NOUN), predicate.endswith(NOUN)
        for sense, chance in self._senses(word, "n" if is_noun else "v").items():
            chance *= self._nouns.eventhood(sense) if is_noun else 1
            synsets = self._nouns.origins(sense) if is_noun else [sense]
            above = (parent for synset in synsets for parent in self._verbs.parents(synset))
            found.update(dict.fromkeys(above, _BELOW * chance) | dict.fromkeys(synsets, chance))
        return +found

    def _eventhood(self, noun: str) -> float:
        return sum(p * self._nouns.eventhood(s) for s, p in self._senses(noun, "n").items())

    def _find_senses(self, word: str, pos: str) -> dict[int, float]:
        """Most senses were never tagged, and then their order is all that is known."""
        counts = (self._nouns if pos == "n" else self._verbs).senses(word)
        weights = {sense: n + 1 / rank for rank, (sense, n) in enumerate(counts.items(), 1)}
        return {sense: weight / sum(weights.values()) for sense, weight in weights.items()}


class _ByVectors:
    """For a language with no WordNet: by spelling, and by the base's vectors if it has any."""

    def __init__(self, predicates: Sequence[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._words = [predicate.removesuffix(NOUN) for predicate in predicates]
        self._is_noun = np.array([predicate.endswith(NOUN) for predicate in predicates], bool)
        shape = len(predicates), lexicon.vocab.vectors_length
        self._vectors = np.array(list(map(lexicon.vector, self._words))).reshape(shape)

    def verbs(self, noun: str, least: float = 0.5) -> Sequence[str]:
        return [self._words[n] for n in np.flatnonzero(self._akin(noun) & ~self._is_noun)]

    def near(self, verbs: Sequence[str]) -> np.ndarray:
        rows = np.zeros((len(verbs), len(self._words)))
        for row, verb in zip(rows, verbs, strict=True):
            row += _BY_VECTOR * (self._vectors @ self._lexicon.vector(verb)).clip(0, 1) ** 3
            row[self._akin(verb) & self._is_noun] = _BY_STEM
        return rows

    def _akin(self, word: str) -> np.ndarray:
        stem = word[: max(len(word) - _DROPPED, _SHORTEST_STEM)]
        spelt = [w.startswith(stem) and len(w) <= len(word) + _ADDED for w in self._words]
        own = self._lexicon.vector(word)
        unknown = ~self._vectors.any(axis=1) | ~own.any()
        return np.array(spelt, bool) & (unknown | (self._vectors @ own >= _LEAST_COSINE))
