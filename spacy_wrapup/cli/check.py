"""`wrapup check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import foreign_ids, language_notice
from spacy_wrapup.lang import primary
from spacy_wrapup.lang.identifying import language_of, name_of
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
    score: Annotated[
        bool, typer.Option("--score", help="Also train, saving no pipeline, and score each slot.")
    ] = False,
    base: options.SchemaBase = None,
    cache: options.Cache = None,
    **reading: Any,
) -> None:
    """Say how each slot will be learned, and what would hold training back."""
    from spacy_wrapup.formats.preparing.checking import Coverage, duplicates
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.scored_gold import read_splits

    definition = read_schema(schema)
    if base:
        definition, base = options.with_base(definition, base)
    read = read_splits(train, [dev, test], definition, **reading)
    adapted = definition.adapted(read[0])
    splits = {name: d for name, d in zip(("train", "dev", "test"), read, strict=True) if d}
    most = None if show_all else _SHOWN
    for name, documents in splits.items():
        records = sum(len(document.records or ()) for document in documents)
        empty = sum(not any(r.slots for r in document.records or ()) for document in documents)
        print(
            f"{name}: {len(documents):,} documents, {records:,} records; "
            f"{empty:,} documents have nothing to report"
        )
        coverage = Coverage.of(documents, adapted)
        _print_coverage(coverage, most)
        if name == "train":
            _print_list("Too few examples to learn from", list(coverage.rare()), most)
            print("How each slot will be learned:")
            for slot in adapted.slots():
                print(f"  {slot.label}: {slot.how_learned()}. {coverage.outlook(slot)}")
            print()
    same = [some(f"{id} ({split})" for split, id in group) for group in duplicates(splits)]
    _print_list("Documents with the same text or id", same, most)
    language = adapted.language
    foreign = [f"{id} ({name})" for name in splits for id in foreign_ids(splits[name], language)]
    _print_list(f"Documents that are not in {name_of(language)}", foreign, most)
    found = language_of([document.text for document in read[0]], language)
    if found != language or primary(found) != "en":
        print(language_notice(found), end="\n\n")
    if not score:
        print("--score tells how well each slot is learned, and whether more examples would help.")
        return
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.training.assembly import add_components, load_trainer

    definition, base = options.with_base(definition.in_language(language), base)
    trainer = load_trainer(cache=str(options.cache_for(schema, cache)))
    summary = trainer.fit(add_components(load_pipeline(base)), definition, read[0])
    print("Scored on documents that were held out in turn:", *summary.slot_lines(), sep="\n  ")


def _print_coverage(coverage: "Coverage", most: int | None) -> None:
    width = max(map(len, coverage.values))
    print(f"\n  {'slot':{width}}  values  not in the text")
    for slot in coverage.schema.slots():
        missing = coverage.missing_from[slot.label] if slot.is_open else "inferred"
        print(f"  {slot.label:{width}}  {coverage.values[slot.label]:6,}  {missing:>15}")
    if coverage.best_recall is not None:
        print(f"\nBest reachable recall: {coverage.best_recall:.1%} of the values to be found")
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
