"""Loading a spaCy pipeline, with a plain message for whatever goes wrong."""

import re
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb
from typing import Any

import spacy
from spacy.language import Language

from spacy_wrapup.acceleration.backend import use_fast_backend
from spacy_wrapup.acceleration.startup import collector_paused
from spacy_wrapup.errors import WrapupError


def load_pipeline(
    name_or_path: str | Path, *, code: Iterable[Path] = (), **options: Any
) -> Language:
    """A pipeline on the fast back end. `code` registers the user's own components."""
    for path in code:
        try:
            spacy.util.import_file("python_code", path)
        except Exception as error:
            raise WrapupError(
                f"{path}: this cannot be run as Python ({type(error).__name__}: {error})."
            ) from error
    name = str(name_or_path)
    # spaCy would import any installed package of that name, even with such a folder at hand.
    is_folder = not (name.startswith("blank:") or name in spacy.util.get_installed_models())
    if is_folder:
        _check_folder(name)
    try:
        with collector_paused():
            nlp = spacy.load(Path(name) if is_folder else name, **options)
    except WrapupError:
        raise
    except Exception as error:
        raise WrapupError(f"{name}: {_why_not_loaded(error)}") from error
    return use_fast_backend(nlp)


def _check_folder(name: str) -> None:
    if Path(name, "config.cfg").is_file():
        return
    if Path(name).exists():
        raise WrapupError(
            f"{name}: this is not a pipeline, as it holds no config.cfg. Give the folder that "
            "`wrapup train` or `wrapup bootstrap` wrote, or the name of an installed pipeline."
        )
    if re.fullmatch(r"[a-z]{2,3}_(core|ent|dep)_[a-z]+_[a-z]+", name):
        raise WrapupError(
            f"The pipeline {name} is not installed. Install it with: "
            f"python -m spacy download {name}"
        )
    raise WrapupError(f"{name}: there is no such pipeline folder or installed pipeline.")


def _why_not_loaded(error: Exception) -> str:
    reason = str(error).strip().partition("\n")[0]
    frames = (frame.f_code.co_name for frame, _ in walk_tb(error.__traceback__))
    # A compiled library that is missing, such as libomp, is an OSError during an import.
    if isinstance(error, ImportError) or "<module>" in frames:
        return (
            f"this pipeline needs a library that cannot be loaded ({reason}). "
            "Install that library: the pipeline itself needs no repair."
        )
    if isinstance(error, PermissionError | MemoryError):
        return f"this pipeline cannot be read ({reason or 'there is too little memory'})."
    # spaCy's codes for a component and for a function that nothing has registered.
    if reason.startswith(("[E002]", "[E893]")):
        return (
            f"this pipeline needs code that is not loaded ({reason.partition('. ')[0]}). "
            "Install its package, or give its Python file with --code."
        )
    return (
        f"this pipeline is damaged ({type(error).__name__}: {reason}). "
        "Restore it from a copy, or train again."
    )
