"""The progress bar of every long job."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import TypeVar

from rich import progress
from rich.console import Console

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
    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        disable=not console.is_terminal,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total or length_hint(items) or None, completed=done)
        for item in items:
            yield item
            bar.advance(task, size(item))
