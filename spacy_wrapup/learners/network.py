"""A network with one hidden layer, which scores several labels at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from spacy_wrapup.learners.linear import base_log_odds

# Small and heavily regularised, as it often has only some hundreds of positives.
_WIDTH, _DROPOUT = 160, 0.3
# A short schedule for Adam, which a tiny corpus repeats until it has made enough steps.
_BATCH, _EPOCHS, _FEWEST_STEPS, _LEARN_RATE = 256, 6, 200, 0.003
# More rows with no label cost time and teach no more.
_OTHERS_PER_POSITIVE = 15


@dataclass
class Network:
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @classmethod
    def fit(
        cls, inputs: np.ndarray, labels: np.ndarray, rows: np.ndarray, effort: int = 1
    ) -> "Network":
        """Learn from these rows. A label is 1, 0, or -1 where it should be ignored."""
        from thinc.api import Adam, Linear, NumpyOps, Relu

        # Thinc's own initialisers and dropout draw on NumPy's global generator.
        random = np.random.default_rng(0)

        def spread(ops: Any, shape: tuple[int, ...]) -> Any:
            return random.normal(0, 0.5 / np.sqrt(shape[1]), shape).astype(np.float32)

        def dropout(shape: tuple[int, ...]) -> np.ndarray:
            kept = random.integers(0, 256, shape, dtype=np.uint8) >= 256 * _DROPOUT
            return kept * np.float32(1 / (1 - _DROPOUT))

        first: Any = Relu(_WIDTH, inputs.shape[1], init_W=spread)
        second: Any = Linear(labels.shape[1], _WIDTH, init_W=spread)
        optimizer = Adam(_LEARN_RATE, L2=0.01, grad_clip=0, use_averages=False)
        for layer in (first, second):
            layer.ops = NumpyOps(use_blis=False)
            layer.initialize()
        # Each pass reads every row with a positive label, and a new sample of the many others.
        is_positive = (labels[rows] == 1).any(axis=1)
        positives, others = rows[is_positive], rows[~is_positive]
        most = _OTHERS_PER_POSITIVE * len(positives) + _BATCH

        def one_pass() -> np.ndarray:
            return random.permutation(np.append(positives, random.permutation(others)[:most]))

        sample = one_pass()
        sampled_odds = np.array([base_log_odds(c[c >= 0]) for c in labels[sample].T])
        second.get_param("b")[:] = sampled_odds
        size = min(_BATCH, len(sample))
        steps = max(_FEWEST_STEPS, effort * _EPOCHS * len(sample) // _BATCH) if size else 0
        passes = [one_pass() for _ in range(steps * size // max(len(sample), 1) + 1)]
        for step, batch in enumerate(np.concatenate(passes)[: steps * size].reshape(steps, size)):
            optimizer.learn_rate = _LEARN_RATE * (1 - step / steps)
            hidden, first_backward = first(inputs[batch] * dropout((size, inputs.shape[1])), True)
            kept = dropout(hidden.shape)
            log_odds, second_backward = second(hidden * kept, True)
            wanted = labels[batch]
            error = ((expit(log_odds) - wanted) * (wanted >= 0) / size).astype(np.float32)
            first_backward(second_backward(error) * kept)
            first.finish_update(optimizer)
            second.finish_update(optimizer)
        true_odds = np.array([base_log_odds(c[c >= 0]) for c in labels[rows].T])
        second.get_param("b")[:] += true_odds - sampled_odds
        return cls(*(layer.get_param(name) for layer in (first, second) for name in "Wb"))

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        hidden = np.maximum(inputs @ self.hidden.T + self.hidden_bias, 0)
        return hidden @ self.output.T + self.output_bias
