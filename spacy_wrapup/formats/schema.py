"""Schema files."""

from pathlib import Path
from typing import Any

import yaml

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.formats.name_lists import read_name_list
from spacy_wrapup.model import limits
from spacy_wrapup.model.schema import Route, Schema


def read_schema(path: str | Path) -> Schema:
    """Read a YAML (or JSON) schema. Every word stays as typed: `no` and `010` are not converted."""
    with Path(path).open("rb") as file:
        data = file.read(limits.SCHEMA_BYTES + 1)
    if len(data) > limits.SCHEMA_BYTES:
        raise WrapupError(f"{path}: a schema may be at most {limits.SCHEMA_BYTES:,} bytes long.")
    tree = _Tree(str(path))
    try:
        # Composing builds no objects, so no tag in the file can run code.
        text = decode(data, path).replace("\N{NO-BREAK SPACE}", " ")
        root = yaml.compose(text, Loader=yaml.BaseLoader)
        plain = root and tree.plain(root, ())
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise WrapupError(
            f"{path}{line}: this is not valid YAML ({error.problem}). Check the brackets and "
            "quotes, and indent with spaces, not tabs."
        ) from None
    except yaml.YAMLError as error:
        raise WrapupError(f"{path}: this is not valid YAML ({error}).") from None
    except RecursionError:
        raise WrapupError(f"{path}: the YAML is nested too deeply, or contains itself.") from None
    folder = Path(path).parent
    return Schema.from_dict(
        plain, str(path), tree.lines, lambda file, slot: read_name_list(folder / file, slot)
    )


class _Tree:
    """Turns YAML nodes into dicts, lists and strings, and notes the line of each key."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[Route, int] = {}
        self.size = 0

    def plain(self, node: yaml.Node, place: Route) -> Any:
        self.size += 1
        if self.size > limits.SCHEMA_ITEMS:
            raise WrapupError(
                f"{self.source}: a schema may hold at most {limits.SCHEMA_ITEMS:,} items, "
                "counting each use of a YAML alias."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, place) for item in node.value]
        if isinstance(node, yaml.ScalarNode):
            return node.value
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            name = key.value
            if not isinstance(name, str):
                raise WrapupError(f"{self.source}, line {line}: expected a name before the colon.")
            inner = (*place, name)
            if name in own:
                raise WrapupError(
                    f"{self.source}, line {line}, {'.'.join(inner)}: {name!r} is already on line "
                    f"{self.lines[inner]}. Remove or rename one of them."
                )
            self.lines[inner] = line
            if name == "<<" and isinstance(value, yaml.MappingNode):
                merged |= self.plain(value, place)
            else:
                empty = isinstance(value, yaml.ScalarNode) and value.value in ("~", "null")
                own[name] = None if empty and not value.style else self.plain(value, inner)
        return merged | own
