"""A whole run of `wrapup extract`: from the sources, through the workers, to the output."""

import gc
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_wrapup.acceleration.backend import in_batches
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.writing import check_output, write_documents
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.progress import track
from spacy_wrapup.running.extractor import Batch, Extractor, Outcome, Unreadable
from spacy_wrapup.running.journal import Journal, open_journal
from spacy_wrapup.running.sources import check_sources, count_documents, read_sources
from spacy_wrapup.workers import map_in_order

_LINE_FIELDS = ("id", "text", "records", "date", "meta", "reviewed")


@dataclass
class RunTotals:
    documents: int = 0
    records: int = 0
    skipped: int = 0
    failed: int = 0
    first_error: str = ""

    def add(self, outcome: Outcome) -> None:
        self.documents += outcome.documents
        self.records += outcome.records
        self.skipped += outcome.skipped
        self.failed += outcome.failed
        if outcome.failed and not self.first_error:
            self.first_error = _describe(outcome.errors.splitlines()[0])


@dataclass(kw_only=True)
class Run:
    model: str
    sources: Sequence[str]
    # "-" is standard output.
    output: Path
    # Is told of progress that is kept or resumed, and of failures that have no file to go to.
    notify: Callable[[str], None]
    # Those of `formats.options.Options`.
    reading: dict[str, Any]
    code: Sequence[Path] = ()
    threshold: float | None = None
    first_pass: bool = True
    n_process: int = 1
    scheduler: str | None = None
    overwrite: bool = False
    restart: bool = False

    @property
    def error_file(self) -> Path | None:
        return None if str(self.output) == "-" else Path(f"{self.output}.errors.jsonl")

    def execute(self) -> RunTotals:
        check_sources(self.sources, [self.output, self.error_file] if self.error_file else [])
        check_output(self.output, self.overwrite)
        nlp = load_pipeline(self.model, code=self.code)
        extractor = Extractor(nlp, threshold=self.threshold, first_pass=self.first_pass)
        batches = in_batches(read_sources(self.sources, **self.reading), _length)
        summary = RunTotals()
        if self.error_file is None:
            for outcome in self._work(extractor, batches, 0):
                write_documents(self.output, _documents(outcome))
                for error in outcome.errors.splitlines():
                    self.notify(_describe(error))
                summary.add(outcome)
            return summary
        path = Path(f"{self.output}.partial")
        with open_journal(path, self._settings(nlp), restart=self.restart) as journal:
            self._fill(journal, extractor, batches)
            for outcome in journal.outcomes():
                summary.add(outcome)
            self._write(journal, extractor, summary, self.error_file)
        return summary

    def _settings(self, nlp: Language) -> dict[str, object]:
        """All that the output depends on, besides the input."""
        assert nlp.path is not None
        # Not the folder's other files: the output itself may lie among them.
        parts = [nlp.path / name for name in ("config.cfg", "tokenizer", "vocab", *nlp.pipe_names)]
        files = [path for part in parts for path in sorted([part, *part.rglob("*")])]
        return {
            "pipeline": [_file_digest(path) for path in [*files, *self.code] if path.is_file()],
            "threshold": self.threshold,
            "choice of a first pass": self.first_pass,
            "version of spacy-wrapup": version("spacy-wrapup"),
        }

    def _fill(self, journal: Journal, extractor: Extractor, batches: Iterator[Batch]) -> None:
        journal.pass_finished(batches)
        if done := journal.documents_done():
            self.notify(f"resuming after {done:,} documents.")
        try:
            for outcome in self._work(extractor, batches, done):
                journal.add(outcome)
        except (KeyboardInterrupt, WrapupError, OSError):
            if done := journal.documents_done():
                self.notify(f"stopped after {done:,} documents. The same command resumes there.")
            raise

    def _work(self, extractor: Extractor, batches: Iterator[Batch], done: int) -> Iterator[Outcome]:
        outcomes = map_in_order(
            extractor, batches, n_process=self.n_process, scheduler=self.scheduler
        )
        total = count_documents(self.sources)
        with _collector_spared(), closing(outcomes):
            yield from track(
                outcomes, "Extracting", total, done=done, size=lambda outcome: outcome.documents
            )

    def _write(
        self, journal: Journal, extractor: Extractor, summary: RunTotals, errors: Path
    ) -> None:
        if summary.failed:
            with replacing(errors) as temporary, temporary.open("wb") as file:
                file.writelines(outcome.errors for outcome in journal.outcomes())
        if summary.failed and summary.failed == summary.documents:
            return  # An earlier output is worth more than an empty one.
        documents = chain.from_iterable(map(_documents, journal.outcomes()))
        write_documents(self.output, documents, extractor.schema, overwrite=self.overwrite)
        if not summary.failed:
            errors.unlink(missing_ok=True)


@contextmanager
def _collector_spared() -> Iterator[None]:
    """Keep the garbage collector from searching the loaded pipeline again and again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _length(item: Document | Unreadable) -> int:
    return len(item.text) if isinstance(item, Document) else 0


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _documents(outcome: Outcome) -> Iterable[Document]:
    for line in map(json.loads, outcome.lines.splitlines()):
        fields = {name: line.pop(name) for name in _LINE_FIELDS if name in line}
        if "records" in fields:
            fields["records"] = [Record.from_dict(record) for record in fields["records"]]
        yield Document(**fields, extra=line)


def _describe(line: bytes) -> str:
    failure = json.loads(line)
    place = f"document {failure['id']}: " if "id" in failure else ""
    return place + failure["error"]
