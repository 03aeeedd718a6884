"""The default learner: boosted trees over a cross-fitted linear scorer, blended with it.

The linear scorer weighs the many rare words and patterns, and the trees take its verdict on those
as one more score. A stage's classifiers share one model, in which each has its own weights beside
the common ones, so a classifier with few examples leans on the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack
from scipy.special import expit

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.base import Fitted, Instance, Reason
from spacy_wrapup.learners.columns import AT_ONCE, Columns, Item, Unpacked
from spacy_wrapup.learners.folds import NO_FOLD, all_folds, leaving_out
from spacy_wrapup.learners.linear import fit_blend, fit_logistic, sample_negatives

try:
    import lightgbm
except OSError as error:
    raise WrapupError(
        f"LightGBM cannot load a library that it needs ({str(error).splitlines()[0]}). Install "
        "OpenMP: `brew install libomp` on macOS, or `apt install libgomp1` on Debian."
    ) from None

_SHARED = ""
_BIAS: Item = ("", True)
# Tried in turn on held-out folds, until the loss rises.
_STRENGTHS = (0.01, 0.04, 0.16, 0.64, 2.56)
# Above this many instances, one fold is enough to choose the linear model's strength.
_PLENTY = 5_000
# With fewer examples of either class, trees only overfit.
_FEWEST_FOR_TREES = 20
# As many as a person will read.
_MOST_REASONS = 8
# How many examples it takes to draw the blend away from a plain average.
_PULL = 10
# More negatives cost time and teach no more.
_NEGATIVES_PER_POSITIVE = 4
# A classifier's own weight that is lighter than this only makes the saved model larger.
_LEAST_WEIGHT = 0.002
# Most features are scores that say much the same, so the trees are made as unlike as can be.
_TREES = {
    "objective": "binary",
    "feature_fraction": 0.5,
    "extra_trees": True,
    "lambda_l2": 10.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass
class BoostedModel:
    columns: Columns
    # By classifier, and under _SHARED for all of them.
    item_weights: dict[str, dict[Item, float]]
    # A row for each classifier and a last one for any other; the shared weights are added in.
    score_weights: np.ndarray
    trees: lightgbm.Booster | None
    # What the log odds of the linear scorer and of the trees count for, and a bias.
    blend: list[float]
    sets_thresholds = False

    def predict(self, instances: Sequence[Instance]) -> np.ndarray:
        return np.concatenate([self._predict(features) for features in _unpacked(instances)])

    def _predict(self, features: Unpacked) -> np.ndarray:
        table, items = self._encode(features)
        log_odds = self.blend[0] * (items + self._score_terms(table).sum(axis=1)) + self.blend[2]
        if self.trees is not None:
            grown = self.trees.predict(_tree_inputs(table, items), raw_score=True, num_threads=1)
            log_odds += np.multiply(self.blend[1], grown)
        return expit(log_odds)

    def explain(self, instance: Instance) -> list[Reason]:
        (table, items), features = self._encode(Unpacked([instance])), instance.features
        parts: dict[str, float] = defaultdict(float)
        for owner in (_SHARED, instance.classifier):
            weights = self.item_weights.get(owner, {})
            for item in features.items():
                parts[item[0]] += self.blend[0] * weights.get(item, 0.0)
        for name, term in zip(self.columns.scores, self._score_terms(table)[0], strict=True):
            parts[name] += self.blend[0] * term
        if self.trees is not None:
            inputs = _tree_inputs(table, items)
            terms = np.ravel(self.trees.predict(inputs, pred_contrib=True, num_threads=1))
            for name, term in zip(self.columns.names[:-1], terms, strict=False):
                parts[name] += self.blend[1] * term
        largest = sorted(parts.items(), key=lambda part: -abs(part[1]))[:_MOST_REASONS]
        return [
            Reason(name, features.get(name), float(weight)) for name, weight in largest if weight
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "learner": "boosted",
            "columns": asdict(self.columns),
            "item_weights": {
                owner: [[*item, weight] for item, weight in weights.items()]
                for owner, weights in self.item_weights.items()
            },
            "score_weights": self.score_weights.tolist(),
            "trees": self.trees and self.trees.model_to_string(),
            "blend": self.blend,
        }

    @cached_property
    def _lookup(self) -> tuple[dict[Item, int], np.ndarray, np.ndarray, np.ndarray]:
        """Each item's number and shared weight; then the classifiers' own, by a sorted code."""
        shared, owners = self.item_weights[_SHARED], self.columns.classifiers
        items = dict.fromkeys(chain([_BIAS], *self.item_weights.values()))
        numbers = {item: number for number, item in enumerate(items)}
        own = {
            owner * len(numbers) + numbers[item]: weight
            for name, owner in owners.items()
            for item, weight in self.item_weights.get(name, {}).items()
        }
        codes = sorted(own)
        weights = np.array([shared.get(item, 0.0) for item in items])
        return numbers, weights, np.array([*codes, 1 << 62]), np.array([*map(own.get, codes), 0])

    def _encode(self, features: Unpacked) -> tuple[np.ndarray, np.ndarray]:
        """The table, and the sum of each instance's item weights."""
        numbers, shared, codes, own = self._lookup
        table, rows, items = _with_bias(*self.columns.encode(features, numbers))
        wanted = self.columns.owners(table)[rows] * len(numbers) + items
        places = codes.searchsorted(wanted)
        return table, np.bincount(rows, shared[items] + own[places] * (codes[places] == wanted))

    def _score_terms(self, table: np.ndarray) -> np.ndarray:
        return self.columns.standard_scores(table) * self.score_weights[self.columns.owners(table)]


def _with_bias(table: np.ndarray, rows: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, ...]:
    """Every instance has item 0."""
    every = np.arange(len(table))
    return table, np.append(rows, every), np.append(items, np.zeros_like(every))


def _unpacked(instances: Sequence[Instance]) -> Iterator[Unpacked]:
    return (Unpacked(instances[n : n + AT_ONCE]) for n in range(0, len(instances), AT_ONCE))


def from_dict(data: dict[str, Any]) -> BoostedModel:
    return BoostedModel(
        Columns(**data["columns"]),
        {
            owner: {(name, value): weight for name, value, weight in weights}
            for owner, weights in data["item_weights"].items()
        },
        np.array(data["score_weights"]),
        data["trees"] and lightgbm.Booster(model_str=data["trees"]),
        data["blend"],
    )


def _tree_inputs(table: np.ndarray, item_sums: np.ndarray) -> np.ndarray:
    return np.column_stack([table, item_sums]).astype(np.float32)


@dataclass
class BoostedLearner:
    learn_rate: float
    trees: int

    def fit(self, instances: Sequence[Instance], labels: np.ndarray, folds: np.ndarray) -> Fitted:
        chosen, share = sample_negatives(labels, _NEGATIVES_PER_POSITIVE)
        taught = [instances[row] for row in chosen]
        sampled = np.full_like(labels, -1)
        sampled[chosen] = labels[chosen]
        columns = Columns.choose(taught)
        design = _Design(instances, taught, columns)
        fits = _cross_fit_linear(design.rows, sampled, folds)
        linear, items = np.zeros((2, len(labels)))
        for fold in np.unique(folds):
            rows, (weights, bias) = design.rows[folds == fold], fits[fold]
            linear[folds == fold] = rows @ weights + bias
            items[folds == fold] = rows @ (weights * design.is_item) + bias

        trees, grown, blend = None, np.zeros(len(labels)), [1.0, 0.0, 0.0]
        if min((labels == 0).sum(), (labels == 1).sum()) >= _FEWEST_FOR_TREES:
            inputs = _tree_inputs(design.table, items)
            trees, grown = self._cross_fit_trees(inputs, sampled, folds, columns)
            both = np.column_stack([linear, grown])
            blend = fit_blend(both[chosen], labels[chosen], (0.5, 0.5), _PULL)
        blend[2] += float(np.log(share))
        model = BoostedModel(columns, *design.split(*fits[NO_FOLD]), trees, blend)
        return Fitted(model, expit(blend[0] * linear + blend[1] * grown + blend[2]))

    def _cross_fit_trees(
        self, inputs: np.ndarray, labels: np.ndarray, folds: np.ndarray, columns: Columns
    ) -> tuple[lightgbm.Booster, np.ndarray]:
        count = int((labels >= 0).sum())
        settings = {
            **_TREES,
            "learning_rate": self.learn_rate,
            "num_leaves": int(np.clip(np.sqrt(count) / 8, 4, 64)),
            "min_data_in_leaf": int(np.clip(count / 100, 8, 40)),
        }
        classes = list(range(len(columns.scores) + len(columns.others), len(columns.names)))

        def grow(left_out: int) -> tuple[lightgbm.Booster, Any]:
            held_out = folds == left_out
            use = (labels >= 0) & ~held_out
            data = lightgbm.Dataset(inputs[use], labels[use], categorical_feature=classes)
            trees = lightgbm.train(settings, data, self.trees)
            if left_out == NO_FOLD:
                return trees, []
            return trees, trees.predict(inputs[held_out], raw_score=True, num_threads=1)

        grown, log_odds = leaving_out(all_folds(folds), grow), np.zeros(len(labels))
        for fold, (_, scores) in grown.items():
            log_odds[folds == fold] = scores
        return grown[NO_FOLD][0], log_odds


class _Design:
    """The linear model's matrix: items and scores, once for all and once for each classifier."""

    def __init__(
        self, instances: Sequence[Instance], taught: Sequence[Instance], columns: Columns
    ) -> None:
        self.columns = columns
        parts = (part for instance in taught for part in instance.parts)
        counts = Counter(
            item for part in parts for item in part.items() if type(item[1]) is not float
        )
        self.items = [_BIAS, *(item for item, count in counts.items() if count > 1)]
        numbers, tables, blocks = {item: n for n, item in enumerate(self.items)}, [], []
        for features in _unpacked(instances):
            table, rows, found = _with_bias(*columns.encode(features, numbers))
            tables.append(table)
            items = csr_matrix((np.ones(len(rows)), (rows, found)), (len(table), len(numbers)))
            scores = csr_matrix(columns.standard_scores(table))
            blocks.append(hstack([items, scores], "csr", np.float32))
        self.table, shared = np.vstack(tables), vstack(blocks, "csr")

        owners = columns.owners(self.table)
        self.width = shared.shape[1]
        self.own, places = np.unique(
            np.repeat(owners, np.diff(shared.indptr)) * self.width + shared.indices,
            return_inverse=True,
        )
        own = csr_matrix((shared.data, places, shared.indptr), (len(instances), len(self.own)))
        self.rows = hstack([shared, own], "csr")
        self.is_item = np.append(np.arange(self.width), self.own % self.width) < len(self.items)

    def split(self, weights: np.ndarray, bias: float) -> tuple[dict[str, Any], np.ndarray]:
        """Fitted weights in the form that the model keeps."""
        owners, first_score = list(self.columns.classifiers), len(self.items)
        scores = np.tile(weights[first_score : self.width], (len(owners) + 1, 1))
        shared = weights[:first_score].round(4).tolist()
        items = {_SHARED: {item: w for item, w in zip(self.items, shared, strict=True) if w}}
        items[_SHARED][_BIAS] = shared[0] + bias
        for key, weight in zip(self.own.tolist(), weights[self.width :].tolist(), strict=True):
            owner, column = divmod(key, self.width)
            if column >= first_score:
                scores[owner, column - first_score] += weight
            elif abs(weight) > _LEAST_WEIGHT:
                items.setdefault(owners[owner], {})[self.items[column]] = round(weight, 4)
        return items, scores


def _cross_fit_linear(
    rows: csr_matrix, labels: np.ndarray, folds: np.ndarray
) -> dict[int, tuple[np.ndarray, float]]:
    """The weights and bias of the model that leaves out each fold, at the best strength."""
    known = labels >= 0

    def fit(left_out: list[int], strength: float) -> dict[int, tuple[np.ndarray, float]]:
        def without(fold: int) -> tuple[np.ndarray, float]:
            use = known & (folds != fold)
            return fit_logistic(rows[use], labels[use], strength)

        return leaving_out(left_out, without)

    trial = np.unique(folds[known]).tolist()[: 1 if known.sum() > _PLENTY else None]
    best, least, best_fits = _STRENGTHS[0], np.inf, {}
    for strength in _STRENGTHS:
        fits, loss = fit(trial, strength), 0.0
        for fold, (weights, bias) in fits.items():
            use = known & (folds == fold)
            loss += np.logaddexp(0, (rows[use] @ weights + bias) * (1 - 2 * labels[use])).sum()
        if loss > least:
            break
        best, least, best_fits = strength, loss, fits
    others = [fold for fold in all_folds(folds) if fold not in trial]
    return best_fits | fit(others, best)
