"""Wrap-Up's own learner (Soderland and Lehnert 1994, sections 3.2 to 3.5).

Each classifier is one multiway ID3 tree over sparse features. Its pruning level and confidence
threshold are those with the best F-beta in tenfold cross-validation.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from math import inf
from typing import Any

import numpy as np

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.base import Fitted, Instance, Reason
from spacy_wrapup.learners.id3.growing import grow
from spacy_wrapup.learners.id3.table import BranchTable
from spacy_wrapup.learners.id3.tree import Node, Tree

# The paper's.
CROSS_VALIDATION_SETS = 10
# With fewer examples of either class, a classifier only knows its share of positives.
MIN_EXAMPLES = 3
# Nodes with a smaller part of the instances than this are never split, which bounds the time.
SMALLEST_PART = 1 / 1000
# The best threshold is about F / (1 + beta²). A tree whose F is below this would do best by saying
# yes to nearly everything, and flood the stages after it, so its threshold goes no lower.
LEAST_USEFUL_F = 0.2

_UNTRAINED = Tree(Node.counted(0, 0))


class ID3Model:
    """One stage's trees, by classifier."""

    sets_thresholds = True

    def __init__(self, trees: Mapping[str, Tree]) -> None:
        self.trees = dict(sorted(trees.items()))

    def predict(self, instances: Sequence[Instance]) -> np.ndarray:
        return np.array([self._tree(each.classifier).score(each.features) for each in instances])

    def explain(self, instance: Instance) -> list[Reason]:
        """The root's counts, then each test on the instance's path with its branch's counts."""
        return self._tree(instance.classifier).explain(instance.features)

    def render(self) -> str:
        """The trees, with the positive and negative training instances at each node."""
        return "\n\n".join(tree.render(name) for name, tree in self.trees.items())

    def to_dict(self) -> dict[str, Any]:
        trees = {name: tree.to_dict() for name, tree in self.trees.items()}
        return {"learner": "id3", "trees": trees}

    def _tree(self, classifier: str) -> Tree:
        return self.trees.get(classifier, _UNTRAINED)


def from_dict(data: dict[str, Any]) -> ID3Model:
    return ID3Model({name: Tree.from_dict(tree) for name, tree in data["trees"].items()})


class ID3Learner:
    """A beta above 1 favours recall, and one below 1 precision.

    `betas` sets it for single classifiers, by name or by a pattern such as "link *". A name goes
    before any pattern, and the first pattern that matches before later ones.
    """

    def __init__(self, beta: float = 1.0, betas: Mapping[str, float] | None = None) -> None:
        self.beta = beta
        self.betas = dict(betas or {})
        settings = {"beta": beta} | {f"betas[{name!r}]": each for name, each in self.betas.items()}
        for setting, value in settings.items():
            if not isinstance(value, int | float) or not 0 < value < inf:
                raise WrapupError(
                    f"The ID3 learner's {setting} is {value!r}. Use a number above 0: "
                    "1 balances precision and recall, 2 favours recall and 0.5 precision."
                )

    def fit(self, instances: Sequence[Instance], labels: np.ndarray, folds: np.ndarray) -> Fitted:
        labels, folds = np.asarray(labels, dtype=int), np.asarray(folds, dtype=int)
        by_classifier = defaultdict(list)
        for index, instance in enumerate(instances):
            by_classifier[instance.classifier].append(index)
        trees, out_of_fold = {}, np.zeros(len(instances))
        for name, indices in by_classifier.items():
            features = [instances[index].features for index in indices]
            own_labels, own_folds = labels[indices], folds[indices]
            labelled = np.flatnonzero(own_labels >= 0)
            table = BranchTable([features[row] for row in labelled], own_labels[labelled])
            settings = _tune(table, own_folds[labelled], self._beta(name))
            trees[name] = _tree(table, np.ones(len(labelled), bool), settings)
            for fold in np.unique(own_folds):
                tree = _tree(table, own_folds[labelled] != fold, settings)
                for row in np.flatnonzero(own_folds == fold):
                    out_of_fold[indices[row]] = tree.score(features[row])
        return Fitted(ID3Model(trees), out_of_fold)

    def _beta(self, classifier: str) -> float:
        matches = (beta for pattern, beta in self.betas.items() if fnmatchcase(classifier, pattern))
        return self.betas.get(classifier, next(matches, self.beta))


def _tree(table: BranchTable, training: np.ndarray, settings: tuple[int, float] | None) -> Tree:
    if settings is None or not training.any():
        return Tree(Node.counted(*table.tally(training)))
    level, threshold = settings
    # On fewer rows than cross-validation had, the same level would cut off more of the tree.
    tuned_on = len(training) * (1 - 1 / CROSS_VALIDATION_SETS)
    level = int(level * min(1, training.sum() / tuned_on))
    return Tree(grow(table, training, [level])[0], level, threshold)


def _tune(table: BranchTable, folds: np.ndarray, beta: float) -> tuple[int, float] | None:
    """The pruning level and threshold with the best F-beta."""
    labels, size = table.labels, len(table.labels)
    if np.bincount(labels, minlength=2).min() < MIN_EXAMPLES:
        return None
    # The last level is above the size of the root, and means no tree at all.
    levels = [2**n for n in range(1, size.bit_length() + 1) if 2**n >= size * SMALLEST_PART]
    shares = np.zeros((size, len(levels)))
    sets = _cross_validation_sets(folds)
    for each in np.unique(sets):
        shares[sets == each] = grow(table, sets != each, levels)[1]
    results = [_best_threshold(column, labels, beta) for column in shares.T]
    f_scores = np.array([f_score for f_score, _ in results])
    # Of equally good levels, the middle one is furthest from both too small a tree and too large.
    tied = np.flatnonzero(f_scores == f_scores.max())
    best = tied[len(tied) // 2]
    return levels[best], results[best][1]


def _cross_validation_sets(folds: np.ndarray) -> np.ndarray:
    """Each row's set. A change of fold is a change of document, so sets part there if they can."""
    runs = np.cumsum(np.diff(folds, prepend=folds[0]) != 0)
    if runs[-1] + 1 >= CROSS_VALIDATION_SETS:
        return runs % CROSS_VALIDATION_SETS
    return np.arange(len(folds)) * CROSS_VALIDATION_SETS // len(folds)


def _best_threshold(shares: np.ndarray, labels: np.ndarray, beta: float) -> tuple[float, float]:
    """The best F-beta, and a threshold halfway between the last yes and the first no."""
    distinct, places = np.unique(shares, return_inverse=True)
    accepted = np.bincount(places)[::-1].cumsum()[::-1]
    correct = np.bincount(places, weights=labels)[::-1].cumsum()[::-1]
    f_scores = (1 + beta**2) * correct / (beta**2 * labels.sum() + accepted)
    floor = LEAST_USEFUL_F / (1 + beta**2)
    f_scores[distinct < floor] = 0
    best = f_scores.argmax()
    if not f_scores[best]:
        return 0.0, 0.5
    below = distinct[best - 1] if best else 0.0
    return float(f_scores[best]), float(max(floor, (below + distinct[best]) / 2))
