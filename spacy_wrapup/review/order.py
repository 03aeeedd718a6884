"""Which documents to offer next. Neither order needs a pipeline or a parse."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np
from scipy.sparse import csr_matrix, vstack

from spacy_wrapup.formats.tables.layout import certainty
from spacy_wrapup.model.records import Document

# So many of each are weighed, by so many characters. That bounds the time, whatever the corpus.
_MOST_WAITING, _MOST_CONFIRMED, _MOST_CHARACTERS = 400, 400, 4_000
# That of the scorer of categories.
_PENALTY = 0.5
# Every document teaches something, if only that such texts hold nothing.
_LEAST_NEWS = 0.05


def least_certain(documents: Sequence[Document]) -> list[Document]:
    """For checking a finished run. Documents that say nothing of their certainty come last."""
    return sorted(documents, key=lambda own: 2.0 if (c := certainty(own)) is None else c)


def most_instructive(
    confirmed: Sequence[Document], waiting: Sequence[Document], count: int = 10
) -> list[Document]:
    """The next few of `waiting` to code, given the keys so far.

    A ridge regression on the texts' words stands in for the pipeline. Each choice is the document
    that most lowers its variance on the others, so it is like many of them and unlike those coded
    so far. Documents count by the number of their values that the regression could not foretell.
    """
    chance = Random(len(confirmed))
    known = chance.sample(confirmed, min(len(confirmed), _MOST_CONFIRMED))
    pool = chance.sample(waiting, min(len(waiting), max(_MOST_WAITING, count)))
    if not pool:
        return []
    likeness, size = _likeness([*pool, *known]), len(pool)
    across = likeness[size:, :size]
    # What each known document's key counts for in the forecast for each waiting one.
    shares = np.linalg.solve(likeness[size:, size:] + _PENALTY * np.eye(len(known)), across).T
    weights = _news(known, shares) if known else np.ones(size)
    covariance, chosen = likeness[:size, :size] - shares @ across, list[int]()
    for _ in range(min(count, size)):
        own = covariance.diagonal()
        gains = weights * (covariance**2 @ weights - own**2 * weights) / (own + _PENALTY)
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        covariance = covariance - np.outer(*[covariance[best]] * 2) / (own[best] + _PENALTY)
    return [pool[number] for number in chosen]


@lru_cache(maxsize=_MOST_WAITING + _MOST_CONFIRMED)
def _row(text: str) -> csr_matrix:
    # These bring spaCy, which the review's server does without.
    from spacy_wrapup.features.texts import opening
    from spacy_wrapup.mentions.categories import text_row

    return text_row("text.v1", text, opening(text))


def _likeness(documents: Sequence[Document]) -> np.ndarray:
    """The cosines of their TF-IDF, over the features that several of them have."""
    rows = vstack([_row(document.text[:_MOST_CHARACTERS]) for document in documents], "csr")
    _, columns, counts = np.unique(rows.indices, return_inverse=True, return_counts=True)
    rarity = (counts > 1) * (1 + np.log((len(documents) + 1) / (counts + 1)))
    shape = len(documents), len(counts) + 1
    rows = csr_matrix((rows.data * rarity[columns], columns, rows.indptr), shape=shape)
    rows.eliminate_zeros()
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(min=1e-9)
    return products / np.outer(lengths, lengths)


def _news(known: Sequence[Document], shares: np.ndarray) -> np.ndarray:
    """How many values each waiting document is likely to hold, less those that can be foretold."""

    def forecast(figures: Sequence[float]) -> np.ndarray:
        usual = np.mean(figures)
        return (shares @ (np.array(figures) - usual) + usual).clip(min=0)

    held = list(map(_values, known))
    # The root keeps one crowded document from deciding everything.
    expected = forecast([own.total() ** 0.5 for own in held]) ** 2
    foretold: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(shares)))
    for (slot, value), count in Counter(pair for own in held for pair in own).items():
        if value and count > 1:
            chances = forecast([(slot, value) in own for own in held]).clip(max=1)
            foretold[slot] = np.maximum(foretold[slot], chances)
    return (expected - sum(foretold.values())).clip(min=_LEAST_NEWS)


def _values(document: Document) -> Counter[tuple[str, str]]:
    """Each slot and value. A pointer's is empty, as an id means nothing in another document."""
    records = document.records or []
    ids = {record.id for record in records}
    return Counter(
        (f"{record.type}.{slot}", "" if value.value in ids else value.cell)
        for record in records
        for slot, _, value in record.items()
    )
