"""Instances as arrays: their items, and a table of scores, counts, flags and small classes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any

import numpy as np
from scipy.special import logit

from spacy_wrapup.learners.base import Instance

# A feature with its value.
Item = tuple[str, Any]

# Trees learn little from rarer flags or wider classes, which the linear model weighs for them.
_MOST_FLAGS = 24
_MOST_CLASS_MEMBERS = 40
# Instances that are enough to choose columns by, and few enough to unpack at once.
AT_ONCE = 20_000
# Scores are few and strong, so the linear model should shrink them less than it does flags.
_SCORE_SCALE = 2.0
# These keep one extreme score from deciding alone.
_SUREST, _MOST_SPREADS, _LEAST_SPREAD = 0.995, 4, 0.1


class Unpacked:
    """The features of some instances in flat arrays. A part that they share is read only once."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        self.classifiers = [instance.classifier for instance in instances]
        parts = [part for instance in instances for part in instance.parts]
        ids = np.fromiter(map(id, parts), np.int64, len(parts))
        _, firsts, self._uses = np.unique(ids, return_index=True, return_inverse=True)
        self.parts = [parts[first] for first in firsts.tolist()]
        self._users = np.repeat(np.arange(len(instances)), [len(i.parts) for i in instances])
        self._ends = np.cumsum([0, *map(len, self.parts)])

    def chosen(self, view: Callable[[Any], Any], chosen: np.ndarray) -> Iterator[Any]:
        """The `dict.items` or the `dict.values` of the chosen features."""
        return compress(chain.from_iterable(map(view, self.parts)), chosen.tobytes())

    def spread(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each use of a chosen feature: its instance, and its place among those chosen."""
        bounds = np.append(0, chosen.cumsum())[self._ends]
        starts, counts = bounds[self._uses], np.diff(bounds)[self._uses]
        places = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return np.repeat(self._users, counts), places

    def items(
        self, numbering: Mapping[Item, int], among: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each use of a numbered item: its instance, and its number."""
        found = np.full(len(among), -1)
        found[among] = _looked_up(numbering, self.chosen(dict.items, among))
        rows, places = self.spread(found >= 0)
        return rows, found[found >= 0][places]


@dataclass
class Columns:
    """In order: the scores, the counts and flags, the classes, and the classifier."""

    scores: list[str]
    others: list[str]
    classes: dict[str, dict[str, int]]
    classifiers: dict[str, int]
    # For each score: whether it is a probability, and its mean and spread once in log odds.
    is_probability: list[bool]
    means: list[float]
    spreads: list[float]

    @classmethod
    def choose(cls, instances: Sequence[Instance]) -> "Columns":
        sample = instances[:: len(instances) // AT_ONCE + 1]
        items = Counter(chain.from_iterable(p.items() for i in sample for p in i.parts))
        names: dict[type, Counter[str]] = {kind: Counter() for kind in (float, int, bool, str)}
        members: dict[str, list[str]] = {}
        for (name, value), count in items.items():
            names[type(value)][name] += count
            if isinstance(value, str):
                members.setdefault(name, []).append(value)
        flags = [name for name, _ in names[bool].most_common(_MOST_FLAGS)]
        columns = cls(
            scores=list(names[float]),
            others=[name for name in names[int] if name not in names[float]] + flags,
            classes={
                name: _numbered(values)
                for name, values in members.items()
                if 1 < len(values) <= _MOST_CLASS_MEMBERS
            },
            classifiers=_numbered(sorted({instance.classifier for instance in instances})),
            is_probability=[],
            means=[],
            spreads=[],
        )
        scores = columns.encode(Unpacked(sample), {})[0][:, : len(columns.scores)]
        columns.is_probability = [not ((own < 0) | (own > 1)).any() for own in scores.T]
        scores = columns._in_log_odds(scores)
        columns.means = np.nanmean(scores, axis=0).tolist()
        columns.spreads = np.maximum(np.nanstd(scores, axis=0), _LEAST_SPREAD).tolist()
        return columns

    @property
    def names(self) -> list[str]:
        return [*self.scores, *self.others, *self.classes, "classifier"]

    @cached_property
    def _lookup(self) -> tuple[dict[str, int], np.ndarray, dict[Item, int], np.ndarray]:
        """Each name's number, and whether it has a class; each member's number, and its cell."""
        names = _numbered(list(dict.fromkeys(self.names[:-1])))
        classes = enumerate(self.classes.items(), len(self.scores) + len(self.others))
        cells = {(name, m): (column, n) for column, (name, own) in classes for m, n in own.items()}
        has_class = np.array([*map(self.classes.__contains__, names), False])
        return (
            names,
            has_class,
            _numbered(list(cells)),
            np.reshape([*cells.values()], (-1, 2)).astype(int),
        )

    def encode(
        self, features: Unpacked, numbering: Mapping[Item, int]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A table with a row an instance and NaN for what it lacks, and `Unpacked.items`."""
        names, has_class, members, cells = self._lookup
        table = np.full((len(features.classifiers), len(self.names)), np.nan, dtype=np.float32)
        columns = _looked_up(names, chain.from_iterable(features.parts))
        chosen = (columns >= 0) & (columns < len(self.scores) + len(self.others))
        numbers = [np.nan if type(v) is str else v for v in features.chosen(dict.values, chosen)]
        rows, places = features.spread(chosen)
        table[rows, columns[chosen][places]] = np.array(numbers, dtype=np.float32)[places]
        rows, found = features.items(members, has_class[columns])
        table[rows, cells[found, 0]] = cells[found, 1]
        table[:, -1] = list(map(self.classifiers.get, features.classifiers, repeat(np.nan)))
        return table, *features.items(numbering, (columns < 0) | (columns >= len(self.scores)))

    def standard_scores(self, table: np.ndarray) -> np.ndarray:
        """The table's scores, centred and scaled for a linear model."""
        scores = (self._in_log_odds(table[:, : len(self.scores)]) - self.means) / self.spreads
        return _SCORE_SCALE * np.nan_to_num(scores.clip(-_MOST_SPREADS, _MOST_SPREADS))

    def owners(self, table: np.ndarray) -> np.ndarray:
        """Each row's classifier. Those that training never met share the last number."""
        return np.fmin(table[:, -1], len(self.classifiers)).astype(np.int64)

    def _in_log_odds(self, scores: np.ndarray) -> np.ndarray:
        return np.where(self.is_probability, logit(scores.clip(1 - _SUREST, _SUREST)), scores)


def _looked_up(numbering: Mapping[Any, int], keys: Iterable[Any]) -> np.ndarray:
    return np.fromiter(map(numbering.get, keys, repeat(-1)), np.int32)


def _numbered(names: list[Any]) -> dict[Any, int]:
    return {name: number for number, name in enumerate(names)}
