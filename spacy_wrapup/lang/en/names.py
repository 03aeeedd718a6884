"""Names, and the nouns that are set beside them."""

from spacy_wrapup.lang import Name, Sort
from spacy_wrapup.lang.en.phrases import appositives, phrase
from spacy_wrapup.lang.en.pronouns import is_plural, sort_of
from spacy_wrapup.lang.en.spelling import NAME_PARTICLES, Kind, usual_spelling
from spacy_wrapup.lang.en.words import LEGAL_FORMS, LINKING_WORDS, TITLES, words
from spacy_wrapup.model.folding import fold
from spacy_wrapup.text.tokens import Tokens

_SPELT_OUT = {"corporation": "corp", "incorporated": "inc", "limited": "ltd", "company": "co"}
_MARKS = LEGAL_FORMS | words("mr mrs ms")
_INSIDE_NAMES = LINKING_WORDS | NAME_PARTICLES | {"&", "-", ",", ".", "'s", "’s"}


def name_at(tokens: Tokens, head: int, span: range) -> Name | None:
    """The name that a value with this head and these words is, if it is one."""
    if tokens.words[head].islower() or tokens.pos[head] in ("VERB", "AUX", "PRON", "NUM", "DET"):
        return None
    if (sort := sort_of(tokens, head)) is Sort.AMOUNT:
        return None
    kept: list[str] = []
    mark, extent = "", _extent(tokens, head, span)
    for word in extent:
        form = fold(tokens.words[word]).replace(".", "")
        form = _SPELT_OUT.get(form, form) if kept else form
        if form in _MARKS and (kept or word != head):
            mark, sort = form, Sort.ORGANISATION if form in LEGAL_FORMS else Sort.PERSON
        elif form not in TITLES and any(map(str.isalnum, form)):
            kept.append(form)
    if not kept or (len(kept) == 1 and not mark and _is_common_noun(tokens, head)):
        return None
    return Name(tuple(kept), mark, head, extent, sort)


def _is_common_noun(tokens: Tokens, word: int) -> bool:
    """Whether the capital is only that of "Soldiers fled" or "the Bank"."""
    if not tokens.words[word].istitle() or usual_spelling(tokens.lower[word])[0] >= Kind.CAPITAL:
        return False
    return tokens.pos[word] != "PROPN" or tokens.lower[word - 1] == "the" or _is_title(tokens, word)


def _is_title(tokens: Tokens, word: int) -> bool:
    """Whether this is "judge" in "judge Ann Lee"."""
    head = tokens.heads[word]
    return (
        tokens.deps[word] in ("compound", "nmod")
        and tokens.ent_types[head] == "PERSON"
        and tokens.ent_types[word] != "PERSON"
        and word + 1 < len(tokens)
        and tokens.ent_types[word + 1] == "PERSON"
        and usual_spelling(tokens.lower[word])[0] < Kind.CAPITAL
    )


def _extent(tokens: Tokens, head: int, span: range) -> range:
    """The capitalised words round the head."""
    around, types = phrase(tokens, head), tokens.ent_types
    first, last = min(around.start, span.start), max(around.stop, span.stop)
    start, stop = head, head + 1
    while start > first and _is_part(tokens, start - 1, span):
        opens_person = types[start] == "PERSON" and tokens.ent_begins[start]
        if opens_person and tokens.lower[start - 1].rstrip(".") not in _MARKS:
            break
        start -= 1
    while stop < last and _is_part(tokens, stop, span):
        stop += 1
    while start < head and tokens.lower[start] in _INSIDE_NAMES:
        start += 1
    while stop > head + 1 and tokens.lower[stop - 1] in _INSIDE_NAMES:
        stop -= 1
    return range(start, stop)


def _is_part(tokens: Tokens, word: int, span: range) -> bool:
    if tokens.words[word] in (",", "and") and word not in span:
        # The entity recogniser sometimes takes a list of names for one name.
        return "".join(tokens.lower[word + 1 : word + 2]).rstrip(".") in LEGAL_FORMS
    return not tokens.words[word].islower() or tokens.words[word] in _INSIDE_NAMES


def aliases(tokens: Tokens, head: int) -> list[int]:
    """The nouns that name the same thing, as in "Ann Lee, a judge" and "judge Ann Lee"."""
    others = appositives(tokens, head)
    if _is_title(tokens, head):
        others.append(tokens.heads[head])
    return [other for other in others if _could_be_one(tokens, head, other)]


def _could_be_one(tokens: Tokens, one: int, other: int) -> bool:
    sorts = {sort_of(tokens, one), sort_of(tokens, other)}
    return (
        not _is_aside(tokens, max(one, other))
        and is_plural(tokens, one) == is_plural(tokens, other)
        and Sort.AMOUNT not in sorts
        and (Sort.PLACE not in sorts or sorts <= {Sort.PLACE, Sort.NAME})
        and "VERB" not in (tokens.pos[one], tokens.pos[other])
    )


def _is_aside(tokens: Tokens, noun: int) -> bool:
    """Brackets hold remarks of all kinds, and "Alder farm, Birch county" is an address."""
    around = phrase(tokens, noun)
    before = tokens.words[around.start - 1]
    is_address = before == "," and "GPE" in tokens.ent_types[around.start : around.stop]
    return before in ("(", "[") or is_address
