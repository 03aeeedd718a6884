"""Kleister NDA (Stanisławek et al. 2021): kleister-nda.tar.gz, as a coder's table beside PDFs."""

import lzma
import shutil
from pathlib import Path

from benchmarks.corpora.sources import unpacked, write_rows

COLUMNS = {
    "effective_date": "Effective date",
    "jurisdiction": "Jurisdiction",
    "party": "Parties",
    "term": "Term",
}
# Each published split, with its table and the folder of its PDFs.
SPLITS = {"train": ("train.csv", "pdfs"), "dev-0": ("dev.csv", "dev-pdfs")}


def write_tables(source: Path, output: Path) -> None:
    with unpacked(source / "kleister-nda.tar.gz") as folder:
        root = next(folder.rglob("in-header.tsv")).parent
        for split, (table, pdfs) in SPLITS.items():
            with lzma.open(root / split / "in.tsv.xz") as lines:
                names = [line.split(b"\t")[0].decode() for line in lines]
            answers = (root / split / "expected.tsv").read_text("utf-8").splitlines()
            write_rows(output / table, [_row(*pair) for pair in zip(names, answers, strict=True)])
            (output / pdfs).mkdir(exist_ok=True)
            for name in names:
                shutil.copyfile(root / "documents" / name, output / pdfs / name)


def _row(name: str, answers: str) -> dict[str, str]:
    pairs = [answer.replace("_", " ").split("=", 1) for answer in answers.split()]
    return {"id": name} | {
        column: "; ".join(value for field, value in pairs if field == wanted.replace("_", " "))
        for wanted, column in COLUMNS.items()
    }
