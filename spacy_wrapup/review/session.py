"""The documents under review: the state of each, their sequence, and every change to them."""

import random
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.review.corrections import as_key
from spacy_wrapup.review.order import least_certain
from spacy_wrapup.review.output import Output
from spacy_wrapup.review.work import GIVEN, Draft, Order, State, Work, WorkFile

# Fields of a draft's line that are not true of its correction.
_OF_DRAFTS = ("certainty", "skipped", "error")
_UNTOUCHED = Work()


class Conflict(WrapupError):
    """The document is no longer as it was when the page read it."""


class Session:
    """Its `lock` guards it, and wakes the threads that wait for it to change."""

    def __init__(
        self,
        schema: Schema,
        documents: Sequence[Document],
        earlier_keys: Sequence[Document],
        output: Output,
        file: WorkFile,
    ) -> None:
        self.schema, self.earlier_keys, self.output, self.file = schema, earlier_keys, output, file
        self.lock = threading.Condition()
        self.is_closed = False
        self.documents = {d.id: replace(d, records=None) for d in documents}
        for id in output.keys.keys() & self.documents.keys():
            if output.keys[id].text != self.documents[id].text:
                raise WrapupError(
                    f"{output.path} has another text for document {id!r}. Choose another output "
                    "for these documents, or take that line out to review it again."
                )
        self.work = file.read(schema, self.documents, output.keys)
        self.drafts = {
            d.id: Draft(d.records, None if d.reviewed else GIVEN, d.extra.get("certainty"))
            for d in documents
            if d.records is not None
        }
        self.order: Order = "file"
        self.sequence = list(self.documents)
        # The document that was last opened, then those that the page will ask for next.
        self.in_view: list[str] = []
        # Counts changes, so that a page can ask for those that it has not seen.
        self.tick = self.sequence_tick = 1
        self.ticks = dict.fromkeys(self.documents, 1)

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            self.lock.notify_all()

    def work_on(self, id: str) -> Work:
        return self.work.get(id, _UNTOUCHED)

    def is_touched(self, id: str) -> bool:
        return self.work_on(id).records is not None

    def draft_of(self, id: str) -> Draft | None:
        return self.work[id].draft if self.is_touched(id) else self.drafts.get(id)

    def records_of(self, id: str) -> list[Record] | None:
        if self.is_touched(id):
            return self.work[id].records
        return self.drafts[id].records if id in self.drafts else None

    def as_it_stands(self, id: str) -> Document:
        if id in self.output.keys:
            return self.output.keys[id]
        document, draft = self.documents[id], self.draft_of(id)
        sure = {"certainty": draft.certainty} if draft and draft.certainty is not None else {}
        extra = document.extra | sure
        return replace(document, records=self.records_of(id), reviewed=False, extra=extra)

    def keys(self) -> list[Document]:
        """All that there is to learn from."""
        confirmed = self.output.keys
        texts = {(key.id, key.text) for key in confirmed.values()}
        return [*(d for d in self.earlier_keys if (d.id, d.text) not in texts), *confirmed.values()]

    def waiting(self) -> list[str]:
        return [id for id in self.sequence if self.work_on(id).state == "new"]

    def save(
        self, id: str, revision: str, state: State, records: list[Record], shown: Draft | None
    ) -> None:
        """Returns once the change is on disk. `shown` is the draft that the page began with."""
        with self.lock:
            old = self.work_on(id)
            new = replace(old, state=state)
            if old.records is None:
                turn = 1 + max((work.turn for work in self.work.values()), default=0)
                new = replace(new, order=self.order, turn=turn)
            if old.records is not None or state in ("changed", "confirmed"):
                records = as_key(self.schema, records) if state == "confirmed" else records
                draft = shown if old.records is None else old.draft
                new = replace(new, records=records, draft=draft)
            # A page sends a change again if it never heard the answer.
            if new.revision == old.revision:
                return
            if revision != old.revision:
                raise Conflict("This document was changed in another tab.")
            self.file.keep(self.documents[id], new)
            self.output.keep(id, self._key(id, records) if state == "confirmed" else None)
            self.work[id] = new
            self._changed(id)

    def _key(self, id: str, records: list[Record]) -> Document:
        document = self.documents[id]
        extra = {name: item for name, item in document.extra.items() if name not in _OF_DRAFTS}
        return replace(document, records=records, reviewed=True, extra=extra)

    def add_draft(self, id: str, draft: Draft) -> None:
        with self.lock:
            self.drafts[id] = draft
            self._changed(id)

    def arrange(self, order: Order, first: Iterable[str] = ()) -> None:
        """But for the file's order, what was worked on keeps its place at the top."""
        with self.lock:
            ids = list(self.documents)
            if order == "doubt":
                drafted = [self.as_it_stands(id) for id in ids if id in self.drafts]
                first = [document.id for document in least_certain(drafted)]
            elif order != "file":
                random.Random(0).shuffle(ids)
            if order != "file":
                done = sorted(self.work, key=lambda id: self.work[id].turn)
                in_view = self.in_view[:1] if order == self.order else []
                ids = list(dict.fromkeys([*done, *in_view, *first, *ids]))
            self.order, self.sequence = order, ids
            self.sequence_tick = self._changed()

    def _changed(self, *ids: str) -> int:
        self.tick += 1
        self.ticks |= dict.fromkeys(ids, self.tick)
        self.lock.notify_all()
        return self.tick
