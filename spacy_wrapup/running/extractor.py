"""The work of a run, a batch at a time: documents in, results and failures out."""

import hashlib
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_wrapup import lang
from spacy_wrapup.acceleration.backend import annotate
from spacy_wrapup.components.results import to_document
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.docbin import to_doc
from spacy_wrapup.formats.documents.jsonl import json_line
from spacy_wrapup.model.records import Document

# Components that do nothing but serve ours. Any other, `wrapup_patterns` too, must see every text.
_KNOWN_FACTORIES = {
    *("tok2vec", "tagger", "parser", "senter", "sentencizer", "attribute_ruler", "lemmatizer"),
    *("ner", "entity_ruler", "wrapup_clean", "wrapup_svo", "wrapup_concepts", "wrapup_coref"),
    "wrapup_discourse",
}
# What an earlier run said of a document is not carried over into this one's output.
_OUR_FIELDS = {"skipped", "foreign", "error", "certainty", "relevant", "relevance", "matches"}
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
        self.first_pass = (
            builder.first_pass if first_pass and names.keys() <= _KNOWN_FACTORIES else None
        )
        self.component_cfg = (
            {discourse: {"threshold": threshold}} if discourse and threshold is not None else {}
        )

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
        texts = [document.text for document in documents]
        keeps = self.first_pass.keeps(texts) if self.first_pass else [True] * len(texts)
        parsed = iter(self._parsed([d for d, keep in zip(documents, keeps, strict=True) if keep]))
        results = []
        for document, keep in zip(documents, keeps, strict=True):
            found = next(parsed) if keep else Document("", records=[], extra={"skipped": True})
            theirs = {name: v for name, v in document.extra.items() if name not in _OUR_FIELDS}
            if lang.notation().is_foreign(document.text):
                found.extra["foreign"] = True
            results.append(
                replace(document, records=found.records, reviewed=False, extra=theirs | found.extra)
            )
        return results

    def _parsed(self, documents: list[Document]) -> list[Document]:
        docs = [to_doc(self.nlp, replace(document, records=None)) for document in documents]
        docs = annotate(self.nlp, docs, component_cfg=self.component_cfg)
        if len(docs) != len(documents):
            raise WrapupError("A component of the pipeline dropped the document.")
        return [to_document(doc) for doc in docs]
