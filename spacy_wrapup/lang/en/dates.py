"""English dates: where a text has them, and their ISO form at the precision of their words."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

_SHORT_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\b"
_LONG_MONTH = (
    r"(?:january|february|march|april|june|july|august|september|october|november|december)\b"
)
# The full stop of "Sept." belongs to the date only where more of the date follows.
_MONTH = rf"(?:{_LONG_MONTH}|{_SHORT_MONTH}(?:\.(?=\s*\d))?)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"[12]\d{3}"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNT = r"(?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
_SHAPES = (
    rf"{_YEAR}[./-](?:0?[1-9]|1[0-2])[./-]\d\d?",
    r"\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?",
    rf"{_YEAR}[/-](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/{_YEAR}",
    rf"{_DAY}[\s-]*(?:of\s+)?{_MONTH}[\s,-]*{_YEAR}",
    rf"{_DAY}[\s-]*{_SHORT_MONTH}[\s-]*\d\d",
    rf"{_DAY}[\s-]*(?:of\s+)?{_MONTH}",
    rf"{_MONTH}\s*{_DAY}(?:[\s,]+{_YEAR})?",
    rf"{_MONTH}[\s,-]*(?:of\s+)?{_YEAR}|{_SHORT_MONTH}[\s-]*[4-9]\d",
    rf"(?:(?:last|this|next)\s+)?(?:{_WEEKDAY}|{_MONTH})",
    rf"(?:last|this|next)\s+(?:month|year)|this\s+{_PART_OF_DAY}|last\s+night",
    rf"today|tonight|(?:day\s+before\s+)?yesterday|tomorrow|{_COUNT}\s+(?:day|month|year)s?\s+ago",
    _YEAR,
)
# dateparser is slow and reads a date into almost anything, so it sees only words of these shapes.
DATE = re.compile(rf"\b(?=\w)(?<!\d[.,])(?:{'|'.join(_SHAPES)})(?!\w|[.,]\d)", re.IGNORECASE)
_TIME = rf"[t\s,]+(?:at )?\d\d?:\d\d[\d:.z+-]*(?: ?[ap]\.?m)?| {_PART_OF_DAY}"
_PHRASE = re.compile(
    rf"(?:(?:on|in|during|early|late|earlier) )?(?:the )?(?:{_WEEKDAY},? (?:the )?)?"
    rf"(?P<date>{'|'.join(_SHAPES)}|{_DAY} {_MONTH} \d\d)"
    rf"(?:{_TIME})?[.,]*"
)
_EITHER_ORDER = re.compile(r"0?([1-9]|1[0-2])[./-](?!0?\1[./-])0?([1-9]|1[0-2])[./-]\d+")
_NAMED = re.compile(rf"(?:(last|this|next) )?(?:({_WEEKDAY})|{_MONTH})")
_SAME_AS = {"tonight": "today", "last night": "yesterday"}
_LENGTHS = {"year": 4, "month": 7, "day": 10}
_LONGEST = 80
# Leap years, so that 29 February parses, with no field in common.
_UNRELATED_DAYS = (datetime(2000, 7, 15), datetime(2012, 3, 20))


@lru_cache(maxsize=1 << 16)
def normal_date(words: str, written: str | None = None) -> str | None:
    """ "2024-03-05", "2024-03" or "2024". Relative dates count from the day the text was `written`.

    None where the words are no date, need a day that is not given, or are ambiguous (01/02/2024).
    """
    words = " ".join(words.lower().split())
    phrase = _PHRASE.fullmatch(words) if len(words) <= _LONGEST else None
    if phrase is None or _EITHER_ORDER.fullmatch(date := phrase["date"]):
        return None
    if re.fullmatch(_YEAR, date):
        return date
    date = re.sub(f"this {_PART_OF_DAY}", "today", _SAME_AS.get(date, date))
    one, other = (_parse(date, day) for day in _UNRELATED_DAYS)
    if one is not None and one == other:
        return _iso(*one)
    try:
        day = datetime.fromisoformat((written or "")[:10])
        relative = _relative(date, day)
    except (ValueError, OverflowError):
        return None
    return _iso(*relative) if relative else None


def _relative(date: str, day: datetime) -> tuple[datetime, str] | None:
    named = _NAMED.fullmatch(date)
    direction = named[1] if named else None
    date = date.removeprefix(f"{direction} ")
    if named and named[2]:
        example = _parse(date, _UNRELATED_DAYS[0])
        back = (day.weekday() - example[0].weekday()) % 7 if example else 0
        # News looks back: a bare weekday is the latest one, today included.
        shift = {"next": 7 - back, "last": -(back or 7)}.get(direction or "", -back)
        return day + timedelta(days=shift), "day"
    if not re.search(_MONTH, date):
        return _parse(date, day)
    # A day or month with no year is the nearest one, on the side that the words name.
    choices = [found for step in (-1, 0, 1) if (found := _parse(f"{date}, {day.year + step}", day))]
    if direction == "last":
        choices = [found for found in choices if _iso(*found) < _iso(day, found[1])]
    elif direction == "next":
        choices = [found for found in choices if _iso(*found) > _iso(day, found[1])]
    return min(choices, key=lambda found: abs(found[0] - day), default=None)


@lru_cache(maxsize=1 << 16)
def _parse(date: str, base: datetime) -> tuple[datetime, str] | None:
    from dateparser.date import DateDataParser

    settings = {
        "RELATIVE_BASE": base,
        "PARSERS": ["relative-time", "absolute-time"],
        "PREFER_DAY_OF_MONTH": "first",
        "DATE_ORDER": "YMD" if re.match(_YEAR, date) else "MDY",
    }
    found = DateDataParser(languages=["en"], settings=settings).get_date_data(date)
    return (found.date_obj, found.period) if found.date_obj and found.period in _LENGTHS else None


def _iso(moment: datetime, period: str) -> str:
    return moment.isoformat()[: _LENGTHS[period]]
