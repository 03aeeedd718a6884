"""The learned part of sentence analysis: which words head values, and where the values end."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
import srsly
from scipy.special import expit, log_expit, softmax

from spacy_wrapup.features.edges import LEFT, RIGHT
from spacy_wrapup.features.heads import Heads, Projection
from spacy_wrapup.features.templates import TEMPLATES, known_templates
from spacy_wrapup.features.topics import bags
from spacy_wrapup.features.words import hashed, sentence_place
from spacy_wrapup.learners.linear import HASH_BITS, HashedLinear
from spacy_wrapup.learners.network import Network
from spacy_wrapup.learners.probe import Probe
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.mentions.categories import Categoriser
from spacy_wrapup.mentions.cuts import Cuts, value_place
from spacy_wrapup.mentions.dictionary import Dictionary
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode

# What pipelines of format 1, which name no templates, were trained on. This never changes.
FIRST_TEMPLATES = {
    "words": "head.v1",
    "network": "meaning.v1",
    "edge": "edge.v1",
    "topic": "topic.v1",
}
_LINEAR_PARTS = ("words", "left", "right", "sentence", "document")
# Each cue gets one node if it has any chance, and more only where it is likely.
_WEAKEST_FIRST_CUE, _WEAKEST_FURTHER_CUE = 0.04, 0.25
# What the edge scorer and the probe each count for. They know much the same, so neither in full.
_OWN_EDGE, _PROBED_EDGE = 0.6, 0.7
# Edges are chosen for this many heads at a time, which bounds memory in long documents.
_HEADS_AT_ONCE = 512


class WordFeatures(NamedTuple):
    """What the scorers see of one document."""

    reading: Reading
    heads: Heads
    head_features: np.ndarray
    # A row for every word.
    topic_features: np.ndarray

    @classmethod
    def of(cls, reading: Reading, tags: Sequence[str], templates: dict[str, str]) -> "WordFeatures":
        heads = Heads(reading.words, tags, reading.patterns)
        features = TEMPLATES[templates["words"]](heads)
        return cls(reading, heads, features, TEMPLATES[templates["topic"]](reading.words))


class Chances(NamedTuple):
    """Probabilities, with a column a label."""

    seen: WordFeatures
    # A row for each word that can head a value: from each scorer, and from all together.
    by_scorer: dict[str, np.ndarray]
    heads: np.ndarray
    sentences: np.ndarray
    document: np.ndarray
    # A probe's log odds for a value's first word and for its last, by word and slot.
    edges: Sequence[np.ndarray] = ()


def value_hash(words: str) -> str:
    """Too short to give the value away."""
    return f"{hashed(words) % (1 << HASH_BITS):x}"


@dataclass(frozen=True)
class Scorers:
    templates: dict[str, str]
    # The parts of speech that can head a value.
    head_tags: list[str]
    projection: Projection
    words: HashedLinear
    network: Network
    left: HashedLinear
    right: HashedLinear
    # How many edges are weighed on the left and on the right.
    widths: list[int]
    cuts: Cuts
    sentence: HashedLinear
    document: HashedLinear
    # For each open slot: the log odds of a word with no pattern, the score below which a word
    # gets no node, and in how many training documents each value stands, by its hash.
    pattern_bias: np.ndarray
    floors: np.ndarray
    known: list[dict[str, int]]
    categoriser: Categoriser | None = None
    # What a node needs once its edges are weighed too.
    least_confidence: float = 0.0
    # Its columns are the labels, then the open slots' first words, then their last words.
    probe: Probe | None = None
    # How many values of each slot it learned from.
    examples: dict[str, int] = field(default_factory=dict)

    def describe(self, reading: Reading) -> WordFeatures:
        return WordFeatures.of(reading, self.head_tags, self.templates)

    def probed(self, interview: Interview) -> np.ndarray | None:
        describe = TEMPLATES[self.templates["probe"]]
        inputs = describe(interview.states(), interview.logits.values())
        return self.probe.log_odds(inputs) if self.probe else None

    def score(
        self, seen: WordFeatures, dictionary: Dictionary, encoded: np.ndarray | None = None
    ) -> Chances:
        """`encoded` is a probe's or an encoder's log odds for every word, where there is one."""
        reading, heads, features, topics = seen
        vectors = self.projection(reading.words, reading.doc.vocab.vectors)
        log_odds = {
            "words": self.words.weights_of(features).sum(axis=1) + self.words.bias,
            "network": self.network.log_odds(TEMPLATES[self.templates["network"]](heads, vectors)),
        }
        # The linear scorer is the better of the two, and an encoder as good as both.
        together = (2 * log_odds["words"] + log_odds["network"]) / 3
        edges, count = [], len(self.words.bias)
        if encoded is not None:
            log_odds["encoder"] = encoded[heads.chosen, :count]
            together = (together + log_odds["encoder"]) / 2
            edges = np.hsplit(encoded[:, count:], 2) if self.probe else []
        log_odds["patterns"] = dictionary.weigh(heads.patterns) + self.pattern_bias
        return Chances(
            seen,
            {name: expit(values) for name, values in log_odds.items()},
            expit(together),
            expit(self.sentence.log_odds(bags(topics, reading.tokens.sentence_bounds))),
            expit(self.document.log_odds(bags(topics, [0, len(topics)])))[0],
            edges,
        )

    def nodes(self, scores: Chances, labels: Labels) -> list[ConceptNode]:
        found = np.argwhere(scores.heads[:, : len(labels.slots)] >= self.floors)
        nodes = self._cue_nodes(scores, labels)
        if self.categoriser:
            nodes += self.categoriser.nodes(labels.schema, scores.seen.reading.tokens)
        return nodes + self._value_nodes(scores, labels, found) if len(found) else nodes

    def _edges(self, scores: Chances, heads: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
        """Each head's first word and its chance, then its last word and its chance."""
        found, choices = list[np.ndarray](), TEMPLATES[self.templates["edge"]]
        reading = scores.seen.reading
        for end, (model, side) in enumerate(((self.left, LEFT), (self.right, RIGHT))):
            width = self.widths[end]
            edges, chances = np.empty(len(heads), int), np.empty(len(heads))
            for start in range(0, len(heads), _HEADS_AT_ONCE):
                some = slice(start, start + _HEADS_AT_ONCE)
                words, features = choices(reading.words, heads[some], columns[some], side, width)
                log_odds = model.weights_of(features).sum(axis=(2, 3)) + model.bias
                if scores.edges:
                    probed = scores.edges[end][words, columns[some, None]]
                    log_odds = _OWN_EDGE * log_expit(log_odds) + _PROBED_EDGE * probed
                log_odds = np.where(words >= 0, log_odds, -np.inf)
                best = np.arange(len(words)), log_odds.argmax(axis=1)
                own = softmax(log_odds, axis=1)[best] if scores.edges else expit(log_odds[best])
                edges[some], chances[some] = words[best], own
            found += edges, chances
        return found

    def _value_nodes(self, scores: Chances, labels: Labels, found: np.ndarray) -> list[ConceptNode]:
        reading, chosen = scores.seen.reading, scores.seen.heads.chosen
        tokens, first_cue = reading.tokens, len(labels.slots)
        rows, columns = found.T
        firsts, left, lasts, right = self._edges(scores, chosen[rows], columns)
        chances = scores.heads[rows, columns] * left * right
        # Where the parse is unsure, several heads reach one span. The likeliest speaks for all.
        order = np.argsort(-chances, kind="stable")
        spans = (columns * len(tokens) + firsts) * len(tokens) + lasts
        _, likeliest, span_of = np.unique(spans[order], return_index=True, return_inverse=True)
        totals = np.bincount(span_of, chances[order]).clip(max=1)
        enough = totals >= self.least_confidence
        confidences, likeliest = _rounded(totals[enough]), likeliest[enough]
        rows, columns, firsts, left, lasts, right = (
            part[order[likeliest]] for part in (rows, columns, firsts, left, lasts, right)
        )
        heads = chosen[rows]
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
        for name, probed, words in zip(
            ("start", "end"), scores.edges, (firsts, lasts), strict=False
        ):
            named[f"encoder {name}"] = expit(probed[words, columns])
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
            slot = labels.slots[column]
            start, end = value_place(tokens, slot.label, first, last, self.cuts)
            own = dict(zip(named, row, strict=True))
            own["known"] = float(
                self.known[column].get(value_hash(fold(tokens.text[start:end], tokens.language)), 0)
            )
            nodes.append(reading.node(slot, (start, end), head, confidence, scores=own))
        return nodes

    def _cue_nodes(self, scores: Chances, labels: Labels) -> list[ConceptNode]:
        """Closed values with no keywords are concluded from whole sentences."""
        reading, nodes = scores.seen.reading, []
        tokens = reading.tokens
        for column, (slot, member) in enumerate(labels.cues, len(labels.slots)):
            chances, overall = scores.sentences[:, column], scores.document[column]
            chosen = chances >= _WEAKEST_FURTHER_CUE
            chosen[chances.argmax()] = max(chances.max(), overall) >= _WEAKEST_FIRST_CUE
            for sentence in np.flatnonzero(chosen).tolist():
                first, end = tokens.sentence_bounds[sentence : sentence + 2]
                features = scores.seen.topic_features[first:end]
                weights = sum(
                    model.weights_of(features)[:, [0, -1], column].sum(axis=1)
                    for model in (self.sentence, self.document)
                )
                cue = first + int(np.argmax(weights))
                own = _rounded(np.array([chances[sentence], overall, scores.document[-1]]))
                node = reading.node(
                    slot,
                    (tokens.starts[cue], tokens.ends[cue]),
                    cue,
                    round((own[0] + own[1]) / 2, 4),
                    value=member,
                    found_by=(f"cue-{tokens.lemmas[cue]}",),
                    scores=dict(zip(("sentence", "document", "relevance"), own, strict=True)),
                )
                evidence = (sentence_place(tokens, sentence),)
                nodes.append(node._replace(start=None, end=None, evidence=evidence))
        return nodes

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(asdict(self))

    @classmethod
    def from_bytes(cls, packed: bytes, version: int) -> "Scorers":
        data: Any = srsly.msgpack_loads(packed)
        if version == 1:
            known = [{value_hash(words): n for words, n in own.items()} for own in data["known"]]
            data |= {"templates": FIRST_TEMPLATES, "cuts": {}, "known": known}
            data["widths"] = data.pop("reach")
        known_templates(data["templates"].values())
        parts: dict[str, Any] = {name: HashedLinear(**data[name]) for name in _LINEAR_PARTS}
        parts["projection"] = Projection(**data["projection"])
        parts["network"] = Network(**data["network"])
        parts["probe"] = data.get("probe") and Probe(**data["probe"])
        if own := data.get("categoriser"):
            known_templates([own["template"]])
            parts["categoriser"] = Categoriser(**{**own, "scorer": HashedLinear(**own["scorer"])})
        return cls(**{**data, **parts})


def _rounded(scores: np.ndarray) -> Any:
    return scores.astype(float).round(4).tolist()
