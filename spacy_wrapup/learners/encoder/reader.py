"""The optional reader: a frozen Hugging Face model that says where a passage answers a question."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import srsly

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang import primary
from spacy_wrapup.lang.identifying import name_of
from spacy_wrapup.learners.encoder import loading

if TYPE_CHECKING:
    from spacy_wrapup.learners.encoder.network import Network, Row

DEFAULT_READER = "deepset/roberta-base-squad2"
# Raise this when reading starts to give other results, so that a cache of them is not used.
_VERSION = b"1"
# In word pieces. A longer word is a code or an address, and its beginning says enough.
_WINDOW, _LONGEST_WORD = 192, 12
# Bounds the memory that a schema with many questions takes.
_QUESTIONS_AT_ONCE = 8
# A tokenizer that fits the texts lacks only a few rare signs, never half of the words.
_MOST_UNKNOWN = 0.5


class Cache(Protocol):
    def get(self, secret: bytes) -> bytes | None: ...
    def put(self, secret: bytes, data: bytes, /) -> None: ...


class Passes(NamedTuple):
    """What the reader makes of one window's words."""

    # By question and word: the logits of an answer starting and ending there, against none at all.
    logits: np.ndarray
    # By word: its mean state under all the questions.
    states: np.ndarray


class Reader:
    """A word is given with the space before it, if it has one. Threads may share a reader."""

    def __init__(self, files: loading.Files) -> None:
        loading.require_extra()
        import safetensors

        self.files = dict(files)
        # Damage shows now, and not at the first document.
        safetensors.deserialize(files["reader-weights.safetensors"])
        settings = json.loads(files["reader-config.json"])
        self._tokenizer = loading.tokenizer(files["reader-tokenizer.json"])
        self._blank = settings["blank"]
        # RoBERTa reserves two positions, and a pair of texts has up to four special pieces.
        room = settings["transformer"].get("max_position_embeddings", 512) - 6
        self.window = min(_WINDOW, room * 2 // 3)
        self._longest_question = room - self.window
        self.pieces = lru_cache(maxsize=1 << 16)(self._pieces)

    def __reduce__(self) -> tuple[Any, ...]:
        """For worker processes."""
        return type(self), (self.files,)

    @cached_property
    def network(self) -> "Network":
        """Made late, as training again may find all that it needs in the cache."""
        from spacy_wrapup.learners.encoder.network import Network

        return Network(self.files)

    def check_language(self, documents: Iterable[Sequence[str]]) -> None:
        counts = Counter(word for words in documents for word in words)
        spelt = self._tokenizer.decode_batch([self.pieces(f" {word}") for word in counts])
        unknown = sum(n for n, text in zip(counts.values(), spelt, strict=True) if not text.strip())
        if unknown > _MOST_UNKNOWN * counts.total():
            raise WrapupError(
                f"The encoder's tokenizer does not know {unknown / counts.total():.0%} of the "
                "words of these documents. Give --encoder a model of their language."
            )

    def windows(self, words: Sequence[str], sentence_bounds: Sequence[int]) -> list[range]:
        """They cover the words, and end with sentences where those fit."""
        ends = np.cumsum([0, *(len(self.pieces(word)) for word in words)])
        bounds, windows, start = np.array(sentence_bounds), [], 0
        while start < len(words):
            furthest = int(ends.searchsorted(ends[start] + self.window, side="right")) - 1
            stop = int(bounds[bounds.searchsorted(furthest, side="right") - 1])
            windows.append(range(start, stop if stop > start else furthest))
            start = windows[-1].stop
        return windows

    def read(self, words: Sequence[str], questions: Sequence[str], cache: Cache | None) -> Passes:
        """With no questions, the words are read once for their states."""
        if cache is None:
            return self._read(words, questions)
        secret = self._identity + hashlib.sha256(json.dumps([words, questions]).encode()).digest()
        if kept := cache.get(secret):
            return Passes(*srsly.msgpack_loads(kept))
        passes = self._read(words, questions)
        cache.put(secret, srsly.msgpack_dumps(list(passes)))
        return passes

    @cached_property
    def _identity(self) -> bytes:
        digests = (hashlib.sha256(self.files[name]).digest() for name in sorted(self.files))
        return hashlib.sha256(b"".join([_VERSION, *digests])).digest()

    def _read(self, words: Sequence[str], questions: Sequence[str]) -> Passes:
        spelt = list(map(self.pieces, words))
        lengths = np.array(list(map(len, spelt)))
        lasts = lengths.cumsum() - 1
        firsts, passage = lasts - lengths + 1, [piece for own in spelt for piece in own]
        rows = [self._row(question, passage) for question in questions or [""]]
        logits, total = [], np.zeros(1, dtype=np.float32)
        for start in range(0, len(rows), _QUESTIONS_AT_ONCE):
            own, states = self.network.read(rows[start : start + _QUESTIONS_AT_ONCE], len(passage))
            logits.append(np.dstack([own[:, firsts, 0], own[:, lasts, 1]]))
            total = total + states[:, firsts].sum(axis=0)
        return Passes(np.vstack(logits)[: len(questions)], (total / len(rows)).astype(np.float16))

    def _row(self, question: str, passage: list[int]) -> "Row":
        """The tokenizer lays the two out, with one word in the place of the passage."""
        from spacy_wrapup.learners.encoder.network import Row

        parts = [self._tokenizer.encode(t, add_special_tokens=False) for t in (question, "a") if t]
        parts[0].truncate(self._longest_question)
        parts[-1].truncate(1)
        laid = self._tokenizer.post_process(*parts)
        start = len(laid) - 1 - laid.special_tokens_mask[::-1].index(0)
        types = laid.type_ids[:start] + laid.type_ids[start : start + 1] * (len(passage) - 1)
        pieces = [*laid.ids[:start], *passage, *laid.ids[start + 1 :]]
        return Row(pieces, types + laid.type_ids[start:], start)

    def _pieces(self, word: str) -> list[int]:
        found = self._tokenizer.encode(word, add_special_tokens=False).ids
        return found[: min(_LONGEST_WORD, self.window)] or [self._blank]


def load_reader(name: str | None, language: str, answers: bool) -> Reader:
    """By its name or folder, or else the default. Unless it `answers`, it gives only states."""
    if name in (None, DEFAULT_READER) and primary(language) != "en":
        raise WrapupError(
            f"The default reader knows only English, and the base reads {name_of(language)}. Name "
            "a model of that language with --encoder. For questions it must have been trained to "
            "answer them, as deepset/xlm-roberta-base-squad2 has."
        )
    return Reader(loading.pretrained_files(name or DEFAULT_READER, answers))
