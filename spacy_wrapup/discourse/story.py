"""One document on its way through the stages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from spacy_wrapup.learners.base import Instance, Model
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode, Referent
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

# Stages keep doubtful values and links for the review to judge, but build only on firm ones.
FIRM = 0.4


class Question(NamedTuple):
    instance: Instance
    # What it is about; each stage knows the shape of its own.
    about: Any


class Decision(NamedTuple):
    stage: str
    wording: str
    accepted: bool
    score: float
    instance: Instance
    model: Model


@dataclass(eq=False, slots=True)
class Fill:
    """A possible value or pointer."""

    slot: Slot
    value: str
    # What the latest stage made of it, and what the first did.
    score: float
    first_score: float
    # The mention that would be reported. Pointers and inferred values have none.
    node: ConceptNode | None = None
    # The head word of every mention, in text order.
    words: tuple[int, ...] = ()
    # Whether all its mentions are negated, and whether all are hypothetical.
    modality: tuple[bool, bool] = (False, False)
    target: "Draft | None" = None
    decisions: tuple[Decision, ...] = ()

    def rescored(self, score: float, decisions: tuple[Decision, ...]) -> "Fill":
        place = self.node, self.words, self.modality, self.target
        return Fill(self.slot, self.value, score, self.first_score, *place, decisions)


@dataclass(eq=False, slots=True)
class Draft:
    """A possible record."""

    type: str
    fills: list[Fill]
    # The fills that it was built from, and that give it its place in the text.
    members: list[Fill]
    # The round in which it was inferred, or 0 if it was extracted.
    round: int = 0
    decisions: tuple[Decision, ...] = ()
    # These follow from the members: the best first score, the head words in text order, and the
    # folded values of slots that must match.
    strength: float = field(init=False)
    words: Sequence[int] = field(init=False)
    fixed: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self.found_on(self.members)

    @classmethod
    def of(cls, fills: list[Fill]) -> "Draft":
        return cls(fills[0].slot.record, list(fills), list(fills))

    def found_on(self, members: list[Fill]) -> None:
        self.members, self.fixed = members, fixed_values(members)
        if len(members) == 1:
            self.strength, self.words = members[0].first_score, members[0].words
        else:
            self.strength = max(fill.first_score for fill in members)
            self.words = sorted({word for fill in members for word in fill.words})

    def held(self, slot: Slot) -> list[Fill]:
        """The slot's fills, best first."""
        return best_first([fill for fill in self.fills if fill.slot is slot])

    def pointers(self) -> Iterator[tuple[Fill, "Draft"]]:
        """Its firm pointers, and the one that it was inferred from."""
        for fill in self.fills:
            if fill.target is not None and (
                fill.score >= FIRM or (self.round and fill in self.members)
            ):
                yield fill, fill.target


@dataclass(eq=False)
class Story:
    schema: Schema
    tokens: Tokens
    nodes: Sequence[ConceptNode]
    referents: Sequence[Referent]
    date: str | None = None
    # What the filter kept, until it is merged and attached.
    fills: list[Fill] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    # Pairs that merging ruled out by position alone. They keep their neighbours apart.
    strangers: list[tuple[Draft, Draft]] = field(default_factory=list)
    # Only a story that is to be explained keeps its decisions, and what they ruled out.
    explaining: bool = False
    passed_over: list[tuple[Draft | None, Fill]] = field(default_factory=list)

    def drafts_by_type(self) -> dict[str, list[Draft]]:
        by_type: dict[str, list[Draft]] = {}
        for draft in self.drafts:
            by_type.setdefault(draft.type, []).append(draft)
        return by_type


def fixed_values(fills: Iterable[Fill]) -> dict[str, str]:
    return {fill.slot.name: fold(fill.value) for fill in fills if fill.slot.must_match}


def clash(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    """Whether these fixed values rule out one record."""
    return bool(ours) and any(theirs.get(name, value) != value for name, value in ours.items())


def best_first(fills: Sequence[Fill]) -> list[Fill]:
    return sorted(fills, key=attrgetter("score"), reverse=True)


def named(draft: Draft, depth: int = 2) -> str:
    """A few words that tell a draft from the others."""
    values = [repr(fill.value) for fill in best_first(draft.members) if fill.target is None]
    if not values and depth:
        values = [f"of {named(target, depth - 1)}" for _, target in draft.pointers()][:1]
    return f"{draft.type} {', '.join(list(dict.fromkeys(values))[:2])}".strip()
