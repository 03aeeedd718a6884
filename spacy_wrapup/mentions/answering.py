"""The reader's answers as concept nodes, beside those that were learned."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from spacy_wrapup.features.words import sentence_place
from spacy_wrapup.mentions.answers import answers
from spacy_wrapup.mentions.asking import Interview
from spacy_wrapup.mentions.labels import head_of
from spacy_wrapup.mentions.members import members
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.nodes import ANSWER, CATEGORY, ConceptNode, Reply
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.model.slots.base import NAMED_SLOT

# A value is asked about if it is this likely, and among so many in its passage.
_LEAST_ASKED_ABOUT, _MOST_ASKED_ABOUT = 0.15, 6
_LEAST_MEMBER = 0.05
# With this many values of a slot in the keys, what was learned counts as much as the question.
_EVEN = 8


def with_answers(
    learned: list[ConceptNode],
    reading: Reading,
    interview: Interview,
    examples: Mapping[str, int],
) -> list[ConceptNode]:
    """`examples` is how many values of each slot the learned nodes rest on."""
    asked = [slot for slot in interview.schema.slots() if slot.ask]
    found = _Found(learned, reading, interview, examples)
    # A pointer's answer looks for its target among the other nodes.
    for slot in sorted(asked, key=lambda slot: (slot.is_pointer, bool(slot.asks_about))):
        if slot.asks_about:
            for question, about, logits in _follow_ups(slot, found.nodes(), interview):
                found.add(slot, logits, question, about)
        else:
            found.add(slot, interview.logits[slot.label], slot.ask, None)
    return found.nodes()


def _follow_ups(
    slot: Slot, nodes: list[ConceptNode], interview: Interview
) -> Iterator[tuple[str, ConceptNode, np.ndarray]]:
    """The question about each likely value of the first slot that it names."""
    likely = defaultdict(list)
    for node in sorted(nodes, key=lambda node: -node.confidence):
        if node.type == slot.record and node.confidence >= _LEAST_ASKED_ABOUT:
            likely[node.slot].append(node)

    def filled(about: ConceptNode, named: re.Match[str]) -> str:
        name = named[1]
        nearest = min(likely[name], key=lambda node: abs(node.head - about.head))
        return " ".join((about if name == about.slot else nearest).value.split())

    if not all(likely[name] for name in slot.asks_about):
        return
    for window in interview.windows:
        by_head: dict[int, ConceptNode] = {}
        for node in likely[slot.asks_about[0]]:
            if interview.tokens.at(node.head) in window:
                by_head.setdefault(node.head, node)
        subjects = list(by_head.values())[:_MOST_ASKED_ABOUT]
        questions = [NAMED_SLOT.sub(partial(filled, s), slot.ask) for s in subjects]
        if questions:
            yield from zip(questions, subjects, interview.follow_up(questions, window), strict=True)


class _Found:
    """The nodes so far, each with the reader's replies that it is."""

    def __init__(
        self,
        learned: list[ConceptNode],
        reading: Reading,
        interview: Interview,
        examples: Mapping[str, int],
    ) -> None:
        self.reading, self.interview = reading, interview
        self.schema, self.examples = interview.schema, examples
        self.known = list(learned)
        self.numbers = {node.identity: number for number, node in enumerate(learned)}
        self.replies: dict[int, list[Reply]] = defaultdict(list)
        self.chances: dict[int, float] = defaultdict(float)

    def add(self, slot: Slot, logits: np.ndarray, question: str, about: ConceptNode | None) -> None:
        kind = self.schema.records[slot.record]
        several = slot.many or (self.schema.is_key(slot) and not kind.per_document)
        found = answers(self.interview, logits, slot, several)
        if about:
            named = self.reading.tokens.covering(*about.place)
            found = {words: own for words, own in found.items() if set(words).isdisjoint(named)}
        make = self._members if slot.is_closed else self._targets if slot.to else self._words
        for node, chance in make(slot, found):
            number = self.numbers.setdefault(node.identity, len(self.known))
            if number == len(self.known):
                self.known.append(node)
            reply = slot.label, question, about.head if about else -1, round(chance, 4)
            self.replies[number].append(reply)
            # An answer about a doubtful value is in some doubt too.
            weighed = chance * (about.confidence**0.5 if about else 1)
            self.chances[number] = max(self.chances[number], weighed)

    def nodes(self) -> list[ConceptNode]:
        return list(map(self._weighed, range(len(self.known)), self.known))

    def _weighed(self, number: int, node: ConceptNode) -> ConceptNode:
        is_asked = self.schema.slot(node.type, node.slot).ask
        if CATEGORY in node.scores or not (is_asked or number in self.replies):
            return node
        chance, examples = self.chances[number], self.examples.get(node.label, 0)
        trust = examples / (examples + _EVEN)
        confidence = trust * node.confidence + (1 - trust) * chance
        return node._replace(
            confidence=round(confidence if is_asked else max(confidence, node.confidence), 4),
            scores={**node.scores, ANSWER: round(chance, 4)},
            replies=tuple(self.replies.get(number, ())),
        )

    def _words(self, slot: Slot, found: dict[range, float]) -> Iterator[tuple[ConceptNode, float]]:
        tokens = self.reading.tokens
        for words, chance in found.items():
            place = tokens.starts[words[0]], tokens.ends[words[-1]]
            yield self.reading.node(slot, place, head_of(tokens, words), 0.0), chance

    def _members(
        self, slot: Slot, found: dict[range, float]
    ) -> Iterator[tuple[ConceptNode, float]]:
        tokens = self.reading.tokens
        is_certain = self.schema.records[slot.record].per_document
        for member, (word, chance) in members(self.reading, slot, found, is_certain).items():
            if chance >= _LEAST_MEMBER:
                place = tokens.starts[word], tokens.ends[word]
                node = self.reading.node(slot, place, word, 0.0, value=member)
                evidence = (sentence_place(tokens, tokens.sentences[word]),)
                # The member says what is denied, so it is not denied itself.
                yield node._replace(start=None, end=None, evidence=evidence, negated=False), chance

    def _targets(
        self, slot: Slot, found: dict[range, float]
    ) -> Iterator[tuple[ConceptNode, float]]:
        """The nodes of the types pointed to that stand in an answer, or else a new one."""
        keys = [self.schema.key_of(name) for name in slot.to]
        standing = [node for node in self.known if node.type in slot.to]
        for words, chance in found.items():
            within = [node for node in standing if self.reading.tokens.at(node.head) in words]
            yield from ((node, chance) for node in within)
            if not within and (key := next((key for key in keys if key.is_open), None)):
                yield from self._words(key, {words: chance})
