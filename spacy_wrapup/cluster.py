"""A job on a Dask cluster. The scheduler holds it, and gives it to every worker that joins."""

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
from distributed.comm import CommClosedError

from spacy_wrapup.errors import WrapupError

Job = Callable[[Any], Any]


@contextmanager
def cluster_running(
    make_job: Callable[[], Job], scheduler: str
) -> Iterator[tuple[Callable[[Any], Future], Callable[[], int]]]:
    """Give a function that submits a batch, and one that counts the workers there are now."""
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WrapupError(
            f"{scheduler}: no Dask scheduler answers there ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None
    name = f"wrapup-{uuid.uuid4()}"

    def submit(batch: Any) -> Future:
        # Not as an argument, which Dask would search for tasks and keys.
        return client.submit(partial(_run, name, batch), pure=False)

    with client:
        try:
            _register(client, _Resident(make_job), name)
            # With no workers, batches wait for the first to join.
            yield submit, lambda: max(len(client.nthreads()), 1)
        except KilledWorker:
            raise WrapupError(
                f"{scheduler}: one batch brought down several workers, perhaps for lack of memory. "
                "See the workers' logs."
            ) from None
        except (CancelledError, CommClosedError):
            raise WrapupError(f"{scheduler}: the connection to the scheduler was lost.") from None
        finally:
            with suppress(Exception):
                client.unregister_worker_plugin(name)


def _register(client: Client, plugin: WorkerPlugin, name: str) -> None:
    try:
        client.register_plugin(plugin, name=name)
    except Exception as error:
        raise WrapupError(
            f"The cluster could not load the pipeline ({type(error).__name__}: {error}). Install "
            "the same versions of spacy-wrapup and its requirements on every machine."
        ) from error


class _Resident(WorkerPlugin):
    def __init__(self, make_job: Callable[[], Job]) -> None:
        self.make_job = make_job

    def setup(self, worker: Worker) -> None:
        self.job = self.make_job()
        self.lock = threading.Lock()


def _run(job_name: str, batch: Any) -> Any:
    resident = get_worker().plugins[job_name]
    assert isinstance(resident, _Resident)
    # A worker may have several threads, and a memory zone serves one at a time.
    with resident.lock:
        return resident.job(batch)
