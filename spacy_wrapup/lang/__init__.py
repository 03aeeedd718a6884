"""What a language brings. Each has a package of its code, with these two modules in it."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from spacy_wrapup.text.tokens import Tokens


class Notation(Protocol):
    """How values are written. It needs no parse and no spaCy."""

    DATE: re.Pattern[str]
    NUMBER: re.Pattern[str]

    def normal_date(self, words: str, written: str | None = None) -> str | None: ...

    def normal_number(self, words: str) -> str | None: ...


class Grammar(Protocol):
    """What a parse means. Words are known by their place in `Tokens`."""

    def phrase(self, tokens: "Tokens", head: int) -> range: ...

    def extraction_patterns(self, tokens: "Tokens") -> list[tuple[Any, ...]]: ...

    def modality(self, tokens: "Tokens") -> tuple[list[bool], list[bool]]: ...

    def hypernyms(self, lemma: str, pos: str) -> tuple[str, ...]: ...


def notation(code: str = "en") -> Notation:
    return cast(Notation, import_module(f"{__name__}.{code}.notation"))


def grammar(code: str = "en") -> Grammar:
    return cast(Grammar, import_module(f"{__name__}.{code}.grammar"))
