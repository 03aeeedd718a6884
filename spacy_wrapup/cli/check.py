"""`wrapup check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import foreign_ids
from spacy_wrapup.model.names import some

if TYPE_CHECKING:
    from spacy_wrapup.formats.preparing.checking import Coverage

_SHOWN = 20


@options.for_keys
def check(
    schema: Annotated[Path, typer.Option(help="The schema, in YAML.")],
    train: Annotated[list[Path], typer.Option(help="The answer keys. Can be repeated.")],
    dev: Annotated[Path | None, typer.Option(help="Keys that are kept apart for tuning.")] = None,
    test: Annotated[Path | None, typer.Option(help="Keys that are kept apart for scoring.")] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every finding, not just {_SHOWN} of each kind.")
    ] = False,
    **reading: Any,
) -> None:
    """Find what would hold training back: missing values, rare slots and duplicate texts."""
    from spacy_wrapup.formats.preparing.checking import Coverage, duplicates
    from spacy_wrapup.formats.reading import read_keys
    from spacy_wrapup.formats.schema import read_schema

    definition = read_schema(schema)
    read = read_keys([train, dev, test], definition, **reading)
    splits = {name: d for name, d in zip(("train", "dev", "test"), read, strict=True) if d}
    most = None if show_all else _SHOWN
    for name, documents in splits.items():
        records = sum(len(document.records or ()) for document in documents)
        empty = sum(not document.records for document in documents)
        print(
            f"{name}: {len(documents):,} documents, {records:,} records; "
            f"{empty:,} documents have nothing to report"
        )
        coverage = Coverage.of(documents, definition)
        _print_coverage(coverage, most)
        if name == "train":
            _print_list("Too few examples to learn from", coverage.rare(), most)
    same = [some(f"{id} ({split})" for split, id in group) for group in duplicates(splits)]
    _print_list("Documents with the same text or id", same, most)
    foreign = [f"{id} ({name})" for name in splits for id in foreign_ids(splits[name])]
    _print_list("Documents that are not in English", foreign, most)


def _print_coverage(coverage: "Coverage", most: int | None) -> None:
    width = max(map(len, coverage.values))
    print(f"\n  {'slot':{width}}  values  not in the text")
    for label, count in coverage.values.items():
        print(f"  {label:{width}}  {count:6,}  {coverage.missing_from[label] or '':>15}".rstrip())
    if coverage.best_recall is not None:
        print(f"\nBest reachable recall: {coverage.best_recall:.1%}")
    print()
    lines = [
        f"{found.document.id}, {found.slot.label}: {found.value.value!r}"
        + (f"; nearest: {nearest!r}" if (nearest := found.nearest_wording()) else "")
        for found in coverage.missing[:most]
    ]
    _print_list("Values that are not in their text", lines, most, len(coverage.missing))


def _print_list(title: str, lines: list[str], most: int | None, total: int | None = None) -> None:
    total = total or len(lines)
    print(f"{title}: {total:,}" if total else f"{title}: none")
    for line in lines[:most]:
        print(f"  {line}")
    if most and total > most:
        print(f"  and {total - most:,} more; --all lists them")
    print()
