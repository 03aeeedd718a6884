"""Trains and scores every corpus with the defaults, and prints the figures beside those on main.

    python -m benchmarks.scoreboard CORPORA [--quick] [--only NAME ...] [--record]

CORPORA is a folder with each corpus's published files in a folder of its own. Everything runs
through the `wrapup` command, on one core. No test split is scored. `--record` makes these figures
the ones to compare with.
"""

import argparse
import io
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora.sources import ASSETS, read_rows, write_rows
from benchmarks.table_f1 import OVERALL, Rows, table_f1

ROOT = Path(__file__).parent.parent
RECORDED = Path(__file__).with_suffix(".json")
FIRST_RELEASE = "59099e5"
FOLDS = 5
# How many of Kleister's PDFs the quick form times: as many as its test split has.
QUICK_PDFS = 83
Figures = Iterator[tuple[str, float]]

# Prints the CPU seconds that a loaded pipeline takes over some texts.
_PIPE = """
import json, sys, time, spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8")]
nlp = spacy.load(sys.argv[1])
start = time.process_time()
for doc in nlp.pipe(texts):
    pass
print(time.process_time() - start)
"""
# Writes the output lines of `nlp.pipe`.
_LINES = """
import json, sys, spacy, spacy_wrapup
lines = [json.loads(line) for line in open(sys.argv[2], encoding="utf-8")]
for line, doc in zip(lines, spacy.load(sys.argv[1]).pipe(line["text"] for line in lines)):
    print(json.dumps(spacy_wrapup.to_line(doc, id=line["id"])))
"""


@dataclass(frozen=True)
class Corpus:
    source: str
    # How many training documents the quick form takes.
    quick: int
    normalisation: str = "default"
    train: str = "train"
    dev: str | None = "dev"


CORPORA = {
    "muc4-flat": Corpus("muc4", 1300, "muc"),
    "muc4-linked": Corpus("muc4", 500, "muc"),
    "acquisitions": Corpus("acquisitions", 398, train="all", dev=None),
    "wlp": Corpus("wlp-mstg", 100),
    "ehealth-kd": Corpus("ehealth-kd", 400, dev=None),
}


@dataclass
class Scoreboard:
    sources: Path
    work: Path
    quick: bool
    # The checkout whose package is measured.
    package: Path = ROOT

    def python(self, *arguments: object, package: Path | None = None) -> str:
        threads = dict.fromkeys(
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"
        )
        environment = {**os.environ, **threads, "PYTHONPATH": str(package or self.package)}
        command = [sys.executable, "-P", *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def wrapup(self, *arguments: object, package: Path | None = None) -> str:
        return self.python("-m", "spacy_wrapup", *arguments, package=package)

    def lines(self, name: str, *splits: str, part: slice = slice(None)) -> Path:
        """A file with some of a corpus's documents."""
        folder = self.work / "corpus" / name
        if not folder.exists():
            source = self.sources / (CORPORA[name].source if name in CORPORA else name)
            self.python("-m", "benchmarks.corpora", name, source, folder, package=ROOT)
        lines = [x for s in splits for x in (folder / f"{s}.jsonl").read_bytes().splitlines(True)]
        path = self.work / f"{name}-{'-'.join(splits)}-{part.start}-{part.stop}.jsonl"
        path.write_bytes(b"".join(lines[part]))
        return path

    def train(self, name: str, keys: Path, model: Path, package: Path | None = None) -> float:
        options = "--schema", ASSETS / name / "schema.yml", "--train", keys, "--output", model
        summary = self.wrapup("train", *options, "--overwrite", package=package)
        return float(re.search(r"Out of fold: .* F1 ([\d.]+)%", summary)[1])

    def extract(self, model: Path, texts: Path, *options: str, package: Path | None = None) -> Path:
        output = self.work / "records.jsonl"
        self.wrapup("extract", model, texts, "-o", output, "--overwrite", *options, package=package)
        return output

    def score(self, name: str, records: Path, keys: Path) -> float:
        options = "--schema", ASSETS / name / "schema.yml", "--json"
        rules = "--normalisation", CORPORA[name].normalisation
        return (
            100 * json.loads(self.wrapup("score", records, keys, *options, *rules))["overall"]["f1"]
        )

    def accuracy(self, name: str) -> Figures:
        corpus, model = CORPORA[name], self.work / name
        keys = self.lines(name, corpus.train, part=slice(corpus.quick if self.quick else None))
        yield f"F1: {name}, out of fold", self.train(name, keys, model)
        if corpus.dev:
            dev = self.lines(name, corpus.dev)
            yield f"F1: {name}, dev", self.score(name, self.extract(model, dev), dev)

    def patterns(self) -> Figures:
        cache, step = self.work / ".wrapup-cache", 9 if self.quick else 3
        options = self.sources, "--means", "--cache", cache, "--step", step
        for line in self.python("-m", "benchmarks.patterns.unseen", *options).splitlines():
            title, figure = line.split("\t")
            yield f"F1: patterns, {title}", float(figure)

    def questions(self) -> Figures:
        """The reader is slow, so the quick form leaves it out."""
        options = "--only", "acquisitions", "--sizes", 0, 25, "--work", self.work.parent
        said = (
            "" if self.quick else self.python("-m", "benchmarks.questions", self.sources, *options)
        )
        for keys, figure in re.findall(r"(\d+ keys): ([\d.]+)", said):
            yield f"F1: questions, acquisitions with {keys}", float(figure)

    def released(self) -> Figures:
        """A pipeline that the first release trained must score as it did."""
        old, model = self.work / FIRST_RELEASE, self.work / "released"
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(old, filter="data")
        name, cut = "acquisitions", 150
        self.train(name, self.lines(name, "all", part=slice(cut)), model, package=old)
        rest = self.lines(name, "all", part=slice(cut, None))
        then = self.score(name, self.extract(model, rest, package=old), rest)
        now = self.score(name, self.extract(model, rest), rest)
        yield "points gained by a released pipeline", now - then

    def speed(self) -> Figures:
        """As ratios to stock `en_core_web_sm`, whose own start-up is left out."""
        for name, splits in (("muc4-flat", ("dev", "test")), ("wlp", ("dev",))):
            texts, model = self.lines(name, *splits), self.work / name
            stock = float(self.python("-c", _PIPE, "en_core_web_sm", texts))
            yield f"speed: nlp.pipe, {name}", stock / float(self.python("-c", _PIPE, model, texts))
            start = _children_seconds()
            self.extract(model, texts)
            yield f"speed: extract with start-up, {name}", stock / (_children_seconds() - start)

    def first_pass(self) -> Figures:
        """The texts with no record also get one sentence with something to report."""
        model, texts = self.work / "muc4-flat", self.lines("muc4-flat", "dev")
        added = " rebels kidnapped and murdered mayor hector ramos yesterday in san miguel."
        altered, lines = self.work / "altered.jsonl", _read(texts)
        more = ({**line, "text": line["text"] + added} for line in lines if not line["records"])
        altered.write_text("".join(json.dumps(line) + "\n" for line in more), encoding="utf-8")
        for name, path in (("muc4-flat", texts), ("with a sentence added", altered)):
            yield f"% of values that survive extract, {name}", self.surviving(model, path)

    def surviving(self, model: Path, texts: Path) -> float:
        """The share of the values that `nlp.pipe` reports."""
        found = _values(map(json.loads, self.python("-c", _LINES, model, texts).splitlines()))
        return 100 * (found & _values(_read(self.extract(model, texts)))).total() / found.total()

    def tables(self, name: str) -> Path:
        """The folder with a corpus's coded tables."""
        folder = self.work / "corpus" / name
        if not folder.exists():
            self.python("-m", "benchmarks.corpora", name, self.sources / name, folder, package=ROOT)
        return folder

    def learn_table(self, name: str, table: Path, *texts: object) -> Path:
        """Train as a new user does, with the schema that `init` drafts."""
        project = self.work / name
        self.wrapup("init", table, *texts, "--output", project, "--overwrite")
        options = "--schema", project / "schema.yml", "--train", table, *texts
        self.wrapup("train", *options, "--output", project / "model", "--overwrite")
        return project / "model"

    def fill_table(self, model: Path, texts: Path) -> Rows:
        output = model.with_name("new.csv")
        self.wrapup("extract", model, texts, "--output", output, "--overwrite")
        return read_rows(output)

    def pdfs(self, name: str, rows: Rows) -> Path:
        """A folder with only these rows' agreements."""
        folder, source = self.work / name, self.tables("kleister-nda") / "pdfs"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for row in rows:
            shutil.copy(source / row["id"], folder)
        return folder

    def osha(self) -> Figures:
        folder, texts = self.tables("osha"), self.work / "osha-texts.csv"
        model, gold = self.learn_table("osha", folder / "train.csv"), read_rows(folder / "dev.csv")
        write_rows(texts, [{"id": row["id"], "text": row["text"]} for row in gold])
        yield from _table_figures("osha, dev", self.fill_table(model, texts), gold)

    def kleister(self) -> Figures:
        rows, table = read_rows(self.tables("kleister-nda") / "train.csv"), self.work / "table.csv"
        gold, predicted = [], []
        for fold in range(1 if self.quick else FOLDS):
            known = [row for n, row in enumerate(rows) if n % FOLDS != fold]
            write_rows(table, known)
            model = self.learn_table("kleister", table, "--texts", self.pdfs("known", known))
            unseen = self.pdfs("unseen", rows[fold::FOLDS])
            gold += rows[fold::FOLDS]
            predicted += self.fill_table(model, unseen)
        yield from _table_figures("kleister-nda, held out", predicted, gold)
        texts = self.work / "agreements.jsonl"
        self.wrapup("convert", unseen, "--output", texts, "--overwrite")
        yield "% of values that survive extract, kleister-nda", self.surviving(model, texts)

    def kleister_speed(self) -> Figures:
        """From the PDFs to the table, as a ratio to stock `en_core_web_sm` on their text."""
        rows = read_rows(self.tables("kleister-nda") / "train.csv")
        pdfs = self.pdfs("timed", rows[: QUICK_PDFS if self.quick else None])
        texts = self.work / "agreements.jsonl"
        self.wrapup("convert", pdfs, "--output", texts, "--overwrite")
        stock = float(self.python("-c", _PIPE, "en_core_web_sm", texts))
        start = _children_seconds()
        self.fill_table(self.work / "kleister" / "model", pdfs)
        yield "speed: extract with start-up, kleister-nda", stock / (_children_seconds() - start)

    def run(self, part: str) -> Figures:
        return self.accuracy(part) if part in CORPORA else getattr(self, part)()


def _table_figures(name: str, predicted: Rows, gold: Rows) -> Figures:
    for column, f1 in table_f1(predicted, gold).items():
        yield f"F1: {name}" if column == OVERALL else f"  {name}: {column}", f1


def _read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _values(lines: Iterable[dict]) -> Counter:
    return Counter(
        (line["id"], slot, value["value"])
        for line in lines
        for record in line["records"]
        for slot, held in record["slots"].items()
        for value in (held if isinstance(held, list) else [held])
    )


def _children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _show(name: str, figure: float, on_main: float | None) -> None:
    beside = "" if on_main is None else f"{on_main:8.2f} {figure - on_main:+8.2f}"
    print(f"{name:54} {figure:8.2f} {beside}", flush=True)


def main() -> None:
    parts = [*CORPORA, "osha", "kleister", "patterns", "questions", "released"]
    # These use the pipelines that the others leave.
    parts += ["first_pass", "speed", "kleister_speed"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--quick", action="store_true", help="train on part of the larger corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--work", type=Path, default=ROOT / "output" / "scoreboard")
    parser.add_argument("--package", type=Path, default=ROOT, help="measure another checkout")
    options = parser.parse_args()
    form = "quick" if options.quick else "full"
    (options.work / form).mkdir(parents=True, exist_ok=True)
    board = Scoreboard(options.corpora, options.work / form, options.quick, options.package)
    recorded = json.loads(RECORDED.read_bytes())
    on_main, figures = recorded[form], {}
    print(f"{form:54} {'here':>8} {'on main':>8} {'change':>8}")
    for part in options.only:
        for name, figure in board.run(part):
            figures[name] = round(figure, 2)
            _show(name, figure, on_main.get(name))
    # Each corpus counts once, whatever its number of figures.
    by_corpus: dict[str, list[str]] = {}
    for name in filter(lambda name: name.startswith("F1"), figures):
        by_corpus.setdefault(name.partition(",")[0], []).append(name)

    def mean(table: dict[str, float]) -> float | None:
        if all(name in table for names in by_corpus.values() for name in names):
            return statistics.mean(statistics.mean(map(table.get, n)) for n in by_corpus.values())
        return None

    if by_corpus:
        _show("mean F1", mean(figures), mean(on_main))
    if options.record:
        # Read again, as other parts may have been run beside this one.
        recorded = json.loads(RECORDED.read_bytes())
        recorded[form] |= figures
        RECORDED.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
