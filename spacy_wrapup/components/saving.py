"""Saving a pipeline, so that nothing is lost if that fails or the folder holds the user's work."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.language import Language

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import check_new, is_empty, names_in, replacing

# Lists the pipeline's own files, so that the next one can tell them from the user's.
_INVENTORY = "wrapup_files.json"
# Pipelines of the first release list theirs as the keys of this.
_FIRST_INVENTORY = "checksums.json"


def check_replaceable(folder: Path, overwrite: bool = False) -> None:
    """Refuse now, before any work is done, what `saving` would refuse."""
    is_pipeline = (folder / "config.cfg").is_file() and (folder / "vocab").is_dir()
    if folder.is_file() or not (is_pipeline or is_empty(folder)):
        raise WrapupError(
            f"{folder}: this exists and is not a pipeline, so it will not be replaced. "
            "Name a new folder for the output."
        )
    check_new(folder, overwrite)


@contextmanager
def saving(nlp: Language, folder: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield the saved pipeline's temporary folder, for more files, then move it into place."""
    check_replaceable(folder, overwrite)
    with replacing(folder, obsolete=_own_files(folder)) as temporary:
        nlp.to_disk(temporary)
        yield temporary
        inventory = json.dumps(names_in(temporary), indent=0)
        (temporary / _INVENTORY).write_text(inventory, encoding="utf-8")


def _own_files(folder: Path) -> list[str]:
    """With no list that can be read, there are none: an old file too many does no harm."""
    for inventory in (_INVENTORY, _FIRST_INVENTORY):
        try:
            names = [*json.loads((folder / inventory).read_bytes()), inventory]
            return [n for n in names if folder.resolve() in (folder / n).resolve().parents]
        except (OSError, ValueError, TypeError):
            continue
    return []
