"""GENEVA (Parekh et al. 2023, from FrameNet): sentences with events of many types."""

import csv
import json
import tarfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple


class Sentence(NamedTuple):
    start: int
    end: int
    # "val" or "test"
    split: str
    types: frozenset[str]


def read_geneva(folder: Path) -> dict[str, list[Sentence]]:
    """Each document's text, which is its sentences of both files, and where they lie in it."""
    by_document = defaultdict(list)
    with tarfile.open(folder / "geneva.tar.gz") as files:
        for split in ("val", "test"):
            for line in map(json.loads, files.extractfile(f"{split}.json")):
                by_document[line["doc_id"]].append((line, split))
    documents = {}
    for lines in by_document.values():
        text, sentences = "", []
        for line, split in sorted(lines, key=lambda pair: pair[0]["wnd_id"]):
            types = frozenset(event["event_type"] for event in line["event_mentions"])
            sentences.append(Sentence(len(text), len(text) + len(line["sentence"]), split, types))
            text += line["sentence"] + "\n\n"
        documents[text] = sentences
    return dict(sorted(documents.items()))


def read_scenarios(folder: Path) -> dict[str, list[str]]:
    """Each type's three commonest verbs in val.json."""
    with (folder / "scenarios.tsv").open(encoding="utf-8") as file:
        return {row["type"]: row["verbs"].split() for row in csv.DictReader(file, delimiter="\t")}
