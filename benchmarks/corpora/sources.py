"""What the converters share."""

import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_wrapup.model.records import Document

ASSETS = Path(__file__).parents[2] / "assets"

# The documents of each file to write, by its path without a suffix.
Splits = dict[str, list[Document]]


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)
