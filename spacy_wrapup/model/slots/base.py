"""What every kind of slot can do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from spacy_wrapup.lang import Notation, notation
from spacy_wrapup.model.folding import UNSPACED_WRAP, fold, folded_pieces
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Place, Value

FLAGS = ("many", "required", "must_match")
NAMED_SLOT = re.compile(r"\{([^{}]*)\}")
# Enough values to tell a column's kind, and few enough to look up in their texts at once.
_SAMPLE = 300


class UnfitValue(ValueError):
    """A value that its slot cannot hold. The reader adds the file and the place."""


class Column(NamedTuple):
    """All that some keys hold under one name, before there is a schema."""

    record: str
    name: str
    many: bool
    values: Sequence[tuple[Document, Value]]
    # The types of the records that its values name, if every one names a record.
    targets: tuple[str, ...] = ()
    language: str = ""

    @property
    def sample(self) -> Sequence[tuple[Document, Value]]:
        return self.values[:: len(self.values) // _SAMPLE + 1]


@dataclass(frozen=True)
class Slot:
    kind: ClassVar[str]
    # One of these says what fills it: words of the text, a member of a class, or another record.
    is_open: ClassVar[bool] = False
    is_closed: ClassVar[bool] = False
    is_pointer: ClassVar[bool] = False
    has_normal_form: ClassVar[bool] = False
    # What its question asks for, whatever its words: see `Grammar.asks_for`.
    asks_for: ClassVar[str | None] = None

    record: str
    name: str
    many: bool = False
    required: bool = False
    must_match: bool = False
    # Each member of a closed class, with its keywords.
    values: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # The record types that a pointer leads to.
    to: tuple[str, ...] = ()
    # A question in plain words, which may name other slots of its record in braces.
    ask: str = ""
    # Plain data from `adapted`: how the gold writes its values, and how its texts do.
    habits: dict[str, Any] = field(default_factory=dict, hash=False)
    # The code of its texts' language. Until that is known, it reads English.
    language: str = ""

    @property
    def notation(self) -> Notation:
        return notation(self.language)

    def fold(self, words: str) -> str:
        return fold(words, self.language)

    @cached_property
    def label(self) -> str:
        return f"{self.record}.{self.name}"

    @cached_property
    def asks_about(self) -> tuple[str, ...]:
        """The slots that its question names."""
        return tuple(NAMED_SLOT.findall(self.ask))

    @classmethod
    def of(cls, column: Column, **settings: Any) -> Self:
        return cls(column.record, column.name, column.many, language=column.language, **settings)

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        """The slot for this column, if it looks like one of this kind."""
        raise NotImplementedError

    def adapted(self, values: Sequence[tuple[Document, Value]]) -> Self:
        """With the habits that these gold values, each beside its document, show."""
        return self

    def admits(self, words: str, date: str | None = None) -> bool:
        """Whether words that were found can be a value of this slot at all."""
        return True

    def completed(self, text: str, place: Place) -> Place:
        """Words that were found, with any beside them that their meaning depends on."""
        return place

    def within(self, words: str) -> Place | None:
        """The part of an answer that can be a value of this kind."""
        return 0, len(words)

    def written(self, value: Value, date: str | None = None) -> Value:
        """A value that was found, with its normal form and as the gold would write it."""
        line = " ".join(UNSPACED_WRAP.sub("", value.value).split())
        if self.is_open and line != value.value:
            value = replace(value, coded=line)
        normal = self.normal(value.value, date)
        return replace(value, normal=normal) if normal else value

    def normal(self, words: str, date: str | None = None) -> str | None:
        """The standard form of the words, if they have one. `date` is the document's."""
        return None

    def identity(self, words: str, date: str | None = None) -> str:
        """What the wordings of one value have in common."""
        return self.normal(words, date) or min(self.stated(words, date))

    def stated(self, words: str, date: str | None = None) -> frozenset[str]:
        """The forms of words that were found or predicted. They are right if one is `accepted`."""
        return frozenset((self.fold(words),))

    def predicted(self, value: Value, date: str | None = None) -> frozenset[str]:
        forms = self.stated(value.value, date)
        return forms | self.stated(value.coded, date) if value.coded else forms

    def accepted(self, value: Value, date: str | None = None) -> frozenset[str]:
        """The forms that a key's value accepts, with those of its alternatives."""
        return frozenset(map(self.fold, (*value.wordings, value.cell)))

    def could_be_one(self, words: str, others: str, date: str | None = None) -> bool:
        """Whether two values may be one thing, said at two lengths."""
        ours, theirs = (set(folded_pieces(own, self.language)) for own in (words, others))
        return ours <= theirs or theirs <= ours

    def places(self, locator: Locator, value: Value) -> list[Place]:
        """Where the text states a key's value."""
        return []

    def near_places(self, locator: Locator, value: Value) -> list[Place]:
        """Where the text may mean a gold value in other words. They are no negative examples."""
        return []

    def teaching_places(self, locator: Locator, value: Value) -> list[Place]:
        """Where a gold value is stated, or else where it clearly is meant."""
        return self.places(locator, value)

    def checked(self, value: Value, text: str, date: str | None) -> Value:
        """A value from a user's file as this slot holds it, or else `UnfitValue`."""
        return value

    def how_learned(self) -> str:
        """In plain words, for a user."""
        written = ", and written as in your keys" if self.habits else ""
        return f"found in the text{'' if self.kind == 'text' else f' as a {self.kind}'}{written}"

    def to_dict(self) -> str | dict[str, Any]:
        """The slot as a schema file has it, in its shortest form."""
        given = {name: own for name in (*FLAGS, "ask") if (own := getattr(self, name))}
        return self.kind if self.is_open and not given else self._settings() | given

    def _settings(self) -> dict[str, Any]:
        return {"kind": self.kind}
