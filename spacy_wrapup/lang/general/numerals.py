"""How much a figure is, in a language's digits or words: "1.200,50", "vingt et un", "三十五"."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from babel import Locale
from babel.numbers import get_decimal_symbol
from text_to_num import text2num

from spacy_wrapup.lang.general.patterns import plain
from spacy_wrapup.lang.profile import Profile

DIGITS = (
    r"(?:[1-9]\d{0,2}(?P<group>[ \u00a0\u2009\u202f.,'’])\d{3}(?:(?P=group)\d{3}){0,8}|\d{1,30})"
    r"(?:(?!(?P=group))[.,]\d{1,30})?(?![.,]?\d)"
)
HAN = "[〇零一二两兩三四五六七八九十百千万萬亿億]+"
_ONE_SIGN = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MYRIAD = 10_000


class Numerals:
    def __init__(self, locale: Locale, profile: Profile) -> None:
        self._language, self._profile = locale.language, profile
        self.decimal_sign = "," if get_decimal_symbol(locale) == "," else "."
        # "mio", "millones", "万"
        self.powers = _powers(locale) | dict(profile.powers)

    def parted(self, figure: str) -> tuple[str, str, str]:
        """At its decimal sign. Only "1.200" and "1,200" need the language to tell which that is."""
        signs = re.findall("[.,]", figure)
        is_grouping = not signs or signs.count(signs[-1]) > 1
        if is_grouping or (_ONE_SIGN.fullmatch(figure) and signs[0] != self.decimal_sign):
            return figure, "", ""
        return figure.rpartition(signs[-1])

    def value(self, words: str, is_counting: bool = False) -> Fraction | None:
        """A word that is also an article is a numeral only where it `is_counting` something."""
        words = plain(words)
        if re.fullmatch(DIGITS, words):
            whole, _, after = self.parted(words)
            return Fraction(int(re.sub(r"\D", "", whole + after)), 10 ** len(after))
        if re.fullmatch(HAN, words):
            return Fraction(_in_han(words))
        if words in self._profile.numerals:
            return Fraction(self._profile.numerals[words]) if is_counting else None
        return _spelt(words, self._language)


@lru_cache(maxsize=1 << 16)
def _spelt(words: str, language: str) -> Fraction | None:
    # It raises the same for a language that it lacks.
    with suppress(ValueError):
        return Fraction(text2num(words, language))
    return None


def _in_han(words: str) -> int:
    total = section = digits = 0
    for sign in words:
        value = 2 if sign in "两兩" else int(unicodedata.numeric(sign))
        if value < 10:
            digits = digits * 10 + value
        elif value < _MYRIAD:
            section, digits = section + (digits or 1) * value, 0
        else:
            below = total % value + section + digits
            total, section, digits = total - total % value + (below or 1) * value, 0, 0
    return total + section + digits


def _powers(locale: Locale) -> dict[str, int]:
    """From the patterns of compact numbers: "00 Mio." is that of 10,000,000."""
    powers = {}
    for by_count in locale.compact_decimal_formats.values():
        for size, pattern in (item for own in by_count.values() for item in own.items()):
            zeros = pattern.pattern.count("0")
            if zeros and (name := plain(re.sub("[0'.]", "", pattern.pattern))):
                powers[name] = int(size) // 10 ** (zeros - 1)
    return powers
