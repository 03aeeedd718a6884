"""Which rows under a header hold data, and whether their cells can be trusted."""

import re
from collections.abc import Iterator

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.joining import Texts
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.tables import sheets
from spacy_wrapup.formats.tables.cells import ERROR, error_problem
from spacy_wrapup.formats.tables.columns import Table
from spacy_wrapup.formats.tables.sheets import Row
from spacy_wrapup.model.names import some

_TOTALS = r"(grand |sub-?)?totals?|sum|count|average|suma|somme|summe|gesamt(summe)?"
_TOTAL = re.compile(rf"(?i)(?<![\w-])({_TOTALS})(?![\w.-]):?")
# Perhaps with a currency and a unit; or a dash in its place.
_FIGURE = re.compile(r"([A-Z]{3})?\W*\d[\d\W]*[^\W\d]*|\W+")


def data_rows(table: Table, texts: Texts | None, options: Options) -> Iterator[Row]:
    """All rows but totals and banners."""
    subject = table.ours.get(sheets.DOCUMENT, table.ours.get(sheets.TEXT, 0))
    skipped = []
    for row in table.rows:
        filled = {i: cell.strip() for i, cell in enumerate(row.cells) if cell.strip()}
        merged = {i: row.cells[start] for i, start in row.merged_with.items() if i in table.used}
        is_banner = len(filled) == 1 and merged and (subject in filled or subject in merged)
        is_aside = is_banner or _is_total(table, filled, subject)
        if is_aside and texts and texts.find(row.cells[subject], table.where(row)):
            is_aside = False
        if row.adds_up or (is_aside and not table.wrote(row)):
            skipped.append(str(row.number))
            continue
        for index, cell in merged.items():
            row.cells[index] = "" if row.merged_with[index] == subject else cell
        _check(table, row, options)
        yield row
    if skipped:
        options.notify(f"{table.place}: rows of totals or headings: {some(skipped)}. Skipped.")


def _is_total(table: Table, filled: dict[int, str], subject: int) -> bool:
    """Whether the row is a label such as "Total" and then figures, and names no document."""
    first = min(filled, default=None)
    if first is None or (subject in filled and subject != first):
        return False
    # An id may be "March total", but so may a text begin.
    label = _TOTAL.fullmatch if first == table.ours.get(sheets.TEXT) else _TOTAL.search
    others = (cell for index, cell in filled.items() if index != first)
    return bool(label(filled[first])) and all(map(_FIGURE.fullmatch, others))


def _check(table: Table, row: Row, options: Options) -> None:
    # A data frame's export starts with its index, under an empty heading.
    for index, cell in enumerate(row.cells[1:], 1):
        is_named = index < len(table.header) and table.header[index]
        if not is_named and cell.strip() and "" not in options.ignore_columns:
            raise WrapupError(
                f"{table.where(row)}: {cell!r:.40} is in column {index + 1}, which has no "
                'heading. Give it one, or pass --ignore-column "". In a CSV file, a cell that '
                "holds the separator goes in quotes."
            )
    for index in sorted(row.faults.keys() & table.used):
        raise WrapupError(f"{table.where(row, index)}: {row.faults[index]}.")
    for column in (sheets.DOCUMENT, sheets.TEXT):
        if not table.is_output and ERROR.fullmatch(cell := table.cell(row, column)):
            raise WrapupError(f"{table.where(row, table.ours[column])}: {error_problem(cell)}")
