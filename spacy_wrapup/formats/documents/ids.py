"""Keeping apart documents that come with the same id, such as `001.txt` in two folders."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from spacy_wrapup.model.records import Document


@dataclass
class DistinctIds:
    """The first document keeps its id, so that more input never changes the ids before it."""

    notify: Callable[[str], None]
    _taken: set[str] = field(default_factory=set)

    def of(
        self,
        documents: Iterable[Document],
        source: str | Path,
        is_same: Callable[[str, Document], bool] = lambda id, document: False,
    ) -> Iterator[Document]:
        """`is_same` says if a document is the earlier one with an id, and so may share it."""
        has_told = False
        for document in documents:
            ids = self._choices(document.id, Path(source))
            id = next(id for id in ids if id not in self._taken or is_same(id, document))
            self._taken.add(id)
            if id != document.id and not has_told:
                has_told = True
                self.notify(
                    f"{source}: an earlier document has the id {document.id!r}, so this one is "
                    f"{id!r}. Any other repeated id is changed in the same way."
                )
            yield document if id == document.id else replace(document, id=id)

    def _choices(self, id: str, source: Path) -> Iterator[str]:
        yield id
        name = source.resolve().name if source.name in ("", "..") else source.name
        yield (longer := as_id(f"{name}/{id}"))
        yield from (f"{longer}#{number}" for number in count(len(self._taken) + 1))


def as_id(name: str) -> str:
    """A file's name need not be valid UTF-8, but an id must."""
    return name.encode(errors="backslashreplace").decode()
