"""What a language brings: a `Notation` and a `Grammar`, by its code, such as "de" or "es-MX".

English has its own, in `en/`. All others share those in `general/`, with a `Profile` each.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from spacy_wrapup.lang.en.wordnet import Hierarchy
    from spacy_wrapup.model.records import Place
    from spacy_wrapup.text.tokens import Tokens


class Clause(NamedTuple):
    subject: int | None
    verb: int
    object: int | None
    # The verb's lemma, with its particle after a space.
    predicate: str
    negated: bool
    passive: bool
    # (preposition, noun) pairs. An indirect object comes under "to".
    prepositions: tuple[tuple[str, int], ...]
    # "chairman" in "elected her chairman"
    complement: int | None = None


class ExtractionPattern(NamedTuple):
    name: str
    # The word that sets the pattern off.
    trigger: int
    # A pattern with two trigger words has a part for each. Any other is its own only part.
    parts: tuple[str, ...]


class Sort(Enum):
    PERSON = auto()
    ORGANISATION = auto()
    PLACE = auto()
    AMOUNT = auto()
    THING = auto()
    # The entity recogniser guesses at a lone unknown name, so its label is not believed.
    NAME = auto()


@dataclass(frozen=True, slots=True)
class Name:
    """Two mentions are equal if their folded words and their marks are."""

    words: tuple[str, ...]
    # "corp" or "mrs": it may be left out, but two names with different marks differ.
    mark: str
    head: int = field(compare=False)
    extent: range = field(compare=False)
    sort: Sort = field(compare=False)


@dataclass(slots=True)
class Description:
    lemma: str
    is_plural: bool
    # The words that tell this thing from others of its kind.
    modifiers: set[str]
    is_definite: bool
    is_indefinite: bool
    # It says that the thing is not one already met: "another", "the second".
    is_new: bool


class Candidate(NamedTuple):
    """What a general term may stand for."""

    noun: int
    # Where it was last spoken of, perhaps by a pronoun.
    place: int
    confidence: float = 0.0
    # It is a member of a class of the user's, whatever the dictionary says of its word.
    is_member: bool = False


class Amount(NamedTuple):
    value: Fraction
    # The other end of a range.
    up_to: Fraction | None = None
    # A currency's code, CLDR's name for a measure, or "%". Then as the normal form has it.
    unit: str = ""
    shown: str = ""
    # Any other words after it, folded: "subscribers", "per share".
    rest: str = ""


class Notation(Protocol):
    """How words and values are written. It needs no parse and no spaCy."""

    DECIMAL_SIGN: str
    # In figures such as 03/04/2018. None where the language has both orders.
    DAY_FIRST: bool | None
    # Between the two ends of a range of dates, with its spaces.
    UNTIL: str
    # Whether two nouns are written as one, of which the last says what it is.
    COMPOUNDS: bool
    CAPITAL_NOUNS: bool
    # A measure's usual smaller one, and how many of that it holds.
    SUBUNITS: Mapping[str, tuple[str, int]]
    # Sets of words, in lower case.
    ARTICLES: frozenset[str]
    COORDINATORS: frozenset[str]
    LINKING_WORDS: frozenset[str]
    SENTENCE_OPENERS: frozenset[str]
    HEADLINE_FIELDS: frozenset[str]
    LEGAL_FORMS: frozenset[str]
    # The short form of each legal form, and of "and", by its folded words.
    NAME_SHORTHAND: Mapping[str, str]

    def date_places(self, text: str) -> Iterator["Place"]: ...
    def is_date(self, words: str) -> bool: ...
    def read_date(
        self, words: str, written: str | None = None, day_first: bool | None = None
    ) -> tuple[str, ...]: ...
    def date_fields(self, iso: str) -> dict[str, str]: ...
    def number_places(self, text: str) -> Iterator[list["Place"]]: ...
    def is_number(self, words: str) -> bool: ...
    def read_number(self, words: str) -> Amount | None: ...
    def parted(self, figure: str) -> tuple[str, str, str]: ...
    def unit_spellings(self, unit: str, plural: bool = True) -> dict[str, str]: ...
    def plurals(self, word: str) -> set[str]: ...
    def truth(self, word: str) -> bool | None: ...
    def question(self, slot: str, kind: str) -> str: ...
    def is_word(self, word: str) -> bool: ...
    def is_foreign(self, text: str) -> bool: ...
    def restore_case(self, passage: str, known: Mapping[str, str]) -> str: ...
    def acronyms_in(self, text: str) -> dict[str, str]: ...
    def spellings_in(self, passages: Iterable[str]) -> dict[str, str]: ...


class Grammar(Protocol):
    """What a parse means. Words are known by their place in `Tokens`."""

    # The parser's dependency labels.
    SUBJECTS: tuple[str, ...]
    OBJECTS: tuple[str, ...]
    MODIFIERS: tuple[str, ...]
    LISTED: tuple[str, ...]
    # "dates" or "places", by entity label.
    CIRCUMSTANCES: Mapping[str, str]
    # Without one, `hypernyms` gives none and `hierarchy` raises a WrapupError.
    HAS_WORDNET: bool

    def prepare(self, tokens: "Tokens", doc: "Doc") -> None: ...
    def relation(self, tokens: "Tokens", word: int) -> str: ...
    def clauses(self, tokens: "Tokens") -> list[Clause]: ...
    def noun_clauses(self, tokens: "Tokens", noun: int) -> list[Clause]: ...
    def extraction_patterns(self, tokens: "Tokens") -> list[tuple[ExtractionPattern, ...]]: ...
    def modality(self, tokens: "Tokens") -> tuple[list[bool], list[bool]]: ...
    def phrase(self, tokens: "Tokens", head: int) -> range: ...
    def phrase_head(self, tokens: "Tokens", word: int) -> int: ...
    def wholes(self, tokens: "Tokens", head: int) -> list[int]: ...
    def antecedents(self, tokens: "Tokens") -> dict[int, int]: ...
    def name_for(self, tokens: "Tokens", noun: int) -> int: ...
    def general_terms(self, tokens: "Tokens") -> set[int]: ...
    def stands_for(self, tokens: "Tokens", term: int, among: Iterable[Candidate]) -> int | None: ...
    def name_at(self, tokens: "Tokens", head: int, span: range) -> Name | None: ...
    def describe(
        self, tokens: "Tokens", head: int, span: range, is_member: bool
    ) -> Description | None: ...
    def aliases(self, tokens: "Tokens", head: int) -> list[int]: ...
    def asks_for(self, question: str) -> str | None: ...
    def hierarchy(self, pos: str) -> "Hierarchy": ...
    def hypernyms(self, lemma: str, pos: str) -> tuple[str, ...]: ...


def primary(code: str | None) -> str:
    """ "es" for "es-MX". Where no language is named, it is English."""
    return (code or "en").partition("-")[0]


@cache
def notation(code: str | None = "en") -> Notation:
    if primary(code) == "en":
        return cast(Notation, import_module(f"{__name__}.en.notation"))
    return import_module(f"{__name__}.general.notation").GeneralNotation(code)


@cache
def grammar(code: str | None = "en") -> Grammar:
    return cast(Grammar, import_module(f"{__name__}.{_package(code)}.grammar"))


def classes_file(code: str | None) -> Path:
    """The default semantic classes of patterns."""
    return Path(__file__).with_name(_package(code)) / "data" / "classes.yml"


def _package(code: str | None) -> str:
    return "en" if primary(code) == "en" else "general"
