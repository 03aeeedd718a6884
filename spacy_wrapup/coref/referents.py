"""Merge the concept nodes that speak of one thing. In doubt, two things stay two."""

from collections import defaultdict
from collections.abc import Container, Sequence

from spacy_wrapup.coref.descriptions import general_terms, join_descriptions
from spacy_wrapup.coref.groups import Groups, Site
from spacy_wrapup.coref.names import is_title, join_names
from spacy_wrapup.lang.en.phrases import appositives, phrase
from spacy_wrapup.lang.en.pronouns import Sort, antecedents, is_plural, sort_of
from spacy_wrapup.model.nodes import ConceptNode, Mention, Referent
from spacy_wrapup.text.tokens import Tokens


def find_referents(
    tokens: Tokens, nodes: Sequence[ConceptNode], closed: Container[str]
) -> list[Referent]:
    """Every node in exactly one referent. `closed` holds the labels of closed slots."""
    if not nodes:
        return []
    groups = Groups(tokens, nodes, closed)
    settled = join_names(tokens, groups)
    descriptions = [site for head, site in groups.open.items() if head not in settled]
    _join_appositives(tokens, groups)
    settled |= join_descriptions(tokens, groups, descriptions)
    settled |= join_descriptions(tokens, groups, groups.closed)

    anaphors = general_terms(tokens, groups, settled)
    sites = {site.head: site for site in groups.closed} | groups.open
    for pronoun, noun in antecedents(tokens).items():
        if site := anaphors.get(noun) or sites.get(noun):
            anaphors[pronoun] = site

    mentions: dict[int, set[Mention]] = defaultdict(set)
    for word, site in list(anaphors.items()):
        own = groups.open.get(word)
        if own and not site.member and not groups.join(site.node, own.node):
            del anaphors[word]
    members: dict[int, list[int]] = defaultdict(list)
    for index, node in enumerate(nodes):
        members[groups.find(index)].append(index)
        mentions[groups.find(index)].add(Mention(node.start, node.end, node.head))
    for word, site in anaphors.items():
        if not _has_own_mention(groups, word, site):
            mentions[groups.find(site.node)].add(_mention(tokens, word))
    referents = [Referent(tuple(members[root]), tuple(sorted(mentions[root]))) for root in members]
    return sorted(referents, key=lambda referent: referent.mentions[0])


def _join_appositives(tokens: Tokens, groups: Groups) -> None:
    """As in "Ann Lee, a judge" and "judge Ann Lee"."""
    for head, site in groups.open.items():
        others = appositives(tokens, head)
        if is_title(tokens, head):
            others.append(tokens.heads[head])
        for other in others:
            if other in groups.open and _could_be_one(tokens, head, other):
                groups.join(site.node, groups.open[other].node)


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


def _has_own_mention(groups: Groups, word: int, site: Site) -> bool:
    return word in groups.open and groups.find(groups.open[word].node) == groups.find(site.node)


def _mention(tokens: Tokens, head: int) -> Mention:
    """A pronoun, or a general term with its article."""
    first = head if tokens.pos[head] == "PRON" else max(phrase(tokens, head).start - 1, 0)
    return Mention(tokens.starts[first], tokens.ends[head], tokens.starts[head])
