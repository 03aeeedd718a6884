"""One parsed document, with what concept scorers and written entries need to know of its words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from spacy_wrapup.features import topics
from spacy_wrapup.features.attributes import Words
from spacy_wrapup.features.heads import Heads
from spacy_wrapup.lang.en.modality import modality
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens


class Reading:
    def __init__(self, doc: Doc, tokens: Tokens, head_tags: Sequence[str] = ()) -> None:
        self.doc = doc
        self.tokens = tokens
        # The parts of speech that can head a value.
        self.head_tags = head_tags

    @cached_property
    def patterns(self) -> list[tuple[str, ...]]:
        """The names of each word's extraction patterns, and of the SVO patterns that it fills."""
        names = [
            tuple([p.name for p in found]) if found else ()
            for found in extraction_patterns(self.tokens)
        ]
        for match in self.doc.user_data.get(stored.MATCHES, ()):
            for role in ("subject", "object"):
                if match[role]:
                    word = self.tokens.at(match[role][2])
                    names[word] = (*{f"svo-{role}": None, **dict.fromkeys(names[word])},)
        return names

    @cached_property
    def words(self) -> Words:
        return Words(self.tokens)

    @cached_property
    def heads(self) -> Heads:
        chosen = np.flatnonzero(self.words.has("pos", *self.head_tags))
        return Heads(self.words, chosen, self.patterns)

    @cached_property
    def topic_features(self) -> np.ndarray:
        return topics.word_features(self.words)

    def node(
        self,
        slot: Slot,
        span: tuple[int, int],
        head: int,
        confidence: float,
        *,
        value: str | None = None,
        found_by: tuple[str, ...] = (),
        scores: dict[str, float] | None = None,
    ) -> ConceptNode:
        tokens = self.tokens
        negated, hypothetical = modality(tokens)
        return ConceptNode(
            slot.record,
            slot.name,
            tokens.text[span[0] : span[1]] if value is None else value,
            *span,
            head=max(tokens.starts[head], span[0]),
            patterns=tuple(dict.fromkeys((*found_by, *self.patterns[phrase_head(tokens, head)]))),
            negated=negated[head],
            hypothetical=hypothetical[head],
            confidence=confidence,
            scores=scores or {},
        )


def phrase_head(tokens: Tokens, word: int) -> int:
    """The noun that a word modifies, or else the word: "laser" has the patterns of "laser unit"."""
    top = word
    for _ in range(4):
        if tokens.deps[top] not in ("compound", "amod", "nmod", "nummod", "conj", "npadvmod"):
            break
        is_modifier, top = tokens.deps[top] != "conj", tokens.heads[top]
        if is_modifier:
            word = top
    return word
