"""The default ranker: meaning and distribution, both measured from the seeds alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from spacy.util import minibatch

from spacy_wrapup.patterns.language import ANY, Pattern
from spacy_wrapup.patterns.rankers import Accepted, Task
from spacy_wrapup.patterns.similarity import Similarity
from spacy_wrapup.patterns.space import likeness

# As many patterns an iteration as the paper's rankers take. The rest were tuned as in `topic`.
_A_TURN = 4
# A pattern is taken to match this many average sentences too, so a rare one needs meaning.
_DOUBT = 5
# Likeness to a seed alone stays just under the default threshold.
_MEANING_WEIGHT = 0.35
# In a corpus of this many documents, meaning alone decides half of the score.
_SMALL_CORPUS = 50
# So that one extreme sentence cannot carry a pattern.
_MOST_TYPICAL = 3.0
# Above 0, a general pattern can go before a slightly better one that adds few sentences.
_GENERALITY = 0.3


@dataclass(frozen=True)
class AnchoredRanker:
    """Scores a pattern by the sentences that it adds, and stops when none reaches `threshold`."""

    similarity: Similarity
    threshold: float

    def __call__(self, task: Task) -> Iterator[Accepted]:
        return minibatch(self._accepted(task), _A_TURN)

    def _accepted(self, task: Task) -> Iterator[tuple[Pattern, float]]:
        corpus, classes = task.corpus, task.lexicon.classes.definitions
        patterns, matches = task.candidates(corpus.general_patterns(task.alpha, classes))
        if not patterns:
            return
        meaning = likeness(patterns, task.seeds, task.lexicon, self.similarity).max(axis=0)
        wildcards = np.array([pattern.count(ANY) for pattern in patterns])
        by_sentence = matches.tocsr()
        worth = _worth(task)
        weight = len(corpus) / (len(corpus) + _SMALL_CORPUS)
        from_meaning = (weight * _MEANING_WEIGHT + 1 - weight) * meaning
        uncovered = corpus.matches(task.seeds).sum(axis=1) == 0
        gains, totals = matches.T @ uncovered, matches.T @ (uncovered * worth)

        while True:
            scores = weight * totals / (gains + _DOUBT) + from_meaning
            merits = (scores - self.threshold) * gains**_GENERALITY * (gains >= task.alpha)
            if merits.max() <= 0:
                break
            equals = np.flatnonzero(merits >= merits.max() * (1 - 1e-9))
            best = equals[wildcards[equals].argmin()]
            yield patterns[best], float(scores[best])
            added = matches.indices[matches.indptr[best] : matches.indptr[best + 1]]
            added = added[uncovered[added]]
            uncovered[added] = False
            gains -= by_sentence[added].sum(axis=0)
            totals -= by_sentence[added].T @ worth[added]


def _worth(task: Task) -> np.ndarray:
    """What each sentence says for a pattern in it."""
    topic, documents = task.topic, task.corpus.documents
    if topic is None:
        return np.zeros(len(documents))
    worth = np.minimum([topic.documents[documents], topic.sentences], _MOST_TYPICAL).mean(axis=0)
    # Where few documents are relevant, one far above the average may still not be.
    return np.minimum(worth, worth * topic.relevance[documents])
