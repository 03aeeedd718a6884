"""Which of the verified candidates are reported."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, Held, best_first
from spacy_wrapup.model.folding import folded_pieces

# The records to report, in text order, each with its values.
Chosen = dict[CandidateRecord, list[CandidateValue]]

DENIED, REPEATED = "denied", "repeated"
# A value is compared with this many stronger ones that share a word with it.
_MOST_COMPARED = 20


@dataclass(frozen=True)
class Policy:
    """What training found of how the gold is kept. The defaults serve where there was none."""

    threshold: float = 0.3
    # The slots that the gold never leaves empty, among keys and those of `per_document` types.
    filled: Sequence[str] = ()
    # The doubts that rule no value out: in any slot, or as in "denied type.slot".
    tolerated: Sequence[str] = (DENIED,)

    def tolerates(self, doubt: str, value: CandidateValue) -> bool:
        return doubt in self.tolerated or f"{doubt} {value.slot.label}" in self.tolerated


def doubts(scene: Scene, threshold: float) -> Iterator[tuple[Held, str]]:
    """The values whose evidence is all denied, and those that repeat a stronger one."""
    for record in scene.records.values():
        several = defaultdict(list)
        for value in record.values:
            if value.negated:
                yield (record, value), DENIED
            elif value.slot.many and value.score >= threshold:
                several[value.slot.name].append(value)
        for values in several.values():
            if len(values) > 1:
                yield from (((record, value), REPEATED) for value in _repeats(scene, values))


def _repeats(scene: Scene, values: list[CandidateValue]) -> Iterator[CandidateValue]:
    with_word: dict[str, list[CandidateValue]] = defaultdict(list)
    for value in best_first(values):
        name = value
        if value.target:  # A pointer is known by the key of its target.
            target = scene.records[value.target]
            name = next(iter(target.held(scene.schema.key_of(target.type))), value)
        if not (name.node and name.slot.is_open):
            continue
        words = folded_pieces(name.value)
        stronger = (other for word in words for other in with_word[word][-_MOST_COMPARED:])
        if any(_are_one(scene, name, other) for other in stronger):
            yield value
        else:
            for word in words:
                with_word[word].append(name)


def _are_one(scene: Scene, one: CandidateValue, other: CandidateValue) -> bool:
    assert one.node and other.node
    tokens, (start, end), (first, last) = scene.tokens, one.node.place, other.node.place
    if one.slot is not other.slot:
        return False
    if start < last and first < end:
        return True
    # "Norvik and Norvik Japan" are two.
    heads = tokens.at(one.node.head), tokens.at(other.node.head)
    are_listed = any(
        tokens.heads[a] == b and tokens.deps[a] == "conj" for a, b in (heads, heads[::-1])
    )
    return not are_listed and one.slot.could_be_one(one.value, other.value, scene.discourse.date)


def ruled_out(scene: Scene, policy: Policy) -> dict[Held, str]:
    found = doubts(scene, policy.threshold)
    return {held: doubt for held, doubt in found if not policy.tolerates(doubt, held[1])}


def choose(scene: Scene, policy: Policy) -> Chosen:
    """No pointer is left dangling."""
    excluded, sources = ruled_out(scene, policy), defaultdict(list)
    wanted, twins = set[int](), set[int]()
    for record in scene.records.values():
        for value in record.values:
            sources[value.target].append(record)
            if value.target and value.score >= policy.threshold:
                (twins if (record, value) in excluded else wanted).add(value.target)
    alive = {id for id, r in scene.records.items() if r.is_whole or id not in twins or id in wanted}
    chosen: Chosen = {}
    waiting = list(scene.records.values())
    while waiting:
        record = waiting.pop()
        if record.id in alive:
            possible = (v for v in record.values if not v.target or v.target in alive)
            values = best_first(value for value in possible if (record, value) not in excluded)
            chosen[record] = _reported(scene, record, values, policy)
            if not (chosen[record] or record.is_whole):
                del chosen[record]
                alive.remove(record.id)
                waiting += sources[record.id]
    order = {name: place for place, name in enumerate(scene.schema.records)}
    ordered = sorted(chosen, key=lambda r: (order[r.type], _first_word(scene, r), r.id))
    return {record: chosen[record] for record in ordered}


def _reported(
    scene: Scene, record: CandidateRecord, values: list[CandidateValue], policy: Policy
) -> list[CandidateValue]:
    held: dict[str, list[CandidateValue]] = defaultdict(list)
    sure: list[CandidateValue] = []
    for value in values:
        if value.score >= policy.threshold and (value.slot.many or value.slot.name not in held):
            sure.append(value)
        held[value.slot.name].append(value)
    # Defaults alone make no record.
    if not (record.is_whole or any(value.node or value.target for value in sure)):
        return []
    definition, reported = scene.schema.records[record.type], []
    for name, slot in definition.slots.items():
        own = [value for value in sure if value.slot is slot] if name in held else []
        if not own and (slot.required or slot.label in policy.filled):
            own = held[name][:1]
            if not (own or record.is_whole):
                return []
        elif not own and name == definition.key and not record.is_whole:
            own = [] if any(value.node for value in sure) else held[name][:1]
        reported += sorted(own, key=lambda value: _place(scene, value)) if own[1:] else own
    return reported


def _first_word(scene: Scene, record: CandidateRecord) -> int:
    while not record.base.words:
        targets = [scene.records.get(value.target) for value in record.base.values if value.target]
        if not (targets and targets[0] and targets[0].round < record.round):
            return 0
        record = targets[0]
    return record.base.words[0]


def _place(scene: Scene, value: CandidateValue) -> int:
    if value.target:
        return _first_word(scene, scene.records[value.target])
    return value.node.place[0] if value.node else 0
