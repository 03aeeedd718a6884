"""The default learner: boosted trees over a cross-fitted linear scorer, blended with it.

The linear scorer weighs the many rare words and patterns, and the trees take its verdict on those
as one more score. A stage's classifiers share one model, in which each has its own weights beside
the common ones, so a classifier with few examples leans on the others.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, repeat
from typing import Any

import lightgbm
import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit

from spacy_wrapup.learners.base import Fitted, Instance, Reason
from spacy_wrapup.learners.columns import Columns
from spacy_wrapup.learners.folds import NO_FOLD, in_threads
from spacy_wrapup.learners.linear import fit_logistic, sample_negatives

Item = tuple[str, Any]

_SHARED = ""
_BIAS: Item = ("", True)
_STRENGTHS = (0.01, 0.04, 0.16, 0.64, 2.56)
# Above this many instances, one fold is enough to choose the linear model's strength.
_PLENTY = 5_000
_FEWEST_FOR_TREES = 20
_MOST_REASONS = 8
_PULL = 10
_NEGATIVES_PER_POSITIVE = 4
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
        table, items = self.columns.table(instances), self._item_sums(instances)
        log_odds = self.blend[0] * (items + self._score_terms(table).sum(axis=1)) + self.blend[2]
        if self.trees is not None:
            grown = self.trees.predict(_tree_inputs(table, items), raw_score=True, num_threads=1)
            log_odds += np.multiply(self.blend[1], grown)
        return expit(log_odds)

    def explain(self, instance: Instance) -> list[Reason]:
        table = self.columns.table([instance])
        parts: dict[str, float] = defaultdict(float)
        for owner in (_SHARED, instance.classifier):
            weights = self.item_weights.get(owner, {})
            for item in instance.features.items():
                parts[item[0]] += self.blend[0] * weights.get(item, 0.0)
        for name, term in zip(self.columns.scores, self._score_terms(table)[0], strict=True):
            parts[name] += self.blend[0] * term
        if self.trees is not None:
            inputs = _tree_inputs(table, self._item_sums([instance]))
            terms = np.ravel(self.trees.predict(inputs, pred_contrib=True, num_threads=1))
            for name, term in zip(self.columns.names[:-1], terms, strict=False):
                parts[name] += self.blend[1] * term
        largest = sorted(parts.items(), key=lambda part: -abs(part[1]))[:_MOST_REASONS]
        return [
            Reason(name, instance.features.get(name), float(weight))
            for name, weight in largest
            if weight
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

    def _item_sums(self, instances: Sequence[Instance]) -> np.ndarray:
        shared, absent = self.item_weights[_SHARED], repeat(0.0)
        sums = []
        for classifier, features in instances:
            own, items = self.item_weights.get(classifier, {}), [_BIAS, *features.items()]
            sums.append(sum(map(shared.get, items, absent)) + sum(map(own.get, items, absent)))
        return np.array(sums, dtype=float)

    def _score_terms(self, table: np.ndarray) -> np.ndarray:
        owners = np.where(np.isnan(table[:, -1]), -1, table[:, -1]).astype(int)
        return self.columns.standard_scores(table) * self.score_weights[owners]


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
        table = columns.table(instances)
        design = _Design(instances, taught, columns, table)
        fits = _cross_fit_linear(design.rows, sampled, folds)
        linear, items = np.zeros((2, len(labels)))
        for fold in np.unique(folds):
            rows, (weights, bias) = design.rows[folds == fold], fits[fold]
            linear[folds == fold] = rows @ weights + bias
            items[folds == fold] = rows @ (weights * design.is_item) + bias

        trees, grown, blend = None, np.zeros(len(labels)), [1.0, 0.0, 0.0]
        if min((labels == 0).sum(), (labels == 1).sum()) >= _FEWEST_FOR_TREES:
            inputs = _tree_inputs(table, items)
            trees, grown = self._cross_fit_trees(inputs, sampled, folds, columns)
            blend = _blend(np.column_stack([linear, grown])[chosen], labels[chosen])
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
        log_odds = np.zeros(len(labels))

        def grow(left_out: int) -> lightgbm.Booster:
            held_out = folds == left_out
            use = (labels >= 0) & ~held_out
            data = lightgbm.Dataset(inputs[use], labels[use], categorical_feature=classes)
            trees = lightgbm.train(settings, data, self.trees)
            if held_out.any():
                log_odds[held_out] = trees.predict(inputs[held_out], raw_score=True, num_threads=1)
            return trees

        return in_threads(grow, [NO_FOLD, *np.unique(folds).tolist()])[0], log_odds


def _blend(log_odds: np.ndarray, labels: np.ndarray) -> list[float]:
    """Two weights and a bias for the least log loss, drawn a little towards a plain average."""
    inputs = np.column_stack([log_odds, np.ones(len(labels))])
    average = np.array([0.5, 0.5, 0.0])

    def loss(blend: np.ndarray) -> tuple[float, np.ndarray]:
        blended, drift = inputs @ blend, blend - average
        total = (np.logaddexp(0, blended) - labels * blended).sum() + _PULL * drift @ drift
        return total, (expit(blended) - labels) @ inputs + 2 * _PULL * drift

    return minimize(loss, average, jac=True, bounds=[(0, 2), (0, 2), (-2, 2)]).x.tolist()


class _Design:
    """The linear model's matrix: items and scores, once for all and once for each classifier."""

    def __init__(
        self,
        instances: Sequence[Instance],
        taught: Sequence[Instance],
        columns: Columns,
        table: np.ndarray,
    ) -> None:
        self.columns = columns
        counts = Counter(
            item
            for _, features in taught
            for item in features.items()
            if type(item[1]) is not float
        )
        self.items = [_BIAS, *(item for item, count in counts.items() if count > 1)]
        number, absent = {item: n for n, item in enumerate(self.items)}, repeat(-1)
        found = np.fromiter(
            chain.from_iterable(
                map(number.get, (_BIAS, *features.items()), absent) for _, features in instances
            ),
            dtype=np.int32,
        )
        ends = np.cumsum([0, *(len(features) + 1 for _, features in instances)])
        shape = len(instances), len(self.items)
        items = csr_matrix(((found >= 0).astype(np.float32), found.clip(0), ends), shape=shape)
        shared = hstack([items, csr_matrix(columns.standard_scores(table))], "csr", np.float32)
        shared.eliminate_zeros()

        owners = np.nan_to_num(table[:, -1], nan=len(columns.classifiers)).astype(np.int64)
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
            elif abs(weight) > 0.002:
                items.setdefault(owners[owner], {})[self.items[column]] = round(weight, 4)
        return items, scores


def _cross_fit_linear(
    rows: csr_matrix, labels: np.ndarray, folds: np.ndarray
) -> dict[int, tuple[np.ndarray, float]]:
    """The weights and bias of the model that leaves out each fold, at the best strength."""
    known = labels >= 0

    def fit(left_out: list[int], strength: float) -> dict[int, tuple[np.ndarray, float]]:
        uses = [known & (folds != fold) for fold in left_out]
        fits = in_threads(lambda use: fit_logistic(rows[use], labels[use], strength), uses)
        return dict(zip(left_out, fits, strict=True))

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
    others = [fold for fold in [*np.unique(folds).tolist(), NO_FOLD] if fold not in trial]
    return best_fits | fit(others, best)
