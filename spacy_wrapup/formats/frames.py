"""Records as pandas frames and as a networkx graph. Both need the `frames` extra."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables.sheets import normal_column
from spacy_wrapup.formats.validation import RECORD_MARKS
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot


def to_frames(documents: Iterable[Document], schema: Schema) -> dict[str, Any]:
    """A DataFrame for each record type, with a row for each record. `many` slots hold lists."""
    pandas = _optional("pandas")
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in schema.records}
    for document in documents:
        for record in document.records or ():
            rows[record.type].append(_fields(document, record, schema))
    blank = Document("")
    return {
        name: pandas.DataFrame(found, columns=list(_fields(blank, Record("", name), schema)))
        for name, found in rows.items()
    }


def to_graph(documents: Iterable[Document], schema: Schema) -> Any:
    """A MultiDiGraph with a node (document id, record id) a record, and an edge a pointer."""
    graph = _optional("networkx").MultiDiGraph()
    for document in documents:
        for record in document.records or ():
            node = (document.id, record.id)
            fields = {**_fields(document, record, schema), "_type": record.type}
            graph.add_nodes_from([(node, fields)])
            for name, _, value in record.items():
                if schema.slot(record.type, name).to:
                    target = (document.id, value.value)
                    graph.add_edge(node, target, key=name, slot=name, confidence=value.confidence)
    return graph


def _fields(document: Document, record: Record, schema: Schema) -> dict[str, Any]:
    fields: dict[str, Any] = {"_document": document.id, "_id": record.id}
    for slot in schema.records[record.type].slots.values():
        values = record.values(slot.name)
        fields[slot.name] = _held(slot, [value.value for value in values])
        if column := normal_column(slot):
            fields[column] = _held(slot, [value.normal for value in values])
    marks = {f"_{mark}": getattr(record, mark) for mark in RECORD_MARKS}
    return {**fields, "_confidence": record.confidence, **marks}


def _held(slot: Slot, items: list[Any]) -> Any:
    return items if slot.many else next(iter(items), None)


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise WrapupError(f"This needs {name}: pip install 'spacy-wrapup[frames]'") from None
