"""The one training routine. `spacy train` reaches it as a callback, and `wrapup train` directly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from threadpoolctl import threadpool_limits

from spacy_wrapup.acceleration.backend import serves_only_records
from spacy_wrapup.acceleration.startup import collector_paused
from spacy_wrapup.components.arguments import as_entries
from spacy_wrapup.components.concepts import ConceptFinder
from spacy_wrapup.components.discourse import RecordBuilder
from spacy_wrapup.components.patterns import PatternMatcher
from spacy_wrapup.coref.referents import find_referents
from spacy_wrapup.discourse.analyser import Analyser, untrained_stages
from spacy_wrapup.discourse.choosing import Policy
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_documents, read_keys
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.learners.base import Learner
from spacy_wrapup.learners.encoder.reader import Reader, load_reader
from spacy_wrapup.learners.first_pass import Values, fit_skipping
from spacy_wrapup.learners.folds import assign_folds
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.mentions.dictionary import Dictionary
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.candidates import Discourse
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.progress import track
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.discourse import fit_discourse
from spacy_wrapup.training.gold.located import Gold
from spacy_wrapup.training.gold.occurrences import with_places_meant
from spacy_wrapup.training.gold.targets import Targets
from spacy_wrapup.training.mentions import fit_concepts
from spacy_wrapup.training.parse_cache import open_cache
from spacy_wrapup.training.passages import IN_FULL, fit_passages
from spacy_wrapup.training.summary import Summary
from spacy_wrapup.training.workbench import component, drafted, parsed

# Beside drafts, each of the user's own documents is taught this many times.
_OWN_WEIGHT = 5


class Analysed(NamedTuple):
    """The training documents after sentence analysis by models that did not see them."""

    discourses: list[Discourse]
    golds: list[Gold]
    folds: np.ndarray
    # How many of the first are the user's own, and how many drafts there were.
    keyed: int
    drafted: int
    # How many were left out because they have no words.
    blank: int
    gains: dict[str, float]


@dataclass
class Trainer:
    schema: str | Path | None
    train: str | Path | None
    learner: Learner
    # The reader's name or folder. Questions and unlabelled texts bring the default one.
    encoder: str | None = None
    dictionary: str | Path | None = None
    cache: str | Path | None = None
    seed: int = 0
    unlabelled: str | Path | None = None
    # Stages that keep their rules of thumb, to show what learning them adds.
    untrained: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.cache_folder = Path(self.cache) if self.cache else None
        self._load_reader = lru_cache(maxsize=1)(load_reader)

    def __call__(self, nlp: Language) -> Language:
        schema = self.schema and read_schema(self.schema).in_language(nlp.lang or "en")
        if not schema or not (self.train or schema.has_questions):
            raise WrapupError(
                "Name the schema and the keys: --paths.schema FILE --paths.train FILE"
            )
        documents = read_keys([Path(self.train)], schema, notify=print)[0] if self.train else []
        texts = list(read_documents(self.unlabelled, None, notify=print)) if self.unlabelled else []
        self.fit(nlp, schema, documents, texts).show()
        return nlp

    def fit(
        self,
        nlp: Language,
        schema: Schema,
        documents: Sequence[Document],
        unlabelled: Sequence[Document] = (),
    ) -> Summary:
        """Give our components their fitted state, and leave the others as they are."""
        documents = _in_order(documents)
        schema = schema.in_language(nlp.lang or "en").adapted(documents)
        reader = None
        if self.encoder or unlabelled or schema.has_questions:
            reader = self._load_reader(self.encoder, schema.language, schema.has_questions)
        if schema.has_questions and not any(document.records for document in documents):
            summary = self._ask(nlp, schema, reader)
        else:
            summary = self.fit_stages(nlp, self.fit_sentences(nlp, schema, documents, reader))
        known = {document.text for document in documents}
        if not (texts := [own for own in unlabelled if own.text not in known]):
            return summary
        found = drafted(nlp, _in_order(texts), self.cache_folder)
        drafts = list(map(_as_keys, found))
        if not any(draft.records for draft in drafts):
            raise WrapupError(
                "The reader found no record in the unlabelled texts, so they teach nothing. Check "
                "that they are the right texts, and that the questions use their words."
            )
        plain = schema.changed(lambda slot: replace(slot, ask=""))
        return self.fit_stages(nlp, self.fit_sentences(nlp, plain, documents, drafts=drafts))

    def _ask(self, nlp: Language, schema: Schema, reader: Reader | None) -> Summary:
        """With no keys, the stages follow the reader."""
        written = Dictionary(schema, self._written(nlp, schema))
        component(nlp, ConceptFinder).use(schema, written, reader=reader)
        builder = component(nlp, RecordBuilder)
        builder.set_up(schema)
        builder.analyser = Analyser(untrained_stages(questions=True), Policy(tolerated=()))
        return Summary(schema, builder.analyser)

    def fit_sentences(
        self,
        nlp: Language,
        schema: Schema,
        documents: Sequence[Document],
        reader: Reader | None = None,
        drafts: Sequence[Document] = (),
    ) -> Analysed:
        finder = component(nlp, ConceptFinder)
        written, everyone = self._written(nlp, schema), [*documents, *drafts]
        golds = with_places_meant([Gold.locate(schema, document) for document in everyone])
        _check_records(golds)
        first_pass, passages = IN_FULL
        if serves_only_records(nlp):
            dictionary = Dictionary(schema, written)
            with threadpool_limits(1):
                first_pass, passages = fit_passages(golds, dictionary, nlp.lang or "en", self.seed)
        docs = parsed(nlp, [own.text for own in everyone], passages, self.cache_folder)
        readings = [Reading(doc, Tokens(doc, chosen=True)) for doc in docs]
        worded = [number for number, reading in enumerate(readings) if len(reading.tokens)]
        own = [number for number in worded if number < len(documents)]
        taught = worded + own * (_OWN_WEIGHT - 1 if drafts else 0)
        readings, golds = [readings[n] for n in taught], [golds[n] for n in taught]
        _check_records(golds)
        tokens = [reading.tokens for reading in readings]
        folds = assign_folds([gold.document.text for gold in golds], self.seed)

        labels = Labels(schema)
        targets = [Targets(own, gold, labels) for own, gold in zip(tokens, golds, strict=True)]
        with open_cache(self.cache_folder if reader else None) as cache:
            interviews = []
            if reader:
                reader.check_language(own.words for own in tokens)
                interviews = [
                    Interview(reader, schema, own, cache, in_full=True)
                    for own in track(tokens, "Reading")
                ]
            # Folds run in threads of their own, and sums must not depend on the number of cores.
            with threadpool_limits(1), collector_paused():
                concepts = fit_concepts(
                    labels, readings, golds, targets, folds, written, interviews
                )
        finder.use(schema, concepts.dictionary, concepts.scorers, reader, first_pass)
        closed = {slot.label for slot in schema.slots() if slot.is_closed}
        discourses = [
            Discourse(schema, own, nodes, find_referents(own, nodes, closed), gold.document.date)
            for own, nodes, gold in zip(tokens, concepts.nodes, golds, strict=True)
        ]
        blank = len(documents) - len(own)
        return Analysed(discourses, golds, folds, len(own), len(drafts), blank, concepts.gains)

    def fit_stages(self, nlp: Language, analysed: Analysed) -> Summary:
        builder = component(nlp, RecordBuilder)
        discourses, golds, folds, keyed, drafts, blank, gains = analysed
        schema, documents = golds[0].schema, [gold.document for gold in golds]
        with threadpool_limits(1), collector_paused():
            fitted = fit_discourse(discourses, golds, folds, self.learner, self.untrained)
            predicted = [
                replace(document, records=records, reviewed=False)
                for document, records in zip(documents[:keyed], fitted.records, strict=False)
            ]
            scores = score_documents(schema, predicted, documents[:keyed]) if keyed else None
            texts, reported = [own.text for own in documents], list(map(_offsets, fitted.records))
            has_rows = any(kind.per_document for kind in schema.records.values())
            builder.first_pass = None if has_rows else fit_skipping(texts, reported, folds)
        builder.schema, builder.analyser = schema, fitted.analyser
        return Summary(
            *(schema, fitted.analyser, golds[:keyed], blank, drafts),
            *(predicted, scores, fitted.examples, gains),
        )

    def _written(self, nlp: Language, schema: Schema) -> list[Any]:
        """The user's entries, and the slots that a bootstrapped base's patterns are bound to."""
        matchers = (own for _, own in nlp.components if isinstance(own, PatternMatcher))
        bound = [entry for matcher in matchers for entry in matcher.concept_entries(schema)]
        return [*bound, *as_entries(self.dictionary or (), schema)]


def _in_order(documents: Sequence[Document]) -> list[Document]:
    """The order of a file must not change the result."""
    return sorted(documents, key=lambda document: (document.text, document.id))


def _as_keys(draft: Document) -> Document:
    """Without offsets, a value teaches at its other mentions too."""

    def bare(held: Value | list[Value]) -> Value | list[Value]:
        return (
            [v.without_offsets() for v in held]
            if isinstance(held, list)
            else held.without_offsets()
        )

    kept = (
        replace(r, slots={n: bare(held) for n, held in r.slots.items()})
        for r in draft.records or ()
    )
    return replace(draft, records=list(kept))


def _check_records(golds: list[Gold]) -> None:
    if not any(gold.records for gold in golds):
        raise WrapupError("No training text has a record, so there is nothing to learn. Add some.")


def _offsets(records: list[Record]) -> Values:
    """Where each value stands that the text speaks of."""
    values = (value for record in records for _, _, value in record.items())
    places = (v.evidence[0][0] if v.evidence else v.start for v in values)
    return [[place] for place in places if place is not None]
