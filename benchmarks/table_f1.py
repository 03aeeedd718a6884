"""python -m benchmarks.table_f1 NEW.csv KEYS.csv

Kleister's metric, for any table with a row a document: micro F1 over the cells' values, which are
equal only if they are the same string in upper case. It uses none of the package's own matching.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.corpora.sources import read_rows

Rows = list[dict[str, str]]
OVERALL = "overall"


def table_f1(predicted: Rows, gold: Rows) -> dict[str, float]:
    """In percent, overall and for each column of `gold` but `id` and `text`."""
    found, wanted = cell_values(predicted, gold), cell_values(gold, gold)
    scores = {}
    for name in (OVERALL, *_columns(gold)):
        shared, *totals = (
            sum(count for (_, column, _), count in values.items() if name in (OVERALL, column))
            for values in (found & wanted, found, wanted)
        )
        scores[name] = 200 * shared / (sum(totals) or 1)
    return scores


def _columns(gold: Rows) -> list[str]:
    return [column for column in gold[0] if column not in ("id", "text")]


def cell_values(rows: Rows, gold: Rows) -> Counter[tuple[str, str, str]]:
    """Each value in the columns that `gold` has, with its document and its column."""
    return Counter(
        (
            row.get("_document", row.get("id", "")).removesuffix(".pdf"),
            column,
            value.strip().upper(),
        )
        for row in rows
        for column in _columns(gold)
        for value in row.get(column, "").split(";")
        if value.strip()
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predicted", type=Path, help="the CSV that `wrapup extract` wrote")
    parser.add_argument("gold", type=Path)
    arguments = parser.parse_args()
    for name, f1 in table_f1(read_rows(arguments.predicted), read_rows(arguments.gold)).items():
        print(f"{name:24} {f1:5.1f}")
