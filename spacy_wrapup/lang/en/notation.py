# ruff: noqa: F401
"""English as `lang.Notation`."""

from spacy_wrapup.lang.en.case import acronyms_in, restore_case, spellings_in
from spacy_wrapup.lang.en.dates import date_fields, date_places, is_date, read_date
from spacy_wrapup.lang.en.numbers import is_number, number_places, read_number
from spacy_wrapup.lang.en.units import SUBUNITS, unit_spellings
from spacy_wrapup.lang.en.vocabulary import is_foreign, is_word, plurals
from spacy_wrapup.lang.en.words import (
    ARTICLES,
    COORDINATORS,
    HEADLINE_FIELDS,
    LEGAL_FORMS,
    LINKING_WORDS,
    NAME_SHORTHAND,
    SENTENCE_OPENERS,
)
