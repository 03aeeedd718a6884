"""What sentence analysis hands to discourse analysis. Offsets count characters."""

from typing import NamedTuple


class ConceptNode(NamedTuple):
    """One mention that may fill one slot of a record."""

    type: str
    slot: str
    # The mention's words, or the member of a closed class that they stand for.
    value: str
    start: int
    end: int
    # Where the mention's head word starts.
    head: int
    # The extraction patterns and keywords that found it.
    patterns: tuple[str, ...]
    negated: bool
    hypothetical: bool
    confidence: float
    # What each scorer made of it, for the discourse stages to weigh.
    scores: dict[str, float]

    @property
    def label(self) -> str:
        return f"{self.type}.{self.slot}"

    @property
    def slots(self) -> dict[str, str]:
        return {self.slot: self.value}


class Mention(NamedTuple):
    start: int
    end: int
    head: int


class Referent(NamedTuple):
    """One thing, and all the places that speak of it."""

    # Indices into the document's concept nodes. Every node belongs to exactly one referent.
    nodes: tuple[int, ...]
    # In text order: the nodes' own spans, and anaphors such as "it" and "the company".
    mentions: tuple[Mention, ...]
