"""The choices that a user has in how files are read."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from spacy_wrapup.errors import WrapupError


@dataclass(frozen=True, kw_only=True)
class Options:
    # Where the texts are, for keys that come without them.
    texts: str | Path | None = None
    # What a text is that no key speaks of: one that nobody read, or one with nothing to report.
    no_row: Literal["unread", "nothing"] = "unread"
    # In a table, columns; in JSON Lines, fields. Found by their usual names if not given.
    id_column: str | None = None
    text_column: str | None = None
    ignore_columns: Sequence[str] = ()
    # Of CSV and text files with no byte-order mark, if not UTF-8. JSON Lines is always UTF-8.
    encoding: str | None = None
    # Is told of everything that was left out or assumed.
    notify: Callable[[str], None] = warnings.warn
    # If given, is handed the fault of a single document, and reading goes on without that one.
    on_error: Callable[[WrapupError], None] | None = None

    def __post_init__(self) -> None:
        if self.no_row not in ("unread", "nothing"):
            raise WrapupError(f"no_row is 'unread' or 'nothing', not {self.no_row!r}.")
        try:
            "text".encode(self.encoding or "utf-8")
        except LookupError:
            raise WrapupError(
                f"There is no encoding {self.encoding!r}. Try utf-8, cp1250 or mac-roman."
            ) from None

    @contextmanager
    def one_document(self) -> Iterator[None]:
        try:
            yield
        except WrapupError as error:
            if self.on_error is None:
                raise
            self.on_error(error)
