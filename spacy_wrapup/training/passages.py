"""Learns from the gold, before anything is parsed, which passages of long texts to read."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_wrapup.learners.first_pass import FirstPass, Values, fit_choosing, may_choose_passages
from spacy_wrapup.learners.folds import NO_FOLD, assign_folds
from spacy_wrapup.mentions.dictionary import Dictionary
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.schema import RecordType
from spacy_wrapup.text.cleaning import clean
from spacy_wrapup.training.gold.located import Gold


class FittedPassages(NamedTuple):
    first_pass: FirstPass | None
    # By text, each from a first pass that did not see it. Empty if texts are read in full.
    passages: dict[str, list[Place]]


IN_FULL = FittedPassages(None, {})


def fit_passages(
    golds: Sequence[Gold], written: Dictionary, language: str, seed: int
) -> FittedPassages:
    texts = [gold.document.text for gold in golds]
    is_anywhere = written.needs_parse or any(map(_is_unstated, golds[0].schema.records.values()))
    if is_anywhere or not may_choose_passages(texts):
        return IN_FULL
    readables, folds = [clean(text, language) for text in texts], assign_folds(texts, seed)
    if not (models := fit_choosing(readables, list(map(_stated, golds)), folds)):
        return IN_FULL
    passages = {
        text: models[fold].passages(readable, written.keyword_places(readable))
        for text, readable, fold in zip(texts, readables, folds, strict=True)
    }
    return FittedPassages(models[NO_FOLD], passages)


def _is_unstated(kind: RecordType) -> bool:
    """Whether its records are told from sentences that no value or keyword marks."""
    slots = kind.slots.values()
    return not kind.per_document and all(s.is_closed and not any(s.values.values()) for s in slots)


def _stated(gold: Gold) -> Values:
    values = []
    for own in gold.open:
        is_pinned = own.value.start is not None or own.slot.label in gold.per_mention
        if places := own.places if is_pinned else own.everywhere or own.near:
            values.append([start for start, _ in places])
    return values
