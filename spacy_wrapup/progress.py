"""The progress bar of every long job."""

import sys
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")


def track(
    items: Iterable[Item],
    description: str,
    total: int | None = None,
    *,
    done: int = 0,
    size: Callable[[Item], int] = lambda item: 1,
) -> Iterator[Item]:
    """Yield the items, with a bar on standard error if that is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from items
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total or length_hint(items) or None, completed=done)
        for item in items:
            yield item
            bar.advance(task, size(item))
