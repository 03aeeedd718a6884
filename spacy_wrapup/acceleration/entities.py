"""spaCy's `ner`, for all the tokens of a batch at once."""

from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_wrapup.acceleration.batches import attributes, by_doc
from spacy_wrapup.acceleration.transitions import MoveScorer, is_plain, set_parses

# The next token and, in an entity, the entity's first and latest token.
_FEATURES = 3
# Every possible entity is followed to its end, so very long ones would take quadratic time.
_LONGEST_ENTITY = 50
_INSIDE, _OUTSIDE, _BEGINS = 1, 2, 3


def set_entities(ner: Any, docs: list[Doc]) -> bool:
    """spaCy moves token by token, and spends most of that time on checking which moves are valid.

    Outside an entity a move depends on its token alone, so all tokens are decided at once, and
    then all the entities that they would open are followed together.
    """
    if not is_plain(ner):
        return False
    has_entities = any(doc.has_annotation("ENT_IOB") for doc in docs)
    if has_entities or ner.model.get_ref("lower").get_dim("nF") != _FEATURES:
        return set_parses(ner, docs)
    score = MoveScorer(ner.model, docs)
    names = [ner.moves.get_class_name(move) for move in range(ner.moves.n_moves)]
    kinds = np.array([name[0] if name[2:] or name == "O" else "" for name in names])
    is_space, opens_sentence = attributes(docs, ["IS_SPACE", "SENT_START"]).T
    doc_ends = np.cumsum([len(doc) for doc in docs])
    is_last = np.roll(opens_sentence == 1, -1)
    is_last[doc_ends - 1] = True

    absent = np.full(len(is_last), -1)
    scores = score(np.column_stack([np.arange(len(is_last)), absent, absent]))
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
        scores = score(np.column_stack([tokens, starts[unclosed], tokens - 1]))
        goes_on = scores[rows, inside[unclosed]] >= scores[rows, last[unclosed]]
        ends[unclosed] += 1
        unclosed = unclosed[goes_on & ~is_last[tokens]]
    return set_parses(ner, docs)


def _write_entities(docs: list[Doc], starts: list[int], ends: list[int], labels: list[str]) -> None:
    """Of the entities that could open, those that do not lie inside an earlier one."""
    rows = np.tile(np.array([_OUTSIDE, 0], dtype=np.uint64), (sum(map(len, docs)), 1))
    free = 0
    for start, end, label in zip(starts, ends, labels, strict=True):
        if start >= free:
            rows[start:end, 0], rows[start:end, 1] = _INSIDE, docs[0].vocab.strings[label]
            rows[start, 0], free = _BEGINS, end
    for doc, doc_rows in zip(docs, by_doc(docs, rows), strict=True):
        doc.from_array(["ENT_IOB", "ENT_TYPE"], doc_rows)
