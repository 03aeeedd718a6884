"""Parsing a corpus once: later runs on the same texts read the parses from a cache."""

import hashlib
import inspect
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_wrapup.acceleration.backend import Conductor, in_batches
from spacy_wrapup.model.records import Place
from spacy_wrapup.progress import track
from spacy_wrapup.training.parse_cache import open_cache
from spacy_wrapup.workers import map_in_order

# A text, and its passages if it is not to be parsed in full.
Job = tuple[str, list[Place] | None]

# Raise this when `wrapup_clean` starts to give other results, so that old parses are not used.
PARSE_VERSION = 2


def parse(
    nlp: Language,
    texts: Sequence[str],
    *,
    cache: Path | None,
    passages: Mapping[str, list[Place]] | None = None,
    n_process: int = 1,
    scheduler: str | None = None,
) -> list[Doc]:
    """Each text after the pipeline's enabled components. `cache` is a folder.

    Of a text that is in `passages`, only those are parsed. Our own components at the pipeline's
    end are quick, so they run anew each time, and training and bootstrapping share their parses.
    """
    ours = _our_last_components(nlp)
    stored = [name for name in nlp.pipe_names if name not in ours]
    identity = _identity(nlp, stored) if cache else b""
    jobs = {text: (text, (passages or {}).get(text)) for text in texts}
    secrets = {t: _digest([identity, t.encode(), repr(own).encode()]) for t, own in jobs.values()}
    with open_cache(cache) as kept:
        missing = [text for text, secret in secrets.items() if kept.get(secret) is None]
        if missing:
            batches = list(in_batches(map(jobs.__getitem__, missing), _characters))
            results = map_in_order(
                partial(_parse_batch, nlp, ours),
                batches,
                n_process=n_process if len(batches) > 1 else 1,
                scheduler=scheduler,
            )
            parses = track(chain.from_iterable(results), "Parsing", len(missing))
            for data, text in zip(parses, missing, strict=True):
                kept.put(secrets[text], data)
        docs = (_restore(nlp, kept.get(secrets[text])) for text in texts)
        return list(track(nlp.pipe(docs, disable=stored), "Reading parses", len(texts)))


def _our_last_components(nlp: Language) -> list[str]:
    names = []
    for name in reversed(nlp.pipe_names):
        if not nlp.pipe_factories[name].startswith("wrapup_"):
            break
        names.append(name)
    return names


def _characters(job: Job) -> int:
    text, passages = job
    return sum(end - start for start, end in passages) if passages else len(text)


def _parse_batch(nlp: Language, left_out: list[str], jobs: list[Job]) -> list[bytes]:
    conductor, whole = Conductor(nlp, left_out), Conductor(nlp)
    docs = [whole.make_doc(text, partial(_given, passages)) for text, passages in jobs]
    return list(map(_as_bytes, conductor.run(docs)))


def _given(passages: list[Place] | None, readable: str) -> list[Place] | None:
    return passages


def _as_bytes(doc: Doc) -> bytes:
    """Without the Spans and other objects that a base's components keep: ours read none."""
    doc.user_data = _plain_data(doc.user_data)
    for group in doc.spans.values():
        group.attrs = _plain_data(group.attrs)
    return DocBin(store_user_data=True, docs=[doc]).to_bytes()


def _plain_data(data: dict[Any, Any]) -> dict[Any, Any]:
    plain = {}
    for name, value in data.items():
        with suppress(TypeError, ValueError, OverflowError):
            srsly.msgpack_loads(srsly.msgpack_dumps({name: value}), use_list=False)
            plain[name] = value
    return plain


def _restore(nlp: Language, data: Any) -> Doc:
    return next(DocBin().from_bytes(data).get_docs(nlp.vocab))


def _identity(nlp: Language, names: list[str]) -> bytes:
    """A digest of all that determines a parse, and of nothing that use of the pipeline changes."""
    versions = PARSE_VERSION, version("spacy-wrapup"), spacy.__version__, nlp.lang
    settings = [(name, nlp.get_pipe_config(name)) for name in names]
    parts = [nlp.tokenizer, *map(nlp.get_pipe, names)]
    return _digest(
        [
            repr((versions, settings)).encode(),
            nlp.vocab.vectors.data.tobytes(),
            nlp.vocab.lookups.to_bytes(),
            *(part.to_bytes(exclude=["vocab"]) for part in parts if hasattr(part, "to_bytes")),
            *map(_users_code, parts),
        ]
    )


def _users_code(part: Any) -> bytes:
    """The file that defines a tokenizer or component whose version we cannot otherwise know."""
    function = part if inspect.isfunction(part) else type(part).__call__
    if not inspect.isfunction(function) or function.__module__.startswith(
        ("spacy.", "spacy_wrapup.")
    ):
        return b""
    source = Path(function.__code__.co_filename)
    return source.read_bytes() if source.is_file() else function.__code__.co_code


def _digest(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
