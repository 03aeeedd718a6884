"""Writing documents in the format that a file's name asks for."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES, json_line
from spacy_wrapup.formats.drafting import draft_schema
from spacy_wrapup.formats.sqlite import write_sqlite
from spacy_wrapup.formats.tables.layout import write_table, write_workbook
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema

_SECOND = 1_000_000_000
_TABLE_WRITERS: dict[str, Callable[[Path, Iterable[Document], Schema], None]] = {
    ".csv": write_table,
    ".xlsx": write_workbook,
    ".sqlite": write_sqlite,
    ".sqlite3": write_sqlite,
    ".db": write_sqlite,
}


def write_documents(
    path: str | Path,
    documents: Iterable[Document],
    schema: Schema | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write .jsonl, .csv, .xlsx, .sqlite or .spacy; or for "-", JSON Lines to standard output.

    The file appears only once it is whole. Unless told to `overwrite`, it replaces nothing but
    our own unreviewed JSON Lines output, as we left it.
    """
    path = Path(path)
    if str(path) == "-":
        _print_lines(documents)
        return
    check_output(path, overwrite=overwrite)
    before = _version(path)
    suffix = path.suffix.lower()
    with replacing(path) as temporary:
        if suffix in JSONL_SUFFIXES:
            _write_lines(temporary, documents)
        elif suffix == ".spacy":
            from spacy_wrapup.formats.documents.docbin import write_docbin

            write_docbin(temporary, documents)
        else:
            if schema is None:
                documents = list(documents)
                schema = draft_schema(documents)
            _TABLE_WRITERS[suffix](temporary, documents, schema)
        # A long run gives a person time to save corrections.
        if _version(path) != before:
            check_output(path, overwrite=overwrite)


def check_output(path: Path, overwrite: bool = False) -> None:
    """Refuse now, before any work is done, what `write_documents` would refuse."""
    if str(path) == "-":
        return
    if path.suffix.lower() not in (*JSONL_SUFFIXES, ".spacy", *_TABLE_WRITERS):
        raise WrapupError(
            f"{path}: the name does not tell the format. End it in .jsonl, .csv, .xlsx, .sqlite "
            "or .spacy."
        )
    if path.is_dir():
        raise WrapupError(f"{path} is a folder. Name a file to write.")
    if path.is_file() and path.stat().st_size and not overwrite and not _is_sealed(path):
        raise WrapupError(
            f"{path} exists, and may hold corrections. Choose another name, or pass --overwrite."
        )


def _version(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _seal(path: Path) -> int:
    """A checksum, as nanoseconds within a second. Draft output gets it as the end of its time of
    modification, so that any later edit shows, with nothing added to the file or its folder."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    return int.from_bytes(digest) % 1_000_000 * 1_000


def _is_sealed(path: Path) -> bool:
    return path.stat().st_mtime_ns % _SECOND == _seal(path)


def _write_lines(path: Path, documents: Iterable[Document]) -> None:
    has_reviewed = False
    with path.open("wb") as file:
        for document in documents:
            has_reviewed |= document.reviewed
            file.write(json_line(document))
    if not has_reviewed:
        # In the second before, as build tools distrust files from the future.
        sealed = (time.time_ns() // _SECOND - 1) * _SECOND + _seal(path)
        os.utime(path, ns=(sealed, sealed))


def _print_lines(documents: Iterable[Document]) -> None:
    # As bytes, so that it is UTF-8 in any locale; a notebook's stream takes only text.
    stream = getattr(sys.stdout, "buffer", None)
    for line in map(json_line, documents):
        if stream:
            stream.write(line)
        else:
            sys.stdout.write(line.decode())
        sys.stdout.flush()
