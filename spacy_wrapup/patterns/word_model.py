"""How relevant a document's words make it: a logistic model that is a plain table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, sqrt, tanh


@dataclass(frozen=True)
class WordModel:
    # For each lemma, its inverse document frequency and its weight.
    words: dict[str, tuple[float, float]]
    bias: float

    def probability(self, lemmas: Iterable[str]) -> float:
        counts = Counter(lemma for lemma in lemmas if lemma in self.words)
        values = {word: sqrt(count) * self.words[word][0] for word, count in counts.items()}
        if not (length := hypot(*values.values())):
            return 0.0
        total = sum(value * self.words[word][1] for word, value in values.items())
        return (1 + tanh((self.bias + total / length) / 2)) / 2
