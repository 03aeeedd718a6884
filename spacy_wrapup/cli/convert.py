"""`wrapup convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import notify
from spacy_wrapup.errors import WrapupError


@options.for_keys
def convert(
    inputs: Annotated[
        list[Path], typer.Argument(help="Files or folders, or - for standard input.")
    ],
    output: options.Output = Path("-"),
    schema: Annotated[
        Path | None, typer.Option(help="Checks the records. Keys in tables need it.")
    ] = None,
    texts_to: Annotated[
        Path | None, typer.Option(help="Put the texts in this new folder, not in the output.")
    ] = None,
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Move documents and their records to another format, or merge several files."""
    from spacy_wrapup.formats.documents.texts import moving_texts
    from spacy_wrapup.formats.options import Options
    from spacy_wrapup.formats.reading import Reader, has_documents, table_files
    from spacy_wrapup.formats.schema import read_schema
    from spacy_wrapup.formats.writing import write_documents

    definition = read_schema(schema) if schema else None
    for path in filter(table_files, () if schema else inputs):
        if has_documents(path):
            continue
        if reading.get("texts"):
            raise WrapupError(f"{path}: keys in a table need --schema. `wrapup init` drafts one.")
        notify(f"{path}: with no --schema, only the texts of a table are read, not its records.")
    documents = Reader(definition, Options(**reading)).read_merged(inputs)
    if texts_to is None:
        write_documents(output, documents, definition, overwrite=overwrite)
        return
    with moving_texts(documents, texts_to) as without_texts:
        write_documents(output, without_texts, definition, overwrite=overwrite)
