"""Amounts in any language: where a text has them, how much they are, and of what."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from babel import Locale
from babel.units import format_unit

from spacy_wrapup.lang import Amount
from spacy_wrapup.lang.general.numerals import DIGITS, HAN, Numerals
from spacy_wrapup.lang.general.patterns import WORD_END, WORD_START, any_of, plain
from spacy_wrapup.lang.profile import Profile
from spacy_wrapup.lang.units import DURATIONS, is_currency, unit_names, unit_spellings
from spacy_wrapup.model.folding import SPACED_LETTER, UNSPACED, fold
from spacy_wrapup.model.records import Place

_LETTERS = rf"[^\W\d_{UNSPACED}]+"
_WORD = re.compile(rf"[\s-]*({_LETTERS})")
_FIGURE = re.compile(rf"{DIGITS}(?![:/]\d)(?:,[-–—]{{1,2}}(?!\d))?|{HAN}")
_START = re.compile(
    # Not inside a word, a time, a date or "#20".
    rf"(?<![.#/])(?<!\d[,:]){WORD_START}(?P<sign>(?<![-%)])[-−])?"
    rf"(?P<currency>(?:[A-Z]{{0,2}}[$€£¥₹₩₪₫₱]|[A-Z]{{3}})\s?(?=\d))?(?=\d|{_LETTERS})"
    rf"|(?<!{HAN[:-1]})(?<!\d)(?={HAN})"
)
_ECHO = re.compile(r"\s*\(\s*([^()]{1,80}?)\s*\)")
_NEXT_WORD = re.compile(rf"[\s-]*(?:{_LETTERS}[\w/]*|[{UNSPACED}])")
_REST = re.compile(r"[ -]?([^\W\d][^\s\d,;()]*(?: [^\W\d]+)?)")
_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "%": "%", "％": "%", "°c": "celsius"}
# Any other unit of one letter is more often a word or an initial.
_LETTER_UNITS = "ghlmst"
_MOST_WORDS, _MOST_POWERS, _LONGEST = 14, 2, 160


class _Found(NamedTuple):
    amount: Amount
    start: int
    end: int
    # What its last word multiplies it by. The other end of a range may share that.
    power: int = 1


class Amounts:
    def __init__(
        self, locale: Locale, profile: Profile, numerals: Numerals, joiners: frozenset[str]
    ) -> None:
        self._locale, self._numerals, self._joiners = str(locale), numerals, joiners
        self._units = _units(locale, profile)
        self._unit = re.compile(
            # "millones de euros", "millions d'euros"
            rf"[\s-]*(?:(?P<of>{any_of(profile.of)}){WORD_END}\s*)??"
            rf"(?P<name>{any_of(self._units)}){WORD_END}(?!/)",
            re.IGNORECASE,
        )
        self._power = _phrase(rf"\s?(?P<name>{any_of(numerals.powers)})")
        self._counting = _phrase(any_of(profile.numerals))
        self._half = _phrase(rf"\s+{any_of(profile.and_a_half)}")
        self._dash = re.compile(r"[-–—~～]| ?– ?")
        self._until = _phrase(rf"\s+-|\s*{any_of(profile.until)}", r"\s*")
        self._lead = _phrase(rf"[~+]|{any_of(profile.about | profile.since)}", r"\.?\s*")
        self._bound = _phrase(any_of(profile.bounds), r"\s*")
        self._of = _phrase(rf"\s+{any_of(profile.of)}(?=\s*[^\W\d])")
        self._openers = {phrase.split()[0] for phrase in profile.numerals}
        self._may_open = lru_cache(maxsize=1 << 16)(self._is_numeral)
        self.read = lru_cache(maxsize=1 << 16)(self._read)

    def places(self, text: str) -> Iterator[list[Place]]:
        """The extents of each amount: its own, then with the words that may belong."""
        position = 0
        for match in _START.finditer(text):
            word = _WORD.match(text, match.end())
            if match.start() < position or (word and not self._may_open(word[1])):
                continue
            if not (found := self._single(text, match.start())):
                continue
            loose = self._range(text, found, self._until)
            # "De 5 a 7 kg" may be two values, but the 5 of "5 a 7 millones" is not five.
            shared = loose if loose and loose.amount.value != found.amount.value else None
            _, start, position, _ = self._range(text, found, self._dash) or shared or found
            extents = [(start, position)]
            while len(extents) <= 2 and (word := _NEXT_WORD.match(text, extents[-1][1])):
                extents.append((start, word.end()))
            yield [*extents, (start, loose.end)] if loose else extents

    def _is_numeral(self, word: str) -> bool:
        return word.lower() in self._openers or self._numerals.value(word) is not None

    def is_one(self, words: str) -> bool:
        """Whether the words are an amount, or a bound on one."""
        bound = self._bound.match(words := words.strip())
        return self.read(words[bound.end() :] if bound else words) is not None

    def _read(self, words: str) -> Amount | None:
        if len(words) > _LONGEST:
            return None
        words = " ".join(words.split()).strip('"“”„«» ').rstrip(".,;:。")
        if inner := re.fullmatch(r"\((\D*\d[^()]{4,})\)", words):
            amount = self.read(inner[1])
            return amount and amount._replace(value=-abs(amount.value))
        if not (found := self._single(words, 0)):
            return self.read(words[lead.end() :]) if (lead := self._lead.match(words)) else None
        ranges = (self._range(words, found, link) for link in (self._dash, self._until))
        amount, _, end, power = next(filter(None, ranges), found)
        if end == len(words):
            return amount
        of = self._of.match(words, end) if power > 1 else None
        rest = _REST.fullmatch(words, of.end() if of else end)
        more = plain(rest[1]).split() if rest else []
        if not rest or more[0] in self._joiners or any(map(self._numerals.value, more)):
            return None
        return amount._replace(rest=fold(rest[1]))

    def _single(self, text: str, start: int, in_money: bool = False) -> _Found | None:
        """The one amount that begins here."""
        if not (match := _START.match(text, start)):
            return None
        written = (match["currency"] or "").strip()
        currency = self._units.get(written) or self._units.get(written.lower(), "")
        if written and not is_currency(currency):
            return self._single(text, match.end(), in_money)
        value, end, needs_unit = self._figure(text, match.end())
        if value is None:
            return None
        end = self._after_echo(text, end, value)
        power, end = self._powers(text, end, bool(currency) or in_money)
        if needs_unit and power == 1 and not self._unit_at(text, end, False)[0]:
            return None
        # "dos millones" is read whole, and yet its last word counts in "y medio" and in a range.
        last = max(power, self._numerals.powers.get(plain(text[start:end]).rpartition(" ")[2], 1))
        value *= power
        if last > 1 and (half := self._half.match(text, end)):
            value, end = value + Fraction(last, 2), half.end()
        is_spelt = not text[end - 1].isdigit()
        unit, shown, stop = self._unit_at(text, end, is_spelt)
        if currency and not is_currency(unit):
            unit, stop = currency, end
        if unit and (half := self._half.match(text, stop)):
            value, stop = value + Fraction(1, 2), half.end()
        amount = self._amount(-value if match["sign"] else value, unit, shown)
        return _Found(amount, start, self._after_echo(text, stop, value), last)

    def _figure(self, text: str, start: int) -> tuple[Fraction | None, int, bool]:
        """Its value, its end, and whether it is a numeral only before a unit or a power."""
        value = self._numerals.value
        if match := _FIGURE.match(text, start):
            return value(match[0].rstrip(",-–—")), match.end(), False
        counting = self._counting.match(text, start)
        found = value(counting[0], is_counting=True) if counting else None
        best, end = (found, counting.end() if counting else start, True), start
        for _ in range(_MOST_WORDS):
            if not (word := _WORD.match(text, end)):
                break
            end = word.end()
            if plain(word[1]) in self._joiners and word.start() > start:
                continue
            if (found := value(text[start:end])) is not None and end > best[1]:
                best = found, end, False
            elif end > best[1] and value(word[1], is_counting=True) is None:
                break
        return best

    def _powers(self, text: str, end: int, in_money: bool) -> tuple[int, int]:
        power = 1
        for _ in range(_MOST_POWERS):
            if not (match := self._power.match(text, end)):
                break
            name, stop = match["name"], match.end()
            # The full stop of "Mio." belongs to the amount only where more of it follows.
            unit = self._unit_at(text, stop + text.startswith(".", stop), True)[0]
            # "5 M€" is millions, and "5 m" is metres.
            if re.fullmatch("[A-Za-z]", name) and not (in_money or is_currency(unit)):
                break
            power *= self._numerals.powers[plain(name)]
            end = stop + bool(unit and text.startswith(".", stop))
        return power, end

    def _unit_at(self, text: str, end: int, allows_of: bool) -> tuple[str, str, int]:
        match = self._unit.match(text, end)
        if not match or (match["of"] and not allows_of):
            return "", "", end
        name = plain(match["name"])
        unit = self._units.get(match["name"]) or self._units.get(name)
        return (unit, name, match.end()) if unit else ("", "", end)

    def _after_echo(self, text: str, end: int, value: Fraction) -> int:
        """The same amount again in brackets, as lawyers write it: "dos (2) años"."""
        match = _ECHO.match(text, end)
        echo = match and self.read(match[1])
        return match.end() if match and echo and echo.value == value else end

    def _amount(
        self, value: Fraction, unit: str, shown: str, up_to: Fraction | None = None
    ) -> Amount:
        if unit in DURATIONS:
            shown = unit_spellings(unit, (up_to or value) != 1, self._locale)["name"]
        return Amount(value, up_to, unit, unit if is_currency(unit) or unit == "%" else shown)

    def _range(self, text: str, first: _Found, link: re.Pattern[str]) -> _Found | None:
        low, gap = first.amount, link.match(text, first.end)
        if not gap:
            return None
        # A dash touches the figure after it, which `_START` would take for part of a word.
        last = self._single(text[gap.end() : gap.end() + _LONGEST], 0, is_currency(low.unit))
        if not last or len({low.unit, last.amount.unit} - {""}) > 1:
            return None
        value, high = low.value, last.amount
        if first.power == 1 and value * last.power < high.value:
            value *= last.power
        if value >= high.value:
            return None
        amount = self._amount(value, low.unit or high.unit, high.shown or low.shown, high.value)
        return _Found(amount, first.start, gap.end() + last.end, last.power)


def _phrase(pattern: str, after: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?:(?<!{SPACED_LETTER})|{WORD_END}){after}", re.IGNORECASE)


def _units(locale: Locale, profile: Profile) -> dict[str, str]:
    names = {n if n.isupper() else plain(n): unit for n, unit in unit_names(str(locale)).items()}
    percent = plain(format_unit(2, "concentr-percent", "long", locale=locale).replace("2", ""))
    names |= {percent: "%", **profile.units}
    # "Jahren", "Metern"
    declined = {n + end: u for n, u in names.items() for end in profile.endings if len(n) > 3}
    short = {name.rstrip("."): unit for name, unit in names.items()}
    names = _SYMBOLS | (declined if profile.compounds else {}) | short | names
    return {
        name: unit
        for name, unit in names.items()
        if unit in DURATIONS or name.rstrip(".") not in profile.at | profile.articles | {""}
        if not re.fullmatch(rf"(?![{_LETTER_UNITS}])[a-z]\.?", name)
    }
