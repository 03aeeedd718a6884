"""Combinations for two records, or a record and a value that could join it."""

from collections import defaultdict
from sys import intern
from typing import NamedTuple

from spacy_wrapup.features.scene import Scene, closest, content, describe, fit, per_scene, view
from spacy_wrapup.features.templates import flags, rough, template
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, best_first
from spacy_wrapup.model.decisions import GUESS, Features
from spacy_wrapup.model.slots import Slot

# Longer paths, and more words between the two, are too rare to learn from.
_LONGEST_PATH = 5
_MOST_WORDS_BETWEEN = 8
_MOST_WORDS_SEARCHED = 60


class Pair(NamedTuple):
    first: CandidateRecord
    second: CandidateRecord
    # -1 where one is the other's nearest neighbour before it, 1 the nearest after, and so on.
    rank: int
    # In attaching, the record of which `first` is a part; in splitting, that which points to both.
    owner: CandidateRecord | None = None
    pointers: tuple[CandidateValue, ...] = ()
    # In linking, the pointer, if it has a question.
    slot: Slot | None = None


_as_first = per_scene(lambda scene, record: describe(scene, record, "1: "))
_as_second = per_scene(lambda scene, record: describe(scene, record, "2: "))
_as_source = per_scene(lambda scene, record: describe(scene, record, "source: "))


@template("first.v1")
def first(scene: Scene, pair: Pair) -> Features:
    return _as_first(scene, pair.first)


@template("second.v1")
def second(scene: Scene, pair: Pair) -> Features:
    return _as_second(scene, pair.second)


@template("source.v1")
def source(scene: Scene, pair: Pair) -> Features:
    return _as_source(scene, pair.owner)


@template("between.v1")
def between(scene: Scene, pair: Pair) -> Features:
    one, other = view(scene, pair.first), view(scene, pair.second)
    ours, theirs = one.own, other.own
    features = _between_words(scene, *closest(one.words, other.words))
    features["rank"] = pair.rank
    features["common sentences"] = rough(len(ours.sentences & theirs.sentences))
    features["common phrases"] = len(ours.phrases.keys() & theirs.phrases.keys())
    features["common triggers"] = len(ours.triggers & theirs.triggers)
    for kind, words in ours.circumstances.items():
        if kind in theirs.circumstances:
            features[kind] = "different" if words.isdisjoint(theirs.circumstances[kind]) else "same"
    for near, far, record in ((one, other, pair.second), (other, one, pair.first)):
        if near.closed:
            features |= fit(scene, record, near.closed.slot, near.closed.value)
            features["pairing"] = f"{near.closed.value} & {far.lemma}"
        if near.inherited:
            sentences, (here, there) = (
                scene.tokens.sentences,
                closest(near.inherited.words, far.words),
            )
            features["inherited sentence distance"] = rough(sentences[there] - sentences[here])
            features["inherited common triggers"] = len(near.inherited.triggers & far.own.triggers)
            if path := _path(scene, here, there):
                features["inherited path"], features["inherited path through"] = path
    if pair.second in one.routes:
        features["route"] = one.routes[pair.second][1:]
    if pair.first in other.routes:
        features["route back"] = other.routes[pair.first][1:]
    return features


def _between_words(scene: Scene, one: int, other: int) -> Features:
    tokens = scene.tokens
    here, there = tokens.sentences[one], tokens.sentences[other]
    features: Features = {
        "sentence distance": rough(there - here),
        "word distance": rough(other - one),
    }
    if here != there:
        ours, theirs = content(scene, here), content(scene, there)
        shared = len(ours.keys() & theirs.keys())
        features["shared words"] = shared / (1 + min(len(ours), len(theirs)))
        features["later opening"] = tokens.lower[tokens.sentence_bounds[max(here, there)]]
        return features
    start, end = (one, other) if one < other else (other, one)
    if end - start <= _MOST_WORDS_BETWEEN:
        features |= flags("between ", tokens.lower[start + 1 : end])
    searched = tokens.pos[start + 1 : min(end, start + _MOST_WORDS_SEARCHED)]
    features["verbs between"] = searched.count("VERB")
    if path := _path(scene, one, other):
        features["path"], features["path through"] = path
        features["path length"] = path[0].count(" ")
    return features


@per_scene
def ancestry(scene: Scene, word: int) -> tuple[list[int], list[str]]:
    """The word and those above it, and how each hangs on the next."""
    tokens, words = scene.tokens, [word]
    while len(words) <= _LONGEST_PATH and tokens.heads[words[-1]] != words[-1]:
        words.append(tokens.heads[words[-1]])
    return words, [tokens.grammar.relation(tokens, word) for word in words]


def _path(scene: Scene, one: int, other: int) -> tuple[str, str] | None:
    """The dependencies from one word to the other, without and with the word at their top."""
    (up, rising), (down, falling) = ancestry(scene, one), ancestry(scene, other)
    for height, top in enumerate(up):
        if top in down:
            path = " ".join([*rising[:height], "^", *falling[: down.index(top)][::-1]])
            return intern(path), f"{path} {scene.tokens.lemmas[top]}"
    return None


@template("likeness.v1")
def likeness(scene: Scene, pair: Pair) -> Features:
    """How two values of one record type stand to each other."""
    one, other = pair.first.values[0], pair.second.values[0]
    ours, theirs = set(one.value.lower().split()), set(other.value.lower().split())
    overlap = len(ours & theirs) / len(ours | theirs)
    if one.slot is not other.slot:
        relation, guess = "other slot", 0.8
    elif overlap == 1:
        relation, guess = "same value", 0.9
    else:
        relation, guess = "other value", 0.6 if one.slot.many else 0.1
    return {
        GUESS: guess,
        "slots": intern(" & ".join(sorted((one.slot.name, other.slot.name)))),
        "relation": relation,
        "word overlap": overlap,
    }


@template("nearness.v1")
def nearness(scene: Scene, pair: Pair) -> Features:
    one, other = closest(view(scene, pair.first).words, view(scene, pair.second).words)
    sentences = scene.tokens.sentences
    distance = abs(pair.rank) + abs(rough(sentences[other] - sentences[one]))
    return {GUESS: min(pair.first.base.strength, pair.second.base.strength) / distance}


@template("pointers.v1")
def pointers(scene: Scene, pair: Pair) -> Features:
    assert pair.owner
    stronger, weaker = pair.pointers
    count = sum(pointer.slot is stronger.slot for pointer in pair.owner.pointers())
    return {
        GUESS: 0.0,
        "targets": rough(count),
        "stronger link": stronger.score,
        "weaker link": weaker.score,
    }


@per_scene
def homes(scene: Scene, _: None) -> dict[CandidateValue, CandidateRecord]:
    """The record that merging put each value in."""
    return {value: record for record in scene.records.values() for value in record.base.values}


@per_scene
def _best_two(scene: Scene, host: CandidateRecord) -> dict[str, list[CandidateValue]]:
    best = defaultdict(list)
    for value in best_first(host.base.values):
        best[value.slot.name].append(value)
    return {name: values[:2] for name, values in best.items()}


_by_type = per_scene(lambda scene, _: scene.candidates.by_type())


@per_scene
def _as_host(scene: Scene, host: CandidateRecord) -> Features:
    values = host.base.values
    return {
        "members": rough(len(values)),
        "weight of members": sum(value.score for value in values),
        "drafts of this type": rough(len(_by_type(scene, None)[host.type])),
        "score of fixed value": max((v.score for v in values if v.slot.must_match), default=0.0),
    }


@template("host.v1")
def host(scene: Scene, pair: Pair) -> Features:
    return _as_host(scene, pair.owner)


@template("guest.v1")
def guest(scene: Scene, pair: Pair) -> Features:
    assert pair.owner
    host, value = pair.owner, pair.second.values[0]
    home = homes(scene, None).get(value)
    place = "nowhere" if home is None else "here" if home is host else "elsewhere"
    rivals = _best_two(scene, host).get(value.slot.name, ())
    features: Features = {
        GUESS: value.score * (1.0 if home is host else 0.1),
        "merged": "alone" if host.base.values == (value,) else place,
        "best in slot": next((rival.score for rival in rivals if rival is not value), 0.0),
    }
    if home and home is not host:
        features["own draft"] = home.base.strength
    return features
