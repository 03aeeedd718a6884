"""Scores as tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from spacy_wrapup.scoring.causes import Error, Tally
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.intervals import Comparison
from spacy_wrapup.scoring.scores import Scores


def score_table(scores: Scores) -> Table:
    """Each slot, each pointer, their totals, and the documents with several records apart."""
    per_slot = scores.per_slot
    slots = [slot for slot in scores.schema.slots() if per_slot[slot.label] != Counts()]
    values = {slot.label: per_slot[slot.label] for slot in slots if not slot.to}
    pointers = {slot.label: per_slot[slot.label] for slot in slots if slot.to}
    totals = {"all values": scores.values, "all pointers": scores.pointers} if pointers else {}
    sections = [values, pointers, totals | {"overall": scores.overall}]
    several = sum(document.has_several_of_a_type for document in scores.documents)
    if others := several and len(scores.documents) - several:
        sections.append(
            {
                f"several of a type ({several} documents)": scores.several_records,
                f"the other {others} documents": scores.other_documents,
            }
        )
    table = _table(["slot"], ["P", "R", "F1", "right", "predicted", "gold"])
    for section in filter(None, sections):
        for name, counts in section.items():
            shares = map(_percent, (counts.precision, counts.recall, counts.f1))
            _add(table, name, *shares, counts.correct, counts.predicted, counts.gold)
        table.add_section()
    return table


def cause_table(tallies: Iterable[Tally]) -> Table:
    table = _table(["error", "likely stage"], ["wrong", "missed"])
    for cause, wrong, missed in tallies:
        _add(table, cause.description, cause.stage, wrong, missed)
    return table


def error_table(errors: Iterable[Error]) -> Table:
    table = _table(["document", "slot", "value", "", "error"], [])
    for error in errors:
        value = " ".join(error.value.split())
        _add(table, error.document, error.slot, value, error.side, error.cause.description)
    return table


def comparison_table(comparison: Comparison, names: Sequence[str]) -> Table:
    table = _table([""], ["F1", "95% from", "to"])
    for name, interval in zip([*names, "difference"], comparison, strict=True):
        _add(table, name, *map(_percent, interval))
    return table


def _table(words: list[str], figures: list[str]) -> Table:
    table = Table(box=box.SIMPLE, pad_edge=False, collapse_padding=True)
    for heading in words:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _add(table: Table, *cells: object) -> None:
    # As Text, so that a user's "[b]" is not taken for markup, nor an escape code passed on.
    table.add_row(*(Text("".join(filter(str.isprintable, str(cell)))) for cell in cells))


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"
