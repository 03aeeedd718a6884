"""Choosing which predicted record is which gold record, where pointers have a say.

Matching two graphs exactly is intractable, so pairs are settled from the surest outwards, and each
settled pair votes for its neighbours. The number of matching values is always the greatest.
Every matrix here is of predicted by gold records.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.records import Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.matching import best_pairs, sharing


def must_match_pointers(schema: Schema) -> list[Slot]:
    """Those that can keep two records apart, which a type with one record a document has not."""
    slots = (slot for slot in schema.slots() if slot.must_match and slot.is_pointer)
    return [slot for slot in slots if not schema.records[slot.record].per_document]


class Graph:
    """One side's records, by number: what they say, and where they point."""

    def __init__(self, schema: Schema, records: Sequence[Record]) -> None:
        numbers = {record.id: number for number, record in enumerate(records)}
        self.ids = np.array(list(numbers))
        self.contents = []
        # Where each record's values start and end in the text.
        self.edges: list[set[tuple[str, str, int | None]]] = [set() for _ in records]
        # Each pointer's slot (as a hash), its source and its target.
        pointers = []
        for number, record in enumerate(records):
            content = []
            for name, _, value in record.items():
                slot = schema.slot(record.type, name)
                if not slot.is_pointer:
                    content.append((name, fold(value.value)))
                    if value.start is not None:
                        edges = (slot.label, "start", value.start), (slot.label, "end", value.end)
                        self.edges[number].update(edges)
                elif value.value in numbers:
                    pointers.append((hash(slot.label), number, numbers[value.value]))
            self.contents.append((record.type, *sorted(content)))
        self.pointers = np.array(pointers, dtype=np.int64).reshape(-1, 3)
        self.slots, self.sources, self.targets = self.pointers.T
        self.must_match = [hash(slot.label) for slot in must_match_pointers(schema)]
        self.types = np.array([record.type for record in records])
        self.required = [not record.optional for record in records]
        # Which records hold nothing but pointers.
        self.bare = np.array([len(content) == 1 for content in self.contents])

    def shapes(self) -> np.ndarray:
        """A number for each record, equal where all that surrounds them looks the same."""
        shapes, kinds = list(map(hash, self.contents)), 0
        while kinds < (kinds := len(set(shapes))):
            near: list[list[tuple[int, int]]] = [[] for _ in shapes]
            for slot, source, target in self.pointers.tolist():
                near[source].append((slot, shapes[target]))
                near[target].append((-slot, shapes[source]))
            shapes = [hash((own, *sorted(more))) for own, more in zip(shapes, near, strict=True)]
        return np.array(shapes)

    def groups(self, among: np.ndarray) -> np.ndarray:
        """A number for each record, equal for those that are linked through these records."""
        kept = among[self.sources] & among[self.targets]
        links = np.ones(kept.sum()), (self.sources[kept], self.targets[kept])
        return connected_components(coo_array(links, shape=among.shape * 2), directed=False)[1]


class Pairing:
    """`values` counts what each pair shares; `allowed` is false where they clash."""

    def __init__(self, ours: Graph, theirs: Graph, values: np.ndarray, allowed: np.ndarray) -> None:
        self.ours, self.theirs, self.values = ours, theirs, values
        self.offsets = np.zeros_like(values)
        for row, column in sharing(ours.edges, theirs.edges):
            self.offsets[row, column] = len(ours.edges[row] & theirs.edges[column])
        self.required = np.broadcast_to(theirs.required, values.shape)
        self.both_bare = ours.bare[:, None] & theirs.bare
        allowed = allowed & (ours.types[:, None] == theirs.types)
        self.possible = allowed & ((values > 0) | ours.bare[:, None] | theirs.bare)
        # For every two pointers of one slot: the pair of their sources, and that of their targets.
        one, other = np.nonzero(ours.slots[:, None] == theirs.slots)
        sources = ours.sources[one] * values.shape[1] + theirs.sources[other]
        targets = ours.targets[one] * values.shape[1] + theirs.targets[other]
        possible = self.possible.reshape(-1)
        for slot in ours.must_match:
            own = ours.slots[one] == slot
            possible[np.setdiff1d(sources[own], sources[own & possible[targets]])] = False
        kept = possible[sources] & possible[targets]
        self.sources, self.targets = sources[kept], targets[kept]
        # Which pairs have a reason to be aligned, whatever their neighbours.
        self.eligible = values > 0

    def solve(self) -> np.ndarray:
        """True for each aligned pair."""
        chosen, aligned = self._propose(np.zeros_like(self.possible), self.possible, self.required)
        if not len(self.sources):
            return chosen
        tied = self._open(aligned)
        aligned = self._grow(aligned)
        # Pair the ties of each type anew, with every vote in, while more pointers come right.
        before = -1
        while before < (before := self._right_pointers(aligned)):
            for name in np.unique(self.ours.types[tied.any(axis=1)]):
                again = tied & (self.ours.types == name)[:, None]
                other = aligned & ~again | self._propose(aligned, again, self.required)[0]
                aligned = max(aligned, other, key=self._right_pointers)
        return aligned

    def _grow(self, aligned: np.ndarray) -> np.ndarray:
        hints = None
        while (open_ := self._open(aligned)).any():
            chosen, sure = self._propose(aligned, open_, self.required if hints is None else hints)
            if sure.any():
                # Records that hold only pointers wait for as many votes as they can get.
                with_values = sure & (self.values > 0)
                aligned |= with_values if with_values.any() else sure
            elif not (linked := open_ & (self._votes(open_) > 0)).any():
                return aligned | chosen
            elif hints is None:
                hints = self._hints()
            elif (chosen & linked).any():
                aligned |= self._seeds(chosen & linked, open_, self._votes(aligned), hints)
            else:
                return aligned | chosen
        return aligned

    def _open(self, aligned: np.ndarray) -> np.ndarray:
        return self.possible & ~aligned.any(axis=1, keepdims=True) & ~aligned.any(axis=0)

    def _right_pointers(self, aligned: np.ndarray) -> int:
        return int((aligned.take(self.sources) & aligned.take(self.targets)).sum())

    def _count(self, pairs: np.ndarray) -> np.ndarray:
        return np.bincount(pairs, minlength=self.values.size).reshape(self.values.shape)

    def _votes(self, aligned: np.ndarray) -> np.ndarray:
        """How many pointers to and from the aligned pairs each pair would make right."""
        ends = self.sources[aligned.take(self.targets)], self.targets[aligned.take(self.sources)]
        return self._count(np.concatenate(ends))

    def _propose(
        self, aligned: np.ndarray, among: np.ndarray, hints: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best of these pairs, and those of the best that have no equal rival."""
        chosen, sure = np.zeros_like(among), np.zeros_like(among)
        block = np.ix_(among.any(axis=1), among.any(axis=0))
        votes = self._votes(aligned)
        # Being pointed at is not enough for a record with values, or any target would do.
        pointing = self._count(self.sources[aligned.take(self.targets)]) > 0
        eligible = (among & (self.eligible | pointing | self.both_bare & (votes > 0)))[block]
        if eligible.any():
            evidence = in_order(self.values[block], self.offsets[block], votes[block]) * eligible
            chosen[block] = best_pairs(in_order(evidence, hints[block]) * eligible)
            tops = (evidence == evidence.max(axis, keepdims=True) for axis in (0, 1))
            alone = [top & (top.sum(axis, keepdims=True) == 1) for axis, top in enumerate(tops)]
            sure[block] = chosen[block] & alone[0] & alone[1]
        return chosen, sure

    def _hints(self) -> np.ndarray:
        """Among twins, prefer like surroundings, and then neighbours that may be paired."""
        alike = self.ours.shapes()[:, None] == self.theirs.shapes()
        # A cycle of records that hold only pointers has no other place to start from.
        self.eligible |= alike
        promise = self._votes(self.possible)
        same_id = alike & (self.ours.ids[:, None] == self.theirs.ids)
        # Each term only breaks the ties of those before it.
        return 4 * np.where(alike, promise.max() + 1, promise) + 2 * same_id + self.required

    def _seeds(
        self, pairs: np.ndarray, open_: np.ndarray, votes: np.ndarray, hints: np.ndarray
    ) -> np.ndarray:
        """The likeliest pair of each group of linked open records. Its votes place the rest."""
        seeds = np.zeros_like(pairs)
        ours, theirs = self.ours.groups(open_.max(axis=1)), self.theirs.groups(open_.max(axis=0))
        taken: set[int] = set()
        for row, column in np.argwhere(pairs)[np.lexsort((-hints[pairs], -votes[pairs]))]:
            if taken.isdisjoint(groups := (ours[row], -1 - theirs[column])):
                seeds[row, column] = True
                taken.update(groups)
        return seeds


def in_order(*criteria: np.ndarray) -> np.ndarray:
    """Weights under which each criterion only breaks the ties of those before it."""
    weights = criteria[-1].astype(float)
    for criterion in reversed(criteria[:-1]):
        weights += criterion * (weights.max(axis=1).sum() + 1)
    return weights
