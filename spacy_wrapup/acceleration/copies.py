"""The cleaned copy of a Doc that the base components read, and the way back for what they find.

A word of the Doc is a token of the copy. The Doc's other tokens, white space and what cleaning
hid, are its gaps.
"""

import re
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import partial
from itertools import pairwise
from operator import is_
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup, Token

from spacy_wrapup.acceleration.columns import lend_words, read_words, write_tokenizers, write_words
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.stored import EXCERPTS, PASSAGES, RESTORED_TEXT
from spacy_wrapup.text import readable as reading
from spacy_wrapup.text.cleaning import clean, stretches
from spacy_wrapup.text.passages import only

_WHOLE_DOC = ("cats", "sentiment", "user_hooks", "user_span_hooks", "user_token_hooks", "_context")
_GAP = re.compile(r"(\S+)( ?)|(\s+)")
# A longer gap is text that is not read, and is not worth a token for each of its words.
_LONGEST_GAP = 200
# spaCy's tokenizer takes quadratic time between two spaces. Few addresses are longer than this.
_LONGEST_TOKEN = re.compile(r"[^ 。，、]{300}(?=[^ ])")


def tokenize(text: str, readable: str, tokenizer: Callable[[str], Doc]) -> Doc:
    """A Doc of the user's text, cut into tokens where the readable text is."""
    spaced = _LONGEST_TOKEN.sub(r"\g<0> ", " ".join(stretches(readable)))
    doc = cleaned = tokenizer(spaced)
    if reading.characters(cleaned) != len(spaced):
        return tokenizer(text)  # It rewrites its text, so no offset can be trusted.
    if spaced != text:
        # Both have the same seen characters in the same order.
        words, seen = reading.word_places(cleaned, spaced), reading.seen_offsets(readable)
        first, last = np.searchsorted(reading.seen_offsets(spaced), [words.starts, words.ends - 1])
        strings, spaces, places = _cut(text, seen[first], seen[last] + 1)
        doc = Doc(cleaned.vocab, words=strings, spaces=spaces, user_data=cleaned.user_data)
        write_tokenizers(doc, places, read_words(cleaned, words.tokens))
    doc.user_data[RESTORED_TEXT] = readable
    return doc


def _cut(text: str, starts: np.ndarray, ends: np.ndarray) -> tuple[list, list, reading.Places]:
    """The text's tokens and spaces as spaCy has them, given the places of its words."""
    strings: list[str] = []
    spaces: list[bool] = []
    tokens, done = [], 0
    for start, end in zip([*starts.tolist(), len(text)], [*ends.tolist(), len(text)], strict=True):
        if done < start and strings and text[done] == " ":
            spaces[-1], done = True, done + 1
        if start - done > _LONGEST_GAP:
            strings.append(text[done:start])
            spaces.append(False)
        elif done < start:
            for hidden, space, blank in _GAP.findall(text, done, start):
                strings.append(hidden or blank)
                spaces.append(bool(space))
        tokens.append(len(strings))
        strings.append(text[start:end])
        spaces.append(False)
        done = end
    return strings[:-1], spaces[:-1], reading.Places(np.array(tokens[:-1], int), starts, ends)


def readable_text(doc: Doc) -> str:
    return reading.stored_readable(doc) or clean(doc.text, doc.lang_ or "en")


class CleanedCopy:
    """`doc` has the original's words as the parser is to read them, and all its annotations."""

    def __init__(self, original: Doc) -> None:
        self.original = self.doc = original
        original.user_data[RESTORED_TEXT] = readable_text(original)
        readable = only(original.user_data[RESTORED_TEXT], original.user_data.get(EXCERPTS))
        self._places = tokens, starts, ends = reading.word_places(original, readable)
        if not len(tokens):
            return
        _open_sentences(original, readable)
        words = reading.spelt(readable, starts.tolist(), ends.tolist())
        spaces = reading.code_points(readable + reading.ATTACH)[ends] != ord(reading.ATTACH)
        spaces[:-1] &= ends[:-1] < starts[1:]
        spaces[-1] = False
        copy = Doc(original.vocab, words=words, spaces=spaces.tolist())
        if np.array_equal(original.to_array(["ORTH", "SPACY"]), copy.to_array(["ORTH", "SPACY"])):
            return
        self.doc, self._own_places = copy, _token_places(copy)
        self._given = lend_words(original, tokens, copy)
        # What was lent to the copy must come back as it was, even if it lies partly in a gap.
        self._lent: dict[Any, Any] = {}
        inward = _offset_map(self._places, self._own_places)
        for name, group in original.spans.items():
            copy.spans[name] = _moved(group, original, copy, inward, {})
            self._lent |= zip(copy.spans[name], group, strict=True)  # type: ignore[arg-type]
        outward = _offset_map(self._own_places, self._places)
        for key, value in original.user_data.items():
            if key != RESTORED_TEXT and _moved_key(_moved_key(key, inward), outward) == key:
                copy.user_data[_moved_key(key, inward)] = value
        for name in _WHOLE_DOC:
            setattr(copy, name, getattr(original, name))
        if len(original.tensor) == len(original):
            copy.tensor = original.tensor[tokens]

    def write_back(self, parsed: Doc) -> Doc:
        """The original, with what the base made of the copy. `parsed` is what the base returned."""
        original, places = self.original, self._places
        if self.doc is original:
            return parsed
        if reading.characters(parsed) != self._own_places.ends[-1]:
            raise WrapupError("A component changed the text. Put it before wrapup_clean.")
        outward = _offset_map(self._own_places, places)
        found, given = _token_places(parsed), self._given
        if not np.array_equal(found.starts, self._own_places.starts):
            places = _retokenize(original, found, outward)
            given = read_words(original, places.tokens)
        write_words(original, places, given, read_words(parsed, found.tokens))
        if len(parsed.tensor) == len(parsed):
            owners = np.searchsorted(places.tokens, np.arange(len(original)), side="right") - 1
            original.tensor = parsed.tensor[owners.clip(0)]
        move = partial(_moved, source=parsed, target=original, offset=outward, known=self._lent)
        original.spans.update({name: move(group) for name, group in parsed.spans.items()})
        for key, value in parsed.user_data.items():
            original.user_data[_moved_key(key, outward)] = move(value)
        for name in _WHOLE_DOC:
            setattr(original, name, getattr(parsed, name))
        return original


def _open_sentences(doc: Doc, readable: str) -> None:
    """Begin a sentence at each break and at a passage's edges, unless the caller has set it."""
    breaks = np.flatnonzero(reading.code_points(readable) == ord(reading.BREAK))
    breaks = np.append(breaks, doc.user_data.get(PASSAGES, []))
    offsets, is_space, opens = doc.to_array(["IDX", "IS_SPACE", "SENT_START"]).T
    visible = np.flatnonzero(is_space == 0)
    following = np.searchsorted(offsets[visible].astype(np.int64), breaks)
    firsts = visible[following[(following > 0) & (following < len(visible))]]
    opens[firsts[opens[firsts] == 0]] = 1
    doc.from_array(["SENT_START"], opens)  # type: ignore[arg-type]


def _token_places(doc: Doc) -> reading.Places:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    return reading.Places(np.arange(len(doc)), starts, starts + lengths)


def _offset_map(source: reading.Places, target: reading.Places) -> Callable[[int], int]:
    """Exact for the first and last character of a word, and in proportion between those."""
    xs, ys = (np.ravel([p.starts, p.ends - 1.0], order="F") for p in (source, target))
    # A word of one character may be spelt with two, and then is known by its start.
    ys[1::2] = np.where(xs[1::2] == xs[::2], ys[::2], ys[1::2])
    return lambda offset: int(np.interp(offset, xs, ys))


def _retokenize(doc: Doc, found: reading.Places, offset: Callable[[int], int]) -> reading.Places:
    """Split and merge the Doc's tokens as a component did the copy's."""
    starts = np.array([offset(start) for start in found.starts])
    ends = np.array([offset(end - 1) + 1 for end in found.ends])
    cuts = np.union1d(starts, ends)
    with doc.retokenize() as retokenizer:
        for token in doc:
            first, stop = np.searchsorted(cuts, [token.idx + 1, token.idx + len(token)])
            if first < stop:
                pieces = pairwise([0, *(cuts[first:stop] - token.idx), len(token)])
                strings = [token.text[start:end] for start, end in pieces]
                retokenizer.split(token, strings, [(token, 0)] * len(strings))
    with doc.retokenize() as retokenizer:
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            if (span := doc.char_span(start, end)) and len(span) > 1:
                retokenizer.merge(span)
    return reading.Places(np.searchsorted(_token_places(doc).starts, starts), starts, ends)


def _moved_key(key: Any, offset: Callable[[int], int]) -> Any:
    """spaCy keeps the values of `._` attributes under ("._.", name, start, end, ...)."""
    if not (isinstance(key, tuple) and key[:1] == ("._.",) and key[2] is not None):
        return key
    return (*key[:2], offset(key[2]), key[3] and offset(key[3] - 1) + 1, *key[4:])


def _moved(value: Any, source: Doc, target: Doc, offset: Callable[[int], int], known: dict) -> Any:
    """The value with the target in place of the source, at any depth. Others stay as they are."""
    move = partial(_moved, source=source, target=target, offset=offset, known=known)
    if isinstance(value, Span) and value.doc is source:
        if value in known:
            return known[value]
        start = offset(value.start_char)
        end = max(offset(value.end_char - 1), start) + 1
        span = target.char_span(start, end, value.label, value.kb_id, None, "expand", value.id)
        return span if span is not None else target[:0]
    if isinstance(value, Token) and value.doc is source:
        return move(source[value.i : value.i + 1])[0]
    if isinstance(value, SpanGroup) and value.doc is source:
        return SpanGroup(target, name=value.name, attrs=value.attrs, spans=list(map(move, value)))
    if isinstance(value, list | tuple | set | frozenset):
        items = list(map(move, value))
        if not all(map(is_, items, value)):
            return getattr(value, "_make", type(value))(items)
    elif isinstance(value, dict) or (is_dataclass(value) and hasattr(value, "__dict__")):
        # In place, to keep its class: only what the base stored can hold the source.
        held = value if isinstance(value, dict) else vars(value)
        if (items := move(before := list(held.items()))) is not before:
            held.clear()
            held.update(items)
    return target if value is source else value
