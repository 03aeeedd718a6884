"""Records as pandas frames and as a networkx graph. Both need the `frames` extra."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables.cells import SHOWN_MARKS
from spacy_wrapup.formats.tables.fields import FLAGS, field_of, slot_columns
from spacy_wrapup.formats.validation import RECORD_MARKS, completed
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema


def to_frames(documents: Iterable[Document], schema: Schema) -> dict[str, Any]:
    """A DataFrame for each record type, with a row for each record. `many` slots hold lists."""
    pandas = _optional("pandas")
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in schema.records}
    for document in documents:
        for record in completed(document.records, schema):
            rows[record.type].append(record_fields(document, record, schema))
    return {
        name: pandas.DataFrame(
            own, columns=[*record_fields(Document(""), Record("", name), schema)]
        )
        for name, own in rows.items()
    }


def to_graph(documents: Iterable[Document], schema: Schema) -> Any:
    """A MultiDiGraph with a node (document id, record id) a record, and an edge a pointer."""
    graph = _optional("networkx").MultiDiGraph()
    for document in documents:
        for record in completed(document.records, schema):
            node = (document.id, record.id)
            fields = {**record_fields(document, record, schema), "_type": record.type}
            graph.add_nodes_from([(node, fields)])
            for name, _, value in record.items():
                if schema.slot(record.type, name).is_pointer:
                    about = {key: getattr(value, key) for key in ("confidence", *SHOWN_MARKS)}
                    graph.add_edge(node, (document.id, value.value), key=name, slot=name, **about)
    return graph


def record_fields(document: Document, record: Record, schema: Schema) -> dict[str, Any]:
    """The record's row. What a `many` slot holds is in lists."""
    fields: dict[str, Any] = {"_document": document.id, "_id": record.id}
    for column, slot, field in slot_columns(schema.records[record.type].slots.values()):
        items = [field_of(value, field, document.text) for value in record.values(slot.name)]
        fields[column] = (
            items if slot.many else next(iter(items), False if field in FLAGS else None)
        )
    marks = {f"_{mark}": getattr(record, mark) for mark in RECORD_MARKS}
    return {**fields, "_confidence": record.confidence, **marks}


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise WrapupError(f"This needs {name}: pip install 'spacy-wrapup[frames]'") from None
