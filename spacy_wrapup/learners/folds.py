"""Cross-fitting: every document is scored by a model that has not seen it."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from spacy_wrapup.progress import track

Result = TypeVar("Result")

FOLDS = 5
# No document is in this fold, so the model that leaves it out is the final one.
NO_FOLD = -1


def assign_folds(texts: Sequence[str], seed: int) -> np.ndarray:
    """Folds of equal size. Copies of a text share one, so that none is scored by its twin."""
    distinct = sorted(set(texts), key=lambda text: (zlib.crc32(f"{seed} {text}".encode()), text))
    fold_of = {text: place % FOLDS for place, text in enumerate(distinct)}
    return np.array([fold_of[text] for text in texts], dtype=int)


def all_folds(folds: np.ndarray) -> list[int]:
    return [NO_FOLD, *np.unique(folds).tolist()]


def leaving_out(
    folds: Sequence[int], fit: Callable[[int], Result], description: str | None = None
) -> dict[int, Result]:
    """What `fit` gives without each fold. Each uses one thread, so cores do not change results."""
    from joblib import cpu_count

    pool = ThreadPoolExecutor(min(cpu_count(), FOLDS + 1))
    try:
        results = pool.map(fit, folds)
        shown = track(results, description, len(folds)) if description else results
        return dict(zip(folds, shown, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
