"""One job over many batches, in order: in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

import srsly
from threadpoolctl import ThreadpoolController

from spacy_wrapup.errors import ForeignTextWarning, WrapupError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Batches handed out for each worker, so that a slow one does not leave the others waiting.
_AHEAD = 4
# Set only in the processes that `_in_processes` starts.
_worker_job: Callable[[Any], Any]


def map_in_order(
    job: Callable[[Batch], Result],
    batches: Iterable[Batch],
    *,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield each batch's result, reading few batches ahead. A worker is sent the job once."""
    if scheduler is not None:
        if find_spec("distributed") is None:
            raise WrapupError("A scheduler needs Dask. Install spacy-wrapup with its `dask` extra.")
        from spacy_wrapup.cluster import cluster_running

        with cluster_running(partial(_on_one_core, _Portable(job)), scheduler) as (submit, size):
            yield from _in_order(submit, batches, size)
    elif n_process == 1:
        yield from map(_on_one_core(job), batches)
    else:
        yield from _in_processes(job, batches, n_process if n_process > 0 else os.cpu_count() or 1)


@dataclass
class _Portable:
    """A job that can be sent to a process which has not run the user's `--code`.

    Its functions go as code, not by name, and its extensions go with it, as in spaCy's `pipe`.
    """

    job: Callable[[Any], Any]

    def __call__(self, batch: Any) -> Any:
        return self.job(batch)

    def __reduce__(self) -> tuple[Any, ...]:
        from spacy.tokens.underscore import Underscore

        try:
            return _unpack, (srsly.pickle_dumps((self.job, Underscore.get_state())),)
        except Exception as error:
            raise WrapupError(
                f"The pipeline cannot be sent to another process ({error}). Run it in one, or let "
                "its own components open files and connections only when they are first called."
            ) from error


def _unpack(data: bytes) -> _Portable:
    from spacy.tokens.underscore import Underscore

    job, extensions = srsly.pickle_loads(data)
    Underscore.load_state(extensions)
    # The command that sent the job names such documents itself.
    warnings.simplefilter("ignore", ForeignTextWarning)
    return _Portable(job)


def _on_one_core(job: Callable[[Batch], Result]) -> Callable[[Batch], Result]:
    """Our matrices are small: BLAS threads would only spin, and starve the other workers."""
    libraries = ThreadpoolController()

    def run(batch: Batch) -> Result:
        with libraries.limit(limits=1):
            return job(batch)

    return run


def _in_order(
    submit: Callable[[Batch], Any], batches: Iterable[Batch], workers: Callable[[], int]
) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for batch in batches:
        pending.append(submit(batch))
        while len(pending) > _AHEAD * workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _in_processes(
    job: Callable[[Batch], Result], batches: Iterable[Batch], count: int
) -> Iterator[Result]:
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(_Portable(job),))
    try:
        yield from _in_order(lambda b: pool.submit(_run_in_worker, b), batches, lambda: count)
    except BrokenExecutor:
        raise WrapupError(
            "A worker process died, perhaps for lack of memory. Run again with fewer processes."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _worker_job
    _worker_job = _on_one_core(job)
    # Ctrl-C reaches every process of the terminal: end at once, and let the parent do the talking.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_in_worker(batch: Any) -> Any:
    return _worker_job(batch)
