"""Files that are one document each: text, PDF, DOCX, HTML and EML."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.ids import as_id
from spacy_wrapup.formats.documents.texts import TEXT_BYTES, TEXT_SUFFIXES, text_document
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import check_length
from spacy_wrapup.model import limits
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document


class _Format(NamedTuple):
    # Its `read` is imported on first use, as each has a library to load.
    module: str
    most_bytes: int


_FORMATS = {
    ".pdf": _Format("pdf.reading", limits.FILE_BYTES),
    ".docx": _Format("docx", limits.FILE_BYTES),
    ".eml": _Format("eml", limits.FILE_BYTES),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _Format("html", limits.MARKUP_BYTES)),
}
DOCUMENT_SUFFIXES = (*TEXT_SUFFIXES, *_FORMATS)
# How a file of another kind begins, the suffix that it may have, and what to say if it has not.
_SIGNATURES = (
    (b"%PDF-", ".pdf", "this is a PDF. Rename it to end in .pdf"),
    (b"PK\x03\x04", ".docx", "this is a zip file. Unpack it, or if it is from Word, call it .docx"),
    (
        b"\xd0\xcf\x11\xe0",
        None,
        "this is an Office file with a password, or in an old format such as .doc or .msg. Open "
        "it, and save it as .docx or .eml with no password",
    ),
)


class UnreadableFile(WrapupError):
    """A PDF, DOCX, HTML or EML file that gives no text."""

    id: str


def is_text(path: Path) -> bool:
    return not path.suffix or path.suffix.lower() in TEXT_SUFFIXES


def is_document(path: Path) -> bool:
    return not path.suffix or path.suffix.lower() in DOCUMENT_SUFFIXES


def read_file(path: Path, options: Options, id: str | None = None) -> Document:
    id = id or as_id(path.stem)
    if is_text(path):
        return text_document(id, _bytes(path, TEXT_BYTES + 1), path, options)
    module, most_bytes = _FORMATS[path.suffix.lower()]
    try:
        if path.is_file() and path.stat().st_size > most_bytes:
            raise WrapupError(
                f"{path}: the file is larger than the limit of {most_bytes:,} bytes. Split it "
                "into several documents, or save it without its pictures."
            )
        if not (data := _bytes(path, most_bytes)):
            raise WrapupError(f"{path}: the file is empty. Get a new copy, or take it away.")
        document = import_module(f"{__package__}.{module}").read(data, path, options)
        check_length(len(document.text), path)
    except WrapupError as error:
        unreadable = UnreadableFile(str(error))
        unreadable.id = id
        raise unreadable from None
    return replace(document, id=id)


def _bytes(path: Path, most: int) -> bytes:
    if path.name.startswith("~$"):
        raise WrapupError(f"{path}: this is the lock that Word keeps. Name the document itself.")
    try:
        with path.open("rb") as file:
            data = file.read(most)
    except OSError as error:
        raise WrapupError(f"{path}: {error.strerror}. Repair the file, or take it away.") from None
    for signature, suffix, problem in _SIGNATURES:
        if data.startswith(signature) and path.suffix.lower() != suffix:
            raise WrapupError(f"{path}: {problem}.")
    return data


def read_folder(folder: Path, files: list[Path], options: Options) -> Iterator[Document]:
    """A document for each file. Its id is its path in the folder, less a suffix it can spare."""
    if others := [path.name for path in files if not is_document(path)]:
        options.notify(
            f"{folder}: files that do not end in .txt, .pdf, .docx, .html or .eml were not read: "
            f"{some(others)}."
        )
    names = [path.relative_to(folder) for path in files if is_document(path)]
    # With `a.pdf` beside it, `a.pdf.txt` cannot spare its suffix either.
    claims = Counter(claim for name in names for claim in {name, name.with_suffix("")})
    for name in names:
        id = name.with_suffix("") if claims[name.with_suffix("")] == 1 else name
        with options.one_document():
            yield read_file(folder / name, options, as_id(id.as_posix()))
