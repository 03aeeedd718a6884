"""What in the text marks some words, or a class member, for a slot."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from spacy_wrapup.discourse.sentences.phrasing import (
    listed,
    passage,
    quoted,
    spelling,
)
from spacy_wrapup.discourse.sentences.roles import standing
from spacy_wrapup.features.heads import sources
from spacy_wrapup.features.words import hashed
from spacy_wrapup.mentions.dictionary import Entry
from spacy_wrapup.mentions.labels import Labels
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.mentions.scorers import Scorers, WordFeatures, value_hash
from spacy_wrapup.model.decisions import Sentence
from spacy_wrapup.model.nodes import CATEGORY, WRITTEN, ConceptNode
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

_WRITTEN = {
    "entity": "is an entity of the type {}",
    "spans": "is in the span group {}",
    "svo": "is part of a match of {}",
}
_SPELLINGS = ("lower", "lemma", "prefix", "suffix")
_MEANINGS = ("broad", "middle", "narrow", "parent")
# The other attributes of a word that can be put in a few words.
_TRAITS = {
    "entity": "the kind of name that it is",
    "shape": "the shape of its letters and digits",
    "count": "how often the text has it",
    **dict.fromkeys(("sentence", "debut"), "its place in the text"),
    **dict.fromkeys(("gap", "column", "width", "indent"), "the layout round it"),
}
# A sentence names so many clues, none with less than this of the log odds.
_MOST_CLUES, _LEAST_WEIGHT = 3, 0.15
# Of so many other mentions, a pattern is told only if it is better than this.
_MOST_MENTIONS, _LEAST_MERIT = 12, 0.1
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class Clues:
    def __init__(
        self, reading: Reading, schema: Schema, entries: Sequence[Entry], scorers: Scorers | None
    ) -> None:
        self.reading, self.tokens, self.schema = reading, reading.tokens, schema
        self.entries, self.scorers, self.labels = entries, scorers, Labels(schema)

    def of_node(self, node: ConceptNode, mentions: Sequence[int] = ()) -> Iterator[Sentence]:
        """`mentions` are the head words of all that stands for the same thing."""
        slot, word = self.schema.slot(node.type, node.slot), self.tokens.at(node.head)
        if WRITTEN in node.scores:
            yield self._written(node, slot, word)
        if slot.is_open:
            yield from self.of_word(word, slot, mentions)
            yield from self._known(node.value, slot)
        elif any(name.startswith("cue-") for name in node.patterns):
            telling = quoted(spelling(self.tokens, word))
            text = f"It is concluded from this passage, whose most telling word is {telling}."
            yield Sentence(text, tuple(node.evidence))
        elif CATEGORY in node.scores:
            yield from self.of_category(slot, node.value)
            if not node.replies:
                text = "The pipeline chose this passage as the one that speaks most for it."
                yield Sentence(text, tuple(node.evidence))

    def _written(self, node: ConceptNode, slot: Slot, word: int) -> Sentence:
        words, name = self.tokens.text[slice(*node.place)], node.patterns[0]
        source, _, entry = name.partition("-")
        what = "value" if slot.is_closed else "slot"
        if source == "keyword":
            form = (
                ""
                if slot.fold(words) == slot.fold(entry)
                else f" a form of {quoted(entry)}, which is"
            )
            return Sentence(f"The text has {quoted(words)},{form} a keyword of this {what}.")
        place = _WRITTEN.get(source, "").format(quoted(entry)) or standing(self.tokens, word, name)
        return Sentence(
            f"{quoted(words) if slot.is_closed else 'It'} {place}, which a written entry of the "
            f"dictionary takes for this {what}."
        )

    def of_word(
        self, word: int, slot: Slot, mentions: Sequence[int] = (), against: bool = False
    ) -> Iterator[Sentence]:
        """What training made of a word's pattern and surroundings."""
        if own := self._best_entry([word], slot):
            yield Sentence(f"It {self._marking(*own)}.")
        best = self._best_entry([word, *mentions[:_MOST_MENTIONS]], slot)
        if best and best[0] != word and _merit(best[1]) >= _LEAST_MERIT:
            other = quoted(spelling(self.tokens, best[0]))
            yield Sentence(
                f"Another mention of it, {other}, {self._marking(*best)}.",
                (passage(self.tokens, best[0]),),
            )
        if clues := self._telling(word, slot, -1 if against else 1):
            side = "Against it" if against else "In its favour"
            yield Sentence(f"{side}, by training: {'; '.join(clues)}.")

    @cached_property
    def _learned(self) -> dict[tuple[str, str], Entry]:
        return {(e["slot"], e["pattern"]): e for e in self.entries if "weight" in e}

    def _best_entry(self, words: Iterable[int], slot: Slot) -> tuple[int, Entry] | None:
        found = [
            (word, self._learned[slot.label, name])
            for word in words
            for name in self.reading.patterns[word]
            if (slot.label, name) in self._learned
        ]
        return max(found, key=lambda each: _merit(each[1]), default=None)

    def _marking(self, word: int, entry: Entry) -> str:
        place = standing(self.tokens, word, entry["pattern"])
        if "right" not in entry or not entry.get("of"):
            side = "for" if entry["weight"] > 0 else "against"
            return f"{place}, which the dictionary counts {side} this slot"
        right, cases = entry["right"], entry["of"]
        count = f"{right:,}" if right else "none"
        return f"{place}, which marked this slot in {count} of {cases:,} training cases"

    @cached_property
    def _seen(self) -> WordFeatures | None:
        if not self.scorers or self.scorers.templates["words"] != "head.v1":
            return None
        return self.scorers.describe(self.reading)

    def _telling(self, word: int, slot: Slot, sign: int) -> list[str]:
        """The words and traits whose learned weights add most to the word's score, or take most."""
        seen = self._seen
        if not (self.scorers and seen) or word not in seen.heads.chosen:
            return []
        row, column = int(np.searchsorted(seen.heads.chosen, word)), self.labels.slots.index(slot)
        weights = self.scorers.words.weights_of(seen.head_features[row])[:, column]
        totals: Counter[str] = Counter()
        for parts, weight in zip(sources(seen.heads, row), weights.tolist(), strict=True):
            clues = {self._clue(attribute, other, word) for attribute, other in parts if other >= 0}
            for clue in sorted(clues - {""}):
                totals[clue] += sign * weight / len(clues - {""})
        return [clue for clue, total in totals.most_common(_MOST_CLUES) if total >= _LEAST_WEIGHT]

    def _clue(self, attribute: str, other: int, word: int) -> str:
        tokens = self.tokens
        if attribute in _MEANINGS:
            # A word that WordNet lacks has its part of speech here.
            is_known = self.reading.words.column(attribute)[word] != hashed(tokens.pos[word])
            return "its meaning" if other == word and is_known else ""
        if attribute not in _SPELLINGS:
            is_stated = attribute != "entity" or tokens.ent_types[word]
            return _TRAITS.get(attribute, "") if other == word and is_stated else ""
        # An article or a comma further off would tell nobody anything.
        if tokens.pos[other] not in _CONTENT and other not in (word, tokens.heads[word]):
            return ""
        side = "itself" if other == word else "before it" if other < word else "after it"
        return f"the word {quoted(spelling(tokens, other))} {side}"

    def _known(self, words: str, slot: Slot) -> Iterator[Sentence]:
        counts = self.scorers.known[self.labels.slots.index(slot)] if self.scorers else {}
        # Values are saved as short hashes, and a count of one is likeliest to be another's.
        if (count := counts.get(value_hash(slot.fold(words)), 0)) > 1:
            yield Sentence(f"The same words filled this slot in {count:,} training documents.")

    def of_category(self, slot: Slot, member: str) -> Iterator[Sentence]:
        if slot.label not in self._categories:
            return
        scores, words, weights = self._categories[slot.label]
        number = list(slot.values).index(member)
        rank = int((scores > scores[number]).sum())
        place = f"number {rank + 1}" if rank else "the likeliest"
        yield Sentence(
            f"By the words of the whole text, it is {place} of the slot's {len(scores)} categories."
        )
        best = np.argsort(-weights[:, number], kind="stable")[:_MOST_CLUES]
        if telling := [quoted(words[row]) for row in best if weights[row, number] > 0]:
            yield Sentence(
                "From the training texts with this category, the pipeline learned to count "
                f"{listed(telling)} in its favour."
            )

    @cached_property
    def _categories(self) -> dict[str, tuple[np.ndarray, list[str], np.ndarray]]:
        """For each slot: its members' scores, the text's words, and what each adds to each."""
        tokens, found, first = self.tokens, {}, 0
        if not (self.scorers and (categoriser := self.scorers.categoriser)):
            return {}
        content = (word for word, pos in enumerate(tokens.pos) if pos in _CONTENT)
        words = list({tokens.lower[word]: spelling(tokens, word) for word in content}.values())
        weights = categoriser.telling([*words, ""])[:-1]
        for slot, scores in categoriser.scores(self.schema, tokens.readable):
            found[slot.label] = scores, words, weights[:, first : first + len(scores)]
            first += len(scores)
        return found


def _merit(entry: Entry) -> float:
    """A pattern with few cases is less telling than its share says."""
    return entry["right"] / (entry.get("of", 0) + 3) if "right" in entry else entry["weight"]
