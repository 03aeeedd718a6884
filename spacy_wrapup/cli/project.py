"""The two files that start a user's project: a draft schema, and spaCy's project.yml."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from spacy_wrapup.cli.notices import command_line
from spacy_wrapup.cli.options import arguments
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.corpora.brat import is_brat
from spacy_wrapup.formats.corpora.brat_labels import WORDS_SLOT
from spacy_wrapup.formats.documents.texts import files_in
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.preparing.checking import Coverage
from spacy_wrapup.formats.preparing.drafting import draft_schema
from spacy_wrapup.formats.preparing.own_table import read_own_tables
from spacy_wrapup.formats.reading import Reader, table_files
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

_INTRODUCTION = """\
# A draft, guessed from your keys: correct what is wrong.
#   text, name           words of the document
#   date, number         the same, written as your keys write them
#   values: [a, b]       a closed class; {a: [keyword], b: []} gives words that signal each
#   to: TYPE             a pointer to another record
#   many: true           any number of values
#   key                  the slot that best tells one record from another
#   per_document: true   every document has exactly one such record, even if it is empty
#   ask: "..."           a question that a pretrained reader answers, which helps most with few
#                        examples. To use one, take away its #. It needs spacy-wrapup[encoder]
"""
# Leaves room for the rest of a question.
_LONGEST_NAME = 200


def draft_from_keys(keys: Path, options: Options) -> tuple[Schema, list[Document]]:
    """A schema that the keys fit, and the documents that it was guessed from."""
    if paths := table_files(keys):
        columns, documents = read_own_tables(keys, paths, options)
    else:
        columns, documents = None, list(Reader(None, options).read_merged([keys]))
    if not any(record.slots for document in documents for record in document.records or ()):
        raise WrapupError(
            f"{keys}: there are no records to draft a schema from. A table needs a row for each "
            "record, with a column for its document and one for each slot."
        )
    is_standoff = keys.is_dir() and is_brat(files_in(keys))
    draft = draft_schema(documents, columns, words_slot=WORDS_SLOT if is_standoff else None)
    return Schema.from_dict(draft.to_dict(), f"The schema drafted from {keys}"), documents


def schema_yaml(schema: Schema, documents: Sequence[Document]) -> str:
    """The schema, with a remark on each column that may not be a slot."""
    documents = [document for document in documents if document.text]
    coverage = Coverage.of(documents, schema.adapted(documents))
    language = schema.to_dict().get("language")
    lines = [_INTRODUCTION + (f"language: {_inline(language)}\n" if language else "") + "records:"]
    for name, record_type in schema.records.items():
        lines += [f"  {_inline(name)}:", *["    per_document: true"] * record_type.per_document]
        lines += [f"    key: {_inline(record_type.key)}", "    slots:"]
        for slot in record_type.slots.values():
            line = f"      {_inline(slot.name)}:"
            missing, values = coverage.missing_from[slot.label], coverage.values[slot.label]
            if missing > values / 2:
                line += f"  # {missing} of {values} values are not in the text. Is this a slot?"
            elif len(slot.values) == 1:
                line += "  # Always the same. Is this a slot?"
            settings = own if isinstance(own := slot.to_dict(), dict) else {}
            if slot.is_open:
                settings = {"kind": slot.kind} | settings
            lines += [line, *(f"        {name}: {_inline(own)}" for name, own in settings.items())]
            lines.append(f"        # ask: {json.dumps(_question(slot), ensure_ascii=False)}")
    if layout := schema.table.to_dict():
        lines += ["# How your table is laid out. Output follows it.", "table:"]
        # As JSON, which keeps a line break on one line.
        lines += [
            f"  {name}: {json.dumps(own, ensure_ascii=False)}" for name, own in layout.items()
        ]
    return "\n".join(lines) + "\n"


def _question(slot: Slot) -> str:
    # Braces would name another slot.
    name = " ".join(re.sub("[_{}]", " ", slot.name)[:_LONGEST_NAME].split()).rstrip(" :")
    if name.endswith("?") or (slot.values and None not in map(slot.notation.truth, slot.values)):
        return name.removesuffix("?") + "?"
    if name[1:].islower() and not slot.notation.CAPITAL_NOUNS:
        name = name.lower()
    return slot.notation.question(name, "several" if slot.many and name[-1:] == "s" else slot.kind)


def _inline(data: Any) -> str:
    # In a list, as YAML would follow a lone word with an end-of-document mark.
    listed = yaml.safe_dump(
        [data], default_flow_style=True, sort_keys=False, allow_unicode=True, width=float("inf")
    )
    return listed.strip()[1:-1]


def project_yaml(folder: Path, keys: Path, reading: dict[str, Any]) -> str:
    """Commands for `spacy project run`, which read the keys with the same options as we did."""

    def word(item: Any) -> str:
        if not isinstance(item, Path):
            return str(item)
        path = Path(os.path.relpath(item.resolve(), folder.resolve())).as_posix()
        return f"./{path}" if path.startswith("-") else path

    def command(name: str, help: str, *words: Any, **files: list[Any]) -> dict[str, Any]:
        line = command_line(["python", "-m", "spacy_wrapup", name, *map(word, words)])
        # spaCy skips a step whose `deps` and `outputs` are as it left them.
        watched = {role: list(dict.fromkeys(map(word, paths))) for role, paths in files.items()}
        return {"name": name, "help": help, "script": [line], **watched}

    texts, for_texts = reading.get("texts", keys), arguments(reading, with_keys=False)
    data = ["--schema", "schema.yml", "--train", keys, *arguments(reading, with_keys=True)]
    commands = [
        command("check", "Look for faults in the keys", "--all", *data),
        command(
            "train",
            "Train a pipeline",
            *(*data, "--output", "model", "--overwrite"),
            deps=["schema.yml", keys, texts],
            outputs=["model/config.cfg"],
        ),
        # With no --overwrite, as the workbook is where the user makes corrections.
        command(
            "extract",
            "Write records to a new workbook; put your new texts in the place of these",
            *("model", texts, *for_texts, "--output", "records.xlsx"),
            deps=["model", texts],
            outputs=["records.xlsx"],
        ),
        command(
            "report",
            "Show records beside their evidence",
            *("records.xlsx", "--model", "model", "--output", "report.html", "--overwrite"),
        ),
    ]
    project = {
        "title": "Records from documents",
        "description": "Run a step with `spacy project run train`, or all with `... run all`.",
        "workflows": {"all": [step["name"] for step in commands]},
        "commands": commands,
    }
    return yaml.safe_dump(project, sort_keys=False, allow_unicode=True, width=float("inf"))
