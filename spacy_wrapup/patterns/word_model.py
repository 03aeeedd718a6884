"""How relevant a document's words make it: a linear model that is a plain table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, sqrt, tanh
from typing import Any

from spacy.strings import hash_string  # type: ignore[attr-defined]

from spacy_wrapup.text.tokens import Tokens

_IN_TEXT, _IN_SENTENCE = 1, 2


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


@dataclass(frozen=True)
class WordModel:
    """The log odds are those of the text as a whole, plus those of its best sentence."""

    # By a lemma's hash, so that a pipeline does not list the words of its corpus: the inverse
    # document frequency, and the weights in a text and in a sentence.
    words: dict[str, Sequence[float]]
    bias: float

    @classmethod
    def of(cls, words: Mapping[str, Sequence[float]], bias: float) -> "WordModel":
        return cls(dict(sorted((_hashed(word), row) for word, row in words.items())), bias)

    def probability(self, sentences: Iterable[list[str]]) -> float:
        counts: dict[str, float] = defaultdict(float)
        best = 0.0
        for place, lemmas in enumerate(sentences):
            known = [word for word in map(_hashed, lemmas) if word in self.words]
            best = max(best, self._score(dict.fromkeys(known, 1), _IN_SENTENCE))
            for word in known:
                counts[word] += prominence(place)
        if not counts:
            return 0.0
        return (1 + tanh((self.bias + self._score(counts, _IN_TEXT) + best) / 2)) / 2

    def _score(self, counts: Mapping[str, float], column: int) -> float:
        values = {word: sqrt(count) * self.words[word][0] for word, count in counts.items()}
        total = sum(value * self.words[word][column] for word, value in values.items())
        return total / (hypot(*values.values()) or 1)


def _hashed(word: str) -> str:
    return str(hash_string(word))
