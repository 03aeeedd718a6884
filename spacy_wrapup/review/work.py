"""What a review knows of each document, and the file that keeps it."""

import hashlib
import json
import sqlite3
import threading
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.validation import RawDocument, parse_document
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema

State = Literal["new", "changed", "skipped", "confirmed"]
Order = Literal["teaching", "doubt", "random", "file"]

# The number of the pipeline that the user gave, or whose run they check. Trainings count from 1.
GIVEN = 0
_VERSION = 1


class Draft(NamedTuple):
    records: list[Record]
    # None for records that no pipeline made. They are neither scored nor replaced.
    pipeline: int | None
    certainty: float | None = None
    # Why there are no records, if the pipeline failed on the document.
    error: str | None = None


@dataclass(frozen=True)
class Work:
    state: State = "new"
    # None until the user changes or confirms them. From then on, the draft is the one they saw.
    records: list[Record] | None = None
    draft: Draft | None = None
    # The order that offered the document, and how many were worked on before it.
    order: Order | None = None
    turn: int = 0

    @cached_property
    def revision(self) -> str:
        """A change must name the revision that it was made to."""
        content = json.dumps([self.state, _plain(self.records)], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def checked(schema: Schema, document: Document, records: Any, place: str) -> list[Record]:
    """Records as a file has them, held to the rules of any other keys."""
    data = {"id": document.id, "text": document.text, "date": document.date, "records": records}
    return parse_document(RawDocument(data, place), schema).records or []


class WorkFile:
    """An SQLite file, locked for as long as this process lives. Every write is on disk at once."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        try:
            self._database = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS work (id, digest, data, PRIMARY KEY (id, digest));"
                "CREATE TABLE IF NOT EXISTS settings (name PRIMARY KEY, data); COMMIT"
            )
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                problem = "another `wrapup review` is using this output. Use its page, or stop it"
            else:
                problem = (
                    f"this cannot be opened ({error}). Restore it from a copy, or move it away: "
                    "confirmed documents are in the output, and are not lost"
                )
            raise WrapupError(f"{path}: {problem}.") from None
        if self.setting("version", _VERSION) > _VERSION:
            raise WrapupError(f"{path} is from a later version of spacy-wrapup. Upgrade to it.")
        self.keep_setting("version", _VERSION)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def setting(self, name: str, default: Any = None) -> Any:
        rows = self._run("SELECT data FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def keep_setting(self, name: str, data: Any) -> None:
        self._run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(data))

    def keep(self, document: Document, work: Work) -> None:
        data = {
            # Only the output says what is confirmed, so the two cannot disagree.
            "state": "changed" if work.state == "confirmed" else work.state,
            "records": _plain(work.records),
            "draft": work.draft and [_plain(work.draft.records), work.draft.pipeline],
            "order": work.order,
            "turn": work.turn,
        }
        row = document.id, _digest(document), json.dumps(data)
        self._run("REPLACE INTO work VALUES (?, ?, ?)", *row)

    def read(
        self, schema: Schema, documents: dict[str, Document], keys: dict[str, Document]
    ) -> dict[str, Work]:
        """The work on these documents. That on others, or on other texts, stays in the file."""
        found = {id: Work("confirmed", keys[id].records) for id in keys if id in documents}
        for id, digest, text in self._run("SELECT id, digest, data FROM work"):
            if id in documents and digest == _digest(documents[id]):
                data = json.loads(text)
                work = found.get(id) or self._unconfirmed(schema, documents[id], data)
                draft = _draft(schema, documents[id], data["draft"])
                found[id] = replace(work, draft=draft, order=data["order"], turn=data["turn"])
        return found

    def _unconfirmed(self, schema: Schema, document: Document, data: dict[str, Any]) -> Work:
        if data["records"] is None:
            return Work(data["state"])
        place = f"{self.path}, document {document.id!r}"
        try:
            return Work(data["state"], checked(schema, document, data["records"], place))
        except WrapupError as error:
            raise WrapupError(
                f"{error} These are changes that you have not confirmed. Finish them with the "
                "earlier schema, or move this file away to drop them."
            ) from None

    def _run(self, query: str, *arguments: str) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, arguments).fetchall()
        except sqlite3.Error as error:
            raise OSError(f"{self.path}: {error}") from None


def _draft(schema: Schema, document: Document, data: list[Any] | None) -> Draft | None:
    try:
        return Draft(checked(schema, document, data[0], ""), data[1]) if data else None
    except WrapupError:
        # It was made for another schema, and cannot be scored by this one.
        return None


def _plain(records: list[Record] | None) -> list[dict[str, Any]] | None:
    return None if records is None else [record.to_dict() for record in records]


def _digest(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()
