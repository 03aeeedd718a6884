"""Merge the concept nodes that speak of one thing. In doubt, two things stay two."""

from collections import defaultdict
from collections.abc import Container, Sequence

from spacy_wrapup.coref.descriptions import join_descriptions, resolve_general_terms
from spacy_wrapup.coref.groups import Groups, Site, mention_of
from spacy_wrapup.coref.names import join_names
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
    for head, site in groups.open.items():
        for other in tokens.grammar.aliases(tokens, head):
            if other in groups.open:
                groups.join(site.node, groups.open[other].node)
    settled |= join_descriptions(tokens, groups, descriptions)
    settled |= join_descriptions(tokens, groups, groups.closed)

    anaphors = resolve_general_terms(tokens, groups, settled)
    sites = {site.head: site for site in groups.closed} | groups.open
    for pronoun, noun in tokens.grammar.antecedents(tokens).items():
        if meant := anaphors.get(noun) or sites.get(noun):
            anaphors[pronoun] = meant

    mentions: dict[int, set[Mention]] = defaultdict(set)
    for word, site in list(anaphors.items()):
        own = groups.open.get(word)
        if own and not site.member and not groups.join(site.node, own.node):
            del anaphors[word]
    members: dict[int, list[int]] = defaultdict(list)
    for index, node in enumerate(nodes):
        root = groups.find(index)
        members[root].append(index)
        mentions[root].add(mention_of(tokens, node))
    for word, site in anaphors.items():
        if not _has_own_mention(groups, word, site):
            mentions[groups.find(site.node)].add(_mention(tokens, word))
    referents = [Referent(tuple(members[root]), tuple(sorted(mentions[root]))) for root in members]
    return sorted(referents, key=lambda referent: referent.mentions[0])


def _has_own_mention(groups: Groups, word: int, site: Site) -> bool:
    return word in groups.open and groups.find(groups.open[word].node) == groups.find(site.node)


def _mention(tokens: Tokens, head: int) -> Mention:
    """A pronoun, or a general term with its article."""
    first = min([head, *(word for word in tokens.children[head] if tokens.pos[word] == "DET")])
    return Mention(tokens.starts[first], tokens.ends[head], tokens.starts[head])
