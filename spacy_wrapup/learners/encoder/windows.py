"""Cutting a document's word pieces into windows that the encoder can read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

# At extraction, this part of a window at either end is context only, so that no word lacks some.
MARGIN = 1 / 8


class Window(NamedTuple):
    pieces: np.ndarray
    # For each piece and label: 1, 0, or -1 to ignore it.
    targets: np.ndarray


def overlapping(length: int, width: int) -> Iterator[tuple[slice, slice]]:
    """Windows of equal width, each with the part of it to keep. Those parts tile the document."""
    spare = max(length - width, 0)
    steps = ceil(spare / (width - 2 * int(width * MARGIN)))
    starts = [step * spare // max(steps, 1) for step in range(steps + 1)]
    cuts = [0, *((start + width + after) // 2 for start, after in pairwise(starts)), length]
    for start, (first, end) in zip(starts, pairwise(cuts), strict=True) if length else ():
        yield slice(start, start + width), slice(first - start, end - start)


def epoch(
    documents: Sequence[Window],
    width: int,
    batch_pieces: int,
    empty_share: float,
    rng: np.random.Generator,
) -> list[list[Window]]:
    """Batches of windows of like length, cut at new places each time.

    Windows with a positive are all taken, and `empty_share` of the others.
    """
    windows = []
    for pieces, targets in documents:
        count = max(1, ceil(len(pieces) / width))
        spare = count * width - len(pieces)
        # The windows' spare room is shared out at random, which moves the cuts.
        widths = width - rng.multinomial(spare, rng.dirichlet(np.ones(count)))
        for end, size in zip(np.cumsum(widths), widths, strict=True):
            window = Window(pieces[end - size : end], targets[end - size : end])
            best = window.targets.max(initial=-1)
            if best == 1 or (best == 0 and rng.random() < empty_share):
                windows.append(window)
    windows.sort(key=lambda window: (-len(window.pieces), rng.random()))
    batches: list[list[Window]] = []
    for window in windows:
        if not batches or (len(batches[-1]) + 1) * len(batches[-1][0].pieces) > batch_pieces:
            batches.append([])
        batches[-1].append(window)
    return [batches[index] for index in rng.permutation(len(batches))]
