"""A cleaned shadow of a Doc for the parser, and the way back to the user's exact text.

Both texts have the same visible characters in the same order, which is all the map that is needed.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from spacy_wrapup.model.stored import RESTORED_TEXT
from spacy_wrapup.text.cleaning import blank_out, clean

# On a shadow only: the user's text, and the same with its case restored.
_SOURCE = "wrapup.shadow_of"
_ATTRIBUTES: list[int | str] = [
    *("HEAD", "ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"),
    *("DEP", "POS", "TAG", "LEMMA", "NORM", "MORPH"),
]
_HEAD, _IOB, _DEP, _TAG, _LEMMA = map(_ATTRIBUTES.index, ("HEAD", "ENT_IOB", "DEP", "TAG", "LEMMA"))
_INSIDE, _OUTSIDE = 1, 2
_GAP = re.compile(r"(\S+)( ?)|(\s+)")
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]


class _OffsetMap:
    def __init__(self, source: str, target: str) -> None:
        self._texts = source, target

    @cached_property
    def _visible(self) -> list[np.ndarray]:
        places = []
        for text in self._texts:
            codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
            places.append(np.flatnonzero(~np.isin(codes, _SPACES, kind="table")))
        return places

    def starts(self, offsets: np.ndarray | int) -> np.ndarray:
        source, target = self._visible
        return target[np.minimum(np.searchsorted(source, offsets), len(target) - 1)]

    def ends(self, offsets: np.ndarray | int) -> np.ndarray:
        source, target = self._visible
        return target[np.maximum(np.searchsorted(source, offsets) - 1, 0)] + 1


def is_shadow(doc: Doc) -> bool:
    return _SOURCE in doc.user_data


def make_shadow(text: str, tokenize: Callable[[str], Doc]) -> Doc | None:
    """A Doc of the cleaned text with its sure sentence starts, or None if the text is clean."""
    cleaned = clean(text)
    if not cleaned.passages or cleaned.text == text:
        return None
    shadow = tokenize(cleaned.text)
    if len(cleaned.passages) > 1:
        offsets = np.cumsum([0, *(len(passage) + 1 for passage in cleaned.passages[:-1])])
        starts = np.isin(shadow.to_array("IDX"), offsets) | (shadow.to_array("SENT_START") == 1)
        shadow.from_array(["SENT_START"], starts.astype(np.uint64))
    shadow.user_data[_SOURCE] = [text, cleaned.restored, cleaned.text]
    return shadow


def project(shadow: Doc) -> Doc:
    """A Doc with the user's text, the shadow's token boundaries and all of its annotations."""
    text, restored, cleaned = shadow.user_data.pop(_SOURCE)
    offsets = _OffsetMap(cleaned, blank_out(text))
    starts, lengths = shadow.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    words, spaces, positions = _split(text, offsets.starts(starts), offsets.ends(starts + lengths))
    doc = Doc(shadow.vocab, words=words, spaces=spaces)
    doc.from_array(_ATTRIBUTES, _annotations(shadow, doc, positions))  # type: ignore[arg-type]
    if len(shadow.tensor) == len(shadow):
        doc.tensor = shadow.tensor[_owners(positions, len(doc))]
    _carry(shadow, doc, offsets)
    doc.user_data[RESTORED_TEXT] = restored
    return doc


def carry_over(source: Doc, target: Doc) -> None:
    """Give a Doc what it lacks of its twin's entities, spans, categories, user data and context."""
    texts = (_seen(doc) if _has_places(source) else "" for doc in (source, target))
    offsets = _OffsetMap(*texts)
    if not target.has_annotation("ENT_IOB") and source.ents:
        moved = [_move(entity, target, offsets) for entity in source.ents]
        target.set_ents(filter_spans(moved), default="unmodified")
    _carry(source, target, offsets)


def _seen(doc: Doc) -> str:
    return doc.text if is_shadow(doc) else blank_out(doc.text)


def _has_places(doc: Doc) -> bool:
    return bool(doc.spans or doc.ents or any(map(_is_extension, doc.user_data)))


def _is_extension(key: object) -> bool:
    """spaCy keeps the values of `._` attributes under ("._.", name, start, end, ...)."""
    return isinstance(key, tuple) and len(key) >= 4 and key[0] == "._."


def _carry(source: Doc, target: Doc, offsets: _OffsetMap) -> None:
    for name, group in source.spans.items():
        if name not in target.spans:
            spans = [_move(span, target, offsets) for span in group]
            target.spans[name] = SpanGroup(target, name=group.name, attrs=group.attrs, spans=spans)
    key: Any
    for key, value in source.user_data.items():
        if _is_extension(key) and key[2] is not None:
            end = None if key[3] is None else int(offsets.ends(key[3]))
            key = (*key[:2], int(offsets.starts(key[2])), end, *key[4:])
        if key != RESTORED_TEXT:
            target.user_data.setdefault(key, value)
    target.cats = source.cats | target.cats
    target.user_hooks.update(source.user_hooks)
    target.user_span_hooks.update(source.user_span_hooks)
    target.user_token_hooks.update(source.user_token_hooks)
    target._context = source._context


def _move(span: Span, doc: Doc, offsets: _OffsetMap) -> Span:
    start = int(offsets.starts(span.start_char))
    end = max(int(offsets.ends(span.end_char)), start + 1)
    return cast(Span, doc.char_span(start, end, span.label, span.kb_id, None, "expand", span.id))


def _split(text: str, starts: np.ndarray, ends: np.ndarray) -> tuple[list, list, np.ndarray]:
    """Words and spaces as spaCy has them, and where each of the shadow's tokens is among them."""
    words: list[str] = []
    spaces: list[bool] = []
    positions = []

    def add_gap(gap: str) -> None:
        for visible, space, blank in _GAP.findall(gap):
            words.append(visible or blank)
            spaces.append(bool(space))

    bounds = [*starts.tolist(), len(text)]
    add_gap(text[: bounds[0]])
    for start, end, following in zip(bounds, ends.tolist(), bounds[1:], strict=False):
        positions.append(len(words))
        words.append(text[start:end])
        has_space = end < following and text[end] == " "
        spaces.append(has_space)
        if end + has_space < following:
            add_gap(text[end + has_space : following])
    return words, spaces, np.array(positions)


def _owners(positions: np.ndarray, length: int) -> np.ndarray:
    """For each token, the shadow's token that it is or follows."""
    return np.maximum(np.searchsorted(positions, np.arange(length), side="right") - 1, 0)


def _annotations(shadow: Doc, doc: Doc, positions: np.ndarray) -> np.ndarray:
    source = shadow.to_array(_ATTRIBUTES)
    heads = np.arange(len(shadow)) + source[:, _HEAD].view(np.int64)
    source[:, _HEAD] = positions[heads] - positions
    array = np.zeros((len(doc), len(_ATTRIBUTES)), np.uint64)
    array[positions] = source

    # White space hangs on the word before it, and is part of an entity that goes on after it.
    gaps = np.setdiff1d(np.arange(len(doc)), positions, assume_unique=True)
    owners = _owners(positions, len(doc))[gaps]
    strings = doc.vocab.strings
    array[gaps, _HEAD] = positions[owners] - gaps
    array[gaps, _DEP : _TAG + 1] = np.array(
        [strings.add(name) for name in ("dep", "SPACE", "_SP")], np.uint64
    )
    array[gaps, _LEMMA] = doc.to_array("ORTH")[gaps]
    array[gaps, -1] = doc.vocab.morphology.add("")
    array[gaps, _IOB] = _OUTSIDE if shadow.has_annotation("ENT_IOB") else 0
    following = positions[np.minimum(owners + 1, len(positions) - 1)]
    inside = (array[following, _IOB] == _INSIDE) & (positions[owners] < gaps) & (gaps < following)
    array[gaps[inside], _IOB:_DEP] = array[following[inside], _IOB:_DEP]
    return array
