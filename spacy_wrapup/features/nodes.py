"""Combinations for one concept node: its words, its referent, and the nodes round it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from spacy.lang.lex_attrs import word_shape

from spacy_wrapup.features.scene import Scene, context, per_scene
from spacy_wrapup.features.templates import flags, rough, template
from spacy_wrapup.model.decisions import GUESS, Features
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.text.tokens import Gap, Tokens

# These bound the work on a document with thousands of nodes.
_LONGEST_LIST, _MOST_RIVALS, _MOST_SUITED, _MOST_OCCURRENCES = 12, 20, 5, 200
_GAPS = {(a, b): f"{a.name}, {b.name}".lower().replace("_", " ") for a in Gap for b in Gap}
_REPEATED = re.compile(r"(.)\1+")


class Subject(NamedTuple):
    node: ConceptNode
    # Its head word, and the number of its referent.
    head: int
    referent: int


def strongest_first(nodes: Iterable[ConceptNode]) -> dict[str, list[ConceptNode]]:
    by_label = defaultdict(list)
    for node in sorted(nodes, key=lambda node: -node.confidence):
        by_label[node.label].append(node)
    return by_label


@per_scene
def referent_words(scene: Scene, number: int) -> tuple[int, ...]:
    mentions = scene.discourse.referents[number].mentions
    return tuple(sorted({scene.tokens.at(mention.head) for mention in mentions}))


@per_scene
def referent_nodes(scene: Scene, number: int) -> dict[str, list[ConceptNode]]:
    nodes = scene.discourse.nodes
    return strongest_first([nodes[index] for index in scene.discourse.referents[number].nodes])


def first_of_list(tokens: Tokens, word: int) -> int:
    for _ in range(_LONGEST_LIST):
        if tokens.deps[word] not in tokens.grammar.LISTED:
            break
        word = tokens.heads[word]
    return word


class _Field:
    """All of a document's nodes, by label, sentence and list."""

    def __init__(self, scene: Scene, _: None) -> None:
        tokens, nodes = scene.tokens, scene.discourse.nodes
        self.by_label = strongest_first(nodes)
        self.evidence = sum(own[0].confidence for own in self.by_label.values()) + 0.0
        self.ranks = {id(n): rough(i) for own in self.by_label.values() for i, n in enumerate(own)}
        self.in_sentence: dict[int, dict[str, float]] = defaultdict(dict)
        self.in_list: dict[tuple[int, str], list[ConceptNode]] = defaultdict(list)
        for node in sorted(nodes, key=lambda node: -node.confidence):
            word, label = tokens.at(node.head), node.label
            self.in_sentence[tokens.sentences[word]].setdefault(label, node.confidence)
            self.in_list[first_of_list(tokens, word), label].append(node)
        self.totals = {number: sum(own.values()) for number, own in self.in_sentence.items()}


_field = per_scene(_Field)


@per_scene
def _referent(scene: Scene, number: int) -> Features:
    words = referent_words(scene, number)
    around = context(scene, words)
    return {
        "mentions": rough(len(words)),
        "extraction count": rough(len(around.patterns)),
        "first sentence": rough(scene.tokens.sentences[words[0]]),
        "document evidence": _field(scene, None).evidence,
        **flags("referent pattern ", around.parts),
    }


@template("referent.v1")
def referent(scene: Scene, subject: Subject) -> Features:
    return _referent(scene, subject.referent)


@per_scene
def _in_slot(scene: Scene, referent_and_label: tuple[int, str]) -> Features:
    number, label = referent_and_label
    own, field = referent_nodes(scene, number), _field(scene, None)
    nodes, rivals = (
        own[label],
        [other[0].confidence for name, other in own.items() if name != label],
    )
    return {
        "best mention": nodes[0].confidence,
        "all mentions": sum([node.confidence for node in nodes]) + 0.0,
        "best head": max([node.scores.get("head", 0.0) for node in nodes]),
        "referent in other slot": max(rivals, default=0.0),
        "best in document": field.by_label[label][0].confidence,
        "referent rank": field.ranks[id(nodes[0])],
    }


@template("referent-in-slot.v1")
def referent_in_slot(scene: Scene, subject: Subject) -> Features:
    return _in_slot(scene, (subject.referent, subject.node.label))


@template("company.v1")
def company(scene: Scene, subject: Subject) -> Features:
    """A value is likelier where more of a record is stated."""
    (node, head, _), field, label = subject, _field(scene, None), subject.node.label
    sentence, totals = scene.tokens.sentences[head], field.totals
    best = field.in_sentence[sentence][label]
    listed = field.in_list[first_of_list(scene.tokens, head), label]
    features: Features = {
        "rank": field.ranks[id(node)],
        "best in sentence": best,
        "other slots in sentence": totals[sentence] - best,
        "evidence in next sentences": totals.get(sentence - 1, 0.0) + totals.get(sentence + 1, 0.0),
        "best in its list": next((n.confidence for n in listed if n is not node), 0.0),
    }
    if scene.schema.slot(node.type, node.slot).is_closed:
        features |= _among_closed_values(node, field.by_label)
    return features


def _among_closed_values(node: ConceptNode, by_label: dict[str, list[ConceptNode]]) -> Features:
    """How the value stands against the slot's others, and how the likeliest open values suit it."""
    strongest = by_label[node.label][:_MOST_RIVALS]
    rival = next((other.confidence for other in strongest if other.value != node.value), 0.0)
    own = next((other.confidence for other in strongest if other.value == node.value), 0.0)
    features: Features = {"other closed value": rival, "same closed value": own}
    cue = f"{node.label}={node.value}"
    for label, nodes in by_label.items():
        if cue in nodes[0].scores:
            suited = (
                other.confidence * other.scores.get(cue, 0.0) for other in nodes[:_MOST_SUITED]
            )
            features[intern(f"suits {label}")] = max(suited)
    return features


class _Pools:
    """A document's nodes by the value that they give, wherever they stand."""

    def __init__(self, scene: Scene, _: None) -> None:
        pools: dict[tuple[str, str], list[ConceptNode]] = defaultdict(list)
        best_so_far: dict[str, float] = defaultdict(float)
        self.best_before: dict[int, float] = {}
        for node in sorted(scene.discourse.nodes, key=lambda node: node.place):
            slot = scene.schema.slot(node.type, node.slot)
            pools[slot.label, slot.identity(node.value, scene.discourse.date)].append(node)
            self.best_before[id(node)] = best_so_far[slot.label]
            best_so_far[slot.label] = max(best_so_far[slot.label], node.confidence)
        totals = {key: sum([node.confidence for node in own]) + 0.0 for key, own in pools.items()}
        leaders: dict[str, list[float]] = defaultdict(list)
        for (label, _form), total in sorted(totals.items(), key=lambda item: -item[1]):
            leaders[label].append(total)
        self.features: dict[int, Features] = {}
        for key, own in pools.items():
            best, second, *_rest = *leaders[key[0]][:2], 0.0
            shared: Features = {
                "same value total": totals[key],
                "same value best": max([node.confidence for node in own]),
                "same value nodes": rough(len(own)),
                "same value lead": totals[key] - (best if best > totals[key] else second),
                "first place": own[0].place[0] / len(scene.tokens.text),
            }
            self.features |= dict.fromkeys(map(id, own), shared)
        self.positions: dict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(scene.tokens.lower):
            self.positions[word].append(position)


_pools = per_scene(_Pools)


@template("same-value.v1")
def same_value(scene: Scene, subject: Subject) -> Features:
    return _pools(scene, None).features[id(subject.node)]


@template("place.v1")
def place(scene: Scene, subject: Subject) -> Features:
    """Where it stands, and how often its very words recur: a wrong edge seldom does."""
    node, pools, lower = subject.node, _pools(scene, None), scene.tokens.lower
    covered = scene.tokens.covering(*node.place)
    words = lower[covered.start : covered.stop]
    starts = pools.positions[words[0]][:_MOST_OCCURRENCES]
    return {
        "place in text": node.place[0] / len(scene.tokens.text),
        "best before": pools.best_before[id(node)],
        "occurrences": rough(sum([lower[n : n + len(words)] == words for n in starts])),
    }


@template("node.v1")
def own_words(scene: Scene, subject: Subject) -> Features:
    (node, head, _), tokens = subject, scene.tokens
    words = tokens.covering(*node.place)
    features: Features = {
        GUESS: node.confidence,
        "value": fold(node.value),
        "word": tokens.lemmas[head],
        "entity": tokens.ent_types[head],
        "part of speech": tokens.pos[head],
        "length": rough(len(words)),
        "gaps": _GAPS[tokens.gaps[words.start], tokens.gaps[words.stop]],
        "shape": _shape(node.value),
        "sentence number": rough(tokens.sentences[head]),
        "word before": tokens.lower[words.start - 1] if words.start else "",
        "word after": tokens.lower[words.stop] if words.stop < len(tokens.lower) else "",
    }
    features.update(zip(_score_names(tuple(node.scores)), node.scores.values(), strict=True))
    features.pop("", None)
    features |= flags("pattern ", node.patterns)
    if node.negated:
        features["negated"] = True
    if node.hypothetical:
        features["hypothetical"] = True
    return features


@lru_cache(maxsize=256)
def _score_names(scorers: tuple[str, ...]) -> list[str]:
    """Scores for cues get no name: other templates weigh those."""
    return ["" if "=" in name else f"{name} score" for name in scorers]


@lru_cache(maxsize=1 << 14)
def _shape(value: str) -> str:
    """ "Xx d:d" for "Room 12:30"."""
    return _REPEATED.sub(r"\1", word_shape(" ".join(value.split())))
