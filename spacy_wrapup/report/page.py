"""The report: one HTML page that needs no other file and no network."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.results import to_document
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import check_new, replacing
from spacy_wrapup.formats.preparing.drafting import draft_schema
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.progress import track
from spacy_wrapup.report.entries import Listing
from spacy_wrapup.report.inquiry import FIRST_PASS, Inquiry, schema_of
from spacy_wrapup.report.markup import as_json, markup
from spacy_wrapup.report.reasons import Reasons
from spacy_wrapup.scoring.causes import Error, breakdown, find_errors
from spacy_wrapup.scoring.curves import precision_recall_curve
from spacy_wrapup.scoring.scores import ScoredDocument, Scores, score_documents

# The plot has no pixels for more.
_MOST_POINTS = 200


@dataclass(frozen=True)
class Page:
    """In a notebook it shows itself."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (
            f'<iframe title="Records" sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 640px; border: 0; resize: vertical"></iframe>'
        )

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        try:
            check_new(path, overwrite)
        except WrapupError as error:
            raise WrapupError(str(error).replace("--overwrite", "overwrite=True")) from None
        with replacing(path) as temporary:
            temporary.write_text(self.html, encoding="utf-8", errors="replace")


def render(doc: Doc, nlp: Language | None = None, *, threshold: float | None = None) -> Page:
    """A Doc's text beside its records. With the pipeline that made them, their reasons too."""
    document = to_document(doc)
    if document.records is None:
        raise WrapupError("This Doc has no records. Run a pipeline with wrapup_discourse on it.")
    schema = schema_of(nlp) if nlp else draft_schema([document])
    reasons = Reasons(Inquiry(nlp, doc, threshold), document.records) if nlp else None
    listing = as_json(Listing(schema, document, reasons=reasons).to_dict())
    return Page(markup("report", document.id or "Records", schema, {"single": True}, [listing]))


@dataclass
class Report:
    schema: Schema
    title: str = "Records"
    # The pipeline that gives reasons, its threshold, and how many documents get them.
    nlp: Language | None = None
    threshold: float | None = None
    explained: int = 200
    # Documents are added until their data reaches this size. Scores cover them all.
    megabytes: float = 50
    notify: Callable[[str], None] = lambda message: None

    def page(self, documents: Iterable[Document], gold: Iterable[Document] | None = None) -> Page:
        if self.nlp and _records(schema_of(self.nlp)) != _records(self.schema):
            raise WrapupError("The schema is not the one that the model has. Leave out --schema.")
        scores = None
        if gold is not None:
            documents = list(documents)
            scores = score_documents(self.schema, documents, gold)
            answered = {document.id for document in documents}
            documents += [Document(d.id) for d in scores.documents if d.id not in answered]
        errors = list(find_errors(scores)) if scores else []
        listings, left_out = self._listings(documents, scores.documents if scores else [], errors)
        notes = scores.notes() + left_out if scores else left_out
        for note in notes:
            self.notify(note)
        summary = _summary(scores, errors) if scores else None
        about = {"notes": notes, "model": bool(self.nlp), "scores": summary}
        return Page(markup("report", self.title, self.schema, about, listings))

    def _listings(
        self, documents: Iterable[Document], scored: list[ScoredDocument], errors: list[Error]
    ) -> tuple[list[str], list[str]]:
        """Each document as JSON, and notes on what is left out."""
        by_id, errors_of = {each.id: each for each in scored}, defaultdict(list)
        for error in errors:
            errors_of[error.document].append(error)
        listings, notes, room, explained, count = [], [], self.megabytes * 1e6, 0, 0
        for count, document in enumerate(track(documents, "Writing the report"), 1):
            if room <= 0 and count > 1:
                continue
            if own := by_id.get(document.id):
                document = replace(document, text=document.text or own.text, date=own.date)
            schema, reasons = self.schema, None
            if self.nlp and document.text and (document.records or errors_of[document.id]):
                explained += 1
                if explained <= self.explained:
                    inquiry = Inquiry(self.nlp, document, self.threshold)
                    schema, reasons = inquiry.schema, Reasons(inquiry, document.records or [])
            listing = Listing(schema, document, own, errors_of[document.id], reasons)
            note = {"note": FIRST_PASS} if document.extra.get("skipped") is True else {}
            listings.append(as_json(listing.to_dict() | note))
            room -= len(listings[-1])
        if not count:
            raise WrapupError("There are no documents to report on.")
        if count > len(listings):
            notes.append(
                f"The page holds the first {len(listings):,} of {count:,} documents, which fill "
                f"its {self.megabytes:g} MB. Raise --megabytes for more."
            )
        if explained > self.explained:
            notes.append(
                f"Reasons are given for the first {self.explained:,} documents with records or "
                "errors. Raise --reasons, or use `wrapup explain`, for the others."
            )
        return listings, notes


def _records(schema: Schema) -> list[tuple[str, object]]:
    """Without the habits that training adds."""
    return [(slot.label, slot.to_dict()) for slot in schema.slots()]


def _summary(scores: Scores, errors: list[Error]) -> dict[str, Any]:
    curve = precision_recall_curve(scores)
    step = len(curve) // _MOST_POINTS + 1
    return {
        **scores.to_dict(),
        "per_slot": [(label, counts.to_dict()) for label, counts in scores.per_slot.items()],
        # Thinned from the end, as the last point is the output as it stands.
        "curve": [point._asdict() for point in curve[::-step]],
        "causes": [
            {"name": c.name, "description": c.description, "stage": c.stage, "counts": counts}
            for c, *counts in breakdown(errors)
        ],
    }
