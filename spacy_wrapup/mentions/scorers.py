"""The learned part of sentence analysis: which words head values, and where the values end."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import srsly
from scipy.special import expit

from spacy_wrapup.features import edges, topics
from spacy_wrapup.features.heads import Projection
from spacy_wrapup.learners.linear import HashedLinear
from spacy_wrapup.learners.network import Network
from spacy_wrapup.mentions.dictionary import Dictionary
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode

_LINEAR_PARTS = ("words", "left", "right", "sentence", "document")
_WEAKEST_FIRST_CUE = 0.04
_WEAKEST_FURTHER_CUE = 0.25
# Edges are chosen for this many heads at a time, which bounds memory in long documents.
_HEADS_AT_ONCE = 512


class Chances(NamedTuple):
    """Probabilities, with a column a label."""

    # A row for each word that can head a value: from each scorer, and from all together.
    by_scorer: dict[str, np.ndarray]
    heads: np.ndarray
    sentences: np.ndarray
    document: np.ndarray


@dataclass
class Scorers:
    head_tags: list[str]
    projection: Projection
    words: HashedLinear
    network: Network
    left: HashedLinear
    right: HashedLinear
    # How many edges are weighed on the left and on the right.
    reach: list[int]
    sentence: HashedLinear
    document: HashedLinear
    # For each open slot: the log odds of a word with no pattern, the score below which a word
    # gets no node, and in how many training keys each value stands.
    pattern_bias: np.ndarray
    floors: np.ndarray
    known: list[dict[str, int]]

    def score(
        self, reading: Reading, dictionary: Dictionary, encoded: np.ndarray | None = None
    ) -> Chances:
        """`encoded` is an encoder's log odds for every word, where there is one."""
        heads, features = reading.heads, reading.topic_features
        vectors = self.projection(reading.words, reading.doc.vocab.vectors)
        log_odds = {
            "words": self.words.weights_of(heads.features).sum(axis=1) + self.words.bias,
            "network": self.network.log_odds(heads.network_inputs(vectors)),
        }
        together = (2 * log_odds["words"] + log_odds["network"]) / 3
        if encoded is not None:
            log_odds["encoder"] = encoded[heads.chosen]
            together = (together + log_odds["encoder"]) / 2
        log_odds["patterns"] = dictionary.weigh(heads.patterns) + self.pattern_bias
        return Chances(
            {name: expit(values) for name, values in log_odds.items()},
            expit(together),
            expit(self.sentence.log_odds(topics.bags(features, reading.tokens.sentence_bounds))),
            expit(self.document.log_odds(topics.bags(features, [0, len(features)])))[0],
        )

    def nodes(self, reading: Reading, scores: Chances, labels: Labels) -> list[ConceptNode]:
        found = np.argwhere(scores.heads[:, : len(labels.slots)] >= self.floors)
        nodes = self._cue_nodes(reading, scores, labels)
        return nodes + self._value_nodes(reading, scores, labels, found) if len(found) else nodes

    def _edges(self, reading: Reading, heads: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
        """Each head's first word and its chance, then its last word and its chance."""
        cuts = range(_HEADS_AT_ONCE, len(heads), _HEADS_AT_ONCE)
        found: list[np.ndarray] = []
        for model, side, width in zip(
            (self.left, self.right), (edges.LEFT, edges.RIGHT), self.reach, strict=True
        ):
            chosen = [
                edges.choose(model, edges.choices(reading.words, *some, side, width))
                for some in zip(np.split(heads, cuts), np.split(columns, cuts), strict=True)
            ]
            found += map(np.concatenate, zip(*chosen, strict=True))
        return found

    def _value_nodes(
        self, reading: Reading, scores: Chances, labels: Labels, found: np.ndarray
    ) -> list[ConceptNode]:
        tokens, first_cue = reading.tokens, len(labels.slots)
        rows, columns = found.T
        firsts, left, lasts, right = self._edges(reading, reading.heads.chosen[rows], columns)
        chances = scores.heads[rows, columns] * left * right
        # Where the parse is unsure, several heads reach one span. The likeliest speaks for all.
        order = np.argsort(-chances, kind="stable")
        spans = (columns * len(tokens) + firsts) * len(tokens) + lasts
        _, likeliest, span_of = np.unique(spans[order], return_index=True, return_inverse=True)
        confidences = _rounded(np.bincount(span_of, chances[order]).clip(max=1))
        rows, columns, firsts, left, lasts, right = (
            part[order[likeliest]] for part in (rows, columns, firsts, left, lasts, right)
        )
        heads = reading.heads.chosen[rows]
        sentences = reading.words.sentences[heads]
        rivals = scores.heads[rows, :first_cue] * (np.arange(first_cue) != columns[:, None])
        named = {
            **{name: values[rows, columns] for name, values in scores.by_scorer.items()},
            "head": scores.heads[rows, columns],
            "other slot": rivals.max(axis=1),
            "left edge": left,
            "right edge": right,
            "sentence": scores.sentences[sentences, columns],
            "document": scores.document[columns],
            "relevance": np.full(len(rows), scores.document[-1]),
        }
        for column, cue in enumerate(labels.names[first_cue:], first_cue):
            named[cue] = scores.heads[rows, column]
            named[f"{cue} sentence"] = scores.sentences[sentences, column]
            named[f"{cue} document"] = np.full(len(rows), scores.document[column])
        table = _rounded(np.column_stack(list(named.values())))

        nodes = []
        places = np.column_stack([columns, heads, firsts, lasts]).tolist()
        for (column, head, first, last), row, confidence in zip(
            places, table, confidences, strict=True
        ):
            start, end = tokens.starts[first], tokens.ends[last]
            own = dict(zip(named, row, strict=True))
            own["known"] = float(self.known[column].get(fold(tokens.text[start:end]), 0))
            nodes.append(
                reading.node(labels.slots[column], (start, end), head, confidence, scores=own)
            )
        return nodes

    def _cue_nodes(self, reading: Reading, scores: Chances, labels: Labels) -> list[ConceptNode]:
        """For closed values with no keywords: the most telling word of each likely sentence."""
        tokens, nodes = reading.tokens, []
        for column, (slot, value) in enumerate(labels.cues, len(labels.slots)):
            chances, overall = scores.sentences[:, column], scores.document[column]
            chosen = chances >= _WEAKEST_FURTHER_CUE
            chosen[chances.argmax()] = max(chances.max(), overall) >= _WEAKEST_FIRST_CUE
            for sentence in np.flatnonzero(chosen).tolist():
                first, end = tokens.sentence_bounds[sentence : sentence + 2]
                features = reading.topic_features[first:end]
                weights = sum(
                    model.weights_of(features)[:, [0, -1], column].sum(axis=1)
                    for model in (self.sentence, self.document)
                )
                cue = first + int(np.argmax(weights))
                own = _rounded(np.array([chances[sentence], overall, scores.document[-1]]))
                nodes.append(
                    reading.node(
                        slot,
                        (tokens.starts[cue], tokens.ends[cue]),
                        cue,
                        round((own[0] + own[1]) / 2, 4),
                        value=value,
                        found_by=(f"cue-{tokens.lemmas[cue]}",),
                        scores=dict(zip(("sentence", "document", "relevance"), own, strict=True)),
                    )
                )
        return nodes

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(asdict(self))

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Scorers":
        data: Any = srsly.msgpack_loads(packed)
        parts: dict[str, Any] = {name: HashedLinear(**data[name]) for name in _LINEAR_PARTS}
        parts["projection"] = Projection(**data["projection"])
        parts["network"] = Network(**data["network"])
        return cls(**{**data, **parts})


def _rounded(scores: np.ndarray) -> Any:
    return scores.astype(float).round(4).tolist()
