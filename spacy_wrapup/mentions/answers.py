"""From the reader's logits to the words that answer a question, and their chances."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from scipy.special import expit, softmax

from spacy_wrapup.features.texts import words_of
from spacy_wrapup.mentions.asking import UNREAD, Interview
from spacy_wrapup.mentions.labels import head_of
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.text.tokens import Tokens

# So many starts and ends are weighed in each passage, for answers of up to so many words.
_EDGES, _LONGEST = 10, 25
# The reader was taught that a question in other words than the text's has no answer, so its lead
# over "no answer" is shifted and flattened. It is also too sure of its choice among answers.
_SHIFT, _FLATTENING, _SOFTENING = 4.0, 3.0, 1.5
# In logits: cells are short, and texts tend to give their main facts first.
_PER_WORD, _LATER, _LATER_PASSAGE = 0.4, 4.0, 4.0
_LEAST_CHANCE = 0.02
# The entity recogniser misses some places and dates, so an answer with none keeps this much.
_UNFITTING = 0.3
_NEVER_AT_AN_EDGE = frozenset(("PUNCT", "DET", "ADP", "CCONJ", "SCONJ", "PART", "SPACE"))
_BRACKETS = {"(": ")", "[": "]"}


def answers(
    interview: Interview, logits: np.ndarray, slot: Slot, several: bool
) -> dict[range, float]:
    """With `several`, each member of a list is an answer."""
    tokens, chances = interview.tokens, defaultdict[range, float](float)
    wanted = None if slot.has_normal_form else tokens.grammar.asks_for(slot.ask) or slot.asks_for
    for span, share in (own for w in interview.windows for own in _shares(tokens, logits, w)):
        for part in _members(tokens, span, slot) if several else [span]:
            words = _trimmed(tokens, part, slot)
            if len(words) == 1:
                words = interview.stand_ins.get(words[0], words)
            fitting = _fitting(tokens, words, wanted) if words and wanted else words
            chances[fitting or words] += share * (1 if fitting else _UNFITTING)
    return {
        words: min(chance, 1.0)
        for words, chance in chances.items()
        if words and chance >= _LEAST_CHANCE
    }


def _shares(tokens: Tokens, logits: np.ndarray, window: range) -> list[tuple[range, float]]:
    """A passage's likeliest spans, which share the chance that it has an answer."""
    if not (spans := list(_spans(tokens, logits, window))):
        return []
    leads = np.array([logits[span[0], 0] + logits[span[-1], 1] for span in spans])
    leads -= _PER_WORD * np.array(list(map(len, spans)))
    answered = expit((leads.max() + _SHIFT - _LATER_PASSAGE * bool(window.start)) / _FLATTENING)
    sentences = np.array([tokens.sentences[span[0]] for span in spans])
    shares = answered * softmax((leads - _LATER * np.log1p(sentences)) / _SOFTENING)
    pairs = zip(spans, shares.tolist(), strict=True)
    return [(span, share) for span, share in pairs if share >= _LEAST_CHANCE / 4]


def _fitting(tokens: Tokens, words: range, wanted: str) -> range | None:
    """The part of an answer that is of the kind that was asked for."""
    if wanted == "descriptions":
        return None if tokens.pos[head_of(tokens, words)] == "PROPN" else words
    if wanted == "names":
        return words if tokens.grammar.name_at(tokens, head_of(tokens, words), words) else None
    if wanted == "amounts":
        return words if any(tokens.pos[word] == "NUM" for word in words) else None
    own = [w for w in words if tokens.grammar.CIRCUMSTANCES.get(tokens.ent_types[w]) == wanted]
    return range(own[0], own[-1] + 1) if own else None


def _spans(tokens: Tokens, logits: np.ndarray, window: range) -> Iterator[range]:
    starts, ends = window.start + np.argsort(-logits[window], axis=0, kind="stable")[:_EDGES].T
    for first, last in product(starts.tolist(), ends.tolist()):
        is_read = logits[first, 0] > UNREAD
        is_in_sentence = tokens.sentences[first] == tokens.sentences[last]
        if is_read and is_in_sentence and 0 <= last - first < _LONGEST:
            yield range(first, last + 1)


def _members(tokens: Tokens, span: range, slot: Slot) -> list[range]:
    """The parts of "A, B and C", or else the whole."""
    # Read off the words, as a parser loses its way in lists.
    cuts = [w for w in span if tokens.pos[w] == "CCONJ" or tokens.words[w] == ","]
    parts = _parts(tokens, span, cuts, slot)
    if not any(tokens.pos[word] == "CCONJ" and not tokens.ent_types[word] for word in cuts):
        return [span]
    heads = [head_of(tokens, part) for part in parts]
    names = [part for part, head in zip(parts, heads, strict=True) if tokens.pos[head] == "PROPN"]
    if len(names) > 1:
        return names
    # In "oil and gas pipes", the last head governs the first.
    are_listed = all(tokens.pos[head] in ("NOUN", "PROPN") for head in heads) and all(
        tokens.deps[head] == "conj" for head in heads[1:]
    )
    return parts if are_listed else [span]


def _parts(tokens: Tokens, span: range, cuts: list[int], slot: Slot) -> list[range]:
    """Cut at these words, but for those within a name."""
    cuts = [
        word
        for word in cuts
        if word in span[:-1] and not tokens.ent_types[word]
        if tokens.lower[word + 1].strip(".") not in slot.notation.LEGAL_FORMS
    ]
    pieces = (range(a + 1, b) for a, b in pairwise([span.start - 1, *cuts, span.stop]))
    return [part for piece in pieces if (part := _without_edges(tokens, piece))]


def _trimmed(tokens: Tokens, span: range, slot: Slot) -> range:
    """People note a thing without the words that lead to it, or that say more of it."""
    span = _without_edges(tokens, span)
    if not span or slot.is_closed:
        return span
    offset = tokens.starts[span[0]]
    if not (place := slot.within(tokens.text[offset : tokens.ends[span[-1]]])):
        return range(0)
    if slot.has_normal_form:
        return tokens.covering(offset + place[0], offset + place[1])
    # An answer need not repeat its question: "the city of Tarn", "the steel trade".
    asked = words_of(slot.ask)
    if len(span) > 2 and tokens.lower[span[0]] in asked and tokens.pos[span[1]] == "ADP":
        span = _without_edges(tokens, span[2:]) or span
    if len(span) > 1 and tokens.words[span[-1]] in asked:
        span = _without_edges(tokens, span[:-1]) or span
    head = head_of(tokens, span)
    # A place goes with its region, as in "Austin, Texas".
    is_place = tokens.ent_types[head] in tokens.grammar.CIRCUMSTANCES
    if not is_place and (name := tokens.grammar.name_at(tokens, head, span)):
        # Two names taken for one would make them one referent.
        parts = _parts(
            tokens, name.extent, [w for w in name.extent if tokens.words[w] == ","], slot
        )
        return next((part for part in parts if head in part), parts[0] if parts else span)
    for word in range(head + 1, span.stop - 1):
        if tokens.words[word] == "," and tokens.pos[word + 1] != "PROPN":
            return _without_edges(tokens, range(span.start, word))
    return span


def _without_edges(tokens: Tokens, span: range) -> range:
    start, stop = span.start, span.stop
    while start < stop and tokens.pos[start] in _NEVER_AT_AN_EDGE:
        start += 1
    closing = {_BRACKETS.get(word) for word in tokens.words[start:stop]}
    while start < stop and tokens.pos[stop - 1] in _NEVER_AT_AN_EDGE:
        if tokens.words[stop - 1] in closing:
            break
        stop -= 1
    for word in range(start + 1, stop):
        if (closer := _BRACKETS.get(tokens.words[word])) and closer not in tokens.words[word:stop]:
            return range(start, word)
    return range(start, stop)
