"""The file of confirmed documents, which `wrapup train` reads."""

import os
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import clear_leftovers, is_empty
from spacy_wrapup.formats.documents.jsonl import json_line
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema


class Output:
    """It continues a file that exists, and keeps whatever else is in it."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self.path = path
        clear_leftovers(path)
        self.keys = {} if is_empty(path) else {d.id: d for d in read_documents(path, schema)}
        if drafts := [id for id, document in self.keys.items() if not document.is_gold]:
            raise WrapupError(
                f"{path} holds documents that nobody has confirmed, such as {drafts[0]!r}. "
                "Give it as the documents to review, and choose another output."
            )
        self._seen = self._stamp()

    def keep(self, id: str, key: Document | None) -> None:
        """Put a document's key in the file, or with None take it out."""
        if key == self.keys.get(id):
            return
        if self._stamp() != self._seen:
            raise OSError(
                f"{self.path} was changed by another program. Start `wrapup review` again, "
                "and it will take those changes up"
            )
        keys = {name: own for name, own in (self.keys | {id: key}).items() if own}
        try:
            if key and id not in self.keys and self._seen:
                self._append(json_line(key))
            else:
                write_documents(self.path, keys.values(), overwrite=True)
        except WrapupError as error:
            # Not the fault of the change, which may be tried again.
            raise OSError(str(error)) from None
        finally:
            self._seen = self._stamp()
        self.keys = keys

    def _append(self, line: bytes) -> None:
        with self.path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            # An editor may have left the last line open.
            line = line if file.read(1) in b"\n" else b"\n" + line
            try:
                if file.write(line) != len(line):
                    raise OSError(f"{self.path}: the disk is full")
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise

    def _stamp(self) -> tuple[int, int] | None:
        if not self.path.exists():
            return None
        return self.path.stat().st_size, self.path.stat().st_mtime_ns
