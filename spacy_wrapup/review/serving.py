"""A review from start to end."""

import os
import secrets
import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvicorn

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.review.drafting import Drafter
from spacy_wrapup.review.inputs import check_paths, read_inputs
from spacy_wrapup.review.jobs import Recipe
from spacy_wrapup.review.learning import Learner
from spacy_wrapup.review.output import Output
from spacy_wrapup.review.processes import Worker, stop_workers
from spacy_wrapup.review.server import LOOPBACK, listen, make_app
from spacy_wrapup.review.session import Session
from spacy_wrapup.review.work import GIVEN, Order, WorkFile


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # It lets requests finish, and some may be waiting for the pipeline.
        stop_workers()
        await super().shutdown(sockets)


@dataclass
class Review:
    sources: Sequence[Path]
    output: Path
    schema: Schema
    model: str | None
    train: Sequence[Path]
    recipe: Recipe
    every: int
    order: Order | None
    port: int | None
    reading: dict[str, Any]

    def serve(self, announce: Callable[[str], None]) -> Session:
        """Until the user stops it."""
        with self._started() as learner, suppress(KeyboardInterrupt):
            file = learner.session.file
            # The address lasts, so that an open page can save again once the server is back.
            token = file.setting("token") or secrets.token_urlsafe(16)
            listener = self._listener(file.setting("port", 0))
            port = listener.getsockname()[1]
            file.keep_setting("token", token)
            file.keep_setting("port", port)
            config = uvicorn.Config(
                make_app(learner, token),
                log_level="error",
                ws="none",
                lifespan="off",
                proxy_headers=False,
            )
            for job in (learner.run, learner.drafter.run):
                threading.Thread(target=job, daemon=True).start()
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            announce(f"http://{LOOPBACK}:{port}/{token}/")
            _Server(config).run([listener])
        return learner.session

    @contextmanager
    def _started(self) -> Iterator[Learner]:
        check_paths(self.output, [*self.sources, *self.train])
        with ExitStack() as stack:
            stack.callback(stop_workers)
            schema = self.schema
            documents, keys = read_inputs(self.sources, self.train, schema, self.reading)
            file = stack.enter_context(closing(WorkFile(self.output.with_suffix(".review"))))
            session = Session(schema, documents, keys, Output(self.output, schema), file)
            stack.callback(session.close)
            learner = Learner(Drafter(session, Worker()), self.recipe, self.model, self.every)
            learner.begin()
            is_run = any(draft.pipeline == GIVEN for draft in session.drafts.values())
            learner.drafter.arrange(self.order or ("doubt" if is_run else "teaching"))
            yield learner

    def _listener(self, earlier: int) -> socket.socket:
        try:
            return listen(earlier if self.port is None else self.port)
        except OSError as error:
            if self.port is None:
                return listen(0)
            problem = f"Cannot listen on port {self.port}: {os.strerror(error.errno or 0)}"
            raise WrapupError(f"{problem}. Choose another, or leave out --port.") from None
