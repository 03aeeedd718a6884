"""From the last stage's out-of-fold scores: confidences, their threshold, and what to leave out."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_wrapup.discourse.choosing import DENIED, REPEATED, Policy, choose, doubts
from spacy_wrapup.discourse.output import to_records
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.learners.folds import all_folds
from spacy_wrapup.learners.leaning import trust
from spacy_wrapup.model.candidates import Held
from spacy_wrapup.scoring.alignment import align
from spacy_wrapup.training.gold.located import Gold

_KNOTS = np.linspace(0, 1, 11)
# A score is taken to have proved true this many times already, so few examples move it little.
_PRIOR_COUNT = 50
# Lower, few candidates are left to gain; higher, a likely value would be left out.
_THRESHOLD_BOUNDS = (0.1, 0.5)
# Fewer records may all have a slot by chance.
_FEWEST_FILLED = 10


class FittedPolicy(NamedTuple):
    # How often values are right at evenly spaced scores from 0 to 1.
    rates: list[float]
    policy: Policy


def fit_policies(
    scenes: Sequence[Scene],
    golds: Sequence[Gold],
    folds: np.ndarray,
    labels: Sequence[Sequence[int]],
    calibrate: bool,
) -> dict[int, FittedPolicy]:
    """One without each fold. `labels` says of each value of each scene whether it is right."""
    held = [[(r, value) for r in scene.records.values() for value in r.values] for scene in scenes]
    scores = np.array([value.score for own in held for _, value in own])
    value_folds, sizes = np.repeat(folds, list(map(len, held))), np.array([g.size for g in golds])
    first = _threshold(scores, np.concatenate(labels), sizes.sum()) if calibrate else 0.5
    verdicts = [
        dict(zip(own, right, strict=True)) | _scorers_verdicts(scene, gold, first)
        for own, right, scene, gold in zip(held, labels, scenes, golds, strict=True)
    ]
    right = np.array([verdict for own in verdicts for verdict in own.values()], dtype=int)
    doubted = [
        (fold, f"{doubt} {item[1].slot.label}", own[item])
        for scene, own, fold in zip(scenes, verdicts, folds, strict=True)
        for item, doubt in doubts(scene, first)
        if item[1].score >= first
    ]
    filled, fitted = _always_filled(golds), {}
    for fold in all_folds(folds):
        use, rates, threshold = value_folds != fold, [0.0, 1.0], first
        if calibrate:
            rates = _calibration(scores[use], right[use])
            threshold = _threshold(scores[use], right[use], sizes[folds != fold].sum())
        if golds[0].schema.has_questions and calibrate:
            share = trust(int(sizes[folds != fold].sum()))
            threshold = round(share * threshold + (1 - share) * Policy.threshold, 3)
        counts = Counter((name, bool(is_right)) for own, name, is_right in doubted if own != fold)
        # The gold records such values if they are mostly right, and not just once.
        tolerated = sorted(
            {name for name, _ in counts if counts[name, True] > counts[name, False] + 1}
        )
        fitted[fold] = FittedPolicy(rates, Policy(threshold, filled, tolerated))
    return fitted


def _calibration(scores: np.ndarray, right: np.ndarray) -> list[float]:
    nearness = np.maximum(1 - np.abs(scores - _KNOTS[:, None]) / _KNOTS[1], 0)
    shifts = nearness @ (right - scores) / (nearness.sum(axis=1) + _PRIOR_COUNT)
    shifts[[0, -1]] = 0
    return np.maximum.accumulate(_KNOTS + shifts).clip(0, 1).round(4).tolist()


def _threshold(scores: np.ndarray, right: np.ndarray, wanted: int) -> float:
    """With true confidences, F1 is highest at half that F1 (Lipton et al. 2014)."""
    correct = right[np.argsort(-scores)].cumsum()
    f1 = 2 * correct / (np.arange(1, len(correct) + 1) + np.maximum(wanted, correct))
    return round(float(np.clip(f1.max(initial=0) / 2, *_THRESHOLD_BOUNDS)), 3)


def _scorers_verdicts(scene: Scene, gold: Gold, threshold: float) -> dict[Held, int]:
    """What the scorer makes of each reported value, where unreported rivals take nothing."""
    chosen = choose(scene, Policy(threshold, tolerated=(DENIED, REPEATED)))
    records, wanted = to_records(scene, chosen), list(gold.records.values())
    correct = align(scene.schema, records, wanted, date=gold.document.date).correct
    return {
        (candidate, value): (record.id, slot, index) in correct
        for record, (candidate, values) in zip(records, chosen.items(), strict=True)
        for (slot, index, _), value in zip(record.items(), values, strict=True)
    }


def _always_filled(golds: Sequence[Gold]) -> list[str]:
    records, labels = [record for gold in golds for record in gold.records.values()], []
    for name, definition in golds[0].schema.records.items():
        own = [record for record in records if record.type == name]
        for slot in definition.slots if definition.per_document else [definition.key]:
            if len(own) >= _FEWEST_FILLED and all(slot in record.slots for record in own):
                labels.append(definition.slots[slot].label)
    return labels
