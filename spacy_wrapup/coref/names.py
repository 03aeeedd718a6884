"""Mentions of one name: the same words, a short form, or an acronym."""

from collections import defaultdict
from typing import NamedTuple

from spacy_wrapup.coref.groups import Groups, Site
from spacy_wrapup.lang.en.phrases import objects_of, phrase
from spacy_wrapup.lang.en.pronouns import Sort, sort_of
from spacy_wrapup.lang.en.spelling import NAME_PARTICLES, Kind, usual_spelling
from spacy_wrapup.lang.en.words import LEGAL_FORMS, LINKING_WORDS, TITLES, words
from spacy_wrapup.model.folding import fold
from spacy_wrapup.text.tokens import Tokens

_SPELT_OUT = {"corporation": "corp", "incorporated": "inc", "limited": "ltd", "company": "co"}
_MARKS = LEGAL_FORMS | words("mr mrs ms")
_INSIDE_NAMES = LINKING_WORDS | NAME_PARTICLES | {"&", "-", ",", ".", "'s", "’s"}
# A name is compared with this many longer ones that share its first word, and its last.
_MOST_RIVALS = 20


class Name(NamedTuple):
    words: tuple[str, ...]
    # "corp" or "mrs": it may be left out, but two names with different marks differ.
    mark: str


def join_names(tokens: Tokens, groups: Groups) -> set[int]:
    """Merge the mentions of each name, and return their head words."""
    mentions: dict[Name, list[Site]] = defaultdict(list)
    for site in groups.open.values():
        if name := _name_at(tokens, site):
            mentions[name].append(site)
    for first, *others in mentions.values():
        for site in others:
            groups.merge(first.node, site.node)
    _join_short_forms(tokens, groups, mentions)
    _join_acronyms(tokens, groups, mentions)
    sites = [site for same in mentions.values() for site in same]
    for site in sites:
        groups.mark_named(site.node)
    return {site.head for site in sites}


def _name_at(tokens: Tokens, site: Site) -> Name | None:
    head = site.head
    if tokens.words[head].islower() or tokens.pos[head] in ("VERB", "AUX", "PRON", "NUM", "DET"):
        return None
    if sort_of(tokens, head) is Sort.AMOUNT:
        return None
    kept: list[str] = []
    mark = ""
    for word in _extent(tokens, site):
        form = fold(tokens.words[word]).replace(".", "")
        form = _SPELT_OUT.get(form, form) if kept else form
        if form in _MARKS and (kept or word != head):
            mark = form
        elif form not in TITLES and any(map(str.isalnum, form)):
            kept.append(form)
    if not kept or (len(kept) == 1 and not mark and _is_common_noun(tokens, head)):
        return None
    return Name(tuple(kept), mark)


def _is_common_noun(tokens: Tokens, word: int) -> bool:
    """Whether the capital is only that of "Soldiers fled" or "the Bank"."""
    if not tokens.words[word].istitle() or usual_spelling(tokens.lower[word])[0] >= Kind.CAPITAL:
        return False
    return tokens.pos[word] != "PROPN" or tokens.lower[word - 1] == "the" or is_title(tokens, word)


def is_title(tokens: Tokens, word: int) -> bool:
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


def _extent(tokens: Tokens, site: Site) -> range:
    """The capitalised words round the head."""
    head, types = site.head, tokens.ent_types
    around = phrase(tokens, head)
    first, last = min(around.start, site.span.start), max(around.stop, site.span.stop)
    start, stop = head, head + 1
    while start > first and _is_part(tokens, start - 1, site):
        opens_person = types[start] == "PERSON" and tokens.ent_begins[start]
        if opens_person and tokens.lower[start - 1].rstrip(".") not in _MARKS:
            break
        start -= 1
    while stop < last and _is_part(tokens, stop, site):
        stop += 1
    # "Bank of Kaldria", but not "Ann Lee of Norvik".
    is_ordinary = usual_spelling(tokens.lower[head])[0] < Kind.CAPITAL and types[head] != "PERSON"
    if tokens.lower[head + 1 : head + 2] == ["of"]:
        owners = objects_of(tokens, head + 1)
        if not is_ordinary and stop > head + 1 and (tokens.ent_begins[stop - 1] or not types[head]):
            stop = head + 1
        elif is_ordinary and owners and tokens.pos[owners[0]] == "PROPN":
            stop = max(stop, min(owners[0] + 1, head + 8))
    while start < head and tokens.lower[start] in _INSIDE_NAMES:
        start += 1
    while stop > head + 1 and tokens.lower[stop - 1] in _INSIDE_NAMES:
        stop -= 1
    return range(start, stop)


def _is_part(tokens: Tokens, word: int, site: Site) -> bool:
    if tokens.words[word] in (",", "and") and word not in site.span:
        # The entity recogniser sometimes takes a list of names for one name.
        return "".join(tokens.lower[word + 1 : word + 2]).rstrip(".") in LEGAL_FORMS
    return not tokens.words[word].islower() or tokens.words[word] in _INSIDE_NAMES


def _join_short_forms(tokens: Tokens, groups: Groups, mentions: dict[Name, list[Site]]) -> None:
    """A short form joins a longer name only if no other is as likely, so it never links two."""
    with_end: dict[str, list[Name]] = defaultdict(list)
    for name in sorted(mentions, key=lambda name: (-len(name.words), not name.mark)):
        site = mentions[name][0]
        ends = sorted({name.words[0], name.words[-1]})
        longer = [
            other
            for word in ends
            for other in with_end[word][-_MOST_RIVALS:]
            if _shortens(tokens, name, site, other, mentions[other][0])
        ]
        longer = [other for other in longer if other.words == name.words] or longer
        if len({groups.find(mentions[other][0].node) for other in longer}) == 1:
            groups.merge(mentions[longer[0]][0].node, site.node)
        for word in ends:
            with_end[word].append(name)


def _shortens(tokens: Tokens, short: Name, site: Site, long: Name, long_site: Site) -> bool:
    if short.mark and long.mark and short.mark != long.mark:
        return False
    if short.words == long.words:
        return True
    remaining = iter(long.words)
    if not all(word in remaining for word in short.words):
        return False
    sort = sort_of(tokens, long_site.head)
    if Sort.PLACE in (sort, sort_of(tokens, site.head)) or _are_opposed(tokens, site, long_site):
        return False
    if sort is Sort.PERSON or (short.mark and short.mark not in LEGAL_FORMS):
        return short.mark not in LEGAL_FORMS
    rest = long.words[len(short.words) :]
    # "QX" is not short for "QX 200", nor "Norvik Corp." for "Norvik Japan".
    return (
        long.words[: len(short.words)] == short.words
        and short.mark in ("", long.mark)
        and not any(len(word) == 1 or any(map(str.isdigit, word)) for word in rest)
    )


def _are_opposed(tokens: Tokens, one: Site, other: Site) -> bool:
    """As in "Norvik formed Norvik Japan", "Norvik and Norvik Japan": two parties to one event."""
    above, other_above = tokens.heads[one.head], tokens.heads[other.head]
    return above == other_above or (
        (other_above == one.head and tokens.deps[other.head] == "conj")
        or (above == other.head and tokens.deps[one.head] == "conj")
    )


def _join_acronyms(tokens: Tokens, groups: Groups, mentions: dict[Name, list[Site]]) -> None:
    spelt_out: dict[str, set[int]] = defaultdict(set)
    acronyms: dict[int, Name] = {}
    for name, sites in mentions.items():
        if len(name.words) == 1 and tokens.words[sites[0].head].isupper() and not name.mark:
            acronyms |= {site.head: name for site in sites}
        elif len(name.words) > 1:
            initials = "".join(word[0] for word in name.words if word not in LINKING_WORDS)
            for letters in {initials, initials + name.mark[:1], "".join(w[0] for w in name.words)}:
                spelt_out[letters].add(groups.find(sites[0].node))
    # Brackets define an acronym whatever its letters: it may come from another language.
    defined: dict[Name, set[int]] = defaultdict(set)
    for sites in mentions.values():
        for site in sites:
            if site.head not in acronyms:
                for word in _bracketed_with(tokens, site):
                    if word in acronyms:
                        defined[acronyms[word]].add(groups.find(site.node))
    for name in dict.fromkeys(acronyms.values()):
        meanings = {groups.find(node) for node in defined[name] or spelt_out[name.words[0]]}
        if len(meanings) == 1:
            groups.merge(meanings.pop(), mentions[name][0].node)


def _bracketed_with(tokens: Tokens, site: Site) -> list[int]:
    """X in "Name (X)" and in "X (Name)"."""
    extent = _extent(tokens, site)
    before = tokens.words[max(extent.start - 1, 0)]
    after = tokens.words[extent.stop : extent.stop + 3]
    if len(after) == 3 and after[0] in "([<" and after[2] in ")]>":
        return [extent.stop + 1]
    if before in "([" and after and after[0] in ")]" and sort_of(tokens, site.head) != Sort.PLACE:
        return [extent.start - 2]
    return []
