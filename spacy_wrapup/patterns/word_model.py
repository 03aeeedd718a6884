"""How relevant a document is: linear models of its words, each of which is a plain table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, sqrt, tanh
from typing import Any

from spacy.strings import hash_string  # type: ignore[attr-defined]

from spacy_wrapup.text.tokens import Tokens

# The sentence of each match, its pattern, and its confidence.
Matched = Sequence[tuple[int, Any, float]]


def common_words(tokens: Tokens) -> list[list[str]]:
    """Each sentence's lemmas, without the names and numbers that tie a text to one story."""
    lemmas, pos = tokens.lemmas, tokens.pos
    return [
        [lemmas[w] for w in range(*bounds) if pos[w] != "PROPN" and lemmas[w].isalpha()]
        for bounds in pairwise(tokens.sentence_bounds)
    ]


def prominence(sentence: Any) -> Any:
    """The weight of the sentences at these places: a text says early what it is about."""
    return 1 / (1 + sentence)


def hashed(word: str) -> str:
    return str(hash_string(word))


@dataclass(frozen=True)
class _Table:
    # By a lemma's hash, so that a pipeline does not list the words of its corpus: the inverse
    # document frequency, the weight in a text, and one more weight.
    words: dict[str, Sequence[float]]
    bias: float

    def _known(self, lemmas: Iterable[str]) -> list[str]:
        return [word for word in map(hashed, lemmas) if word in self.words]

    def _score(self, counts: Mapping[str, float], column: int = 1) -> float:
        values = {word: sqrt(count) * self.words[word][0] for word, count in counts.items()}
        total = sum(value * self.words[word][column] for word, value in values.items())
        return total / (hypot(*values.values()) or 1)


@dataclass(frozen=True)
class TopicModel(_Table):
    """A word's third figure is how much of a seed it counts for."""

    by_seeds: float

    def relevance(self, sentences: Sequence[list[str]], matched: Matched) -> float:
        counts = _counts(enumerate(map(self._known, sentences)))
        amounts = _counts((place, [(own, sure)]) for place, own, sure in dict.fromkeys(matched))
        strength = sum(sqrt(amount) * sure for (_, sure), amount in amounts.items())
        strength += sum(sqrt(count) * self.words[word][2] for word, count in counts.items())
        if not (counts or matched):
            return 0.0
        chance = _logistic(self.bias + self._score(counts) + self.by_seeds * tanh(strength))
        # A pattern says what the user wants, but a keyword may have been meant in another sense.
        has_seed = any(sure >= 1 and not pattern.is_keyword for _, pattern, sure in matched)
        return max(chance, 0.5) if has_seed else chance


class FirstWordModel(_Table):
    """What format 1 stored. A word's third figure is its weight in the text's best sentence."""

    def relevance(self, sentences: Sequence[list[str]], matched: Matched) -> float:
        known = list(map(self._known, sentences))
        best = max([0.0, *(self._score(dict.fromkeys(words, 1), 2) for words in known)])
        counts = _counts(enumerate(known))
        chance = _logistic(self.bias + self._score(counts) + best) if counts else 0.0
        if not matched:
            return chance / (chance + 3 * (1 - chance))
        return (1 + chance) / 2 if any(sure >= 1 for *_, sure in matched) else chance


WordModel = TopicModel | FirstWordModel


def document_relevance(
    model: WordModel | None, sentences: Sequence[list[str]], matched: Matched
) -> float:
    """With no model of the words, it is at least a half where any pattern matches."""
    if model:
        return model.relevance(sentences, matched)
    return max(((1 + sure) / 2 for *_, sure in matched), default=0.0)


def _counts(sentences: Iterable[tuple[int, list[Any]]]) -> dict[Any, float]:
    counts: dict[Any, float] = defaultdict(float)
    for place, items in sentences:
        for item in items:
            counts[item] += prominence(place)
    return counts


def _logistic(odds: float) -> float:
    return (1 + tanh(odds / 2)) / 2
