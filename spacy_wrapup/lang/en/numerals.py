"""How much a figure is, in digits or in English words: "1,200", "six and a half", "2½", "sixth"."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

POWERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
POWERS |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
POWERS |= {"lakhs": 10**5, "lac": 10**5, "lacs": 10**5, "crores": 10**7}
POWERS |= dict.fromkeys(("mln", "mn", "mio"), 10**6) | dict.fromkeys(("bln", "bn"), 10**9)
POWERS |= dict.fromkeys(("tln", "trn"), 10**12)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}

_POWER = rf"(?:{'|'.join(POWERS)})\b"
_TEEN = r"(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)t"
NUMERAL = (
    rf"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|{_TEEN}|{_TENS}y)\b"
)
ORDINAL = (
    rf"(?:(?:{_TENS}y[\s-]*)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    rf"|(?:ten|eleven|twelf|{_TEEN}|{_TENS}ie)th)\b"
)
_WORDS = (
    rf"(?:{NUMERAL}|a(?=\s+{_POWER}))(?:[\s-]+(?:(?:point\s+)?{NUMERAL}"
    rf"|{_POWER}(?:(?:,|\s+and)(?=\s+{NUMERAL}(?![\s-]+(?:{'|'.join(_PARTS)}))))?)){{0,20}}"
)
# Thousands in threes, or in India's twos.
_DIGITS = (
    r"(?:(?:\d{1,3}(?:(?:,\d\d){1,5},\d{3}|(?:[,'’\u00a0\u2009\u202f]\d{3}){1,9})|\d{1,30})"
    r"(?:\.\d{1,30})?|\.\d{1,30})(?:e[+-]?\d\d?)?(?![.,]?\d)"
)
# Other denominators are more often dates and scores: 9/11, 24/7.
_FRACTION = (
    rf"(?:(?:(?:an?|{NUMERAL})[\s-]+(?:{'|'.join(_PARTS)})s?|half|quarter(?=\s+of\s+a\b))\b"
    r"|\d\d?[/⁄](?:100|10|16|32|64|[23458])(?![\d/])|[¼-¾⅐-⅞])"
)
_AND = r"(?:[\s-]+and[\s-]+|[\s-]?)"
_SHAPE = (
    rf"(?:(?P<only>{_FRACTION})(?:(?:\s+of)?[\s-]+an?\b)?"
    rf"|(?P<whole>{_DIGITS}|{_WORDS})(?:{_AND}(?P<part>{_FRACTION}))?)"
    rf"(?P<powers>(?:[\s-]*{_POWER}){{0,3}})(?P<half>(?<=[a-z])\s+and\s+a\s+half\b)?"
)
FIGURE = re.sub(r"\?P<\w+>", "?:", _SHAPE)


def figure(words: str) -> Fraction | None:
    """Of words that have the shape of a `FIGURE`. None where they make no sense: "two three"."""
    match = re.fullmatch(_SHAPE, words.lower())
    if match is None:
        return None
    whole, part = _whole(match["whole"] or "0"), _fraction(match["only"] or match["part"])
    if whole is None or part is None:
        return None
    # The half in "two million and a half" is of a million.
    part *= POWERS.get((match["whole"] or "0").split()[-1], 1) if "/" not in words else 1
    amount = whole + part + Fraction(bool(match["half"]), 2)
    for power in re.findall("[a-z]+", match["powers"]):
        amount *= POWERS[power]
    return amount


def ordinal(words: str) -> int:
    """Of "21st" or "twenty-first"."""
    if not words[0].isdigit():
        words = _in_digits(re.sub(rf"({_TENS}y)[\s-]*", r"\1 ", words.lower()))
    return int(re.sub(r"\D", "", words))


def _in_digits(words: str) -> str:
    from text_to_num import alpha2digit

    return alpha2digit(words, "en", 0)


def _whole(words: str) -> Fraction | None:
    if words in ("a", "an"):
        return Fraction(1)
    if not words[0].isalpha():
        return Fraction(Decimal(re.sub(r"[,'’\s]", "", words)))
    # The library knows neither short nor Indian multipliers, nor any after a decimal point.
    *rest, last = re.split(r"[\s,-]+", re.sub(r"^a\b", "one", words))
    if last in POWERS and (set(rest).isdisjoint(POWERS) or last not in ("hundred", "thousand")):
        before = _whole(" ".join(rest))
        if before is not None and before < POWERS[last]:
            return before * POWERS[last]
    digits = _in_digits(" ".join((*rest, last)))
    return Fraction(digits) if re.fullmatch(r"\d+(\.\d+)?", digits) else None


def _fraction(words: str | None) -> Fraction | None:
    if not words:
        return Fraction(0)
    *above, below = re.split(r"[\s/⁄-]+", unicodedata.normalize("NFKC", words))
    count = _whole(above[0]) if above else Fraction(1)
    parts = int(below) if below.isdigit() else _PARTS[below.removesuffix("s")]
    return count / parts if count is not None and count < parts else None
