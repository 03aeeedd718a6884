"""The HTML that the report and the review share, with its style and scripts inside it."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from jinja2 import Template

from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

_WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def markup(
    kind: Literal["report", "review"],
    title: str,
    schema: Schema,
    about: dict[str, Any],
    listings: Sequence[str] = (),
) -> str:
    """`listings` are documents as JSON. The review has none, and asks its server for them."""
    style = _read("page.css") + (_read("review.css") if kind == "review" else "")
    script = "\n".join(_modules(f"{kind}.js", set()))
    # The browser runs our own style and script, and nothing else.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    types = [
        {"name": t.name, "key": t.key, "once": t.per_document}
        | {"slots": list(map(_slot, t.slots.values()))}
        for t in schema.records.values()
    ]
    return Template(_read("page.html"), autoescape=True, trim_blocks=True).render(
        title=title,
        review=kind == "review",
        linked=len(types) > 1,
        policy=policy + "; connect-src 'self'; img-src data:" * (kind == "review"),
        style=style,
        script=script,
        about=as_json(
            {**about, "types": types, "language": schema.language, "editable": kind == "review"}
        ),
        documents=f"[{','.join(listings)}]",
    )


def as_json(data: Any) -> str:
    """JSON for a script element, which nothing but a "<" could end."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _slot(slot: Slot) -> dict[str, Any]:
    plain = ("name", "kind", "many", "required", "to", "ask")
    return {name: getattr(slot, name) for name in plain} | {"members": list(slot.values)}


def _modules(name: str, seen: set[str]) -> Iterator[str]:
    """Each after those that it imports. A page that is one file can import nothing itself."""
    if name not in seen:
        seen.add(name)
        source = _read(name)
        for other in _IMPORT.findall(source):
            yield from _modules(other, seen)
        yield _IMPORT.sub("", source)


def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
