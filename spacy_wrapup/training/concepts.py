"""Cross-fits the concept scorers and the dictionary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from spacy.tokens import Doc

from spacy_wrapup.features import edges, topics
from spacy_wrapup.features.heads import Projection
from spacy_wrapup.learners.folds import NO_FOLD, in_threads
from spacy_wrapup.learners.linear import HashedLinear, binary_rows
from spacy_wrapup.learners.network import Network
from spacy_wrapup.mentions.dictionary import Dictionary, Entry
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.mentions.scorers import Scorers
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.progress import track
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.gold.answers import Answers
from spacy_wrapup.training.gold.targets import Targets

# The strength and the emphasis of each linear scorer.
_SETTINGS = {
    "words": (0.1, 0.5),
    "patterns": (1.0, 0.0),
    "edges": (0.2, 0.25),
    "sentence": (4.0, 0.5),
    "document": (20.0, 1.0),
}
_LEAST_WEIGHT = 0.1
_NODES_PER_VALUE = 3
_FLOOR_BOUNDS = (0.005, 0.05)


class FittedConcepts(NamedTuple):
    scorers: Scorers
    dictionary: Dictionary
    # Each document's nodes, from scorers that did not see it.
    nodes: list[list[ConceptNode]]


def fit_concepts(
    labels: Labels,
    docs: Sequence[Doc],
    keys: Sequence[Answers],
    targets: Sequence[Targets],
    folds: np.ndarray,
    written: Sequence[Entry] = (),
    encoded: Sequence[np.ndarray] | None = None,
) -> FittedConcepts:
    lessons = _Lessons(labels, docs, keys, targets, folds, written)
    numbered = [*np.unique(folds).tolist(), NO_FOLD]
    fitting = in_threads(lessons.fit, numbered, "Learning the dictionary")
    models = dict(zip(numbered, fitting, strict=True))

    scores = []
    for number, reading in enumerate(track(lessons.readings, "Scoring words")):
        scorers, dictionary = models[folds[number]]
        scores.append(scorers.score(reading, dictionary, encoded[number] if encoded else None))
    floors = _floors(np.vstack([s.heads for s in scores]), lessons.labelled[:, : len(labels.slots)])
    for scorers, _ in models.values():
        scorers.floors = floors
    nodes = []
    for reading, found, number in zip(lessons.readings, scores, folds, strict=True):
        scorers, dictionary = models[number]
        nodes.append(dictionary.apply(reading, scorers.nodes(reading, found, labels)))
    return FittedConcepts(*models[NO_FOLD], nodes)


def _floors(scores: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """For each open slot, the score that lets through a few nodes for every right one."""
    # Where values are dense, a word with a low score is hardly ever one.
    lowest = np.clip(0.1 * (labelled == 1).sum() / max(len(labelled), 1), *_FLOOR_BOUNDS)
    floors = []
    for column, wanted in enumerate(labelled.T):
        ranked = np.append(-np.sort(-scores[:, column]), 0)
        count = int((wanted == 1).sum())
        score = ranked[min(_NODES_PER_VALUE * count, len(ranked) - 1)]
        floors.append(np.clip(score, lowest, _FLOOR_BOUNDS[1]) if count else np.inf)
    return np.array(floors)


@dataclass
class _Rows:
    """Training rows for one scorer, each with its document's fold."""

    features: np.ndarray
    labels: np.ndarray
    folds: np.ndarray


class _Lessons:
    """Every scorer's training rows, built once for all folds."""

    def __init__(
        self,
        labels: Labels,
        docs: Sequence[Doc],
        keys: Sequence[Answers],
        targets: Sequence[Targets],
        folds: np.ndarray,
        written: Sequence[Entry],
    ) -> None:
        self.labels, self.keys, self.targets = labels, keys, targets
        self.folds, self.written = folds, written
        self.head_tags: list[str] = []
        self.readings = [Reading(doc, Tokens(doc), self.head_tags) for doc in docs]
        self.head_tags += self._head_tags()
        vectors = docs[0].vocab.vectors
        self.projection = Projection.fit(vectors)

        heads = [reading.heads for reading in track(self.readings, "Reading sentences")]
        self.labelled = np.vstack([t.words[h.chosen] for t, h in zip(targets, heads, strict=True)])
        self.head_folds = np.repeat(folds, [len(h.chosen) for h in heads])
        self.word_rows = binary_rows(np.vstack([h.features for h in heads]))
        self.pattern_rows = binary_rows(np.vstack([h.pattern_features for h in heads]))
        self.pattern_features = {
            name: feature
            for h in heads
            for names, features in zip(h.patterns, h.pattern_features.tolist(), strict=True)
            for name, feature in zip(names, features, strict=False)
        }
        # The largest array of all, so it is filled in place.
        rows = (row for h in heads for row in h.network_inputs(self.projection(h.words, vectors)))
        width = heads[0].network_inputs(self.projection(heads[0].words, vectors)).shape[1]
        self.inputs = np.fromiter(rows, (np.float16, width), len(self.labelled))
        self.topics = {
            "sentence": self._topic_rows("sentences"),
            "document": self._topic_rows("document"),
        }
        self.reach = [self._reach(0), self._reach(1)]
        self.edges = [self._edge_rows(0, edges.LEFT), self._edge_rows(1, edges.RIGHT)]

    def fit(self, left_out: int) -> tuple[Scorers, Dictionary]:
        def linear(rows: _Rows, name: str) -> HashedLinear:
            use = rows.folds != left_out
            return HashedLinear.fit(rows.features[use], rows.labels[use], *_SETTINGS[name])

        open_slots = len(self.labels.slots)
        patterns = linear(
            _Rows(self.pattern_rows, self.labelled[:, :open_slots], self.head_folds), "patterns"
        )
        scorers = Scorers(
            head_tags=self.head_tags,
            projection=self.projection,
            words=linear(_Rows(self.word_rows, self.labelled, self.head_folds), "words"),
            network=Network.fit(
                self.inputs, self.labelled, np.flatnonzero(self.head_folds != left_out)
            ),
            left=linear(self.edges[0], "edges"),
            right=linear(self.edges[1], "edges"),
            reach=self.reach,
            sentence=linear(self.topics["sentence"], "sentence"),
            document=linear(self.topics["document"], "document"),
            pattern_bias=patterns.bias,
            floors=np.zeros(open_slots),
            known=self._known_values(left_out),
        )
        return scorers, Dictionary(self.labels.schema, [*self.written, *self._entries(patterns)])

    def _head_tags(self) -> list[str]:
        counts = Counter(
            (column, reading.tokens.pos[head])
            for reading, targets in zip(self.readings, self.targets, strict=True)
            for head, column in targets.extents
        )
        totals = Counter(column for column, _ in counts.elements())
        common = {tag for (column, tag), count in counts.items() if count >= 0.01 * totals[column]}
        return sorted(common | {"NOUN", "PROPN"})

    def _topic_rows(self, level: str) -> _Rows:
        bags = [
            topics.bags(
                reading.topic_features,
                reading.tokens.sentence_bounds
                if level == "sentences"
                else [0, len(reading.tokens)],
            )
            for reading in self.readings
        ]
        labels = [getattr(targets, level) for targets in self.targets]
        folds = np.repeat(self.folds, [len(rows) for rows in labels])
        return _Rows(vstack(bags, "csr"), np.vstack(labels), folds)

    def _reach(self, end: int) -> int:
        return edges.reach(
            min(abs(extent[end] - head) for extent in extents)
            for targets in self.targets
            for (head, _), extents in targets.extents.items()
        )

    def _edge_rows(self, end: int, side: int) -> _Rows:
        features, labels, folds = [], [], []
        for reading, targets, number in zip(self.readings, self.targets, self.folds, strict=True):
            heads, columns = np.array(list(targets.extents), dtype=int).reshape(-1, 2).T
            options = edges.choices(reading.words, heads, columns, side, self.reach[end])
            right = np.zeros(options.edges.shape, dtype=np.int8)
            for row, extents in enumerate(targets.extents.values()):
                for extent in extents:
                    right[row] |= options.edges[row] == extent[end]
            possible = options.edges >= 0
            features.append(options.features[possible])
            labels.append(right[possible])
            folds.append(np.full(possible.sum(), number))
        rows = binary_rows(np.vstack(features))
        return _Rows(rows, np.concatenate(labels)[:, None], np.concatenate(folds))

    def _known_values(self, left_out: int) -> list[dict[str, int]]:
        known: dict[str, Counter[str]] = {slot.label: Counter() for slot in self.labels.slots}
        for answers, number in zip(self.keys, self.folds, strict=True):
            stated = {
                (answer.slot.label, fold(answers.document.text[start:end]))
                for answer in (answers.open if number != left_out else ())
                for start, end in answer.places
            }
            for label, words in sorted(stated):
                known[label][words] += 1
        return [dict(counts) for counts in known.values()]

    def _entries(self, patterns: HashedLinear) -> list[Entry]:
        names = list(self.pattern_features)
        weights = patterns.weights_of(np.array(list(self.pattern_features.values()), dtype=int))
        return [
            {"slot": slot.label, "pattern": names[row], "weight": round(float(own[row]), 2)}
            for slot, own in zip(self.labels.slots, weights.T, strict=True)
            for row in np.argsort(-own, kind="stable")
            if abs(own[row]) >= _LEAST_WEIGHT
        ]
