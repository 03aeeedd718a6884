"""How much of a score, or of a lead over another system, could be the luck of the documents."""

from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import Scores

# With these, 50 draws lie beyond each end of an interval, which is enough to steady it.
RESAMPLES = 2000


class Interval(NamedTuple):
    """A figure, and the range that holds 95% of its resampled values."""

    value: float
    low: float
    high: float


class Comparison(NamedTuple):
    f1: Interval
    other_f1: Interval
    difference: Interval


def compare(scores: Scores, other: Scores) -> Comparison:
    """A paired bootstrap of overall F1: both systems are scored on the same redrawn documents."""
    ours, theirs = (
        {document.id: astuple(document.alignment.counts) for document in side.documents}
        for side in (scores, other)
    )
    if ours.keys() != theirs.keys():
        raise WrapupError("Two systems can be compared only when scored against the same gold.")
    counts = np.array([ours[name] + theirs[name] for name in sorted(ours)])
    random = np.random.default_rng(0)
    sums = (
        counts[random.integers(len(counts), size=len(counts))].sum(axis=0).tolist()
        for _ in range(RESAMPLES)
    )
    f1s = np.array([(Counts(*row[:4]).f1, Counts(*row[4:]).f1) for row in sums])
    values = scores.overall.f1, other.overall.f1, scores.overall.f1 - other.overall.f1
    ends = np.percentile([*f1s.T, f1s[:, 0] - f1s[:, 1]], [2.5, 97.5], axis=1)
    return Comparison(*map(Interval, values, *ends.tolist()))
