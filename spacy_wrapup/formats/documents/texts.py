"""Plain text: from bytes to a document, and from documents to a folder of files."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import webencodings

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import is_empty, replacing
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits
from spacy_wrapup.model.records import Document

TEXT_SUFFIXES = (".txt", ".text", ".md")
# Four bytes a character, and a byte-order mark.
TEXT_BYTES = 4 * limits.DOCUMENT_CHARACTERS + 4
_FILE_NAME = re.compile(r'(?![.~])[^\\:*?"<>|\x00-\x1f]{1,200}')
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
# Text has a stray control character here and there. A binary file, or UTF-16, is full of them.
_STRAY_CONTROLS, _CONTROL_SHARE = 4, 0.05


def decode(data: bytes, source: object, encoding: str | None = None) -> str:
    """The text of a user's file: in `encoding` or UTF-8, unless a byte-order mark declares one."""
    codec = codecs.lookup(encoding or "utf-8")
    try:
        text, _ = webencodings.decode(data, webencodings.Encoding(codec.name, codec), "strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = codec.name if error.encoding == "charmap" else error.encoding
        raise WrapupError(
            f"{source}, line {line}: the byte {error.object[error.start]:#04x} is not text in "
            f"{name.upper()}. Correct it, or save the file as UTF-8. If texts or tables are all "
            "in another encoding, name it, as in --encoding cp1252."
        ) from None
    return text


def text_document(id: str, data: bytes, source: object, options: Options) -> Document:
    """`data` need hold no more than one byte past `TEXT_BYTES`."""
    if len(data) > TEXT_BYTES:
        check_length(len(data), source)
    text = decode(data, source, options.encoding)
    check_length(len(text), source)
    check_is_text(text, source)
    return Document(id, text)


def check_is_text(text: str, source: object) -> None:
    if len(_CONTROLS.findall(text)) > _STRAY_CONTROLS + _CONTROL_SHARE * len(text):
        raise WrapupError(
            f"{source}: this is not text. Take the file away if it is binary, or name its "
            "encoding with --encoding."
        )


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, but for hidden ones and those that editors and archivers leave.

    Links are followed, but not upwards. Each folder is read once, by its real path if it can be.
    """
    files, seen, waiting = [], set(folder.resolve().parents), deque([folder])
    while waiting:
        current = waiting.popleft()
        if (real := current.resolve()) in seen:
            continue
        seen.add(real)
        for path in sorted(current.iterdir()):
            if path.name.startswith((".", "~$", "__MACOSX")):
                continue
            if not path.is_dir():
                files.append(path)
            elif path.is_symlink():
                waiting.append(path)
            else:
                waiting.appendleft(path)
    return sorted(files)


@contextmanager
def moving_texts(documents: Iterable[Document], folder: Path) -> Iterator[Iterator[Document]]:
    """Give the documents without their texts, which go to a new folder if all goes well."""
    if folder.is_file() or not is_empty(folder):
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
