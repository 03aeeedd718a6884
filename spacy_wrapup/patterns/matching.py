"""Finding patterns in one document."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy_wrapup.patterns.arguments import named_argument
from spacy_wrapup.patterns.bindings import slot_classes
from spacy_wrapup.patterns.classes import Classes
from spacy_wrapup.patterns.keywords import Keywords, pieces_of
from spacy_wrapup.patterns.language import NOUN
from spacy_wrapup.patterns.pattern_file import Entry
from spacy_wrapup.patterns.triples import Occurrence
from spacy_wrapup.text.tokens import Tokens


class Match(NamedTuple):
    entry: Entry
    words: Sequence[int]
    # The verb, the noun that stands for one, or a keyword's last word.
    verb: int
    negated: bool
    subject: int | None = None
    object: int | None = None


class Patterns:
    """A pattern file's entries, ready to be matched."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.active: dict[Any, Entry] = {e.pattern: e for e in entries if not e.rejected}
        self._exceptions = {entry.pattern for entry in entries if entry.excepted}
        self._keywords = Keywords(self.active)
        self._taken = slot_classes(entries)
        heads = (pattern.verb.partition(" ")[0] for pattern in self.active)
        # Only these need to be read as clauses.
        self.nouns = {head.removesuffix(NOUN) for head in heads if head.endswith(NOUN)}

    def find(self, tokens: Tokens, triples: Iterable[Occurrence]) -> list[Match]:
        matches, excepted = list(self._find_keywords(tokens)), set()
        for fillers, subject, verb, object_, negated in triples:
            if not self._exceptions.isdisjoint(fillers.patterns()):
                excepted.add((verb, object_))
            for entry in filter(None, map(self.active.get, fillers.patterns())):
                heads = (word for word in (subject, object_) if word is not None)
                words = [verb, *(w for head in heads for w in tokens.grammar.phrase(tokens, head))]
                matches.append(Match(entry, words, verb, negated, subject, object_))
        matches = [match for match in matches if (match.verb, match.object) not in excepted]
        return sorted(matches, key=lambda m: (min(m.words), max(m.words), str(m.entry.pattern)))

    def stored(self, tokens: Tokens, match: Match, classes: Classes, plain: bool) -> dict[str, Any]:
        """In the form of `stored.MATCHES`. A match reaches from its first argument to its last."""

        def argument(word: int | None, role: str) -> list[int] | None:
            if word is None:
                return None
            wanted = () if plain else self._taken.get(match.entry.slots.get(role, ""), ())
            words, head = named_argument(tokens, word, classes, wanted)
            return [tokens.starts[words[0]], tokens.ends[words[-1]], tokens.starts[head]]

        return {
            "pattern": str(match.entry.pattern),
            "start": tokens.starts[min(match.words)],
            "end": tokens.ends[max(match.words)],
            "negated": match.negated,
            "confidence": match.entry.confidence,
            "verb": tokens.starts[match.verb],
            "subject": argument(match.subject, "subject"),
            "object": argument(match.object, "object"),
        }

    def _find_keywords(self, tokens: Tokens) -> Iterator[Match]:
        for bounds in pairwise(tokens.sentence_bounds) if self._keywords else ():
            for pattern, pieces in self._keywords.find(pieces_of(tokens, range(*bounds))):
                words = [piece.word for piece in pieces]
                negated, _ = tokens.grammar.modality(tokens)
                yield Match(self.active[pattern], words, words[-1], negated[words[-1]])


def chosen_sentences(tokens: Tokens, matches: Iterable[Match]) -> list[dict[str, Any]]:
    """The sentences that tell of the event, whatever their document is about."""
    best: dict[int, float] = {}
    for match in matches:
        sentence = tokens.sentences[match.verb]
        best[sentence] = max(best.get(sentence, 0), match.entry.confidence)
    bounds = tokens.sentence_bounds
    return [
        {"start": tokens.starts[bounds[n]], "end": tokens.ends[bounds[n + 1] - 1], "relevance": own}
        for n, own in sorted(best.items())
    ]
