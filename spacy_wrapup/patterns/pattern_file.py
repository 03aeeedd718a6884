"""Pattern files: the seeds that a user writes, and what `wrapup bootstrap` makes of them.

COMPANY+buy+COMPANY  subject=deal.purchaser  object=deal.acquired
COMPANY+purchase+COMPANY  score=0.91  iteration=1  seed=COMPANY+buy+COMPANY
- COMPANY+buy+time   # struck out
! *+buy+time         # an exception: no pattern matches such a clause
takeover bid         # a keyword
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.language import ROLES, Pattern, parse_pattern

_FIELD = re.compile(r"\s(\w+)\s?=")
_COMMENT = re.compile(r"(?:^|\s)(#.*)")
# The form of each field that is a number, its type, and its description.
_NUMBERS = {
    "score": (r"[0-9]{0,9}\.?[0-9]{1,20}", float, "a number such as 0.8"),
    "iteration": (r"[0-9]{1,9}", int, "a whole number"),
}
_HEADER = """\
# One pattern a line. Changes to what matches, but not to bindings, count when the pipeline is
# next loaded. To strike a pattern out, delete its line or put - before it; to add one, write a new
# line. Then run `wrapup bootstrap --overwrite` with the same output: it remembers both.
"""
# How its lines begin, in every release. They are not the user's comments.
_HEADER_OPENINGS = tuple(line[:20] for line in _HEADER.splitlines())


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
    rejected: bool = False
    # It is rejected, and no other pattern matches its clauses either.
    excepted: bool = False
    # The user's, from above its line and from the end of it.
    comments: list[str] = field(default_factory=list, compare=False)
    # Where it was read, for messages.
    place: str = field(default="", compare=False)

    @property
    def confidence(self) -> float:
        return min(self.score, 1.0)


def read_entries(path: Path) -> list[Entry]:
    return parse_entries(decode(path.read_bytes(), path), str(path))


def parse_entries(text: str, source: str) -> list[Entry]:
    entries: list[Entry] = []
    comments: list[str] = []
    for number, raw in enumerate(text.splitlines(), 1):
        # Files of format 1 have example sentences, after a ">".
        if (line := " ".join(raw.split())).startswith((">", *_HEADER_OPENINGS)):
            continue
        written, *comment = _COMMENT.split(line)
        comments += comment[:1]
        if written:
            place = f"{source}, line {number}"
            try:
                entries.append(replace(_entry(written), comments=comments, place=place))
            except WrapupError as error:
                raise WrapupError(f"{place}: {error}") from None
            comments = []
    if entries:
        entries[-1].comments += comments
    return distinct(entries)


def distinct(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each pattern. Striking out wins, and bindings add up."""
    found: dict[Pattern, Entry] = {}
    for entry in entries:
        first = found.setdefault(entry.pattern, replace(entry, comments=[]))
        if entry.slots | first.slots != first.slots | entry.slots:
            raise WrapupError(
                f"{entry.place}: {entry.pattern} is bound to other slots in {first.place}. "
                "Keep one of the two lines."
            )
        first.slots, first.rejected = first.slots | entry.slots, first.rejected or entry.rejected
        first.excepted |= entry.excepted
        first.comments += entry.comments
    return list(found.values())


def format_entries(entries: Iterable[Entry]) -> str:
    lines = (line for entry in entries for line in (*entry.comments, _line(entry)))
    return _HEADER + "".join(f"\n{line}" for line in lines) + "\n"


def _entry(line: str) -> Entry:
    mark = line[0] if line[0] in "-!" else ""
    written, *pairs = _FIELD.split(line.removeprefix(mark))
    entry = Entry(parse_pattern(written), rejected=bool(mark), excepted=mark == "!")
    pattern, names = entry.pattern, pairs[::2]
    if pattern.is_keyword:
        _check_keyword(written, entry, names)
    for name, value in zip(names, map(str.strip, pairs[1::2]), strict=True):
        if names.count(name) > 1:
            raise WrapupError(f"{name}= is given twice. Keep one.")
        if name in ROLES:
            if not getattr(pattern, name):
                raise WrapupError(f"{pattern} has no {name} to bind. Write {pattern}+* for any.")
            if not re.fullmatch(r"[^=]+\.[^=]+", value):
                raise WrapupError(f"{name}={value} names no slot. Write it as {name}=TYPE.SLOT.")
            entry.slots[name] = value
        elif name in _NUMBERS:
            form, kind, description = _NUMBERS[name]
            if not re.fullmatch(form, value):
                raise WrapupError(f"{name}={value} is not {description}.")
            setattr(entry, name, kind(value))
        elif name == "seed":
            entry.seed = parse_pattern(value)
        else:
            known = "=, ".join([*ROLES, *_NUMBERS, "seed"])
            raise WrapupError(f"{name}= is not known. A pattern can have {known}=.")
    return entry


def _check_keyword(written: str, entry: Entry, fields: list[str]) -> None:
    if not written.islower() and (named := read_classes().definitions.keys() & written.split()):
        raise WrapupError(
            f"{written.strip()!r} is not a pattern: {min(named)} is a class, so it must be joined "
            "by + to a verb, as in COMPANY+appoint+PERSON. Write a keyword in lower case."
        )
    if entry.excepted or set(ROLES) & set(fields):
        raise WrapupError(
            f"{entry.pattern} is a keyword, which has no arguments to bind and no clauses to "
            f"except. If it is a verb, write *+{entry.pattern}+*."
        )


def _line(entry: Entry) -> str:
    fields: dict[str, object] = {
        **entry.slots,
        "score": None if entry.score == 1 else f"{entry.score:.3f}",
        "iteration": entry.iteration,
        "seed": entry.seed,
    }
    stated = [f"{name}={value}" for name, value in fields.items() if value is not None]
    mark = "! " if entry.excepted else "- " * entry.rejected
    return "  ".join([f"{mark}{entry.pattern}", *stated])
