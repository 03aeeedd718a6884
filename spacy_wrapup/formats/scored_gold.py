"""Reading gold that is only scored. A class member that the schema lacks is missed, no mistake."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.reading import read_documents, read_keys
from spacy_wrapup.model.names import find_name, nearest_name, some
from spacy_wrapup.model.records import Document, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import ClosedSlot, UnfitValue


class _Admitting(ClosedSlot):
    def checked(self, value: Value, text: str, date: str | None) -> Value:
        with suppress(UnfitValue):
            return super().checked(value, text, date)
        return value


def read_scored(path: Path, schema: Schema, **options: Any) -> list[Document]:
    documents = list(read_documents(path, admitting(schema), **options))
    _report(path, documents, schema, options)
    return documents


def read_splits(
    train: Sequence[Path], scored: Sequence[Path | None], schema: Schema, **options: Any
) -> list[list[Document]]:
    """As `read_keys`. Only the first split is learned from, so there a new member is a typo."""
    splits = read_keys([train, *scored], admitting(schema), **options)
    if _new_members(splits[0], schema):
        # For the error, which names the row.
        options["notify"] = lambda message: None
        read_keys([train], schema, **options)
    for path, documents in zip(scored, splits[1:], strict=True):
        _report(path, documents, schema, options)
    return splits


def admitting(schema: Schema) -> Schema:
    return schema.changed(
        lambda s: (
            _Admitting(s.record, s.name, s.many, values=s.values, language=s.language)
            if s.is_closed
            else s
        )
    )


def _new_members(documents: list[Document], schema: Schema) -> Counter[str]:
    return Counter(
        f"{slot.label} {words!r}"
        + (f" (is it {near!r}?)" if (near := nearest_name(words, slot.values)) else "")
        for document in documents
        for record in document.records or ()
        for name, _, value in record.items()
        if (slot := schema.slot(record.type, name)).is_closed
        for words in value.wordings
        if not find_name(words, slot.values)
    )


def _report(source: object, documents: list[Document], schema: Schema, options: Any) -> None:
    if new := _new_members(documents, schema):
        Options(**options).notify(
            f"{source}: values that the schema does not list count as missed, {new.total():,} "
            f"in all: {some(new)}."
        )
