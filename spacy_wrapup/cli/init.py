"""`wrapup init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_wrapup.cli import options
from spacy_wrapup.cli.notices import language_notice


@options.for_keys
def init(
    keys: Annotated[Path, typer.Argument(help="The records that you have written down.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for schema.yml and project.yml.")
    ] = Path(),
    overwrite: options.Overwrite = False,
    **reading: Any,
) -> None:
    """Draft a schema from your keys, and a project.yml that checks, trains and extracts."""
    from spacy_wrapup.cli.project import draft_from_keys, project_yaml, schema_yaml
    from spacy_wrapup.formats.atomic import check_new, replacing
    from spacy_wrapup.formats.options import Options

    schema_path, project_path = output / "schema.yml", output / "project.yml"
    for path in (schema_path, project_path):
        check_new(path, overwrite)
    schema, documents = draft_from_keys(keys, Options(**reading))
    draft = schema_yaml(schema, documents)
    project = project_yaml(output, keys, reading)
    with replacing(schema_path) as new_schema, replacing(project_path) as new_project:
        new_schema.write_text(draft, encoding="utf-8")
        new_project.write_text(project, encoding="utf-8")
    print(draft)
    print(f"Wrote {schema_path} and {project_path}. Read the schema, then run `wrapup check`.")
    if schema.language:
        print(language_notice(schema.language))
