"""English numbers: where a text has them, and their form in digits with the unit or currency."""

import re
from decimal import Decimal
from functools import lru_cache

from spacy_wrapup.model.folding import fold

_UNITS = {
    name: unit
    for unit, names in {
        "USD": "$ us$ usd dollar dollars dlr dlrs",
        "EUR": "€ eur euro euros",
        "GBP": "£ gbp stg sterling",
        "JPY": "¥ jpy yen",
        "CAD": "c$ cad",
        "AUD": "a$ aud",
        "CHF": "chf",
        "INR": "₹ inr",
        "%": "% percent pct",
    }.items()
    for name in names.split()
} | {"per cent": "%", "us dollars": "USD", "pounds sterling": "GBP"}
_POWERS = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS |= {"mln": 6, "mn": 6, "bln": 9, "bn": 9}
# Only beside a currency: "$5m" is five million, and "5 m" five metres.
_MONEY_POWERS = {"k": 3, "m": 6, "b": 9}
_NUMERAL = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_POWER = rf"(?:{'|'.join(_POWERS)})\b"
_UNIT = "|".join(re.escape(name) for name in sorted(_UNITS, key=len, reverse=True))
_CURRENCY = r"[$€£¥₹]|(?:us|c|a)\$|usd|eur|gbp|jpy|cad|aud|chf|inr"
NUMBER = re.compile(
    rf"(?<![\w.])(?<!\d,)(?P<sign>[-−])?(?:(?P<currency>{_CURRENCY})\s*)?"
    r"(?:(?P<digits>(?:(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30})"
    r"(?:e[+-]?\d\d?)?)(?![.,]?\d)"
    rf"|(?P<words>{_NUMERAL}(?:[\s-]+(?:{_NUMERAL}|{_POWER}(?:\s+and(?=\s+{_NUMERAL}))?)){{0,20}})"
    rf"|a(?=\s+{_POWER}))"
    rf"(?:[\s-]*(?P<power>{_POWER}|(?(currency)[kmb]\b|(?!))))?"
    rf"(?:\s*(?P<unit>{_UNIT})(?!\w))?",
    re.IGNORECASE,
)
_ROUGHLY = re.compile(r"(?:about|approximately|around|roughly|some) |~ ?")
# One or two words, as in "kg", "square feet", "km/h" and "°C".
_OTHER_UNIT = re.compile(r"[ -]?((?:[^\W\d]|°)[^\s,;()]*(?: [^\W\d]+)?)[.,]?")
_LONGEST = 120


@lru_cache(maxsize=1 << 16)
def normal_number(words: str) -> str | None:
    """ "1200000 USD" for "$1.2 million", "5 kg" for "five kg", and None for "undisclosed"."""
    words = " ".join(words.lower().split()).rstrip(".,")
    if roughly := _ROUGHLY.match(words):
        words = words[roughly.end() :]
    match = NUMBER.match(words) if len(words) <= _LONGEST else None
    amount = _amount(match) if match else None
    if match is None or amount is None:
        return None
    unit = _UNITS.get(match["unit"] or match["currency"], "")
    if rest := words[match.end() :]:
        other = _OTHER_UNIT.fullmatch(rest)
        if other is None:
            return None
        unit = f"{unit} {fold(other[1])}".strip()
    return f"{amount} {unit}".strip()


def _amount(match: re.Match[str]) -> str | None:
    digits = (match["digits"] or "1").replace(",", "")
    if match["words"]:
        from text_to_num import text2num

        short = re.compile(r"\b(?:(mln|mn)|bln|bn)\b")
        words = short.sub(lambda power: "million" if power[1] else "billion", match["words"])
        try:
            digits = str(text2num(words, "en"))
        except ValueError:
            return None
    # Built from its parts, since Decimal's arithmetic rounds to 28 digits.
    _, figures, exponent = Decimal(digits).as_tuple()
    power = (_POWERS | _MONEY_POWERS).get(match["power"], 0)
    amount = f"{Decimal((bool(match['sign']), figures, int(exponent) + power)):f}"
    return amount.rstrip("0").rstrip(".") if "." in amount else amount
