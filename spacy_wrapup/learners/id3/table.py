"""One classifier's instances as a sparse table, with a column for each branch of each feature."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from spacy_wrapup.learners.base import Features
from spacy_wrapup.learners.id3.tree import Branch, Question, is_absent

# Information gain favours features with many values, so theirs are grouped.
MAX_STRINGS = 32
MAX_INTEGERS = 12
# Where a score may be cut. The quantiles crowd at both ends, as one class is often very rare.
SCORE_QUANTILES = expit(np.linspace(-7, 7, 57))
# A sparse feature that holds for a single instance says nothing of any other.
MIN_SUPPORT = 2


class Counts(NamedTuple):
    """For some rows: the columns that occur, in order, with their instances and positives."""

    columns: np.ndarray
    sizes: np.ndarray
    positives: np.ndarray


class Table:
    """Only what is present is stored. Sparse features come first, and scores last."""

    def __init__(self, instances: Sequence[Features], labels: np.ndarray) -> None:
        self.labels = labels
        self.questions: list[Question] = []
        # For each column.
        self.branches: list[Branch] = []
        features: list[int] = []
        # For each cell.
        rows: list[int] = []
        columns: list[int] = []
        ends, first_columns = [0], []
        for kind, ask in zip(_by_kind(instances), (_flag, _classes, _ranges), strict=True):
            first_columns.append(len(self.branches))
            for name, cells in kind:
                question, branches, places = ask(name, list(cells.values()))
                rows += cells
                columns += [len(self.branches) + place for place in places]
                ends.append(len(rows))
                features += [len(self.questions)] * len(branches)
                self.branches += branches
                self.questions.append(question)
        _, self.first_dense_column, self.first_score_column = first_columns
        self.feature_of = np.array(features, dtype=np.intp)
        # A cell holds twice its column plus the row's label, so that one sort counts both.
        cell_rows = np.array(rows, dtype=np.intp)
        keys = (2 * np.array(columns, dtype=np.intp) + labels[cell_rows]).astype(np.int32)
        self._by_feature = (np.array(ends), cell_rows, keys >> 1)
        shape = (len(instances), len(self.questions))
        by_row = sparse.csc_array((keys, cell_rows, ends), shape=shape).tocsr()
        self._by_row = np.split(by_row.data, by_row.indptr[1:-1])

    def columns(self, feature: int, rows: np.ndarray) -> np.ndarray:
        """Each row's column for a feature, or -1 where it is absent."""
        ends, cell_rows, cell_columns = self._by_feature
        cells = slice(ends[feature], ends[feature + 1])
        places = cell_rows[cells].searchsorted(rows)
        present = cell_rows[cells].take(places, mode="clip") == rows
        return np.where(present, cell_columns[cells].take(places, mode="clip"), -1)

    def count(self, rows: np.ndarray) -> Counts:
        keys = np.concatenate([self._by_row[row] for row in rows.tolist()])
        keys.sort()
        columns = keys >> 1
        starts, sizes = runs(columns)
        return Counts(columns[starts], sizes, np.add.reduceat(keys & 1, starts))

    def supported(self, counts: Counts) -> Counts:
        """Without the columns that cannot be asked about."""
        least = np.where(counts.columns < self.first_dense_column, MIN_SUPPORT, 1)
        kept = (counts.sizes >= least).nonzero()[0]
        return Counts(*(array[kept] for array in counts))


def runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and length of each run of equal values."""
    changes = np.ones(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    edges = changes.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


def _by_kind(instances: Sequence[Features]) -> list[list[tuple[str, dict[int, Any]]]]:
    """The sparse features, the classes and the scores, each with its values by row."""
    cells: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for row, features in enumerate(instances):
        for name, value in features.items():
            if not is_absent(value):
                cells[name][row] = value
    flags, classes, scores = [], [], []
    for name in sorted(cells):
        kinds = set(map(type, cells[name].values()))
        if kinds == {bool}:
            if len(cells[name]) >= MIN_SUPPORT:
                flags.append((name, cells[name]))
        elif kinds <= {bool, int} or any(issubclass(kind, str) for kind in kinds):
            classes.append((name, cells[name]))
        else:
            scores.append((name, cells[name]))
    return [flags, classes, scores]


# A feature's widest question, its branches, and each value's place among them.
Coding = tuple[Question, list[Branch], list[int]]


def _flag(name: str, values: list[Any]) -> Coding:
    return Question(name), [True], [0] * len(values)


def _classes(name: str, values: list[Any]) -> Coding:
    seen = Counter(values)
    question = Question(name)
    if any(isinstance(value, str) for value in seen):
        if len(seen) > MAX_STRINGS:
            common = tuple(value for value, _ in seen.most_common(MAX_STRINGS))
            question = Question(name, common=common)
    elif len(seen) > MAX_INTEGERS:
        quantiles = np.quantile(values, np.arange(1, MAX_INTEGERS) / MAX_INTEGERS, method="lower")
        cuts = {int(cut) for cut in quantiles}
        # A frequent value, such as a distance of 0, is not lumped with those below it.
        cuts |= {cut - 1 for cut in cuts if seen[cut] * MAX_INTEGERS > len(values)}
        question = Question(name, cuts=tuple(sorted(cuts)))
    branch_of = {value: question.branch(value) for value in seen}
    branches = sorted(set(branch_of.values()), key=lambda branch: (isinstance(branch, str), branch))
    places = {value: branches.index(branch) for value, branch in branch_of.items()}
    return question, branches, [places[value] for value in values]


def _ranges(name: str, values: list[Any]) -> Coding:
    numbers = np.array(values, dtype=float)
    distinct = np.unique(numbers)
    if len(distinct) > len(SCORE_QUANTILES):
        lows = np.quantile(numbers, SCORE_QUANTILES, method="lower")
    else:
        lows = distinct
    above = np.unique(distinct.searchsorted(lows, side="right"))
    cuts = tuple(_between(distinct[i - 1], distinct[i]) for i in above[above < len(distinct)])
    cuts = cuts or (0.0,)
    places = np.searchsorted(cuts, numbers).tolist()
    return Question(name, cuts=cuts), list(range(len(cuts) + 1)), places


def _between(low: float, high: float) -> float:
    """A cut near the middle of two neighbours, in few digits."""
    roundings = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(2, 17))
    return next((cut for cut in roundings if low <= cut < high), float(low))
