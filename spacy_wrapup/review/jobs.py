"""What the other processes do. Only they import spaCy, and each job imports what it needs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_wrapup.model.name_index import apart
from spacy_wrapup.model.records import Document, Place, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import DateSlot, Slot
from spacy_wrapup.model.slots.normalised import NormalisedSlot
from spacy_wrapup.review.work import Draft

if TYPE_CHECKING:
    from spacy_wrapup.report.inquiry import Inquiry
    from spacy_wrapup.running.extractor import Extractor

# For one slot. Typing narrows them down.
_MOST_OFFERS = 100
# Training gives way to the page and to drafting.
_NICENESS = 10


@dataclass(frozen=True)
class Pipeline:
    name: str
    number: int
    code: tuple[Path, ...]


@dataclass(frozen=True)
class Recipe:
    """How to train, and where the result goes."""

    base: str
    config: str
    code: tuple[Path, ...]
    cache: Path
    folder: Path


def train(recipe: Recipe, schema: Schema, keys: Sequence[Document]) -> dict[str, list[Record]]:
    """Save a pipeline as `wrapup train` would, and give each key's records out of fold."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.components.saving import saving
    from spacy_wrapup.training.assembly import add_components, load_trainer

    nlp = add_components(load_pipeline(recipe.base, code=recipe.code))
    summary = load_trainer(recipe.config, cache=str(recipe.cache)).fit(nlp, schema, keys)
    with saving(nlp, recipe.folder, overwrite=True) as folder:
        (folder / "training.txt").write_text(summary.text(), encoding="utf-8")
    return {document.id: document.records or [] for document in summary.out_of_fold}


@lru_cache(maxsize=1)
def _extractor(pipeline: Pipeline) -> "Extractor":
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.running.extractor import Extractor

    nlp = load_pipeline(pipeline.name, code=pipeline.code)
    extractor = Extractor(nlp, threshold=None, first_pass=True)
    # A person will read the text anyway, so none is passed over unread.
    extractor.skipping = None
    return extractor


def load(pipeline: Pipeline) -> Schema:
    """The pipeline's schema, with the habits of its keys."""
    from spacy_wrapup.report.inquiry import schema_of

    return schema_of(_extractor(pipeline).nlp)


def draft(pipeline: Pipeline, document: Document) -> Draft:
    outcome = _extractor(pipeline)([document])
    if outcome.failures:
        return Draft([], pipeline.number, error=outcome.failures[0]["error"])
    [result] = outcome.results
    return Draft(result.records or [], pipeline.number, result.extra.get("certainty"))


def next_to_teach(keys: Sequence[Document], waiting: Sequence[Document], count: int) -> list[str]:
    from spacy_wrapup.review.order import most_instructive

    return [document.id for document in most_instructive(keys, waiting, count)]


# The last one made. The page asks again after each change to a document.
_inquiries: dict[tuple[Pipeline, str], "Inquiry"] = {}


def weigh(
    pipeline: Pipeline | None, schema: Schema, drafted: Document, records: list[Record]
) -> dict[str, Any]:
    """The records with their reasons, and by slot what else might fill it."""
    from spacy_wrapup.report.entries import Listing

    inquiry = reasons = None
    if pipeline:
        from spacy_wrapup.report.inquiry import Inquiry
        from spacy_wrapup.report.reasons import Reasons

        if (inquiry := _inquiries.get((pipeline, drafted.id))) is None:
            _inquiries.clear()
            inquiry = _inquiries[pipeline, drafted.id] = Inquiry(_extractor(pipeline).nlp, drafted)
        if _labels(inquiry.schema) == _labels(schema):
            # The reasons know a slot only as the pipeline has it.
            reasons, schema = Reasons(inquiry, records), inquiry.schema
    listed = Listing(schema, replace(drafted, records=records), reasons=reasons).records()
    offers = [offer for slot in schema.slots() for offer in _offers(slot, drafted.text, inquiry)]
    return {"records": listed, "steps": reasons and reasons.steps, "offers": offers}


def _labels(schema: Schema) -> set[str]:
    return {slot.label for slot in schema.slots()}


def _offers(slot: Slot, text: str, inquiry: "Inquiry | None") -> list[dict[str, Any]]:
    offers: dict[str, dict[str, Any]] = {}
    for value, place, score in _candidates(slot, text, inquiry):
        offer = {"type": slot.record, "slot": slot.name, "value": value, "span": place}
        offers.setdefault(value, offer | ({} if score is None else {"score": round(score, 2)}))
    return list(offers.values())[:_MOST_OFFERS]


def _candidates(
    slot: Slot, text: str, inquiry: "Inquiry | None"
) -> Iterator[tuple[str, Place | None, float | None]]:
    """What the pipeline weighed, best first; then whatever has the shape of such a value."""
    weighed = inquiry.explanations if inquiry and not slot.is_pointer else []
    for each in sorted((e for e in weighed if e.label == slot.label), key=lambda e: -e.score):
        places = [p for p in each.spans if slot.is_closed or text[slice(*p)] == each.value]
        yield each.value, next(iter(places), None), each.score
    if isinstance(slot, NormalisedSlot):
        dates = [] if isinstance(slot, DateSlot) else slot.notation.date_places(text)
        # A year alone may be an amount, but the day of a month is none.
        in_dates = [place for place in dates if not text[slice(*place)].isdigit()]
        for place in apart((extents[-1] for extents in slot.expressions(text)), in_dates):
            yield text[slice(*place)], place, None
