"""`wrapup extract`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.acceleration.startup import import_libraries_for
from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify, notify_foreign
from spacy_wrapup.errors import WrapupError


@options.for_texts
def extract(
    model: options.Model,
    documents: Annotated[
        list[str],
        typer.Argument(help="Files, folders, URLs of JSON Lines shards, or - for standard input."),
    ],
    output: options.Output = Path("-"),
    threshold: options.Threshold = None,
    first_pass: Annotated[
        bool, typer.Option(help="Do not read texts and passages that look sure to give no values.")
    ] = True,
    n_process: Annotated[
        int, typer.Option(min=-1, help="Processes to use; -1 for one on each core.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(help="Run on the Dask cluster with this scheduler's address.")
    ] = None,
    code: options.Code = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Begin again instead of resuming an unfinished run.")
    ] = False,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Write the records of each document. A stopped run resumes with the same command."""
    import_libraries_for(model, has_users_code=bool(code))
    from spacy_wrapup.running.run import Run

    run = Run(
        model=model,
        sources=documents,
        output=output,
        notify=notify,
        reading=options.as_trained(model, documents, reading),
        code=code or (),
        threshold=threshold,
        first_pass=first_pass,
        n_process=n_process,
        scheduler=scheduler,
        overwrite=overwrite,
        restart=restart,
    )
    totals = run.execute()
    if written := totals.documents - totals.failed:
        skipped = f" ({totals.skipped:,} skipped by the first pass)" if totals.skipped else ""
        place = f", in {output}" if run.error_file else ""
        notify(f"documents: {written:,}{skipped}; records: {totals.records:,}{place}.")
    elif not totals.failed:
        notify(f"{', '.join(documents)}: there are no documents.")
    advice = "They are marked `foreign`: do not trust their records."
    notify_foreign(totals.foreign, advice, totals.language)
    if totals.failed:
        listed = f", listed in {run.error_file}. The first: {totals.first_error}"
        raise WrapupError(
            f"{totals.failed:,} of {totals.documents:,} documents failed"
            + (listed if run.error_file else ".")
        )
