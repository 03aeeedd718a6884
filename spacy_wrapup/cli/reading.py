"""The options for reading and writing documents, which every command shares.

@reading_options
def train(schema: Path, train: Path, reading: Reading) -> None:
    [documents] = reading.keys([train], read_schema(schema))
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema

Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the output even if it may hold corrections.")
]


def _option(flag: str, help: str, **settings: Any) -> Any:
    return typer.Option(flag, help=help, rich_help_panel="Reading", **settings)


# The fields of `formats.options.Options`: each one's type, default and option.
_FOR_KEYS = {
    "texts": (
        Path | None,
        None,
        _option("--texts", "The texts, where the keys come without them: a folder or a file."),
    ),
    "no_row": (
        Literal["unread", "nothing"],
        "unread",
        _option("--no-row", "What a text with no row is: unread, or has nothing to report."),
    ),
}
_FOR_ALL = {
    "id_column": (
        str | None,
        None,
        _option("--id-column", "The column of document ids, which joins rows to texts."),
    ),
    "text_column": (str | None, None, _option("--text-column", "The column that holds the texts.")),
    "ignore_columns": (
        list[str] | None,
        None,
        _option("--ignore-column", "A column to leave out. Can be repeated."),
    ),
    "encoding": (
        str | None,
        None,
        _option("--encoding", "Of CSV and text files that are not Unicode (default cp1252)."),
    ),
}


def notify(message: str) -> None:
    print(f"wrapup: {message}", file=sys.stderr)


class Reading:
    """The user's choices, with the two ways of reading that take them."""

    def __init__(self, **given: Any) -> None:
        self.options = {name: v for name, v in given.items() if v is not None} | {"notify": notify}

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


def _with_options(command: Callable[..., None], options: dict[str, Any]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        reading = Reading(**{name: arguments.pop(name) for name in options})
        command(**arguments, reading=reading)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [p.replace(kind=keyword) for p in own if p.name != "reading"] + [
        inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, option])
        for name, (kind, default, option) in options.items()
    ]
    # Typer reads a command's options from these two.
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
