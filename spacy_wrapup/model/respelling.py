"""Learning how the gold spells what its texts say, and spelling new words in that way.

A spelling is plain data: a letter case, rewrites that follow it, and masks for the known values.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from spacy_wrapup.lang import notation
from spacy_wrapup.model.folding import fold_name

Spelling = dict[str, Any]
# A regular expression, and what is to follow its first group in the place of the rest.
Rewrite = tuple[str, str]

# What only one document says is no habit, and must not be saved in a pipeline.
FEWEST_DOCUMENTS = 2
# Bounds on the work, far above what real columns need.
_MOST_REWRITES, _MOST_TRIED = 30, 60
# Characters. A longer value is a passage, which no other text will repeat.
_LONGEST_KNOWN = 200
# Too short to give a value away. With its length, it still tells thousands apart.
_HASH_BITS = 24
_TOKEN = re.compile(r"\w+|\W")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\w*\W*$"), re.compile(r"\W*\w*")
_LONG_WORD = re.compile(r"\w{4}")
_POSSESSIVE = re.compile(r"(?<=\w['’])S\b")


def _title(words: str) -> str:
    return _POSSESSIVE.sub("s", words.title())


def _not_all_capitals(words: str) -> str:
    """One word in capitals, or only short ones, may be initials."""
    is_heading = words.isupper() and " " in words and _LONG_WORD.search(words)
    return _title(words) if is_heading else words


# At a tie, the earlier is taken.
_CASES: dict[str, Callable[[str], str]] = {
    "kept": str,
    "not all capitals": _not_all_capitals,
    "first capital": lambda words: words[:1].upper() + words[1:],
    "upper": str.upper,
    "lower": str.lower,
    "sentence": str.capitalize,
    "title": _title,
}


class Example(NamedTuple):
    """One way in which a document's text words a gold value."""

    document: str
    words: str
    cell: str
    # Its share of the places that state the value.
    weight: float


def respell(words: str, form: str, spelling: Spelling) -> str:
    """`form` is the words as their slot compares them."""
    if mask := spelling.get("known", {}).get(_hash(form)):
        return _unmasked(form, mask)
    return _by_rule(words, spelling.get("case", "kept"), spelling.get("rewrites", ()))


def learn_rules(examples: Sequence[Example], language: str = "") -> Spelling:
    """Rules are tried if they bring words nearer to cells, as a cell may need several at once.

    They are kept only if more cells then come out exactly.
    """
    # A rule respells. It must not make up what a text leaves out, such as a legal form.
    examples = [e for e in examples if fold_name(e.words, language) == fold_name(e.cell, language)]

    def distance(written: Iterable[str]) -> float:
        return sum(e.weight * _distance(w, e.cell) for w, e in zip(written, examples, strict=True))

    def exact(case: str, rewrites: list[Rewrite]) -> float:
        right = (e for e in examples if _by_rule(e.words, case, rewrites) == e.cell)
        return round(sum(e.weight for e in right), 6)

    case = min(_CASES, key=lambda name: distance(_CASES[name](e.words) for e in examples))
    current = [e._replace(words=_CASES[case](e.words)) for e in examples]
    rewrites: list[Rewrite] = []
    while len(rewrites) < _MOST_REWRITES:
        gains = {rewrite: _gain(rewrite, current) for rewrite in _proposals(current, language)}
        if max(gains.values(), default=0) <= 0:
            break
        rewrites.append(max(gains, key=gains.__getitem__))
        current = [e._replace(words=_rewritten(e.words, rewrites[-1])) for e in current]
    for rewrite in rewrites[::-1]:
        others = [other for other in rewrites if other is not rewrite]
        if exact(case, others) >= exact(case, rewrites):
            rewrites = others
    if exact("kept", rewrites) >= exact(case, rewrites):
        case = "kept"
    return {"case": case, "rewrites": [list(rewrite) for rewrite in rewrites]}


def learn_known(
    examples: Iterable[Example], form_of: Callable[[str], str], rules: Spelling
) -> dict[str, list]:
    """The masks of the values that have one spelling, or one that beats the rules."""
    by_form = defaultdict(list)
    for example in examples:
        if len(example.cell) <= _LONGEST_KNOWN:
            by_form[form_of(example.words)].append(example)
    known = {}
    for form, own in by_form.items():
        weights: dict[str, float] = defaultdict(float)
        for example in own:
            weights[example.cell] += example.weight
        cell = max(sorted(weights), key=weights.__getitem__)
        by_rule = sum(e.weight for e in own if respell(e.words, form, rules) == e.cell)
        is_shared = len({e.document for e in own if e.cell == cell}) >= FEWEST_DOCUMENTS
        # A mask holds the letters that the words lack, so only a shared value may have its own.
        is_safe = is_shared or fold_name(cell) == fold_name(own[0].words)
        mask = _mask(form, cell)
        is_best = len(weights) == 1 or weights[cell] > by_rule
        if is_safe and is_best and _unmasked(form, mask) == cell:
            known[_hash(form)] = mask
    return dict(sorted(known.items()))


def _by_rule(words: str, case: str, rewrites: Iterable[Rewrite]) -> str:
    written = _CASES[case](words)
    for rewrite in rewrites:
        written = _rewritten(written, rewrite)
    return " ".join(written.split()) or words


def _rewritten(words: str, rewrite: Rewrite) -> str:
    pattern, new = rewrite

    def change(match: re.Match[str]) -> str:
        # A word in the place of a sign needs spaces: "W&L" becomes "W and L".
        parts = words[: match.end(1)][-1:], words[match.end() :][:1]
        left, right = (" " if part.isalnum() and new.isalnum() else "" for part in parts)
        return match[1] + left + new + right

    return re.sub(pattern, change, words)


def _distance(words: str, cell: str) -> int:
    return words != cell and Levenshtein.distance(_TOKEN.findall(words), _TOKEN.findall(cell))


def _gain(rewrite: Rewrite, examples: Sequence[Example]) -> float:
    applies = re.compile(rewrite[0]).search
    gains = (
        e.weight * (_distance(e.words, e.cell) - _distance(_rewritten(e.words, rewrite), e.cell))
        for e in examples
        if applies(e.words)
    )
    return round(sum(gains), 6)


def _proposals(examples: Sequence[Example], language: str) -> list[Rewrite]:
    """The rewrites that most documents call for. The narrowest come first, and so win a tie."""
    documents, breadths = defaultdict(set), {}
    for example in examples:
        if example.words != example.cell:
            for breadth, rewrite in _rewrites(example.words, example.cell, language):
                documents[rewrite].add(example.document)
                breadths[rewrite] = breadth
    counts = Counter({rewrite: len(documents[rewrite]) for rewrite in sorted(documents)})
    shared = (r for r, count in counts.most_common(_MOST_TRIED) if count >= FEWEST_DOCUMENTS)
    return sorted(shared, key=breadths.__getitem__)


def _rewrites(words: str, cell: str, language: str) -> Iterator[tuple[int, Rewrite]]:
    """Each difference between the two, in each context that might explain it, with its breadth."""
    ours, theirs = _TOKEN.findall(words), _TOKEN.findall(cell)
    for tag, start, end, first, last in SequenceMatcher(None, ours, theirs, False).get_opcodes():
        if tag == "equal":
            continue
        old, new = "".join(ours[start:end]), "".join(theirs[first:last])
        before = _WORD_BEFORE.findall("".join(ours[:start]))[0]
        after = _WORD_AFTER.findall("".join(ours[end:]))[0]
        # What is there already is not added again.
        changed = _whole(old) if old else f"(?<!{_literal(new)})(?!{_literal(new)})"
        if not old and new.strip().lower() in notation(language).ARTICLES:
            changed += f"(?!(?:{'|'.join(sorted(notation(language).ARTICLES))}) )"
        if old and new.endswith(".") and not old.endswith("."):
            changed += r"\.?"
        if (form := fold_name(new, language)) in notation(
            language
        ).LEGAL_FORMS and form == fold_name(old, language):
            yield 0, (rf"(?i)(){_any_spelling([form], language)}\.?$", new)
        lefts = _contexts(before, "^", not new, language)
        rights = _contexts(after, "$", not new, language)
        for (breadth, left), (more, right) in product(lefts, rights):
            if not (left and right) and (old or left or right):
                yield breadth + more, (f"(?i)({left}){changed}(?={right})", new)


def _contexts(
    beside: str, edge: str, is_deletion: bool, language: str
) -> Iterator[tuple[int, str]]:
    """What may stand on one side of a change: any legal form, this word or edge, or anything."""
    word, forms = re.sub(r"\W", "", beside), notation(language).LEGAL_FORMS
    # Nothing is added to every legal form, because each has its own signs: "Inc." but "LLC".
    if is_deletion and fold_name(word, language) in forms:
        yield 0, _any_spelling(forms, language).join(map(_literal, beside.split(word)))
    yield 1, _whole(beside) if beside else edge
    yield 2, ""


def _any_spelling(forms: Collection[str], language: str) -> str:
    """A pattern for these legal forms, in full or short, with or without full stops inside."""
    in_full = (full for full, short in notation(language).NAME_SHORTHAND.items() if short in forms)
    spellings = sorted([*in_full, *(r"\.?".join(form) for form in forms)], reverse=True)
    return rf"\b(?:{'|'.join(spellings)})\b"


def _literal(words: str) -> str:
    return re.escape(words.lower())


def _whole(words: str) -> str:
    """A pattern for these words, and not for parts of others."""
    return r"\b" * words[0].isalnum() + _literal(words) + r"\b" * words[-1].isalnum()


def _hash(form: str) -> str:
    digest = zlib.crc32(form.encode(errors="replace")) % (1 << _HASH_BITS)
    return f"{digest:x}-{len(form)}"


def _mask(form: str, cell: str) -> list:
    """What to put in or take out of the form, and which letters of the result are capitals."""
    lower = cell.lower()
    changes = SequenceMatcher(None, form, lower, False).get_opcodes()
    edits = [[start, end, lower[a:b]] for tag, start, end, a, b in changes if tag != "equal"]
    return [edits, [place for place, letter in enumerate(cell) if letter.isupper()]]


def _unmasked(form: str, mask: list) -> str:
    edits, capitals = mask
    for start, end, new in reversed(edits):
        form = form[:start] + new + form[end:]
    return "".join(c.upper() if place in capitals else c for place, c in enumerate(form))
