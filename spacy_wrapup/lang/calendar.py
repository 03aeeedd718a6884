"""From a language's shapes of dates to their ISO form, at the precision of their words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache

from spacy_wrapup.model.records import Place

# The parts of a date, by the names of the groups that matched them.
Fields = dict[str, str]

_YEARS = re.compile(r"([12]\d)(\d\d)[-/–](\1?)(\d\d)")
# A year of two digits is ahead of the text by up to the first of these. Up to the second, it is as
# likely to be a century back, as a birth is. Beyond, it is that.
_SURELY_AHEAD, _MAYBE_AHEAD = 15, 30
# From one of these, any relative date is fixed, 29 February too.
_UNRELATED_DAYS = ("2000-02-14", "2040-02-15")
_STEPS = {"last": -1, "this": 0, "next": 1}
_LONGEST = 100


@dataclass(frozen=True, eq=False)
class Calendar:
    """Its patterns are for lower case."""

    # Where two begin at one place, the first wins.
    shapes: Sequence[str]
    # What may stand round a date and leave it the same.
    before: str
    after: str
    # Two groups, for its ends. The first may be a day alone.
    range: str
    day: str
    # Gives `day`, `month`, `weekday` and `steps` as digits, and `side` and `unit` in English.
    in_figures: Callable[[Fields], Fields]
    word_start: str = r"\b"
    word_end: str = r"(?!\w)"

    @cached_property
    def _any(self) -> re.Pattern[str]:
        shapes = re.sub(r"\?P<\w+>", "?:", "|".join(self.shapes))
        pattern = rf"{self.word_start}(?=\w)(?<!\d[.,])(?:{shapes}){self.word_end}(?![.,]\d)"
        return re.compile(pattern, re.IGNORECASE)

    @cached_property
    def _each(self) -> list[re.Pattern[str]]:
        return [re.compile(shape) for shape in self.shapes]

    def places(self, text: str) -> Iterator[Place]:
        # Forms have blanks to write on: "this __6th__ day of".
        return (match.span() for match in self._any.finditer(text.replace("_", " ")))

    def is_date(self, words: str) -> bool:
        """Whether the words are a date or a range, even one that they alone do not fix."""
        return any(self.read(words, day, True) for day in _UNRELATED_DAYS)

    def read(
        self, words: str, written: str | None = None, day_first: bool | None = None
    ) -> tuple[str, ...]:
        """A date as "2024-03-05", "2024-03" or "2024", or the two ends of a range.

        Relative dates count from the day the text was `written`. Nothing is returned where the
        words are no date, need a day that is not given, or need an order that is not (01/02/2024).
        """
        return _read(self, words, written, day_first)

    def ends(self, words: str) -> list[Fields]:
        if fields := self._fields(words):
            last_day = fields.get("last_day")
            return [fields, fields | {"day": last_day}] if last_day else [fields]
        if years := _YEARS.fullmatch(words):
            return [{"year": years[1] + years[2]}, {"year": years[1] + years[4]}]
        if (parts := re.fullmatch(self.range, words)) and (last := self._fields(parts[2])):
            is_day = re.fullmatch(self.day, parts[1])
            first = {"day": parts[1]} if is_day else self._fields(parts[1])
            shared = ("year", "month") if set(first) == {"day"} else ("year",) * ("month" in first)
            return [{name: last[name] for name in shared if name in last} | first, last]
        return []

    def _fields(self, words: str) -> Fields:
        """The parts of the one date that the words are."""
        for start, end in self.places(words):
            if re.fullmatch(self.before, words[:start]) and re.fullmatch(self.after, words[end:]):
                for shape in self._each:
                    if match := shape.fullmatch(words, start, end):
                        return {name: part for name, part in match.groupdict().items() if part}
        return {}


def tidy(words: str) -> str:
    return " ".join(words.lower().replace("_", " ").split()).strip('()[]"“”.,;: ')


def cldr_fields(iso: str, locale: str) -> Fields:
    """The ways to write each part of a date, mostly by their names in CLDR's patterns."""
    from babel.dates import format_date

    day = date.fromisoformat(f"{iso}-01-01"[:10])
    names = {4: "y yy", 7: "y yy MM M MMM MMMM", 10: "y yy MM M MMM MMMM dd d EEE EEEE"}[len(iso)]
    # A layout has the full stop of an abbreviation as a sign of its own.
    fields = {name: format_date(day, name, locale).rstrip(".") for name in names.split()}
    return fields | {f"{n}_upper": fields[n].upper() for n in ("MMM", "MMMM") if n in fields}


@lru_cache(maxsize=1 << 16)
def _read(
    calendar: Calendar, words: str, written: str | None, day_first: bool | None
) -> tuple[str, ...]:
    words = tidy(words)
    try:
        today = date.fromisoformat((written or "")[:10])
    except ValueError:
        today = None
    ends = calendar.ends(words) if len(words) <= _LONGEST else []
    try:
        found = tuple(_resolved(calendar.in_figures(own), today, day_first) for own in ends)
    except (ValueError, KeyError, OverflowError):
        return ()
    return found if len(found) < 2 or found[0] < found[1] else ()


def _resolved(fields: Fields, today: date | None, day_first: bool | None) -> str:
    """Raises ValueError where the fields fix no date."""
    if "one" in fields:
        one, other = fields["one"], fields["other"]
        if max(int(one), int(other)) > 12 or int(one) == int(other):
            day_first = int(one) > 12
        if day_first is None:
            raise ValueError
        fields = fields | {"day": one if day_first else other, "month": other if day_first else one}
    if year := fields.get("year") or fields.get("short"):
        return _iso(fields, _full_year(year, today or date.today()))
    if today is None:
        raise ValueError
    side = fields.get("side", "")
    if "month" in fields:
        return _nearest(fields, today, side)
    if "weekday" in fields:
        return str(today + timedelta(_days_to(int(fields["weekday"]), today, side)))
    steps = _STEPS[side] if side else int(fields["steps"])
    if fields["unit"] in ("day", "week"):
        return str(today + timedelta(steps * (7 if fields["unit"] == "week" else 1)))
    if fields["unit"] == "year":
        return _iso({}, today.year + steps)
    years, month = divmod(today.month - 1 + steps, 12)
    return _iso({"month": str(month + 1)}, today.year + years)


def _iso(fields: Fields, year: int) -> str:
    day = date(year, int(fields.get("month", 1)), int(fields.get("day", 1)))
    return str(day)[: 10 if "day" in fields else 7 if "month" in fields else 4]


def _full_year(digits: str, today: date) -> int:
    if len(digits) > 2:
        return int(digits)
    ahead = (int(digits) - today.year) % 100
    if _SURELY_AHEAD < ahead <= _MAYBE_AHEAD:
        raise ValueError
    return today.year + ahead - 100 * (ahead > _MAYBE_AHEAD)


def _nearest(fields: Fields, today: date, side: str) -> str:
    """A day or month with no year is the nearest one, on the side that the words name."""
    choices = []
    for year in range(today.year - (side != "this"), today.year + 2):
        try:
            iso = _iso(fields, year)
        except ValueError:
            continue
        now = str(today)[: len(iso)]
        if iso < now if side == "last" else iso > now if side == "next" else True:
            choices.append(iso)
    return min(choices, key=lambda iso: abs(date.fromisoformat(f"{iso}-01"[:10]) - today))


def _days_to(weekday: int, today: date, side: str) -> int:
    back = (today.weekday() - weekday) % 7
    if side == "this":
        # On a Wednesday, "this Monday" is said of either.
        if back in (1, 2) and weekday < today.weekday():
            raise ValueError
        return -back % 7
    # News looks back: a bare weekday is the latest one, today included.
    return 7 - back if side == "next" else -(back or 7) if side == "last" else -back
