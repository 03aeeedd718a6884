"""Clocks, and what all parts of the benchmark share."""

import argparse
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import psutil
import spacy
from spacy.language import Language

from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document

# What was measured, its figure, and a remark.
Row = tuple[str, str, str]
PEER = "en_core_web_sm"


class Cost(NamedTuple):
    cpu: float
    wall: float
    # Megabytes resident in the process and its children, ten times a second.
    memory: list[float]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def megabytes(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total / 1e6


def run_python(*arguments: object) -> Cost:
    before, start, memory = os.times(), time.perf_counter(), []
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=log, stderr=log)
        while process.returncode is None:
            memory.append(megabytes(process))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{arguments} failed:\n{log.read()}")
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(cpu, time.perf_counter() - start, memory)


def run_wrapup(*arguments: object) -> Cost:
    return run_python("-m", "spacy_wrapup", *arguments)


class Bench:
    """The pipeline, the texts, and figures that several parts compare with."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.documents = list(read_documents(options.documents))[: options.first]
        self.texts = [document.text for document in self.documents]
        self.file = self.saved("documents", self.documents)
        self.tokens = count_tokens(self.texts)

    def saved(self, name: str, documents: Iterator[Document] | list[Document]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        write_documents(path, documents, overwrite=True)
        return path

    @cached_property
    def nlp(self) -> Language:
        return load_pipeline(self.options.model)

    @cached_property
    def stock_seconds(self) -> float:
        return self.pipe_seconds(spacy.load(PEER))

    def pipe_seconds(self, nlp: Language) -> float:
        nlp(self.texts[0])
        return cpu_seconds(lambda: sum(1 for _ in nlp.pipe(self.texts)))

    def rate(self, name: str, seconds: float) -> Row:
        times = self.stock_seconds / seconds
        return name, f"{self.tokens / seconds:,.0f} tokens/s", f"{times:.2f} times stock"

    def short_texts(self, count: int, words: int) -> Iterator[str]:
        """Passages of the texts, each with a word never seen before, to grow the vocabulary."""
        rng = random.Random(0)
        for _ in range(count):
            passage = rng.choice(self.texts).split()
            start = rng.randrange(max(len(passage) - words, 1))
            new_word = "".join(rng.choices(string.ascii_lowercase, k=9)) + "s"
            yield " ".join([*passage[start : start + words - 1], new_word])


def count_tokens(texts: list[str]) -> int:
    return sum(map(len, spacy.blank("en").pipe(texts)))
