"""The options that commands share, above all those for reading documents.

@reading_options
def train(schema: Path, train: Path, reading: ReadingChoices) -> None:
    [documents] = reading.keys([train], read_schema(schema))
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from spacy_wrapup import lang
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document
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
Base = Annotated[str, typer.Option(help="The spaCy pipeline to build on.")]
Cache = Annotated[
    Path | None, typer.Option(help="Where parses are kept.", show_default="beside the output")
]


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


def notify(message: str) -> None:
    print(f"wrapup: {message}", file=sys.stderr)


def foreign_ids(documents: Iterable[Document]) -> list[str]:
    return [document.id for document in documents if lang.notation().is_foreign(document.text)]


def notify_foreign(ids: Sequence[str], advice: str) -> None:
    if ids:
        notify(f"documents that are not in English: {len(ids):,} ({some(ids)}). {advice}")


class ReadingChoices:
    """The user's choices, with the two ways of reading that take them."""

    def __init__(self, **given: Any) -> None:
        self.options = {name: value for name, value in given.items() if value is not None}
        self.options["notify"] = notify

    @property
    def arguments(self) -> list[tuple[str, Any]]:
        """Each flag that the user gave, with its value."""
        return [
            (option.flag, item)
            for name, option in (_FOR_KEYS | _FOR_ALL).items()
            if (given := self.options.get(name, option.default)) != option.default
            for item in (given if isinstance(given, list) else [given])
        ]

    def documents(self, path: Path, schema: Schema | None = None) -> Iterator[Document]:
        """Every document, streamed. Pass no schema where only the texts are wanted."""
        from spacy_wrapup.formats.reading import read_documents

        return read_documents(path, schema, **self.options)

    def keys(
        self,
        splits: Sequence[Path | Sequence[Path] | None],
        schema: Schema,
        *,
        need_text: bool = True,
    ) -> list[list[Document]]:
        """The gold documents of each split; the others are counted on standard error."""
        from spacy_wrapup.formats.reading import read_keys

        return read_keys(splits, schema, need_text=need_text, **self.options)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that reads keys all the options, in place of its parameter `reading`."""
    return _with_options(command, _FOR_KEYS | _FOR_ALL)


def text_options(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command that reads only texts."""
    return _with_options(command, _FOR_ALL)


def _with_options(command: Callable[..., None], options: dict[str, _Option]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        reading = ReadingChoices(**{name: arguments.pop(name) for name in options})
        command(**arguments, reading=reading)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [p.replace(kind=keyword) for p in own if p.name != "reading"]
    for name, option in options.items():
        declared = typer.Option(option.flag, help=option.help, rich_help_panel="Reading")
        annotation = Annotated[option.type, declared]  # type: ignore[name-defined]
        parameters.append(
            inspect.Parameter(name, keyword, default=option.default, annotation=annotation)
        )
    # Typer reads a command's options from these two.
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
