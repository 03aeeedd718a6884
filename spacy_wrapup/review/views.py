"""The session as the page sees it."""

import re
import unicodedata
from dataclasses import replace
from functools import cached_property
from typing import Any

from spacy_wrapup.formats.validation import completed
from spacy_wrapup.model.folding import QUOTATION_MARKS
from spacy_wrapup.model.records import Record
from spacy_wrapup.report.entries import Listing, as_shown, stated
from spacy_wrapup.review.learning import Learner

_OPENING = 80
_UNSEEN = re.compile(f"[{QUOTATION_MARKS}\u0300-\u036f\u00ad\u200b\ufeff]")
_ALIKE = str.maketrans("øłđħıς‐‑‒–—−", "oldhiσ------") | {ord("ß"): "ss"}


class Views:
    def __init__(self, learner: Learner) -> None:
        self.learner, self.drafter, self.session = learner, learner.drafter, learner.session

    def status(self, since: int) -> dict[str, Any]:
        """What has changed after that tick."""
        session = self.session
        with session.lock:
            return {
                "tick": session.tick,
                "rows": [self.row(id) for id, tick in session.ticks.items() if tick > since],
                "sequence": session.sequence if session.sequence_tick > since else None,
                "order": session.order,
                "training": self.learner.status(),
            }

    def row(self, id: str) -> dict[str, Any]:
        """As much of a document as the list and its filters need."""
        session = self.session
        return {
            "id": id,
            "opening": session.documents[id].text[: 4 * _OPENING].strip()[:_OPENING],
            "state": session.work_on(id).state,
            "unread": session.records_of(id) is None,
            "records": list(map(_outline, session.records_of(id) or [])),
        }

    def document(self, id: str) -> dict[str, Any]:
        session = self.session
        with session.lock:
            document, work = session.as_it_stands(id), session.work_on(id)
            draft, is_due = session.draft_of(id), self.drafter.is_due(id)
        records = completed(document.records or [], session.schema)
        listing = Listing(self.drafter.schema, replace(document, records=records)).to_dict()
        error = draft and draft.error
        return listing | stated(
            state=work.state,
            revision=work.revision,
            unread=document.records is None,
            drafting=is_due and draft is None,
            pipeline=draft.pipeline if draft and not error else None,
            note=error and f"The pipeline failed on this document: {error}",
        )

    def search(self, words: str) -> list[str]:
        wanted = searchable(words)
        return [id for id, text in self._texts.items() if wanted in text]

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {id: searchable(f"{id} {d.text}") for id, d in self.session.documents.items()}


def _outline(record: Record) -> dict[str, Any]:
    values = [
        stated(slot=slot, value=v.value, coded=v.coded, confidence=as_shown(v.confidence))
        for slot, _, v in record.items()
    ]
    return {"id": record.id, "type": record.type, "values": values}


def searchable(words: str) -> str:
    """As `folded` in the page's finding.js, which searches what the page itself holds."""
    words = _UNSEEN.sub("", words)
    if not words.isascii():
        words = _UNSEEN.sub("", unicodedata.normalize("NFKD", words)).lower().translate(_ALIKE)
    return " ".join(words.lower().split())
