"""Growing one tree by information gain (Quinlan 1986), from sparse counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from spacy_wrapup.learners.id3.table import Counts, Table, runs
from spacy_wrapup.learners.id3.tree import Branch, Node, Question

# Sparse features split off a few instances each, so time would be quadratic without a limit.
MAX_DEPTH = 200
# Less than this is rounding error.
MIN_GAIN = 1e-7


class _Growing(NamedTuple):
    node: Node
    depth: int
    # The training rows come first, then those that are only sent along.
    rows: np.ndarray
    counts: Counts | None = None


class Grower:
    def __init__(self, table: Table) -> None:
        self.table = table
        sizes = np.arange(len(table.labels) + 1)
        self._n_log_n = xlogy(sizes, sizes)

    def grow(self, training: np.ndarray, pruning_level: int) -> Node:
        return self._grow(training, training[:0], [pruning_level])[0]

    def try_levels(
        self, training: np.ndarray, held_out: np.ndarray, levels: Sequence[int]
    ) -> np.ndarray:
        """The share where each held-out row halts, at each of the ascending pruning levels."""
        return self._grow(training, held_out, levels)[1][held_out]

    def _grow(
        self, training: np.ndarray, held_out: np.ndarray, levels: Sequence[int]
    ) -> tuple[Node, np.ndarray]:
        table = self.table
        positives = int(table.labels[training].sum())
        root = Node.counted(positives, len(training) - positives)
        shares = np.full((len(table.labels), len(levels)), root.share)

        def is_open(item: _Growing) -> bool:
            is_mixed = item.node.positives > 0 and item.node.negatives > 0
            return is_mixed and item.node.size >= levels[0] and item.depth < MAX_DEPTH

        stack = list(filter(is_open, [_Growing(root, 0, np.concatenate([training, held_out]))]))
        while stack:
            node, depth, rows, counts = stack.pop()
            counts = table.supported(counts or table.count(rows[: node.size]))
            if (column := self._best_column(node, counts)) is None:
                continue
            children = [
                _Growing(to, depth + 1, part) for to, part in self._split(node, rows, column)
            ]
            reached = sum(level <= node.size for level in levels)
            for child in children:
                if len(child.rows) > child.node.size:
                    shares[child.rows[child.node.size :], :reached] = child.node.share
            children.sort(key=lambda child: -child.node.size)
            if is_open(children[0]) and children[0].node.size > 0.7 * node.size:
                # Counting the few rows that leave is cheaper than counting those that stay.
                leaving = np.concatenate([child.rows[: child.node.size] for child in children[1:]])
                children[0] = children[0]._replace(counts=_subtract(counts, table.count(leaving)))
            stack += filter(is_open, children)
        return root, shares

    def _disorder(self, sizes: np.ndarray, positives: np.ndarray) -> np.ndarray:
        """Each group's entropy times its size."""
        return self._n_log_n[sizes] - self._n_log_n[positives] - self._n_log_n[sizes - positives]

    def _best_column(self, node: Node, counts: Counts) -> int | None:
        """A column of the feature with most gain. For a score, the last one below the cut."""
        columns, sizes, positives = counts
        if not len(columns):
            return None
        # A sparse feature has one column, and needs no grouping.
        dense, scores = columns.searchsorted(
            (self.table.first_dense_column, self.table.first_score_column)
        )
        left = self._disorder(sizes, positives)
        left[:dense] += self._disorder(
            node.size - sizes[:dense], node.positives - positives[:dense]
        )
        if dense < len(columns):
            left[dense:] = self._left_by_dense(
                node, Counts(*(array[dense:] for array in counts)), left[dense:], scores - dense
            )
        best = left.argmin()
        gain = self._disorder(np.array(node.size), np.array(node.positives)) - left[best]
        return int(columns[best]) if gain > MIN_GAIN else None

    def _left_by_dense(
        self, node: Node, counts: Counts, disorder: np.ndarray, first_score: int
    ) -> np.ndarray:
        """The disorder left by a branch for each value of a class, or by two for a score."""
        columns, sizes, positives = counts
        starts, lengths = runs(self.table.feature_of[columns])
        present = np.add.reduceat(sizes, starts)
        present_positives = np.add.reduceat(positives, starts)
        left = np.add.reduceat(disorder, starts).repeat(lengths)
        if first_score < len(columns):

            def sides(values: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
                above = (totals.cumsum().repeat(lengths) - values.cumsum())[first_score:]
                return totals.repeat(lengths)[first_score:] - above, above

            below, above = map(
                self._disorder, sides(sizes, present), sides(positives, present_positives)
            )
            left[first_score:] = below + above
        absent = self._disorder(node.size - present, node.positives - present_positives)
        return left + absent.repeat(lengths)

    def _split(self, node: Node, rows: np.ndarray, column: int) -> list[tuple[Node, np.ndarray]]:
        """Give the node its question and children, and share the rows among them."""
        table = self.table
        feature = table.feature_of[column]
        question = table.questions[feature]
        taken = table.columns(feature, rows)
        branches: Sequence[Branch] = table.branches
        if column >= table.first_score_column:
            # The last range has no upper end: cutting there only asks whether there is a score.
            cuts = (*question.cuts, np.finfo(float).max)
            question = Question(question.feature, (float(cuts[int(branches[column] or 0)]),))
            taken, branches = np.where(taken < 0, -1, taken > column), (0, 1)
        node.question = question
        parts = []
        for code in sorted(set(taken[: node.size].tolist()), key=lambda code: (code < 0, code)):
            places = (taken == code).nonzero()[0]
            part, size = rows[places], int(places.searchsorted(node.size))
            positives = int(np.count_nonzero(table.labels[part[:size]]))
            child = Node.counted(positives, size - positives, node.share)
            node.children[None if code < 0 else branches[code]] = child
            parts.append((child, part))
        return parts


def _subtract(whole: Counts, part: Counts) -> Counts:
    places = whole.columns.searchsorted(part.columns)
    shared = whole.columns.take(places, mode="clip") == part.columns
    whole.sizes[places[shared]] -= part.sizes[shared]
    whole.positives[places[shared]] -= part.positives[shared]
    return whole
