"""Which documents to offer next."""

from collections.abc import Sequence
from random import Random

from spacy_wrapup.formats.tables.layout import certainty
from spacy_wrapup.model.records import Document


def least_certain(documents: Sequence[Document]) -> list[Document]:
    """For checking a finished run. Documents that say nothing of their certainty come last."""
    return sorted(documents, key=lambda own: 2.0 if (c := certainty(own)) is None else c)


def most_instructive(
    confirmed: Sequence[Document], waiting: Sequence[Document], count: int = 10
) -> list[Document]:
    """The next few of `waiting` to code, given the keys so far."""
    return Random(len(confirmed)).sample(list(waiting), min(count, len(waiting)))
