"""`wrapup explain`: why a value or a link is reported, or is not."""

import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.acceleration.startup import import_libraries_for
from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import command_line, foreign_ids, notify_foreign
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.names import choices
from spacy_wrapup.model.records import Document


@options.for_texts
def explain(
    model: options.Model,
    texts: Annotated[Path, typer.Argument(help="A file, a folder, or - for standard input.")],
    id: Annotated[
        str | None, typer.Option("--id", help="The document, where there are several.")
    ] = None,
    value: Annotated[
        str | None,
        typer.Option(help="The words to ask about; for a pointer, words of its far end."),
    ] = None,
    slot: Annotated[str | None, typer.Option(help="The slot to ask about, as TYPE.SLOT.")] = None,
    most: Annotated[
        int, typer.Option(min=0, help="How many candidates to show of those passed over.")
    ] = 3,
    details: Annotated[
        bool, typer.Option("--details", help="Add the patterns, and each stage's scores.")
    ] = False,
    threshold: options.Threshold = None,
    code: options.Code = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
    **reading: Any,
) -> None:
    """Say why a value or a link is reported, or why it is not."""
    import_libraries_for(model, has_users_code=bool(code))
    from spacy_wrapup.components.loading import load_pipeline
    from spacy_wrapup.formats.reading import read_documents
    from spacy_wrapup.report import inquiry

    reading = options.as_trained(model, [texts], reading)
    document = _chosen(read_documents(texts, **reading), id, texts)
    nlp = load_pipeline(model, code=code or ())
    language, advice = nlp.lang or "en", "Its records are likely to be missing or wrong."
    notify_foreign(foreign_ids([document], language), advice, language)
    answer = inquiry.explain(
        nlp, document, value=value, slot=slot, threshold=threshold, most=most, details=details
    )
    print(json.dumps({"id": document.id, **answer.to_dict()}, indent=2) if as_json else answer)


def _chosen(documents: Iterable[Document], id: str | None, source: Path) -> Document:
    ids = []
    for document in islice(documents, 2 if id is None else None):
        if document.id == id:
            return document
        ids.append(document.id)
    if not ids:
        raise WrapupError(f"{source}: there are no documents.")
    if id is not None:
        raise WrapupError(f"{source}: no document has the id {id!r}. {choices(id, ids)}")
    if len(ids) > 1:
        option = command_line(["--id", ids[0]])
        raise WrapupError(f"{source} has several documents. Choose one, as in {option}.")
    return document
