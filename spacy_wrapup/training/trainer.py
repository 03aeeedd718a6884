"""The one training routine. `spacy train` reaches it as a callback, and `wrapup train` directly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from joblib import cpu_count
from spacy.language import Language
from threadpoolctl import threadpool_limits

from spacy_wrapup.acceleration.backend import serves_only_records
from spacy_wrapup.acceleration.startup import collector_paused
from spacy_wrapup.components.arguments import as_entries
from spacy_wrapup.components.concepts import ConceptFinder
from spacy_wrapup.components.discourse import RecordBuilder
from spacy_wrapup.coref.referents import find_referents
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.reading import read_keys
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.learners.base import Learner
from spacy_wrapup.learners.first_pass import Values, fit_skipping
from spacy_wrapup.learners.folds import assign_folds
from spacy_wrapup.mentions.dictionary import Dictionary
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.candidates import Discourse
from spacy_wrapup.model.records import Document, Place, Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.scoring.scores import score_documents
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.discourse import fit_discourse
from spacy_wrapup.training.gold.located import Gold
from spacy_wrapup.training.gold.occurrences import with_places_meant
from spacy_wrapup.training.gold.targets import Targets
from spacy_wrapup.training.mentions import fit_concepts
from spacy_wrapup.training.parsing import parse
from spacy_wrapup.training.passages import IN_FULL, fit_passages
from spacy_wrapup.training.summary import Summary

if TYPE_CHECKING:
    from spacy_wrapup.learners.encoder.learner import EncoderLearner

# Below this many characters, starting more processes costs more than it saves.
_WORTH_PROCESSES = 500_000
# Each holds a copy of the pipeline.
_MOST_PROCESSES = 4


class Analysed(NamedTuple):
    """The training documents after sentence analysis by models that did not see them."""

    discourses: list[Discourse]
    golds: list[Gold]
    folds: np.ndarray
    # How many were left out because they have no words.
    blank: int
    gains: dict[str, float]


@dataclass
class Trainer:
    schema: str | Path | None
    train: str | Path | None
    learner: Learner
    encoder: "EncoderLearner | None" = None
    dictionary: str | Path | None = None
    cache: str | Path | None = None
    seed: int = 0
    # Stages that keep their rules of thumb, to show what learning them adds.
    untrained: Sequence[str] = ()

    def __call__(self, nlp: Language) -> Language:
        if self.schema is None or self.train is None:
            raise WrapupError(
                "Name the schema and the keys: --paths.schema FILE --paths.train FILE"
            )
        schema = read_schema(self.schema).in_language(nlp.lang or "en")
        [documents] = read_keys([Path(self.train)], schema, notify=print)
        self.fit(nlp, schema, documents).show()
        return nlp

    def fit(self, nlp: Language, schema: Schema, documents: Sequence[Document]) -> Summary:
        """Give our components their fitted state, and leave the others as they are."""
        return self.fit_stages(nlp, self.fit_sentences(nlp, schema, documents))

    def fit_sentences(
        self, nlp: Language, schema: Schema, documents: Sequence[Document]
    ) -> Analysed:
        finder = _component(nlp, ConceptFinder)
        schema = schema.in_language(nlp.lang or "en")
        schema = schema.adapted(sorted(documents, key=lambda own: (own.text, own.id)))
        written = as_entries(self.dictionary or (), schema)
        # The order of a file must not change the result.
        documents = sorted(documents, key=lambda document: (document.text, document.id))
        golds = with_places_meant([Gold.locate(schema, document) for document in documents])
        _check_records(golds)
        first_pass, passages = IN_FULL
        if serves_only_records(nlp):
            dictionary = Dictionary(schema, written)
            with threadpool_limits(1):
                first_pass, passages = fit_passages(golds, dictionary, nlp.lang or "en", self.seed)
        docs = self._parse(nlp, finder.name, [document.text for document in documents], passages)
        readings = [Reading(doc, Tokens(doc, chosen=True)) for doc in docs]
        worded = [number for number, reading in enumerate(readings) if len(reading.tokens)]
        readings, golds = [readings[n] for n in worded], [golds[n] for n in worded]
        _check_records(golds)
        tokens = [reading.tokens for reading in readings]
        folds = assign_folds([gold.document.text for gold in golds], self.seed)

        labels = Labels(schema)
        targets = [Targets(own, gold, labels) for own, gold in zip(tokens, golds, strict=True)]
        encoder = encoded = None
        if self.encoder is not None:
            words = [t.words for t in tokens]
            encoder, encoded = self.encoder.fit(words, [t.words for t in targets], folds)
        # Folds run in threads of their own, and sums must not depend on the number of cores.
        with threadpool_limits(1), collector_paused():
            concepts = fit_concepts(labels, readings, golds, targets, folds, written, encoded)
        finder.use(schema, concepts.dictionary, concepts.scorers, encoder, first_pass)
        closed = {slot.label for slot in schema.slots() if slot.is_closed}
        discourses = [
            Discourse(schema, own, nodes, find_referents(own, nodes, closed), gold.document.date)
            for own, nodes, gold in zip(tokens, concepts.nodes, golds, strict=True)
        ]
        return Analysed(discourses, golds, folds, len(documents) - len(worded), concepts.gains)

    def fit_stages(self, nlp: Language, analysed: Analysed) -> Summary:
        builder, (discourses, golds, folds, blank, gains) = _component(nlp, RecordBuilder), analysed
        with threadpool_limits(1), collector_paused():
            fitted = fit_discourse(discourses, golds, folds, self.learner, self.untrained)
            documents = [gold.document for gold in golds]
            predicted = [
                replace(document, records=records, reviewed=False)
                for document, records in zip(documents, fitted.records, strict=True)
            ]
            scores = score_documents(golds[0].schema, predicted, documents)
            texts, reported = [own.text for own in documents], list(map(_offsets, fitted.records))
            has_rows = any(kind.per_document for kind in golds[0].schema.records.values())
            builder.first_pass = None if has_rows else fit_skipping(texts, reported, folds)
        builder.schema, builder.analyser = golds[0].schema, fitted.analyser
        return Summary(golds, blank, predicted, scores, fitted.examples, fitted.analyser, gains)

    def _parse(
        self, nlp: Language, first_learned: str, texts: list[str], passages: dict[str, list[Place]]
    ) -> list[Any]:
        # `spacy train` hands over the pipeline with its frozen components disabled.
        before = nlp.component_names[: nlp.component_names.index(first_learned)]
        frozen = nlp.config["training"]["frozen_components"]
        wanted = [name for name in before if name in frozen or name not in nlp.disabled]
        paused = [name for name in wanted if name in nlp.disabled]
        for name in paused:
            nlp.enable_pipe(name)
        try:
            with nlp.select_pipes(disable=[name for name in nlp.pipe_names if name not in wanted]):
                parsed = sum(end - start for own in passages.values() for start, end in own)
                many = (parsed or sum(map(len, texts))) > _WORTH_PROCESSES
                return parse(
                    nlp,
                    texts,
                    cache=Path(self.cache) if self.cache else None,
                    passages=passages,
                    n_process=min(cpu_count(), _MOST_PROCESSES) if many else 1,
                )
        finally:
            for name in paused:
                nlp.disable_pipe(name)


def _check_records(golds: list[Gold]) -> None:
    if not any(gold.records for gold in golds):
        raise WrapupError("No training text has a record, so there is nothing to learn. Add some.")


def _offsets(records: list[Record]) -> Values:
    """Where each value stands that the text speaks of."""
    values = (value for record in records for _, _, value in record.items())
    places = (v.evidence[0][0] if v.evidence else v.start for v in values)
    return [[place] for place in places if place is not None]


def _component(nlp: Language, kind: type) -> Any:
    found = [component for _, component in nlp.components if isinstance(component, kind)]
    if len(found) != 1:
        raise WrapupError(
            "A pipeline to train needs one each of wrapup_svo, wrapup_concepts, wrapup_coref and "
            "wrapup_discourse, in that order."
        )
    return found[0]
