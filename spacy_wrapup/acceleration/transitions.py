"""spaCy's `parser`, with its own states and moves but NumPy's arithmetic.

Its compiled loop multiplies with BLIS whatever the back end, which is half of its time.
"""

from functools import reduce
from types import SimpleNamespace
from typing import Any

import numpy as np
from spacy.ml.parser_model import ParserStepModel
from spacy.tokens import Doc
from thinc.api import NumpyOps

from spacy_wrapup.acceleration.encoding import token_vectors

# A move that training never saw is made only when no other is valid.
_UNSEEN = -1e30


def set_parses(parser: Any, docs: list[Doc]) -> bool:
    if not is_plain(parser):
        return False
    parser._ensure_labels_are_added(docs)
    score = MoveScorer(parser.model, docs)
    # All that `get_token_ids` reads of a step model, whose table takes 4 kB for each token.
    step: Any = SimpleNamespace(state2vec=SimpleNamespace(nF=score.features))
    states = unfinished = parser.moves.init_batch(docs)
    while unfinished:
        tokens = ParserStepModel.get_token_ids(step, unfinished)
        unfinished = parser.transition_states(unfinished, score(tokens))
    parser.set_annotations(docs, states)
    return True


def is_plain(parser: Any) -> bool:
    model = parser.model
    return (
        parser.cfg["beam_width"] == 1
        and isinstance(model.ops, NumpyOps)
        and model.name == "parser_model"
        and model.attrs["has_upper"]
        and [layer.name for layer in model.layers[0].layers[1:]] == ["list2array", "linear"]
        and [layer.name for layer in model.layers[1:]] == ["precomputable_affine", "linear"]
    )


class MoveScorer:
    """A state's features are the vectors of a few tokens, which go through a maxout."""

    def __init__(self, model: Any, docs: list[Doc]) -> None:
        tok2vec, lower, upper = model.layers
        vectors = tok2vec.layers[2].predict(np.vstack(token_vectors(tok2vec.layers[0], docs)))
        # The token -1, for a feature that is absent, has only one more input, weighted by `pad`.
        self.vectors = np.pad(vectors, (0, 1))
        self.vectors[-1, -1] = 1
        weights = np.concatenate([lower.get_param("W"), lower.get_param("pad")[0, ..., None]], -1)
        self.features, width, self.pieces, _ = weights.shape
        self.lower = weights.transpose(0, 3, 2, 1).reshape(-1, self.pieces * width)
        self.lower_bias = lower.get_param("b").T.ravel()
        self.upper, self.upper_bias = upper.get_param("W").T.copy(), upper.get_param("b").copy()
        self.upper_bias[list(model.attrs["unseen_classes"])] = _UNSEEN

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        """`tokens` has a row for each state, and a column for each feature."""
        hidden = self.vectors.take(tokens, axis=0).reshape(len(tokens), -1).dot(self.lower)
        hidden += self.lower_bias
        pieces = hidden.reshape(len(tokens), self.pieces, -1).swapaxes(0, 1)
        scores = reduce(np.maximum, pieces).dot(self.upper)
        scores += self.upper_bias
        return scores
