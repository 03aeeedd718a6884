"""One parsed document, with what concept scorers and written entries need to know of its words."""

from functools import cached_property

from spacy.tokens import Doc

from spacy_wrapup.features.words import Words
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens


class Reading:
    def __init__(self, doc: Doc, tokens: Tokens) -> None:
        self.doc, self.tokens = doc, tokens

    @cached_property
    def patterns(self) -> list[tuple[str, ...]]:
        """The names of each word's extraction patterns, and of the SVO patterns that it fills."""
        names = [
            tuple([p.name for p in found]) if found else ()
            for found in self.tokens.grammar.extraction_patterns(self.tokens)
        ]
        for match in self.doc.user_data.get(stored.MATCHES, ()):
            for role in ("subject", "object"):
                if match[role] and self.tokens.covering(*match[role][:2]):
                    word = self.tokens.at(match[role][2])
                    names[word] = (*{f"svo-{role}": None, **dict.fromkeys(names[word])},)
        return names

    @cached_property
    def words(self) -> Words:
        return Words(self.tokens)

    def phrase_patterns(self, word: int) -> tuple[str, ...]:
        return self.patterns[self.tokens.grammar.phrase_head(self.tokens, word)]

    def node(
        self,
        slot: Slot,
        place: Place,
        head: int,
        confidence: float,
        *,
        value: str | None = None,
        found_by: tuple[str, ...] = (),
        scores: dict[str, float] | None = None,
    ) -> ConceptNode:
        tokens = self.tokens
        place = slot.completed(tokens.text, place)
        negated, hypothetical = tokens.grammar.modality(tokens)
        return ConceptNode(
            slot.record,
            slot.name,
            tokens.text[place[0] : place[1]] if value is None else value,
            *place,
            max(tokens.starts[head], place[0]),
            tuple(dict.fromkeys((*found_by, *self.phrase_patterns(head)))),
            negated[head],
            hypothetical[head],
            confidence,
            scores or {},
        )
