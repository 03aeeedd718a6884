"""python -m benchmarks.corpora NAME SOURCE_DIR OUT_DIR"""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.corpora.sources import ASSETS
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert a public corpus to JSON Lines.")
    parser.add_argument("name", choices=("muc4-flat", "muc4-linked", "acquisitions", "wlp"))
    parser.add_argument("source", type=Path, help="the folder of the published files")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    schema = read_schema(ASSETS / arguments.name / "schema.yml")
    converter = import_module(f"benchmarks.corpora.{arguments.name.replace('-', '_')}")
    for split, documents in converter.convert(arguments.source, schema).items():
        path = arguments.output / f"{split}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_documents(path, documents, schema, overwrite=True)
        print(f"{path}: {len(documents)} documents")


if __name__ == "__main__":
    main()
