"""The default learner: boosted trees that correct a cross-fitted linear scorer.

A stage's classifiers share one model, in which each has its own weights beside the common ones.
So a classifier with few examples leans on the others.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, repeat
from typing import Any

import lightgbm
import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit

from spacy_wrapup.learners.base import Fitted, Instance, Reason
from spacy_wrapup.learners.columns import Columns
from spacy_wrapup.learners.folds import NO_FOLD, in_threads
from spacy_wrapup.learners.linear import fit_logistic

Item = tuple[str, Any]

_SHARED = ""
_BIAS: Item = ("", True)
_STRENGTHS = (0.01, 0.04, 0.16, 0.64, 2.56)
# Above this many instances, one fold is enough to choose the linear model's strength.
_PLENTY = 5_000
_FEWEST_FOR_TREES = 20
_MOST_REASONS = 8
_TREES = {
    "objective": "binary",
    "feature_fraction": 0.5,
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
    sets_thresholds = False

    def predict(self, instances: Sequence[Instance]) -> np.ndarray:
        table = self.columns.table(instances)
        log_odds = self._linear(instances, table)
        if self.trees is not None:
            inputs = np.column_stack([table, log_odds]).astype(np.float32)
            log_odds = log_odds + self.trees.predict(inputs, raw_score=True, num_threads=1)
        return expit(log_odds)

    def explain(self, instance: Instance) -> list[Reason]:
        table = self.columns.table([instance])
        parts: Counter[str] = Counter()
        for owner in (_SHARED, instance.classifier):
            weights = self.item_weights.get(owner, {})
            parts.update({item[0]: weights.get(item, 0.0) for item in instance.features.items()})
        parts.update(dict(zip(self.columns.scores, self._score_terms(table)[0], strict=True)))
        if self.trees is not None:
            inputs = np.column_stack([table, self._linear([instance], table)]).astype(np.float32)
            added = np.ravel(self.trees.predict(inputs, pred_contrib=True, num_threads=1))
            parts.update(dict(zip(self.columns.names[:-1], added, strict=False)))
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
        }

    def _linear(self, instances: Sequence[Instance], table: np.ndarray) -> np.ndarray:
        shared, absent = self.item_weights[_SHARED], repeat(0.0)
        sums = []
        for classifier, features in instances:
            own, items = self.item_weights.get(classifier, {}), [_BIAS, *features.items()]
            sums.append(sum(map(shared.get, items, absent)) + sum(map(own.get, items, absent)))
        return self._score_terms(table).sum(axis=1) + sums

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
    )


@dataclass
class BoostedLearner:
    learn_rate: float = 0.06
    max_trees: int = 400

    def fit(self, instances: Sequence[Instance], labels: np.ndarray, folds: np.ndarray) -> Fitted:
        known = labels >= 0
        taught = [instance for instance, use in zip(instances, known, strict=True) if use]
        columns = Columns.choose(taught)
        table = columns.table(instances)
        design = _Design(instances, taught, columns, table)
        linear, weights, bias = _cross_fit_linear(design.rows, labels, folds)
        trees, added = None, np.zeros(len(labels))
        rarer_class = min((labels == 0).sum(), (labels == 1).sum())
        if rarer_class >= _FEWEST_FOR_TREES and len(set(folds[known])) > 1:
            inputs = np.column_stack([table, linear]).astype(np.float32)
            trees, added = self._cross_fit_trees(inputs, labels, folds, columns)
        model = BoostedModel(columns, *design.split(weights, bias), trees)
        return Fitted(model, expit(linear + added))

    def _cross_fit_trees(
        self, inputs: np.ndarray, labels: np.ndarray, folds: np.ndarray, columns: Columns
    ) -> tuple[lightgbm.Booster, np.ndarray]:
        known = labels >= 0
        count = int(known.sum())
        settings = {
            **_TREES,
            "learning_rate": self.learn_rate * (2 if count > 100_000 else 1),
            "num_leaves": int(np.clip(np.sqrt(count) / 8, 4, 48)),
            "min_data_in_leaf": int(np.clip(count / 100, 8, 50)),
        }
        numbers = len(columns.scores) + len(columns.others)

        def data(rows: np.ndarray) -> lightgbm.Dataset:
            return lightgbm.Dataset(
                inputs[rows],
                labels[rows],
                init_score=inputs[rows, -1],
                categorical_feature=list(range(numbers, len(columns.names))),
            )

        def grow(fold: int) -> lightgbm.Booster:
            held_out = known & (folds == fold)
            return lightgbm.train(
                settings,
                data(known & ~held_out),
                self.max_trees,
                valid_sets=[data(held_out)],
                callbacks=[lightgbm.early_stopping(30, verbose=False)],
                keep_training_booster=True,
            )

        numbered = np.unique(folds[known]).tolist()
        boosters = dict(zip(numbered, in_threads(grow, numbered), strict=True))
        rounds = max(1, round(np.mean([b.best_iteration for b in boosters.values()]).item()))
        final = lightgbm.train(settings, data(known), rounds)
        added = np.zeros(len(labels))
        for fold in np.unique(folds):
            added[folds == fold] = boosters.get(fold, final).predict(
                inputs[folds == fold], num_iteration=rounds, raw_score=True, num_threads=1
            )
        return final, added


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
) -> tuple[np.ndarray, np.ndarray, float]:
    """Out-of-fold log odds, and the final weights and bias."""
    known = labels >= 0
    fits: dict[tuple[int, float], tuple[np.ndarray, float]] = {}

    def fit(wanted: list[int], strength: float) -> None:
        def without(fold: int) -> None:
            use = known & (folds != fold)
            fits[fold, strength] = fit_logistic(rows[use], labels[use], strength)

        in_threads(without, [fold for fold in wanted if (fold, strength) not in fits])

    def log_odds(wanted: list[int], strength: float) -> np.ndarray:
        fit(wanted, strength)
        scores = np.zeros(len(labels))
        for fold in wanted:
            weights, bias = fits[fold, strength]
            scores[folds == fold] = rows[folds == fold] @ weights + bias
        return scores

    every = np.unique(folds).tolist()
    trial = np.unique(folds[known]).tolist()[: 1 if known.sum() > _PLENTY else None]
    best, least = _STRENGTHS[0], np.inf
    for strength in _STRENGTHS:
        margins = (log_odds(trial, strength) * (2 * labels - 1))[known]
        loss = np.logaddexp(0, -margins).sum()
        if loss > least:
            break
        best, least = strength, loss
    fit([*every, NO_FOLD], best)
    return log_odds(every, best), *fits[NO_FOLD, best]
