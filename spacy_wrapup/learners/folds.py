"""Cross-fitting: every document is scored by a model that has not seen it."""

import zlib
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed

from spacy_wrapup.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

FOLDS = 5
# No document is in this fold, so the model that leaves it out is the final one.
NO_FOLD = -1


def assign_folds(texts: Sequence[str], seed: int) -> np.ndarray:
    """Folds of equal size. Copies of a text share one, so that none is scored by its twin."""
    distinct = sorted(set(texts), key=lambda text: (zlib.crc32(f"{seed} {text}".encode()), text))
    fold_of = {text: place % FOLDS for place, text in enumerate(distinct)}
    return np.array([fold_of[text] for text in texts], dtype=int)


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], description: str | None = None
) -> list[Result]:
    """Each fit uses one thread, so that results do not depend on the number of cores."""
    pool = Parallel(min(cpu_count(), FOLDS + 1), prefer="threads", return_as="generator")
    results = pool(delayed(work)(item) for item in items)
    return list(track(results, description, len(items)) if description else results)
