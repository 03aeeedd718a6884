"""`wrapup_concepts`: the mentions that may fill a slot, by a learned or written dictionary."""

import json
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.arguments import as_entries, as_schema
from spacy_wrapup.components.base import Annotator
from spacy_wrapup.components.stateful import Stateful
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.learners.encoder.reader import Cache, Reader
from spacy_wrapup.learners.encoder.tuned import TunedEncoder
from spacy_wrapup.learners.first_pass import FirstPass
from spacy_wrapup.mentions.answering import with_answers
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.mentions.dictionary import Dictionary, read_entries
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.mentions.scorers import Chances, Scorers
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.text.tokens import Tokens


class ConceptFinder(Annotator, Stateful):
    reads_passages = True

    def __init__(self, nlp: Language, name: str) -> None:
        self.name, self.language = name, nlp.lang or "en"
        self.labels_of_schema: Labels | None = None
        self.dictionary: Dictionary | None = None
        self.scorers: Scorers | None = None
        self.reader: Reader | None = None
        self.tuned: TunedEncoder | None = None
        # Tells which passages of a long text the records are drawn from.
        self.first_pass: FirstPass | None = None

    def set_up(self, schema: Any = None, entries: Any = ()) -> None:
        """A written dictionary alone. `entries` are dicts, or the path of their file."""
        if schema is not None:
            schema = as_schema(schema).in_language(self.language)
            self.use(schema, Dictionary(schema, as_entries(entries, schema)))

    def use(
        self,
        schema: Schema,
        dictionary: Dictionary,
        scorers: Scorers | None = None,
        reader: Reader | None = None,
        first_pass: FirstPass | None = None,
    ) -> None:
        self.labels_of_schema, self.dictionary = Labels(schema), dictionary
        self.scorers, self.reader, self.tuned, self.first_pass = scorers, reader, None, first_pass

    @property
    def chooses_passages(self) -> bool:
        return bool(self.first_pass and self.dictionary and not self.dictionary.needs_parse)

    def choose_passages(self, readable: str) -> list[Place] | None:
        """None to read the whole text. `Conductor` asks before the text is parsed."""
        if not (self.first_pass and self.dictionary and self.chooses_passages):
            return None
        return self.first_pass.passages(readable, self.dictionary.keyword_places(readable))

    def annotate(self, doc: Doc, tokens: Tokens, *, cache: Cache | None = None) -> None:
        if self.labels_of_schema is None or self.dictionary is None:
            raise WrapupError(
                f"{self.name} has no dictionary yet. Train the pipeline with `wrapup train`, or "
                "call this component's initialize(schema=..., entries=...)."
            )
        self.require(doc, stored.SVO, "clauses", "wrapup_svo")
        reading, scores, interview = self.read(doc, tokens, cache)
        learned = []
        if self.scorers and scores:
            learned = self.scorers.nodes(scores, self.labels_of_schema)
        if interview:
            examples = self.scorers.examples if self.scorers else {}
            learned = with_answers(learned, reading, interview, examples)
        doc.user_data[stored.NODES] = {
            "closed": [s.label for s in self.labels_of_schema.schema.slots() if s.is_closed],
            "nodes": [list(node) for node in self.dictionary.apply(reading, learned)],
        }

    def read(
        self, doc: Doc, tokens: Tokens, cache: Cache | None = None
    ) -> tuple[Reading, Chances | None, Interview | None]:
        """The document's words, their learned scores, and what the reader makes of them."""
        reading, interview, encoded = Reading(doc, tokens), None, None
        if not (self.dictionary and self.labels_of_schema and len(tokens)):
            return reading, None, None
        if self.reader:
            schema = self.labels_of_schema.schema
            interview = Interview(self.reader, schema, tokens, cache, in_full=bool(self.scorers))
        if not self.scorers:
            return reading, None, interview
        if interview:
            encoded = self.scorers.probed(interview)
        elif self.tuned:
            encoded = self.tuned.predict(tokens.words)
        seen = self.scorers.describe(reading)
        return reading, self.scorers.score(seen, self.dictionary, encoded), interview

    def files(self) -> dict[str, bytes]:
        if self.labels_of_schema is None or self.dictionary is None:
            return {}
        first_pass = self.first_pass and json.dumps(self.first_pass.to_dict()).encode()
        return {
            "schema.json": json.dumps(self.labels_of_schema.schema.to_dict()).encode(),
            "dictionary.jsonl": self.dictionary.to_bytes(),
            **({"scorers.msgpack": self.scorers.to_bytes()} if self.scorers else {}),
            **({"first-pass.json": first_pass} if first_pass else {}),
            **(self.reader.files if self.reader else {}),
            **(self.tuned.files if self.tuned else {}),
        }

    def restore(self, files: dict[str, bytes], version: int) -> None:
        if not files:
            return
        schema = Schema.from_dict(json.loads(files["schema.json"]), "schema.json")
        lines = files["dictionary.jsonl"].splitlines(keepends=True)
        self.use(schema, Dictionary(schema, read_entries(lines, "dictionary.jsonl", schema)))
        if "scorers.msgpack" in files:
            self.scorers = Scorers.from_bytes(files["scorers.msgpack"], version)
        if "first-pass.json" in files:
            self.first_pass = FirstPass.from_dict(json.loads(files["first-pass.json"]))
        if own := {name: files[name] for name in files if name.startswith("reader-")}:
            self.reader = Reader(own)
        if own := {name: files[name] for name in files if name.startswith("encoder-")}:
            self.tuned = TunedEncoder(own)


def concept_nodes(doc: Doc) -> list[ConceptNode]:
    """The getter of `doc._.concept_nodes`."""
    return [ConceptNode(*row) for row in doc.user_data.get(stored.NODES, {}).get("nodes", ())]
