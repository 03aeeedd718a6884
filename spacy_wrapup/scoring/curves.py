"""What confidences are worth: the precision-recall curve, and calibration."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from spacy_wrapup.scoring.alignment import Address
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import ScoredDocument, Scores

# As calibration error is usually published.
BINS = 10


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float
    f1: float


class Bin(NamedTuple):
    low: float
    high: float
    values: int
    confidence: float
    accuracy: float


def precision_recall_curve(scores: Scores) -> list[Point]:
    """A point for each confidence, highest first: the scores of the values that reach it.

    Records stay aligned as they are with every value in. A value with no confidence is always in.
    The curve is empty if no value has one.
    """
    steps: dict[float, Counts] = defaultdict(Counts)
    stated = False
    for document in scores.documents:
        given, alignment = _confidences(document), document.alignment
        stated = stated or bool(given)
        for ours in alignment.correct | alignment.wrong:
            steps[given.get(ours, 1.0)] += Counts(int(ours in alignment.correct), 1)
        # A gold value is found at the highest confidence of those that match it.
        matches = sorted((given.get(ours, 1.0), theirs) for ours, theirs in alignment.matches)
        for confidence in {theirs: confidence for confidence, theirs in matches}.values():
            steps[confidence] += Counts(found=1)
    points, counts = [], Counts(gold=scores.overall.gold)
    for threshold in sorted(steps, reverse=True) if stated else ():
        counts += steps[threshold]
        points.append(Point(threshold, counts.precision, counts.recall, counts.f1))
    return points


def calibration_bins(scores: Scores) -> list[Bin]:
    """Values and pointers that have a confidence, in ten bins of equal width; none is empty."""
    bins = defaultdict(list)
    for document in scores.documents:
        for address, confidence in _confidences(document).items():
            is_right = address in document.alignment.correct
            bins[min(int(confidence * BINS), BINS - 1)].append((confidence, is_right))
    return [
        Bin(number / BINS, (number + 1) / BINS, len(group), *np.mean(group, axis=0).tolist())
        for number, group in sorted(bins.items())
    ]


def calibration_error(scores: Scores) -> float | None:
    """The mean gap between a bin's confidence and its accuracy (ECE); None with no confidences."""
    bins = calibration_bins(scores)
    gaps = sum(each.values * abs(each.confidence - each.accuracy) for each in bins)
    return gaps / sum(each.values for each in bins) if bins else None


def _confidences(document: ScoredDocument) -> dict[Address, float]:
    values = (((r.id, name, n), v) for r in document.predicted for name, n, v in r.items())
    return {address: value.confidence for address, value in values if value.confidence is not None}
