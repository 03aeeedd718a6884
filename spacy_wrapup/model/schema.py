"""The user's output definition: record types and their slots."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["text", "date", "number", "closed", "pointer"]


@dataclass(frozen=True)
class Slot:
    record: str
    name: str
    kind: Kind = "text"
    many: bool = False
    required: bool = False
    must_match: bool = False
    # Each value of a closed class, with its keywords.
    values: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    to: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.record}.{self.name}"

    @property
    def is_open(self) -> bool:
        """Whether the slot is filled with words of the document."""
        return self.kind in ("text", "date", "number")


@dataclass(frozen=True)
class RecordType:
    name: str
    key: str
    slots: dict[str, Slot]


@dataclass(frozen=True)
class Schema:
    records: dict[str, RecordType]

    def slots(self) -> Iterator[Slot]:
        for record_type in self.records.values():
            yield from record_type.slots.values()

    def slot(self, record_type: str, name: str) -> Slot:
        return self.records[record_type].slots[name]
