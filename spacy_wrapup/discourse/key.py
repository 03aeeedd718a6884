"""Which records of an answer key a node, a fill or a draft stands for."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from spacy_wrapup.discourse.story import Draft, Fill, best_first
from spacy_wrapup.mentions.dictionary import WRITTEN
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

if TYPE_CHECKING:
    from spacy_wrapup.training.gold.answers import Answers

# A gold record's id, and a value's place in the slot.
Address = tuple[str, int]

_KEY_WEIGHT = 3.0
_POINTERS_FOLLOWED = 3
# A keyword this many words from a record's name, or nearer, speaks of that record.
_BESIDE = 3


class Key:
    def __init__(self, answers: "Answers", tokens: Tokens, per_mention: frozenset[str]) -> None:
        self.answers, self.tokens, self.schema = answers, tokens, answers.schema
        self.date, self.per_mention = answers.document.date, per_mention
        self._holders: dict[tuple[str, str], list[Address]] = defaultdict(list)
        self._parents: dict[tuple[str, str], list[Address]] = defaultdict(list)
        # The words of values that count only at one place.
        self._pinned = {
            (a.slot.label, (a.record.id, a.position)): tokens.covering(*a.places[0])
            for a in answers.open
            if a.slot.label in per_mention and a.places
        }
        self._values: dict[tuple[str, str, int], list[Address]] = {}
        self._matches: dict[tuple[Draft, int], set[str]] = {}
        for record in answers.records.values():
            for name, index, value in record.items():
                slot, address = self.schema.slot(record.type, name), (record.id, index)
                if slot.is_pointer:
                    self._parents[slot.label, value.value].append(address)
                    continue
                for form in slot.accepted(value, self.date):
                    self._holders[slot.label, form].append(address)

    def forget(self) -> None:
        """Drafts change from stage to stage, and with them their matches."""
        self._matches.clear()

    def values(self, slot: Slot, value: str, start: int = -1) -> list[Address]:
        """The gold values that these words, at this offset, would be right for."""
        if (name := (slot.label, value, start)) not in self._values:
            forms, word = slot.stated(value, self.date), (self.tokens.at(start),)
            found = {a for form in forms for a in self._holders.get((slot.label, form), ())}
            self._values[name] = sorted(
                a for a in found if word[0] in self._pinned.get((slot.label, a), word)
            )
        return self._values[name]

    def values_of(self, fill: Fill) -> list[Address]:
        return self.values(fill.slot, fill.value, fill.node.start if fill.node else -1)

    def holders(self, fill: Fill) -> set[str]:
        """The gold records that have this value; of several, those that its place suggests."""
        records = {record for record, _ in self.values_of(fill)}
        if len(records) > 1 and fill.node and fill.slot.is_closed:
            return {record for record in records if self._is_near(record, fill.node)} or records
        return records

    def _is_near(self, record: str, node: ConceptNode) -> bool:
        tokens, word, gold = self.tokens, self.tokens.at(node.head), self.answers.records[record]
        if WRITTEN in node.scores:
            own = (tokens.covering(*place) for place in self.answers.places(gold, 0))
            return any(words.start - _BESIDE <= word < words.stop + _BESIDE for words in own)
        starts = (tokens.at(start) for start, _ in self.answers.places(gold))
        return any(tokens.sentences[start] == tokens.sentences[word] for start in starts)

    def targets(self, records: set[str], slot: Slot) -> set[str]:
        gold = self.answers.records
        return {value.value for record in records for value in gold[record].values(slot.name)}

    def parents(self, records: set[str], slot: Slot) -> set[str]:
        return {p for record in records for p, _ in self._parents.get((slot.label, record), ())}

    def matches(self, draft: Draft, depth: int = _POINTERS_FOLLOWED) -> set[str]:
        """The gold records that fit best: by values, the key slot first, then through pointers.

        The depth bounds the recursion, so cycles need no more care.
        """
        if (draft, depth) not in self._matches:
            self._matches[draft, depth] = self.matches_without(draft, None, depth)
        return self._matches[draft, depth]

    def matches_without(
        self, draft: Draft, ignored: Slot | None, depth: int = _POINTERS_FOLLOWED
    ) -> set[str]:
        by_values: Counter[str] = Counter()
        by_pointers: Counter[str] = Counter()
        values = [fill for fill in draft.members if fill.target is None]
        for fill in values:
            weight = self._weight(fill.slot) * fill.first_score
            by_values.update(dict.fromkeys(self.holders(fill), weight))
        pointers = [pair for pair in draft.pointers() if pair[0].slot is not ignored]
        for fill, target in pointers if depth else ():
            parents = self.parents(self.matches(target, depth - 1), fill.slot)
            by_pointers.update(dict.fromkeys(parents, self._weight(fill.slot)))

        if not draft.round:
            found = _highest({r: by_values[r] for r in by_values if self._allows(draft, r)})
        elif pointers and depth:
            # An inferred record is known by what it points to.
            found = {r for r in by_pointers if r in by_values or not values}
        else:
            of_type = {r.id for r in self.answers.records.values() if r.type == draft.type}
            found = set(by_values) if values else of_type
        return _highest({record: by_pointers[record] for record in found})

    def correct(self, drafts: list[Draft]) -> set[Fill]:
        """The fills that a scorer would credit, with likelier drafts and fills served first."""
        supports = []
        for number, draft in enumerate(drafts):
            support: Counter[str] = Counter()
            for fill in draft.fills:
                if fill.target is not None:
                    records = self.parents(self.matches(fill.target), fill.slot)
                    support.update(dict.fromkeys(records, fill.score))
                else:
                    support.update({record: fill.score / 2 for record, _ in self.values_of(fill)})
                    support.update(dict.fromkeys(self.holders(fill), fill.score / 2))
            # Values align records; pointers do so only for records that have no values.
            valued = [fill for fill in draft.fills if fill.target is None]
            possible = {record for fill in valued for record, _ in self.values_of(fill)}
            supports += [
                (-weight * draft.strength, number, record)
                for record, weight in support.items()
                if (record in possible or not valued) and self._allows(draft, record)
            ]
        aligned: dict[Draft, str] = {}
        taken: set[object] = set()
        for _, number, record in sorted(supports):
            if drafts[number] not in aligned and record not in taken:
                aligned[drafts[number]] = record
                taken.add(record)

        right = set()
        for draft, record in aligned.items():
            for fill in best_first(draft.fills):
                if fill.target is None:
                    addresses = self.values_of(fill)
                else:
                    addresses = self._parents.get(
                        (fill.slot.label, aligned.get(fill.target, "")), []
                    )
                for address in addresses:
                    if address[0] == record and (fill.slot.label, address) not in taken:
                        taken.add((fill.slot.label, address))
                        right.add(fill)
                        break
        return right

    def _weight(self, slot: Slot) -> float:
        return _KEY_WEIGHT if self.schema.is_key(slot) else 1.0

    def _allows(self, draft: Draft, record: str) -> bool:
        """Whether the two agree on every `must_match` value that both have."""
        agrees: dict[str, bool] = {}
        for fill in draft.fills:
            name = fill.slot.name
            if fill.slot.must_match and fill.target is None:
                holds = any(holder == record for holder, _ in self.values_of(fill))
                empty = not self.answers.records[record].values(name)
                agrees[name] = agrees.get(name, False) or holds or empty
        return all(agrees.values())


def _highest(weights: dict[str, float]) -> set[str]:
    best = max(weights.values(), default=0)
    return {record for record, weight in weights.items() if weight >= best - 1e-9}
