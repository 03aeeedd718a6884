"""English amounts: where a text has them, how much they are, and of what."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from spacy_wrapup.lang import Amount
from spacy_wrapup.lang.en.numerals import FIGURE, NUMERAL, ORDINAL, POWERS, figure, ordinal
from spacy_wrapup.lang.en.units import unit_named
from spacy_wrapup.lang.units import DURATIONS, SUBUNITS, is_currency, unit_spellings
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.records import Place

_SYMBOL = "[$€£¥₹₩₪₫₱]"
_ECHO = re.compile(r"\s*\(\s*([^()]{1,80}?)\s*\)")
_AMOUNT = re.compile(
    # Not inside a word, a time, a date or "#20".
    r"(?=\S)(?<![\w.#/])(?<!\d[,:])(?:"
    rf"(?P<nth>{ORDINAL}|\d+\s?(?:st|nd|rd|th))(?:\s*\(\w+\s?\w*\))?\s+(?:year\s+)?anniversary"
    r"|(?P<sign>(?<![-%)])[-−]|minus\s+|negative\s+)?"
    rf"(?:(?P<currency>(?:(?:u\.s\.|[a-z]{{2,12}}) ?|[a-z])?{_SYMBOL}"
    r"|\$[a-z]{1,3}|[a-z]{3}|rs\.?)\s*"
    r"(?:(?P<minus>[-−])|(?P<bracket>\())?)??"
    rf"(?P<figure>{FIGURE}|an?(?=\s+(?:{'|'.join(sorted(DURATIONS - {'second'}))})\b))"
    r"(?(bracket)\))(?![:/]\d|(?:st|nd|rd|th)\b))",
    re.IGNORECASE,
)
_POWER = re.compile(r"(?P<space>\s?)(?P<name>[a-z]+)\b\.?(?:\s+(?P<next>[a-z]+))?", re.IGNORECASE)
# These are multipliers beside a currency, but may be measures elsewhere: "$5m", "5 m".
_SHORT_POWERS = {"k": 10**3, "grand": 10**3, "thou": 10**3, "cr": 10**7, "t": 10**12, "tn": 10**12}
_SHORT_POWERS |= dict.fromkeys(("m", "mm", "mil", "mill"), 10**6)
_SHORT_POWERS |= dict.fromkeys(("b", "bil"), 10**9)
_BEFORE_UNIT = re.compile(r"[\s-]*(?:(?:calendar|consecutive|full)\s+)?", re.IGNORECASE)
_UNIT_WORD = re.compile(r"\s*(?:%|€|u\.s\.|\([a-z]{3}\)|°?[^\W\d_]+(?:/h\b)?)(?!\w)", re.IGNORECASE)
# As in "New Zealand dollars".
_WORDS_OF_UNIT = 3
_AND_A_HALF = re.compile(r"\s+and\s+a\s+half\b", re.IGNORECASE)
_AND = re.compile(r",?\s*(?:and\s+)?", re.IGNORECASE)
_DASH = re.compile(r"[-–—]| ?– ?")
_TO = re.compile(r"\s+(?:to|-)\s+|-to-", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[\s-]*(?:[^\W\d]|°)[\w/]*")
_LEAD = re.compile(
    r"(?:about|approximately|approx\.?|around|roughly|some|estimated|exactly|for|of|the|an?"
    r"|(?:period|term|total|sum) of) |[~+] ?",
    re.IGNORECASE,
)
_BOUND = re.compile(
    r"(?:(?:not? )?(?:more|less|fewer) than|at (?:least|most)|up to|over|under|nearly|almost) ",
    re.IGNORECASE,
)
# One or two words, as in "subscribers" and "per share", that say no more of how much.
_REST = re.compile(r"[ -]?((?:[^\W\d]|[°/])[^\s,;()]*(?: [^\W\d]+)?)")
_MORE = re.compile(rf"^(?:or|to|and)\b|\b(?:{NUMERAL}|(?:{'|'.join(POWERS)}|half|mill?|bil)s?\b)")
_STRETCHES = ("period", "term", "anniversary")
_LONGEST = 160


class _Found(NamedTuple):
    amount: Amount
    start: int
    end: int
    # What its last word multiplies it by. The other end of a range may share that.
    power: int = 1


def number_places(text: str) -> Iterator[list[Place]]:
    """The extents of each amount: its own, then with the words or brackets that may belong."""
    position = 0
    while match := _AMOUNT.search(text, position):
        found = _single(text, match)
        if found is None:
            position = match.end()
            continue
        loose = _range(text, found, _TO)
        # "From 5 to 7 kg" may be two values, but the 5 of "5 to 7 million" is not five.
        shares_power = loose and loose.amount.value != found.amount.value
        _, start, end, _ = _range(text, found, _DASH) or (loose if shares_power else None) or found
        extents = [(start, end)]
        while len(extents) <= 2 and (word := _NEXT_WORD.match(text, extents[-1][1])):
            extents.append((start, word.end()))
        if text[start - 1 : start] == "(" and text[end : end + 1] == ")":
            extents.append((start - 1, end + 1))
        yield [*extents, (start, loose.end)] if loose else extents
        position = end


def is_number(words: str) -> bool:
    """Whether the words are an amount, or a bound on one."""
    return read_number(_BOUND.sub("", " ".join(words.split()), 1)) is not None


@lru_cache(maxsize=1 << 16)
def read_number(words: str) -> Amount | None:
    """None for words that are no amount, or that could be two: "undisclosed", "1,5"."""
    if len(words) > _LONGEST:
        return None
    words = re.sub(r"(?<=\d)\s(?=\d{3}\b)", ",", words)
    words = re.sub("(?<=s)['’]$", "", " ".join(words.split()).rstrip('.,;:"”').lstrip('"“'))
    if inner := re.fullmatch(r"\(([^()]+)\)(.*)", words):
        return _bracketed(inner[1], inner[2])
    if words.count("(") != words.count(")"):
        words = words.lstrip("(") if words[0] == "(" else re.sub(r"^([^(]*)\)", r"\1", words)
        words += ")" * (words.count("(") == 1 and ")" not in words)
    words = re.sub(r"(?i)^between (.+) and |^from (.+) to ", r"\1\2 to ", words)
    match = _AMOUNT.match(words)
    found = match and _single(words, match)
    if not found:
        return read_number(words[lead.end() :]) if (lead := _LEAD.match(words)) else None
    amount, _, end, _ = _range(words, found, _DASH) or _range(words, found, _TO) or found
    if end == len(words) or (amount.unit in DURATIONS and words[end + 1 :].lower() in _STRETCHES):
        return amount
    rest = _REST.fullmatch(words, end)
    if rest is None or _MORE.search(rest[1].lower()):
        return None
    return amount._replace(rest=fold(rest[1]))


def _bracketed(inner: str, after: str) -> Amount | None:
    amount = read_number(inner + after)
    # "(2) years" has lost its "two", and "(2)" and "(2016)" are more often references.
    if amount is None or amount.unit in DURATIONS or amount.rest:
        return amount
    if amount.up_to or re.fullmatch(r"\d\d?|[12]\d{3}", inner + after):
        return None
    return amount._replace(value=-abs(amount.value)) if re.search(r"\d", inner) else amount


def _single(text: str, match: re.Match[str], in_money: bool = False) -> _Found | None:
    """The one amount that begins at this match."""
    start, end = match.span()
    if match["nth"]:
        return _Found(_amount(Fraction(ordinal(match["nth"])), "year", ""), start, end)
    value = Fraction(1) if match["figure"].lower() in ("a", "an") else figure(match["figure"])
    currency, offset = _currency(match["currency"] or "")
    if value is None or currency is None:
        return None
    if offset:
        inner = _AMOUNT.match(text, match.start("currency") + offset)
        inner = inner or _AMOUNT.search(text, match.end("currency"), end)
        return inner and _single(text, inner, in_money)
    echo, end = _echo(text, end, value)
    power, end = _power(text, end, bool(currency) or in_money)
    unit, shown, end = _unit(text, end, currency)
    # Only these signs serve several countries, as in "$9 million CAD".
    if currency and unit != currency and match["currency"] not in ("$", "£", "¥"):
        return None
    # Most of those who count in euros write 2.150 for 2,150.
    if unit == "EUR" and power == 1 and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match["figure"]):
        return None
    value *= power
    if unit:
        value, end = _with_parts(text, end, value, unit)
    if not echo:
        echo, end = _echo(text, end, value)
    if echo and is_currency(echo.unit) and unit in ("USD", "pound"):
        unit = echo.unit if echo.unit != "USD" else unit
    elif echo and not unit:
        unit, shown = echo.unit, echo.shown
    sign = -1 if match["sign"] or match["minus"] or match["bracket"] else 1
    last = re.split(r"[^a-z]", match["figure"].lower())[-1]
    return _Found(_amount(sign * value, unit, shown), start, end, power * POWERS.get(last, 1))


def _amount(value: Fraction, unit: str, shown: str, up_to: Fraction | None = None) -> Amount:
    if unit in DURATIONS:
        shown = unit_spellings(unit, (up_to or value) != 1)["name"]
    return Amount(value, up_to, unit, unit if is_currency(unit) or unit == "%" else shown)


def _currency(words: str) -> tuple[str | None, int]:
    """The currency before a figure, and how many of the characters are another word instead."""
    if words[:1] == "$" and words[1:]:
        return unit_named(f"{words[1:]}$") or unit_named(words[1:]), 0
    letters = words.rstrip("$€£¥₹₩₪₫₱ .")
    is_word = letters.islower() and " " in words
    for name in () if is_word else (words.replace(" ", "").rstrip("."), letters):
        if is_currency(unit := _currency_named(name, words.endswith("$"))):
            return unit, 0
    if words == letters or " " in words:
        return "", len(letters) + words.count(" ")
    return None, 0


def _currency_named(name: str, is_dollar: bool) -> str:
    """Beside a dollar sign, the country is enough: "Canadian"."""
    return unit_named(name) or (is_dollar and name and unit_named(f"{name} dollars")) or ""


def _echo(text: str, end: int, value: Fraction) -> tuple[Amount | None, int]:
    """The same amount again in brackets, as lawyers write it: "two (2) years"."""
    match = _ECHO.match(text, end)
    echo = match and read_number(match[1])
    return (echo, match.end()) if match and echo and echo.value == value else (None, end)


def _power(text: str, end: int, in_money: bool) -> tuple[int, int]:
    """A multiplier that is no part of the figure: "40k", "$(1.2) million"."""
    match = _POWER.match(text, end)
    if match is None:
        return 1, end
    name, following = match["name"], match["next"] or ""
    if (power := POWERS.get(name.lower())) is None and name.lower() in _SHORT_POWERS:
        unit = _unit(text, match.end("name"), "")[0]
        is_count = re.fullmatch(r"[a-z]+[^s]s|people", following) or unit not in ("", "inch")
        is_attached = not match["space"] and name not in ("mm", "t")
        if (
            in_money
            or is_currency(unit)
            or (is_count and (is_attached or name in ("k", "mil", "bil")))
            or (is_attached and (name in "kK" or (name.isupper() and not following)))
        ):
            power = _SHORT_POWERS[name.lower()]
    return (power, match.end("name")) if power else (1, end)


def _unit(text: str, end: int, currency: str) -> tuple[str, str, int]:
    """The longest name of a unit that follows, that name folded, and its end."""
    lead = _BEFORE_UNIT.match(text, end)
    start = stop = lead.end() if lead else end
    found = currency, "", end
    for _ in range(_WORDS_OF_UNIT):
        if not (word := _UNIT_WORD.match(text, stop)):
            break
        stop = word.end()
        name = " ".join(text[start:stop].split())
        unit = unit_named(name)
        if currency:
            unit = _currency_named(name.removeprefix("in ").strip("()"), currency == "USD")
            unit = currency if name.lower() in ("dollars", "pounds") else unit
        is_preposition = name.lower() == "in" and re.match(r"\s+\S", text[stop : stop + 9])
        is_measure = not (currency or is_preposition or text.startswith("/", stop))
        if unit and (is_currency(unit) or is_measure):
            found = unit, name.lower(), stop
    return found


def _with_parts(text: str, end: int, value: Fraction, unit: str) -> tuple[Fraction, int]:
    """With what follows in a smaller unit: "5 feet 6 inches", "a year and a half"."""
    if half := _AND_A_HALF.match(text, end):
        return value + Fraction(1, 2), half.end()
    smaller, count = ("cent", 100) if is_currency(unit) else SUBUNITS.get(unit, ("", 0))
    gap = _AND.match(text, end)
    match = _AMOUNT.match(text, gap.end()) if smaller and gap else None
    if match and not match["currency"] and (part := figure(match["figure"] or "")) is not None:
        _, stop = _echo(text, match.end(), part)
        own, _, stop = _unit(text, stop, "")
        if cents := re.match(r"(?i)\s+(cent)s?\b", text[stop : stop + 9]):
            own, stop = "cent", stop + cents.end()
        if own == smaller and part < count and not match["sign"]:
            return value + part / count, stop
    return value, end


def _range(text: str, first: _Found, link: re.Pattern[str]) -> _Found | None:
    low, gap = first.amount, link.match(text, first.end)
    match = gap and _AMOUNT.match(text, gap.end())
    last = match and _single(text, match, is_currency(low.unit))
    if not last or len({low.unit, last.amount.unit} - {""}) > 1:
        return None
    value, high = low.value, last.amount
    if first.power == 1 and value * last.power < high.value:
        value *= last.power
    if value >= high.value:
        return None
    amount = _amount(value, low.unit or high.unit, high.shown or low.shown, high.value)
    return _Found(amount, first.start, last.end)
