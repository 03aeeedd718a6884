"""Parsing a corpus once: later runs on the same texts read the parses from a cache."""

import hashlib
import inspect
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_wrapup.acceleration.backend import annotate, in_batches
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.progress import track
from spacy_wrapup.workers import map_in_order

# Raise this when `wrapup_clean` starts to give other results, so that old parses are not used.
PARSE_VERSION = 1


def parse(
    nlp: Language,
    texts: Sequence[str],
    *,
    cache: Path | None,
    n_process: int = 1,
    scheduler: str | None = None,
) -> list[Doc]:
    """Each text after the pipeline's enabled components. `cache` is a folder.

    Our own components at the pipeline's end are quick, so they run anew each time, and training
    and bootstrapping share their parses.
    """
    ours = _our_last_components(nlp)
    stored = [name for name in nlp.pipe_names if name not in ours]
    identity = _identity(nlp, stored) if cache else b""
    keys = {text: _digest([identity, text.encode()]) for text in texts}
    with _database(cache) as database:
        missing = [text for text, key in keys.items() if _stored_parse(database, key) is None]
        if missing:
            batches = list(in_batches(missing, len))
            results = map_in_order(
                partial(_parse_batch, nlp, ours),
                batches,
                n_process=n_process if len(batches) > 1 else 1,
                scheduler=scheduler,
            )
            parses = track(chain.from_iterable(results), "Parsing", len(missing))
            for data, text in zip(parses, missing, strict=True):
                database.execute("INSERT OR REPLACE INTO parses VALUES (?, ?)", (keys[text], data))
        docs = (_restore(nlp, _stored_parse(database, keys[text])) for text in texts)
        return list(track(nlp.pipe(docs, disable=stored), "Reading parses", len(texts)))


def _our_last_components(nlp: Language) -> list[str]:
    names = []
    for name in reversed(nlp.pipe_names):
        if not nlp.pipe_factories[name].startswith("wrapup_"):
            break
        names.append(name)
    return names


def _parse_batch(nlp: Language, left_out: list[str], texts: list[str]) -> list[bytes]:
    docs = annotate(nlp, [nlp.make_doc(text) for text in texts], disable=left_out)
    return [DocBin(store_user_data=True, docs=[doc]).to_bytes() for doc in docs]


def _restore(nlp: Language, data: Any) -> Doc:
    return next(DocBin().from_bytes(data).get_docs(nlp.vocab))


@contextmanager
def _database(cache: Path | None) -> Iterator[sqlite3.Connection]:
    """Every insertion is a transaction, so an interrupt or a second process does no harm."""
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
    # SQLite takes an empty name for a temporary file.
    path = cache / "parses.sqlite" if cache else ""
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, doc BLOB)")
            yield database
    except sqlite3.Error as error:
        raise WrapupError(
            f"{path or 'A temporary file'}: cannot keep parses there ({error}). "
            "Make room on the disk, or delete the file: it is only a cache."
        ) from None


def _stored_parse(database: sqlite3.Connection, key: bytes) -> bytes | None:
    row = database.execute("SELECT doc FROM parses WHERE key = ?", (key,)).fetchone()
    return row and row[0]


def _identity(nlp: Language, names: list[str]) -> bytes:
    """A digest of all that determines a parse, and of nothing that use of the pipeline changes."""
    if "wrapup_svo" not in map(nlp.pipe_factories.get, nlp.pipe_names):
        # Without it, `wrapup_clean` does nothing.
        names = [name for name in names if nlp.pipe_factories[name] != "wrapup_clean"]
    versions = PARSE_VERSION, version("spacy-wrapup"), spacy.__version__, nlp.lang
    settings = [(name, nlp.get_pipe_config(name)) for name in names]
    parts = [nlp.tokenizer, *map(nlp.get_pipe, names)]
    return _digest(
        [
            repr((versions, settings)).encode(),
            nlp.vocab.vectors.data.tobytes(),
            nlp.vocab.lookups.to_bytes(),
            *(part.to_bytes(exclude=["vocab"]) for part in parts if hasattr(part, "to_bytes")),
            *map(_users_code, parts),
        ]
    )


def _users_code(part: Any) -> bytes:
    """The file that defines a tokenizer or component whose version we cannot otherwise know."""
    function = part if inspect.isfunction(part) else type(part).__call__
    if not inspect.isfunction(function) or function.__module__.startswith(
        ("spacy.", "spacy_wrapup.")
    ):
        return b""
    source = Path(function.__code__.co_filename)
    return source.read_bytes() if source.is_file() else function.__code__.co_code


def _digest(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
