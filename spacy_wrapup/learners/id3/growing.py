"""Growing one tree by information gain (Quinlan 1986), from sparse counts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import xlogy

from spacy_wrapup.learners.id3.table import BranchTable
from spacy_wrapup.learners.id3.tree import Branch, Node, Split

# Sparse features split off a few instances each, so time would be quadratic without a limit.
MAX_DEPTH = 200
# Less than this is rounding error.
MIN_GAIN = 1e-7


class Grower:
    def __init__(self, table: BranchTable) -> None:
        self.table = table
        sizes = np.arange(len(table.labels) + 1)
        self._n_log_n = xlogy(sizes, sizes)

    def grow(self, training: np.ndarray, levels: Sequence[int]) -> tuple[Node, np.ndarray]:
        """The tree of the rows where `training` is true, at the first of some ascending levels.

        With it comes the share where each other row would halt, at each pruning level.
        """
        table = self.table
        root = Node.counted(*table.tally(training))
        shares = np.full((len(training), len(levels)), root.share)
        # Nodes, with their depth, their rows and, where they are known already, their counts.
        stack: list[tuple[Node, int, np.ndarray, Any]] = [(root, 0, np.arange(len(training)), None)]
        while stack:
            node, depth, rows, counts = stack.pop()
            if not (
                node.positives and node.negatives and node.size >= levels[0] and depth < MAX_DEPTH
            ):
                continue
            counts = table.count(rows[training[rows]]) if counts is None else counts
            if (column := self._best_column(node, counts)) is None:
                continue
            reached = sum(level <= node.size for level in levels)
            for child, part, others in self._split(node, column, rows, training):
                shares[part[~training[part]], :reached] = child.share
                # Counting the few rows that leave is cheaper than counting those that stay.
                left = counts - table.count(others) if 2 * child.size > node.size else None
                stack.append((child, depth + 1, part, left))
        return root, shares[~training]

    def _disorder(self, counts: np.ndarray) -> np.ndarray:
        """Each group's entropy times its size, from its negatives and its positives."""
        negatives, positives = counts
        n_log_n = self._n_log_n
        return n_log_n[negatives + positives] - n_log_n[positives] - n_log_n[negatives]

    def _best_column(self, node: Node, counts: np.ndarray) -> int | None:
        """A column of the feature with most gain. For a score, the last one below the cut."""
        table, whole = self.table, np.array([[node.negatives], [node.positives]])
        columns = np.flatnonzero(counts[0] + counts[1] >= table.least)
        if not len(columns):
            return None
        counts = counts.take(columns, axis=1)
        features = table.feature_of[columns]
        starts = np.flatnonzero(np.append(True, features[1:] != features[:-1]))
        lengths = np.append(starts[1:], len(columns)) - starts
        present = np.add.reduceat(counts, starts, axis=1)
        # A class has a branch for each value, and a score one on either side of the cut.
        left = np.add.reduceat(self._disorder(counts), starts).repeat(lengths)
        scores = np.s_[columns.searchsorted(table.first_score) :]
        own = starts.searchsorted(np.arange(len(columns))[scores], side="right") - 1
        above = present.cumsum(axis=1)[:, own] - counts.cumsum(axis=1)[:, scores]
        left[scores] = self._disorder(present[:, own] - above) + self._disorder(above)
        left += self._disorder(whole - present).repeat(lengths)
        best = left.argmin()
        return int(columns[best]) if self._disorder(whole)[0] - left[best] > MIN_GAIN else None

    def _split(
        self, node: Node, column: int, rows: np.ndarray, training: np.ndarray
    ) -> Iterator[tuple[Node, np.ndarray, np.ndarray]]:
        """Split the node: each child, with all its rows and with its siblings' training rows."""
        table = self.table
        node.split = split = table.splits[table.feature_of[column]]
        taken = table.columns(table.feature_of[column])[rows]
        branches: Sequence[Branch] = table.branches
        if column >= table.first_score:
            # The last range has no upper end: cutting there only asks whether there is a score.
            cuts = (*split.cuts, np.finfo(float).max)
            node.split = Split(split.feature, (float(cuts[int(branches[column] or 0)]),))
            taken, branches = np.where(taken < 0, -1, taken > column), (0, 1)
        trains = training[rows]
        for code in sorted(np.unique(taken[trains]).tolist(), key=lambda code: code < 0):
            here = taken == code
            child = Node.counted(*table.tally(rows[here & trains]), node.share)
            node.children[None if code < 0 else branches[code]] = child
            yield child, rows[here], rows[trains & ~here]
