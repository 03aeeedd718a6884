"""Records as pandas frames and as a networkx graph. Both need the `frames` extra."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.tables.cells import SHOWN_MARKS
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
            rows[record.type].append(_fields(document.id, record, schema))
    return {
        name: pandas.DataFrame(found, columns=list(_fields("", Record("", name), schema)))
        for name, found in rows.items()
    }


def to_graph(documents: Iterable[Document], schema: Schema) -> Any:
    """A MultiDiGraph with a node (document id, record id) a record, and an edge a pointer."""
    graph = _optional("networkx").MultiDiGraph()
    for document in documents:
        for record in document.records or ():
            node = (document.id, record.id)
            fields = {**_fields(document.id, record, schema), "_type": record.type}
            graph.add_nodes_from([(node, fields)])
            for name, _, value in record.items():
                if schema.slot(record.type, name).is_pointer:
                    about = {key: getattr(value, key) for key in ("confidence", *SHOWN_MARKS)}
                    graph.add_edge(node, (document.id, value.value), key=name, slot=name, **about)
    return graph


def slot_columns(slots: Iterable[Slot]) -> list[tuple[str, Slot, str]]:
    """Each column's name, its slot, and the field of a value that it holds. Marks come last."""
    columns, marks = [], []
    for slot in slots:
        columns.append((slot.name, slot, "value"))
        if normal := normal_column(slot):
            columns.append((normal, slot, "normal"))
        marks += [(f"_{mark} {slot.name}", slot, mark) for mark in SHOWN_MARKS]
    return columns + marks


def record_fields(id: str, record: Record, slots: Iterable[Slot]) -> dict[str, Any]:
    """A row for a record of the document `id`."""
    fields: dict[str, Any] = {"_document": id, "_id": record.id}
    for column, slot, field in slot_columns(slots):
        items = [getattr(value, field) for value in record.values(slot.name)]
        empty = False if field in SHOWN_MARKS else None
        fields[column] = items if slot.many else next(iter(items), empty)
    marks = {f"_{mark}": getattr(record, mark) for mark in RECORD_MARKS}
    return {**fields, "_confidence": record.confidence, **marks}


def _fields(id: str, record: Record, schema: Schema) -> dict[str, Any]:
    return record_fields(id, record, schema.records[record.type].slots.values())


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise WrapupError(f"This needs {name}: pip install 'spacy-wrapup[frames]'") from None
