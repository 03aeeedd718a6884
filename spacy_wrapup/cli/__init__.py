"""The `wrapup` command. Commands import their work late, so that `--help` is quick."""

import sys
from importlib import import_module

import typer

from spacy_wrapup.errors import WrapupError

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


@app.callback()
def _commands() -> None:
    pass


def main() -> None:
    try:
        app()
    except (WrapupError, OSError) as error:
        print(f"wrapup: {error}", file=sys.stderr)
        sys.exit(1)
