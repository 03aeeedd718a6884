"""English dates: where a text has them, and their ISO form at the precision of their words."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, lru_cache

from spacy_wrapup.lang.en.numerals import NUMERAL, ORDINAL, figure, ordinal
from spacy_wrapup.model.records import Place

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
# The full stop of "Sept." belongs to the date only where more of the date follows.
_MONTH = rf"(?P<month>{_MONTHS})(?![a-z])(?:\.(?=[\s,]*['’\d]))?"
_DIGITS = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)(?:\s?(?:st|nd|rd|th))?"
_DAY = rf"(?P<day>{_DIGITS}|{ORDINAL})(?:\s*\({_DIGITS}\))?"
_DAYS = rf"(?P<day>{_DIGITS})\s?[-–]\s?(?P<last_day>{_DIGITS})"
# In a PDF, a raised "th" may come after the words that follow it.
_OF = r"[\s/.-]*(?:day\s+)?(?:of\s+(?:(?:st|nd|rd|th)\s+)?)?"
_YEAR = r"(?P<year>[12]\d{3})"
_IN_YEAR = rf"[\s,/-]*(?:of\s+|in\s+the\s+year\s+|a\.d\.,?\s+)?(?:{_YEAR}|['’](?P<short>\d\d))"
# Two digits before a word are seldom a year: "on 5 March 20 people died".
_SHORT_YEAR = r"(?P<year>\d\d)(?!:|\s+(?!(?:at|and|in|on|to)\b)[a-z])"
_SIDE = r"(?P<side>last|next|this|(?:this\s+)?(?:past|coming))\s+"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|{NUMERAL})\s+(?P<unit>day|week|month|year)s?"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
# Where two begin at one place, the first wins.
_SHAPES = (
    rf"{_YEAR}[./-](?P<month>0?[1-9]|1[0-2])[./-](?P<day>\d\d?)(?:t[\d:.+-]+z?)?",
    r"(?P<one>\d\d?)[./-](?P<other>\d\d?)[./-](?P<year>\d\d(?:\d\d)?)",
    rf"{_YEAR}[/-](?P<month>0[1-9]|1[0-2])",
    rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}",
    rf"{_YEAR}[/-]{_MONTH}[/-]{_DAY}",
    rf"{_DAYS}{_OF}{_MONTH}(?:{_IN_YEAR})?",
    rf"{_DAY}{_OF}{_MONTH}{_IN_YEAR}",
    rf"{_DAY}[\s/-]*{_MONTH}[\s/-]*{_SHORT_YEAR}",
    rf"{_DAY}{_OF}{_MONTH}",
    rf"{_MONTH}\s+{_DAY} \d\d:\d\d:\d\d (?:[a-z]{{3,4}} )?{_YEAR}",
    rf"{_MONTH}\s*{_DAYS}(?:{_IN_YEAR})?",
    rf"{_MONTH}\s*{_DAY},\s*(?=3[2-9]|[4-9]){_SHORT_YEAR}",
    rf"{_MONTH}[\s/-]*(?:the\s+)?{_DAY}(?:{_IN_YEAR})?",
    rf"{_MONTH}{_IN_YEAR}",
    rf"{_MONTH}[\s-]*(?P<year>[4-9]\d)",
    rf"(?:{_SIDE})?(?:(?P<weekday>{_WEEKDAY})|{_MONTH})",
    rf"{_SIDE}(?P<unit>month|year)|(?P<named>this\s+{_PART_OF_DAY}|last\s+night)",
    r"(?P<named>today|tonight|(?:day\s+before\s+)?yesterday|(?:day\s+after\s+)?tomorrow)",
    rf"{_COUNT}\s+ago",
    _YEAR,
)
_NAMED_DAYS = {"day before": -2, "yesterday": -1, "last": -1, "tomorrow": 1, "day after": 2}
_BACK, _AHEAD = ("last", "past"), ("next", "coming")
_TIME = (
    r"(?:\d\d?(?:[:.]\d\d){0,2} ?[ap]\.?m\.?|\d\d?[:h]\d\d[\d:.]*|noon|midnight"
    r"|\d\d? o['’]clock(?: [ap]\.?m\.?)?|[\d:]{4,5} ?h(?:ou)?rs)"
    r"(?: ?(?:z|utc|[a-z]{1,3}t|(?:[a-z]+ ){1,2}time))?(?: ?[+-]\d\d?:?\d{0,2})?(?: \([a-z]+\)?)?"
)
# What may stand round a date and leave it the same.
_BEFORE = (
    r"(?:(?:on|in|during|early|late|earlier|as of|as at|of|dated?|effective|made|the|this|day of"
    rf"|mid|sent|{_WEEKDAY}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|{_TIME})[ ,.:-]+)*?"
)
_AFTER = rf"(?:[ ,@–-]+(?:at )?{_TIME}| {_PART_OF_DAY})?(?:,? \((?:the\b.*|{_WEEKDAY})?)?"
_RANGE = re.compile(r"(?:from |between )?(.+?)(?: (?:to|through|until|and|-) | ?[–—] ?)(.+)")
_YEARS = re.compile(r"([12]\d)(\d\d)[-/–](\1?)(\d\d)")
# Stretches of time that ISO has no form for.
_VAGUE = re.compile(
    r"(?:in )?(?:the )?(?:(?:last|this|next) week(?:end)?|[12]\d\d0s|(?:[qh][1-4]|fy|fiscal|spring"
    rf"|summer|autumn|fall|winter|end|{ORDINAL} (?:quarter|half)) ?(?:of )?[12]\d{{3}})"
)
# A year of two digits is ahead of the text by up to the first of these. Up to the second, it is as
# likely to be a century back, as a birth is. Beyond, it is that.
_SURELY_AHEAD, _MAYBE_AHEAD = 15, 30
# From one of these, any relative date is fixed, 29 February too.
_UNRELATED_DAYS = ("2000-02-14", "2040-02-15")
_LONGEST = 100


@cache
def _any_date() -> re.Pattern[str]:
    shapes = re.sub(r"\?P<\w+>", "?:", "|".join(_SHAPES))
    return re.compile(rf"\b(?=\w)(?<!\d[.,])(?:{shapes})(?!\w|[.,]\d)", re.IGNORECASE)


@cache
def _phrases() -> list[re.Pattern[str]]:
    return [re.compile(shape) for shape in _SHAPES]


def date_places(text: str) -> Iterator[Place]:
    # Forms have blanks to write on: "this __6th__ day of".
    return (match.span() for match in _any_date().finditer(text.replace("_", " ")))


def is_date(words: str) -> bool:
    """Whether the words are a date or a range, even one that they alone do not fix."""
    ends = (read_date(words, day, True) for day in _UNRELATED_DAYS)
    return any(ends) or bool(_VAGUE.fullmatch(_tidy(words)))


def normal_date(words: str, written: str | None = None) -> str | None:
    ends = read_date(words, written)
    return ends[0] if len(ends) == 1 else None


@lru_cache(maxsize=1 << 16)
def read_date(
    words: str, written: str | None = None, day_first: bool | None = None
) -> tuple[str, ...]:
    """A date as "2024-03-05", "2024-03" or "2024", or the two ends of a range.

    Relative dates count from the day the text was `written`. Nothing is returned where the words
    are no date, need a day that is not given, or need an order that is not (01/02/2024).
    """
    words = _tidy(words)
    try:
        today = date.fromisoformat((written or "")[:10])
    except ValueError:
        today = None
    if len(words) > _LONGEST:
        return ()
    if fields := _fields(words):
        ends = [fields, fields | {"day": fields["last_day"]}] if "last_day" in fields else [fields]
    elif years := _YEARS.fullmatch(words):
        ends = [{"year": years[1] + years[2]}, {"year": years[1] + years[4]}]
    elif (parts := _RANGE.fullmatch(words)) and (last := _fields(parts[2])):
        first = {"day": parts[1]} if re.fullmatch(_DIGITS, parts[1]) else _fields(parts[1])
        shared = ("year", "month") if set(first) == {"day"} else ("year",) * ("month" in first)
        ends = [{name: last[name] for name in shared if name in last} | first, last]
    else:
        return ()
    try:
        found = tuple(_resolved(fields, today, day_first) for fields in ends)
    except (ValueError, KeyError, OverflowError):
        return ()
    return found if len(found) == 1 or found[0] < found[1] else ()


def date_fields(iso: str) -> dict[str, str]:
    """The ways to write each part of a date, mostly by their names in CLDR's patterns."""
    from babel.dates import format_date

    day = date.fromisoformat(f"{iso}-01-01"[:10])
    names = {4: "y yy", 7: "y yy MM M MMM MMMM", 10: "y yy MM M MMM MMMM dd d EEE EEEE"}[len(iso)]
    fields = {name: format_date(day, name, "en") for name in names.split()}
    if "d" in fields:
        ending = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        fields["dth"] = f"{day.day}{ending.get(day.day, 'th')}"
    return fields | {f"{n}_upper": fields[n].upper() for n in ("MMM", "MMMM") if n in fields}


def _tidy(words: str) -> str:
    return " ".join(words.lower().replace("_", " ").split()).strip('()[]"“”.,;: ')


def _fields(words: str) -> dict[str, str]:
    """The parts of the one date that the words are."""
    for start, end in date_places(words):
        if re.fullmatch(_BEFORE, words[:start]) and re.fullmatch(_AFTER, words[end:]):
            for shape in _phrases():
                if match := shape.fullmatch(words, start, end):
                    return {name: part for name, part in match.groupdict().items() if part}
    return {}


def _resolved(fields: dict[str, str], today: date | None, day_first: bool | None) -> str:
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
    side = fields.get("side", "").rpartition(" ")[2]
    if "month" in fields:
        return _nearest(fields, today, side)
    if "weekday" in fields:
        return str(today + timedelta(_days_to(_WEEKDAYS.index(fields["weekday"]), today, side)))
    if "named" in fields:
        days = sum(n for name, n in _NAMED_DAYS.items() if fields["named"].startswith(name))
        return str(today + timedelta(days))
    steps = (side in _AHEAD) - (side in _BACK) if side else -int(figure(fields["count"]) or 1)
    if fields["unit"] in ("day", "week"):
        return str(today + timedelta(steps * (7 if fields["unit"] == "week" else 1)))
    if fields["unit"] == "year":
        return _iso({}, today.year + steps)
    years, month = divmod(today.month - 1 + steps, 12)
    return _iso({"month": str(month + 1)}, today.year + years)


def _iso(fields: dict[str, str], year: int) -> str:
    month = fields.get("month", "1")
    names = (str(n) for n, name in enumerate(_MONTHS.split("|"), 1) if re.fullmatch(name, month))
    day = date(year, int(next(names, month)), ordinal(fields.get("day", "1")))
    return str(day)[: 10 if "day" in fields else 7 if "month" in fields else 4]


def _full_year(digits: str, today: date) -> int:
    if len(digits) > 2:
        return int(digits)
    ahead = (int(digits) - today.year) % 100
    if _SURELY_AHEAD < ahead <= _MAYBE_AHEAD:
        raise ValueError
    return today.year + ahead - 100 * (ahead > _MAYBE_AHEAD)


def _nearest(fields: dict[str, str], today: date, side: str) -> str:
    """A day or month with no year is the nearest one, on the side that the words name."""
    choices = []
    for year in range(today.year - (side != "this"), today.year + 2):
        try:
            iso = _iso(fields, year)
        except ValueError:
            continue
        now = str(today)[: len(iso)]
        if iso < now if side in _BACK else iso > now if side in _AHEAD else True:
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
    return 7 - back if side in _AHEAD else -(back or 7) if side in _BACK else -back
