"""`wrapup report`: documents, records and scores on one web page."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify
from spacy_wrapup.errors import WrapupError


@options.for_keys
def report(
    records: Annotated[Path, typer.Argument(help="The output of `wrapup extract`, or any keys.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file.")] = Path(
        "report.html"
    ),
    schema: Annotated[Path | None, typer.Option(help="The schema, if there is no --model.")] = None,
    model: Annotated[
        str | None, typer.Option(help="The pipeline that made the records, to show its reasons.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="Answer keys, to show scores and errors.")
    ] = None,
    reasons: Annotated[int, typer.Option(min=0, help="How many documents get reasons.")] = 200,
    megabytes: Annotated[
        float, typer.Option(min=0, help="Add no more documents once the page is this large.")
    ] = 50,
    threshold: options.Threshold = None,
    code: options.Code = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Write a web page that shows each document beside its records, with reasons and scores."""
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.formats.atomic import check_new
    from spacy_wrapup.formats.reading import read_documents
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.scored_gold import read_scored
    from spacy_wrapup.report.inquiry import schema_of
    from spacy_wrapup.report.page import Report

    check_new(output, overwrite)
    nlp = load_pipeline(model, code=code or ()) if model else None
    definition = read_schema(schema) if schema else schema_of(nlp) if nlp else None
    if definition is None:
        raise WrapupError("Give the schema with --schema, or a pipeline that has it with --model.")
    answers = options.for_own_output(reading) if gold else reading
    page = Report(definition, records.name, nlp, threshold, reasons, megabytes, notify).page(
        read_documents(records, definition, **answers),
        read_scored(gold, definition, **reading) if gold else None,
    )
    page.save(output, overwrite=overwrite)
    notify(f"Wrote {output}. Open it in a browser.")
