"""A run's input as one stream: local files and folders, standard input, and shards by URL."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES
from spacy_wrapup.formats.reading import read_documents, read_lines
from spacy_wrapup.model.records import Document
from spacy_wrapup.running.extractor import Unreadable


def read_sources(sources: Sequence[str], **options: Any) -> Iterator[Document | Unreadable]:
    """Every document in order, and in its place the reason for each that cannot be read."""
    faults: list[Unreadable] = []
    options["on_error"] = lambda error: faults.append(Unreadable(str(error)))
    for source in sources:
        read = _read_shards if _is_url(source) else read_documents
        for document in read(source, **options):
            yield from faults
            faults.clear()
            yield document
    yield from faults


def check_sources(sources: Sequence[str], written: Sequence[Path]) -> None:
    """Refuse at the start what would stop the run midway, or lose an input."""
    for source in sources:
        if source == "-" or _is_url(source):
            continue
        if not Path(source).exists():
            raise WrapupError(f"{source}: there is no such file or folder.")
        if any(path.exists() and path.samefile(source) for path in written):
            raise WrapupError(f"{source} is both read and written. Choose another output.")


def count_documents(sources: Sequence[str]) -> int | None:
    """For the progress bar, where it is quick to tell."""
    paths = list(map(Path, sources))
    if not all(path.suffix.lower() in JSONL_SUFFIXES and path.is_file() for path in paths):
        return None
    count = 0
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                count += block.count(b"\n")
    return count


def _is_url(source: str) -> bool:
    return "://" in source


def _read_shards(url: str, **options: Any) -> Iterator[Document]:
    """The JSON Lines files that the URL matches, in order of name. They may be compressed."""
    try:
        import fsspec

        shards = fsspec.open_files(url, "rb", compression="infer")
    except (ImportError, ValueError) as error:
        raise WrapupError(
            f"{url}: {error}. Reading a URL takes the `dask` extra, and fsspec's package for "
            "that kind of store."
        ) from None
    if not shards:
        raise WrapupError(f"{url}: no file matches.")
    for shard in shards:
        try:
            with shard as stream:
                yield from read_lines(stream, shard.full_name, **options)
        except (OSError, EOFError, zlib.error) as error:
            raise WrapupError(f"{shard.full_name}: this cannot be read ({error}).") from None
