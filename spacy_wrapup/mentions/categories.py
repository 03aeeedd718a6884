"""Members of closed classes that are concluded from a document as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.features.texts import opening, stems
from spacy_wrapup.features.words import sentence_place
from spacy_wrapup.learners.linear import HASH_BITS, HashedLinear
from spacy_wrapup.model.nodes import CATEGORY, ConceptNode
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

# The share of each of the template's bags in a row's length.
_BAG_WEIGHTS = np.sqrt([0.5, 0.25, 0.25])
# The right member is nearly always among so many of the likeliest.
_MOST_MEMBERS = 5
# In choosing those, a member whose name the text has counts as this much likelier.
_NAMED = 0.3
# Evidence is sought among the first sentences of a long text.
_MOST_SENTENCES = 200


def text_row(template: str, text: str, title: str, rarity: np.ndarray | None = None) -> csr_matrix:
    """TF-IDF, where `rarity` is each feature's IDF."""
    features, values = [], []
    for bag, weight in zip(TEMPLATES[template](text, title), _BAG_WEIGHTS, strict=True):
        distinct, counts = np.unique(bag, return_counts=True)
        own = (1 + np.log(counts)) * (1 if rarity is None else rarity[distinct])
        features.append(distinct)
        values.append(own * weight / max(float(np.linalg.norm(own)), 1e-9))
    data, indices = np.concatenate(values).astype(np.float32), np.concatenate(features)
    return csr_matrix((data, indices, [0, len(data)]), shape=(1, 1 << HASH_BITS))


def member_names(slot: Slot) -> list[list[list[str]]]:
    """For each member, the stems of its name and of each of its keywords."""
    return [list(map(stems, (member, *keywords))) for member, keywords in slot.values.items()]


@dataclass
class Categoriser:
    template: str
    # The slots, as [type, name]. The scorer has a column for each of their members, in order.
    slots: list[list[str]]
    scorer: HashedLinear
    # The IDF of the scorer's features, and of the stems in the members' names.
    rarities: np.ndarray
    name_rarities: dict[str, float]

    @cached_property
    def rarity(self) -> np.ndarray:
        table = np.zeros(1 << HASH_BITS, dtype=np.float32)
        table[self.scorer.features] = self.rarities
        return table

    def scores(self, schema: Schema, text: str) -> list[tuple[Slot, np.ndarray]]:
        [scores] = self.scorer.log_odds(text_row(self.template, text, opening(text), self.rarity))
        slots = [schema.slot(*name) for name in self.slots]
        ends = np.cumsum([len(slot.values) for slot in slots])
        return list(zip(slots, np.split(scores, ends[:-1]), strict=True))

    def nodes(self, schema: Schema, tokens: Tokens) -> Iterator[ConceptNode]:
        text, title = tokens.readable, opening(tokens.readable)
        stated = set(stems(text)), set(stems(title))
        count = min(len(tokens.sentence_bounds) - 1, _MOST_SENTENCES)
        places = [sentence_place(tokens, sentence) for sentence in range(count)]
        sentences = [text[start:end] for start, end in places]
        telling, sentence_stems = self.telling(sentences), [set(stems(s)) for s in sentences]
        first = 0
        for slot, own in self.scores(schema, text):
            names, members = member_names(slot), list(slot.values)
            likeness = np.array([[self._likeness(n, words) for words in stated] for n in names])
            order = np.argsort(-own - _NAMED * likeness[:, :, 0].sum(axis=1), kind="stable")
            for number in order[: _MOST_MEMBERS * (1 + slot.many)].tolist():
                named = [self._likeness(names[number], words)[0] for words in sentence_stems]
                best = np.argmax(telling[:, first + number] + _NAMED * np.array(named))
                figures = {
                    CATEGORY: own[number],
                    "lead": own[number] - np.delete(own, number).max(initial=0),
                    "usual": self.scorer.bias[first + number],
                    **dict(zip(_LIKENESSES, likeness[number].ravel(), strict=True)),
                }
                yield _node(slot, members[number], places[best], figures)
            first += len(members)

    def telling(self, sentences: Sequence[str]) -> np.ndarray:
        """What each sentence adds to each member's score, up to a factor."""
        bags = [np.concatenate(TEMPLATES[self.template](sentence, "")) for sentence in sentences]
        sums = [self.rarity[bag] @ self.scorer.weights_of(bag) for bag in map(np.unique, bags)]
        return np.array(sums) / max(float(np.abs(sums).max()), 1e-9)

    def _likeness(self, names: list[list[str]], stated: set[str]) -> tuple[float, float]:
        """The share of a name that is stated, by rarity, and the rarity of its rarest such word."""
        best = 0.0, 0.0
        for name in names:
            if found := [self.name_rarities[stem] for stem in name if stem in stated]:
                best = max(
                    best, (sum(found) / sum(map(self.name_rarities.__getitem__, name)), max(found))
                )
        return best


_LIKENESSES = ("name in text", "rare word in text", "name in title", "rare word in title")


def _node(slot: Slot, member: str, evidence: Place, figures: dict[str, float]) -> ConceptNode:
    scores = {name: round(float(figure), 4) for name, figure in figures.items()}
    confidence = min(max(scores[CATEGORY], 0.0), 1.0)
    return ConceptNode(
        *(slot.record, slot.name, member, None, None, evidence[0], (), False, False),
        *(confidence, scores, (evidence,)),
    )
