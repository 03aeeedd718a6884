"""Putting a schema's questions to the passages of one document that are likeliest to answer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from spacy_wrapup.features.texts import stems
from spacy_wrapup.learners.encoder.reader import Cache, Reader
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.text.tokens import Tokens

# A question goes to this many more passages at a time, until they add no answer to those it has.
_AT_ONCE = 3
# The logit of a word in a passage that was not read.
UNREAD = -30.0


class Interview:
    """The reader over one document. Questions that name no other slot are put at once."""

    def __init__(
        self, reader: Reader, schema: Schema, tokens: Tokens, cache: Cache | None, in_full: bool
    ) -> None:
        """`in_full` also reads the passages that no question goes to, for their states."""
        self.reader, self.schema, self.tokens, self._cache = reader, schema, tokens, cache
        self.stand_ins = _stand_ins(tokens)
        self._words = list(_as_read(tokens, self.stand_ins))
        self.windows = reader.windows(self._words, tokens.sentence_bounds)
        self._states: dict[range, list[tuple[int, np.ndarray]]] = defaultdict(list)
        plain = {s.label: s.ask for s in schema.slots() if s.ask and not s.asks_about}
        # By slot: each word's logits as the start and as the end of the answer.
        self.logits = {label: self._unread() for label in plain}
        waiting = {label: self._likeliest_first(question) for label, question in plain.items()}
        while waiting:
            asked = {label: own[:_AT_ONCE] for label, own in waiting.items()}
            for window in self.windows:
                if labels := [label for label in asked if window in asked[label]]:
                    passes = self._read(window, [plain[label] for label in labels])
                    self._states[window].append((len(labels), passes[1]))
                    for label, logits in zip(labels, passes[0], strict=True):
                        self.logits[label][window] = logits
            waiting = {
                label: own[_AT_ONCE:]
                for label, own in waiting.items()
                if own[_AT_ONCE:] and self._reads_on(label, asked[label])
            }
        for window in self.windows if in_full else ():
            if window not in self._states:
                self._states[window].append((1, self._read(window, ())[1]))

    def follow_up(self, questions: Sequence[str], window: range) -> list[np.ndarray]:
        """The logits for questions about values in this passage."""
        found = [self._unread() for _ in questions]
        for logits, own in zip(found, self._read(window, questions)[0], strict=True):
            logits[window] = own
        return found

    def states(self) -> np.ndarray:
        """Each word's mean state, in a document that was read in full."""
        means = (
            sum(count * states.astype(np.float32) for count, states in passes)
            / sum(count for count, _ in passes)
            for passes in map(self._states.__getitem__, self.windows)
        )
        return np.vstack(list(means), dtype=np.float16)

    def _read(self, window: range, questions: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        return self.reader.read(self._words[window.start : window.stop], questions, self._cache)

    def _unread(self) -> np.ndarray:
        return np.full((len(self.tokens), 2), UNREAD, dtype=np.float32)

    def _reads_on(self, label: str, latest: list[range]) -> bool:
        logits = self.logits[label]
        answered = {window for window in self.windows if logits[window].max(axis=0).sum() > 0}
        return not answered or not answered.isdisjoint(latest)

    @cached_property
    def _stems(self) -> list[set[str]]:
        return [set(stems("".join(self._words[w.start : w.stop]))) for w in self.windows]

    def _likeliest_first(self, question: str) -> list[range]:
        """The opening, then those with the question's rarest words."""
        if len(self.windows) <= _AT_ONCE:
            return self.windows
        has = np.array([[stem in own for stem in stems(question)] for own in self._stems])
        likeness = has @ np.log((len(has) + 1) / (has.sum(axis=0) + 0.5))
        likeness[0] = np.inf
        return [self.windows[number] for number in np.argsort(-likeness, kind="stable")]


def _stand_ins(tokens: Tokens) -> dict[int, range]:
    """The phrase that each subject or object pronoun stands for."""
    grammar = tokens.grammar
    return {
        pronoun: grammar.phrase(tokens, noun)
        for pronoun, noun in grammar.antecedents(tokens).items()
        if tokens.deps[pronoun] in (*grammar.SUBJECTS, *grammar.OBJECTS)
    }


def _as_read(tokens: Tokens, meant: dict[int, range]) -> Iterator[str]:
    """The reader follows a name better than a pronoun."""
    for number, word in enumerate(tokens.words):
        if phrase := meant.get(number):
            word = " ".join(
                tokens.readable[tokens.starts[phrase[0]] : tokens.ends[phrase[-1]]].split()
            )
        yield " " * (number > 0 and tokens.starts[number] > tokens.ends[number - 1]) + word
