"""MUC-4 as linked records, from the original texts and keys in muc34.tar.gz.

Three systems' test answers of 1992 go through the same conversion, into peers/.
"""

import io
import re
import subprocess
import tarfile
from dataclasses import replace
from pathlib import Path

from benchmarks.corpora.sources import Splits, unpacked
from spacy_wrapup.formats.corpora.muc import read_messages, read_muc
from spacy_wrapup.lang.en.dates import normal_date
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

FIELDS = {
    "INCIDENT: DATE": "incident.date",
    "INCIDENT: TYPE": "incident.type",
    "INCIDENT: STAGE OF EXECUTION": "incident.stage",
    "PERP: INCIDENT CATEGORY": "incident.category",
    "PERP: INDIVIDUAL ID": "perpetrator.name",
    "PERP: ORGANIZATION ID": "organisation.name",
    "PERP: ORGANIZATION CONFIDENCE": "organisation.confidence",
    "INCIDENT: INSTRUMENT ID": "instrument.name",
    "INCIDENT: INSTRUMENT TYPE": "instrument.type",
    "PHYS TGT: ID": "physical_target.name",
    "PHYS TGT: TYPE": "physical_target.type",
    "PHYS TGT: EFFECT OF INCIDENT": "physical_target.effect",
    "HUM TGT: NAME": "human_target.name",
    "HUM TGT: DESCRIPTION": "human_target.description",
    "HUM TGT: TYPE": "human_target.type",
    "HUM TGT: EFFECT OF INCIDENT": "human_target.effect",
}
FOLDERS = {"train": ["dev"], "dev": ["tst1", "tst2"], "test": ["tst3", "tst4"]}
PEERS = {"ge-1992": "ge", "umass-circus-1992": "umass", "hughes-1992": "hughes"}

_DATELINE = re.compile(r"\d\d? [A-Z]{3,9} (?:\d\d){1,2}\b")


def convert(source: Path, schema: Schema) -> Splits:
    with unpacked(source / "muc34.tar.gz") as folder:
        corpora = folder / "muc34/TASK/CORPORA"
        splits = {
            split: [d for name in names for d in _documents(corpora / name, schema)]
            for split, names in FOLDERS.items()
        }
        for archive in folder.glob("muc34/TEST/RESULTS/TST?/response-templates.*.tar.Z"):
            # Python's library does not read .Z files; gzip does.
            data = subprocess.run(["gzip", "-dc", archive], capture_output=True, check=True).stdout
            with tarfile.open(fileobj=io.BytesIO(data)) as files:
                files.extractall(folder, filter="data")
        for peer, site in PEERS.items():
            paths = (folder / site.upper() / "response.tst3", folder / f"{site}-response.tst4")
            splits[f"peers/{peer}"] = [d for path in paths for d in _keys(path, schema)]
    return splits


def _documents(folder: Path, schema: Schema) -> list[Document]:
    for path in folder.glob("key-*"):
        path.write_text("\n".join(map(_mended, path.read_text("ascii").splitlines())), "ascii")
    keys = {d.id: d.records for path in folder.glob("key-*") for d in _keys(path, schema)}
    paths = sorted(path for path in folder.glob(f"{folder.name}-muc*") if not path.suffix)
    return [
        replace(message, records=keys[message.id], date=_dateline(message.text))
        for path in paths
        for message in read_messages(path)
    ]


def _mended(line: str) -> str:
    """Three lines of the published keys have one quotation mark too many or too few."""
    if line.replace('\\"', "").count('"') % 2 == 0:
        return line
    if '""' in line:
        return line.replace('""', '"')
    return line.replace(' / "', '" / "') if " / " in line else f' "{line.strip()}'


def _dateline(text: str) -> str | None:
    match = _DATELINE.search(" ".join(text.partition("--")[0][:120].split()))
    return normal_date(match.group()) if match else None


def _keys(path: Path, schema: Schema) -> list[Document]:
    documents = list(read_muc(path, schema, fields=FIELDS))
    for record in (record for document in documents for record in document.records or ()):
        _fit(record, schema)
    return documents


def _fit(record: Record, schema: Schema) -> None:
    for name in list(record.slots):
        slot = schema.slot(record.type, name)
        values = [fitted for value in record.values(name) if (fitted := _fitted(slot, value))]
        if not values:
            del record.slots[name]
        elif slot.many:
            record.slots[name] = values
        else:
            # Where a key has several fills for what is one value here, any of them will do.
            first, *others = dict.fromkeys(w for v in values for w in (v.value, *v.alternatives))
            optional = all(value.optional for value in values)
            record.slots[name] = Value(first, tuple(others), optional=optional)


def _fitted(slot: Slot, value: Value) -> Value | None:
    """A value with only the alternatives that its slot can hold."""
    choices = [value.value, *value.alternatives]
    if slot.kind == "date":
        # Half of the dates are ranges ("- 09 JAN 90": no later than that), which no words state.
        kept = [date for words in choices if (date := normal_date(words))]
    elif slot.is_closed:
        members = {member.replace("-", " "): member for member in slot.values}
        kept = [m for words in choices if (m := members.get(words.lower().replace("-", " ")))]
    else:
        return value
    optional = value.optional or (slot.kind == "date" and len(kept) < len(choices))
    return Value(kept[0], tuple(kept[1:]), optional=optional) if kept else None
