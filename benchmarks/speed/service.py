"""Parts that call `examples/service.py` over loopback."""

import os
import socket
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil

from benchmarks.speed.measuring import Bench, Row, megabytes

CALLS = 200


@contextmanager
def _serving(model: str) -> Iterator[tuple[Callable[[str], float], psutil.Process]]:
    """A function that times one call, and the server's process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", "--factory", "examples.service:create_app"]
    options = ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    server = psutil.Popen([*command, *options], env={**os.environ, "WRAPUP_MODEL": model})
    # With its pauses, this many tries wait about a minute for the server to start.
    transport = httpx.HTTPTransport(retries=8)
    try:
        with httpx.Client(transport=transport, timeout=60, trust_env=False) as client:

            def call(text: str) -> float:
                start = time.perf_counter()
                url = f"http://127.0.0.1:{port}/extract"
                client.post(url, json={"text": text}).raise_for_status()
                return time.perf_counter() - start

            call("The first call imports and warms up.")
            yield call, server
    finally:
        server.terminate()
        server.wait()


def service(bench: Bench) -> Iterator[Row]:
    """The example service's latency on texts of 40 words, by the wall clock."""
    with _serving(bench.options.model) as (call, _):
        for clients in (1, 4):
            with ThreadPoolExecutor(clients) as threads:
                times = list(threads.map(call, bench.short_texts(CALLS, words=40)))
            yield (
                f"service, {clients} at a time, p95",
                f"{1e3 * statistics.quantiles(times, n=20)[-1]:.0f} ms",
                f"median {1e3 * statistics.median(times):.0f} ms",
            )


def service_memory(bench: Bench) -> Iterator[Row]:
    """The service's resident memory over --count calls, each with a new word."""
    count, samples = bench.options.count, []
    with _serving(bench.options.model) as (call, server):
        for number, text in enumerate(bench.short_texts(count, words=6), 1):
            call(text)
            if number in (count // 10, count // 2, count):
                samples.append(f"{megabytes(server):,.0f} MB")
    yield f"service, {count:,} calls", ", ".join(samples), "after a tenth, half and all of them"
