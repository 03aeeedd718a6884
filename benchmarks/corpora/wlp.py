"""The wet-lab protocols of Kulkarni et al. (2021): wlp-mstg.tar.gz, in brat format."""

import sys
from pathlib import Path

from benchmarks.corpora.sources import Splits, unpacked
from spacy_wrapup.formats.corpora.brat import read_brat
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema


def convert(source: Path, schema: Schema) -> Splits:
    splits: Splits = {}
    later_texts: set[str] = set()
    with unpacked(source / "wlp-mstg.tar.gz") as folder:
        for split in ("test", "dev", "train"):
            documents = read_brat(folder / split, schema)
            splits[split] = [d for d in documents if d.text not in later_texts]
            later_texts |= {document.text for document in splits[split]}
            if dropped := sum(_drop_unseen_pointers(d, schema) for d in splits[split]):
                note = f"{split}: left out {dropped} pointers of kinds that training never has."
                print(note, file=sys.stderr)
    return splits


def _drop_unseen_pointers(document: Document, schema: Schema) -> int:
    """The schema lists the kinds of pointer in the training split; keys must fit it."""
    records = document.records or []
    types = {record.id: record.type for record in records}
    dropped = 0
    for record in records:
        record_type = schema.records[record.type]
        for name in record.slots.keys() - {record_type.key}:
            targets = record_type.slots[name].to if name in record_type.slots else ()
            kept = [value for value in record.values(name) if types[value.value] in targets]
            dropped += len(record.values(name)) - len(kept)
            if kept:
                record.slots[name] = kept
            else:
                del record.slots[name]
    return dropped
