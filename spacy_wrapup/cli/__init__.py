"""The `wrapup` command. Commands import their work late, so that `--help` is quick."""

import io
import sys
import warnings
from importlib import import_module

import typer

from spacy_wrapup.errors import ForeignTextWarning, WrapupError

# Each is the function of that name in the module of that name.
COMMANDS = (
    "init",
    "check",
    "train",
    "bootstrap",
    "extract",
    "score",
    "explain",
    "report",
    "review",
    "convert",
)

app = typer.Typer(
    help="Turn documents into linked records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    app.command()(getattr(import_module(f"{__name__}.{_name}"), _name))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output that is redirected is in a code page, which lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Commands name such documents themselves.
        with warnings.catch_warnings(action="ignore", category=ForeignTextWarning):
            app()
    except (WrapupError, OSError) as error:
        print(f"wrapup: {error}", file=sys.stderr)
        sys.exit(1)
