"""How well answer keys fit their texts, before any training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from spacy_wrapup.formats.tables.cells import one_line
from spacy_wrapup.model.folding import pieces
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

# With fewer, some folds of cross-validation have next to none to learn from.
FEW_FOR_A_SLOT = 10
FEW_FOR_A_MEMBER = 3
# Learning curves are still steep below this many examples of a slot.
_ENOUGH = 100
# In percent: less alike, and a wording is there by chance.
_LEAST_LIKENESS = 70
# A longer value is compared by its beginning, which is quick.
_LONGEST_VALUE = 64
_WORD = re.compile(r"\w+(?:[-.,'&]\w+)*")


class Missing(NamedTuple):
    """A key's value that its text does not state."""

    document: Document
    slot: Slot
    value: Value

    def nearest_wording(self) -> str | None:
        wanted, text = self.value.value[:_LONGEST_VALUE].lower(), self.document.text
        near = fuzz.partial_ratio_alignment(wanted, text.lower(), score_cutoff=_LEAST_LIKENESS)
        start, end = (near.dest_start, near.dest_end) if near else (0, 0)
        words = [word for word in _WORD.finditer(text) if word.end() > start and word.start() < end]
        return one_line(text[words[0].start() : words[-1].end()]) if words else None


@dataclass
class Coverage:
    """Counts of the keys' values, by "type.slot". Optional ones cost no recall: not counted."""

    schema: Schema
    values: dict[str, int]
    missing: list[Missing] = field(default_factory=list)
    missing_from: Counter[str] = field(default_factory=Counter)
    members: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(cls, documents: Sequence[Document], schema: Schema) -> "Coverage":
        coverage = cls(schema, {slot.label: 0 for slot in schema.slots()})
        for document in documents:
            if document.records:
                coverage._add(document)
        return coverage

    def _add(self, document: Document) -> None:
        locator = Locator(document.text, document.date)
        for record in document.records or ():
            for name, _, value in record.items():
                slot = self.schema.slot(record.type, name)
                if record.optional or value.optional:
                    continue
                self.values[slot.label] += 1
                if slot.values:
                    self.members[slot.label, value.value] += 1
                elif slot.is_open and not slot.places(locator, value):
                    self.missing.append(Missing(document, slot, value))
                    self.missing_from[slot.label] += 1

    @property
    def best_recall(self) -> float | None:
        """Of the words to be found. Nothing but training tells how far the rest can be inferred."""
        total = sum(self.values[slot.label] for slot in self.schema.slots() if slot.is_open)
        return 1 - len(self.missing) / total if total else None

    def usable(self, slot: Slot) -> int:
        return self.values[slot.label] - self.missing_from[slot.label]

    def rare_members(self, slot: Slot) -> dict[str, int]:
        counts = {member: self.members[slot.label, member] for member in slot.values}
        return {member: count for member, count in counts.items() if count < FEW_FOR_A_MEMBER}

    def rare(self) -> Iterator[str]:
        """The slots, and members of closed classes, that have too few usable examples."""
        for slot in self.schema.slots():
            if self.usable(slot) < FEW_FOR_A_SLOT:
                yield f"{slot.label}: {self.usable(slot)}"
            else:
                yield from (f"{slot.label} = {m}: {n}" for m, n in self.rare_members(slot).items())

    def outlook(self, slot: Slot) -> str:
        """Whether the slot has examples enough, in words."""
        usable, rare = self.usable(slot), len(self.rare_members(slot))
        if usable < FEW_FOR_A_SLOT:
            return f"Too few examples: {usable}."
        if rare:
            return f"{usable:,} examples, but too few of {rare:,} of its categories."
        return f"{usable:,} examples: enough {'to start' if usable < _ENOUGH else 'to learn from'}."


def duplicates(splits: Mapping[str, Sequence[Document]]) -> list[list[tuple[str, str]]]:
    """Groups of (split, id) that have the same words, or the same id in different splits."""
    groups: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for split, documents in splits.items():
        for document in documents:
            if words := " ".join(piece for piece, _, _ in pieces(document.text)):
                groups["text", words].append((split, document.id))
            # Files that have no ids each count their lines from 1.
            if not document.id.isdigit():
                groups["id", document.id].append((split, document.id))
    return list(map(list, dict.fromkeys(tuple(g) for g in groups.values() if len(g) > 1)))
