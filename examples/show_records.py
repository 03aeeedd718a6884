"""Print the first documents, each with its linked records as a tree.

Usage: python examples/show_records.py schema.yml records.jsonl COUNT
"""

import sys
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema


def summary(record: Record, schema: Schema) -> Text:
    """The record on one line, without its pointers."""
    line = Text.assemble((record.id, "bold cyan"))
    for slot, _, value in record.items():
        if schema.slot(record.type, slot).kind != "pointer":
            line.append(f"  {slot}=").append(value.value, "green")
    marks = [mark for mark in ("inferred", "negated", "hypothetical") if getattr(record, mark)]
    return line.append("".join(f"  ({mark})" for mark in marks), "dim")


def as_tree(document: Document, schema: Schema) -> Tree:
    records = {record.id: record for record in document.records or []}
    links = {
        id: [(slot, v.value) for slot, _, v in record.items() if schema.slot(record.type, slot).to]
        for id, record in records.items()
    }
    shown = set()

    def add(parent: Tree, id: str, role: str = "") -> None:
        branch = parent.add(Text(role) + summary(records[id], schema))
        if id not in shown:
            shown.add(id)
            for slot, target in links[id]:
                add(branch, target, f"{slot} → ")

    tree = Tree(Text.assemble((document.id, "bold"), "\n", document.text))
    targets = {target for held in links.values() for _, target in held}
    for id in sorted(records, key=targets.__contains__):
        if id not in shown:
            add(tree, id)
    if not records:
        tree.add(Text("nothing to report", "dim"))
    return tree


if __name__ == "__main__":
    schema = read_schema(Path(sys.argv[1]))
    for document in islice(read_documents(Path(sys.argv[2]), schema), int(sys.argv[3])):
        Console().print(as_tree(document, schema), "")
