"""The questions that the pretrained reader answered with a value, and the passages."""

from collections.abc import Iterable, Iterator

from spacy_wrapup.discourse.sentences.phrasing import passage, share
from spacy_wrapup.model.decisions import Sentence
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

_MOST_QUESTIONS = 2


def answers(
    tokens: Tokens, slot: Slot, nodes: Iterable[ConceptNode], about: Iterable[ConceptNode] = ()
) -> Iterator[Sentence]:
    """A question may name another value. Those that name one of `about` are told, if any does."""
    heads = {-1, *(node.head for node in about)}
    replies = [
        (chance, " ".join(question.split()), named in heads, node)
        for node in nodes
        for label, question, named, chance in node.replies
        if label == slot.label
    ]
    replies = [reply for reply in replies if reply[2]] or replies
    best = {reply[1]: reply for reply in sorted(replies, key=lambda reply: reply[0])}
    for chance, question, _, node in sorted(best.values(), key=lambda r: -r[0])[:_MOST_QUESTIONS]:
        yield Sentence(
            f'Asked "{question}", the reader gave it a chance of {share(chance)} as the answer.',
            tuple(node.evidence) or (passage(tokens, tokens.at(node.head)),),
        )
