"""spaCy's `tok2vec` and `ner`, run with their own weights but without repeated work.

Each returns False, having changed nothing, for a model or a batch that it does not know.
"""

from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import NumpyOps

# Few enough for a layer's arrays to stay in the processor's cache.
_TOKENS_AT_ONCE = 2_000
# With ORTH, NORM and SPACY, these follow from the token alone.
_OWN_ATTRIBUTES = {"ORTH", "NORM", "SPACY", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}
_TOKENWISE_LAYERS = {
    *("extract_features", "ints-getitem", "hashembed", "static_vectors"),
    *("list2ragged", "ragged2list", "maxout", "layernorm", "dropout"),
}
# Every possible entity is followed to its end, so very long ones would take quadratic time.
_LONGEST_ENTITY = 50
_INSIDE, _OUTSIDE, _BEGINS = 1, 2, 3


def set_tensors(tok2vec: Any, docs: list[Doc]) -> bool:
    if not _embeds_tokens_alone(tok2vec.model):
        return False
    tok2vec.set_annotations(docs, _token_vectors(tok2vec.model, docs))
    return True


def _embeds_tokens_alone(model: Any) -> bool:
    if not (isinstance(model.ops, NumpyOps) and {"embed", "encode"} <= set(model.ref_names)):
        return False
    nodes = list(model.get_ref("embed").walk())
    columns = [node.attrs["columns"] for node in nodes if node.name == "extract_features"]
    leaves = {node.name for node in nodes if not node.layers}
    return len(columns) == 1 and set(columns[0]) <= _OWN_ATTRIBUTES and leaves <= _TOKENWISE_LAYERS


def _token_vectors(model: Any, docs: list[Doc]) -> list[np.ndarray]:
    """Embedding is two fifths of the work, and is done once for each distinct token."""
    rows = np.vstack([doc.to_array(["ORTH", "NORM", "SPACY"]) for doc in docs])
    numbers: dict[tuple[int, ...], int] = {}
    places = np.array([numbers.setdefault(row, len(numbers)) for row in map(tuple, rows.tolist())])
    orths, norms, spaces = np.array(list(numbers), dtype=np.uint64).T
    distinct = Doc(docs[0].vocab, words=orths.tolist(), spaces=spaces.astype(bool).tolist())
    distinct.from_array(["NORM"], norms)
    [embedded] = model.get_ref("embed").predict([distinct])

    groups: list[list[np.ndarray]] = []
    size = _TOKENS_AT_ONCE
    for doc_places in np.split(places, np.cumsum([len(doc) for doc in docs])[:-1]):
        if size >= _TOKENS_AT_ONCE:
            groups.append([])
            size = 0
        groups[-1].append(embedded[doc_places])
        size += len(doc_places)
    return list(chain.from_iterable(map(model.get_ref("encode").predict, groups)))


def set_entities(ner: Any, docs: list[Doc]) -> bool:
    """spaCy moves token by token, and spends most of that time on checking which moves are valid.

    Outside an entity a move depends on its token alone, so all tokens are decided at once, and
    then all the entities that they would open are followed together.
    """
    if not _is_plain_recognizer(ner) or any(doc.has_annotation("ENT_IOB") for doc in docs):
        return False
    score = _MoveScorer(ner, docs)
    names = [ner.moves.get_class_name(move) for move in range(ner.moves.n_moves)]
    kinds = np.array([name[0] if name[2:] or name == "O" else "" for name in names])
    is_space, opens_sentence = np.vstack([d.to_array(["IS_SPACE", "SENT_START"]) for d in docs]).T
    doc_ends = np.cumsum([len(doc) for doc in docs])
    is_last = np.roll(opens_sentence == 1, -1)
    is_last[doc_ends - 1] = True

    scores = score(np.arange(len(is_last)))
    scores[:, ~np.isin(kinds, ["B", "U", "O"])] = -np.inf
    scores[np.ix_(is_space == 1, kinds != "O")] = -np.inf
    scores[np.ix_(is_last, kinds == "B")] = -np.inf
    moves = scores.argmax(axis=1)
    starts = np.flatnonzero(kinds[moves] != "O")
    labels = [names[move][2:] for move in moves[starts]]
    number = {name: move for move, name in enumerate(names)}
    inside, last = (np.array([number[f"{kind}-{x}"] for x in labels], int) for kind in "IL")

    ends = starts + 1
    unclosed = np.flatnonzero(kinds[moves[starts]] == "B")
    for _ in range(_LONGEST_ENTITY):
        if not len(unclosed):
            _write_entities(docs, starts.tolist(), ends.tolist(), labels)
            return True
        tokens, rows = ends[unclosed], np.arange(len(unclosed))
        scores = score(tokens, starts[unclosed])
        goes_on = scores[rows, inside[unclosed]] >= scores[rows, last[unclosed]]
        ends[unclosed] += 1
        unclosed = unclosed[goes_on & ~is_last[tokens]]
    return False


def _is_plain_recognizer(ner: Any) -> bool:
    return (
        ner.cfg["beam_width"] == 1
        and ner.model.name == "parser_model"
        and ner.model.attrs["has_upper"]
        and ner.model.get_ref("lower").get_dim("nF") == 3
        and _embeds_tokens_alone(ner.model.get_ref("tok2vec").layers[0])
    )


class _MoveScorer:
    """A state's features are its token and, in an entity, the entity's first and latest token."""

    def __init__(self, ner: Any, docs: list[Doc]) -> None:
        tok2vec, self.lower, self.upper = ner.model.layers
        vectors: Any = _token_vectors(tok2vec.layers[0], docs)
        for layer in tok2vec.layers[1:]:
            vectors = layer.predict(vectors)
        table = self.lower.predict(vectors)
        self.absent, self.table = table[0], table[1:]
        self.unseen = list(ner.model.attrs["unseen_classes"])

    def __call__(self, tokens: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        hidden = self.table[tokens, 0]
        hidden += self.absent[1] if starts is None else self.table[starts, 1]
        hidden += self.absent[2] if starts is None else self.table[tokens - 1, 2]
        hidden += self.lower.get_param("b")
        scores = self.upper.predict(self.lower.ops.maxout(hidden)[0])
        scores[:, self.unseen] = scores.min()
        return scores


def _write_entities(docs: list[Doc], starts: list[int], ends: list[int], labels: list[str]) -> None:
    """Of the entities that could open, those that do not lie inside an earlier one."""
    doc_ends = np.cumsum([len(doc) for doc in docs])
    rows = np.tile(np.array([_OUTSIDE, 0], dtype=np.uint64), (doc_ends[-1], 1))
    free = 0
    for start, end, label in zip(starts, ends, labels, strict=True):
        if start >= free:
            rows[start:end, 0], rows[start:end, 1] = _INSIDE, docs[0].vocab.strings[label]
            rows[start, 0], free = _BEGINS, end
    for doc, doc_rows in zip(docs, np.split(rows, doc_ends[:-1]), strict=True):
        doc.from_array(["ENT_IOB", "ENT_TYPE"], doc_rows)  # type: ignore[arg-type]
