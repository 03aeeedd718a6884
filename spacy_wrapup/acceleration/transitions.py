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
    # All that `get_token_ids` reads of a step model, which would compute the table again.
    step: Any = SimpleNamespace(state2vec=SimpleNamespace(nF=len(score.features)))
    states = unfinished = parser.moves.init_batch(docs)
    while unfinished:
        tokens = ParserStepModel.get_token_ids(step, unfinished)
        unfinished = parser.transition_states(unfinished, score(tokens.T))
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
    """A state's features are a few tokens, each of which adds a row of a table to a maxout."""

    def __init__(self, model: Any, docs: list[Doc]) -> None:
        tok2vec, lower, upper = model.layers
        vectors = tok2vec.layers[2].predict(np.vstack(token_vectors(tok2vec.layers[0], docs)))
        features, width, pieces, inputs = lower.get_param("W").shape
        # The last row, which the token -1 finds, is for a feature that is absent.
        table = np.empty((len(vectors) + 1, features * pieces * width), "f")
        weights = lower.get_param("W").transpose(3, 0, 2, 1).reshape(inputs, -1)
        np.matmul(vectors, weights, out=table[:-1])
        table[-1] = lower.get_param("pad").swapaxes(2, 3).ravel()
        table[:, : pieces * width] += lower.get_param("b").T.ravel()
        self.table = table.reshape(-1, pieces, width)
        self.features = np.arange(features)[:, None]
        self.weights, self.bias = upper.get_param("W").T.copy(), upper.get_param("b").copy()
        self.bias[list(model.attrs["unseen_classes"])] = _UNSEEN

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        """`tokens` has a row for each feature, and a column for each state."""
        pieces = np.add.reduce(self.table.take(tokens * len(tokens) + self.features, axis=0))
        scores = reduce(np.maximum, pieces.swapaxes(0, 1)).dot(self.weights)
        scores += self.bias
        return scores
