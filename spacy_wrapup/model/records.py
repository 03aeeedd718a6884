"""Documents, records and values, as they stand in answer keys and in output."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

# Where something starts and ends in a text, in characters.
Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Value:
    """Words of the document, a member of a closed class, or the id that a pointer holds."""

    value: str
    alternatives: tuple[str, ...] = ()
    start: int | None = None
    end: int | None = None
    confidence: float | None = None
    optional: bool = False
    inferred: bool = False
    # The normal form of a date or a number, such as "2024-03-05" for "5 March 2024".
    normal: str | None = None
    # For a value that no words state: the passages that decided it.
    evidence: tuple[Place, ...] = ()
    # Whether all its evidence is denied, and whether none of it is stated as a fact.
    negated: bool = False
    hypothetical: bool = False
    # As the gold writes such values, where that is not in the words of the text.
    coded: str | None = None
    # Whether the slot's list has no entry for it.
    unlisted: bool = False
    # From 1: the page on which its words or its first evidence stand.
    page: int | None = None

    @property
    def wordings(self) -> tuple[str, ...]:
        return self.value, *self.alternatives

    @property
    def cell(self) -> str:
        """What belongs in a table."""
        return self.coded or self.value

    def without_offsets(self) -> "Value":
        """For a value that somebody has changed. Its normal form is stale too."""
        return replace(self, start=None, end=None, normal=None, page=None)

    def to_dict(self) -> dict[str, Any]:
        return _stated(
            value=self.value,
            coded=self.coded,
            normal=self.normal,
            alternatives=list(self.alternatives) or None,
            start=self.start,
            end=self.end,
            page=self.page,
            evidence=[{"start": start, "end": end} for start, end in self.evidence] or None,
            confidence=self.confidence,
            optional=self.optional or None,
            inferred=self.inferred or None,
            negated=self.negated or None,
            hypothetical=self.hypothetical or None,
            unlisted=self.unlisted or None,
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Value":
        alternatives = tuple(data.get("alternatives", ()))
        evidence = tuple((place["start"], place["end"]) for place in data.get("evidence", ()))
        return cls(**{**data, "alternatives": alternatives, "evidence": evidence})


@dataclass(slots=True)
class Record:
    id: str
    type: str
    # A `many` slot holds a list. Empty slots are absent.
    slots: dict[str, Value | list[Value]] = field(default_factory=dict)
    confidence: float | None = None
    optional: bool = False
    inferred: bool = False
    negated: bool = False
    hypothetical: bool = False

    def values(self, slot: str) -> list[Value]:
        """The slot's values as a list, whether it holds none, one or many."""
        held = self.slots.get(slot, [])
        return held if isinstance(held, list) else [held]

    def items(self) -> Iterator[tuple[str, int, Value]]:
        """Every value, with its slot and its place in that slot."""
        for slot in self.slots:
            for index, value in enumerate(self.values(slot)):
                yield slot, index, value

    def to_dict(self) -> dict[str, Any]:
        return _stated(
            id=self.id,
            type=self.type,
            slots={
                slot: [v.to_dict() for v in held] if isinstance(held, list) else held.to_dict()
                for slot, held in self.slots.items()
            },
            confidence=self.confidence,
            optional=self.optional or None,
            inferred=self.inferred or None,
            negated=self.negated or None,
            hypothetical=self.hypothetical or None,
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Record":
        """The inverse of `to_dict`. Users' files go through `formats`, which checks them."""
        slots = {
            slot: Value.from_dict(held)
            if isinstance(held, dict)
            else [Value.from_dict(value) for value in held]
            for slot, held in data["slots"].items()
        }
        return cls(**{**data, "slots": slots})


@dataclass(slots=True)
class Document:
    id: str
    text: str = ""
    # None says that nobody looked; an empty list, that there is nothing to report.
    records: list[Record] | None = None
    date: str | None = None
    meta: Any = None
    # False on our own output, until a person has checked it.
    reviewed: bool = True
    # Further fields of the line, such as `relevance` and `matches`.
    extra: dict[str, Any] = field(default_factory=dict)
    # Where each page of a PDF begins in the text.
    pages: tuple[int, ...] = ()

    @property
    def is_gold(self) -> bool:
        return self.records is not None and self.reviewed

    def to_dict(self) -> dict[str, Any]:
        return _stated(
            id=self.id,
            text=self.text,
            date=self.date,
            meta=self.meta,
            pages=list(self.pages) or None,
            records=None if self.records is None else [r.to_dict() for r in self.records],
            reviewed=None if self.reviewed else False,
            **self.extra,
        )


def _stated(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
