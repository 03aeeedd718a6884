"""The fine-tuned encoder that a pipeline of format 1 may hold: a score for each word and label."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from spacy.util import minibatch

from spacy_wrapup.learners.encoder import loading

# This part of a window at either end is context only, so that no word lacks some.
_MARGIN = 1 / 8
# Bounds the memory that a long document takes.
_WINDOWS_AT_ONCE = 32


class TunedEncoder:
    def __init__(self, files: loading.Files) -> None:
        loading.require_extra()
        import safetensors.torch

        self.files = dict(files)
        config = json.loads(files["encoder-config.json"])
        weights = safetensors.torch.load(files["encoder-weights.safetensors"])
        self._layout, self._device = config["layout"], loading.best_device()
        self._tokenizer = loading.tokenizer(files["encoder-tokenizer.json"])
        self._weight, self._bias = weights.pop("weight").numpy(), weights.pop("bias").numpy()
        self._model = loading.transformer(config["transformer"]).float().to(self._device)
        self._model.load_state_dict({n.partition(".")[2]: own for n, own in weights.items()})

    def __reduce__(self) -> tuple[Any, ...]:
        """For worker processes."""
        return type(self), (self.files,)

    def predict(self, words: Sequence[str]) -> np.ndarray:
        """A logit for each word and label."""
        # Some tokenizers mark the start of a word by the space before it.
        known = {
            word: self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
            or [self._layout["blank"]]
            for word in set(words)
        }
        lengths = np.array([len(known[word]) for word in words], dtype=int)
        pieces = [piece for word in words for piece in known[word]]
        kept = [np.zeros((0, len(self._bias)), dtype=np.float32)]
        for batch in minibatch(_overlapping(len(pieces), self._layout["width"]), _WINDOWS_AT_ONCE):
            logits = self._states([pieces[read] for read, _ in batch]) @ self._weight.T + self._bias
            kept += [rows[keep] for rows, (_, keep) in zip(logits, batch, strict=True)]
        return np.concatenate(kept)[lengths.cumsum() - lengths]

    def _states(self, windows: list[list[int]]) -> np.ndarray:
        import torch

        before, after, device = self._layout["before"], self._layout["after"], self._device
        rows = torch.tensor([[*before, *window, *after] for window in windows], device=device)
        halved = torch.autocast(device.type, torch.bfloat16, enabled=loading.has_bfloat16(device))
        with loading.inference(), halved:
            states = self._model(input_ids=rows)[0]
        return states[:, len(before) : len(before) + len(windows[0])].float().cpu().numpy()


def _overlapping(length: int, width: int) -> Iterator[tuple[slice, slice]]:
    """Windows of equal width, each with the part of it to keep. Those parts tile the document."""
    spare = max(length - width, 0)
    steps = ceil(spare / (width - 2 * int(width * _MARGIN)))
    starts = [step * spare // max(steps, 1) for step in range(steps + 1)]
    cuts = [0, *((start + width + after) // 2 for start, after in pairwise(starts)), length]
    for start, (first, end) in zip(starts, pairwise(cuts), strict=True) if length else ():
        yield slice(start, start + width), slice(first - start, end - start)
