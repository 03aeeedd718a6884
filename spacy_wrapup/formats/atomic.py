"""Writing that never leaves half a result in the place of a whole one."""

import errno
import glob
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from spacy_wrapup.errors import WrapupError


def check_new(path: str | Path, overwrite: bool) -> None:
    """The one rule for every output: what exists, and is not empty, is replaced only if asked."""
    if not (overwrite or is_empty(Path(path))):
        raise WrapupError(f"{path} exists. Choose another output, or replace it with --overwrite.")


def is_empty(path: Path) -> bool:
    """Hidden files in a folder, such as .gitignore, do not count: no output replaces them."""
    return not (any(path.glob("[!.]*")) if path.is_dir() else path.exists() and path.stat().st_size)


@contextmanager
def replacing(path: str | Path, obsolete: Collection[str] = ()) -> Iterator[Path]:
    """Give a path to write a file or a folder to. It takes the place of `path` only on success.

    Nothing is at the given path yet, and it has the name of `path`. A folder that exists loses
    only the files that are written anew, and those that `obsolete` names.
    """
    target = Path(path).resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise WrapupError(f"{path} is not an ordinary file or folder. Choose another output.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Near the target, as a rename is atomic only within one file system.
        home = target if target.is_dir() else target.parent
        scratch = Path(tempfile.mkdtemp(prefix=_scratch_prefix(target), dir=home))
    except OSError as error:
        raise WrapupError(f"Cannot write {path}: {error.strerror}.") from None
    new = scratch / target.name
    try:
        yield new
        _put_in_place(new, target, obsolete)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise WrapupError(
            f"Cannot write {path}: {error.strerror}. Nothing was replaced; make room and try again."
        ) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def clear_leftovers(path: Path) -> None:
    """Remove what a killed writer of this file left. No other may be at work on it."""
    target = path.resolve()
    for scratch in target.parent.glob(glob.escape(_scratch_prefix(target)) + "*"):
        shutil.rmtree(scratch, ignore_errors=True)


def names_in(folder: Path) -> list[str]:
    """The files at any depth, by their paths within the folder."""
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _scratch_prefix(target: Path) -> str:
    # Cut short, as the target's own name may be as long as a name can be.
    return f".{target.name[:50]}.wrapup-"


def _put_in_place(new: Path, target: Path, obsolete: Collection[str]) -> None:
    for name in names_in(new) if new.is_dir() else [""]:
        with (new / name).open("r+b") as stream:
            os.fsync(stream.fileno())
    if target.exists() and target.is_dir() != new.is_dir():
        kind = "folder" if target.is_dir() else "file"
        raise WrapupError(f"{target} is a {kind}, and was left alone. Choose another output.")
    if target.is_dir():
        _exchange_files(new, target, obsolete)
        return
    if target.exists():
        shutil.copymode(target, new)
    new.replace(target)


def _exchange_files(new: Path, target: Path, obsolete: Collection[str]) -> None:
    """All the old files leave before a new one comes, so the folder never holds a mixture."""
    names = names_in(new)
    # Apart from the new files, so that it outlives them if the old ones cannot be moved back.
    old = Path(tempfile.mkdtemp(prefix=".replaced-", dir=target))
    leaving = [name for name in sorted({*names, *obsolete}) if (target / name).is_file()]
    moves = [(target / name, old / name) for name in leaving]
    moves += [(new / name, target / name) for name in names]
    with ExitStack() as undo:
        undo.callback(lambda: None if names_in(old) else shutil.rmtree(old))
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, destination, source)
            source.replace(destination)
        undo.pop_all()
    shutil.rmtree(old, ignore_errors=True)
    for name in leaving:
        # This stops at the first folder that still holds something.
        with suppress(OSError):
            os.removedirs((target / name).parent)


def _move_back(destination: Path, source: Path) -> None:
    if not source.exists():
        destination.rename(source)
