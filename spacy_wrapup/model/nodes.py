"""What sentence analysis hands to discourse analysis. Offsets count characters."""

from typing import NamedTuple

from spacy_wrapup.model.records import Place

# A node's `scores` have this where a written entry or a keyword found it.
WRITTEN = "written"
# And this where it was concluded from the whole document.
CATEGORY = "category"
# And this where its slot has a question: the reader's chance that it is the answer.
ANSWER = "answer"

# The label of the slot whose question a node answers, the question as it was put, the `head` of
# the node that the question named or else -1, and the reader's chance.
# A pointer's replies are on the nodes of its target.
Reply = tuple[str, str, int, float]


class ConceptNode(NamedTuple):
    """One mention that may fill one slot of a record."""

    type: str
    slot: str
    # The mention's words, or the member of a closed class that they stand for.
    value: str
    # None for a value that is concluded from its `evidence` as a whole.
    start: int | None
    end: int | None
    # Where the mention's head word starts, or the most telling word of the evidence.
    head: int
    # The extraction patterns and keywords that found it.
    patterns: tuple[str, ...]
    negated: bool
    hypothetical: bool
    confidence: float
    # What each scorer made of it, for the discourse stages to weigh.
    scores: dict[str, float]
    evidence: tuple[Place, ...] = ()
    replies: tuple[Reply, ...] = ()

    @property
    def place(self) -> Place:
        """Where it stands among the other nodes."""
        start, end = self.start, self.end
        return (self.head, self.head + 1) if start is None or end is None else (start, end)

    @property
    def label(self) -> str:
        return f"{self.type}.{self.slot}"

    @property
    def identity(self) -> tuple[str, Place, str]:
        return self.label, self.place, self.value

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
