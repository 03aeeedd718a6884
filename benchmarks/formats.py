"""CPU time and peak memory of each writer and reader: python -m benchmarks.formats [DOCUMENTS]"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

SCHEMA = Schema.from_dict(
    {"records": {"deal": {"slots": {"buyer": "text", "targets": {"many": True}}}}}
)


def documents(count: int) -> Iterator[Document]:
    """Like our output: about 500 characters, and a record of three values with offsets."""
    for number in range(count):
        text = "Norvik bought Altek and Brill. " + f"Story {number} goes on for a while. " * 15
        targets = [Value("Altek", (), 14, 19, 0.8), Value("Brill", (), 24, 29, 0.7)]
        record = Record("r1", "deal", {"buyer": Value("Norvik", (), 0, 6, 0.9), "targets": targets})
        yield Document(f"d{number}", text, [record], reviewed=False)


def measure(step: str, path: Path, count: int) -> str:
    start = time.process_time()
    if step == "write":
        write_documents(path, documents(count), SCHEMA)
    else:
        assert sum(1 for _ in read_documents(path, SCHEMA)) == count
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.suffix:8} {step:5} {time.process_time() - start:6.1f} s {megabytes:6.0f} MB"


def main(count: int, suffixes: list[str]) -> None:
    # A new process for each step, so that each has its own peak.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        for suffix in suffixes:
            for step in ("write",) if suffix == "sqlite" else ("write", "read"):
                path = Path(folder, f"documents.{suffix}")
                print(pool.submit(measure, step, path, count).result(), flush=True)


if __name__ == "__main__":
    count, *suffixes = sys.argv[1:] or ["100000"]
    main(int(count), suffixes or ["jsonl", "csv", "xlsx", "sqlite", "spacy"])
