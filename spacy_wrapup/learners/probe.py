"""A linear probe: logistic regression on the reader's frozen states, for several labels at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from spacy_wrapup.learners.linear import base_log_odds

# The L2 penalty for states of unit length, and the steps after which little changes.
_PENALTY, _STEPS = 0.02, 30
# What a logit of the reader's is beside those states.
_LOGIT_SCALE = 0.06
# More words with no label cost time and teach no more.
_MOST_OTHERS = 40_000


@dataclass
class Probe:
    # A row for each state, and then for each of the reader's logits.
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, inputs: np.ndarray, labels: np.ndarray, rows: np.ndarray, width: int) -> "Probe":
        """From these rows, whose first `width` inputs are states. A label of -1 is ignored."""
        from scipy.optimize import minimize

        is_positive = (labels[rows] == 1).any(axis=1)
        others = np.random.default_rng(0).permutation(rows[~is_positive])
        chosen = np.concatenate([rows[is_positive], others[:_MOST_OTHERS]])
        counts = np.ones((len(chosen), 1), dtype=np.float32)
        counts[is_positive.sum() :] = max(len(others) / _MOST_OTHERS, 1)
        table, wanted = inputs[chosen].astype(np.float32), labels[chosen]
        counts, wanted = counts * (wanted >= 0), wanted == 1
        bias = np.array([base_log_odds(own[own >= 0]) for own in labels[rows].T], np.float32)
        if not len(chosen):
            return cls(np.zeros((inputs.shape[1], len(bias)), np.float32), bias)
        means, scales = table.mean(axis=0), np.full(table.shape[1], _LOGIT_SCALE, np.float32)
        table -= means
        scales[:width] = 1 / (np.sqrt(np.square(table[:, :width]).mean(axis=0) * width) + 1e-6)
        table *= scales

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            both = flat.reshape(-1, len(bias)).astype(np.float32)
            log_odds = table @ both[1:] + both[0] + bias
            errors = (expit(log_odds) - wanted) * counts
            total = ((np.logaddexp(0, log_odds) - wanted * log_odds) * counts).sum(dtype=float)
            gradient = np.vstack([errors.sum(axis=0), table.T @ errors + _PENALTY * both[1:]])
            return total + _PENALTY / 2 * np.square(both[1:]).sum(), gradient.ravel().astype(float)

        start = np.zeros((table.shape[1] + 1) * len(bias))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
        both = found.x.reshape(-1, len(bias)).astype(np.float32)
        weights = both[1:] * scales[:, None]
        return cls(weights, bias + both[0] - means @ weights)

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights + self.bias
