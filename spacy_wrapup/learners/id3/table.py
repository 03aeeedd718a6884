"""One classifier's instances as a sparse table, with a column for each branch of each feature."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, xlogy

from spacy_wrapup.learners.base import Features
from spacy_wrapup.learners.id3.tree import Branch, Fork, is_absent

# Information gain favours features with many values, so theirs are grouped.
MAX_STRINGS = 32
MAX_INTEGERS = 12
# Where a score may be cut. The quantiles crowd at both ends, as one class is often very rare.
SCORE_QUANTILES = expit(np.linspace(-7, 7, 57))
# A sparse feature that holds for a single instance says nothing of any other.
MIN_SUPPORT = 2

_FLAG, _CLASS, _SCORE = range(3)


class BranchTable:
    """Only what is present is stored. Sparse features come first, and scores last."""

    def __init__(self, instances: Sequence[Features], labels: np.ndarray) -> None:
        self.labels = labels
        self._n_log_n = xlogy(sizes := np.arange(len(labels) + 1), sizes)
        cells: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        for row, features in enumerate(instances):
            for name, value in features.items():
                if not is_absent(value):
                    cells[name][row] = value
        kinds = {name: _kind(values.values()) for name, values in cells.items()}
        # For each feature: its widest fork, and the rows and the columns of its cells.
        self.forks: list[Fork] = []
        self._cells: list[np.ndarray] = []
        # For each column.
        self.branches: list[Branch] = []
        about = []
        usable = (name for name in cells if kinds[name] != _FLAG or len(cells[name]) >= MIN_SUPPORT)
        for name in sorted(usable, key=lambda name: (kinds[name], name)):
            values = list(cells[name].values())
            fork = _by_range(name, values) if kinds[name] == _SCORE else _by_class(name, values)
            taken = {value: fork.branch(value) for value in dict.fromkeys(values)}
            branches = sorted(set(taken.values()), key=lambda each: (isinstance(each, str), each))
            columns = {branch: n for n, branch in enumerate(branches, len(self.branches))}
            self._cells.append(np.array([list(cells[name]), [columns[taken[v]] for v in values]]))
            about += [(len(self.forks), kinds[name])] * len(branches)
            self.branches += branches
            self.forks.append(fork)
        self.feature_of, kind_of = np.array(about, dtype=np.intp).reshape(-1, 2).T
        self.first_class, self.first_score = kind_of.searchsorted((_CLASS, _SCORE))
        # How many instances must take a branch for it to be asked about.
        self.least = np.where(kind_of == _FLAG, MIN_SUPPORT, 1)
        rows, places = np.hstack([np.zeros((2, 0), np.intp), *self._cells])
        # Positive rows have their own copy of the columns, so that one pass counts both labels.
        places = rows, places + labels[rows] * len(about)
        shape = len(labels), 2 * len(about)
        self._by_row = sparse.csr_array((np.ones(len(rows), bool), places), shape=shape)

    def columns(self, feature: int) -> np.ndarray:
        """Each row's column for a feature, or -1 where it is absent."""
        found = np.full(len(self.labels), -1)
        np.put(found, *self._cells[feature])
        return found

    def disorder(self, counts: np.ndarray) -> np.ndarray:
        """Each group's entropy times its size, from its negatives and its positives."""
        n_log_n = self._n_log_n.take
        return n_log_n(counts[0] + counts[1]) - n_log_n(counts[1]) - n_log_n(counts[0])

    def tally(self, rows: np.ndarray) -> tuple[int, int]:
        """The positives and the negatives among these rows."""
        negatives, positives = np.bincount(self.labels[rows], minlength=2).tolist()
        return positives, negatives

    def count(self, rows: np.ndarray) -> np.ndarray:
        """Among these rows, the negatives and the positives of each column."""
        size = len(self.branches)
        return np.bincount(self._by_row[rows].indices, minlength=2 * size).reshape(2, size)


def _kind(values: Iterable[Any]) -> int:
    types = set(map(type, values))
    if types == {bool}:
        return _FLAG
    return _CLASS if types <= {bool, int} or any(issubclass(t, str) for t in types) else _SCORE


def _by_class(name: str, values: list[Any]) -> Fork:
    seen = Counter(values)
    if any(isinstance(value, str) for value in seen):
        common = tuple(value for value, _ in seen.most_common(MAX_STRINGS))
        return Fork(name, common=common if len(seen) > MAX_STRINGS else ())
    if len(seen) <= MAX_INTEGERS:
        return Fork(name)
    quantiles = np.quantile(values, np.arange(1, MAX_INTEGERS) / MAX_INTEGERS, method="lower")
    cuts = {int(cut) for cut in quantiles}
    # A frequent value, such as a distance of 0, is not lumped with those below it.
    cuts |= {cut - 1 for cut in cuts if seen[cut] * MAX_INTEGERS > len(values)}
    return Fork(name, cuts=tuple(sorted(cuts)))


def _by_range(name: str, values: list[Any]) -> Fork:
    lows = distinct = np.unique(np.array(values, dtype=float))
    if len(distinct) > len(SCORE_QUANTILES):
        lows = np.quantile(np.array(values, dtype=float), SCORE_QUANTILES, method="lower")
    above = np.unique(distinct.searchsorted(lows, side="right"))
    cuts = tuple(_between(distinct[i - 1], distinct[i]) for i in above[above < len(distinct)])
    return Fork(name, cuts=cuts or (0.0,))


def _between(low: float, high: float) -> float:
    """A cut near the middle of two neighbours, in few digits."""
    roundings = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(2, 17))
    return next((cut for cut in roundings if low <= cut < high), float(low))
