"""The finished batches of a run, kept beside its output until the output is whole."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.running.extractor import Batch, Outcome, batch_digest

_COLUMNS = ", ".join(Outcome._fields)


class Journal:
    """Each batch is one transaction, so a kill at any moment neither loses nor repeats one."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path

    def add(self, outcome: Outcome) -> None:
        marks = ", ".join("?" * len(outcome))
        self._database.execute(f"INSERT INTO batches VALUES ({marks})", outcome)

    def outcomes(self) -> Iterator[Outcome]:
        rows = self._database.execute(f"SELECT {_COLUMNS} FROM batches ORDER BY rowid")
        return (Outcome(*row) for row in rows)

    def documents_done(self) -> int:
        return int(self._database.execute("SELECT TOTAL(documents) FROM batches").fetchone()[0])

    def pass_finished(self, batches: Iterator[Batch]) -> None:
        """Read past the batches that are done, which must be as they were."""
        for outcome in self.outcomes():
            batch = next(batches, [])
            if (batch_digest(batch), len(batch)) != (outcome.digest, outcome.documents):
                raise _changed(self._path, ["input"])


@contextmanager
def open_journal(path: Path, settings: dict[str, object], *, restart: bool) -> Iterator[Journal]:
    """The journal of a run with these settings. It stays only if the run stops with work done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            _prepare(database, path, settings, restart)
            journal = Journal(database, path)
            try:
                yield journal
            except BaseException:
                if not journal.documents_done():
                    _remove(database, path)
                raise
            _remove(database, path)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise WrapupError(f"{path}: another run is writing to the same output.") from None
        raise WrapupError(
            f"{path}: cannot keep the run's progress there ({error}). If the disk is full, make "
            "room and run the same command to resume; if the file is damaged, delete it."
        ) from None


def _prepare(
    database: sqlite3.Connection, path: Path, settings: dict[str, object], restart: bool
) -> None:
    # The lock lasts until this process ends, however it ends.
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.execute("BEGIN EXCLUSIVE")
    database.execute("CREATE TABLE IF NOT EXISTS settings (name PRIMARY KEY, value)")
    database.execute(f"CREATE TABLE IF NOT EXISTS batches ({_COLUMNS})")
    if restart:
        database.execute("DELETE FROM batches")
    now = {name: json.dumps(value) for name, value in settings.items()}
    if database.execute("SELECT 1 FROM batches LIMIT 1").fetchone():
        before = dict(database.execute("SELECT name, value FROM settings"))
        if changed := [name for name in now if now[name] != before.get(name)]:
            raise _changed(path, changed)
    database.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", now.items())
    database.execute("COMMIT")


def _remove(database: sqlite3.Connection, path: Path) -> None:
    database.close()
    path.unlink()


def _changed(path: Path, names: Iterable[str]) -> WrapupError:
    return WrapupError(
        f"{path} holds an unfinished run, but the {' and the '.join(names)} changed since. "
        "Undo the change to resume it, or add --restart to begin again."
    )
