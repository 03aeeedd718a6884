"""Writing documents in the format that a file's name asks for."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.drafting import draft_schema
from spacy_wrapup.formats.jsonl import JSONL_SUFFIXES, json_line, lines_of, read_jsonl, write_jsonl
from spacy_wrapup.formats.layout import write_table, write_workbook
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.sqlite import write_sqlite
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema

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
    our own JSON Lines output that nobody has corrected.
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
            write_jsonl(temporary, documents)
        elif suffix == ".spacy":
            from spacy_wrapup.formats.docbin import write_docbin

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
    if path.is_file() and path.stat().st_size and not overwrite and not _is_raw_output(path):
        raise WrapupError(
            f"{path} exists, and may hold corrections. Choose another name, or pass --overwrite."
        )


def _version(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _is_raw_output(path: Path) -> bool:
    if path.suffix.lower() not in JSONL_SUFFIXES:
        return False
    try:
        with path.open("rb") as file:
            return all(
                _is_untouched(line.data) for line in read_jsonl(lines_of(file), path, Options())
            )
    except (WrapupError, AttributeError, KeyError, TypeError):
        return False


def _is_untouched(line: dict[str, Any]) -> bool:
    """Whether it is unreviewed, and has no value that a person seems to have added or changed."""
    records = map(Record.from_dict, line.get("records", ()))
    values = (value for record in records for _, _, value in record.items())
    return line["reviewed"] is False and all(
        value.confidence is not None
        and (value.start is None or line["text"][value.start : value.end] == value.value)
        for value in values
    )


def _print_lines(documents: Iterable[Document]) -> None:
    # As bytes, so that it is UTF-8 in any locale; a notebook's stream takes only text.
    stream = getattr(sys.stdout, "buffer", None)
    for line in map(json_line, documents):
        if stream:
            stream.write(line)
        else:
            sys.stdout.write(line.decode())
        sys.stdout.flush()
