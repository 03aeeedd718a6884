"""The little that a language must say of itself, beyond what CLDR, spaCy and its parser know.

`lang/CODE.py` holds a language's `PROFILE`. One that has no such file gets the empty profile.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from spacy_wrapup.lang import primary

if TYPE_CHECKING:
    from spacy_wrapup.text.tokens import Tokens

Words = frozenset[str]

_ENGLISH_QUESTIONS = {
    "text": "What is the {}?",
    "several": "What are the {}?",
    "name": "Who or what is the {}?",
    "date": "When is the {}?",
    "closed": "Which {} is it?",
}


def words(text: str) -> Words:
    """A plus sign joins the words of one item: "plus+de"."""
    return frozenset(word.replace("+", " ") for word in text.split())


def meanings(**spellings: str) -> dict[str, str]:
    """Each spelling, with the name that it is listed under."""
    return {word: name for name, own in spellings.items() for word in words(own)}


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Words are in lower case, and verbs are lemmas."""

    articles: Words = frozenset()
    yes: Words = frozenset()
    no: Words = frozenset()
    legal_forms: Words = frozenset()
    # Before a person's name, with no full stop.
    titles: Words = frozenset()
    # What a noun or an adjective may add to its dictionary form.
    endings: Words = frozenset()
    compounds: bool = False
    capital_nouns: bool = False
    # For a draft schema, by kind of slot. The braces stand for the slot's name.
    questions: Mapping[str, str] = field(default_factory=lambda: _ENGLISH_QUESTIONS)

    # Words that leave a date or an amount as it is: "on", "about". Those that make it a bound.
    at: Words = frozenset()
    about: Words = frozenset()
    bounds: Words = frozenset()
    # The two halves of a range. The first word of `until` is the one that we write.
    since: Words = frozenset()
    until: tuple[str, ...] = ()
    # Days by their distance from today; "last", "next" and "this" by their spellings.
    days: Mapping[str, int] = field(default_factory=dict)
    sides: Mapping[str, str] = field(default_factory=dict)
    # After a time of day.
    clock: Words = frozenset()
    # The first day of a month, which is often spelt out.
    first: Words = frozenset()
    # Spellings that CLDR or text2num lacks. A numeral here counts only before a unit or a power.
    months: Mapping[str, int] = field(default_factory=dict)
    numerals: Mapping[str, float] = field(default_factory=dict)
    powers: Mapping[str, int] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    and_a_half: Words = frozenset()

    # Rewrites a parse in the labels of Universal Dependencies, if it has others.
    to_universal: Callable[["Tokens"], None] | None = None
    # Whether a verb may go without its subject.
    drops_subjects: bool = False
    # The preposition in a word that also holds an article, or that is elided.
    contractions: Mapping[str, str] = field(default_factory=dict)
    # The one preposition that an object may have, where the parser calls others' nouns objects too.
    object_mark: str = ""
    # The prepositions of an agent, an owner, a target, and of what is absent.
    by: Words = frozenset()
    of: Words = frozenset()
    against: Words = frozenset()
    without: Words = frozenset()
    # Auxiliaries that make a participle passive, where the parser does not say so.
    passives: Words = frozenset()
    # Words that deny, where the morphology does not say so; and those after which they do not.
    negatives: Words = frozenset()
    only: Words = frozenset()
    # Conjunctions and adverbs of doubt.
    doubts: Words = frozenset()
    # Verbs whose complement has not happened yet, and did not happen.
    modals: Words = frozenset()
    intending: Words = frozenset()
    denying: Words = frozenset()
    # Verbs whose object does what their infinitive says.
    causing: Words = frozenset()
    # Determiners and adjectives that say that a thing is not one already met.
    others: Words = frozenset()
    # Nouns that can stand for any firm's name.
    firms: Words = frozenset()

    def question(self, slot: str, kind: str) -> str:
        return self.questions.get(kind, self.questions["text"]).format(slot)


@cache
def profile(code: str) -> Profile:
    name = f"{__package__}.{primary(code)}"
    found = primary(code).isalpha() and find_spec(name) and import_module(name)
    return getattr(found, "PROFILE", Profile())
