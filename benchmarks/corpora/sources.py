"""What the converters share."""

import csv
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_wrapup.model import limits
from spacy_wrapup.model.records import Document

ASSETS = Path(__file__).parents[2] / "assets"

# The documents of each file to write, by its path without a suffix.
Splits = dict[str, list[Document]]


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def read_rows(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(limits.LINE_BYTES)  # A cell may hold a whole text.
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
