"""A workbook's stored value under its number format."""

import datetime
import re

from python_calamine import CellError

from spacy_wrapup.formats.validation import as_words

# Words to show as they are; then colours, locales and padding, which show no words.
_LITERAL = r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[.*?\]|[_*].'
_DATE_CODES = {"d": "{0.day}", "dd": "{0:%d}", "ddd": "{0:%a}", "dddd": "{0:%A}"}
_DATE_CODES |= {"m": "{0.month}", "mm": "{0:%m}", "mmm": "{0:%b}", "mmmm": "{0:%B}"}


def shown(value: object, style: str) -> str:
    """The cell as its user sees it, but with whole dates in ISO form and amounts in full."""
    if isinstance(value, str | CellError):
        return value if isinstance(value, str) else value.value
    style = style.partition(";")[0]
    codes = re.sub(_LITERAL, "", style).lower()
    if isinstance(value, datetime.date):
        day = value.isoformat()[:10]
        if "y" in codes:
            return day if "d" in codes else day[:7] if "m" in codes else day[:4]
        if not re.fullmatch(r"[dm ,./-]+", codes):
            return day
        # With no year on show, the stored one is only that in which the cell was typed.
        parts = re.findall("d{1,4}|m{1,4}", codes)
        return _filled(style, "d{1,4}|m{1,4}", [_DATE_CODES[p].format(value) for p in parts])
    if isinstance(value, datetime.time):
        return f"{value.hour}:{value:%M}" + f":{value:%S}" * ("s" in codes)
    if isinstance(value, int | float) and "%" in codes:
        return f"{value * 100:.12g}%"
    words = as_words(value) or str(value)
    if words.isdigit() and re.fullmatch(r"[0 ()-]*0[ ()-]*", codes):
        # A code such as 007 or A-0012. The first 0 takes the digits that the others leave.
        digits = words.zfill(codes.count("0"))
        first = len(digits) - codes.count("0") + 1
        return _filled(style, "0", [digits[:first], *digits[first:]])
    return words


def _filled(style: str, code: str, parts: list[str]) -> str:
    """The format with its literals as they show, and the parts in the places of `code`."""
    return re.sub(
        f"{_LITERAL}|(?P<code>{code})",
        lambda match: parts.pop(0) if match["code"] else match["quoted"] or match["escaped"] or "",
        style,
        flags=re.IGNORECASE,
    )
