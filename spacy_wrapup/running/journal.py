"""The finished batches of a run, kept beside its output until the output is whole.

The first line has the run's settings, and each other line a batch. A kill can cut short only the
last one, and that batch is done again.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.records import Document, Record
from spacy_wrapup.running.extractor import Batch, Outcome, batch_digest

_DOCUMENT_FIELDS = ("id", "text", "records", "date", "meta", "reviewed", "pages")


class Journal:
    def __init__(self, file: BinaryIO, path: Path, settings: dict[str, Any]) -> None:
        self._file, self._path = file, path
        file.seek(0)
        if first := file.readline():
            self._check(first, settings)
        else:
            self._append(settings)
        self._start = file.tell()

    def add(self, outcome: Outcome) -> Outcome:
        self._append([outcome.digest, [d.to_dict() for d in outcome.results], outcome.failures])
        return outcome

    def outcomes(self) -> Iterator[Outcome]:
        """Read from the file, which loses a last line that is cut short or damaged."""
        whole = self._file.seek(self._start)
        for line in self._file:
            try:
                digest, results, failures = json.loads(line[: line.index(b"\n")])
            except ValueError:
                break
            whole += len(line)
            yield Outcome(digest, list(map(_document, results)), failures)
        self._file.truncate(whole)
        self._file.seek(whole)

    def pass_finished(self, batches: Iterator[Batch]) -> int:
        """Read past the batches that are done, which must be as they were, and count documents."""
        done = 0
        for outcome in self.outcomes():
            batch = next(batches, [])
            if (batch_digest(batch), len(batch)) != (outcome.digest, outcome.size):
                raise self._changed(["input"])
            done += outcome.size
        return done

    def _append(self, data: object) -> None:
        self._file.write(json.dumps(data).encode() + b"\n")
        self._file.flush()

    def _check(self, first: bytes, settings: dict[str, Any]) -> None:
        try:
            before = dict(json.loads(first))
        except (ValueError, TypeError):
            raise WrapupError(
                f"{self._path} is damaged, or from another version. Add --restart to begin again."
            ) from None
        if changed := [name for name in settings if settings[name] != before.get(name)]:
            raise self._changed(changed)

    def _changed(self, names: Iterable[str]) -> WrapupError:
        return WrapupError(
            f"{self._path} holds an unfinished run, but the {' and the '.join(names)} changed "
            "since. Undo the change to resume it, or add --restart to begin again."
        )


@contextmanager
def open_journal(path: Path, settings: dict[str, Any], *, restart: bool) -> Iterator[Journal]:
    """The journal of a run with these settings. It stays only if the run stops with work done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_needed = True
    try:
        with path.open("a+b") as file:
            _lock(file, path)
            if restart or not _has_batches(file):
                file.truncate(0)
            try:
                yield Journal(file, path, settings)
            except BaseException:
                is_needed = _has_batches(file)
                raise
            is_needed = False
    finally:
        if not is_needed:
            path.unlink()


def _has_batches(file: BinaryIO) -> bool:
    file.seek(0)
    return bool(file.readline() and file.read(1))


def _lock(file: BinaryIO, path: Path) -> None:
    """The lock lasts until this process ends, however it ends."""
    file.seek(0)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise WrapupError(f"{path}: another run is writing to the same output.") from None


def _document(data: dict[str, Any]) -> Document:
    fields = {name: data.pop(name) for name in _DOCUMENT_FIELDS if name in data}
    if "records" in fields:
        fields["records"] = [Record.from_dict(record) for record in fields["records"]]
    fields["pages"] = tuple(fields.get("pages", ()))
    return Document(**fields, extra=data)
