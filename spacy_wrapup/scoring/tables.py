"""Scores as tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from spacy_wrapup.scoring.causes import Error, Tally
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.intervals import Comparison
from spacy_wrapup.scoring.scores import Scores


def score_table(scores: Scores) -> Table:
    """Each slot, each pointer, their totals, and the documents with several records apart."""
    per_slot = scores.per_slot
    slots = [slot for slot in scores.schema.slots() if per_slot[slot.label] != Counts()]
    values = [_scored(slot.label, per_slot[slot.label]) for slot in slots if not slot.is_pointer]
    pointers = [_scored(slot.label, per_slot[slot.label]) for slot in slots if slot.is_pointer]
    totals = [_scored("all values", scores.values), _scored("all pointers", scores.pointers)]
    overall = _scored("overall", scores.overall)
    sections = [values, pointers, [*totals, overall] if pointers else [overall]]
    several = sum(document.has_several_of_a_type for document in scores.documents)
    if others := several and len(scores.documents) - several:
        these = _scored(f"several of a type ({several} documents)", scores.several_records)
        sections.append([these, _scored(f"the other {others} documents", scores.other_documents)])
    return _table(["slot"], ["P", "R", "F1", "right", "predicted", "gold"], *filter(None, sections))


def cause_table(tallies: Iterable[Tally]) -> Table:
    rows = ((cause.description, cause.stage, *counts) for cause, *counts in tallies)
    return _table(["error", "likely stage"], ["wrong", "missed"], rows)


def error_table(errors: Iterable[Error]) -> Table:
    rows = (
        (e.document, e.slot, " ".join(e.value.split()), e.side, e.cause.description) for e in errors
    )
    return _table(["document", "slot", "value", "", "error"], [], rows)


def comparison_table(comparison: Comparison, names: Sequence[str]) -> Table:
    rows = zip([*names, "difference"], comparison, strict=True)
    return _table([""], ["F1", "95% from", "to"], ((name, *each) for name, each in rows))


def _scored(name: str, counts: Counts) -> Sequence[object]:
    shares = counts.precision, counts.recall, counts.f1
    return name, *shares, counts.correct, counts.predicted, counts.gold


def _table(words: list[str], figures: list[str], *sections: Iterable[Sequence[object]]) -> Table:
    """A float is shown as a percentage."""
    left = (Column(heading, overflow="fold") for heading in words)
    right = (Column(heading, justify="right", no_wrap=True) for heading in figures)
    table = Table(*left, *right, box=box.SIMPLE, pad_edge=False, collapse_padding=True)
    for rows in sections:
        for row in rows:
            cells = (f"{100 * cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
            # As Text, so that a user's "[b]" is not taken for markup, nor an escape code passed on.
            table.add_row(*(Text("".join(filter(str.isprintable, cell))) for cell in cells))
        table.add_section()
    return table
