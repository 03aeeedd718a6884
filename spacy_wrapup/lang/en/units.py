"""What English calls currencies and units of measure."""

from functools import cache

from spacy_wrapup.lang.units import unit_names

# What CLDR does not list. A name that several countries use is the largest one's.
_OTHER_NAMES = {
    "USD": "us$, dollar, dollars, dlr, dlrs, u.s. dollars, u.s.$, united states dollars",
    "GBP": "stg, sterling, pounds sterling",
    "JPY": "yen",
    "CNY": "yuan, rmb, renminbi",
    "INR": "rs, rupee, rupees",
    "CAD": "c$, cdn$, can$, canadian dlrs",
    "AUD": "au$, australian dlrs",
    "SGD": "s$, sg$",
    "TWD": "taiwan dollars",
    "KRW": "korean won",
    "ZAR": "rand",
    "THB": "baht",
    "CHF": "chf",
    "%": "%, percent, per cent, pct",
    "hour": "hrs",
    "minute": "mins",
    "month": "mo, mos",
    "pound": "lbs",
    "tonne": "tonne, tonnes",
}


def unit_named(words: str) -> str | None:
    names = _names()
    return names.get(words) or names.get(words.lower())


@cache
def _names() -> dict[str, str]:
    names = unit_names("en")
    names |= {n.replace("meter", "metre").replace("liter", "litre"): u for n, u in names.items()}
    return names | {name: unit for unit, own in _OTHER_NAMES.items() for name in own.split(", ")}
