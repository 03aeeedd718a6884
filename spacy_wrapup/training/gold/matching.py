"""Which gold records the nodes, values and records of one stage stand for."""

from collections import Counter
from functools import cached_property

from spacy_wrapup.features.scene import POINTERS_FOLLOWED, Scene
from spacy_wrapup.model.candidates import FIRM, CandidateRecord, CandidateValue, Held, best_first
from spacy_wrapup.model.nodes import WRITTEN, ConceptNode
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.training.gold.located import Address, Gold

# The key slot outweighs any two others.
_KEY_WEIGHT = 3.0
# A keyword this many words from a record's name, or nearer, speaks of that record.
_BESIDE = 3


class Matching:
    def __init__(self, gold: Gold, scene: Scene) -> None:
        self.gold, self.schema = gold, gold.schema
        self._tokens, self._records = scene.tokens, scene.records
        self._addresses: dict[CandidateValue, list[Address]] = {}
        self._matches: dict[tuple[CandidateRecord, int], set[str]] = {}

    def addresses(self, slot: Slot, words: str, node: ConceptNode | None) -> list[Address]:
        """The gold values that these words, at this node, would be right for."""
        forms, tokens = slot.stated(words, self.gold.document.date), self._tokens
        found = {a for form in forms for a in self.gold.holders.get((slot.label, form), ())}
        if node and slot.label in self.gold.per_mention:
            word = tokens.at(node.place[0])
            pins = ((address, self.gold.pinned.get((slot.label, address))) for address in found)
            found = {address for address, pin in pins if not pin or word in tokens.covering(*pin)}
        return sorted(found)

    def verdict(self, node: ConceptNode) -> int:
        """1 if it is right, 0 if it is wrong, and -1 for a near match, which teaches nothing."""
        if self.addresses(self.schema.slot(node.type, node.slot), node.value, node):
            return 1
        return -(node.place in self.gold.near.get(node.label, ()))

    def _addresses_of(self, value: CandidateValue) -> list[Address]:
        if value not in self._addresses:
            self._addresses[value] = self.addresses(value.slot, value.value, value.node)
        return self._addresses[value]

    def holders(self, value: CandidateValue) -> set[str]:
        """The gold records that have this value; of several, those that its place suggests."""
        records = {record for record, _ in self._addresses_of(value)}
        if len(records) > 1 and value.node and value.slot.is_closed:
            return {record for record in records if self._is_near(record, value.node)} or records
        return records

    def _is_near(self, id: str, node: ConceptNode) -> bool:
        tokens, word, record = self._tokens, self._tokens.at(node.head), self.gold.records[id]
        if WRITTEN in node.scores:
            own = (tokens.covering(*place) for place in self.gold.places(record, 0))
            return any(words.start - _BESIDE <= word < words.stop + _BESIDE for words in own)
        starts = (tokens.at(start) for start, _ in self.gold.places(record))
        return any(tokens.sentences[start] == tokens.sentences[word] for start in starts)

    def targets(self, records: set[str], slot: Slot) -> set[str]:
        return {value.value for id in records for value in self.gold.records[id].values(slot.name)}

    def parents(self, records: set[str], slot: Slot) -> set[str]:
        return {p for id in records for p, _ in self.gold.holders.get((slot.label, id), ())}

    def members(self, record: CandidateRecord, slot: Slot) -> set[str]:
        values = (v for id in self.matches(record) for v in self.gold.records[id].values(slot.name))
        return {member for value in values for member in value.wordings}

    def has_member(self, record: CandidateRecord, slot: Slot, member: str) -> int:
        """-1 for a wrong record: whether a record is right is not a question about its slots."""
        is_right = self.matches(record) or self.schema.records[record.type].per_document
        return member in self.members(record, slot) if is_right else -1

    @cached_property
    def found(self) -> set[str]:
        """The gold records that some firm record stands for."""
        firm = (record for record in self._records.values() if record.base.strength >= FIRM)
        return {id for record in firm for id in self.matches(record)}

    def matches(self, record: CandidateRecord, depth: int = POINTERS_FOLLOWED) -> set[str]:
        """The gold records that fit best: by values, the key slot first, then through pointers.

        The depth bounds the recursion, so cycles need no more care.
        """
        if (record, depth) not in self._matches:
            self._matches[record, depth] = self.matches_without(record, None, depth)
        return self._matches[record, depth]

    def matches_without(
        self, record: CandidateRecord, ignored: Slot | None, depth: int = POINTERS_FOLLOWED
    ) -> set[str]:
        if self.schema.records[record.type].per_document:
            return self._of_type(record)
        by_values: Counter[str] = Counter()
        values = [value for value in record.base.values if not value.target]
        for value in values:
            weight = self._weight(value.slot) * value.first_score
            by_values.update(dict.fromkeys(self.holders(value), weight))
        found = _highest({id: by_values[id] for id in by_values if self._allows(record, id)})
        if len(found) < 2 and not record.round:
            return found

        by_pointers: Counter[str] = Counter()
        pointers = [value for value in record.pointers() if value.slot is not ignored]
        for pointer in pointers if depth else ():
            parents = self._parents_of(pointer, depth - 1)
            by_pointers.update(dict.fromkeys(parents, self._weight(pointer.slot)))
        if record.round and pointers and depth:
            # An inferred record is known by what it points to.
            found = {id for id in by_pointers if id in by_values or not values}
        elif record.round:
            found = set(by_values) if values else self._of_type(record)
        return _highest({id: by_pointers[id] for id in found})

    def _of_type(self, record: CandidateRecord) -> set[str]:
        return {id for id, own in self.gold.records.items() if own.type == record.type}

    def _parents_of(self, pointer: CandidateValue, depth: int = POINTERS_FOLLOWED) -> set[str]:
        return self.parents(self.matches(self._records[pointer.target], depth), pointer.slot)

    def correct(self) -> set[Held]:
        """The values that a scorer would credit, with likelier records and values served first."""
        aligned, right = self._aligned(), set()
        taken: set[tuple[str, Address]] = set()
        for number, id in aligned.items():
            record = self._records[number]
            for value in best_first(record.values):
                label = value.slot.label
                if value.target:
                    addresses = self.gold.holders.get((label, aligned.get(value.target, "")), [])
                else:
                    addresses = self._addresses_of(value)
                if free := [a for a in addresses if a[0] == id and (label, a) not in taken]:
                    taken.add((label, free[0]))
                    right.add((record, value))
        return right

    def _aligned(self) -> dict[int, str]:
        supports = []
        for record in self._records.values():
            if self.schema.records[record.type].per_document:
                supports += [(0.0, record.id, id) for id in self._of_type(record)]
                continue
            support: Counter[str] = Counter()
            for value in record.values:
                if value.target:
                    support.update(dict.fromkeys(self._parents_of(value), value.score))
                else:
                    support.update({id: value.score / 2 for id, _ in self._addresses_of(value)})
                    support.update(dict.fromkeys(self.holders(value), value.score / 2))
            # Values align records; pointers do so only for records that have no values.
            valued = [value for value in record.values if not value.target]
            possible = {id for value in valued for id, _ in self._addresses_of(value)}
            supports += [
                (-weight * record.base.strength, record.id, id)
                for id, weight in support.items()
                if (id in possible or not valued) and self._allows(record, id)
            ]
        aligned: dict[int, str] = {}
        taken = set()
        for _, number, id in sorted(supports):
            if number not in aligned and id not in taken:
                aligned[number] = id
                taken.add(id)
        return aligned

    def _weight(self, slot: Slot) -> float:
        return _KEY_WEIGHT if self.schema.is_key(slot) else 1.0

    def _allows(self, record: CandidateRecord, id: str) -> bool:
        """Whether the two agree on every `must_match` value that both have."""
        agrees: dict[str, bool] = {}
        for value in record.values:
            name = value.slot.name
            if value.slot.must_match and not value.target:
                holds = any(holder == id for holder, _ in self._addresses_of(value))
                agrees[name] = agrees.get(name) or holds or not self.gold.records[id].values(name)
        return all(agrees.values())


def _highest(weights: dict[str, float]) -> set[str]:
    best = max(weights.values(), default=0)
    return {record for record, weight in weights.items() if weight >= best - 1e-9}
