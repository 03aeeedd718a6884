"""`wrapup review`: correct drafts beside their text."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify
from spacy_wrapup.errors import WrapupError


@options.for_keys
def review(
    documents: Annotated[
        list[Path], typer.Argument(help="Texts to code, or the output of a run to check.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The .jsonl file of confirmed keys. It is continued."),
    ],
    schema: Annotated[Path | None, typer.Option(help="The schema, if not the --model's.")] = None,
    model: Annotated[str | None, typer.Option(help="A pipeline to make the first drafts.")] = None,
    train: Annotated[
        list[Path] | None, typer.Option(help="Earlier keys to learn from too. Can be repeated.")
    ] = None,
    every: Annotated[
        int, typer.Option(min=0, help="Train after so many documents; 0 for only on request.")
    ] = 10,
    order: Annotated[
        Literal["teaching", "doubt", "random", "file"] | None,
        typer.Option(help="What comes next.", show_default="teaching; for a run, doubt"),
    ] = None,
    save_to: Annotated[
        Path | None,
        typer.Option(help="The folder for the newest pipeline.", show_default="OUTPUT-model"),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(help="The pipeline to build on.", show_default="--model, or as in train"),
    ] = None,
    config: Annotated[str, typer.Option(help="default, id3, encoder or a file.")] = "default",
    code: options.Code = None,
    cache: options.Cache = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The page's port.", show_default="any")
    ] = None,
    **reading: Any,
) -> None:
    """Correct draft records on a local web page, while the pipeline learns from you."""
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.review.jobs import Recipe
    from spacy_wrapup.review.serving import Review

    definition, base = options.with_base(read_schema(schema or _schema_in(model)), base or model)
    recipe = Recipe(
        base,
        config,
        tuple(code or ()),
        options.cache_for(output, cache),
        save_to or output.with_name(f"{output.stem}-model"),
    )
    session = Review(
        documents, output, definition, model, train or [], recipe, every, order, port, reading
    ).serve(lambda address: print(f"Open {address}\nPress Ctrl-C to stop.", flush=True))
    changed = sum(work.state == "changed" for work in session.work.values())
    notify(
        f"confirmed documents: {len(session.output.keys):,}, in {output}"
        + (f"; changed but not confirmed: {changed:,}" if changed else "")
        + ". The same command goes on from here."
    )


def _schema_in(model: str | None) -> Path:
    """Found with no need to load the pipeline, which only another process does."""
    if model is None:
        raise WrapupError("Give the schema with --schema, or a pipeline that has it with --model.")
    package = find_spec(model) if model.isidentifier() and not Path(model).exists() else None
    packaged = (
        Path(package.origin).parent.glob("*/*/schema.json") if package and package.origin else ()
    )
    for saved in (*Path(model).glob("*/schema.json"), *packaged):
        return saved
    raise WrapupError(
        f"{model}: this is not a pipeline that `wrapup train` wrote. Give its folder, or leave "
        "out --model and give --schema."
    )
