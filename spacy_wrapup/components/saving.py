"""Saving a pipeline, so that nothing is lost if that fails or the folder is the wrong one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy.language import Language

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing


def check_replaceable(folder: Path) -> None:
    """A pipeline replaces its folder whole, so that must be empty or a pipeline itself."""
    is_pipeline = (folder / "config.cfg").is_file() and (folder / "vocab").is_dir()
    if folder.exists() and not is_pipeline and (folder.is_file() or any(folder.iterdir())):
        raise WrapupError(
            f"{folder}: this exists and is not a pipeline, so it will not be replaced. "
            "Name a new folder for the output."
        )


@contextmanager
def saving(nlp: Language, folder: Path) -> Iterator[Path]:
    """Yield the saved pipeline's temporary folder, for more files, then move it into place."""
    check_replaceable(folder)
    with replacing(folder) as temporary:
        nlp.to_disk(temporary)
        yield temporary
