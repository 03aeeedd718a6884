"""spaCy's `tok2vec`, run with its own weights but with less arithmetic."""

from typing import Any

import numpy as np
from spacy import attrs
from spacy.tokens import Doc
from thinc.api import NumpyOps

from spacy_wrapup.acceleration.batches import attributes, by_doc

# With ORTH, NORM and SPACY, these follow from the token alone.
_OWN_ATTRIBUTES = {"ORTH", "NORM", "SPACY", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}
_TOKENWISE_LAYERS = {
    *("extract_features", "ints-getitem", "hashembed", "static_vectors"),
    *("list2ragged", "ragged2list", "maxout", "layernorm", "dropout"),
}
# Any large odd number mixes spaCy's hashes into one that is as unlikely to collide as they are.
_MIXERS = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, 4, dtype=np.uint64)
_WINDOW_LAYER = "residual(expand_window>>maxout>>layernorm>>dropout)"
# Few enough for a layer's arrays to stay in the processor's cache.
_TOKENS_AT_ONCE = 504
# What Thinc's layer norm adds to a variance.
_EPSILON = 1e-8
# Padding gets only the bias, so layer norm would magnify its rounding errors in a barely
# trained model. Those of spaCy's English pipelines have 0.07 or more.
_LEAST_BIAS_SPREAD = 0.01

# Winograd's F(4, 3) convolves a tile of four tokens with six products in place of twelve:
# outputs = _OUTPUTS @ ((_WEIGHTS @ window) * (_INPUTS @ the tile and its two neighbours)).
_TILE = 4
_INPUTS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    "f",
)
_WEIGHTS = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_OUTPUTS = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], "f"
)


def set_tensors(tok2vec: Any, docs: list[Doc]) -> bool:
    if not _embeds_tokens_alone(tok2vec.model, docs):
        return False
    tok2vec.set_annotations(docs, token_vectors(tok2vec.model, docs))
    return True


def token_vectors(model: Any, docs: list[Doc]) -> list[np.ndarray]:
    """What `model.predict` gives, whatever its architecture."""
    if not _embeds_tokens_alone(model, docs):
        return model.predict(docs)
    embed, encode = model.layers
    rows = attributes(docs, ["ORTH", "NORM", "SPACY"])
    _, firsts, which = np.unique(rows @ _MIXERS, return_index=True, return_inverse=True)
    orths, norms, spaces = rows[firsts].T
    words = Doc(docs[0].vocab, words=orths.tolist(), spaces=spaces.astype(bool).tolist())
    [embedded] = embed.predict([words.from_array(["NORM"], norms.copy())])
    vectors = by_doc(docs, embedded[which])
    # Transforming the weights does not pay for a few tokens.
    if len(rows) < _TOKENS_AT_ONCE or not _is_window_encoder(encode):
        return encode.predict(vectors)
    return _encode(encode, vectors)


def _embeds_tokens_alone(model: Any, docs: list[Doc]) -> bool:
    parts = [model.maybe_get_ref(name) for name in ("embed", "encode") if name in model.ref_names]
    if not (isinstance(model.ops, NumpyOps) and len(parts) == 2 and model.layers == parts):
        return False
    nodes = list(parts[0].walk())
    columns = [node.attrs["columns"] for node in nodes if node.name == "extract_features"]
    return (
        len(columns) == 1
        and set(columns[0]) <= _OWN_ATTRIBUTES
        and {node.name for node in nodes if not node.layers} <= _TOKENWISE_LAYERS
        and getattr(docs[0].vocab.vectors, "attr", None) in (attrs.ORTH, attrs.LOWER, attrs.NORM)
    )


def _is_window_encoder(encode: Any) -> bool:
    """`spacy.MaxoutWindowEncoder.v2`, looking one token to each side."""
    windows = [node.attrs["window_size"] for node in _nodes(encode, "expand_window")]
    return (
        encode.name == f"with_array({'>>'.join([_WINDOW_LAYER] * len(windows))})"
        and set(windows) == {1}
        and encode.attrs["pad"] == len(windows)
        and _nodes(encode, "maxout")[0].get_param("b").max(axis=1).std() > _LEAST_BIAS_SPREAD
    )


def _nodes(model: Any, name: str) -> list[Any]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def _encode(encode: Any, vectors: list[np.ndarray]) -> list[np.ndarray]:
    layers = list(map(_WindowLayer, _nodes(encode, "maxout"), _nodes(encode, "layernorm")))
    # A token's vector depends on one more neighbour with each layer, so blocks overlap by that.
    margin = len(layers)
    padded = encode.ops.flatten(vectors, pad=margin)
    encoded = np.empty_like(padded)
    for start in range(0, len(padded) - 2 * margin, _TOKENS_AT_ONCE):
        block = slice(start, start + _TOKENS_AT_ONCE + 2 * margin)
        encoded[block][margin:-margin] = _encode_block(layers, padded[block])[margin:-margin]
    return encode.ops.unflatten(encoded, np.array(list(map(len, vectors))), pad=margin)


def _encode_block(layers: list["_WindowLayer"], vectors: np.ndarray) -> np.ndarray:
    count, width = vectors.shape
    whole = np.vstack([vectors, np.zeros((-count % _TILE, width), "f")])
    # By place in the tile, feature and tile, so that every step runs along long rows.
    tiles = np.zeros((_TILE + 2, width, len(whole) // _TILE), "f")
    tiles[1:-1] = whole.reshape(-1, _TILE, width).transpose(1, 2, 0)
    for layer in layers:
        tiles[0, :, 1:], tiles[-1, :, :-1] = tiles[-2, :, :-1], tiles[1, :, 1:]
        tiles[1:-1] += layer(tiles)
    return tiles[1:-1].transpose(2, 0, 1).reshape(-1, width)[:count]


class _WindowLayer:
    """A maxout over three tokens, and its layer norm."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        width, pieces, _ = maxout.get_param("W").shape
        window = maxout.get_param("W").reshape(width, pieces, 3, width).transpose(2, 1, 0, 3)
        self.weights = np.tensordot(_WEIGHTS.astype("f"), window, 1).reshape(
            len(_WEIGHTS), -1, width
        )
        self.bias = maxout.get_param("b").T.reshape(-1, 1)
        self.scale, self.shift = norm.get_param("G")[:, None], norm.get_param("b")[:, None]
        self.mean = np.full((1, width), 1 / width, "f")

    def __call__(self, tiles: np.ndarray) -> np.ndarray:
        products = self.weights @ (_INPUTS @ tiles.reshape(len(tiles), -1)).reshape(tiles.shape)
        # Each output takes this product once.
        products[1] += self.bias
        pieces = _OUTPUTS @ products.reshape(len(products), -1)
        best = pieces.reshape(_TILE, -1, *tiles.shape[1:]).max(axis=1)
        best -= self.mean @ best
        best /= np.sqrt(self.mean @ np.square(best) + _EPSILON)
        best *= self.scale
        best += self.shift
        return best
