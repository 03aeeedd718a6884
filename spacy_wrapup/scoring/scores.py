"""Scores of many documents: joined by id, aligned one by one, and micro-averaged."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.alignment import Alignment, align
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.matching import Metric, Normalisation

_GROUPS = ("correct", "wrong", "found", "missed")


@dataclass(slots=True)
class ScoredDocument:
    id: str
    text: str
    date: str | None
    predicted: list[Record]
    gold: list[Record]
    alignment: Alignment

    @property
    def has_several_of_a_type(self) -> bool:
        return len({record.type for record in self.gold}) < len(self.gold)


@dataclass
class Scores:
    schema: Schema
    metric: Metric = "strict"
    normalisation: Normalisation = "default"
    documents: list[ScoredDocument] = field(default_factory=list)
    # Gold that was left out: nobody has reviewed it, or it has no `records`.
    unreviewed: int = 0
    unlabelled: int = 0
    # Gold with no prediction counts as missed; predictions with no gold are not scored.
    unanswered: int = 0
    unkeyed: int = 0

    @property
    def overall(self) -> Counts:
        return _total(self.documents)

    @cached_property
    def per_slot(self) -> dict[str, Counts]:
        counts: Counter[tuple[str, str, str]] = Counter()
        for document in self.documents:
            ours, theirs = ({r.id: r.type for r in s} for s in (document.predicted, document.gold))
            for group, types in zip(_GROUPS, (ours, ours, theirs, theirs), strict=True):
                addresses = getattr(document.alignment, group)
                counts.update((group, types[id], name) for id, name, _ in addresses)
        return {
            slot.label: Counts.of(*(counts[group, slot.record, slot.name] for group in _GROUPS))
            for slot in self.schema.slots()
        }

    @property
    def values(self) -> Counts:
        return sum((self.per_slot[s.label] for s in self.schema.slots() if not s.to), Counts())

    @property
    def pointers(self) -> Counts:
        return sum((self.per_slot[s.label] for s in self.schema.slots() if s.to), Counts())

    @property
    def several_records(self) -> Counts:
        """Documents whose gold holds several records of one type."""
        return _total(d for d in self.documents if d.has_several_of_a_type)

    @property
    def other_documents(self) -> Counts:
        return _total(d for d in self.documents if not d.has_several_of_a_type)

    def notes(self) -> list[str]:
        """What a user must be told about documents that were left out or not answered."""
        notes = (
            (self.unreviewed, 'left out of the gold, as they say "reviewed": false'),
            (self.unlabelled, 'left out of the gold, as they have no "records"'),
            (self.unanswered, "of the gold with no prediction, counted as missed"),
            (self.unkeyed, "predicted but not in the gold, and not scored"),
        )
        return [f"Documents {note}: {count}." for count, note in notes if count]

    def to_dict(self) -> dict[str, Any]:
        groups = ("overall", "values", "pointers", "several_records", "other_documents")
        left_out = ("unreviewed", "unlabelled", "unanswered", "unkeyed")
        return {
            "metric": self.metric,
            "normalisation": self.normalisation,
            "documents": len(self.documents),
            **{name: getattr(self, name) for name in left_out},
            **{name: getattr(self, name).to_dict() for name in groups},
            "per_slot": {label: counts.to_dict() for label, counts in self.per_slot.items()},
        }


def _total(documents: Iterable[ScoredDocument]) -> Counts:
    return sum((document.alignment.counts for document in documents), Counts())


def score_documents(
    schema: Schema,
    predicted: Iterable[Document],
    gold: Iterable[Document],
    *,
    metric: Metric = "strict",
    normalisation: Normalisation = "default",
) -> Scores:
    """Score predictions against gold. Show users `Scores.notes()` along with the figures."""
    answers, wanted = _by_id(predicted, "predictions"), _by_id(gold, "gold")
    if not any(slot.habits for slot in schema.slots()):
        schema = schema.adapted(
            _with_text(own, answers.get(id, own))
            for id, own in sorted(wanted.items())
            if own.is_gold
        )
    scores = Scores(schema, metric, normalisation, unkeyed=len(answers.keys() - wanted.keys()))
    for id, document in wanted.items():
        if document.records is None:
            scores.unlabelled += 1
        elif not document.reviewed:
            scores.unreviewed += 1
        else:
            answer = answers.get(id, Document(id))
            scores.unanswered += answer.records is None
            whole = _with_text(document, answer)
            text, date = whole.text, whole.date
            ours, theirs = answer.records or [], document.records
            alignment = align(
                schema, ours, theirs, date=date, metric=metric, normalisation=normalisation
            )
            scores.documents.append(ScoredDocument(id, text, date, ours, theirs, alignment))
    if not scores.documents:
        raise WrapupError(
            " ".join(["There is no gold to score against.", *scores.notes()])
            + ' A gold document has "records" ([] if there is nothing to report) and is reviewed.'
        )
    return scores


def _with_text(gold: Document, answer: Document) -> Document:
    """Gold may come without its text and date."""
    return replace(gold, text=gold.text or answer.text, date=gold.date or answer.date)


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in documents:
        if document.id in by_id:
            raise WrapupError(
                f"The id {document.id!r} stands twice in the {side}. Give each document its own."
            )
        by_id[document.id] = document
    return by_id
