"""Work in another process, where it can neither hold up the page nor bring the server down."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from spacy_wrapup.errors import ForeignTextWarning, WrapupError

Result = TypeVar("Result")


class Worker:
    """One process, which takes calls in turn. If it dies, the next call starts another."""

    def __init__(self) -> None:
        self._pool = self._new_pool()

    def call(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """Whatever goes wrong comes back as a `WrapupError`."""
        pool = self._pool
        try:
            return pool.submit(_guarded, job, *arguments).result()
        except BrokenExecutor:
            if pool is self._pool:
                self._pool = self._new_pool()
            raise WrapupError("Its process died, perhaps for lack of memory.") from None
        except RuntimeError as error:
            raise WrapupError(f"Its process could not be started ({error}).") from None

    def close(self) -> None:
        self._pool.shutdown()

    def _new_pool(self) -> ProcessPoolExecutor:
        # A fork would copy the server's threads, its socket and its lock on the work file.
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def stop_workers() -> None:
    for process in multiprocessing.active_children():
        process.terminate()


def _guarded(job: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return job(*arguments)
    except Exception as error:
        kind = "" if isinstance(error, WrapupError) else f"{type(error).__name__}: "
        raise WrapupError(f"{kind}{error}") from None


def _start() -> None:
    # Ctrl-C reaches every process of the terminal, and the server does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", ForeignTextWarning)
    threading.Thread(target=_exit_with_server, daemon=True).start()


def _exit_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
