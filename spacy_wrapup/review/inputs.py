"""Reading what a review starts from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.ids import DistinctIds
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.reading import read_documents, read_keys, table_files
from spacy_wrapup.formats.tables.columns import read_tables
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.review.work import checked


def check_paths(output: Path, sources: Sequence[Path]) -> None:
    if output.suffix.lower() not in JSONL_SUFFIXES or output.is_dir():
        raise WrapupError(
            f"{output}: the output is a file that ends in .jsonl. The page can download it as a "
            "table, and `wrapup convert` turns it into one."
        )
    for source in sources:
        if not source.exists():
            raise WrapupError(f"{source}: there is no such file or folder.")
        if output.exists() and output.samefile(source):
            raise WrapupError(f"{source} is both read and written. Choose another output.")


def read_inputs(
    sources: Sequence[Path], train: Sequence[Path], schema: Schema, reading: dict[str, Any]
) -> tuple[list[Document], list[Document]]:
    """The documents to review, with any records that they came with, and the earlier keys."""
    notify = reading["notify"]
    keys = _keys(train, sources, schema, reading) if train else []
    for_texts = {name: own for name, own in reading.items() if name not in ("texts", "no_row")}
    for_texts["on_error"] = lambda error: notify(f"{error} It is left out.")
    distinct = DistinctIds(notify)
    documents = [d for path in sources for d in distinct.of(_read(path, schema, for_texts), path)]
    if not any(document.text for document in documents):
        raise WrapupError(f"{', '.join(map(str, sources))}: there are no texts to review.")
    keyed = {key.text for key in keys}
    unkeyed = [document for document in documents if document.text not in keyed]
    if not unkeyed:
        raise WrapupError("Every document has a key in --train already. Give some new ones.")
    if left_out := len(documents) - len(unkeyed):
        notify(f"documents that have a key in --train, and are not offered: {left_out:,}.")
    return unkeyed, keys


def _keys(
    train: Sequence[Path], sources: Sequence[Path], schema: Schema, reading: dict[str, Any]
) -> list[Document]:
    """Keys that come without their texts are about some of the documents."""
    notices: list[str] = []
    try:
        [keys] = read_keys([train], schema, **reading | {"notify": notices.append})
    except WrapupError:
        if "texts" in reading:
            raise
        return read_keys([train], schema, **reading, texts=sources[0])[0]
    for notice in notices:
        reading["notify"](notice)
    return keys


def _read(path: Path, schema: Schema, reading: dict[str, Any]) -> list[Document]:
    if path.is_file() and table_files(path):
        is_run, quietly = False, replace(Options(**reading), notify=lambda _: None)
        # Any other table is one of texts, whose rows are not keys with empty cells.
        with suppress(WrapupError):
            is_run = any(table.is_output for table in read_tables([path], schema, quietly))
        if is_run:
            return list(read_documents(path, schema, **reading))
        own = {"id_column": schema.table.id, "text_column": schema.table.text}
        reading = {name: heading for name, heading in own.items() if heading} | reading
    documents = list(read_documents(path, **reading))
    for document in documents:
        if document.records:
            plain = [record.to_dict() for record in document.records]
            document.records = checked(schema, document, plain, f"{path}, document {document.id}")
    return documents
