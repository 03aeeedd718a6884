"""From records as the page holds them to records as files do."""

import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.jsonl import parse_line
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.review.work import checked

Listed = list[dict[str, Any]]

_PLACE = "This cannot be saved"
_OF_RECORD, _OF_VALUE = ({field.name for field in fields(kind)} for kind in (Record, Value))


def from_page(schema: Schema, document: Document, listed: Listed) -> list[Record]:
    """Words that were `just_taken` from the text are written as their slot writes them."""
    try:
        plain = [_record(schema, document, record) for record in listed]
    except (KeyError, TypeError, AttributeError):
        raise WrapupError(f"{_PLACE}: the page has another schema. Reload it.") from None
    return checked(schema, document, parse_line(json.dumps(plain).encode(), _PLACE), _PLACE)


def _record(schema: Schema, document: Document, record: dict[str, Any]) -> dict[str, Any]:
    slots: dict[str, list[dict[str, Any]]] = {}
    for listed in record["values"]:
        value = {name: listed[name] for name in listed.keys() & _OF_VALUE}
        if listed.get("just_taken"):
            found = Value.from_dict(value)
            if found.start is not None:
                found = replace(found, page=bisect_right(document.pages, found.start) or None)
            slot = schema.slot(record["type"], listed["slot"])
            value = slot.written(found, document.date).to_dict()
        slots.setdefault(listed["slot"], []).append(value)
    return {name: record[name] for name in record.keys() & _OF_RECORD} | {"slots": slots}


def as_key(schema: Schema, records: list[Record]) -> list[Record]:
    """Without confidences, and without records that were begun and left empty."""
    wanted = {
        value.value
        for record in records
        for name, _, value in record.items()
        if schema.slot(record.type, name).is_pointer
    }
    return [
        replace(with_values(record, lambda value: replace(value, confidence=None)), confidence=None)
        for record in records
        if record.slots or record.id in wanted or schema.records[record.type].per_document
    ]


def with_values(record: Record, change: Callable[[Value], Value]) -> Record:
    slots = {
        name: list(map(change, held)) if isinstance(held, list) else change(held)
        for name, held in record.slots.items()
    }
    return replace(record, slots=slots)
