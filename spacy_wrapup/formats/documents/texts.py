"""Text files: one of them, or a folder with a document in each."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from charset_normalizer import from_bytes

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document

TEXT_SUFFIXES = (".txt", ".text", ".md")
# Four bytes a character, and a byte-order mark.
TEXT_BYTES = 4 * limits.DOCUMENT_CHARACTERS + 4
_FILE_NAME = re.compile(r'(?![.~])[^\\:*?"<>|\x00-\x1f]{1,200}')
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes, source: object, encoding: str | None = None) -> str:
    """The text of a user's file. What is not UTF-8 or UTF-16 is in `encoding`, or Windows-1252."""
    readings = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", encoding or "cp1252"],
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    # The library ranks by statistics, and would put some valid UTF-8 second.
    match = min(readings, key=lambda r: (not r.bom, r.encoding != "utf_8"), default=None)
    text = str(match)
    if match is None or (not match.bom and len(_CONTROLS.findall(text)) > 4 + len(text) // 20):
        raise WrapupError(
            f"{source}: this is not text in UTF-8, UTF-16 or {encoding or 'Windows-1252'}. "
            "Take the file away if it is binary, or name its encoding with --encoding."
        )
    return text


def text_document(id: str, data: bytes, source: object, options: Options) -> Document:
    """`data` need hold no more than one byte past `TEXT_BYTES`."""
    if len(data) > TEXT_BYTES:
        check_length(len(data), source)
    text = decode(data, source, options.encoding)
    check_length(len(text), source)
    return Document(id, text)


def read_text(path: Path, options: Options, id: str | None = None) -> Document:
    with path.open("rb") as file:
        return text_document(id or path.stem, file.read(TEXT_BYTES + 1), path, options)


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, but for hidden ones and those that editors and archivers leave."""
    depth = len(folder.parts)
    return sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts[depth:])
        and not path.is_dir()
    )


def is_text(path: Path) -> bool:
    return not path.suffix or path.suffix.lower() in TEXT_SUFFIXES


def read_folder(folder: Path, files: list[Path], options: Options) -> Iterator[Document]:
    """A document for each text file. Its id is its path in the folder, less the suffix."""
    if others := [path.name for path in files if not is_text(path)]:
        options.notify(f"{folder}: files that do not end in .txt were not read: {some(others)}.")
    seen: dict[str, Path] = {}
    for path in filter(is_text, files):
        id = path.relative_to(folder).with_suffix("").as_posix()
        # A file's name need not be valid UTF-8, but an id must.
        id = id.encode(errors="backslashreplace").decode()
        with options.one_document():
            if seen.setdefault(id, path) != path:
                raise WrapupError(f"{seen[id]} and {path} are both document {id!r}. Rename one.")
            yield read_text(path, options, id)


@contextmanager
def moving_texts(documents: Iterable[Document], folder: Path) -> Iterator[Iterator[Document]]:
    """Give the documents without their texts, which go to a new folder if all goes well."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WrapupError(f"{folder} exists. Name a new folder for the texts.")
    with replacing(folder) as temporary:
        temporary.mkdir()
        yield (_move_text(document, temporary) for document in documents)


def _move_text(document: Document, folder: Path) -> Document:
    path = folder / f"{document.id}.txt"
    if not all(map(_FILE_NAME.fullmatch, document.id.split("/"))) or path.exists():
        raise WrapupError(f"The id {document.id!r} cannot name a file of its own. Change it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(document.text.encode())
    return replace(document, text="")
