"""A whole run of `wrapup extract`: from the sources, through the workers, to the output."""

import gc
import json
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_wrapup.acceleration.backend import in_batches
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import clear_leftovers, replacing
from spacy_wrapup.formats.writing import check_output, write_documents
from spacy_wrapup.model.records import Document
from spacy_wrapup.progress import track
from spacy_wrapup.running.extractor import Batch, Extractor, Outcome
from spacy_wrapup.running.journal import open_journal
from spacy_wrapup.running.sources import check_sources, count_documents, read_sources
from spacy_wrapup.workers import map_in_order

# So much of each file of a pipeline is read to see if it has changed: all of one that a person
# can edit, and enough of the weights, which training changes throughout.
_TELLING_BYTES = 1_000_000


@dataclass
class RunTotals:
    documents: int = 0
    records: int = 0
    skipped: int = 0
    failed: int = 0
    first_error: str = ""
    # The ids of the documents that are in another language.
    foreign: list[str] = field(default_factory=list)
    # The one that the pipeline reads.
    language: str = ""

    def counting(self, outcomes: Iterable[Outcome]) -> Iterator[Document]:
        """The results of the outcomes, which are counted as they pass."""
        for outcome in outcomes:
            self.documents += outcome.size
            self.records += sum(len(result.records or ()) for result in outcome.results)
            self.skipped += sum("skipped" in result.extra for result in outcome.results)
            self.foreign += [result.id for result in outcome.results if "foreign" in result.extra]
            self.failed += len(outcome.failures)
            if outcome.failures and not self.first_error:
                self.first_error = _describe(outcome.failures[0])
            yield from outcome.results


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
        batches = in_batches(read_sources(self.sources, **self.reading), extractor.workload)
        totals = RunTotals(language=nlp.lang or "en")
        if self.error_file is None:
            for outcome in self._work(extractor, batches, 0):
                write_documents(self.output, totals.counting([outcome]))
                for failure in outcome.failures:
                    self.notify(_describe(failure))
            return totals
        path = Path(f"{self.output}.partial")
        with open_journal(path, self._settings(nlp), restart=self.restart) as journal:
            clear_leftovers(self.output)
            if done := journal.pass_finished(batches):
                self.notify(f"resuming after {done:,} documents.")
            with closing(self._work(extractor, batches, done)) as fresh:
                outcomes = chain(journal.outcomes(), map(journal.add, fresh))
                self._write_results(outcomes, extractor, totals)
            if totals.failed:
                _write_failures(self.error_file, journal.outcomes())
            else:
                self.error_file.unlink(missing_ok=True)
        return totals

    def _settings(self, nlp: Language) -> dict[str, object]:
        """All that the output depends on, besides the input."""
        assert nlp.path is not None
        # Not the folder's other files: the output itself may lie among them.
        parts = [nlp.path / name for name in ("config.cfg", "tokenizer", "vocab", *nlp.pipe_names)]
        files = [path for part in parts for path in sorted([part, *part.rglob("*")])]
        return {
            "pipeline": [_fingerprint(path) for path in [*files, *self.code] if path.is_file()],
            "threshold": self.threshold,
            "choice of a first pass": self.first_pass,
            "version of spacy-wrapup": version("spacy-wrapup"),
        }

    def _work(
        self, extractor: Extractor, batches: Iterator[Batch], done: int
    ) -> Generator[Outcome, None, None]:
        outcomes = map_in_order(
            extractor, batches, n_process=self.n_process, scheduler=self.scheduler
        )
        total = count_documents(self.sources)
        with _collector_spared(), closing(outcomes):
            yield from track(outcomes, "Extracting", total, done=done, size=lambda each: each.size)

    def _write_results(
        self, outcomes: Iterator[Outcome], extractor: Extractor, totals: RunTotals
    ) -> None:
        results = totals.counting(outcomes)
        try:
            first = list(islice(results, 1))
            # If all fail, an earlier output is worth more than an empty one.
            if first or not totals.failed:
                results = chain(first, results)
                write_documents(self.output, results, extractor.schema, overwrite=self.overwrite)
        except (KeyboardInterrupt, WrapupError, OSError):
            if done := totals.documents:
                self.notify(f"stopped after {done:,} documents. The same command resumes there.")
            raise


def _write_failures(path: Path, outcomes: Iterable[Outcome]) -> None:
    # A message may name a file whose name is not valid UTF-8.
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        for failure in chain.from_iterable(outcome.failures for outcome in outcomes):
            print(json.dumps(failure, ensure_ascii=False), file=file)


@contextmanager
def _collector_spared() -> Iterator[None]:
    """Keep the garbage collector from searching the loaded pipeline again and again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _fingerprint(path: Path) -> list[int]:
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(0, size - _TELLING_BYTES))
        return [size, zlib.crc32(file.read())]


def _describe(failure: dict[str, Any]) -> str:
    place = f"document {failure['id']}: " if "id" in failure else ""
    return place + failure["error"]
