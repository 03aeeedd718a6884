"""A language's shapes of dates, from CLDR's names and patterns."""

import re
from collections.abc import Mapping
from contextlib import suppress

from babel import Locale
from babel.dates import tokenize_pattern

from spacy_wrapup.lang.calendar import Calendar, Fields
from spacy_wrapup.lang.general.numerals import Numerals
from spacy_wrapup.lang.general.patterns import WORD_END, WORD_START, any_of, plain
from spacy_wrapup.lang.profile import Profile
from spacy_wrapup.lang.units import unit_spellings
from spacy_wrapup.model.folding import UNSPACED, fold

_YEAR = r"(?P<year>[12]\d{3})"
_MONTH_DIGITS = r"(?P<month>1[0-2]|0?[1-9])"
_DIGITS = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
# "1er", "1.º", and the full stop of "3. März".
_DAY_DIGITS = rf"{_DIGITS}(?:\.?[ºª°]|er|ro|\.)?"
_GAP = r"[\s.,/-]*"
_UNITS = ("day", "week", "month", "year")


def calendar_of(locale: Locale, profile: Profile, numerals: Numerals) -> Calendar:
    full, months = _names(locale.months, "wide"), _names(locale.months, "abbreviated")
    # People cut a name where they like: "Sep", "Sept".
    months |= {name[:3]: n for name, n in full.items() if _is_only_one(name[:3], full)}
    months |= full | dict(profile.months)
    weekdays, units = _names(locale.days, "wide"), _relative_units(locale)
    units |= profile.units
    periods = {plain(name) for name in locale.day_periods["stand-alone"]["wide"].values()}
    ordinals = dict.fromkeys(profile.first, 1)

    month = rf"(?P<month>{any_of(months)})(?![^\W\d])"
    day = rf"(?P<day>{_DAY_DIGITS}|{any_of(ordinals)}(?=\s))"
    written = [_shape(pattern, day, month) for pattern in _patterns(locale)]
    side, weekday = rf"(?P<side>{any_of(profile.sides)})", rf"(?P<weekday>{any_of(weekdays)})"
    # "Montagabend", "hier soir"
    period = rf"(?:\s?{any_of(periods)})?"
    unit = rf"(?P<unit>{any_of(name for name, own in units.items() if own in _UNITS[2:])})"
    bare_month = rf"(?P<month>{any_of(full)})"
    # "Morgen" and "mañana" are tomorrow, but after an article they are the morning.
    after_article = "".join(rf"(?<!\b{re.escape(w)}\s)" for w in profile.articles | profile.at)
    days = [any_of(profile.days.keys() - periods), after_article + any_of(profile.days)]
    shapes = (
        rf"{_YEAR}[./-]{_MONTH_DIGITS}[./-](?P<day>\d\d?)(?:t[\d:.+-]+z?)?",
        r"(?P<one>\d\d?)[./-](?P<other>\d\d?)[./-](?P<year>\d\d(?:\d\d)?)",
        rf"(?P<day>{_DIGITS})\. ?{_MONTH_DIGITS}\. {_YEAR}",
        rf"{_YEAR}[/-](?P<month>0[1-9]|1[0-2])",
        rf"{_MONTH_DIGITS}[/.]{_YEAR}",
        rf"(?P<day>{_DIGITS})[/-]{month}\.?[/-](?P<year>\d\d)",
        *written,
        *[r"(?P<day>[0-3]\d)\.(?P<month>0[1-9]|1[0-2])(?:\.|$)"] * ("d." in _patterns(locale)[0]),
        *(rf"{side}\s+{own}" for own in (weekday + period, unit, bare_month)),
        *(rf"{own}\s+{side}" for own in (weekday, unit, bare_month)),
        weekday + period,
        bare_month,
        rf"(?P<named>{'|'.join(days)}){period}",
        *_spans_back(locale),
        _YEAR,
    )
    clock = any_of(profile.clock)
    time = rf"\d\d?(?:[:.h]\d\d(?::\d\d)?(?: ?{clock}\.?)?| ?{clock})"
    short_weekdays = _names(locale.days, "abbreviated")
    filler = any_of({*profile.at, *profile.articles, *weekdays, *short_weekdays})
    before = rf"(?:(?:{filler}{period}{WORD_END}|{time})[ ,.:(-]*)*?"
    after = rf"(?:,? \(?{any_of(weekdays)})?(?:[ ,–-]+(?:[^\W\d]+\.? ){{0,2}}{time})?"
    between = rf"(?: {any_of([*profile.until, '-'])} ?| ?[–—~] ?|(?<=\d\.)-|(?<!\S\S\S)-)"
    stretch = rf"(?:{any_of(profile.since)} )?(?:{filler} )?(.+?){between}(.+)"

    def in_figures(fields: Fields) -> Fields:
        found = {name: plain(part) for name, part in fields.items()}
        for name, known in (("month", months), ("weekday", weekdays), ("day", ordinals)):
            if name in found:
                found[name] = str(known.get(found[name]) or re.sub(r"\D", "", found[name]) or 0)
        if "side" in found:
            found["side"] = profile.sides[found["side"]]
        if "unit" in found:
            found["unit"] = units[found["unit"]]
        if "named" in found:
            found |= {"unit": "day", "steps": str(profile.days[found["named"]])}
        for name in found.keys() & {f"{unit}s" for unit in _UNITS}:
            if (count := numerals.value(found[name], is_counting=True)) is None or count % 1:
                raise ValueError
            found |= {"unit": name[:-1], "steps": str(-count)}
        return found

    return Calendar(shapes, before, after, stretch, _DAY_DIGITS, in_figures, WORD_START, WORD_END)


def is_day_first(locale: Locale) -> bool:
    pattern = locale.date_formats["short"].pattern
    return pattern.find("d") < pattern.find("M")


def _names(names: Mapping, width: str) -> dict[str, int]:
    """In a sentence and alone, with and without accents."""
    return {
        spelling: number
        for context in ("format", "stand-alone")
        for number, name in names[context][width].items()
        for spelling in (plain(name).rstrip("."), fold(name) if name.isalpha() else "")
        if spelling[:1].isalpha()
    }


def _is_only_one(start: str, names: dict[str, int]) -> bool:
    return len({number for name, number in names.items() if name.startswith(start)}) == 1


def _patterns(locale: Locale) -> list[str]:
    """The longest first."""
    skeletons = locale.datetime_skeletons
    shorter = (skeletons[name] for name in ("yMMMM", "yMMM", "MMMMd", "y") if name in skeletons)
    return [own.pattern for own in (locale.date_formats["long"], *shorter)]


def _shape(pattern: str, day: str, month: str) -> str:
    """Signs may be any, and a little word may be missing or longer: "marzo (del) 2024"."""
    parts, tokens = [], tokenize_pattern(pattern)
    for number, (kind, token) in enumerate(tokens, 1):
        if kind == "field":
            named = month if int(token[1]) > 2 else _MONTH_DIGITS
            parts.append({"d": day, "y": _YEAR, "M": named, "L": named}.get(token[0], ""))
            continue
        word = re.escape(re.sub(r"\W", "", str(token)))
        if re.match(f"[{UNSPACED}가-힣]", word):
            parts.append(rf"\s?{word}" + r"\s?" * (number < len(tokens)))
        elif number < len(tokens):
            parts.append(_GAP + rf"(?:{word}\w?\s+)?" * bool(word))
        elif word:
            parts.append(rf"(?:\s{word})?")
    return "".join(parts)


def _relative_units(locale: Locale) -> dict[str, str]:
    """ "Monat" and "Jahr", as in "letzten Monat"."""
    return {plain(unit_spellings(unit, False, str(locale))["name"]): unit for unit in _UNITS}


def _spans_back(locale: Locale) -> list[str]:
    """ "vor drei Tagen", "il y a 2 ans". A group is named for its unit."""
    shapes = []
    for unit in _UNITS:
        with suppress(KeyError):
            # Babel has no public way to these patterns, which `format_timedelta` fills.
            for pattern in sorted(set(locale._data["date_fields"][unit]["past"].values())):
                before, found, after = plain(pattern).replace(" ", r"\s+").partition("{0}")
                if found:
                    shapes.append(rf"{before}(?P<{unit}s>\w{{1,20}}?){after}")
    return shapes
