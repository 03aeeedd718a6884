"""Writing documents in the format that a file's name asks for."""

import sys
from collections.abc import Iterable
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import check_new, replacing
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES, json_line
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema

_SUFFIXES = (*JSONL_SUFFIXES, ".spacy", ".csv", ".xlsx", ".sqlite", ".sqlite3", ".db")


def write_documents(
    path: str | Path,
    documents: Iterable[Document],
    schema: Schema | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write .jsonl, .csv, .xlsx, .sqlite or .spacy; or for "-", JSON Lines to standard output.

    The file appears only once it is whole. It replaces another only if told to `overwrite`.
    """
    path = Path(path)
    if str(path) == "-":
        _print_lines(documents)
        return
    check_output(path, overwrite=overwrite)
    suffix = path.suffix.lower()
    with replacing(path) as temporary:
        if suffix in JSONL_SUFFIXES:
            with temporary.open("wb") as file:
                file.writelines(map(json_line, documents))
        elif suffix == ".spacy":
            from spacy_wrapup.formats.documents.docbin import write_docbin

            write_docbin(temporary, documents)
        else:
            _write_tables(temporary, suffix, documents, schema)
        # A long run gives a person time to save a file under this name.
        check_new(path, overwrite)


def check_output(path: Path, overwrite: bool = False) -> None:
    """Refuse now, before any work is done, what `write_documents` would refuse."""
    if str(path) == "-":
        return
    if path.suffix.lower() not in _SUFFIXES:
        raise WrapupError(
            f"{path}: the name does not tell the format. End it in .jsonl, .csv, .xlsx, .sqlite "
            "or .spacy."
        )
    if path.is_dir():
        raise WrapupError(f"{path} is a folder. Name a file to write.")
    check_new(path, overwrite)


def _write_tables(
    path: Path, suffix: str, documents: Iterable[Document], schema: Schema | None
) -> None:
    from spacy_wrapup.formats.preparing.drafting import draft_schema
    from spacy_wrapup.formats.sqlite import write_sqlite
    from spacy_wrapup.formats.tables.layout import write_table, write_workbook

    if schema is None:
        documents = list(documents)
        schema = draft_schema(documents)
    write = {".csv": write_table, ".xlsx": write_workbook}.get(suffix, write_sqlite)
    write(path, documents, schema)


def _print_lines(documents: Iterable[Document]) -> None:
    # As bytes, so that it is UTF-8 in any locale; a notebook's stream takes only text.
    stream = getattr(sys.stdout, "buffer", None)
    for line in map(json_line, documents):
        if stream:
            stream.write(line)
        else:
            sys.stdout.write(line.decode())
        sys.stdout.flush()
