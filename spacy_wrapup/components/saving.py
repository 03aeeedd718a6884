"""Saving a pipeline, so that nothing is lost if that fails or the folder holds the user's work."""

import json
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.language import Language

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing

_CHECKSUMS = "checksums.json"


def check_replaceable(
    folder: Path, overwrite: bool = False, editable: Collection[str] = ()
) -> None:
    """A pipeline replaces its folder whole, so that must be empty, or a pipeline as we left it.

    `editable` are files in it whose changes the caller has read and keeps.
    """
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not ((folder / "config.cfg").is_file() and (folder / "vocab").is_dir()):
        raise WrapupError(
            f"{folder}: this exists and is not a pipeline, so it will not be replaced. "
            "Name a new folder for the output."
        )
    if not (overwrite or _is_as_saved(folder, editable)):
        raise WrapupError(
            f"{folder}: this pipeline has files that were edited or added since it was saved. "
            "Name a new folder for the output, or replace it with --overwrite."
        )


@contextmanager
def saving(
    nlp: Language, folder: Path, overwrite: bool = False, editable: Collection[str] = ()
) -> Iterator[Path]:
    """Yield the saved pipeline's temporary folder, for more files, then move it into place."""
    check_replaceable(folder, overwrite, editable)
    with replacing(folder) as temporary:
        nlp.to_disk(temporary)
        yield temporary
        (temporary / _CHECKSUMS).write_bytes(_checksums(temporary))


def _is_as_saved(folder: Path, editable: Collection[str]) -> bool:
    saved = folder / _CHECKSUMS
    if not saved.is_file():
        return False
    changed = set(saved.read_bytes().splitlines()) ^ set(_checksums(folder).splitlines())
    names = tuple(json.dumps(name).encode() for name in editable)
    return all(line.startswith(names) for line in changed)


def _checksums(folder: Path) -> bytes:
    sums = {
        path.relative_to(folder).as_posix(): zlib.crc32(path.read_bytes())
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file() and path.name != _CHECKSUMS
    }
    return json.dumps(sums, indent=0).encode()
