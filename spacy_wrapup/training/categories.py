"""Fits the scorer of categories: ridge regression on each document's pieces of words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import vstack

from spacy_wrapup.features.texts import opening, stems
from spacy_wrapup.learners.linear import HASH_BITS, HashedLinear
from spacy_wrapup.mentions.categories import Categoriser, member_names, text_row
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.training.gold.located import Gold, seldom_several

_TEMPLATE = "text.v1"
# Rows have unit length, and from 0.3 to 1 the penalty makes little difference.
_PENALTY = 0.5
# These bound the saved weights, and the memory of the exact solver.
_MOST_WEIGHTS, _MOST_SOLVED_EXACTLY = 20_000_000, 3_000


def categorised_slots(golds: Sequence[Gold]) -> list[Slot]:
    """The closed slots that are told from whole documents. Keywords serve the others."""
    slots = []
    for name, definition in golds[0].schema.records.items():
        is_single = seldom_several(golds, name)
        for slot in (slot for slot in definition.slots.values() if slot.is_closed):
            is_free = not (slot.must_match or any(slot.values.values()))
            if definition.per_document or (is_single and is_free):
                slots.append(slot)
    return slots


def fit_categoriser(
    slots: list[Slot], golds: Sequence[Gold], texts: list[str]
) -> Categoriser | None:
    from sklearn.linear_model import Ridge

    if not slots or not texts:
        return None
    counts = np.zeros(1 << HASH_BITS, dtype=np.int32)
    for text in texts:
        counts[text_row(_TEMPLATE, text, opening(text)).indices] += 1
    most = _MOST_WEIGHTS // sum(len(slot.values) for slot in slots)
    shared = np.flatnonzero(counts > 1)
    features = np.sort(shared[np.argsort(-counts[shared], kind="stable")[:most]]).astype(np.int32)
    rarity = np.zeros(len(counts), dtype=np.float32)
    rarity[features] = 1 + np.log((len(texts) + 1) / (counts[features] + 1))
    rows = vstack([text_row(_TEMPLATE, t, opening(t), rarity) for t in texts], "csr")[:, features]

    weights, biases = [], []
    for slot in slots:
        is_whole = golds[0].schema.records[slot.record].per_document
        has_record = [any(r.type == slot.record for r in gold.records.values()) for gold in golds]
        taught = np.flatnonzero(np.array(has_record) | is_whole)
        held = np.array([held_members(gold, slot) for gold in golds], np.float32)[taught]
        biases.append(held.sum(axis=0) / max(len(held), 1))
        weights.append(np.zeros((len(features) + 1, len(slot.values)), dtype=np.float32))
        if len(taught) and len(features):
            solver = "cholesky" if len(taught) <= _MOST_SOLVED_EXACTLY else "sparse_cg"
            ridge = Ridge(_PENALTY, fit_intercept=False, solver=solver)
            fitted = ridge.fit(rows[taught], held - biases[-1]).coef_
            weights[-1][1:] = fitted.reshape(len(slot.values), -1).T
    stated = Counter(stem for text in texts for stem in set(stems(text)))
    names = {s for slot in slots for own in member_names(slot) for name in own for s in name}
    return Categoriser(
        _TEMPLATE,
        [[slot.record, slot.name] for slot in slots],
        HashedLinear(features, np.hstack(weights), np.concatenate(biases)),
        rarity[features],
        {stem: float(np.log((len(texts) + 2) / (stated[stem] + 1))) for stem in sorted(names)},
    )


def held_members(gold: Gold, slot: Slot) -> list[bool]:
    records = (record for record in gold.records.values() if record.type == slot.record)
    held = {value.value for record in records for value in record.values(slot.name)}
    return [member in held for member in slot.values]
