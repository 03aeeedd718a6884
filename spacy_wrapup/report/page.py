"""The report: one HTML page that needs no other file and no network."""

import base64
import hashlib
import html
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jinja2 import Environment
from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.components.line import to_document
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import replacing
from spacy_wrapup.formats.preparing.drafting import draft_schema
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.progress import track
from spacy_wrapup.report.entries import Entry
from spacy_wrapup.report.inquiry import Inquiry, schema_of
from spacy_wrapup.scoring.causes import Error, breakdown, find_errors
from spacy_wrapup.scoring.curves import precision_recall_curve
from spacy_wrapup.scoring.scores import Scores, score_documents

_TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("elements", "text", "graph", "records", "reasons", "scores", "filters", "main")
_SIGNATURE = '<meta name="generator" content="spacy-wrapup">'
_MOST_POINTS = 200


@dataclass(frozen=True)
class Page:
    """In a notebook it shows itself."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (
            f'<iframe title="Records" sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 640px; border: 0; resize: vertical"></iframe>'
        )

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        check_replaceable(Path(path), overwrite)
        with replacing(path) as temporary:
            temporary.write_text(self.html, encoding="utf-8", errors="replace")


def check_replaceable(path: Path, overwrite: bool) -> None:
    """Only an earlier report is replaced unasked."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise WrapupError(f"{path}: the report is a web page. End its name in .html.")
    if path.is_file() and not overwrite:
        with path.open("rb") as file:
            if _SIGNATURE.encode() not in file.read(1_000):
                raise WrapupError(
                    f"{path} exists, and is not a report. Choose another name, or pass --overwrite."
                )


def render(doc: Doc, nlp: Language | None = None, *, threshold: float | None = None) -> Page:
    """A Doc's text beside its records. With the pipeline that made them, their reasons too."""
    document = to_document(doc)
    if document.records is None:
        raise WrapupError("This Doc has no records. Run a pipeline with wrapup_discourse on it.")
    schema = schema_of(nlp) if nlp else draft_schema([document])
    entry = Entry(schema, document, inquiry=Inquiry(nlp, doc, threshold) if nlp else None)
    return _page(document.id or "Records", schema, [_json(entry.to_dict())], {"single": True})


@dataclass
class Report:
    schema: Schema
    title: str = "Records"
    # The pipeline that gives reasons, its threshold, and how many documents get them.
    nlp: Language | None = None
    threshold: float | None = None
    explained: int = 200
    # Documents are added until their data reaches this size. Scores cover them all.
    megabytes: float = 50
    notify: Callable[[str], None] = lambda message: None

    def page(self, documents: Iterable[Document], gold: Iterable[Document] | None = None) -> Page:
        if self.nlp and list(schema_of(self.nlp).slots()) != list(self.schema.slots()):
            raise WrapupError("The schema is not the one that the model has. Leave out --schema.")
        scores, errors = None, []
        if gold is not None:
            documents = list(documents)
            scores = score_documents(self.schema, documents, gold)
            errors = list(find_errors(scores))
        notes = scores.notes() if scores else []
        entries = list(self._entries(iter(documents), scores, errors, notes))
        for note in notes:
            self.notify(note)
        about = {"notes": notes, "model": bool(self.nlp)}
        summary = _summary(scores, errors) if scores else None
        return _page(self.title, self.schema, entries, {**about, "scores": summary})

    def _entries(
        self,
        documents: Iterator[Document],
        scores: Scores | None,
        errors: list[Error],
        notes: list[str],
    ) -> Iterator[str]:
        """Each document as JSON. What is left out is added to `notes`."""
        scored = {each.id: each for each in scores.documents} if scores else {}
        errors_of = defaultdict(list)
        for error in errors:
            errors_of[error.document].append(error)
        room, explained, shown = self.megabytes * 1e6, 0, 0
        documents = _with_unanswered(documents, scores)
        for document in track(documents, "Writing the report"):
            if key := scored.get(document.id):
                document = replace(document, text=document.text or key.text, date=key.date)
            inquiry = None
            if self.nlp and document.text and (document.records or errors_of[document.id]):
                explained += 1
                if explained <= self.explained:
                    inquiry = Inquiry(self.nlp, document, self.threshold)
            entry = Entry(self.schema, document, key, errors_of[document.id], inquiry)
            data = _json(entry.to_dict())
            yield data
            room, shown = room - len(data), shown + 1
            if room <= 0:
                break
        if not shown:
            raise WrapupError("There are no documents to report on.")
        if rest := sum(1 for _ in documents):
            notes.append(
                f"The page holds the first {shown:,} of {shown + rest:,} documents, which fill its "
                f"{self.megabytes:g} MB. Raise --megabytes for more."
            )
        if explained > self.explained:
            notes.append(
                f"Reasons are given for the first {self.explained:,} documents with records or "
                "errors. Raise --reasons, or use `wrapup explain`, for the others."
            )


def _with_unanswered(documents: Iterator[Document], scores: Scores | None) -> Iterator[Document]:
    """The documents, and then the keys that none of them answers."""
    waiting = dict.fromkeys(each.id for each in scores.documents) if scores else {}
    for document in documents:
        waiting.pop(document.id, None)
        yield document
    yield from map(Document, waiting)


def _summary(scores: Scores, errors: list[Error]) -> dict[str, Any]:
    curve = precision_recall_curve(scores)
    step = len(curve) // _MOST_POINTS + 1
    return {
        **scores.to_dict(),
        "per_slot": [(label, counts.to_dict()) for label, counts in scores.per_slot.items()],
        # Thinned from the end, as the last point is the output as it stands.
        "curve": [point._asdict() for point in curve[::-step]],
        "causes": [
            {
                "name": cause.name,
                "description": cause.description,
                "stage": cause.stage,
                "spurious": wrong,
                "missed": missed,
            }
            for cause, wrong, missed in breakdown(errors)
        ],
    }


def _page(title: str, schema: Schema, entries: list[str], about: dict[str, Any]) -> Page:
    types = [
        {"name": name, "key": record_type.key, "slots": list(record_type.slots)}
        for name, record_type in schema.records.items()
    ]
    style = _read("page.css")
    script = '"use strict";\n' + "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    template = Environment(autoescape=True).from_string(_read("page.html"))
    return Page(
        template.render(
            signature=_SIGNATURE,
            title=title,
            # The browser runs our own style and script, and nothing else.
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
            style=style,
            script=script,
            about=_json({**about, "types": types}),
            documents=f"[{','.join(entries)}]",
        )
    )


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _json(data: Any) -> str:
    """JSON for a script element, which nothing but a "<" could end."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
