"""Writing amounts: in plain digits, and in the layouts that a column of them shows."""

import re
from collections import defaultdict
from fractions import Fraction
from typing import Any

from spacy_wrapup.lang import Amount, Notation
from spacy_wrapup.model.slots.normalised import NEARLY_ALL, commonest

_FIGURE = re.compile(r"\d(?:[\d.,'’\s]*\d)?")
_CELL = re.compile(rf"(\D*?)({_FIGURE.pattern})(\D*)")
_THREE_DECIMALS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})\.(?=\d{3}(?![\d.,]))")
# Under this name are the layouts that suit any unit, since they name theirs by a style.
_ANY_UNIT = "*"


def digits(value: Fraction) -> str | None:
    """Exactly, or not at all: a third has none."""
    places = value.denominator.bit_length() - 1
    whole, left = divmod(abs(value.numerator) * 10**places, value.denominator)
    if left:
        return None
    figure = str(whole).zfill(places + 1)
    before, after = figure[: len(figure) - places], figure[len(figure) - places :].rstrip("0")
    return "-" * (value < 0) + before + (after and f".{after}")


def unambiguous(words: str, notation: Notation) -> str:
    """A program's 1.234, written so that a language that groups with points does not misread it."""
    return _THREE_DECIMALS.sub(rf"\1{notation.DECIMAL_SIGN}", words)


def decimals(words: str, notation: Notation) -> int:
    return len(notation.parted(match[0])[2]) if (match := _FIGURE.search(words)) else 0


def converted(amount: Amount, unit: str, notation: Notation) -> Amount | None:
    """In another unit, where one is a whole number of the other."""
    factors = {(amount.unit, amount.unit): Fraction(1)}
    for larger, other in ((amount.unit, unit), (unit, amount.unit)):
        smaller, count = notation.SUBUNITS.get(larger, (None, 0))
        if smaller == other:
            factors |= {(larger, other): Fraction(count), (other, larger): Fraction(1, count)}
    if (factor := factors.get((amount.unit, unit))) is None:
        return None
    shown = amount.shown if factor == 1 else notation.unit_spellings(unit)["short"]
    return Amount(amount.value * factor, amount.up_to and amount.up_to * factor, unit, shown)


def layouts_of(cells: list[tuple[str, Amount]], notation: Notation) -> dict[str, Any]:
    """How the cells write figures, and by unit and multiplier what they put round them."""
    formats: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    figures, negatives = [], []
    for cell, amount in cells:
        if amount.value < 0:
            negatives.append("({})" if "(" in cell else "-{}")
            cell = re.sub(r"[-−()]", "", cell)
        match = _CELL.fullmatch(re.sub("[{}]", "", cell))
        if match is None:
            continue
        whole, _, after = parts = notation.parted(match[2])
        figure = Fraction(int(re.sub(r"\D", "", whole + after)), 10 ** len(after))
        if (power := abs(amount.value) / figure if figure else Fraction(1)) % 1:
            continue
        figures.append(parts)
        for layout in _styled(f"{match[1]}{{figure}}{match[3]}", amount, figure != 1, notation):
            formats[f"{amount.unit} {amount.rest}".strip()][str(power)].append(layout)
            if layout.count("{") > 1 and not amount.rest:
                formats[_ANY_UNIT][str(power)].append(layout)
    if not figures:
        return {}
    wholes, signs, afters = zip(*figures, strict=True)
    places = commonest(map(len, afters), NEARLY_ALL) or 0
    # That 1.5 and 2.5 have one decimal each does not make 3 into 3.0.
    is_padded = places > 1 or any(after.endswith("0") for after in afters)
    sign = commonest(filter(None, signs)) or notation.DECIMAL_SIGN
    return {
        **({"sign": sign} if sign != "." else {}),
        "formats": {
            unit: {power: commonest(own) for power, own in powers.items()}
            for unit, powers in formats.items()
        },
        "separator": commonest(re.sub(r"\d", "", own)[:1] for own in wholes if own[3:]) or "",
        "lakhs": any(re.search(r"\d,\d\d,", whole) for whole in wholes),
        "decimals": places if is_padded else 0,
        "negative": commonest(negatives) or "-{}",
    }


def _styled(layout: str, amount: Amount, is_plural: bool, notation: Notation) -> list[str]:
    """With the unit's style in place of its spelling, once for each style that spells it so."""
    styled = [
        re.sub(pattern, f"{{{style}}}", layout, count=1)
        for style, spelling in notation.unit_spellings(amount.unit, is_plural).items()
        if re.search(pattern := rf"(?<![A-Za-z{{]){re.escape(spelling)}(?![A-Za-z}}])", layout)
    ]
    return styled or [layout]


def laid_out(amount: Amount, layouts: dict[str, Any], notation: Notation) -> str | None:
    ends = [end for end in (amount.value, amount.up_to) if end is not None]
    formats, styles = layouts["formats"], notation.unit_spellings(amount.unit)
    general = {
        power: layout
        for power, layout in formats.get(_ANY_UNIT, {}).items()
        if set(re.findall(r"\{(\w+)\}", layout)) <= {"figure", *styles}
    }
    as_found = " ".join(filter(None, ("{figure}", amount.shown, re.sub("[{}]", "", amount.rest))))
    own = formats.get(f"{amount.unit} {amount.rest}".strip()) or formats.get(amount.unit)
    by_power = {int(power): layout for power, layout in (own or general or {1: as_found}).items()}
    power = max((p for p in by_power if p <= abs(ends[-1])), default=min(by_power))
    is_negative = amount.value < 0 and amount.up_to is None
    figures = [digits((abs(end) if is_negative else end) / power) for end in ends]
    if None in figures:
        return None
    figure = "-".join(_grouped(own, layouts, notation) for own in figures if own)
    styles = notation.unit_spellings(amount.unit, abs(ends[-1]) != 1)
    cell = str(by_power[power].format(figure=figure, **styles))
    return layouts["negative"].format(cell) if is_negative else cell


def _grouped(figure: str, layouts: dict[str, Any], notation: Notation) -> str:
    whole, _, after = figure.partition(".")
    groups = r"(?:\d\d)*\d{3}" if layouts["lakhs"] else r"(?:\d{3})+"
    after = after.ljust(layouts["decimals"], "0")
    whole = re.sub(rf"(?<=\d)(?={groups}$)", layouts["separator"], whole)
    return unambiguous(whole + layouts.get("sign", ".") + after, notation) if after else whole
