"""What a language calls currencies and units of measure, from CLDR.

A currency is known by its ISO code, and a measure by its name in CLDR: "USD", "foot".
"""

from functools import cache

# CLDR has many more, whose names are more often other words: "point", "stone", "pm".
_MEASURES = {
    "duration": "decade year month week day hour minute second",
    "length": "kilometer meter centimeter millimeter mile yard foot inch",
    "area": "square-kilometer square-meter square-mile square-foot hectare acre",
    "volume": "cubic-meter liter milliliter gallon barrel",
    "mass": "tonne ton kilogram gram milligram pound ounce",
    "speed": "kilometer-per-hour mile-per-hour",
    "power": "gigawatt megawatt kilowatt",
    "temperature": "celsius fahrenheit",
}
DURATIONS = frozenset(_MEASURES["duration"].split())
# A measure's usual smaller one, and how many of that it holds.
SUBUNITS = {
    "year": ("month", 12),
    "week": ("day", 7),
    "day": ("hour", 24),
    "hour": ("minute", 60),
    "minute": ("second", 60),
    "foot": ("inch", 12),
    "pound": ("ounce", 16),
    "kilometer": ("meter", 1000),
    "meter": ("centimeter", 100),
    "tonne": ("kilogram", 1000),
    "kilogram": ("gram", 1000),
    "liter": ("milliliter", 1000),
}
# In a text in capitals, these are words.
_NOT_CODES = ("ALL", "TOP", "CUP", "XXX")


def is_currency(unit: str) -> bool:
    return unit.isupper()


@cache
def unit_spellings(unit: str, plural: bool = True, locale: str = "en") -> dict[str, str]:
    """The ways to write a unit, by style. Any two currencies, or measures, have the same styles."""
    from babel.numbers import get_currency_name, get_currency_symbol
    from babel.units import format_unit

    count = 1 + plural
    if is_currency(unit):
        name, symbol = get_currency_name(unit, count, locale), get_currency_symbol(unit, locale)
        return {"currency": name, "code": unit, "symbol": symbol}
    for kind, units in _MEASURES.items():
        if unit in units.split():
            name, short = (
                format_unit(count, f"{kind}-{unit}", length, locale=locale)
                .replace(str(count), "", 1)
                .strip()
                for length in ("long", "short")
            )
            return {"name": name, "Name": name.title(), "short": short}
    return {}


def unit_names(locale: str) -> dict[str, str]:
    """Each unit by its names. All but the codes of currencies are in lower case."""
    from babel import Locale

    known = Locale.parse(locale)
    names: dict[str, str] = {}
    for code, name in known.currencies.items():
        if code not in _NOT_CODES:
            several = unit_spellings(code, True, locale)["currency"]
            names |= {code: code, name.lower(): code, several.lower(): code}
    # The codes of the few currencies that have a symbol are well known even in lower case.
    for code, symbol in known.currency_symbols.items():
        if code not in _NOT_CODES:
            names |= {symbol.lower(): code, code.lower(): code}
    for unit in " ".join(_MEASURES.values()).split():
        for plural in (True, False):
            names |= {own.lower(): unit for own in unit_spellings(unit, plural, locale).values()}
    return names
