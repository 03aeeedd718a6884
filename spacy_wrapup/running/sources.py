"""A run's input as one stream: local files and folders, standard input, and shards by URL."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.ids import DistinctIds
from spacy_wrapup.formats.documents.jsonl import JSONL_SUFFIXES, lines_of
from spacy_wrapup.formats.reading import read_documents, read_lines
from spacy_wrapup.model.records import Document
from spacy_wrapup.running.extractor import Unreadable


def read_sources(sources: Sequence[str], **options: Any) -> Iterator[Document | Unreadable]:
    """Every document in order, and in its place the reason for each that cannot be read."""
    faults: list[Unreadable] = []
    options["on_error"] = lambda error: faults.append(Unreadable(str(error)))
    distinct = DistinctIds(options["notify"])
    for name, documents in _parts(sources, options):
        for document in distinct.of(documents, name):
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
            count += sum(1 for _ in lines_of(file))
    return count


def _is_url(source: str) -> bool:
    return "://" in source


def _parts(
    sources: Sequence[str], options: dict[str, Any]
) -> Iterator[tuple[str, Iterator[Document]]]:
    """Each file, folder or shard, with its documents."""
    for source in sources:
        if _is_url(source):
            yield from ((shard.full_name, _read_shard(shard, options)) for shard in _shards(source))
        else:
            yield source, read_documents(source, **options)


def _shards(url: str) -> Sequence[Any]:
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
    return shards


def _read_shard(shard: Any, options: dict[str, Any]) -> Iterator[Document]:
    try:
        if shard.compression == "zip":
            with shard.fs.open(shard.path) as file:
                # fsspec would read the first and say nothing of the rest.
                if len(ZipFile(file).namelist()) > 1:
                    raise WrapupError(f"{shard.full_name}: this holds several files. Unpack it.")
        with shard as stream:
            yield from read_lines(stream, shard.full_name, **options)
    except WrapupError:
        raise
    except Exception as error:
        # Each store and each kind of compression has errors of its own.
        raise WrapupError(
            f"{shard.full_name}: this cannot be read ({error}). If it is damaged, replace it."
        ) from None
