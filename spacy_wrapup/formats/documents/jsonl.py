"""JSON Lines: a document a line, streamed both ways."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.options import Options
from spacy_wrapup.formats.validation import RawDocument
from spacy_wrapup.model import limits
from spacy_wrapup.model.records import Document

JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream's lines, of which none is read further than it takes to refuse it."""
    at_start = True
    while piece := stream.readline(limits.LINE_BYTES + 1):
        if at_start:
            yield piece
        at_start = piece.endswith(b"\n")


def read_jsonl(lines: Iterable[bytes], source: object, options: Options) -> Iterator[RawDocument]:
    """A line with no id gets its number."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{source}, line {number}"
            with options.one_document():
                data = parse_line(line, place)
                if isinstance(data, dict):
                    _name_fields(data, number, place, options)
                yield RawDocument(data, place)


def _name_fields(data: dict[str, Any], number: int, place: str, options: Options) -> None:
    for ours, theirs in (("id", options.id_column), ("text", options.text_column)):
        if theirs and theirs in data:
            data[ours] = data.pop(theirs)
    if not data.keys() & {"text", "records", "relevant"}:
        raise WrapupError(
            f"{place}: there is neither `text` nor `records`. If the text is in another field, "
            "name it with --text-column."
        )
    if data.get("id") in (None, ""):
        data["id"] = str(number)


def parse_line(line: bytes, place: str) -> Any:
    if len(line) > limits.LINE_BYTES:
        raise WrapupError(
            f"{place}: the line is longer than the limit of {limits.LINE_BYTES:,} bytes. "
            "Each document goes on a line of its own."
        )
    try:
        data = json.loads(
            line.decode("utf-8-sig").rstrip("\r\n"), object_pairs_hook=_without_repeats
        )
        if _SURROGATE.search(line):
            json.dumps(data, ensure_ascii=False).encode()
    except UnicodeDecodeError:
        problem = "this is not UTF-8 text. If the file is whole, save it as UTF-8."
    except UnicodeEncodeError:
        problem = r"a \ud800-\udfff escape is only half of a character. Remove it."
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}, column {error.pos + 1}). "
        problem += _remedy(line, error)
    except (ValueError, RecursionError) as error:
        problem = f"this JSON cannot be read: {error}."
    else:
        return data
    raise WrapupError(f"{place}: {problem}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen: set[str] = set()
        for name, _ in pairs:
            if name in seen:
                raise ValueError(f"the field {name!r} is there twice; several values go in a list")
            seen.add(name)
    return data


def _remedy(line: bytes, error: json.JSONDecodeError) -> str:
    if line.lstrip().startswith(b'{"'):
        if error.msg == "Extra data":
            return "Only a line feed may follow the object: no comma, and no other object."
        if error.msg.startswith("Unterminated") or error.pos >= len(error.doc.rstrip()):
            return "The line seems to be cut short: complete it or remove it."
    return "JSON Lines has one whole {...} object on each line, with nothing around it."


def json_line(document: Document) -> bytes:
    return json.dumps(document.to_dict(), ensure_ascii=False).encode() + b"\n"
