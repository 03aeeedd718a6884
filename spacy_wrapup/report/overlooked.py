"""Why something was never a candidate, so that the discourse stages have nothing to say of it."""

from collections.abc import Sequence
from functools import cached_property

from spacy.glossary import GLOSSARY
from spacy.tokens import Doc

from spacy_wrapup.components.concepts import ConceptFinder, concept_nodes
from spacy_wrapup.discourse.wording import scorer_in_words
from spacy_wrapup.features.scene import cue_name
from spacy_wrapup.mentions.labels import head_of
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.mentions.scorers import Chances
from spacy_wrapup.model import stored
from spacy_wrapup.model.decisions import Explanation, Step
from spacy_wrapup.model.names import find_name, some
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

_NOT_IN_TEXT = "these words are not in the text"
_NOT_READ = (
    "these words lie in a passage that was not read, as the first pass found it unlikely to hold "
    "a value. `wrapup extract --no-first-pass` reads them all"
)


class Overlooked:
    def __init__(self, finder: ConceptFinder | None, doc: Doc) -> None:
        self.finder, self.doc = finder, doc

    @cached_property
    def _read(self) -> tuple[Reading, Chances | None]:
        parse = self.doc, Tokens(self.doc, chosen=True)
        return self.finder.read(*parse) if self.finder else (Reading(*parse), None)

    def words(self, value: str, places: list[Place], slots: Sequence[Slot]) -> list[Explanation]:
        """Why the words became no concept node: for each open slot, the likeliest first."""
        tokens = self._read[0].tokens
        covered = [words for place in places if (words := tokens.covering(*place))]
        if not covered or not slots:
            is_unread = places and stored.PASSAGES in self.doc.user_data
            reason = _NOT_READ if is_unread else _NOT_IN_TEXT
            reason = "these words are no keyword of the schema" if covered else reason
            label = slots[0].label if len(slots) == 1 else ""
            return [_refusal(label, value, reason, spans=places)]
        found = [self._in_slot(slot, value, covered) for slot in slots]
        return sorted(found, key=lambda each: -each.steps[0].score)

    def likeliest_word(self, slot: Slot) -> Explanation:
        """For an open slot with no candidate at all."""
        reading, scores = self._read
        if scores is None or not len(scores.heads):
            return self.slot(slot)
        word = int(scores.seen.heads.chosen[scores.heads[:, self._column(slot.label)].argmax()])
        return self._in_slot(slot, reading.tokens.words[word], [range(word, word + 1)])

    def slot(self, slot: Slot) -> Explanation:
        if slot.to:
            ends = f"{slot.record} and {' or '.join(slot.to)}"
            reason = f"the text gave no pair of {ends} records near enough to be weighed"
        else:
            reason = "no keyword, cue or entry of the dictionary found anything for it"
        step = Step("link" if slot.to else "concepts", "Is there a candidate?", False, 0, (reason,))
        return Explanation(slot.label, "", None, None, (), (), (step,))

    def closed_value(self, slot: Slot, value: str, places: list[Place]) -> Explanation:
        member, scores, score = find_name(value, slot.values), self._read[1], 0.0
        if member is None:
            reason = f"it is not one of the slot's values ({some(slot.values)}) or their keywords"
        elif keywords := slot.values[member]:
            reason = f"none of its keywords ({some(keywords)}) gave a candidate in this text"
        elif scores and (column := self._column(cue_name(slot, member))) is not None:
            score = float(max(scores.document[column], scores.sentences[:, column].max()))
            reason = "no sentence resembles those of the training texts with this value"
        else:
            reason = f"it has no keywords, and no {slot.record} record was weighed for it"
        return _refusal(slot.label, member or value, reason, score=score, spans=places)

    def _column(self, name: str) -> int | None:
        assert self.finder and self.finder.labels_of_schema
        names = self.finder.labels_of_schema.names
        return names.index(name) if name in names else None

    def _in_slot(self, slot: Slot, value: str, covered: list[range]) -> Explanation:
        reading, scores = self._read
        tokens, score, words = reading.tokens, 0.0, covered[0]
        head = head_of(tokens, words)
        chosen = scores.seen.heads.chosen.tolist() if scores else ()
        rows = {word: row for row, word in enumerate(chosen)}
        scored = [(rows[word], word, place) for place in covered for word in place if word in rows]
        if scores is None:
            reasons = ["no entry of the dictionary takes these words"]
        elif not scored:
            kind = GLOSSARY.get(tokens.pos[head], "word")
            reasons = [
                f"{tokens.words[head]!r} is tagged as {kind}, and values in the training texts "
                "are hardly ever headed by such a word"
            ]
        else:
            assert self.finder and self.finder.scorers
            column = self._column(slot.label)
            assert column is not None
            row, head, words = max(scored, key=lambda each: scores.heads[each[0], column])
            score, floor = float(scores.heads[row, column]), self.finder.scorers.floors[column]
            verdict = "below" if score < floor else "which reaches"
            reasons = [
                f"its best word, {tokens.words[head]!r}, scores {score:.4f}, {verdict} the "
                f"{floor:.4f} that a candidate needs",
                *(
                    scorer_in_words(name, by.item(row, column))
                    for name, by in scores.by_scorer.items()
                ),
            ]
            if score >= floor:
                reasons.insert(1, self._why_dropped(slot, tokens.starts[head]))
        return _refusal(
            slot.label,
            value,
            *reasons,
            score=score,
            spans=[(tokens.starts[words[0]], tokens.ends[words[-1]])],
            patterns=reading.phrase_patterns(head),
        )

    def _why_dropped(self, slot: Slot, offset: int) -> str:
        nodes = concept_nodes(self.doc)
        if any(n.label == slot.label and n.place[0] <= offset < n.place[1] for n in nodes):
            return f"no {slot.record} record stands near enough to take it"
        return 'an entry of the dictionary says "never" for it'


def _refusal(
    label: str,
    value: str,
    *reasons: str,
    score: float = 0.0,
    spans: Sequence[Place] = (),
    patterns: tuple[str, ...] = (),
) -> Explanation:
    question = f"Could {value!r} fill {label or 'a slot'}?"
    step = Step("concepts", question, False, score, reasons)
    return Explanation(label, value, None, None, tuple(spans), patterns, (step,))
