"""Reading documents from whatever the user has."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.corpora.brat import is_brat, read_brat
from spacy_wrapup.formats.corpora.muc import is_muc, read_messages, read_muc
from spacy_wrapup.formats.documents import texts as text_files
from spacy_wrapup.formats.documents.files import (
    UnreadableFile,
    is_document,
    is_text,
    read_file,
    read_folder,
)
from spacy_wrapup.formats.documents.ids import DistinctIds
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES, lines_of, read_jsonl
from spacy_wrapup.formats.joining import Texts
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import RawDocument, completed, parse_document
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema

Source = str | Path


def read_documents(
    path: Source, schema: Schema | None = None, **options: Any
) -> Iterator[Document]:
    """The documents of a file, a folder or, for "-", standard input. See `Options` for the rest.

    With a schema, records are checked against it and ids must be distinct. With none, a table is
    read for its texts only.
    """
    reader = Reader(schema, Options(**options))
    yield from reader.read(path)
    yield from reader.without_keys(path)


def read_lines(
    stream: IO[bytes], source: str, schema: Schema | None = None, **options: Any
) -> Iterator[Document]:
    """The documents of an open stream of JSON Lines. Messages call it `source`."""
    reader = Reader(schema, Options(**options))
    return reader.checked(read_jsonl(lines_of(stream), source, reader.options))


def read_keys(
    splits: Sequence[Source | Sequence[Source] | None],
    schema: Schema,
    **options: Any,
) -> list[list[Document]]:
    """The gold documents of each split: one file, several, or None for an empty one.

    What is not gold is counted aloud. The splits share the `texts`, and those that no split has a
    row for go to the first, if they count at all.
    """
    reader = Reader(schema, Options(**options))
    sources = [[split] if isinstance(split, str | Path) else split or [] for split in splits]
    read = [reader.read_all(paths) for paths in sources]
    names = [", ".join(map(str, paths)) for paths in sources]
    read[0].extend(reader.without_keys(", ".join(filter(None, names))))
    if reader.texts:
        read = [_with_words(documents, reader.texts, reader.options) for documents in read]
    return [
        _gold(documents, name, reader.options) if name else []
        for documents, name in zip(read, names, strict=True)
    ]


def read_texts(path: Source, options: Options) -> list[Document]:
    """The texts that keys may cite. A scan among them stops nothing: it is named, and is empty."""
    unreadable = []

    def note(error: WrapupError) -> None:
        if not isinstance(error, UnreadableFile):
            raise error
        options.notify(str(error))
        unreadable.append(Document(error.id))

    plain = Reader(None, replace(options, texts=None, on_error=options.on_error or note))
    return [*plain.read(path), *unreadable]


def _with_words(documents: list[Document], texts: Texts, options: Options) -> list[Document]:
    """Less those whose file gave no text, from which nothing can be learned."""
    empty = [d.id for d in documents if not d.text and d.records and d.id in texts.documents]
    if not empty or len(empty) == sum(document.is_gold for document in documents):
        return documents
    options.notify(f"{texts.source}: skipped the keys of files with no text: {some(empty)}.")
    return [document for document in documents if document.id not in empty]


def _gold(documents: list[Document], name: str, options: Options) -> list[Document]:
    gold = [document for document in documents if document.is_gold]
    unread = [d.id for d in documents if d.records is None]
    unreviewed = [d.id for d in documents if d.records is not None and not d.reviewed]
    for ids, why in ((unread, "they have no `records`"), (unreviewed, "they are not reviewed")):
        if ids:
            skipped = f"skipped {len(ids):,} of {len(documents):,} documents"
            options.notify(f"{name}: {skipped}, as {why}: {some(ids)}.")
    if not gold:
        raise WrapupError(
            f"{name}: no document has an answer key (gold). Add records, or check our output and "
            'mark it: `"reviewed": true` in JSON Lines, "yes" under `_reviewed` in a table.'
        )
    textless = [d.id for d in gold if any(r.slots for r in d.records or ()) and not d.text]
    if textless or not any(document.text for document in gold):
        raise WrapupError(
            f"{name}: there is no text for {some(textless or [d.id for d in gold])}. "
            "Say where the texts are with --texts, or name their column with --text-column."
        )
    return gold


class Reader:
    """Reads any number of files with one schema, one set of options and one set of texts."""

    def __init__(self, schema: Schema | None, options: Options) -> None:
        self.schema = schema
        self.options = options
        self.texts: Texts | None = None
        self._cited: set[str] = set()
        if options.texts is not None:
            self.texts = Texts(read_texts(options.texts, options), options.texts)

    def read(self, path: Source) -> Iterator[Document]:
        return self.checked(self._raw_documents(Path(path)))

    def checked(self, raws: Iterable[RawDocument]) -> Iterator[Document]:
        seen: set[str] = set()
        for raw in raws:
            with self.options.one_document():
                document = parse_document(self._with_text(raw), self.schema)
                if self.schema:
                    if document.id in seen:
                        problem = f"an earlier document has the id {document.id!r}"
                        raise WrapupError(f"{raw.place}, id: {problem}. Give each its own.")
                    seen.add(document.id)
                yield document

    def read_all(self, paths: Iterable[Source]) -> list[Document]:
        """The documents of several files. Of two with one id and text, the gold one is kept."""
        documents: dict[str, tuple[Document, Source]] = {}

        def is_same(id: str, document: Document) -> bool:
            one, other = documents[id][0].text.split(), document.text.split()
            return one == other or not (one and other)

        distinct = DistinctIds(self.options.notify)
        for path in paths:
            for document in distinct.of(self.read(path), path, is_same):
                earlier, source = documents.setdefault(document.id, (document, path))
                if document.is_gold and not earlier.is_gold:
                    documents[document.id] = (document, path)
                elif earlier.is_gold == document.is_gold and earlier != document:
                    raise WrapupError(
                        f"{source} and {path} disagree on document {document.id!r}. "
                        "Remove it from one, or give it another id."
                    )
        return [document for document, _ in documents.values()]

    def read_merged(self, paths: Sequence[Source]) -> Iterator[Document]:
        """The same, and then the texts that none of them cites. A single file is streamed."""
        if len(paths) == 1:
            yield from DistinctIds(self.options.notify).of(self.read(paths[0]), paths[0])
        else:
            yield from self.read_all(paths)
        yield from self.without_keys(", ".join(map(str, paths)))

    def without_keys(self, source: object) -> list[Document]:
        """The texts that nothing read so far has cited."""
        if not self.texts:
            return []
        left = [d for id, d in self.texts.documents.items() if id not in self._cited]
        nothing = self.options.no_row == "nothing"
        if left and not nothing:
            self.options.notify(
                f"{self.texts.source}: {len(left):,} of {len(self.texts.documents):,} texts have "
                f"no row in {source}, so they count as unread: {some(d.id for d in left)}. "
                "If they were read and hold nothing to report, pass --no-row nothing."
            )
        records = completed([], self.schema) if self.schema else []
        return [replace(d, records=records[:] if nothing else None, reviewed=True) for d in left]

    def _with_text(self, raw: RawDocument) -> RawDocument:
        if not self.texts or not isinstance(raw.data, dict):
            return raw
        id = parse_document(RawDocument({"id": raw.data.get("id")}, raw.place), None).id
        text = raw.data.get("text")
        found = self.texts.documents.get(id) if text else self.texts.require(id, raw.place)
        self._cited.add(found.id if found else id)
        if not found or (text and text != found.text):
            return raw
        data = {"date": found.date, "meta": found.meta, "pages": found.pages, **raw.data}
        return raw._replace(data={**data, "id": found.id, "text": found.text})

    def _raw_documents(self, path: Path) -> Iterator[RawDocument]:
        suffix = path.suffix.lower()
        if str(path) == "-":
            yield from self._standard_input()
        elif not path.exists():
            raise WrapupError(f"{path}: there is no such file or folder.")
        elif (tables := table_files(path)) and (self.schema or not has_documents(path)):
            from spacy_wrapup.formats.tables.columns import read_tables
            from spacy_wrapup.formats.tables.reading import table_documents

            found = read_tables(tables, self.schema, self.options)
            yield from table_documents(found, self.schema, self.texts, self.options)
        elif path.is_dir():
            yield from _as_raw(self._folder(path), path)
        elif suffix in JSONL_SUFFIXES or not path.is_file():
            with path.open("rb") as file:
                yield from read_jsonl(lines_of(file), path, self.options)
        elif suffix == ".spacy":
            from spacy_wrapup.formats.documents.docbin import read_docbin

            yield from read_docbin(path)
        elif is_muc(path):
            yield from _as_raw(read_muc(path, self.schema, self.options), path)
        elif not suffix:
            yield from _as_raw(read_messages(path, self.options), path)
        elif is_document(path):
            with self.options.one_document():
                yield from _as_raw([read_file(path, self.options)], path)
        else:
            raise WrapupError(
                f"{path}: the name does not tell the format. Save it as .jsonl, .csv, .xlsx, "
                ".spacy, .txt, .pdf, .docx, .html or .eml."
            )

    def _folder(self, folder: Path) -> Iterator[Document]:
        files = text_files.files_in(folder)
        if is_brat(files):
            return read_brat(folder, self.schema, self.options)
        if not any(map(is_document, files)):
            raise WrapupError(
                f"{folder}: the folder has no .txt, .pdf, .docx, .html, .eml, .csv or .xlsx files."
            )
        return read_folder(folder, files, self.options)

    def _standard_input(self) -> Iterator[RawDocument]:
        """JSON Lines if it starts with a brace, and otherwise one text."""
        stream, source = sys.stdin.buffer, "standard input"
        lines = lines_of(stream)
        first = next(lines, b"")
        while (
            first.isspace() and len(first) <= text_files.TEXT_BYTES and (more := next(lines, b""))
        ):
            first += more
        if first.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            yield from read_jsonl(chain(BytesIO(first), lines), source, self.options)
        elif first:
            data = first + stream.read(text_files.TEXT_BYTES)
            yield from _as_raw([text_files.text_document("1", data, source, self.options)], source)


def table_files(path: Path) -> list[Path]:
    """The path if it is a table; the tables in it if it is a folder that has no texts."""
    files = text_files.files_in(path) if path.is_dir() else [path]
    if path.suffix.lower() in JSONL_SUFFIXES or any(map(is_text, files)):
        return []
    from spacy_wrapup.formats.tables.columns import TABLE_SUFFIXES

    return [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]


def has_documents(path: Path) -> bool:
    """A folder of PDFs may hold the table about them, and one of tables a PDF of instructions."""
    return path.is_dir() and any(map(is_document, text_files.files_in(path)))


def _as_raw(documents: Iterable[Document], source: object) -> Iterator[RawDocument]:
    for document in documents:
        yield RawDocument(document.to_dict(), f"{source}, document {document.id}")
