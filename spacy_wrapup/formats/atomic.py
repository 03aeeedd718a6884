"""Writing that never leaves half a result in the place of a whole one."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_wrapup.errors import WrapupError


def check_new(path: str | Path, overwrite: bool) -> None:
    """The one rule for every output: what exists, and is not empty, is replaced only if asked."""
    path = Path(path)
    is_taken = any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size
    if is_taken and not overwrite:
        raise WrapupError(f"{path} exists. Choose another output, or replace it with --overwrite.")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Give a path to write a file or a folder to. It takes the place of `path` only on success.

    Nothing is at the given path yet, and it has the name of `path`. A folder is replaced with
    all that it holds, so make sure first that it is one of ours.
    """
    target = Path(path).resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise WrapupError(f"{path} is not an ordinary file or folder. Choose another output.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Beside the target, as a rename is atomic only within one file system.
        scratch = Path(tempfile.mkdtemp(prefix=".wrapup-", dir=target.parent))
    except OSError as error:
        raise WrapupError(f"Cannot write {path}: {error.strerror}.") from None
    new, old = scratch / target.name, scratch / f"{target.name}.old"
    try:
        yield new
        _flush(new)
        _swap(new, target, old)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise WrapupError(
            f"Cannot write {path}: {error.strerror}. Nothing was replaced; make room and try again."
        ) from None
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)


def _flush(path: Path) -> None:
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())


def _swap(new: Path, target: Path, old: Path) -> None:
    if target.exists():
        if target.is_dir() != new.is_dir():
            kind = "folder" if target.is_dir() else "file"
            raise WrapupError(f"{target} is a {kind}, and was left alone. Choose another output.")
        shutil.copymode(target, new)
        if target.is_dir():
            target.rename(old)
    new.replace(target)
