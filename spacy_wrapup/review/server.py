"""The page's web server. It answers only this machine, and only those who have its token."""

import secrets
import socket
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import BaseModel

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.records import Record
from spacy_wrapup.report.markup import markup
from spacy_wrapup.review.corrections import Listed, from_page
from spacy_wrapup.review.figures import Figures
from spacy_wrapup.review.learning import Learner
from spacy_wrapup.review.session import Conflict
from spacy_wrapup.review.views import Views
from spacy_wrapup.review.work import Draft, Order, State

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The page tries a change again after a fault of the disk, and after no other.
_STATUSES = {Conflict: 409, WrapupError: 422, OSError: 503}


class Shown(BaseModel):
    records: Listed
    pipeline: int | None = None


class Change(BaseModel):
    revision: str
    state: State
    records: Listed
    draft: Shown | None = None


def listen(port: int) -> socket.socket:
    listener = socket.create_server((LOOPBACK, port))
    # Or each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_app(learner: Learner, token: str) -> FastAPI:
    # Addresses hold the token, so no setting of the environment may send them anywhere.
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False})
    app.include_router(_routes(learner), prefix=f"/{token}")

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = _refusal(request, token)
        response = PlainTextResponse(refusal, 403) if refusal else await answer(request)
        response.headers.update(_HEADERS)
        return response

    def explain(request: Request, error: Exception) -> Response:
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        return PlainTextResponse(str(error).encode(errors="replace"), status)

    for kind in _STATUSES:
        app.add_exception_handler(kind, explain)
    return app


def _refusal(request: Request, token: str) -> str | None:
    # Any port, as a tunnel may give it another.
    host = request.headers.get("host", "")
    if host.partition(":")[0] not in (LOOPBACK, "localhost"):
        return f"This page answers only to {LOOPBACK} and localhost."
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return "Other sites may not use this page."
    given, slash, _ = request.scope["path"][1:].partition("/")
    if not (slash and secrets.compare_digest(given.encode(errors="replace"), token.encode())):
        return "Open the whole address that `wrapup review` printed, with its last slash."
    return None


def _routes(learner: Learner) -> APIRouter:
    router, drafter, session = APIRouter(), learner.drafter, learner.session
    views, figures = Views(learner), Figures(session)
    # A page that outlives its server must not take the next one's ticks for those it has seen.
    run = secrets.token_hex(4)
    html = markup("review", session.output.path.name, session.schema, {})

    async def known(id: str) -> str:
        if id not in session.documents:
            raise HTTPException(404)
        return id

    Id = Annotated[str, Depends(known)]

    def records_in(listed: Listed, id: str) -> list[Record]:
        return from_page(drafter.schema, session.documents[id], listed)

    @router.get("/")
    def page() -> Response:
        return HTMLResponse(html.encode(errors="replace"))

    @router.get("/status")
    def status(since: int = 0, of: str = "") -> Response:
        return JSONResponse(views.status(since if of == run else 0) | {"run": run})

    @router.get("/document")
    def document(id: Id, then: Annotated[list[str] | None, Query()] = None) -> Response:
        drafter.hurry([id, *(each for each in then or () if each in session.documents)])
        return JSONResponse(views.document(id))

    @router.put("/document")
    def save(id: Id, change: Change) -> Response:
        draft = change.draft
        shown = Draft(records_in(draft.records, id), draft.pipeline) if draft else None
        # The answer must show this change, and not one that another tab made just after it.
        with session.lock:
            session.save(id, change.revision, change.state, records_in(change.records, id), shown)
            saved = views.document(id)
            return JSONResponse({"saved": saved | {"text": None}, "row": views.row(id)})

    @router.post("/weigh")
    def weigh(id: Id, shown: Shown) -> Response:
        return JSONResponse(drafter.weigh(id, records_in(shown.records, id)))

    @router.get("/search")
    def search(words: str) -> Response:
        return JSONResponse(views.search(words))

    @router.post("/order")
    def arrange(order: Order) -> None:
        drafter.arrange(order)

    @router.post("/train")
    def train() -> None:
        learner.request()

    @router.get("/progress")
    def progress() -> Response:
        return JSONResponse(figures.to_dict())

    @router.get("/download")
    def download(kind: Literal["csv", "xlsx", "jsonl"], drafts: bool = False) -> Response:
        with session.lock:
            ids = dict.fromkeys([*session.documents, *session.output.keys])
            documents = [session.as_it_stands(i) for i in ids if drafts or i in session.output.keys]
        name = f"{session.output.path.stem}.{kind}"
        with tempfile.TemporaryDirectory() as folder:
            write_documents(Path(folder, name), documents, session.schema)
            content = Path(folder, name).read_bytes()
        saving = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return Response(content, headers=saving, media_type="application/octet-stream")

    return router
