"""Pattern files: the seeds that a user writes, and what `wrapup bootstrap` makes of them.

COMPANY+buy+COMPANY  subject=deal.purchaser  object=deal.acquired
COMPANY+purchase+COMPANY  score=0.91  iteration=1  seed=COMPANY+buy+COMPANY
    > An example from the corpus.
- COMPANY+buy+time   # struck out
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.patterns.language import ROLES, Pattern, parse_pattern

MOST_BYTES = 20_000_000
_FIELDS = (*ROLES, "score", "iteration", "seed")
_FIELD = re.compile(r"\s(\w+)\s?=")
_COMMENT = re.compile(r"(^|\s)#.*")
_HEADER = """\
# One pattern a line, with examples from the corpus below it. Changes count when the pipeline is
# next loaded. To strike a pattern out, delete its line or put - before it; to add one, write a new
# line. Then run `wrapup bootstrap` again with the same output: it remembers both.
"""


@dataclass
class Entry:
    pattern: Pattern
    # The slot, as "type.slot", that the "subject" or the "object" fills.
    slots: dict[str, str] = field(default_factory=dict)
    # The ranker's score. Up to 1, it says how far a match is to be trusted.
    score: float = 1.0
    # 0 for a seed, and None for a line that was added by hand.
    iteration: int | None = None
    # The seed that a learned pattern is most like.
    seed: Pattern | None = None
    examples: list[str] = field(default_factory=list)
    rejected: bool = False
    # Where it was read, for messages.
    place: str = field(default="", compare=False)

    @property
    def confidence(self) -> float:
        return min(self.score, 1.0)


def read_small_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise WrapupError(f"{path}: this file may be at most {MOST_BYTES:,} bytes long.")
    return decode(data, path)


def read_entries(path: Path) -> list[Entry]:
    return parse_entries(read_small_text(path), str(path))


def parse_entries(text: str, source: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = " ".join(raw.split())
        if line.startswith(">"):
            if entries:
                entries[-1].examples.append(line[1:].strip())
        elif line := _COMMENT.sub("", line):
            place = f"{source}, line {number}"
            try:
                entries.append(_entry(line, place))
            except WrapupError as error:
                raise WrapupError(f"{place}: {error}") from None
    return distinct(entries)


def distinct(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each pattern. Striking out wins, and bindings add up."""
    found: dict[Pattern, Entry] = {}
    for entry in entries:
        first = found.setdefault(entry.pattern, entry)
        if entry.slots | first.slots != first.slots | entry.slots:
            raise WrapupError(
                f"{entry.place}: {entry.pattern} is bound to other slots in {first.place}. "
                "Keep one of the two lines."
            )
        found[entry.pattern] = replace(
            first, slots=first.slots | entry.slots, rejected=first.rejected or entry.rejected
        )
    return list(found.values())


def format_entries(entries: Iterable[Entry]) -> str:
    return _HEADER + "".join(f"\n{_line(entry)}\n{_examples(entry)}" for entry in entries)


def _entry(line: str, place: str) -> Entry:
    written, *pairs = _FIELD.split(line.removeprefix("-"))
    entry = Entry(parse_pattern(written), rejected=line.startswith("-"), place=place)
    names = pairs[::2]
    for name, value in zip(names, map(str.strip, pairs[1::2]), strict=True):
        if names.count(name) > 1:
            raise WrapupError(f"{name}= is given twice. Keep one.")
        if name in ROLES:
            entry.slots[name] = _slot(entry.pattern, name, value)
        else:
            setattr(entry, name, _field(name, value))
    return entry


def _slot(pattern: Pattern, role: str, label: str) -> str:
    if not getattr(pattern, role):
        raise WrapupError(f"{pattern} has no {role} to bind. Write {pattern}+* for any {role}.")
    if not re.fullmatch(r"[^=]+\.[^=]+", label):
        raise WrapupError(f"{role}={label} names no slot. Write it as {role}=TYPE.SLOT.")
    return label


def _field(name: str, value: str) -> Any:
    if name == "seed":
        return parse_pattern(value)
    if name == "score":
        if not re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,20}", value):
            raise WrapupError(f"score={value} is not a number such as 0.8.")
        return float(value)
    if name == "iteration":
        if not re.fullmatch(r"[0-9]{1,9}", value):
            raise WrapupError(f"iteration={value} is not a whole number.")
        return int(value)
    raise WrapupError(f"{name}= is not known. A pattern can have {'=, '.join(_FIELDS)}=.")


def _line(entry: Entry) -> str:
    fields: dict[str, object] = {
        **entry.slots,
        "score": None if entry.score == 1 else f"{entry.score:.3f}",
        "iteration": entry.iteration,
        "seed": entry.seed,
    }
    stated = [f"{name}={value}" for name, value in fields.items() if value is not None]
    return "  ".join([f"{'- ' if entry.rejected else ''}{entry.pattern}", *stated])


def _examples(entry: Entry) -> str:
    """Each on one line, whatever characters it holds, so that none is read as a pattern."""
    printable = ("".join(c if c.isprintable() else " " for c in text) for text in entry.examples)
    return "".join(f"    > {' '.join(text.split())}\n" for text in printable)
