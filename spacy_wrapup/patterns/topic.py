"""Which documents are on the seeds' topic: by how much of the seeds they have, and by their words.

A seed in a text that is unlike the other seeded ones counts for little, and a text that is like
them needs little of a seed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from spacy_wrapup.patterns.corpus import SHARED, Corpus
from spacy_wrapup.patterns.language import NOUN, Pattern, is_lemma
from spacy_wrapup.patterns.word_model import TopicModel, hashed, prominence

# With fewer documents than this with a seed, or without one, word statistics say nothing.
FEWEST_DOCUMENTS = 5
# Chosen with topics left out: see docs/patterns.md.
# A few latent topics part a corpus by field, and many by kind of story.
_BROAD_TOPICS, _NARROW_TOPICS, _SHRINKAGE = 8, 100, 3.0
# A small corpus has fewer fields, or each way of wording a story would be one.
_DOCUMENTS_A_FIELD = 50
# In log odds: the weights of the seeds, of narrow and of broad topics, and the bias.
_BY_SEEDS, _BY_NARROW, _BY_BROAD, _BIAS = 4.4, 2.5, 5.0, -5.3
# Where most texts have a match and topics tell little, the whole corpus is on the seeds' theme.
_BY_THEME = 10.0
# What the words of patterns count for outside their clauses, if the user gave keywords too.
_BESIDE_KEYWORDS = 0.3
# Light, as the table has only to repeat what the topics say.
_TABLE_SHRINKAGE = 0.1


@dataclass(frozen=True)
class Topic:
    model: TopicModel
    # Each document's probability of being relevant.
    relevance: np.ndarray
    # How like the seeded documents each one is: 0 is average, and 1 is as they are.
    typicality: np.ndarray
    # How well a text's topics foretell a seed in it, from 0 to 1.
    distinctness: float

    @property
    def share(self) -> float:
        return float((self.relevance >= 0.5).mean())


class _Texts:
    """The documents by those words that two or more of them have, and by latent topics."""

    def __init__(self, corpus: Corpus) -> None:
        # The empty word gives the vectoriser a vocabulary even where the corpus has none.
        counter = CountVectorizer(analyzer=list, dtype=np.float64)
        counts = counter.fit_transform([*(s.words for s in corpus.sentences), [""]])[:-1]
        frequencies = corpus.by_document(counts).sign().sum(axis=0)
        shared = frequencies >= SHARED
        self.words: list[str] = counter.get_feature_names_out()[shared].tolist()
        self.idf = np.log((len(corpus) + 1) / frequencies[shared])
        self.amounts = _amounts(corpus, counts[:, shared])
        if self.words:
            self.vectors = sparse.csr_array(normalize(self.amounts @ sparse.diags_array(self.idf)))
            size = min(_NARROW_TOPICS, len(corpus) // FEWEST_DOCUMENTS, len(self.words))
            self._axes = randomized_svd(self.vectors, size, random_state=0)[2].T

    def topics(self, seeds: Sequence[Pattern]) -> np.ndarray:
        """Without the seeds' verbs, which would only set their texts apart from their synonyms'."""
        verbs = {seed.verb.partition(" ")[0] for seed in seeds if not seed.is_keyword}
        return self.vectors @ (self._axes * np.array([[w not in verbs] for w in self.words]))


def _typicality(
    topics: np.ndarray, seeded: np.ndarray, shrinkage: float = _SHRINKAGE
) -> tuple[np.ndarray, float]:
    """What ridge regression on the other documents foretells for each, and how well."""
    topics = normalize(topics)
    topics -= topics.mean(axis=0)
    solved = topics @ np.linalg.inv(topics.T @ topics + shrinkage * np.eye(topics.shape[1]))
    own, centred = (solved * topics).sum(axis=1), seeded - seeded.mean()
    foretold = (solved @ (topics.T @ centred) - own * centred) / (1 - own)
    lead = np.average(foretold, weights=seeded) - foretold.mean()
    if lead < 1e-6:
        return np.zeros(len(seeded)), 0.0
    typicality = ((foretold - foretold.mean()) / lead).clip(-1, 1.5)
    return typicality, float(np.corrcoef(foretold, seeded)[0, 1])


# Kept, as the topic is fitted again after each of the user's answers.
_texts = lru_cache(maxsize=1)(_Texts)


def fit_topic(
    corpus: Corpus, weights: Mapping[Pattern, float], share: float | None = None
) -> Topic | None:
    """None where the corpus is too small, or its seeded documents are like all the others.

    A seed has the weight 1, and any other pattern counts for so much of a seed.
    """
    seeds = [pattern for pattern, weight in weights.items() if weight >= 1]
    matched = _amounts(corpus, corpus.matches([*weights])) @ np.array([*weights.values()])
    if not (matched.any() and len(corpus) >= 2 * FEWEST_DOCUMENTS and _texts(corpus).words):
        return None
    texts = _texts(corpus)
    topics = texts.topics(seeds)
    cues = _cues(texts, topics, seeds, np.tanh(matched))
    strength = np.tanh(matched + texts.amounts @ cues)
    if min(np.count_nonzero(strength), len(corpus) - np.count_nonzero(matched)) < FEWEST_DOCUMENTS:
        return None
    narrow, distinctness = _typicality(topics, strength)
    fields = min(_BROAD_TOPICS, 2 + len(corpus) // _DOCUMENTS_A_FIELD)
    # Shrunk so far, this is only the likeness to the mean of the seeded texts.
    broad, breadth = _typicality(topics[:, :fields], strength, len(corpus))
    if not (distinctness or share):
        return None
    # A table of words is all that a pipeline needs to say the same of a new text.
    by_topics = _BY_NARROW * narrow + _BY_BROAD * breadth * broad
    table = Ridge(_TABLE_SHRINKAGE).fit(texts.vectors, by_topics)
    odds = _BY_SEEDS * strength + texts.vectors @ table.coef_
    theme = _BY_THEME * (1 - distinctness) * (matched > 0).mean()
    bias = -np.quantile(odds, 1 - share) if share else _BIAS + theme + table.intercept_
    by_pattern = corpus.by_document(corpus.matches([p for p in seeds if not p.is_keyword]))
    floor = 0.5 * (by_pattern.sum(axis=1) > 0)
    rows = np.column_stack([texts.idf, table.coef_, cues]).round(4).tolist()
    words = dict(sorted(zip(map(hashed, texts.words), rows, strict=True)))
    model = TopicModel(words, round(float(bias), 4), _BY_SEEDS)
    relevance = np.maximum(expit(odds + bias), floor)
    return Topic(model, relevance, np.maximum(narrow, broad), distinctness)


def _amounts(corpus: Corpus, counts: sparse.sparray) -> sparse.csr_array:
    """From each sentence's counts, how much each document has: early ones above all."""
    places = np.arange(len(corpus.documents)) - np.searchsorted(corpus.documents, corpus.documents)
    return corpus.by_document(sparse.diags_array(prominence(places)) @ counts).sqrt()


def _cues(
    texts: _Texts, topics: np.ndarray, seeds: Sequence[Pattern], matched: np.ndarray
) -> np.ndarray:
    """Patterns miss most texts. So their words count too, as far as they keep to such texts."""
    wanted = set()
    for subject, verb, object_ in (seed for seed in seeds if not seed.is_keyword):
        wanted.update([*filter(is_lemma, (subject, object_))] or [verb.removesuffix(NOUN)])
    typicality, _ = _typicality(topics, matched)
    fit = (texts.amounts.T @ typicality / texts.amounts.sum(axis=0)).clip(0, 1)
    # A few matches say little, and then a word is taken for half a seed.
    trust = np.count_nonzero(matched) / (np.count_nonzero(matched) + FEWEST_DOCUMENTS)
    fit = trust * fit + (1 - trust) / 2
    weight = _BESIDE_KEYWORDS if any(seed.is_keyword for seed in seeds) else 1.0
    return weight * fit * [word in wanted for word in texts.words]
