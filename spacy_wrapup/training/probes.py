"""Cross-fits the probe on the reader's frozen states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.learners.folds import all_folds, leaving_out
from spacy_wrapup.learners.probe import Probe
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.training.gold.targets import Targets

PROBE_TEMPLATE = "states.v1"


class FittedProbes(NamedTuple):
    # By the fold that each leaves out.
    probes: dict[int, Probe]
    # Each document's log odds, from the probe that did not see it.
    log_odds: list[np.ndarray]


def fit_probes(
    interviews: Sequence[Interview], targets: Sequence[Targets], slots: int, folds: np.ndarray
) -> FittedProbes:
    describe, sizes = TEMPLATES[PROBE_TEMPLATE], [len(own.words) for own in targets]
    inputs = np.vstack([describe(own.states(), own.logits.values()) for own in interviews])
    labels = np.vstack([_labels(own, slots) for own in targets])
    width, word_folds = interviews[0].states().shape[1], np.repeat(folds, sizes)

    def fit(left_out: int) -> Probe:
        return Probe.fit(inputs, labels, np.flatnonzero(word_folds != left_out), width)

    probes = leaving_out(all_folds(folds), fit, "Learning from the reader")
    by_document = zip(np.split(inputs, np.cumsum(sizes)[:-1]), folds, strict=True)
    return FittedProbes(probes, [probes[fold].log_odds(own) for own, fold in by_document])


def _labels(targets: Targets, slots: int) -> np.ndarray:
    edges = np.zeros((2, len(targets.words), slots), dtype=np.int8)
    for (_, column), extents in targets.extents.items():
        for first, last in extents:
            edges[0, first, column] = edges[1, last, column] = 1
    return np.hstack([targets.words, *edges])
