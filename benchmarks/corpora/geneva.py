"""GENEVA's sentences, with a record for each event of the schema's types."""

import json
from pathlib import Path

from benchmarks.corpora.sources import unpacked
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema


def convert(source: Path, schema: Schema) -> dict[str, list[Document]]:
    """Only the sentences of `val.json` that have such an event."""
    with unpacked(source / "geneva.tar.gz") as folder:
        lines = map(json.loads, (folder / "val.json").read_bytes().splitlines())
        documents = [Document(x["wnd_id"], x["sentence"], _records(x, schema)) for x in lines]
    return {"all": [document for document in documents if document.records]}


def _records(line: dict, schema: Schema) -> list[Record]:
    records = []
    for event in line["event_mentions"]:
        if kind := schema.records.get(event["event_type"]):
            slots = {a["role"]: Value(a["text"]) for a in event["arguments"]}
            if kept := {name: slots[name] for name in kind.slots if name in slots}:
                records.append(Record(f"r{len(records)}", kind.name, kept))
    return records
