"""Choosing which predicted record is which gold record, where pointers have a say.

Matching two graphs exactly is intractable, so pairs are settled from the surest outwards, and each
settled pair votes for its neighbours. The number of matching values is always the greatest.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.records import Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.matching import Pair, best_pairs

# A pointer slot's label, and whether it is followed forwards.
Way = tuple[str, bool]


class Graph:
    """One side's records, numbered, with the neighbours that each way leads to."""

    def __init__(self, schema: Schema, records: Sequence[Record]) -> None:
        self.records = records
        self.neighbours: list[dict[Way, list[int]]] = [defaultdict(list) for _ in records]
        self.content: list[tuple[str, ...]] = []
        numbers = {record.id: number for number, record in enumerate(records)}
        for number, record in enumerate(records):
            content = []
            for name, _, value in record.items():
                slot = schema.slot(record.type, name)
                if not slot.is_pointer:
                    content.append(f"{name}={fold(value.value)}")
                elif (target := numbers.get(value.value)) is not None:
                    self.neighbours[number][slot.label, True].append(target)
                    self.neighbours[target][slot.label, False].append(number)
            self.content.append(tuple(sorted(content)))
        self.bare = np.array([not content for content in self.content], dtype=bool)
        self.types = np.array([record.type for record in records])

    def shapes(self, rounds: int) -> np.ndarray:
        """A number for each record, equal for records whose surroundings look the same."""
        shapes = [hash((r.type, c)) for r, c in zip(self.records, self.content, strict=True)]
        for _ in range(rounds):
            shapes = [
                hash((shape, *sorted((way, shapes[n]) for way in near for n in near[way])))
                for shape, near in zip(shapes, self.neighbours, strict=True)
            ]
        return np.array(shapes)

    def remove_linked(self, number: int, others: set[int]) -> None:
        """Take a record out of `others`, with all that it is linked to through them."""
        waiting = [number]
        while waiting:
            if (number := waiting.pop()) in others:
                others.remove(number)
                waiting += (n for near in self.neighbours[number].values() for n in near)

    def touches(self, number: int, others: set[int]) -> bool:
        return any(n in others for near in self.neighbours[number].values() for n in near)


class Pairing:
    """`values` and `offsets` count what each pair shares; `allowed` is false where they clash."""

    # How many pointers away two records' surroundings are compared.
    REACH = 8

    def __init__(
        self,
        predicted: Graph,
        gold: Graph,
        values: np.ndarray,
        offsets: np.ndarray,
        allowed: np.ndarray,
    ) -> None:
        self.predicted, self.gold = predicted, gold
        self.values, self.offsets = values, offsets
        self.allowed = allowed & (predicted.types[:, None] == gold.types)
        self.eligible = self.allowed & (values > 0)
        self.possible = self.allowed & (self.eligible | predicted.bare[:, None] | gold.bare)
        self.votes = np.zeros_like(values)
        self.hints = np.zeros_like(values)
        self.hints[:, [not record.optional for record in gold.records]] = 1
        self.settled: list[Pair] = []

    def require(self, label: str) -> None:
        """Rule out pairs that both fill this pointer slot, with targets that cannot be the same."""
        way = (label, True)
        rows, columns = (
            [number for number, near in enumerate(graph.neighbours) if way in near]
            for graph in (self.predicted, self.gold)
        )
        block = np.ix_(rows, columns)
        agree = self._shared_ways(way, rows, columns) > 0
        for mask in (self.allowed, self.eligible, self.possible):
            mask[block] &= agree

    def solve(self) -> list[Pair]:
        self.rows = set(np.flatnonzero(self.possible.any(axis=1)).tolist())
        self.columns = set(np.flatnonzero(self.possible.any(axis=0)).tolist())
        if self.rows:
            self._settle(self._propose()[1])
        # What values and offsets leave open, by type.
        ties: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, graph, numbers in ((0, self.predicted, self.rows), (1, self.gold, self.columns)):
            for number in sorted(numbers):
                ties[graph.records[number].type][side].append(number)
        aligned = dict(self._grow())
        while better := next(
            filter(None, (self._better(aligned, *t) for t in ties.values())), None
        ):
            aligned = better
        return list(aligned.items())

    def _better(
        self, aligned: dict[int, int], rows: list[int], columns: list[int]
    ) -> dict[int, int] | None:
        """Pair these records anew, with every vote in, if that makes more pointers right."""
        if len(rows) * len(columns) <= 1:
            return None
        votes = np.zeros((len(rows), len(columns)), dtype=self.votes.dtype)
        places = {column: place for place, column in enumerate(columns)}
        for place, row in enumerate(rows):
            for (label, forwards), near in self.predicted.neighbours[row].items():
                for partner in (aligned[n] for n in near if n in aligned):
                    voted = self.gold.neighbours[partner].get((label, not forwards), ())
                    votes[place, [places[n] for n in voted if n in places]] += 1
        block = np.ix_(rows, columns)
        weights = in_order(self.values[block], self.offsets[block], votes) * self.eligible[block]
        other = {row: aligned[row] for row in aligned.keys() - set(rows)}
        other |= {rows[row]: columns[column] for row, column in best_pairs(weights)}
        return other if self._right_pointers(other) > self._right_pointers(aligned) else None

    def _right_pointers(self, aligned: dict[int, int]) -> int:
        return sum(
            aligned.get(target) in self.gold.neighbours[column].get(way, ())
            for row, column in aligned.items()
            for way, near in self.predicted.neighbours[row].items()
            if way[1]
            for target in near
        )

    def _grow(self) -> list[Pair]:
        hinted = False
        while self.rows and self.columns:
            pairs, sure = self._propose()
            if sure:
                # Records that hold only pointers wait for as many votes as they can get.
                self._settle([pair for pair in sure if self.values[pair]] or sure)
            elif not hinted and any(self.predicted.touches(row, self.rows) for row in self.rows):
                self._hint()
                hinted = True
            elif linked := [pair for pair in pairs if self._has_open_neighbours(pair)]:
                self._settle(self._seeds(linked))
            else:
                return self.settled + pairs
        return self.settled

    def _propose(self) -> tuple[list[Pair], list[Pair]]:
        """The best pairs among the open records, and those of them that have no equal rival."""
        rows, columns = sorted(self.rows), sorted(self.columns)
        block = np.ix_(rows, columns)
        eligible = self.eligible[block]
        evidence = in_order(self.values[block], self.offsets[block], self.votes[block]) * eligible
        chosen = best_pairs(in_order(evidence, self.hints[block]) * eligible)
        best = (evidence == evidence.max(axis=1)[:, None], evidence == evidence.max(axis=0))
        alone = best[0] & best[1] & (best[0].sum(axis=1) == 1)[:, None] & (best[1].sum(axis=0) == 1)
        return (
            [(rows[row], columns[column]) for row, column in chosen],
            [(rows[row], columns[column]) for row, column in chosen if alone[row, column]],
        )

    def _settle(self, pairs: list[Pair]) -> None:
        self.settled += pairs
        self.rows -= {row for row, _ in pairs}
        self.columns -= {column for _, column in pairs}
        for row, column in pairs:
            for way, near in self.predicted.neighbours[row].items():
                rows = [n for n in near if n in self.rows]
                columns = [
                    n for n in self.gold.neighbours[column].get(way, ()) if n in self.columns
                ]
                if rows and columns:
                    self._vote(rows, columns, they_point_here=not way[1])

    def _vote(self, rows: list[int], columns: list[int], *, they_point_here: bool) -> None:
        block = np.ix_(rows, columns)
        self.votes[block] += 1
        # Being pointed at is not enough for a record with values, or any target would do.
        either_or_both = np.logical_or if they_point_here else np.logical_and
        bare = either_or_both(self.predicted.bare[rows][:, None], self.gold.bare[columns])
        self.eligible[block] |= bare & self.allowed[block]

    def _has_open_neighbours(self, pair: Pair) -> bool:
        row, column = pair
        return self.predicted.touches(row, self.rows) and self.gold.touches(column, self.columns)

    def _seeds(self, pairs: list[Pair]) -> list[Pair]:
        """The likeliest pair of each group of linked open records. Its votes place the rest."""
        seeds: list[Pair] = []
        rows, columns = set(self.rows), set(self.columns)
        for row, column in sorted(pairs, key=lambda pair: (-self.votes[pair], -self.hints[pair])):
            if row in rows and column in columns:
                seeds.append((row, column))
                self.predicted.remove_linked(row, rows)
                self.gold.remove_linked(column, columns)
        return seeds

    def _hint(self) -> None:
        """Among twins, prefer the pairs whose neighbours may yet be paired."""
        rows, columns = sorted(self.rows), sorted(self.columns)
        for way in {way for row in rows for way in self.predicted.neighbours[row]}:
            ours = [row for row in rows if way in self.predicted.neighbours[row]]
            theirs = [column for column in columns if way in self.gold.neighbours[column]]
            self.hints[np.ix_(ours, theirs)] += 4 * self._shared_ways(way, ours, theirs)
        alike = self.predicted.shapes(self.REACH)[:, None] == self.gold.shapes(self.REACH)
        ids = [np.array([r.id for r in graph.records]) for graph in (self.predicted, self.gold)]
        self.hints += 4 * alike + 2 * (alike & (ids[0][:, None] == ids[1]))
        # A cycle of records that hold only pointers has no other place to start from.
        self.eligible |= alike & self.allowed

    def _shared_ways(self, way: Way, rows: list[int], columns: list[int]) -> np.ndarray:
        """For each pair, how many predicted neighbours along `way` could be one of the gold's."""
        if not rows or not columns:
            return np.zeros((len(rows), len(columns)), dtype=self.values.dtype)
        ours = [self.predicted.neighbours[row][way] for row in rows]
        theirs = [self.gold.neighbours[column][way] for column in columns]
        meets = self.possible[np.ix_(np.concatenate(ours), np.concatenate(theirs))]
        meets = np.logical_or.reduceat(meets, _starts(theirs), axis=1)
        return np.add.reduceat(meets, _starts(ours), axis=0, dtype=self.values.dtype)


def in_order(*criteria: np.ndarray) -> np.ndarray:
    """Weights under which each criterion only breaks the ties of those before it."""
    weights = criteria[-1].astype(float)
    for criterion in reversed(criteria[:-1]):
        weights += criterion * (weights.max(axis=1).sum() + 1)
    return weights


def _starts(groups: list[list[int]]) -> np.ndarray:
    return np.cumsum([0, *map(len, groups[:-1])])
