"""What a ranker is, and the two of Stevenson and Greenwood (2005)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from spacy_wrapup.patterns.corpus import SHARED, Corpus
from spacy_wrapup.patterns.language import Pattern
from spacy_wrapup.patterns.similarity import Lexicon, Similarity
from spacy_wrapup.patterns.space import PatternSpace
from spacy_wrapup.patterns.topic import Topic

# The patterns that one iteration accepts, with their scores.
Accepted = list[tuple[Pattern, float]]


@dataclass(frozen=True)
class Task:
    corpus: Corpus
    seeds: Sequence[Pattern]
    lexicon: Lexicon
    topic: Topic | None
    rejected: Sequence[Pattern]
    # A pattern is learned only if it occurs alpha times, and in at most beta of the documents.
    alpha: int
    beta: float

    def candidates(self, patterns: Sequence[Pattern]) -> tuple[list[Pattern], sparse.csc_array]:
        """Those of the patterns that may be learned, and their matches."""
        matches = self.corpus.matches(patterns)
        documents = self.corpus.by_document(matches).sign().sum(axis=0)
        allowed = (documents >= min(self.alpha, SHARED)) & (
            documents <= self.beta * len(self.corpus)
        )
        if self.rejected:
            allowed[self._like_rejected(patterns)] = False
        known = {*self.seeds, *self.rejected}
        kept = [n for n in np.flatnonzero(allowed).tolist() if patterns[n] not in known]
        return [patterns[n] for n in kept], matches[:, kept]

    def _like_rejected(self, patterns: Sequence[Pattern]) -> np.ndarray:
        """What was struck out must not come back in other words, more general or more exact."""
        struck, others = map(self.corpus.clause_matches, (self.rejected, patterns))
        overlap = sparse.coo_array(struck.T @ others)
        smaller = np.minimum(struck.sum(axis=0)[overlap.row], others.sum(axis=0)[overlap.col])
        return overlap.col[2 * overlap.data > smaller]


# Yields each iteration's patterns, for as long as any is worth accepting.
Ranker = Callable[[Task], Iterator[Accepted]]


@dataclass(frozen=True)
class PaperRanker:
    # The best few are accepted, of those within this share of the top score.
    best: int
    within: float

    def _choose(self, scores: np.ndarray) -> list[int]:
        close = np.flatnonzero((scores > 0) & (scores >= self.within * scores.max(initial=0)))
        return close[np.argsort(-scores[close], kind="stable")[: self.best]].tolist()


@dataclass(frozen=True)
class SemanticRanker(PaperRanker):
    """By similarity to the centroid of the accepted patterns."""

    similarity: Similarity

    def __call__(self, task: Task) -> Iterator[Accepted]:
        patterns, _ = task.candidates(task.corpus.exact_patterns(task.alpha))
        space = PatternSpace(patterns, self.similarity, task.lexicon)
        accepted, waiting = list(task.seeds), np.ones(len(patterns), bool)
        while chosen := self._choose(scores := space.similarity_to(*accepted) * waiting):
            waiting[chosen] = False
            accepted += [patterns[n] for n in chosen]
            yield [(patterns[n], float(scores[n])) for n in chosen]


class DocumentRanker(PaperRanker):
    """By the relevance of the documents that a pattern is in (Yangarber 2003)."""

    def __call__(self, task: Task) -> Iterator[Accepted]:
        corpus = task.corpus
        patterns, matches = task.candidates(corpus.exact_patterns(task.alpha))
        occurs = corpus.by_document(matches).sign()
        sizes = occurs.sum(axis=0)
        seeded = corpus.by_document(corpus.matches(task.seeds)).sum(axis=1) > 0
        relevance, accepted = seeded.astype(float), np.zeros(len(patterns), bool)
        while True:
            support = occurs.T @ relevance
            precision = support / sizes
            scores = precision * np.log(np.maximum(support, 1.0)) * ~accepted
            if not (chosen := self._choose(scores)):
                return
            accepted[chosen] = True
            yield [(patterns[n], float(scores[n])) for n in chosen]
            doubt = np.log(np.maximum(1 - precision * accepted, np.finfo(float).tiny))
            relevance = np.maximum(seeded, 1 - np.exp(occurs @ doubt))
