"""The `wrapup` command. Commands import their work late, so that `--help` is quick."""

import sys

import typer

from spacy_wrapup.errors import WrapupError

app = typer.Typer(
    help="Turn documents into linked records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _commands() -> None:
    pass


def main() -> None:
    try:
        app()
    except (WrapupError, OSError) as error:
        print(f"wrapup: {error}", file=sys.stderr)
        sys.exit(1)
