"""English as `lang.Notation`."""

from spacy_wrapup.lang.en.dates import DATE, normal_date
from spacy_wrapup.lang.en.numbers import NUMBER, normal_number

__all__ = ["DATE", "NUMBER", "normal_date", "normal_number"]
