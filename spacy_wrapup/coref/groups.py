"""Groups of concept nodes that are known to speak of one thing."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from spacy_wrapup.model.nodes import ConceptNode, Mention
from spacy_wrapup.text.tokens import Tokens


@dataclass(slots=True)
class Site:
    """The nodes of open slots on one head word, or one node of a closed slot."""

    node: int
    head: int
    # The words of the widest node.
    span: range
    confidence: float
    # A closed node's label and value.
    member: tuple[str, str] | None


def mention_of(tokens: Tokens, node: ConceptNode) -> Mention:
    """A node that no words state is mentioned by the most telling word of its evidence."""
    start, end = node.place
    return Mention(start, tokens.ends[tokens.at(start)] if node.end is None else end, node.head)


class Groups:
    """Union-find over nodes, which refuses to join two names or two members of a closed class."""

    def __init__(self, tokens: Tokens, nodes: Sequence[ConceptNode], closed: Container[str]):
        self._parents = list(range(len(nodes)))
        self._named: set[int] = set()
        self._members: dict[int, dict[str, set[str]]] = {}
        self.open: dict[int, Site] = {}
        self.closed: list[Site] = []
        first_with_span: dict[tuple[int, int], int] = {}
        for index, node in enumerate(nodes):
            head, span = tokens.at(node.head), tokens.covering(*node.place)
            site = Site(index, head, span or range(head, head + 1), node.confidence, None)
            if node.label in closed:
                site.member = node.label, node.value
                self._members[index] = {node.label: {node.value}}
                self.closed.append(site)
            elif (known := self.open.setdefault(head, site)) is not site:
                known.span = max(known.span, site.span, key=len)
                known.confidence = max(known.confidence, site.confidence)
                self.merge(known.node, index)
            self.merge(first_with_span.setdefault(mention_of(tokens, node)[:2], index), index)
        self.open = dict(sorted(self.open.items()))
        self.closed.sort(key=lambda site: site.head)

    def find(self, node: int) -> int:
        parents = self._parents
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    def mark_named(self, node: int) -> None:
        self._named.add(self.find(node))

    def join(self, one: int, other: int) -> bool:
        """Merge the two nodes' groups unless they are known to differ."""
        one, other = self.find(one), self.find(other)
        if one != other:
            if one in self._named and other in self._named:
                return False
            ours, theirs = self._members.get(one, {}), self._members.get(other, {})
            if any(not values & theirs.get(label, values) for label, values in ours.items()):
                return False
            self.merge(one, other)
        return True

    def merge(self, one: int, other: int) -> None:
        if one == other or (one := self.find(one)) == (other := self.find(other)):
            return
        one, other = sorted((one, other))
        self._parents[other] = one
        if other in self._named:
            self._named.add(one)
        for label, values in self._members.pop(other, {}).items():
            self._members.setdefault(one, {}).setdefault(label, set()).update(values)
