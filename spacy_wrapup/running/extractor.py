"""The work of a run, a batch at a time: documents in, results and failures out."""

import hashlib
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_wrapup import lang
from spacy_wrapup.acceleration.backend import Conductor, serves_only_records
from spacy_wrapup.components.results import to_document
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.docbin import with_fields
from spacy_wrapup.formats.documents.jsonl import json_line
from spacy_wrapup.model.records import Document

# What an earlier run said of a document is not carried over into this one's output.
_OUR_FIELDS = {"skipped", "foreign", "error", "certainty", "relevant", "relevance", "matches"}
# The share of a long text that is parsed for its passages. It only sets the size of batches.
_USUAL_EXCERPTS = 0.2
# The tokenizer caches nothing inside a memory zone, so it first meets this many words outside one.
_LASTING_WORDS = 10_000


class Unreadable(NamedTuple):
    """A place in the input that gave no document."""

    reason: str


Batch = list[Document | Unreadable]


class Outcome(NamedTuple):
    """What became of one batch."""

    digest: str
    results: list[Document]
    # As the error file has them: the reason under "error", and the document if it could be read.
    failures: list[dict[str, Any]]

    @property
    def size(self) -> int:
        return len(self.results) + len(self.failures)


def batch_digest(batch: Batch) -> str:
    lines = (json_line(item) for item in batch if isinstance(item, Document))
    return hashlib.sha256(b"".join(lines)).hexdigest()


class Extractor:
    def __init__(self, nlp: Language, *, threshold: float | None, first_pass: bool) -> None:
        names = {nlp.pipe_factories[name]: name for name in nlp.pipe_names}
        discourse = names.get("wrapup_discourse")
        if discourse is None and "wrapup_patterns" not in names:
            raise WrapupError(
                "This pipeline has neither wrapup_discourse nor wrapup_patterns, so it extracts "
                "nothing. Give one that `wrapup train` or `wrapup bootstrap` wrote."
            )
        if discourse is None and threshold is not None:
            raise WrapupError("--threshold is for records, and this pipeline makes none.")
        builder: Any = discourse and nlp.get_pipe(discourse)
        self.nlp = nlp
        self.schema = builder and builder.schema
        self.first_pass = first_pass
        self.parses_all = not (first_pass and serves_only_records(nlp))
        self.skipping = None if self.parses_all else builder and builder.first_pass
        finder: Any = "wrapup_concepts" in names and nlp.get_pipe(names["wrapup_concepts"])
        are_excerpts = not self.parses_all and finder and finder.chooses_passages
        self.share_parsed = _USUAL_EXCERPTS if are_excerpts else 1
        self.settings = {} if threshold is None else {builder.name: {"threshold": threshold}}

    def workload(self, item: Document | Unreadable) -> int:
        """About how many characters will be parsed. The parser is quicker on many texts at once."""
        length = len(item.text) if isinstance(item, Document) else 0
        return int(length * self.share_parsed)

    def __call__(self, batch: Batch) -> Outcome:
        with self.nlp.memory_zone() if len(self.nlp.vocab) > _LASTING_WORDS else nullcontext():
            results = self._each_result([item for item in batch if isinstance(item, Document)])
        failures = [result.to_dict() for result in results if "error" in result.extra]
        failures += [{"error": item.reason} for item in batch if isinstance(item, Unreadable)]
        done = [result for result in results if "error" not in result.extra]
        return Outcome(batch_digest(batch), done, failures)

    def _each_result(self, documents: list[Document]) -> list[Document]:
        """Each document with its records, or with the reason why it failed."""
        try:
            return self._results(documents)
        except Exception as error:
            if len(documents) == 1:
                reason = f"{type(error).__name__}: {error}"
                return [replace(documents[0], extra={**documents[0].extra, "error": reason})]
        return [self._each_result([document])[0] for document in documents]

    def _results(self, documents: list[Document]) -> list[Document]:
        keeps = [not self.skipping or self.skipping.keeps(own.text) for own in documents]
        parsed = iter(self._parsed([d for d, keep in zip(documents, keeps, strict=True) if keep]))
        results = []
        for document, keep in zip(documents, keeps, strict=True):
            found = next(parsed) if keep else Document("", records=[], extra={"skipped": True})
            theirs = {name: v for name, v in document.extra.items() if name not in _OUR_FIELDS}
            if lang.notation(self.nlp.lang).is_foreign(document.text):
                found.extra["foreign"] = True
            results.append(
                replace(document, records=found.records, reviewed=False, extra=theirs | found.extra)
            )
        return results

    def _parsed(self, documents: list[Document]) -> list[Document]:
        conductor = Conductor(self.nlp, settings=self.settings)
        chooser = None if self.parses_all else conductor.chooser
        docs = [
            with_fields(conductor.make_doc(own.text, chooser), replace(own, records=None))
            for own in documents
        ]
        docs = conductor.run(docs, choose=self.first_pass)
        if len(docs) != len(documents):
            raise WrapupError("A component of the pipeline dropped the document.")
        return [to_document(doc) for doc in docs]
