"""`wrapup_discourse`: the Wrap-Up stages, from referents to linked records."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_wrapup.acceleration.startup import collector_paused
from spacy_wrapup.components.arguments import as_schema
from spacy_wrapup.components.base import Annotator
from spacy_wrapup.components.concepts import concept_nodes
from spacy_wrapup.components.results import to_document
from spacy_wrapup.components.stateful import Stateful
from spacy_wrapup.discourse.analyser import Analyser
from spacy_wrapup.discourse.choosing import Policy, choose
from spacy_wrapup.discourse.explaining import explanations, giving
from spacy_wrapup.discourse.output import certainty, to_records
from spacy_wrapup.discourse.sentences.outcomes import Outcomes
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.docbin import from_doc
from spacy_wrapup.learners.first_pass import FirstPass
from spacy_wrapup.model import limits, stored
from spacy_wrapup.model.candidates import Discourse
from spacy_wrapup.model.decisions import Explanation
from spacy_wrapup.model.nodes import Mention, Referent
from spacy_wrapup.model.records import Record
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.text.tokens import Tokens


class RecordBuilder(Annotator, Stateful):
    reads_passages = True

    def __init__(self, nlp: Language, name: str, *, threshold: float | None) -> None:
        self.name, self.language = name, nlp.lang or "en"
        # None leaves it to the threshold that training chose.
        self.threshold = _checked(threshold)
        self.schema: Schema | None = None
        self.analyser = Analyser()
        # Tells `wrapup extract` which texts are not worth parsing.
        self.first_pass: FirstPass | None = None

    def set_up(self, schema: Any = None) -> None:
        """Untrained stages, which assemble records by rules of thumb."""
        if schema is not None:
            self.schema = as_schema(schema).in_language(self.language)
            self.analyser, self.first_pass = Analyser(), None

    @collector_paused()
    def annotate(self, doc: Doc, tokens: Tokens, *, threshold: float | None = None) -> None:
        scene = self.analyser.run(self._discourse(doc, tokens))
        chosen = choose(scene, self._policy(threshold))
        records = to_records(scene, chosen)
        if len(records) > limits.RECORDS_PER_DOCUMENT:
            raise WrapupError(
                f"This document gives {len(records):,} records, and the limit is "
                f"{limits.RECORDS_PER_DOCUMENT:,}. Split it into shorter documents."
            )
        doc.user_data[stored.RECORDS] = [record.to_dict() for record in records]
        doc.user_data[stored.CERTAINTY] = certainty(scene, chosen)
        # Whatever the Doc held before, these records are ours and nobody has checked them.
        doc.user_data[stored.DOCUMENT] = {
            **doc.user_data.get(stored.DOCUMENT, {}),
            "reviewed": False,
        }

    def explain(self, doc: Doc, *, threshold: float | None = None) -> list[Explanation]:
        """The decisions behind each value and pointer, reported or passed over."""
        return explanations(self.deliberate(doc, threshold=threshold))

    def deliberate(
        self, doc: Doc, *, threshold: float | None = None, made: Sequence[Record] | None = None
    ) -> Outcomes:
        """With no `threshold`, one at which the pipeline gives the records `made`, if any does."""
        discourse = self._discourse(doc, Tokens(doc, chosen=True))
        scene = self.analyser.run(discourse._replace(explaining=True))
        stated = self._policy(threshold)
        policy = stated if threshold is not None or made is None else giving(made, scene, stated)
        return Outcomes(scene, policy, stated.threshold, is_own=threshold is None)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        from spacy_wrapup.scoring.scores import score_documents

        predicted, gold = [], []
        for number, example in enumerate(examples):
            predicted.append(replace(to_document(example.predicted), id=str(number)))
            gold.append(replace(from_doc(example.reference), id=str(number)))
        scores = score_documents(self._schema(), predicted, gold)
        return {
            "records_p": scores.overall.precision,
            "records_r": scores.overall.recall,
            "records_f": scores.overall.f1,
            "records_per_slot": {
                label: {"p": counts.precision, "r": counts.recall, "f": counts.f1}
                for label, counts in scores.per_slot.items()
            },
        }

    def _policy(self, threshold: float | None) -> Policy:
        choices = (_checked(threshold), self.threshold, self.analyser.policy.threshold)
        return replace(self.analyser.policy, threshold=next(c for c in choices if c is not None))

    def _schema(self) -> Schema:
        if self.schema is None:
            raise WrapupError(
                f"{self.name} has no schema yet. Train the pipeline with `wrapup train`, or call "
                "this component's initialize(schema=...)."
            )
        return self.schema

    def _discourse(self, doc: Doc, tokens: Tokens) -> Discourse:
        schema = self._schema()
        referents = [
            Referent(tuple(nodes), tuple(Mention(*mention) for mention in mentions))
            for nodes, mentions in self.require(doc, stored.REFERENTS, "referents", "wrapup_coref")
        ]
        about = doc.user_data.get(stored.DOCUMENT, {})
        return Discourse(
            schema, tokens, concept_nodes(doc), referents, about.get("date"), about.get("pages", ())
        )

    def files(self) -> dict[str, bytes]:
        if self.schema is None:
            return {}
        parts: dict[str, Any] = {
            "schema": self.schema,
            "stages": self.analyser,
            "first-pass": self.first_pass,
        }
        data = {name: part.to_dict() for name, part in parts.items() if part is not None}
        data["habits"] = {slot.label: slot.habits for slot in self.schema.slots() if slot.habits}
        return {f"{name}.json": json.dumps(content).encode() for name, content in data.items()}

    def restore(self, files: dict[str, bytes], version: int) -> None:
        if files:
            data: dict[str, Any] = {name: json.loads(text) for name, text in files.items()}
            schema, habits = Schema.from_dict(data["schema.json"]), data.get("habits.json", {})
            self.schema = schema.changed(lambda s: replace(s, habits=habits.get(s.label, {})))
            self.analyser = Analyser.from_dict(data["stages.json"], version)
            # Format 1 had a screen.json, which judged whole texts and so lost values.
            saved = data.get("first-pass.json")
            self.first_pass = saved and FirstPass.from_dict(saved)


def _checked(threshold: float | None) -> float | None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise WrapupError(f"The threshold is a confidence from 0 to 1, not {threshold}.")
    return threshold


def records(doc: Doc) -> list[Record]:
    """The getter of `doc._.records`."""
    return [Record.from_dict(record) for record in doc.user_data.get(stored.RECORDS) or ()]
