"""`wrapup score`: compare records with answer keys."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify

if TYPE_CHECKING:
    from spacy_wrapup.scoring.causes import Error
    from spacy_wrapup.scoring.intervals import Comparison
    from spacy_wrapup.scoring.scores import Scores


@options.for_keys
def score(
    predicted: Annotated[Path, typer.Argument(help="The records to score.")],
    gold: Annotated[Path, typer.Argument(help="The answer keys.")],
    schema: Annotated[Path, typer.Option(help="The schema, in YAML.")],
    metric: Annotated[
        Literal["strict", "ceaf-ree"], typer.Option(help="ceaf-ree is for published MUC-4 scores.")
    ] = "strict",
    normalisation: Annotated[
        Literal["default", "muc"], typer.Option(help="muc also ignores punctuation and articles.")
    ] = "default",
    against: Annotated[
        Path | None, typer.Option(help="Another system's records, for a paired bootstrap.")
    ] = None,
    list_errors: Annotated[
        bool, typer.Option("--errors", help="List every wrong and missed value.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    **reading: Any,
) -> None:
    """Score records against answer keys, and sort the errors by their cause."""
    from spacy_wrapup.formats.reading import read_documents
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.scored_gold import read_scored
    from spacy_wrapup.scoring.causes import find_errors
    from spacy_wrapup.scoring.intervals import compare
    from spacy_wrapup.scoring.scores import score_documents

    definition = read_schema(schema)
    keys = read_scored(gold, definition, **reading)
    paths = [predicted, against] if against else [predicted]
    answers = options.for_own_output(reading)
    scores, *other = (
        score_documents(
            definition,
            read_documents(path, definition, **answers),
            keys,
            metric=metric,
            normalisation=normalisation,
        )
        for path in paths
    )
    for note in scores.notes():
        notify(note)
    for note in other[0].notes() if other else ():
        if note not in scores.notes():
            notify(f"{against}: {note}")
    errors = list(find_errors(scores))
    comparison = compare(scores, other[0]) if other else None
    if as_json:
        print(json.dumps(_as_dict(scores, errors, comparison, list_errors), indent=2))
    else:
        _print_tables(scores, errors, comparison, list_errors, [str(path) for path in paths])


def _as_dict(
    scores: "Scores", errors: "list[Error]", comparison: "Comparison | None", list_errors: bool
) -> dict[str, Any]:
    from spacy_wrapup.scoring.causes import breakdown
    from spacy_wrapup.scoring.curves import calibration_bins, calibration_error

    data = scores.to_dict()
    data["calibration_error"] = calibration_error(scores)
    data["calibration"] = [each._asdict() for each in calibration_bins(scores)]
    data["causes"] = {
        cause.name.lower(): {"stage": cause.stage, "wrong": wrong, "missed": missed}
        for cause, wrong, missed in breakdown(errors)
    }
    if list_errors:
        data["errors"] = [e._asdict() | {"cause": e.cause.name.lower()} for e in errors]
    if comparison:
        data["comparison"] = {name: each._asdict() for name, each in comparison._asdict().items()}
    return data


def _print_tables(
    scores: "Scores",
    errors: "list[Error]",
    comparison: "Comparison | None",
    list_errors: bool,
    names: list[str],
) -> None:
    from rich.console import Console

    from spacy_wrapup.scoring import tables
    from spacy_wrapup.scoring.causes import breakdown
    from spacy_wrapup.scoring.curves import calibration_error

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 160
    if list_errors and errors:
        console.print(tables.error_table(errors))
    rules = f"{scores.metric}, {scores.normalisation} normalisation"
    console.print(f"Documents: {len(scores.documents):,} ({rules})", tables.score_table(scores))
    if errors:
        console.print(tables.cause_table(breakdown(errors)))
    if (gap := calibration_error(scores)) is not None:
        console.print(f"Calibration error: {gap:.3f}")
    if comparison:
        console.print(tables.comparison_table(comparison, names))
        clear = comparison.difference.low > 0 or comparison.difference.high < 0
        console.print(f"The difference is {'more than' if clear else 'within'} chance.")
