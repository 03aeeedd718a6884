"""The text that the parser sees: the user's characters, with ordinary case and spacing."""

import re
from typing import NamedTuple

from spacy_wrapup.lang.en.case import acronyms_in, restore_case, spellings_in
from spacy_wrapup.text.layout import is_field, is_finished, is_title, passages

_LINE_END = re.compile(r"\r(?!\r?\n)|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_WRAPPED_AT_HYPHEN = re.compile(r"-(?<=\w-)[ \r]*\n\s*(?=\w)(?!(?:and|or|to)\b)", re.IGNORECASE)
# The parser takes angle brackets for words: "<Norvik Corp>" loses them, "<NRVK>" gets round ones.
_BRACKETED_NAME = re.compile(r"<(?![A-Z\d.]+>)([A-Z][^<>=]*)>")
_BRACKETED_CODE = re.compile(r"<([A-Z][\w.]*)>")
_CAPITALS = re.compile(r"(?<!\S)[A-Z][A-Z'’]+(?:[^\w\n]{1,3}[A-Z\d][A-Z\d'’]*){3,}(?!\w)")


class Cleaned(NamedTuple):
    # The user's text with only its letter case changed.
    restored: str
    # Its passages, with single spaces between words. Each begins a sentence.
    passages: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.passages)


def blank_out(text: str) -> str:
    """The text with spaces for what the parser must not see, and line feeds for line ends."""
    return _BRACKETED_NAME.sub(r" \1 ", _INVISIBLE.sub(" ", _LINE_END.sub("\n", text)))


def clean(text: str) -> Cleaned:
    plain = blank_out(text)
    places = passages(plain)
    before = [" ".join(_WRAPPED_AT_HYPHEN.sub("-", plain[a:b]).split()) for a, b in places]
    before = [passage for passage in before if passage]
    after = _restore(before)
    restored = text if after == before else _respell(text, plain, after)
    return Cleaned(restored, [_BRACKETED_CODE.sub(r"(\1)", passage) for passage in after])


def _restore(passages: list[str]) -> list[str]:
    text = " ".join(passages)
    if _is_caseless(text):
        known = acronyms_in(text)
        return [restore_case(passage, known) for passage in passages]
    headlines = [_is_headline(passages, n) for n in range(len(passages))]
    if not any(headlines) and not _CAPITALS.search(text):
        return passages
    pairs = list(zip(passages, headlines, strict=True))
    known = spellings_in(_CAPITALS.sub(".", passage) for passage, headline in pairs if not headline)
    return [
        restore_case(passage, known | _odd_shapes(passage) if not passage.isupper() else known)
        if headline
        else _CAPITALS.sub(lambda run: restore_case(run[0], known), passage)
        for passage, headline in pairs
    ]


def _odd_shapes(title: str) -> dict[str, str]:
    """In a title, "QX" and "McAllen" are spelt so on purpose."""
    return {word.lower(): word for word in re.findall(r"\w\w+", title) if not word[1:].islower()}


def _is_caseless(text: str) -> bool:
    """Whether the text is all in one case, but for a stray word."""
    if text.isupper() or text.islower():
        return True
    return text[:1].islower() and 200 * sum(map(str.isupper, text)) < len(text)


def _is_headline(passages: list[str], n: int) -> bool:
    passage = passages[n]
    if passage.isupper():
        return " " in passage
    if is_field(passage) and not passage.startswith(("Subject:", "Title:", "Headline:")):
        return False
    # Elsewhere, a line of capitalised words is more likely a name or an address.
    heads_prose = n == 0 or is_field(passage) or any(map(is_finished, passages[n + 1 : n + 2]))
    return heads_prose and len(passage) < 200 and is_title(passage)


def _respell(text: str, plain: str, passages: list[str]) -> str:
    """The text with its visible characters replaced, in order, by those of the passages."""
    visible = "".join(passages).replace(" ", "")
    pieces: list[str] = []
    done = used = 0
    for match in re.finditer(r"\S+", plain):
        start, end = match.span()
        pieces += text[done:start], visible[used : used + end - start]
        done, used = end, used + end - start
    return "".join(pieces) + text[done:]
