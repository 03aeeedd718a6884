"""What the documents with a seed are about, and how many others are about the same.

Nothing here is fitted to learned patterns. It is the fixed point that keeps them from drifting.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import Pattern, is_lemma
from spacy_wrapup.patterns.similarity import Lexicon, vector_similarity
from spacy_wrapup.patterns.word_model import WordModel

# With fewer documents than this with a seed, or without one, word statistics say nothing.
FEWEST_DOCUMENTS = 5
_DIMENSIONS = 100
_NEAR_WORDS_WEIGHT = 0.6
# What a seed's match adds to a document's typicality.
_SEED_BONUS = 0.3
# Seeds favour typical documents, so they give about half of the true share.
_UNDERCOUNT = 2.0
_MOST_RELEVANT_A_SEEDED = 8
_FOLDS = 3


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


def fit_topic(
    corpus: Corpus, seeds: Sequence[Pattern], lexicon: Lexicon, share: float | None = None
) -> Topic | None:
    """None where the corpus is too small, or its seeded documents are like all the others."""
    matches = corpus.matches(seeds)
    seeded = corpus.by_document(matches).sum(axis=1) > 0
    if min(seeded.sum(), (~seeded).sum()) < FEWEST_DOCUMENTS:
        return None
    # The empty word gives the vectoriser a vocabulary even where the corpus has none.
    counter = CountVectorizer(analyzer=list, dtype=np.float64)
    counts = counter.fit_transform([*(s.words for s in corpus.sentences), [""]])[:-1]
    frequencies = corpus.by_document(counts).sign().sum(axis=0)
    shared = frequencies >= 2
    if not shared.any():
        return None
    words, counts = counter.get_feature_names_out()[shared], counts[:, shared]
    idf = np.log((len(corpus) + 1) / frequencies[shared])
    vectors = _weighted(corpus.by_document(counts).sqrt(), idf)

    seed_words = sorted({e.split()[0] for seed in seeds for e in seed if is_lemma(e)})
    documents = _typicality(vectors, seeded, _nearness(words.tolist(), seed_words, lexicon))
    if documents is None:
        return None
    # A seed's own words would only find the seed again.
    contexts = _weighted(counts.sign(), idf * ~np.isin(words, seed_words))
    sentences = _relative(_affinity(contexts, with_seed := matches.sum(axis=1) > 0), with_seed)

    share = share or _estimate_share(documents, seeded)
    weights, bias = _classify(vectors, documents + _SEED_BONUS * seeded, share)
    table = zip(idf.round(4).tolist(), weights.round(4).tolist(), strict=True)
    return Topic(
        WordModel(dict(zip(words.tolist(), table, strict=True)), round(bias, 4)),
        share,
        expit(vectors @ weights + bias),
        documents,
        documents[corpus.documents] if sentences is None else sentences,
    )


def _weighted(counts: sparse.sparray, weights: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(normalize(counts @ sparse.diags_array(weights)))


def _nearness(words: list[str], seed_words: list[str], lexicon: Lexicon) -> np.ndarray:
    if not (seed_words and lexicon.vocab.vectors_length):
        return np.ones(len(words))
    return np.max(list(map(vector_similarity(words, "n", lexicon), seed_words)), axis=0)


def _typicality(
    vectors: sparse.csr_array, seeded: np.ndarray, nearness: np.ndarray
) -> np.ndarray | None:
    """By the corpus's latent topics, and by the words that are near the seeds' in meaning."""
    dimensions = min(_DIMENSIONS, len(seeded) // 5, vectors.shape[1])
    axes = randomized_svd(vectors, dimensions, n_iter=4, random_state=0)[2]
    by_topics = _affinity(normalize(vectors @ axes.T), seeded)
    by_words = _affinity(vectors @ sparse.diags_array(nearness), seeded)
    both = by_topics * by_words.std() + _NEAR_WORDS_WEIGHT * by_words * by_topics.std()
    return _relative(both, seeded)


def _affinity(rows: sparse.sparray | np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each row's mean product with the other chosen rows, less that with all other rows."""
    own = (rows * rows).sum(axis=1)

    def with_others(weights: np.ndarray) -> np.ndarray:
        return (rows @ (rows.T @ weights) - weights * own) / (weights.sum() - weights)

    return with_others(chosen.astype(float)) - with_others(np.ones(len(chosen)))


def _relative(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray | None:
    lead = scores[chosen].mean() - scores.mean()
    return (scores - scores.mean()) / lead if lead > 1e-6 * np.abs(scores).max() else None


def _estimate_share(scores: np.ndarray, seeded: np.ndarray) -> float:
    """If the best half of the seeded documents outscore all but 5% of the corpus, 10% is relevant.

    That holds where seeds are a fair sample of the relevant. They are not: see `_UNDERCOUNT`.
    """
    recalls = np.linspace(0.2, 0.8, 7)
    cuts = np.quantile(scores[seeded], 1 - recalls)
    shares = np.minimum((scores[:, None] >= cuts).mean(axis=0) / recalls, 1.0)
    estimate = np.tanh(_UNDERCOUNT * np.exp(np.log(shares).mean()))
    return float(np.clip(estimate, seeded.mean(), _MOST_RELEVANT_A_SEEDED * seeded.mean()))


def _classify(
    vectors: sparse.csr_array, scores: np.ndarray, share: float
) -> tuple[np.ndarray, float]:
    """Weights that tell the best-scoring share from the rest, and pass as many unseen documents."""
    count = int(np.clip(round(share * len(scores)), _FOLDS, len(scores) - _FOLDS))
    order = np.argsort(-scores, kind="stable")
    # In order of score, so that the folds do not depend on the order of the corpus.
    vectors, labels = vectors[order], np.arange(len(order)) < count
    folds = np.arange(len(order)) % _FOLDS
    splits = [(folds != fold, folds == fold) for fold in range(_FOLDS)]
    learner = LogisticRegression(class_weight="balanced")
    unseen = cross_val_predict(
        learner,
        vectors,
        labels,
        cv=[tuple(map(np.flatnonzero, split)) for split in splits],
        method="decision_function",
    )
    slope = max(LogisticRegression().fit(unseen[:, None], labels).coef_[0, 0], 1.0)
    cut = np.quantile(unseen, 1 - count / len(order))
    learner.fit(vectors, labels)
    return slope * learner.coef_[0], float(slope * (learner.intercept_[0] - cut))
