"""Combinations for a value among its rivals, once all other decisions are made."""

from collections import defaultdict
from collections.abc import Hashable

from spacy_wrapup.features.scene import Scene, per_scene
from spacy_wrapup.features.templates import rough, template
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, Held, best_first
from spacy_wrapup.model.decisions import GUESS, Features

_RIVALS_WEIGHED = 8
_IN_SLOT, _TO_TARGET = "in this slot", "to this target"
_BY_SLOT, _FOR_MENTION = "to this target by this slot", "for this mention"
_LEADS = {
    name: (f"lead {name}", f"rank {name}")
    for name in (
        *(_IN_SLOT, _TO_TARGET, _BY_SLOT, _FOR_MENTION),
        *("between these two", "for this value", "in the document", "for these words"),
    )
}


def _contests_of(record: CandidateRecord, value: CandidateValue) -> list[tuple[Hashable, ...]]:
    """The contests that a value is in. Each begins with its name."""
    label, target = value.slot.label, value.target
    contests: list[tuple[Hashable, ...]] = [(_IN_SLOT, record.id, label)]
    if target:
        ends = (record.id, target) if record.id < target else (target, record.id)
        contests += (_BY_SLOT, label, target), (_TO_TARGET, target), ("between these two", ends)
    else:
        contests += ("for this value", label, value.value.lower()), ("in the document", label)
    if value.node:
        contests += (_FOR_MENTION, label, value.words), ("for these words", value.node.head)
    return contests


class _Standings:
    """Who competes with whom."""

    def __init__(self, scene: Scene, _: None) -> None:
        # The leaders of each contest, and each value's contests with its rank in them.
        self.leaders: dict[Hashable, list[Held]] = defaultdict(list)
        self.places: dict[Held, dict[Hashable, tuple[list[Held], int]]] = {}
        held = [(record, value) for record in scene.records.values() for value in record.values]
        for item in sorted(held, key=lambda item: -item[1].score):
            places = self.places[item] = {}
            for contest in _contests_of(*item):
                leaders = self.leaders[contest]
                places[contest[0]] = leaders, len(leaders)
                if len(leaders) < _RIVALS_WEIGHED:
                    leaders.append(item)
        self.records: dict[int, Features] = {}
        for records in scene.candidates.by_type().values():
            weights = {record: sum([v.score for v in record.values]) + 0.0 for record in records}
            stronger: dict[Hashable, int] = defaultdict(int)
            key = scene.schema.key_of(records[0].type)
            for rank, record in enumerate(sorted(records, key=lambda record: -weights[record])):
                keys = [value for value in record.values if value.slot is key]
                kin = (keys and (keys[0].target or keys[0].value.lower())) or None
                features = self._describe(record, keys, weights[record])
                features["record rank"] = rough(rank)
                features["records of this type"] = rough(len(records))
                features["stronger with this key"] = rough(stronger[kin])
                self.records[record.id] = features
                stronger[kin] += 1

    def _describe(
        self, record: CandidateRecord, keys: list[CandidateValue], weight: float
    ) -> Features:
        values, incoming = best_first(record.values), self.leaders.get((_TO_TARGET, record.id))
        # How much of it each stronger record of its type has too.
        shared: dict[int, float] = defaultdict(float)
        for value in values:
            contest = self.places[record, value].get(_BY_SLOT if value.target else _FOR_MENTION)
            for other, theirs in contest[0] if contest else ():
                if other.id in self.records:
                    shared[other.id] += min(value.score, theirs.score)
        most_shared = max(shared.values(), default=0.0)
        features: Features = {
            "record score": record.base.strength,
            "record weight": weight,
            "record members": rough(len(record.base.values)),
            "best link in": incoming[0][1].score if incoming else 0.0,
            "best link out": next((value.score for value in values if value.target), 0.0),
            "best open value": next((value.score for value in values if value.slot.is_open), 0.0),
            "shared with stronger record": most_shared,
            "own evidence": weight - most_shared,
        }
        for key in best_first(keys)[:1]:
            features["key score"] = key.score
            if key.slot.is_closed:
                features["key"] = key.value
        if record.round:
            features["inferred"] = True
        return features


_standings = per_scene(_Standings)


@template("standing.v1")
def standing(scene: Scene, held: Held) -> Features:
    return _standings(scene, None).records[held[0].id]


@template("contests.v1")
def contests(scene: Scene, held: Held) -> Features:
    standings, value = _standings(scene, None), held[1]
    features: Features = {GUESS: value.score, "first score": value.first_score}
    for name, (leaders, rank) in standings.places[held].items():
        rival = leaders[0][1].score if rank else leaders[1][1].score if leaders[1:] else 0.0
        lead_name, rank_name = _LEADS[name]  # type: ignore[index]
        features[lead_name], features[rank_name] = value.score - rival, rank
    if value.target:
        theirs = standings.records[value.target]
        features["target score"] = theirs["record score"]
        features["target's stronger with this key"] = theirs["stronger with this key"]
        features["target's record weight"] = theirs["record weight"]
        features["target's shared with stronger record"] = theirs["shared with stronger record"]
    elif value.slot.is_closed:
        features["value"] = value.value
    return features


@template("mention.v1")
def mention(scene: Scene, held: Held) -> Features:
    """Its words, and whether a stronger value of the slot may be the same thing in others."""
    tokens, value = scene.tokens, held[1]
    if (node := value.node) is None:
        return {}
    head, (start, end) = tokens.at(node.head), node.place
    features: Features = {
        "sentence number": rough(tokens.sentences[value.words[0]]),
        "mentions": rough(len(value.words)),
        "document score": node.scores.get("document", 0.0),
        "edge score": min(node.scores.get("left edge", 1.0), node.scores.get("right edge", 1.0)),
        "word": tokens.lemmas[head],
        "tag": tokens.tags[head],
    }
    leaders, rank = _standings(scene, None).places[held][_IN_SLOT]
    for _, other in leaders[:rank]:
        if other.node is None:
            break
        theirs, (first, last) = tokens.at(other.node.head), other.node.place
        likenesses = {
            "words": not set(value.value.lower().split()).isdisjoint(other.value.lower().split()),
            "head": tokens.lemmas[head] == tokens.lemmas[theirs],
            "span": start < last and first < end,
            "list": tokens.heads[head] == theirs or tokens.heads[theirs] == head,
            "sentence": tokens.sentences[head] == tokens.sentences[theirs],
            "tag": tokens.tags[head] == tokens.tags[theirs],
        }
        for name in filter(likenesses.get, likenesses):
            features.setdefault(f"stronger value with its {name}", other.score)
    return features
