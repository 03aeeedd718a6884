"""python -m benchmarks.corpora NAME SOURCE_DIR OUT_DIR"""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.corpora.sources import ASSETS
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents

# These become JSON Lines, and those become a coder's tables, which need no schema.
KEYED = ("muc4-flat", "muc4-linked", "acquisitions", "wlp", "geneva", "ehealth-kd")
CODED = ("kleister-nda", "osha")


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert a public corpus.")
    parser.add_argument("name", choices=KEYED + CODED)
    parser.add_argument("source", type=Path, help="the folder of the published files")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    converter = import_module(f"benchmarks.corpora.{arguments.name.replace('-', '_')}")
    if arguments.name in CODED:
        arguments.output.mkdir(parents=True, exist_ok=True)
        converter.write_tables(arguments.source, arguments.output)
        return
    schema = read_schema(ASSETS / arguments.name / "schema.yml")
    for split, documents in converter.convert(arguments.source, schema).items():
        path = arguments.output / f"{split}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_documents(path, documents, schema, overwrite=True)
        print(f"{path}: {len(documents)} documents")


if __name__ == "__main__":
    main()
