"""Sparse logistic regression."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit

# Part of every saved model.
HASH_BITS = 21
# Beyond both of these, more negatives cost time and teach no more.
_FEWEST_NEGATIVES_KEPT, _NEGATIVES_PER_POSITIVE = 20_000, 15
# A feature needs about this many examples before its ratio of counts is believed.
_PRIOR_COUNT = 10


def base_log_odds(labels: np.ndarray) -> float:
    positives = float(labels.sum())
    return float(np.log((positives + 0.5) / (len(labels) - positives + 0.5)))


def fit_logistic(rows: csr_matrix, labels: np.ndarray, strength: float) -> tuple[np.ndarray, float]:
    """Weights and a bias. With one class or no features, only the base rate is learned."""
    from sklearn.linear_model import LogisticRegression

    if len(np.unique(labels)) < 2 or not rows.nnz:
        return np.zeros(rows.shape[1]), base_log_odds(labels)
    # The primal solver draws no random numbers, so fits in parallel threads are repeatable.
    model = LogisticRegression(
        C=strength, solver="liblinear", tol=3e-3, intercept_scaling=5, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit(rows, labels)
    return model.coef_[0], float(model.intercept_[0])


def fit_blend(
    log_odds: np.ndarray, labels: np.ndarray, usual: tuple[float, float], pull: float
) -> list[float]:
    """Two weights and a bias for the least log loss, drawn towards the usual weights."""
    from scipy.optimize import minimize

    inputs, start = np.column_stack([log_odds, np.ones(len(labels))]), np.array([*usual, 0.0])

    def loss(blend: np.ndarray) -> tuple[float, np.ndarray]:
        blended, drift = inputs @ blend, blend - start
        total = (np.logaddexp(0, blended) - labels * blended).sum() + pull * drift @ drift
        return total, (expit(blended) - labels) @ inputs + 2 * pull * drift

    return minimize(loss, start, jac=True, bounds=[(0, 2), (0, 2), (-2, 2)]).x.tolist()


def binary_rows(features: np.ndarray) -> csr_matrix:
    """A matrix from the same number of hashed features for each row. Zero is no feature."""
    count, width = features.shape
    flat = features.ravel()
    return csr_matrix(
        ((flat != 0).astype(np.float32), flat, np.arange(count + 1) * width),
        shape=(count, 1 << HASH_BITS),
    )


@dataclass
class HashedLinear:
    """A logistic scorer for each of several labels, over the same hashed features."""

    features: np.ndarray
    # A row for each of the features, after a row of zeros for all others.
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls, rows: csr_matrix, labels: np.ndarray, strength: float, emphasis: float = 0.0
    ) -> "HashedLinear":
        """`labels` has a column a scorer, holding 1, 0, or -1 for rows that it should ignore.

        `strength` is the inverse of the L2 penalty. With `emphasis`, features that are telling on
        their own are penalised less, as in the NBSVM of Wang and Manning (2012).
        """
        counts = np.bincount(rows.indices[rows.data != 0], minlength=1 << HASH_BITS)
        features = np.flatnonzero(counts > 1).astype(np.int32)
        weights = np.zeros((len(features) + 1, labels.shape[1]), dtype=np.float32)
        model = cls(features, weights, np.zeros(labels.shape[1], dtype=np.float32))
        rows = rows[:, features]
        present = rows.sign().T
        for column, wanted in enumerate(labels.T):
            scales = np.abs(_log_count_ratios(present, wanted)) ** emphasis
            chosen, share = sample_negatives(wanted, _NEGATIVES_PER_POSITIVE)
            scaled = rows[chosen]
            scaled.data *= scales[scaled.indices]
            fitted, bias = fit_logistic(scaled, wanted[chosen], strength)
            weights[1:, column], model.bias[column] = fitted * scales, bias + np.log(share)
        return model

    @cached_property
    def _row_of(self) -> np.ndarray:
        table = np.zeros(1 << HASH_BITS, dtype=np.int32)
        table[self.features] = np.arange(1, len(self.features) + 1)
        return table

    def weights_of(self, features: np.ndarray) -> np.ndarray:
        return self.weights.take(self._row_of.take(features), axis=0)

    def log_odds(self, rows: csr_matrix) -> np.ndarray:
        shape = rows.shape[0], len(self.weights)
        known = csr_matrix((rows.data, self._row_of.take(rows.indices), rows.indptr), shape=shape)
        return known @ self.weights + self.bias


def _log_count_ratios(present: csr_matrix, labels: np.ndarray) -> np.ndarray:
    """How much likelier each feature is in a positive row than in a negative one."""
    classes = np.column_stack([labels == 1, labels == 0]).astype(np.float32)
    sizes = classes.sum(axis=0) + 1
    rates = (present @ classes) / sizes + _PRIOR_COUNT / sizes.sum()
    return np.log(rates[:, 0] / rates[:, 1])


def sample_negatives(labels: np.ndarray, per_positive: int) -> tuple[np.ndarray, float]:
    """The rows to learn from, and the share of the negatives that is among them."""
    positives, negatives = np.flatnonzero(labels == 1), np.flatnonzero(labels == 0)
    most = max(_FEWEST_NEGATIVES_KEPT, per_positive * len(positives))
    kept = np.random.default_rng(0).permutation(negatives)[:most]
    return np.sort(np.concatenate([positives, kept])), (len(kept) + 1) / (len(negatives) + 1)
