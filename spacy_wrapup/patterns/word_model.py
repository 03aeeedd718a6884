"""How relevant a document's words make it: a linear model that is a plain table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import hypot, sqrt, tanh
from typing import Any

_IN_TEXT, _IN_SENTENCE = 1, 2


def prominence(sentence: Any) -> Any:
    """The weight of the sentences at these places: a text says early what it is about."""
    return 1 / (1 + sentence)


@dataclass(frozen=True)
class WordModel:
    """The log odds are those of the text as a whole, plus those of its best sentence."""

    # For each lemma: its inverse document frequency, and its weights in a text and in a sentence.
    words: dict[str, tuple[float, float, float]]
    bias: float

    def probability(self, sentences: Iterable[list[str]]) -> float:
        counts: dict[str, float] = defaultdict(float)
        best = 0.0
        for place, lemmas in enumerate(sentences):
            known = [lemma for lemma in lemmas if lemma in self.words]
            best = max(best, self._score(dict.fromkeys(known, 1), _IN_SENTENCE))
            for lemma in known:
                counts[lemma] += prominence(place)
        if not counts:
            return 0.0
        return (1 + tanh((self.bias + self._score(counts, _IN_TEXT) + best) / 2)) / 2

    def _score(self, counts: Mapping[str, float], column: int) -> float:
        values = {word: sqrt(count) * self.words[word][0] for word, count in counts.items()}
        total = sum(value * self.words[word][column] for word, value in values.items())
        return total / (hypot(*values.values()) or 1)
