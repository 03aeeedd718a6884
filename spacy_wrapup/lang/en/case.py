"""Restore letter case without a parse: from a table, the neighbours and the rest of the text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from spacy_wrapup.lang.en.spelling import NAME_PARTICLES, Kind, phrases, usual_spelling
from spacy_wrapup.lang.en.words import (
    LEGAL_FORMS,
    LINKING_WORDS,
    SENTENCE_OPENERS,
    TITLES,
    words,
)

_WORD = re.compile(r"([^\W\d_](?:\.[^\W\d_])+\b|[^\W_]+(?:['’][^\W\d_]+){0,2})")
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]\w*")
_CAPITALISED = re.compile(r"\b[A-Z]\w+")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]*\s|[:,]\s+[\"“]|\s--\s")
_ABBREVIATIONS = (
    TITLES | LEGAL_FORMS | words("st mt jr sr vs etc no approx jan feb aug sept oct nov dec")
)
_BEFORE_MONTH = words("in of on by last next since until from early late mid during through")
_UNIT = re.compile(r"[b-df-hj-np-tv-xzµμ]{2,3}s?")
_LONGEST_ACRONYM = 7


def spellings_in(passages: Iterable[str]) -> dict[str, str]:
    """How text in mixed case spells its words where no sentence begins, by their lower case."""
    text = "\n".join(passages)
    # A name that only ever opens sentences still shows its shape: "McAllen", "QX".
    shapes = {word.lower(): word for word in _CAPITALISED.findall(text) if not word.istitle()}
    counts = Counter(_INSIDE_SENTENCE.findall(text))
    return shapes | {word.lower(): word for word, _ in reversed(counts.most_common())}


def restore_case(passage: str, known: Mapping[str, str]) -> str:
    """The passage as it would be written in mixed case, with every character in its place.

    `known` gives the spellings that the document itself shows, and overrules the table.
    """
    pieces = _WORD.split(passage)
    # gaps[n] comes before originals[n].
    gaps, originals = pieces[::2], pieces[1::2]
    lower = [word.lower() for word in originals]
    usual = [usual_spelling(word) for word in lower]
    kinds, forms = [kind for kind, _ in usual], [form for _, form in usual]
    _settle_ambiguous(lower, gaps, kinds, forms)
    _extend_names(lower, gaps, kinds, forms)
    _spell_phrases(lower, gaps, forms)
    for n, word in enumerate(lower):
        if word in known and word not in LINKING_WORDS:
            forms[n] = known[word]
        if (n == 0 or (gaps[n] != " " and _opens_sentence(lower, gaps, n))) and forms[n].islower():
            forms[n] = forms[n][0].upper() + forms[n][1:]
    # A few letters change length with their case: "ß", "İ".
    pieces[1::2] = [a if len(a) == len(b) else b for a, b in zip(forms, originals, strict=True)]
    return "".join(pieces)


def acronyms_in(text: str) -> dict[str, str]:
    """Spellings of the acronyms that the text spells out, before or inside brackets."""
    found = {}
    for match in re.finditer(rf"[(\[]([^\W\d_]{{2,{_LONGEST_ACRONYM}}})[)\]]|\b(\w+) [(\[]", text):
        word = (match[1] or match[2]).lower()
        if match[1]:
            nearby = _WORD.findall(text[max(match.start() - 100, 0) : match.start()])[::-1]
        else:
            nearby = _WORD.findall(re.split(r"[)\]]", text[match.end() : match.end() + 100])[0])
        if usual_spelling(word)[0] >= Kind.CAPITAL and _spelt_out(word, map(str.lower, nearby)):
            found[word] = word.upper()
    return found


def _spelt_out(acronym: str, nearby: Iterable[str]) -> int:
    """How many of these words the acronym stands for. Translation may have changed their order."""
    letters, matched, count = list(acronym), 0, 0
    for position, word in enumerate(nearby, 1):
        if word in LINKING_WORDS:
            continue
        if word[0] not in letters:
            break
        letters.remove(word[0])
        matched, count = matched + 1, position
    return count if matched >= max(2, len(acronym) - 1) else 0


def _settle_ambiguous(
    lower: list[str], gaps: list[str], kinds: list[Kind], forms: list[str]
) -> None:
    for n, word in enumerate(lower):
        if word in ("may", "march", "mar", "us", "co"):
            before, after = lower[n - 1] if n else "", "".join(lower[n + 1 : n + 2])
            if word == "us":
                forms[n] = "US" if before == "the" else word
            elif word == "co":
                if gaps[n + 1] == "-":
                    kinds[n], forms[n] = Kind.PLAIN, word
            elif not (before.isdigit() or after.isdigit() or before in _BEFORE_MONTH):
                kinds[n], forms[n] = Kind.PLAIN, word
        elif kinds[n] == Kind.CAPITAL and _UNIT.fullmatch(word):
            if n and (lower[n - 1].isdigit() or (_UNIT.fullmatch(forms[n - 1]) and gaps[n] == " ")):
                kinds[n], forms[n] = Kind.PLAIN, word
        elif gaps[n + 1] == "-" and len(word) <= 3 and "".join(lower[n + 1 : n + 2]).isdigit():
            forms[n] = word if word in ("mid", "pre", "top") else word.upper()


def _extend_names(lower: list[str], gaps: list[str], kinds: list[Kind], forms: list[str]) -> None:
    """Capitalise the words beside a name that are often part of one."""

    def capitalise(n: int) -> None:
        if forms[n].islower() and lower[n] not in LINKING_WORDS:
            forms[n] = forms[n].capitalize()

    for n, kind in enumerate(kinds):
        if kind < Kind.CAPITAL:
            continue
        if gaps[n].endswith(("(", "[")) and gaps[n + 1].startswith((")", "]")):
            before = lower[max(n - 2 * _LONGEST_ACRONYM, 0) : n]
            for other in range(n - _spelt_out(lower[n], reversed(before)), n):
                capitalise(other)
        if kind != Kind.NAME:
            continue
        left, right = n, n + 1
        if lower[n] in LEGAL_FORMS and n and gaps[n] in (" ", ", "):
            left -= 1
            capitalise(left)
            while n - left < 3 and left and gaps[left] == " " and kinds[left - 1] == Kind.CONTENT:
                left -= 1
                capitalise(left)
        elif lower[n] in TITLES and right < len(lower) and gaps[right] == ". ":
            capitalise(right)
        while left and gaps[left] == " " and kinds[left - 1] in (Kind.JOINING, Kind.CAPITAL):
            left -= 1
            capitalise(left)
        if lower[n] not in LEGAL_FORMS and not forms[n].isupper():
            while (
                right < len(lower)
                and gaps[right] == " "
                and kinds[right] == Kind.JOINING
                and not lower[right - 1].endswith(("'s", "’s"))
            ):
                capitalise(right)
                right += 1


def _spell_phrases(lower: list[str], gaps: list[str], forms: list[str]) -> None:
    names = phrases()
    for n, pair in enumerate(zip(lower, lower[1:], strict=False)):  # noqa: RUF007
        if pair in names and gaps[n + 1] == " ":
            for name in names[pair]:
                if lower[n : n + len(name)] == [word.lower() for word in name]:
                    forms[n : n + len(name)] = name


def _opens_sentence(lower: list[str], gaps: list[str], n: int) -> bool:
    if not _SENTENCE_END.search(gaps[n]) or lower[n] in NAME_PARTICLES - {"do"}:
        return False
    before = lower[n - 1]
    if gaps[n][0] == "." and (before in _ABBREVIATIONS or "." in before or len(before) == 1):
        return lower[n] in SENTENCE_OPENERS - LINKING_WORDS or lower[n] == "the"
    return gaps[n][0] == "." or lower[n] in SENTENCE_OPENERS or gaps[n][0] in "!?"
