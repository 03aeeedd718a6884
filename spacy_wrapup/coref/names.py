"""Mentions of one name: the same words, a short form, or an acronym."""

from collections import defaultdict

from spacy_wrapup.coref.groups import Groups
from spacy_wrapup.lang import Name, Sort, notation
from spacy_wrapup.text.tokens import Tokens

# A name is compared with this many longer ones that share its first word, and its last.
_MOST_RIVALS = 20


def join_names(tokens: Tokens, groups: Groups) -> set[int]:
    """Merge the mentions of each name, and return their head words."""
    found = (tokens.grammar.name_at(tokens, head, site.span) for head, site in groups.open.items())
    mentions = [name for name in found if name]
    nodes: dict[Name, int] = {}
    for name in mentions:
        node = groups.open[name.head].node
        groups.merge(nodes.setdefault(name, node), node)
    _join_short_forms(tokens, groups, nodes)
    _join_acronyms(tokens, groups, nodes, mentions)
    for node in nodes.values():
        groups.mark_named(node)
    return {name.head for name in mentions}


def _join_short_forms(tokens: Tokens, groups: Groups, nodes: dict[Name, int]) -> None:
    """A short form joins a longer name only if no other is as likely, so it never links two."""
    with_end: dict[str, list[Name]] = defaultdict(list)
    for name in sorted(nodes, key=lambda name: (-len(name.words), not name.mark)):
        ends = sorted({name.words[0], name.words[-1]})
        rivals = (other for word in ends for other in with_end[word][-_MOST_RIVALS:])
        longer = [other for other in rivals if _shortens(tokens, name, other)]
        longer = [other for other in longer if other.words == name.words] or longer
        if len({groups.find(nodes[other]) for other in longer}) == 1:
            groups.merge(nodes[longer[0]], nodes[name])
        for word in ends:
            with_end[word].append(name)


def _shortens(tokens: Tokens, short: Name, long: Name) -> bool:
    if short.mark and long.mark and short.mark != long.mark:
        return False
    if short.words == long.words:
        return True
    remaining = iter(long.words)
    if not all(word in remaining for word in short.words):
        return False
    if Sort.PLACE in (short.sort, long.sort) or _are_opposed(tokens, short.head, long.head):
        return False
    if long.sort is Sort.PERSON or (short.mark and short.sort is Sort.PERSON):
        return not short.mark or short.sort is Sort.PERSON
    rest = long.words[len(short.words) :]
    # "QX" is not short for "QX 200", nor "Norvik Corp." for "Norvik Japan".
    return (
        long.words[: len(short.words)] == short.words
        and short.mark in ("", long.mark)
        and not any(len(word) == 1 or any(map(str.isdigit, word)) for word in rest)
    )


def _are_opposed(tokens: Tokens, one: int, other: int) -> bool:
    """As in "Norvik formed Norvik Japan", "Norvik and Norvik Japan": two parties to one event."""
    first, last = sorted((one, other))
    is_listed = tokens.heads[last] == first and tokens.deps[last] == "conj"
    return is_listed or tokens.heads[one] == tokens.heads[other]


def _join_acronyms(
    tokens: Tokens, groups: Groups, nodes: dict[Name, int], mentions: list[Name]
) -> None:
    single = (name for name in mentions if len(name.words) == 1 and not name.mark)
    acronyms = {name.head: name for name in single if tokens.words[name.head].isupper()}
    spelt_out: dict[str, set[int]] = defaultdict(set)
    for name in (name for name in nodes if acronyms and len(name.words) > 1):
        small = notation(tokens.language).LINKING_WORDS
        initials = "".join(word[0] for word in name.words if word not in small)
        for letters in {initials, initials + name.mark[:1], "".join(w[0] for w in name.words)}:
            spelt_out[letters].add(nodes[name])
    # Brackets define an acronym whatever its letters: it may come from another language.
    defined: dict[Name, set[int]] = defaultdict(set)
    for name in mentions:
        if name.head not in acronyms and (word := _bracketed_with(tokens, name)) in acronyms:
            defined[acronyms[word]].add(nodes[name])
    for name in dict.fromkeys(acronyms.values()):
        meanings = {groups.find(node) for node in defined[name] or spelt_out[name.words[0]]}
        if len(meanings) == 1:
            groups.merge(meanings.pop(), nodes[name])


def _bracketed_with(tokens: Tokens, name: Name) -> int | None:
    """X in "Name (X)" and in "X (Name)"."""
    start, stop = name.extent.start, name.extent.stop
    before, after = tokens.words[max(start - 1, 0)], tokens.words[stop : stop + 3]
    if len(after) == 3 and after[0] in "([<" and after[2] in ")]>":
        return stop + 1
    is_inside = before in "([" and after and after[0] in ")]"
    return start - 2 if is_inside and name.sort is not Sort.PLACE else None
