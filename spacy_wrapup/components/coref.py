"""`wrapup_coref`: merges the concept nodes that speak of one thing."""

from dataclasses import dataclass
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_wrapup.components.base import Annotator
from spacy_wrapup.components.concepts import concept_nodes
from spacy_wrapup.coref.referents import find_referents
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.text.tokens import Tokens


@dataclass(frozen=True, repr=False)
class ReferentView:
    """One thing: the concept nodes found for it, and every place that speaks of it."""

    nodes: tuple[ConceptNode, ...]
    # In text order, with anaphors such as "it" and "the company".
    mentions: tuple[Span, ...]

    def __repr__(self) -> str:
        return f"Referent({', '.join(repr(span.text) for span in self.mentions)})"


class ReferentFinder(Annotator):
    reads_passages = True

    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name

    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        closed = set(self.require(doc, stored.NODES, "concept nodes", "wrapup_concepts")["closed"])
        doc.user_data[stored.REFERENTS] = [
            [list(referent.nodes), [list(mention) for mention in referent.mentions]]
            for referent in find_referents(tokens, concept_nodes(doc), closed)
        ]


def referents(doc: Doc) -> list[ReferentView]:
    """The getter of `doc._.referents`."""
    if stored.REFERENTS not in doc.user_data:
        return []
    nodes = concept_nodes(doc)

    def span(start: int, end: int, head: int) -> Span:
        return cast(Span, doc.char_span(start, end, alignment_mode="expand"))

    return [
        ReferentView(
            tuple(nodes[index] for index in indices),
            tuple(span(*mention) for mention in mentions),
        )
        for indices, mentions in doc.user_data[stored.REFERENTS]
    ]
