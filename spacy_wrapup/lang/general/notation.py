"""Any language as `lang.Notation`. Each part is built when it is first used."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module

from babel import Locale, UnknownLocaleError

from spacy_wrapup.lang import Amount, notation, primary, units
from spacy_wrapup.lang.calendar import Calendar, cldr_fields
from spacy_wrapup.lang.general.dates import calendar_of, is_day_first
from spacy_wrapup.lang.general.numbers import Amounts
from spacy_wrapup.lang.general.numerals import Numerals
from spacy_wrapup.lang.identifying import is_clearly_not, sample_of
from spacy_wrapup.lang.profile import profile
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Place

# Stop words of up to so many letters are mostly articles, prepositions and conjunctions.
_LINKING = 3
# Tables and forms have few runs of words, and show no language.
_PROSE = re.compile(r"(?:[^\W\d_]+[,'’]?[ \n]?){12}")


class GeneralNotation:
    SUBUNITS = units.SUBUNITS
    HEADLINE_FIELDS: frozenset[str] = frozenset()

    def __init__(self, code: str) -> None:
        self._code, self._profile, self._locale = primary(code), profile(code), _locale(code)
        self._numerals = Numerals(self._locale, self._profile)
        self.DECIMAL_SIGN = self._numerals.decimal_sign
        self.DAY_FIRST = is_day_first(self._locale)
        self.UNTIL = f" {next(iter(self._profile.until), '–')} "
        self.COMPOUNDS, self.CAPITAL_NOUNS = self._profile.compounds, self._profile.capital_nouns
        self.ARTICLES = self._profile.articles
        both, either = (self._joiner(style) for style in ("standard", "or"))
        self.COORDINATORS = frozenset({both, either, *self._profile.until} - {""})
        # Firms keep their legal forms abroad.
        self.LEGAL_FORMS = notation().LEGAL_FORMS | self._profile.legal_forms
        self.NAME_SHORTHAND = {**notation().NAME_SHORTHAND, **({both: "&"} if both else {})}
        self.parted, self.question = self._numerals.parted, self._profile.question

    def _joiner(self, style: str) -> str:
        patterns = self._locale.list_patterns.get(style, {})
        word = patterns.get("2", "").format("", "").strip()
        return word if word.isalpha() else ""

    @cached_property
    def SENTENCE_OPENERS(self) -> frozenset[str]:
        with suppress(ImportError):
            return frozenset(import_module(f"spacy.lang.{self._code}.stop_words").STOP_WORDS)
        return frozenset()

    @cached_property
    def LINKING_WORDS(self) -> frozenset[str]:
        short = (word for word in self.SENTENCE_OPENERS if len(word) <= _LINKING)
        return self.ARTICLES.union(short, self.COORDINATORS)

    @cached_property
    def _calendar(self) -> Calendar:
        return calendar_of(self._locale, self._profile, self._numerals)

    @cached_property
    def _amounts(self) -> Amounts:
        return Amounts(self._locale, self._profile, self._numerals, self.COORDINATORS)

    def date_places(self, text: str) -> Iterator[Place]:
        return self._calendar.places(text)

    def is_date(self, words: str) -> bool:
        return self._calendar.is_date(words)

    def read_date(
        self, words: str, written: str | None = None, day_first: bool | None = None
    ) -> tuple[str, ...]:
        order = self.DAY_FIRST if day_first is None else day_first
        return self._calendar.read(words, written, order)

    def date_fields(self, iso: str) -> dict[str, str]:
        return cldr_fields(iso, str(self._locale))

    def number_places(self, text: str) -> Iterator[list[Place]]:
        return self._amounts.places(text)

    def is_number(self, words: str) -> bool:
        return self._amounts.is_one(words)

    def read_number(self, words: str) -> Amount | None:
        return self._amounts.read(words)

    def unit_spellings(self, unit: str, plural: bool = True) -> dict[str, str]:
        return units.unit_spellings(unit, plural, str(self._locale))

    def plurals(self, word: str) -> set[str]:
        """Words are folded, so "Brände" is "Brand" with an ending."""
        return {word + ending for ending in self._profile.endings}

    def truth(self, word: str) -> bool | None:
        """Our own tables say it in English, whatever their language."""
        for answer, spellings in ((True, self._profile.yes), (False, self._profile.no)):
            if fold(loose(word)) in map(fold, spellings):
                return answer
        return notation().truth(word)

    def is_word(self, word: str) -> bool:
        """There is no dictionary, so only a text's own words tell how to rejoin a broken one."""
        return False

    def is_foreign(self, text: str) -> bool:
        sample = sample_of(text)
        return bool(_PROSE.search(sample)) and is_clearly_not(self._code, sample)

    def restore_case(self, passage: str, known: Mapping[str, str]) -> str:
        return passage

    def acronyms_in(self, text: str) -> dict[str, str]:
        return {}

    def spellings_in(self, passages: Iterable[str]) -> dict[str, str]:
        return {}


def _locale(code: str) -> Locale:
    for name in (code, primary(code)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name, sep="-")
    return Locale("root")
