"""What the stages take and return: the values and records that a document may report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode, Referent
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

if TYPE_CHECKING:
    from spacy_wrapup.text.tokens import Tokens

# Stages keep doubtful values and links for the last one to judge, but build only on firm ones.
FIRM = 0.4


class Discourse(NamedTuple):
    """One document after sentence analysis. No stage changes it."""

    schema: Schema
    tokens: "Tokens"
    nodes: Sequence[ConceptNode]
    referents: Sequence[Referent]
    date: str | None = None
    pages: Sequence[int] = ()
    # Whether to keep the decisions, and what they ruled out.
    explaining: bool = False


class Decision(NamedTuple):
    stage: str
    wording: str
    accepted: bool
    score: float
    # Working out reasons is slow, and few are ever asked for.
    reasons: Callable[[], list[Any]]
    # The stage's `Scene` and `Question`.
    asked: tuple[Any, Any]


@dataclass(frozen=True, eq=False, slots=True)
class CandidateValue:
    slot: Slot
    value: str
    # What the latest stage made of it, and what the first did.
    score: float
    first_score: float
    # The mention that would be reported. Pointers and inferred values have none.
    node: ConceptNode | None = None
    # The head word of every mention, in text order.
    words: tuple[int, ...] = ()
    negated: bool = False
    hypothetical: bool = False
    # For a pointer: the id of its far end, and whether its record was inferred from that one.
    target: int = 0
    is_origin: bool = False
    # The passages that decided a value which no words state.
    evidence: tuple[Place, ...] = ()
    decisions: tuple[Decision, ...] = ()

    def rescored(self, score: float, more: tuple[Decision, ...]) -> "CandidateValue":
        # Several times quicker than `dataclasses.replace`.
        return CandidateValue(
            *(self.slot, self.value, score, self.first_score, self.node, self.words),
            *(self.negated, self.hypothetical, self.target, self.is_origin, self.evidence),
            self.decisions + more,
        )


class Foundation(NamedTuple):
    """The values that a record was built from, and what follows from them."""

    values: tuple[CandidateValue, ...]
    # The best first score.
    strength: float
    # The head words of their mentions, in text order.
    words: Sequence[int]
    # The folded values of slots that must match.
    fixed: dict[str, str]

    @classmethod
    def of(cls, values: Sequence[CandidateValue]) -> "Foundation":
        fixed = {value.slot.name: fold(value.value) for value in values if value.slot.must_match}
        if len(values) == 1:
            return cls(tuple(values), values[0].first_score, values[0].words, fixed)
        words = sorted({word for value in values for word in value.words})
        return cls(tuple(values), max(value.first_score for value in values), words, fixed)


@dataclass(frozen=True, eq=False, slots=True)
class CandidateRecord:
    # From 1. A record that exists only to be described has 0.
    id: int
    type: str
    values: tuple[CandidateValue, ...]
    base: Foundation
    # The round in which it was inferred, or 0 if it was extracted.
    round: int = 0

    @classmethod
    def of(cls, id: int, values: Sequence[CandidateValue], round: int = 0) -> "CandidateRecord":
        base = Foundation.of(values)
        return cls(id, values[0].slot.record, base.values, base, round)

    @property
    def is_whole(self) -> bool:
        """Whether it is a document's one record of its type, which no values found."""
        return not self.base.values

    def holding(self, values: Iterable[CandidateValue]) -> "CandidateRecord":
        return CandidateRecord(self.id, self.type, tuple(values), self.base, self.round)

    def held(self, slot: Slot) -> list[CandidateValue]:
        return best_first(value for value in self.values if value.slot is slot)

    def pointers(self) -> list[CandidateValue]:
        """Its firm pointers, and the one that it was inferred from."""
        return [v for v in self.values if v.target and (v.score >= FIRM or v.is_origin)]


Held = tuple[CandidateRecord, CandidateValue]


@dataclass(frozen=True, eq=False)
class Candidates:
    # What the filter kept.
    values: Sequence[CandidateValue] = ()
    records: dict[int, CandidateRecord] = field(default_factory=dict)
    # Only in a discourse that is being explained: what was ruled out.
    passed_over: Sequence[CandidateValue] = ()

    def updated(
        self, records: Iterable[CandidateRecord], passed_over: Iterable[CandidateValue] = ()
    ) -> "Candidates":
        """With these records in place of all the present ones."""
        by_id = {record.id: record for record in records}
        return Candidates(self.values, by_id, [*self.passed_over, *passed_over])

    @property
    def next_id(self) -> int:
        return max(self.records, default=0) + 1

    def by_type(self) -> dict[str, list[CandidateRecord]]:
        by_type: dict[str, list[CandidateRecord]] = {}
        for record in self.records.values():
            by_type.setdefault(record.type, []).append(record)
        return by_type

    def named(self, record: CandidateRecord, depth: int = 2) -> str:
        """A few words that tell a record from the others."""
        words = [repr(value.value) for value in best_first(record.base.values) if not value.target]
        if not words and depth:
            words = [
                f"of {self.named(self.records[v.target], depth - 1)}" for v in record.pointers()[:1]
            ]
        return f"{record.type} {', '.join(list(dict.fromkeys(words))[:2])}".strip()


def clash(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    """Whether these fixed values rule out one record."""
    return bool(ours) and any(theirs.get(name, value) != value for name, value in ours.items())


def best_first(values: Iterable[CandidateValue]) -> list[CandidateValue]:
    return sorted(values, key=attrgetter("score"), reverse=True)
