"""A web service round a trained pipeline.

WRAPUP_MODEL=model/ uvicorn --factory examples.service:create_app
"""

import datetime
import os
import threading
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, Field

from spacy_wrapup import to_line
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.model import stored


class Request(BaseModel):
    text: str = Field(max_length=100_000)
    date: datetime.date | None = None
    threshold: float | None = Field(None, ge=0, le=1)


def create_app() -> FastAPI:
    app = FastAPI()
    nlp = load_pipeline(os.environ["WRAPUP_MODEL"])
    # The pipeline needs no lock, but the memory zone does: it forgets every thread's new words.
    lock = threading.Lock()
    # The one store of words that a memory zone leaves to grow.
    lemmas = nlp.get_pipe("lemmatizer").cache

    @app.post("/extract")
    def extract(request: Request) -> dict[str, Any]:
        options = {"wrapup_discourse": {"threshold": request.threshold}}
        with lock, nlp.memory_zone():
            doc = nlp.make_doc(request.text)
            if request.date:
                doc.user_data[stored.DOCUMENT] = {"date": request.date.isoformat()}
            line = to_line(nlp(doc, component_cfg=options))
            if len(lemmas) > 10_000:
                lemmas.clear()
        return line

    return app
