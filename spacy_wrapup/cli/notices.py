"""What commands tell the user beside their results."""

import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence

from spacy_wrapup import lang
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document


def notify(message: str) -> None:
    print(f"wrapup: {message}", file=sys.stderr)


def foreign_ids(documents: Iterable[Document]) -> list[str]:
    return [document.id for document in documents if lang.notation().is_foreign(document.text)]


def notify_foreign(ids: Sequence[str], advice: str) -> None:
    if ids:
        notify(f"documents that are not in English: {len(ids):,} ({some(ids)}). {advice}")


def command_line(words: Sequence[str]) -> str:
    """Quoted for the user's kind of shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
