"""OSHA's accident investigations: osha.tar.gz, whose tables are a coder's already."""

import shutil
from pathlib import Path

from benchmarks.corpora.sources import unpacked


def write_tables(source: Path, output: Path) -> None:
    with unpacked(source / "osha.tar.gz") as folder:
        for table in ("train.csv", "dev.csv"):
            shutil.copyfile(folder / table, output / table)
