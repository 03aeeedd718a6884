"""Mentions that describe a thing, and general terms for it."""

from collections import defaultdict, deque

from spacy_wrapup.coref.groups import Groups, Site
from spacy_wrapup.lang import Candidate, Description
from spacy_wrapup.text.tokens import Tokens

# How many earlier mentions a new one is compared with.
_MOST_COMPARED = 30

_Thing = tuple[Site, Description]


def join_descriptions(tokens: Tokens, groups: Groups, sites: list[Site]) -> set[int]:
    """Join each description to the latest one of its kind that does not contradict it.

    Returns the head words of those that were joined.
    """
    seen: dict[object, deque[_Thing]] = defaultdict(lambda: deque(maxlen=_MOST_COMPARED))
    joined = set()
    for site in sites:
        said = tokens.grammar.describe(tokens, site.head, site.span, bool(site.member))
        if said is None:
            continue
        earlier = seen[site.member or said.lemma, said.is_plural]
        for other, known in reversed(earlier):
            if _is_same(tokens, (site, said), (other, known)) and groups.join(
                other.node, site.node
            ):
                said.modifiers |= known.modifiers
                earlier.remove((other, known))
                joined.add(site.head)
                break
        earlier.append((site, said))
    return joined


def _is_same(tokens: Tokens, later: _Thing, earlier: _Thing) -> bool:
    head, said, other, known = later[0].head, later[1], earlier[0].head, earlier[1]
    distance = tokens.sentences[head] - tokens.sentences[other]
    if head == other:
        return True
    if tokens.heads[head] == tokens.heads[other] or (tokens.deps[head] == "conj" and not distance):
        return False
    if not said.is_definite:
        return said.modifiers == known.modifiers and not said.is_new
    # "a truck", and straight after it "the stolen truck"
    adds_detail = distance <= 1 and known.is_indefinite and not (known.modifiers or said.is_new)
    return adds_detail or said.modifiers <= known.modifiers


def resolve_general_terms(tokens: Tokens, groups: Groups, settled: set[int]) -> dict[int, Site]:
    """What "the company" and "the vehicle" stand for, by their head words."""
    grammar = tokens.grammar
    sites = {site.head: site for site in groups.closed if tokens.pos[site.head] != "VERB"}
    classed = set(sites)
    sites |= groups.open
    # An anaphor makes what it stands for prominent again.
    recalled = {w: sites[noun] for w, noun in grammar.antecedents(tokens).items() if noun in sites}
    terms = grammar.general_terms(tokens) - settled
    recent: deque[Candidate] = deque(maxlen=_MOST_COMPARED)
    found = {}
    for word in sorted({*sites, *recalled, *terms}):
        site = recalled.get(word) or sites.get(word)
        if word in terms:
            among = (other for other in recent if word not in classed or other.noun not in classed)
            if (noun := grammar.stands_for(tokens, word, among)) is not None:
                site = found[word] = sites[noun]
        if site and tokens.deps[word] not in grammar.MODIFIERS:
            recent.append(Candidate(site.head, word, site.confidence, bool(site.member)))
    return found
