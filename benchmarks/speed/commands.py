"""Parts that run whole commands, each in a new process."""

import json
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import yaml

from benchmarks.speed.library import bert_seconds
from benchmarks.speed.measuring import Bench, Cost, Row, cpu_seconds, run_python, run_wrapup
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document

IMPORTING = """
import time, spacy
start = time.process_time()
import spacy_wrapup.components.factories
open({path!r}, "w").write(str(time.process_time() - start))
"""


def _extract(bench: Bench, model: str, documents: Path, *options: object) -> Cost:
    output = bench.scratch / "records.jsonl"
    return run_wrapup("extract", model, documents, "--output", output, "--overwrite", *options)


@cache
def _start_up(bench: Bench, model: str) -> Cost:
    """The cost of a run on one sentence: importing, and loading the pipeline."""
    one = bench.saved("one", [Document("1", next(bench.short_texts(1, words=20)))])
    return _extract(bench, model, one, "--no-first-pass")


def extract(bench: Bench) -> Iterator[Row]:
    """`wrapup extract` against stock spaCy and a bare BERT-base forward pass."""
    model, encoder = bench.options.model, bench.options.encoder_model
    runs = {
        "wrapup extract --no-first-pass": (model, "--no-first-pass"),
        "wrapup extract": (model,),
    }
    if encoder:
        runs["wrapup extract, encoder pipeline"] = (encoder,)
    start_up = _start_up(bench, model)
    yield "wrapup extract, start-up", f"{start_up.cpu:.1f} s", f"{max(start_up.memory):,.0f} MB"
    seconds = {}
    for name, (pipeline, *options) in runs.items():
        whole = _extract(bench, pipeline, bench.file, *options).cpu
        seconds[name] = whole - _start_up(bench, pipeline).cpu
        _, rate, remark = bench.rate(name, seconds[name])
        yield name, rate, f"{remark}; {bench.stock_seconds / whole:.2f} with start-up"
        with (bench.scratch / "records.jsonl").open(encoding="utf-8") as lines:
            if skipped := sum("skipped" in json.loads(line) for line in lines):
                yield "  skipped by the first pass", f"{skipped} documents", ""
    if find_spec("transformers") is None:
        yield "bare BERT-base forward pass", "not run", "needs the `encoder` extra"
        return
    bert = bert_seconds(bench)
    yield bench.rate("bare BERT-base forward pass", bert)
    for name, spent in seconds.items():
        yield f"{name} against BERT-base", f"{bert / spent:.1f} times", ""


def processes(bench: Bench) -> Iterator[Row]:
    """Two processes against one, by the wall clock: this needs two idle cores."""
    model = bench.options.model
    documents = bench.saved("twice", bench.documents * 2)
    one, two = (_extract(bench, model, documents, "--n-process", n).wall for n in (1, 2))
    start_up = _start_up(bench, model).wall
    ratio = (one - start_up) / (two - start_up)
    yield "two processes against one", f"{ratio:.2f} times", f"{one / two:.2f} with start-up"


def start(bench: Bench) -> Iterator[Row]:
    """`wrapup --help`, and importing our entry points."""
    yield "wrapup --help", f"{min(run_wrapup('--help').cpu for _ in range(3)):.2f} s", ""
    path = bench.scratch / "seconds"
    run_python("-c", IMPORTING.format(path=str(path)))
    yield "importing our entry points, over spaCy", f"{float(path.read_text()):.3f} s", ""


def memory(bench: Bench) -> Iterator[Row]:
    """Resident memory in a run over --count short documents, each with a new word."""
    texts = bench.short_texts(bench.options.count, words=12)
    documents = bench.saved("many", (Document(str(n), text) for n, text in enumerate(texts)))
    cost = _extract(bench, bench.options.model, documents, "--no-first-pass")
    samples = cost.memory
    early, late = max(samples[: len(samples) // 4]), max(samples[-len(samples) // 4 :])
    yield (
        f"wrapup extract, {bench.options.count:,} documents of 12 words",
        f"{early:,.0f} MB, then {late:,.0f} MB",
        f"peaks of the first and last quarter; {cost.cpu:.0f} s",
    )


def interfaces(bench: Bench) -> Iterator[Row]:
    """Each reader and writer and the other commands. The documents must have answer keys."""
    schema, schema_file = _schema(bench)
    keys = list(read_documents(bench.file, schema))
    for suffix in (".jsonl", ".csv", ".xlsx", ".spacy", ".sqlite"):
        path = bench.scratch / f"written{suffix}"
        steps = {"write": partial(write_documents, path, keys, schema, overwrite=True)}
        if suffix != ".sqlite":
            steps["read"] = lambda path=path: list(read_documents(path, schema))
        for verb, step in steps.items():
            # The first call pays for imports.
            seconds = min(cpu_seconds(step) for _ in range(2))
            yield f"{verb} {suffix}", f"{len(keys) / seconds:,.0f} documents/s", ""
    model, out = bench.options.model, bench.scratch
    records = out / "extracted.jsonl"
    commands = [
        ("extract", model, bench.file, "--output", records),
        ("init", bench.file, "--output", out / "drafted"),
        ("check", "--schema", schema_file, "--train", bench.file),
        ("convert", bench.file, "--schema", schema_file, "--output", out / "converted.xlsx"),
        ("score", "--schema", schema_file, records, bench.file),
        ("explain", model, bench.saved("first", bench.documents[:1])),
        ("report", records, "--model", model, "--gold", bench.file, "--output", out / "page.html"),
    ]
    if seeds := bench.options.seeds:
        commands.append(
            ("bootstrap", "--seeds", seeds, "--corpus", bench.file, "--output", out / "patterns")
        )
    for command in commands:
        yield _whole(f"wrapup {command[0]}", run_wrapup(*command))


def training(bench: Bench) -> Iterator[Row]:
    """`wrapup train` on --train, and again with the parses cached."""
    _, schema_file = _schema(bench)
    for name, output in (("wrapup train", "first"), ("wrapup train, parses cached", "second")):
        cost = run_wrapup(
            *("train", "--schema", schema_file, "--train", bench.options.train),
            *("--output", bench.scratch / output, "--cache", bench.scratch / "cache"),
        )
        yield _whole(name, cost)


def _schema(bench: Bench) -> tuple:
    schema = bench.nlp.get_pipe("wrapup_discourse").schema
    path = bench.scratch / "schema.yml"
    path.write_text(yaml.safe_dump(schema.to_dict(), sort_keys=False), encoding="utf-8")
    return schema, path


def _whole(name: str, cost: Cost) -> Row:
    return name, f"{cost.cpu:.1f} s", f"{cost.wall:.1f} s by the clock; {max(cost.memory):,.0f} MB"
