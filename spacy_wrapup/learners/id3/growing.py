"""Growing one tree by information gain (Quinlan 1986), from sparse counts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from spacy_wrapup.learners.id3.table import BranchTable
from spacy_wrapup.learners.id3.tree import Branch, Fork, Node

# Sparse features split off a few instances each, so time would be quadratic without a limit.
MAX_DEPTH = 200
# Less than this is rounding error.
MIN_GAIN = 1e-7


def grow(
    table: BranchTable, training: np.ndarray, levels: Sequence[int]
) -> tuple[Node, np.ndarray]:
    """The tree of the rows where `training` is true, at the first of some ascending levels.

    With it comes the share where each other row would halt, at each pruning level.
    """
    root = Node.counted(*table.tally(training))
    shares = np.full((len(training), len(levels)), root.share)
    # Nodes, with their depth, their rows and, where they are known already, their counts.
    stack: list[tuple[Node, int, np.ndarray, Any]] = [(root, 0, np.arange(len(training)), None)]
    while stack:
        node, depth, rows, counts = stack.pop()
        if not (node.positives and node.negatives and node.size >= levels[0] and depth < MAX_DEPTH):
            continue
        counts = table.count(rows[training[rows]]) if counts is None else counts
        if (column := _best_column(table, node, counts)) is None:
            continue
        unpruned = sum(level <= node.size for level in levels)
        for child, part, others in _fork(table, node, column, rows, training):
            shares[part[~training[part]], :unpruned] = child.share
            # Counting the few rows that leave is cheaper than counting those that stay.
            left = counts - table.count(others) if 2 * child.size > node.size else None
            stack.append((child, depth + 1, part, left))
    return root, shares[~training]


def _best_column(table: BranchTable, node: Node, counts: np.ndarray) -> int | None:
    """A column of the feature with most gain. For a score, the last one below the cut."""
    whole = np.array([[node.negatives], [node.positives]])
    columns = np.flatnonzero(counts[0] + counts[1] >= table.least)
    if not len(columns):
        return None
    # A sparse feature has one column, a class a branch for each, and a score two about the cut.
    first = columns.searchsorted(table.first_class)
    sparse, dense = counts.take(columns[:first], axis=1), counts.take(columns[first:], axis=1)
    _, starts, own = np.unique(table.feature_of[columns[first:]], True, True)
    present = np.add.reduceat(dense, starts, axis=1)
    above = present.cumsum(axis=1)[:, own] - dense.cumsum(axis=1)
    by_cut = table.disorder(present[:, own] - above) + table.disorder(above)
    by_value = np.add.reduceat(table.disorder(dense), starts)[own]
    by_dense = np.where(columns[first:] < table.first_score, by_value, by_cut)
    absent = whole - np.hstack([sparse, present[:, own]])
    left = np.append(table.disorder(sparse), by_dense) + table.disorder(absent)
    best = left.argmin()
    return int(columns[best]) if table.disorder(whole)[0] - left[best] > MIN_GAIN else None


def _fork(
    table: BranchTable, node: Node, column: int, rows: np.ndarray, training: np.ndarray
) -> Iterator[tuple[Node, np.ndarray, np.ndarray]]:
    """Split the node: each child, with all its rows and with its siblings' training rows."""
    node.fork = fork = table.forks[table.feature_of[column]]
    taken = table.columns(table.feature_of[column])[rows]
    branches: Sequence[Branch] = table.branches
    if column >= table.first_score:
        # The last range has no upper end: cutting there only asks whether there is a score.
        cuts = (*fork.cuts, np.finfo(float).max)
        node.fork = Fork(fork.feature, (float(cuts[int(branches[column] or 0)]),))
        taken, branches = np.where(taken < 0, -1, taken > column), (0, 1)
    trains = training[rows]
    for code in sorted(np.unique(taken[trains]).tolist(), key=lambda code: code < 0):
        here = taken == code
        child = Node.counted(*table.tally(rows[here & trains]), node.share)
        node.children[None if code < 0 else branches[code]] = child
        yield child, rows[here], rows[trains & ~here]
