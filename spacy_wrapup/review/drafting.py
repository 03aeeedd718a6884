"""Keeps drafts ready for the documents that come next, and chooses which those are."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any
from zlib import crc32

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.review import jobs
from spacy_wrapup.review.jobs import Pipeline
from spacy_wrapup.review.processes import Worker
from spacy_wrapup.review.session import Session
from spacy_wrapup.review.work import Draft, Order

# Each new pipeline drafts this many documents ahead. After so long, it keeps only a few ahead.
_AHEAD, _SECONDS_AHEAD, _FEW_AHEAD = 1_000, 120, 20
# Documents that teach are chosen this many at a time, when so few are left, from so many.
_BATCH, _FEW_LEFT, _POOL = 10, 4, 400
# The least certain are brought to the front after so many new drafts.
_DRAFTS_TO_SORT = 200
# A page that waits longer for a draft no longer seems to turn at once.
_SECONDS_TO_WAIT = 0.05


class Drafter:
    def __init__(self, session: Session, worker: Worker) -> None:
        self.session, self.worker = session, worker
        self.pipeline: Pipeline | None = None
        # The session's schema, with the habits that the pipeline learned of its keys.
        self.schema = session.schema
        self._teaching: list[str] = []
        self._unsorted = 0
        # The documents that may still need a draft, last first, and what that was true of.
        self._ahead: list[str] = []
        self._ahead_for: object = None
        self._rests_at = 0.0

    def use(self, pipeline: Pipeline) -> None:
        theirs = self.worker.call(jobs.load, pipeline)
        _check_fit(theirs, self.session.schema, pipeline.name)
        habits = {slot.label: slot.habits for slot in theirs.slots()}
        with self.session.lock:
            self.schema = self.schema.changed(lambda s: replace(s, habits=habits.get(s.label, {})))
            self.pipeline, self._rests_at = pipeline, time.monotonic() + _SECONDS_AHEAD
            self.session.lock.notify_all()

    def is_due(self, id: str) -> bool:
        """Whether a draft of the document is still to come."""
        if self.pipeline is None or self.session.is_touched(id):
            return False
        draft = self.session.drafts.get(id)
        return draft is None or draft.pipeline not in (None, self.pipeline.number)

    def hurry(self, ids: list[str]) -> None:
        """Draft these before any others, and wait a moment for the first."""
        with self.session.lock:
            self.session.in_view = ids
            self.session.lock.notify_all()
            self.session.lock.wait_for(lambda: not self.is_due(ids[0]), _SECONDS_TO_WAIT)

    def weigh(self, id: str, records: list[Record]) -> dict[str, Any]:
        with self.session.lock:
            draft = self.session.draft_of(id)
        # From a draft of its own, the pipeline can tell the threshold that it was made with.
        is_own = self.pipeline and draft and draft.pipeline == self.pipeline.number
        drafted = draft.records if draft and is_own else None
        document = replace(self.session.documents[id], records=drafted, reviewed=False)
        return self.worker.call(jobs.weigh, self.pipeline, self.schema, document, records)

    def arrange(self, order: Order) -> None:
        """At once. Until `run` has chosen documents that teach, they come at random."""
        self.session.arrange(order, self._teaching if order == "teaching" else ())

    def run(self) -> None:
        """One document at a time, so that what the page asks for never waits for long."""
        session = self.session
        while True:
            with session.lock:
                session.lock.wait_for(self._has_work)
                if session.is_closed:
                    return
                id, pipeline = self._next_due(), self.pipeline
                is_urgent = id in session.in_view
            if session.order == "teaching" and not is_urgent and self._runs_out():
                self._choose_teaching()
                with session.lock:
                    if session.order == "teaching":
                        self.arrange("teaching")
            elif id is not None and pipeline:
                self._draft(id, pipeline)

    def _has_work(self) -> bool:
        session = self.session
        needs_order = session.order == "teaching" and self._runs_out()
        return session.is_closed or needs_order or self._next_due() is not None

    def _next_due(self) -> str | None:
        session = self.session
        ahead = _AHEAD if time.monotonic() < self._rests_at else _FEW_AHEAD
        # The least certain can be anywhere.
        most = None if session.order == "doubt" else ahead
        now = self.pipeline, session.sequence_tick, len(session.work), most
        if self._ahead_for != now:
            self._ahead_for, self._ahead = now, session.waiting()[:most][::-1]
        while self._ahead and not self.is_due(self._ahead[-1]):
            self._ahead.pop()
        return next(filter(self.is_due, (*session.in_view, *self._ahead[-1:])), None)

    def _draft(self, id: str, pipeline: Pipeline) -> None:
        session = self.session
        try:
            draft = self.worker.call(jobs.draft, pipeline, session.documents[id])
        except WrapupError as error:
            draft = Draft([], pipeline.number, error=str(error))
        with session.lock:
            session.add_draft(id, draft)
            self._unsorted += 1
            is_time = self._unsorted >= _DRAFTS_TO_SORT or self._next_due() is None
            if session.order == "doubt" and is_time:
                self._unsorted = 0
                session.arrange("doubt")

    def _runs_out(self) -> bool:
        with self.session.lock:
            left = sum(self.session.work_on(id).state == "new" for id in self._teaching)
            return left < _FEW_LEFT and bool(self._unchosen())

    def _unchosen(self) -> list[str]:
        chosen = set(self._teaching)
        return [id for id in self.session.waiting() if id not in chosen]

    def _choose_teaching(self) -> None:
        with self.session.lock:
            keys, ids = self.session.keys(), self._unchosen()
        # Much the same sample each time, whose texts the other process has already taken apart.
        ids = sorted(ids, key=lambda id: crc32(id.encode()))[:_POOL]
        pool, chosen = [self.session.documents[id] for id in ids], ids[:_BATCH]
        # Any order will do better than none.
        with suppress(WrapupError):
            chosen = self.worker.call(jobs.next_to_teach, keys, pool, _BATCH) or chosen
        self._teaching = self._teaching + chosen


def _check_fit(theirs: Schema, ours: Schema, name: str) -> None:
    """The schema may have gained slots and members, but must hold all that the pipeline drafts."""
    slots = {slot.label: slot for slot in ours.slots()}
    for slot in theirs.slots():
        own = slots.get(slot.label)
        if not (
            own
            and (own.is_open, own.many) == (slot.is_open, slot.many)
            and {*own.values, *own.to} >= {*slot.values, *slot.to}
            and ours.records[slot.record].per_document <= theirs.records[slot.record].per_document
        ):
            raise WrapupError(
                f"{name}: this pipeline fills {slot.label} in a way that the schema does not "
                "allow. Give the schema that it was trained with, or leave out --model."
            )
