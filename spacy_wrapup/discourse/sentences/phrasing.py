"""Quotations, lists, figures and the names of records, as sentences have them."""

from collections.abc import Iterable

from spacy_wrapup.features.scene import Scene
from spacy_wrapup.features.words import sentence_place
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, best_first
from spacy_wrapup.model.records import Place
from spacy_wrapup.text.tokens import Tokens

_LONGEST_QUOTATION = 80
# Of a sentence with no end, so many characters on each side of a word are its passage.
_REACH = 250


def shortened(words: str, most: int) -> str:
    line = " ".join(words.split())
    return line if len(line) <= most else f"{line[: most // 2]} ... {line[-most // 2 :]}"


def quoted(words: str) -> str:
    return f'"{shortened(words, _LONGEST_QUOTATION)}"'


def spelling(tokens: Tokens, word: int) -> str:
    """As the user's text has it, which may not be as the parser read it."""
    return tokens.text[tokens.starts[word] : tokens.ends[word]]


def passage(tokens: Tokens, word: int) -> Place:
    start, end = sentence_place(tokens, tokens.sentences[word])
    near = tokens.covering(tokens.starts[word] - _REACH, tokens.ends[word] + _REACH)
    return max(start, tokens.starts[near[0]]), min(end, tokens.ends[near[-1]])


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def share(chance: float) -> str:
    """Never 0% or 100% by rounding."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "under 1%" if chance < 0.5 else "over 99%"
    return f"{chance:.0%}"


def beside(score: float, bar: float) -> tuple[str, str]:
    """Both figures, with enough digits to show which is the greater."""
    digits = next((n for n in range(2, 8) if f"{score:.{n}f}" != f"{bar:.{n}f}"), 2)
    return f"{score:.{digits}f}", f"{bar:.{digits}f}"


def named(scene: Scene, record: CandidateRecord, depth: int = 2) -> str:
    """Such as: the deal with "Norvik"."""
    own = best_first(value for value in record.base.values if not value.target)
    # Words of the text tell records apart better than a class member does.
    if value := next((v for v in own if v.slot.is_open), own[0] if own else None):
        return f"the {record.type} with {quoted(value.value)}"
    if depth and (pointers := [v for v in record.base.values if v.target in scene.records]):
        return f"the {record.type} of {named(scene, scene.records[pointers[0].target], depth - 1)}"
    return f"the {record.type}"


def worded(scene: Scene, value: CandidateValue) -> str:
    return named(scene, scene.records[value.target]) if value.target else quoted(value.value)
