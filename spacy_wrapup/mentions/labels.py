"""What the concept scorers are asked of a word, a sentence or a document."""

from dataclasses import dataclass
from functools import cached_property

from spacy_wrapup.features.scene import cue_name
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens


@dataclass(frozen=True)
class Labels:
    """The scorers' columns: the open slots, then the cues."""

    schema: Schema

    @cached_property
    def slots(self) -> list[Slot]:
        return [slot for slot in self.schema.slots() if slot.is_open]

    @cached_property
    def cues(self) -> list[tuple[Slot, str]]:
        """Closed values that tell records apart but have no keywords: their cues are learned."""
        return [
            (slot, value)
            for slot in self.schema.slots()
            if slot.must_match or self.schema.is_key(slot)
            if not (any(slot.values.values()) or self.schema.records[slot.record].per_document)
            for value in slot.values
        ]

    @cached_property
    def names(self) -> list[str]:
        return [s.label for s in self.slots] + [cue_name(s, value) for s, value in self.cues]


def head_of(tokens: Tokens, words: range) -> int:
    """The word that governs most of the others, and of equals the last."""
    outer = [w for w in words if tokens.heads[w] not in words or tokens.heads[w] == w]
    return max(
        outer or words,
        key=lambda w: (tokens.pos[w] != "PUNCT", sum(c in words for c in tokens.children[w]), w),
    )
