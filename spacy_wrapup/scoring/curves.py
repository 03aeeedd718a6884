"""What confidences are worth: the precision-recall curve, and calibration."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from spacy_wrapup.scoring.alignment import Address
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import ScoredDocument, Scores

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
    steps: list[tuple[float, Counts]] = []
    stated = False
    for document in scores.documents:
        given = dict(_confidences(document))
        stated = stated or bool(given)
        alignment = document.alignment
        steps += [(given.get(ours, 1.0), Counts(1, 1)) for ours in alignment.correct]
        steps += [(given.get(ours, 1.0), Counts(0, 1)) for ours in alignment.wrong]
        best: dict[Address, float] = {}
        for ours, theirs in alignment.matches:
            best[theirs] = max(best.get(theirs, 0.0), given.get(ours, 1.0))
        steps += [(confidence, Counts(found=1)) for confidence in best.values()]
    points, counts = [], Counts(gold=scores.overall.gold)
    steps.sort(key=lambda step: -step[0])
    for threshold, group in groupby(steps, key=lambda step: step[0]):
        counts = sum((more for _, more in group), counts)
        points.append(Point(threshold, counts.precision, counts.recall, counts.f1))
    return points if stated else []


def calibration_bins(scores: Scores) -> list[Bin]:
    """Values and pointers that have a confidence, in ten bins of equal width; none is empty."""
    outcomes = np.array(
        [
            (confidence, address in document.alignment.correct)
            for document in scores.documents
            for address, confidence in _confidences(document)
        ]
    ).reshape(-1, 2)
    numbers = np.minimum((outcomes[:, 0] * BINS).astype(int), BINS - 1)
    groups = {number: outcomes[numbers == number] for number in np.unique(numbers).tolist()}
    return [
        Bin(number / BINS, (number + 1) / BINS, len(group), *group.mean(axis=0).tolist())
        for number, group in groups.items()
    ]


def calibration_error(scores: Scores) -> float | None:
    """The mean gap between a bin's confidence and its accuracy (ECE); None with no confidences."""
    bins = calibration_bins(scores)
    gaps = sum(each.values * abs(each.confidence - each.accuracy) for each in bins)
    return gaps / sum(each.values for each in bins) if bins else None


def _confidences(document: ScoredDocument) -> Iterator[tuple[Address, float]]:
    for record in document.predicted:
        for name, index, value in record.items():
            if value.confidence is not None:
                yield (record.id, name, index), value.confidence
