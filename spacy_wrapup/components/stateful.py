"""Saving and loading for components that learn: a few named files, and a format version."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly

from spacy_wrapup.errors import WrapupError

FORMAT_VERSION = 2
_MANIFEST = "manifest.json"


class Stateful:
    name: str

    def initialize(self, get_examples: Any = None, *, nlp: Any = None, **settings: Any) -> None:
        """spaCy makes a pydantic field of each named argument, and `schema` is taken there."""
        self.set_up(**settings)

    def set_up(self) -> None:
        """Take what the user wrote, and nothing that is learned."""
        raise NotImplementedError

    def files(self) -> dict[str, bytes]:
        """The component's state, by file name."""
        raise NotImplementedError

    def restore(self, files: dict[str, bytes], version: int) -> None:
        """The inverse of `files`, as it was in this version of the format."""
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._with_manifest())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(srsly.msgpack_loads(data), self.name)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._with_manifest().items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = {file.name: file.read_bytes() for file in Path(path).glob("*") if file.is_file()}
        return self._load(files, str(path))

    def _with_manifest(self) -> dict[str, bytes]:
        files = self.files()
        manifest = {"format": FORMAT_VERSION, "files": sorted(files)}
        return {**files, _MANIFEST: json.dumps(manifest).encode()}

    def _load(self, files: dict[str, bytes], place: str) -> Self:
        try:
            manifest = json.loads(files[_MANIFEST])
            if manifest["format"] > FORMAT_VERSION:
                raise WrapupError(
                    f"it has format {manifest['format']}, and this version reads formats up to "
                    f"{FORMAT_VERSION}. Upgrade spacy-wrapup."
                )
            self.restore({name: files[name] for name in manifest["files"]}, manifest["format"])
        except WrapupError as error:
            raise WrapupError(f"{place}: {error}") from None
        except (ImportError, OSError):  # A library is missing, which is no damage.
            raise
        except Exception as error:
            raise WrapupError(
                f"{place}: this part of the pipeline is damaged ({type(error).__name__}: {error}). "
                "Restore it from a copy, or train again."
            ) from error
        return self
