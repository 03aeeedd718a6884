"""Finding patterns in one document, and what that makes of its relevance."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy_wrapup.patterns.language import Pattern
from spacy_wrapup.patterns.triples import Occurrence, meant
from spacy_wrapup.text.tokens import Tokens

# Few relevant documents have no match at all. Tuned with the constants of `topic`.
_ODDS_AGAINST_NO_MATCH = 3


def find_matches(
    tokens: Tokens, triples: Iterable[Occurrence], confidences: Mapping[Any, float]
) -> list[dict[str, Any]]:
    """In the form of `stored.MATCHES`. A match reaches from its first argument to its last."""
    matches, phrase = [], tokens.grammar.phrase
    for triple in triples:
        for pattern in filter(confidences.__contains__, triple.fillers.patterns()):
            arguments = [word for word in (triple.subject, triple.object) if word is not None]
            words = [triple.verb, *(word for head in arguments for word in phrase(tokens, head))]
            matches.append(
                {
                    "pattern": str(Pattern(*pattern)),
                    "start": tokens.starts[min(words)],
                    "end": tokens.ends[max(words)],
                    "negated": triple.negated,
                    "confidence": confidences[pattern],
                    "verb": tokens.starts[triple.verb],
                    "subject": _argument(tokens, triple.subject),
                    "object": _argument(tokens, triple.object),
                }
            )
    return sorted(matches, key=lambda match: (match["start"], match["end"], match["pattern"]))


def document_relevance(by_words: float | None, best_match: float | None) -> float:
    """At least a half where a seed matches, or any pattern if there is no model of the words."""
    if by_words is None:
        return 0.0 if best_match is None else (1 + best_match) / 2
    if best_match is None:
        return by_words / (by_words + _ODDS_AGAINST_NO_MATCH * (1 - by_words))
    return (1 + by_words) / 2 if best_match >= 1 else by_words


def _argument(tokens: Tokens, word: int | None) -> list[int] | None:
    if word is None:
        return None
    head = tokens.grammar.name_for(tokens, meant(tokens, word))
    words = tokens.grammar.phrase(tokens, head)
    return [tokens.starts[words[0]], tokens.ends[words[-1]], tokens.starts[head]]
