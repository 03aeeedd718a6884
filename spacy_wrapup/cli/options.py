"""The options that commands share, above all those for reading documents.

@options.for_keys
def train(schema: Path, train: Path, **reading: Any) -> None:
    [documents] = read_keys([train], read_schema(schema), **reading)
"""

import functools
import inspect
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import typer

from spacy_wrapup.cli.notices import notify
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.identifying import base_for, name_of

if TYPE_CHECKING:
    from spacy_wrapup.model.schema import Schema

Output = Annotated[
    Path,
    typer.Option("--output", "-o", help="A .jsonl, .csv, .xlsx, .sqlite or .spacy file, or -."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the output if it exists.")]
Model = Annotated[str, typer.Argument(help="A pipeline's folder or package name.")]
Code = Annotated[
    list[Path] | None, typer.Option(help="A Python file with the pipeline's own components.")
]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="Higher gives fewer and surer values; lower gives more."),
]
BASE = "en_core_web_md"
Base = Annotated[str, typer.Option(help="The spaCy pipeline to build on.")]
SchemaBase = Annotated[
    str | None,
    typer.Option(
        help="The spaCy pipeline to build on.",
        show_default=f"{BASE}, or the like for the schema's language",
    ),
]
Cache = Annotated[
    Path | None, typer.Option(help="Where parses are kept.", show_default="beside the output")
]


def with_base(schema: "Schema", base: str | None) -> tuple["Schema", str]:
    """The schema in the base's language, which its keys are read in; and the base, or the usual."""
    if (base := base or base_for(schema.language)) is None:
        raise WrapupError(
            f"spaCy has no pipeline for {name_of(schema.language)}. Give --base one with a parser."
        )
    meta = Path(base, "meta.json")
    with suppress(OSError, ValueError, LookupError, TypeError):
        return schema.in_language(json.loads(meta.read_bytes())["lang"]), base
    # spaCy's packages are named for their language. Loading any other will tell.
    package = re.fullmatch(r"([a-z]{2,3})_\w+", base)
    return schema.in_language(package[1]) if package and find_spec(base) else schema, base


def cache_for(output: Path, cache: Path | None) -> Path:
    return cache or output.absolute().parent / ".wrapup-cache"


class _Option(NamedTuple):
    flag: str
    type: Any
    help: str
    default: Any = None


# By their names in `formats.options.Options`.
_FOR_KEYS = {
    "texts": _Option(
        "--texts", Path | None, "The texts, where the keys come without them: a folder or a file."
    ),
    "no_row": _Option(
        "--no-row",
        Literal["unread", "nothing"],
        "What a text with no row is: unread, or read with nothing to report.",
        "unread",
    ),
}
_FOR_ALL = {
    "id_column": _Option(
        "--id-column", str | None, "The column of document ids, which joins rows to texts."
    ),
    "text_column": _Option("--text-column", str | None, "The column that holds the texts."),
    "ignore_columns": _Option(
        "--ignore-column", list[str] | None, "A column to leave out. Can be repeated."
    ),
    "encoding": _Option("--encoding", str | None, "Of CSV and text files, if not UTF-8."),
}


def arguments(reading: dict[str, Any], *, with_keys: bool) -> list[Any]:
    """The flags, each before its value, that give these options for reading."""
    return [
        word
        for name, option in (_FOR_KEYS | _FOR_ALL if with_keys else _FOR_ALL).items()
        if (given := reading.get(name, option.default)) != option.default
        for item in (given if isinstance(given, list) else [given])
        for word in (option.flag, item)
    ]


def for_own_output(reading: dict[str, Any]) -> dict[str, Any]:
    """The options describe the user's keys: our output names its columns in the usual way."""
    return {name: reading[name] for name in ("encoding", "notify") if name in reading}


def as_trained(
    model: str, sources: Sequence[str | Path], reading: dict[str, Any]
) -> dict[str, Any]:
    """New texts in a table are likely to have the headings of the one that was learned from."""
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.tables.columns import TABLE_SUFFIXES

    saved = next(Path(model).glob("*/schema.json"), None)
    if not saved or not any(Path(s).suffix.lower() in TABLE_SUFFIXES for s in sources):
        return reading
    layout = read_schema(saved).table
    own = {"id_column": layout.id, "text_column": layout.text}
    return {name: heading for name, heading in own.items() if heading} | reading


def for_keys(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that reads keys all the options, in place of its `**reading`."""
    return _with_options(command, _FOR_KEYS | _FOR_ALL)


def for_texts(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command that reads only texts."""
    return _with_options(command, _FOR_ALL)


def _with_options(command: Callable[..., None], options: dict[str, _Option]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(**{name: item for name, item in given.items() if item is not None}, notify=notify)

    *parameters, _ = inspect.signature(command, eval_str=True).parameters.values()
    for name, option in options.items():
        declared = typer.Option(option.flag, help=option.help, rich_help_panel="Reading")
        annotation = Annotated[option.type, declared]  # type: ignore[name-defined]
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters.append(
            inspect.Parameter(name, keyword, default=option.default, annotation=annotation)
        )
    # Typer reads a command's options from these two.
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
