"""What the probe sees of each word: the reader's states, and its logits for each question."""

from collections.abc import Iterable

import numpy as np
from scipy.special import logsumexp

from spacy_wrapup.features.templates import template

# Beyond this, a logit only says no more loudly.
_SUREST = 15


@template("states.v1")
def probe_inputs(states: np.ndarray, logits: Iterable[np.ndarray]) -> np.ndarray:
    """Each logit against "no answer", and against the document's other words."""
    both = (np.hstack([own, own - logsumexp(own, axis=0)]) for own in logits)
    return np.hstack([states, *(own.clip(-_SUREST, _SUREST) for own in both)], dtype=np.float16)
