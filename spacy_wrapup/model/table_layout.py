"""How the user's own table is laid out, so that output can be pasted under it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from spacy_wrapup.model.slots import Slot

USUAL_SEPARATOR = "; "


@dataclass(frozen=True)
class TableLayout:
    # Every heading, in order. A column that is neither a slot nor named below is left empty.
    columns: tuple[str, ...] = ()
    # The headings over the documents' ids, texts and dates.
    id: str = ""
    text: str = ""
    date: str = ""
    # What follows each id, where the table names files: ".pdf".
    suffix: str = ""
    # By slot, where it is not the usual one.
    separators: dict[str, str] = field(default_factory=dict)

    def separator(self, slot: Slot) -> str:
        """What stands between the values in a cell: nothing, if the slot holds only one."""
        return self.separators.get(slot.name, USUAL_SEPARATOR) if slot.many else ""

    def to_dict(self) -> dict[str, Any]:
        settings = {**asdict(self), "columns": list(self.columns)}
        return {name: setting for name, setting in settings.items() if setting}
