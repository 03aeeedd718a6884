"""Parses on disk, each of which can be found and read only by someone who has its text."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from spacy_wrapup.errors import WrapupError

_DATABASE = "parses.sqlite"
# Long enough for another process to write its batch.
_SECONDS_TO_WAIT = 60
# These tell git, and backup programs, to pass over the folder.
_MARKERS = {
    ".gitignore": f"/{_DATABASE}*\n/.gitignore\n/CACHEDIR.TAG\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",
}


class ParseCache:
    """A parse's `secret` is a digest of its text and pipeline, and is never stored."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def get(self, secret: bytes) -> bytes | None:
        query = "SELECT parse FROM encrypted WHERE name = ?"
        row = self.database.execute(query, (_name(secret),)).fetchone()
        return row and _cipher(secret, row[0])

    def put(self, secret: bytes, parse: bytes) -> None:
        row = _name(secret), _cipher(secret, parse)
        self.database.execute("INSERT OR REPLACE INTO encrypted VALUES (?, ?)", row)


def _name(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def _cipher(secret: bytes, data: bytes) -> bytes:
    """Encrypts and decrypts, with SHAKE-256 as the stream cipher."""
    stream = hashlib.shake_256(secret).digest(len(data))
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()


@contextmanager
def open_cache(folder: Path | None) -> Iterator[ParseCache]:
    """Every insertion is a transaction, so an interrupt or a second process does no harm."""
    # SQLite takes an empty name for a temporary file.
    path = folder / _DATABASE if folder else ""
    try:
        if folder:
            _make_private(folder)
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT, isolation_level=None)) as database:
            # Version 0.1.0 kept the texts readable, in the table `parses`.
            database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; DROP TABLE IF EXISTS parses;"
                "CREATE TABLE IF NOT EXISTS encrypted (name BLOB PRIMARY KEY, parse BLOB)"
            )
            yield ParseCache(database)
    except sqlite3.Error as error:
        raise WrapupError(
            f"{path or 'A temporary file'}: cannot keep parses there ({error}). "
            "Make room on the disk, or delete the file: it is only a cache."
        ) from None


def _make_private(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _DATABASE).touch(0o600)
        (folder / _DATABASE).chmod(0o600)
        # A folder that also holds the user's files must stay shared, and in their backups.
        is_ours = all(f.name.startswith((_DATABASE, *_MARKERS)) for f in folder.iterdir())
        if is_ours:
            folder.chmod(0o700)
        for name in _MARKERS if is_ours else [".gitignore"]:
            if not (folder / name).exists():
                (folder / name).write_text(_MARKERS[name], encoding="utf-8")
    except OSError as error:
        raise WrapupError(
            f"{folder}: cannot keep parses there ({error.strerror}). "
            "Name a folder of your own with --cache."
        ) from None
