"""English dates: where a text has them, and their ISO form at the precision of their words."""

import re

from spacy_wrapup.lang.calendar import Calendar, Fields, cldr_fields, tidy
from spacy_wrapup.lang.en.numerals import NUMERAL, ORDINAL, figure, ordinal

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
_SIDES = {"past": "last", "coming": "next"}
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
_RANGE = r"(?:from |between )?(.+?)(?: (?:to|through|until|and|-) | ?[–—] ?)(.+)"
# Stretches of time that ISO has no form for.
_VAGUE = re.compile(
    r"(?:in )?(?:the )?(?:(?:last|this|next) week(?:end)?|[12]\d\d0s|(?:[qh][1-4]|fy|fiscal|spring"
    rf"|summer|autumn|fall|winter|end|{ORDINAL} (?:quarter|half)) ?(?:of )?[12]\d{{3}})"
)


def _in_figures(fields: Fields) -> Fields:
    found = dict(fields)
    if month := fields.get("month"):
        named = (n for n, name in enumerate(_MONTHS.split("|"), 1) if re.fullmatch(name, month))
        found["month"] = str(next(named, month))
    if day := fields.get("day"):
        found["day"] = str(ordinal(day))
    if weekday := fields.get("weekday"):
        found["weekday"] = str(_WEEKDAYS.index(weekday))
    if side := fields.get("side", "").rpartition(" ")[2]:
        found["side"] = _SIDES.get(side, side)
    if count := fields.get("count"):
        found["steps"] = str(-int(figure(count) or 1))
    if named_day := fields.get("named"):
        days = sum(n for name, n in _NAMED_DAYS.items() if named_day.startswith(name))
        found |= {"unit": "day", "steps": str(days)}
    return found


_CALENDAR = Calendar(_SHAPES, _BEFORE, _AFTER, _RANGE, _DIGITS, _in_figures)
date_places, read_date = _CALENDAR.places, _CALENDAR.read


def is_date(words: str) -> bool:
    return _CALENDAR.is_date(words) or bool(_VAGUE.fullmatch(tidy(words)))


def normal_date(words: str, written: str | None = None) -> str | None:
    ends = read_date(words, written)
    return ends[0] if len(ends) == 1 else None


def date_fields(iso: str) -> Fields:
    fields = cldr_fields(iso, "en")
    if day := fields.get("d"):
        ending = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        fields["dth"] = day + ending.get(int(day), "th")
    return fields
