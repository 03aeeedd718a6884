# ruff: noqa: F401
"""English as `lang.Notation`."""

from spacy_wrapup.lang.en.case import acronyms_in, restore_case, spellings_in
from spacy_wrapup.lang.en.dates import date_fields, date_places, is_date, read_date
from spacy_wrapup.lang.en.numbers import is_number, number_places, read_number
from spacy_wrapup.lang.en.vocabulary import is_foreign, is_word, plurals, truth
from spacy_wrapup.lang.en.words import (
    ARTICLES,
    COORDINATORS,
    HEADLINE_FIELDS,
    LEGAL_FORMS,
    LINKING_WORDS,
    NAME_SHORTHAND,
    SENTENCE_OPENERS,
)
from spacy_wrapup.lang.profile import Profile
from spacy_wrapup.lang.units import SUBUNITS, unit_spellings

DECIMAL_SIGN, DAY_FIRST, UNTIL = ".", None, " to "
COMPOUNDS = CAPITAL_NOUNS = False
question = Profile().question


def parted(figure: str) -> tuple[str, str, str]:
    return figure.partition(".")
