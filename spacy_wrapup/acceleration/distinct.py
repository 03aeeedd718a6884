"""Finding the tokens of a batch that are alike, so that work is done once for each kind."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

# Any large odd number mixes spaCy's hashes into one that is as unlikely to collide as they are.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def attributes(docs: Sequence[Doc], names: Sequence[Any]) -> np.ndarray:
    """One row for each token of the batch."""
    return np.vstack([doc.to_array(list(names)).reshape(len(doc), -1) for doc in docs])


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first stands, and which of those each row is."""
    mixed = rows @ _MIXER ** np.arange(1, rows.shape[1] + 1, dtype=np.uint64)
    _, firsts, which = np.unique(mixed, return_index=True, return_inverse=True)
    return firsts, which


def by_doc(docs: Sequence[Doc], rows: np.ndarray) -> list[Any]:
    return np.split(rows, np.cumsum([len(doc) for doc in docs])[:-1])
