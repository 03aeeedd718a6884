"""The tokens of a batch of Docs as the rows of one array."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc


def attributes(docs: Sequence[Doc], names: Sequence[Any]) -> np.ndarray:
    """One row for each token of the batch."""
    return np.vstack([doc.to_array(list(names)).reshape(len(doc), -1) for doc in docs])


def by_doc(docs: Sequence[Doc], rows: np.ndarray) -> list[Any]:
    return np.split(rows, np.cumsum([len(doc) for doc in docs])[:-1])
