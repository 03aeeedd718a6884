"""From the review's scores to confidences, and the threshold for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.output import choose, to_records
from spacy_wrapup.discourse.story import Fill, Story
from spacy_wrapup.scoring.alignment import align

_KNOTS = np.linspace(0, 1, 11)
# A score is taken to have proved true this many times already, so few examples move it little.
_PRIOR_COUNT = 50


@dataclass(frozen=True)
class Reviewed:
    """Every fill's out-of-fold score, whether it is right, and its document's fold."""

    scores: np.ndarray
    labels: np.ndarray
    folds: np.ndarray
    # Each document's fold and number of gold values.
    document_folds: np.ndarray
    gold: np.ndarray

    def calibration(self, left_out: int) -> list[float]:
        """How often fills are right at evenly spaced scores from 0 to 1. It never falls."""
        use = self.folds != left_out
        scores, labels = self.scores[use], self.labels[use]
        nearness = np.maximum(1 - np.abs(scores - _KNOTS[:, None]) / _KNOTS[1], 0)
        shifts = nearness @ (labels - scores) / (nearness.sum(axis=1) + _PRIOR_COUNT)
        shifts[[0, -1]] = 0
        return np.maximum.accumulate(_KNOTS + shifts).clip(0, 1).round(4).tolist()

    def threshold(self, left_out: int) -> float:
        """With true confidences, F1 is highest at half that F1 (Lipton et al. 2014)."""
        use = self.folds != left_out
        correct = self.labels[use][np.argsort(-self.scores[use])].cumsum()
        gold = self.gold[self.document_folds != left_out].sum()
        f1 = 2 * correct / (np.arange(1, len(correct) + 1) + np.maximum(gold, correct))
        return round(float(np.clip(f1.max(initial=0) / 2, 0.1, 0.5)), 3)


def gold_count(key: Key) -> int:
    records = (record for record in key.answers.records.values() if not record.optional)
    return sum(not value.optional for record in records for _, _, value in record.items())


def verdicts(stories: Sequence[Story], keys: Sequence[Key], threshold: float) -> dict[Fill, bool]:
    """What the scorer makes of each fill that is reported, where unreported rivals take nothing."""
    found = {}
    for story, key in zip(stories, keys, strict=True):
        chosen = choose(story, threshold)
        records, gold = to_records(story, chosen), list(key.answers.records.values())
        correct = align(story.schema, records, gold, date=key.date).correct
        for record, fills in zip(records, chosen.values(), strict=True):
            for (slot, index, _), fill in zip(record.items(), fills, strict=True):
                found[fill] = (record.id, slot, index) in correct
    return found
