"""Why something was never a candidate, so that the discourse stages have nothing to say of it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from spacy.glossary import GLOSSARY

from spacy_wrapup.components.concepts import ConceptFinder
from spacy_wrapup.discourse.sentences.answers import answers
from spacy_wrapup.discourse.sentences.clues import Clues
from spacy_wrapup.discourse.sentences.phrasing import beside, quoted, spelling
from spacy_wrapup.discourse.sentences.roles import standing
from spacy_wrapup.discourse.wording import scorer_in_words
from spacy_wrapup.mentions.labels import head_of
from spacy_wrapup.mentions.scorers import Chances
from spacy_wrapup.model import stored
from spacy_wrapup.model.candidates import Discourse
from spacy_wrapup.model.decisions import Explanation, Sentence, Step, Story
from spacy_wrapup.model.names import find_name, some
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.slots import Slot

NO_LINK = "No such link was weighed: the records stand too far apart, or are too unlikely a pair."
_NOT_READ = (
    "These words lie in a passage that was not read, as the first pass found it unlikely to hold "
    "a value. `wrapup extract --no-first-pass` reads them all."
)


class Overlooked:
    def __init__(self, finder: ConceptFinder | None, clues: Clues, discourse: Discourse) -> None:
        self.finder, self.clues, self.discourse = finder, clues, discourse
        self.doc, self.tokens = clues.reading.doc, clues.tokens

    @cached_property
    def _scores(self) -> Chances | None:
        return self.finder.read(self.doc, self.tokens)[1] if self.finder else None

    def words(self, value: str, places: list[Place], slots: Sequence[Slot]) -> list[Explanation]:
        """Why the words became no candidate: for each open slot, the likeliest first."""
        covered = [words for place in places if (words := self.tokens.covering(*place))]
        if covered and slots:
            found = [self._in_slot(slot, value, covered) for slot in slots]
            return sorted(found, key=lambda each: -each.score)
        if covered:
            reason = "These words gave no member of a class, and no slot takes other words."
        elif not places:
            reason = "These words are not in the text."
        elif stored.PASSAGES in self.doc.user_data:
            reason = _NOT_READ
        else:
            reason = "These words lie in markup or a note, which is hidden from the parser."
        return [refusal(slots[0] if len(slots) == 1 else None, value, reason, spans=places)]

    def likeliest_word(self, slot: Slot) -> Explanation:
        """For an open slot with no candidate at all."""
        scores, column = self._scores, self.clues.labels.slots.index(slot)
        if scores is None or not len(scores.heads):
            return self.slot(slot)
        word = int(scores.seen.heads.chosen[scores.heads[:, column].argmax()])
        return self._in_slot(slot, spelling(self.tokens, word), [range(word, word + 1)])

    def slot(self, slot: Slot) -> Explanation:
        if slot.to:
            ends = f"{slot.record} and {' or '.join(slot.to)}"
            return refusal(slot, "", f"No pair of {ends} records was weighed for this link.")
        if node := next((n for n in self.discourse.nodes if n.label == slot.label), None):
            return self._untaken(slot, node)
        return refusal(
            slot, "", *self._unanswered(slot, "no answer"), "Nothing was found for this slot."
        )

    def closed_value(self, slot: Slot, value: str, places: list[Place]) -> Explanation:
        if (member := find_name(value, slot.values)) is None:
            reason = f"It is not one of the slot's values ({some(slot.values)})."
            return refusal(slot, value, reason, spans=places)
        for node in self.discourse.nodes:
            if (node.label, node.value) == (slot.label, member):
                return self._untaken(slot, node)
        reasons: list[Sentence | str] = [*self.clues.of_category(slot, member)]
        if keywords := slot.values[member]:
            reasons.append(f"None of its keywords ({some(keywords)}) gave a candidate.")
        if self.clues.scorers and (slot, member) in self.clues.labels.cues:
            reasons.append("No sentence is enough like those of training texts with this value.")
        reasons.append(f"It was not weighed for any {slot.record} record.")
        return refusal(slot, member, *reasons, spans=places)

    def _untaken(self, slot: Slot, node: ConceptNode) -> Explanation:
        """For a node that the stages dropped without a decision."""
        if not slot.admits(node.value, self.discourse.date):
            reason = f"It is not such a {slot.kind} as the training keys hold in this slot."
        elif self.discourse.schema.records[slot.record].per_document:
            reason = "Another mention with the same value comes first, and stands for it."
        else:
            reason = f"It makes no {slot.record} record by itself, and none took it up."
        found = *answers(self.tokens, slot, [node]), *self.clues.of_node(node)
        return refusal(
            slot,
            node.value,
            *found,
            reason,
            score=node.confidence,
            spans=node.evidence or [node.place],
            patterns=node.patterns,
        )

    def _in_slot(self, slot: Slot, value: str, covered: list[range]) -> Explanation:
        tokens, scores, scorers = self.tokens, self._scores, self.clues.scorers
        for node in self.discourse.nodes:
            if node.label == slot.label and any(tokens.at(node.head) in own for own in covered):
                return self._untaken(slot, node)
        words, score, figures = covered[0], 0.0, []
        head, column = head_of(tokens, words), self.clues.labels.slots.index(slot)
        chosen = scores.seen.heads.chosen.tolist() if scores else ()
        rows = {word: row for row, word in enumerate(chosen)}
        scored = [(rows[word], word, place) for place in covered for word in place if word in rows]
        is_forbidden = any(e.get("never") and e["slot"] == slot.label for e in self.clues.entries)
        or_never = ', or an entry says "never" for them' * is_forbidden
        reasons: list[Sentence | str] = [*self._unanswered(slot, "no answer with these words")]
        if scores is None or scorers is None:
            if patterns := self.clues.reading.phrase_patterns(head):
                reasons.append(f"It {standing(tokens, head, patterns[0])}.")
            reasons.append(f"No entry of the dictionary takes these words{or_never}.")
        elif np.isinf(floor := float(scorers.floors[column])):
            reasons.append("Training found no value of this slot in its texts to learn from.")
        elif not scored:
            kind = GLOSSARY.get(tokens.pos[head], "word")
            reasons.append(
                f"{quoted(spelling(tokens, head))} is tagged as {kind}, and values in the training "
                "texts are hardly ever headed by such a word."
            )
        else:
            row, head, words = max(scored, key=lambda each: scores.heads[each[0], column])
            score = float(scores.heads[row, column])
            figures = [
                scorer_in_words(n, by.item(row, column)) for n, by in scores.by_scorer.items()
            ]
            reasons += self.clues.of_word(head, slot, against=score < floor)
            best = f"Its best word, {quoted(spelling(tokens, head))}, scores"
            if score < floor:
                figure, bar = beside(score, floor)
                reasons.append(f"{best} {figure}, below the {bar} that a candidate needs.")
            else:
                doubt = "it is too unsure where the value starts and ends"
                reasons.append(f"{best} enough for a candidate, but {doubt}{or_never}.")
        return refusal(
            slot,
            value,
            *reasons,
            score=score,
            spans=[(tokens.starts[words[0]], tokens.ends[words[-1]])],
            patterns=self.clues.reading.phrase_patterns(head),
            figures=figures,
        )

    def _unanswered(self, slot: Slot, words: str) -> list[str]:
        """A pipeline that the reader taught keeps the questions, but no longer puts them."""
        is_asked = not self.clues.scorers or any(node.replies for node in self.discourse.nodes)
        return [f'The question "{slot.ask}" gave {words}.'] if slot.ask and is_asked else []


def refusal(
    slot: Slot | None,
    value: str,
    *reasons: Sentence | str,
    score: float = 0.0,
    spans: Sequence[Place] = (),
    patterns: tuple[str, ...] = (),
    figures: Sequence[str] = (),
) -> Explanation:
    label, stage = slot.label if slot else "", "link" if slot and slot.to else "concepts"
    sentences = tuple(Sentence(each) if isinstance(each, str) else each for each in reasons)
    question = f"Could {repr(value) if value else 'anything'} fill {label or 'a slot'}?"
    story = Story(sentences, (Step(stage, question, False, score, (sentences[-1].text, *figures)),))
    return Explanation(label, value, None, None, tuple(spans), patterns, score, lambda: story)
