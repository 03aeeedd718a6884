"""What commands tell the user beside their results."""

import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

from spacy_wrapup import lang
from spacy_wrapup.lang.identifying import base_for, language_of, name_of
from spacy_wrapup.model.names import some
from spacy_wrapup.model.records import Document


def notify(message: str) -> None:
    print(f"wrapup: {message}", file=sys.stderr)


def foreign_ids(documents: Iterable[Document], language: str = "") -> list[str]:
    is_foreign = lang.notation(language).is_foreign
    return [document.id for document in documents if is_foreign(document.text)]


def notify_foreign(ids: Sequence[str], advice: str, language: str = "") -> None:
    if ids:
        name = name_of(language)
        notify(f"documents that are not in {name}: {len(ids):,} ({some(ids)}). {advice}")


def notify_unfit(documents: Sequence[Document], language: str, advice: str) -> None:
    """Of texts to learn from. Where most are in another language, it is the base that is wrong."""
    found = language_of([document.text for document in documents], language)
    if found == language:
        notify_foreign(foreign_ids(documents, language), advice, language)
    else:
        notify(f"the base reads {name_of(language)}. {language_notice(found)}")


def language_notice(language: str) -> str:
    opening, base = f"The texts are in {name_of(language)}", base_for(language)
    if base is None:
        return f"{opening}, for which spaCy has no pipeline. Give --base one with a parser."
    if find_spec(base):
        return f"{opening}: train with --base {base}."
    return f"{opening}: train with --base {base}, after `python -m spacy download {base}`."


def command_line(words: Sequence[str]) -> str:
    """Quoted for the user's kind of shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
