"""What the documents with a seed are about, and how many others are about the same.

Nothing here is fitted to learned patterns. It is the fixed point that keeps them from drifting.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from spacy_wrapup.patterns.bags import Bags
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import Pattern, is_lemma
from spacy_wrapup.patterns.word_model import WordModel

# With fewer documents than this with a seed, or without one, word statistics say nothing.
FEWEST_DOCUMENTS = 5
# The rest were tuned together, on the corpora that docs/patterns.md names.
# A few latent topics part a corpus by field, and many by kind of story.
_BROAD_TOPICS, _NARROW_TOPICS = 8, 100
# Of like sentences, broad topics, narrow topics and the seeds' words: the rows of `_weigh`.
_EVIDENCE_WEIGHTS = (1.0, 0.7, 0.4, 0.8)
# What a sentence counts for if it has a seed's words, but not in its clause: "attack on a tanker".
_LOOSE_MATCH = 0.5
# Topics count for more where they are distinct, up to a lead of 1.2 deviations, squared.
_MOST_DISTINCT = 1.44
# The word model: the penalty that keeps it general, the weight of a document's best sentence
# beside the whole text, and how quickly relevance rises with the score.
_SHRINKAGE, _BEST_SENTENCE_WEIGHT, _LOG_ODDS_PER_DEVIATION = 2.0, 0.45, 3.0
# Where relevance starts, in deviations: linear in the log of the seeded share, and in skew.
_CUT, _MOST_SKEW = (-1.33, -0.78, -0.2), 3.0
# Seeds favour typical documents, so their ranks give too small a share. Yet some never belong.
_UNDERCOUNT, _MOST_SHARE = 1.75, 0.95


@dataclass(frozen=True)
class Topic:
    model: WordModel
    # The share of the corpus that is taken for relevant.
    share: float
    # Each document's probability of being relevant.
    relevance: np.ndarray
    # How like the seeds' documents and sentences each one is: 0 is average, and 1 is as they are.
    documents: np.ndarray
    sentences: np.ndarray


class _Seeded(NamedTuple):
    """How surely each sentence and each document has a seed, and which words are the seeds'."""

    sentences: np.ndarray
    documents: np.ndarray
    words: np.ndarray


def fit_topic(corpus: Corpus, seeds: Sequence[Pattern], share: float | None = None) -> Topic | None:
    """None where the corpus is too small, or its seeded documents are like all the others."""
    bags = Bags(corpus)
    seeded = _find_seeded(bags, seeds)
    has_seed = seeded.documents > 0
    if not bags.words or min(has_seed.sum(), (~has_seed).sum()) < FEWEST_DOCUMENTS:
        return None
    by_sentences, _, topics, _ = evidence = _weigh(bags, seeded)
    # Where the whole corpus is on one theme, topics tell little, and one sentence must decide.
    distinctness = max(topics[has_seed].mean(), 0) ** 2
    by_topics = min(distinctness, _MOST_DISTINCT) * topics
    documents = _relative(np.dot(_EVIDENCE_WEIGHTS, evidence) + by_topics, has_seed)
    if documents is None:
        return None
    # A seed's own words would only find the seed again.
    contexts = bags.weighted(bags.counts.sign(), ~seeded.words)
    sentences = _relative(_affinity(contexts, seeded.sentences), seeded.sentences > 0)
    weights, scores = _fit_words(bags, seeded, documents, distinctness)
    share = share or _estimate_share(scores, by_sentences, topics, seeded.documents)
    bias = -float(np.quantile(scores, 1 - share))
    table = np.column_stack([bags.idf, *weights]).round(4).tolist()
    return Topic(
        WordModel.of(dict(zip(bags.words, table, strict=True)), round(bias, 4)),
        share,
        expit(scores + bias),
        documents,
        documents[corpus.documents] if sentences is None else sentences,
    )


def _find_seeded(bags: Bags, seeds: Sequence[Pattern]) -> _Seeded:
    sentences = bags.corpus.matches(seeds).sum(axis=1).clip(max=1)
    words = np.zeros(len(bags.words), bool)
    for seed in seeds:
        forms = [bags.forms_of(element.split()[0]) for element in seed if is_lemma(element)]
        words |= np.any(forms, axis=0)
        if len(forms) > 1:
            has_all = np.all([bags.counts @ own > 0 for own in forms], axis=0)
            sentences = np.maximum(sentences, _LOOSE_MATCH * has_all)
    return _Seeded(sentences, bags.best_in_document(sentences), words)


def _weigh(bags: Bags, seeded: _Seeded) -> list[np.ndarray]:
    """What speaks for each document, in standard deviations."""
    by_document, prominence = bags.corpus.by_document, bags.prominence
    likeness = _affinity(bags.sentences, seeded.sentences)
    texts = bags.weighted(by_document(bags.counts).sqrt())
    dimensions = min(_NARROW_TOPICS, len(bags.corpus) // FEWEST_DOCUMENTS, len(bags.words))
    topics = texts @ randomized_svd(texts, dimensions, n_iter=7, random_state=0)[2].T
    seed_words = bags.counts.sign() @ (bags.idf * seeded.words)
    return [
        _standard(by_document(likeness * prominence) / by_document(prominence).clip(min=1)),
        _standard(_affinity(normalize(topics[:, :_BROAD_TOPICS]), seeded.documents)),
        _standard(_affinity(normalize(topics), seeded.documents)),
        _standard(np.sqrt(by_document(seed_words * np.sqrt(prominence)))),
    ]


def _fit_words(
    bags: Bags, seeded: _Seeded, typicality: np.ndarray, distinctness: float
) -> tuple[list[np.ndarray], np.ndarray]:
    """The words' weights in a text and in a sentence, and the log odds that documents get."""
    counts = bags.corpus.by_document(sparse.diags_array(bags.prominence) @ bags.counts)
    texts = bags.weighted(counts.sqrt())
    in_text = Ridge(_SHRINKAGE).fit(texts, typicality).coef_
    in_sentence = bags.sentences.T @ (seeded.sentences - seeded.sentences.mean())
    whole, best = texts @ in_text, bags.best_in_document(bags.sentences @ in_sentence)
    factors = np.array([distinctness / _spread(whole), _BEST_SENTENCE_WEIGHT / _spread(best)])
    factors *= _LOG_ODDS_PER_DEVIATION / _spread(factors @ [whole, best])
    return [factors[0] * in_text, factors[1] * in_sentence], factors @ [whole, best]


def _estimate_share(
    scores: np.ndarray, by_sentences: np.ndarray, topics: np.ndarray, seeded: np.ndarray
) -> float:
    """The larger of two estimates, as each falls short where the seeds miss much."""
    # Relevance starts further above the mean where few documents have a seed, but less so where
    # a long tail of others has sentences like theirs.
    skew = min((by_sentences**3).mean(), _MOST_SKEW)
    by_spread = (_standard(scores) >= np.dot(_CUT, [1, np.log(seeded.mean()), skew])).mean()
    # If half of the seeded documents outscore all but 5% of the corpus, 10% is relevant.
    recalls = np.linspace(0.1, 0.5, 7)
    cuts = np.quantile(topics[seeded > 0], 1 - recalls)
    shares = (topics[:, None] >= cuts).mean(axis=0) / recalls
    by_rank = np.tanh(_UNDERCOUNT * np.exp(np.log(shares.clip(max=1)).mean()))
    return float(min(max(by_spread, by_rank), _MOST_SHARE))


def _spread(scores: np.ndarray) -> float:
    return float(scores.std()) or 1.0


def _standard(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / _spread(scores)


def _affinity(rows: sparse.sparray | np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each row's mean product with the other chosen rows, less that with all other rows."""
    own = (rows * rows).sum(axis=1)

    def with_others(weights: np.ndarray) -> np.ndarray:
        return (rows @ (rows.T @ weights) - weights * own) / (weights.sum() - weights)

    return with_others(chosen) - with_others(np.ones(len(chosen)))


def _relative(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray | None:
    lead = scores[chosen].mean() - scores.mean()
    return (scores - scores.mean()) / lead if lead > 1e-6 * np.abs(scores).max() else None
