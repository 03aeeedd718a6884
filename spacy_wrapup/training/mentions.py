"""Cross-fits the concept scorers and the dictionary."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import vstack

from spacy_wrapup.features.edges import LEFT, RIGHT
from spacy_wrapup.features.heads import Projection
from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.features.topics import bags
from spacy_wrapup.learners.folds import FOLDS, NO_FOLD, all_folds, leaving_out
from spacy_wrapup.learners.linear import HashedLinear, binary_rows
from spacy_wrapup.learners.network import Network
from spacy_wrapup.mentions.answering import with_answers
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.mentions.categories import Categoriser
from spacy_wrapup.mentions.cuts import learn_cuts
from spacy_wrapup.mentions.dictionary import Dictionary, Entry
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.mentions.scorers import FIRST_TEMPLATES, Scorers, WordFeatures, value_hash
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.progress import track
from spacy_wrapup.training.categories import categorised_slots, fit_categoriser, held_members
from spacy_wrapup.training.gold.located import Gold
from spacy_wrapup.training.gold.targets import Targets
from spacy_wrapup.training.probes import PROBE_TEMPLATE, fit_probes

# What training uses now.
_TEMPLATES = {**FIRST_TEMPLATES, "probe": PROBE_TEMPLATE}
# The strength and the emphasis of each linear scorer. Rows of unit length need a greater strength.
_SETTINGS = {
    "words": (0.1, 0.5),
    "patterns": (1.0, 0.0),
    "edges": (0.2, 0.25),
    "sentence": (4.0, 0.5),
    "document": (20.0, 1.0),
}
# With no classes of words from WordNet, lemmas, spelling and vectors must be learned more closely.
_FORMS = {"words": "head-forms.v1", "edge": "edge-forms.v1"}
_CLOSER, _LONGER = {"words": (0.3, 0.5), "edges": (0.6, 0.0)}, 3
# A lighter pattern changes nothing, and only lengthens a file that people read.
_LEAST_WEIGHT = 0.1
# More nodes, or weaker ones, add time and hardly any recall.
_NODES_PER_VALUE, _FLOOR_BOUNDS = 3, (0.005, 0.05)
# Where values are dense, a node that scores far below their share of the words is hardly ever one.
_LEAST_PER_SHARE = 0.15
# Rarer parts of speech at the head of a slot's values are the tagger's errors.
_LEAST_TAG_SHARE = 0.01
# Edges are weighed as far out as all but the longest values go, and two words further.
_USUAL_VALUES, _MOST_EDGES = 0.995, 30


class FittedConcepts(NamedTuple):
    scorers: Scorers
    dictionary: Dictionary
    # Each document's nodes, from scorers that did not see it.
    nodes: list[list[ConceptNode]]
    # By slot: what twice the examples added to its scorer's average precision.
    gains: dict[str, float]


def fit_concepts(
    labels: Labels,
    readings: Sequence[Reading],
    golds: Sequence[Gold],
    targets: Sequence[Targets],
    folds: np.ndarray,
    written: Sequence[Entry] = (),
    interviews: Sequence[Interview] = (),
) -> FittedConcepts:
    lessons = _Lessons(labels, readings, golds, targets, folds, written)
    models = leaving_out(all_folds(folds), lessons.fit, "Learning the dictionary")
    scores, encoded = [], None
    if interviews:
        probes, encoded = fit_probes(interviews, targets, len(labels.slots), folds)
        models = {n: (replace(own, probe=probes[n]), words) for n, (own, words) in models.items()}
    for number, seen in enumerate(track(lessons.seen, "Scoring words")):
        scorers, dictionary = models[folds[number]]
        scores.append(scorers.score(seen, dictionary, encoded[number] if encoded else None))
    labelled = lessons.labelled[:, : len(labels.slots)]
    least = _LEAST_PER_SHARE * float((labelled == 1).any(axis=1).sum()) / max(len(labelled), 1)
    floors = np.maximum(_floors(np.vstack([s.heads for s in scores]), labelled), least)
    models = {
        fold: (replace(scorers, floors=floors, least_confidence=least), dictionary)
        for fold, (scorers, dictionary) in models.items()
    }
    nodes = []
    for number, found in enumerate(scores):
        (scorers, dictionary), reading = models[folds[number]], found.seen.reading
        own = scorers.nodes(found, labels)
        if interviews:
            own = with_answers(own, reading, interviews[number], scorers.examples)
        nodes.append(dictionary.apply(reading, own))
    return FittedConcepts(
        *models[NO_FOLD], nodes, lessons.gains({n: own[0] for n, own in models.items()})
    )


def _floors(scores: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """For each open slot, the score that lets through a few nodes for every right one."""
    floors = []
    for column, wanted in enumerate(labelled.T):
        ranked = np.append(-np.sort(-scores[:, column]), 0)
        count = int((wanted == 1).sum())
        score = ranked[min(_NODES_PER_VALUE * count, len(ranked) - 1)]
        floors.append(np.clip(score, *_FLOOR_BOUNDS) if count else np.inf)
    return np.array(floors)


def _filled(gold: Gold) -> list[str]:
    """The slot of each value."""
    return [f"{r.type}.{name}" for r in gold.records.values() for name, _, _ in r.items()]


def _head_tags(readings: Sequence[Reading], targets: Sequence[Targets]) -> list[str]:
    counts = Counter(
        (column, reading.tokens.pos[head])
        for reading, own in zip(readings, targets, strict=True)
        for head, column in own.extents
    )
    totals = Counter(column for column, _ in counts.elements())
    common = {tag for (column, tag), n in counts.items() if n >= _LEAST_TAG_SHARE * totals[column]}
    return sorted(common | {"NOUN", "PROPN"})


class _Rows(NamedTuple):
    """Training rows for one scorer, each with its document's fold."""

    features: Any
    labels: np.ndarray
    folds: np.ndarray


class _Lessons:
    """Every scorer's training rows, built once for all folds."""

    def __init__(
        self,
        labels: Labels,
        readings: Sequence[Reading],
        golds: Sequence[Gold],
        targets: Sequence[Targets],
        folds: np.ndarray,
        written: Sequence[Entry],
    ) -> None:
        self.labels, self.golds, self.targets = labels, golds, targets
        self.folds, self.written = folds, written
        self.templates, self.settings, self.effort = _TEMPLATES, _SETTINGS, 1
        if not readings[0].tokens.grammar.HAS_WORDNET:
            self.templates, self.settings = _TEMPLATES | _FORMS, _SETTINGS | _CLOSER
            self.effort = _LONGER
        self.head_tags = _head_tags(readings, targets)
        tracked = track(readings, "Reading sentences")
        self.seen = [
            WordFeatures.of(reading, self.head_tags, self.templates) for reading in tracked
        ]
        vectors = readings[0].doc.vocab.vectors
        self.projection = Projection.fit(vectors)

        heads = [seen.heads for seen in self.seen]
        self.labelled = np.vstack([t.words[h.chosen] for t, h in zip(targets, heads, strict=True)])
        self.head_folds = np.repeat(folds, [len(h.chosen) for h in heads])
        # A document may be taught several times, but is counted once.
        distinct = {id(reading): number for number, reading in enumerate(readings)}.values()
        is_counted = np.isin(np.arange(len(heads)), list(distinct))
        self.counted = np.repeat(is_counted, [len(h.chosen) for h in heads])
        self.word_rows = binary_rows(np.vstack([seen.head_features for seen in self.seen]))
        self.pattern_rows = binary_rows(np.vstack([h.pattern_features for h in heads]))
        # Patterns are saved as words, so one that only a single document has is left out.
        counts = Counter(
            pattern
            for h in map(heads.__getitem__, distinct)
            for pattern in {
                pair: None
                for names, features in zip(h.patterns, h.pattern_features.tolist(), strict=True)
                for pair in zip(names, features, strict=False)
            }
        )
        self.pattern_features = dict(pair for pair, count in counts.items() if count > 1)

        def inputs(own: Any) -> np.ndarray:
            return TEMPLATES[self.templates["network"]](own, self.projection(own.words, vectors))

        # The largest array of all, so it is filled in place.
        row_type = np.float16, inputs(heads[0]).shape[1]
        self.inputs = np.fromiter(
            (r for h in heads for r in inputs(h)), row_type, len(self.labelled)
        )
        self.sentences = self._rows(
            [bags(s.topic_features, s.reading.tokens.sentence_bounds) for s in self.seen],
            [own.sentences for own in targets],
        )
        self.documents = self._rows(
            [bags(s.topic_features, [0, len(s.topic_features)]) for s in self.seen],
            [own.document for own in targets],
        )
        self.widths = [self._width(0), self._width(1)]
        self.edges = [self._edge_rows(0, LEFT), self._edge_rows(1, RIGHT)]

    def fit(self, left_out: int) -> tuple[Scorers, Dictionary]:
        def linear(rows: _Rows, name: str) -> HashedLinear:
            use = rows.folds != left_out
            return HashedLinear.fit(rows.features[use], rows.labels[use], *self.settings[name])

        taught = np.flatnonzero(self.folds != left_out).tolist()
        places = [
            (self.seen[number].reading.tokens, value.slot.label, place)
            for number in taught
            for value in self.golds[number].open
            for place in value.places
        ]
        known: dict[str, Counter[str]] = {slot.label: Counter() for slot in self.labels.slots}
        for _, label, words in dict.fromkeys(
            (t, n, fold(t.text[a:b], t.language)) for t, n, (a, b) in places
        ):
            known[label][value_hash(words)] += 1
        open_slots = self.labelled[:, : len(self.labels.slots)]
        patterns = linear(_Rows(self.pattern_rows, open_slots, self.head_folds), "patterns")
        scorers = Scorers(
            templates=self.templates,
            head_tags=self.head_tags,
            projection=self.projection,
            words=linear(_Rows(self.word_rows, self.labelled, self.head_folds), "words"),
            network=Network.fit(
                self.inputs, self.labelled, np.flatnonzero(self.head_folds != left_out), self.effort
            ),
            left=linear(self.edges[0], "edges"),
            right=linear(self.edges[1], "edges"),
            widths=self.widths,
            cuts=learn_cuts(places),
            sentence=linear(self.sentences, "sentence"),
            document=linear(self.documents, "document"),
            pattern_bias=patterns.bias,
            floors=np.zeros(len(self.labels.slots)),
            known=[dict(sorted(counts.items())) for counts in known.values()],
            categoriser=self._categoriser(taught),
            examples=dict(Counter(label for n in taught for label in _filled(self.golds[n]))),
        )
        learned = self._entries(patterns, self.counted & (self.head_folds != left_out))
        return scorers, Dictionary(self.labels.schema, [*self.written, *learned])

    def gains(self, scorers: dict[int, Scorers]) -> dict[str, float]:
        """Scorers that learned from two folds, against those that had four, on the other three."""
        from sklearn.metrics import average_precision_score

        if len(scorers) <= FOLDS:
            return {}
        few, tested = self.head_folds < 2, range(2, FOLDS)
        words = HashedLinear.fit(self.word_rows[few], self.labelled[few], *self.settings["words"])
        categoriser = self._categoriser(np.flatnonzero(self.folds < 2).tolist())
        # For each slot: whether each candidate is right, and its two scores.
        trials: dict[str, list[np.ndarray]] = defaultdict(list)
        for tested_fold in tested:
            rows, right = (
                part[self.head_folds == tested_fold] for part in (self.word_rows, self.labelled)
            )
            both = np.dstack(
                [right == 1, words.log_odds(rows), scorers[tested_fold].words.log_odds(rows)]
            )
            for column, slot in enumerate(self.labels.slots):
                trials[slot.label].append(both[:, column])
            for number in np.flatnonzero(self.folds == tested_fold).tolist() if categoriser else ():
                gold, text = self.golds[number], self.seen[number].reading.tokens.readable
                pair = (
                    own.scores(gold.schema, text)
                    for own in (categoriser, scorers[tested_fold].categoriser)
                    if own
                )
                for (slot, before), (_, after) in zip(*pair, strict=True):
                    trials[slot.label].append(
                        np.column_stack([held_members(gold, slot), before, after])
                    )
        stacked = {label: np.vstack(own).T for label, own in trials.items()}
        return {
            label: average_precision_score(right, after) - average_precision_score(right, before)
            for label, (right, before, after) in stacked.items()
            if right.any()
        }

    def _categoriser(self, taught: list[int]) -> Categoriser | None:
        texts = [self.seen[number].reading.tokens.readable for number in taught]
        return fit_categoriser(
            categorised_slots(self.golds), [self.golds[n] for n in taught], texts
        )

    def _rows(self, features: list[Any], labels: list[np.ndarray]) -> _Rows:
        """From each document's rows."""
        folds = np.repeat(self.folds, list(map(len, labels)))
        return _Rows(vstack(features, "csr"), np.vstack(labels), folds)

    def _width(self, end: int) -> int:
        distances = [
            min(abs(extent[end] - head) for extent in extents)
            for targets in self.targets
            for (head, _), extents in targets.extents.items()
        ]
        return int(min(np.quantile([0, *distances], _USUAL_VALUES) + 2, _MOST_EDGES))

    def _edge_rows(self, end: int, side: int) -> _Rows:
        features, labels, choices = [], [], TEMPLATES[self.templates["edge"]]
        for seen, targets in zip(self.seen, self.targets, strict=True):
            heads, columns = np.array(list(targets.extents), dtype=int).reshape(-1, 2).T
            edges, options = choices(seen.reading.words, heads, columns, side, self.widths[end])
            right = np.zeros(edges.shape, dtype=np.int8)
            for row, extents in enumerate(targets.extents.values()):
                for extent in extents:
                    right[row] |= edges[row] == extent[end]
            features.append(binary_rows(options[edges >= 0]))
            labels.append(right[edges >= 0, None])
        return self._rows(features, labels)

    def _entries(self, patterns: HashedLinear, taught: np.ndarray) -> list[Entry]:
        names, features = list(self.pattern_features), list(self.pattern_features.values())
        weights = patterns.weights_of(np.array(features, dtype=int))
        having = self.pattern_rows[taught][:, features].sign().T
        right, known = having @ (self.labelled[taught] == 1), having @ (self.labelled[taught] >= 0)
        return [
            {
                "slot": slot.label,
                "pattern": names[row],
                "weight": round(float(weights[row, column]), 2),
                "right": int(right[row, column]),
                "of": int(known[row, column]),
            }
            for column, slot in enumerate(self.labels.slots)
            for row in np.argsort(-weights[:, column], kind="stable")
            if abs(weights[row, column]) >= _LEAST_WEIGHT
        ]
