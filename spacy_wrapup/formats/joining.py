"""Joining keys to texts by ids that a person or a spreadsheet has had its way with."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import PurePath

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.files import DOCUMENT_SUFFIXES
from spacy_wrapup.formats.tables.cells import split_cell
from spacy_wrapup.model.names import loose, nearest_name, some
from spacy_wrapup.model.records import Document

_FORMATTED = re.compile(r"([1-9]\d{0,2}(?:(?:,\d\d)*[,\s'\u2019]\d{3})+|\d+)(?:\.00?)?")
_NUMBER = re.compile(r"\d{1,25}|\d\.\d{1,25}e\+\d\d?")


def unformatted(id: str) -> str:
    """10042 for what a spreadsheet shows as 10,042 or 10042.0."""
    match = _FORMATTED.fullmatch(id)
    return re.sub(r"\D", "", match[1]) if match else id


def listed_ids(cell: str, find: Callable[[str], Document | None]) -> list[str]:
    """The ids in a cell. Commas part them only if each is found, and never in a number: 1,001."""
    ids = [id for spellings in split_cell(cell, many=True) for id in spellings] or [cell]
    parts = [id.strip() for id in cell.split(",")]
    is_list = len(ids) == 1 and not _FORMATTED.fullmatch(cell) and all(map(find, parts))
    return parts if is_list else ids


def _loose_id(id: str) -> str:
    """What is left of an id without its folder, its suffix, its case and its leading zeros."""
    name = loose(re.split(r"[/\\]", id)[-1])
    for suffix in DOCUMENT_SUFFIXES:
        name = name.removesuffix(suffix)
    name = unformatted(name)
    return f"{Decimal(name).normalize():f}" if _NUMBER.fullmatch(name) else name


class Texts:
    """The texts that keys may cite."""

    def __init__(self, documents: Iterable[Document], source: object) -> None:
        self.source = source
        self.documents: dict[str, Document] = {}
        self._by_loose_id: dict[str, list[str]] = defaultdict(list)
        for document in documents:
            if self.documents.setdefault(document.id, document) is not document:
                raise WrapupError(f"{source}: two texts have the id {document.id!r}. Rename one.")
            self._by_loose_id[_loose_id(document.id)].append(document.id)

    def find(self, id: str, place: str) -> Document | None:
        if id in self.documents:
            return self.documents[id]
        ids = self._by_loose_id.get(_loose_id(id), [])
        # A cited folder must be the text's own, so that 2024/7 is not taken for 7.
        cited = "/" + loose(id.replace("\\", "/").rpartition("/")[0])
        if cited != "/":
            top = "" if id.lower().endswith(DOCUMENT_SUFFIXES) else PurePath(str(self.source)).stem
            folders = {other: loose(other.rpartition("/")[0] or top) for other in ids}
            ids = [other for other, f in folders.items() if not f or cited.endswith("/" + f)]
        suffix = PurePath(loose(id)).suffix
        if suffix in DOCUMENT_SUFFIXES:
            ids = [other for other in ids if loose(other).endswith(suffix)] or ids
        if len(ids) > 1:
            raise WrapupError(
                f"{place}: the id {id!r} could mean any of {some(ids)}. Write it in full, with "
                "its suffix, in a cell that is formatted as text."
            )
        return self.documents[ids[0]] if ids else None

    def require(self, id: str, place: str) -> Document:
        if found := self.find(id, place):
            return found
        nearest = nearest_name(id, self.documents)
        raise WrapupError(
            f"{place}: {self.source} has no text with the id {id!r}"
            + (f"; the nearest is {nearest!r}" if nearest else "")
            + ". Correct the id, add the text, or name the column of ids with --id-column. "
            "Several ids are written as 1; 2."
        )
