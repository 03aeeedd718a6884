"""The pattern language: `COMPANY+appoint+PERSON`, `PERSON+resign`, `*+attack.n+*`, `crude oil`."""

import re
from typing import NamedTuple

from spacy_wrapup.errors import WrapupError

ANY = "*"
# After a noun that stands in the verb's place, as in `*+acquisition.n+COMPANY`.
NOUN = ".n"
ROLES = ("subject", "object")
# Classes that spacy-wordnet supplies, as in `SYNSET:vessel.n.02` and `DOMAIN:banking`.
SYNSET, DOMAIN = "SYNSET:", "DOMAIN:"

_CLASS = re.compile(r"[A-Z][A-Z0-9_-]*|SYNSET:[^\s+=#]+\.[nvas]\.\d\d|DOMAIN:[a-z_]+")
_LEMMA = re.compile(r"\w[\w'’.&/-]*( \w[\w'’.&/-]*)*")
_KEYWORD = re.compile(r"\w[\w'’.&/ -]*(?:(?<=\w)\*)?")
_EXAMPLES = (
    "A line holds one pattern, such as COMPANY+appoint+PERSON, PERSON+resign or *+blow up+bridge, "
    "or one word or phrase."
)


class Pattern(NamedTuple):
    # Empty for a keyword, whose words stand in the verb's place.
    subject: str
    verb: str
    # Empty for a verb that has no object.
    object: str = ""

    @property
    def is_keyword(self) -> bool:
        return not self.subject

    def __str__(self) -> str:
        return "+".join(element for element in self if element)


def is_class(element: str) -> bool:
    return _CLASS.fullmatch(element) is not None


def is_lemma(element: str) -> bool:
    return element == element.lower() and _LEMMA.fullmatch(element) is not None


def needs_spacy_wordnet(element: str) -> bool:
    return element.startswith((SYNSET, DOMAIN))


def parse_pattern(text: str) -> Pattern:
    elements = [" ".join(element.split()) for element in text.split("+")]
    # People put a phrase in quotation marks, as they do for a search engine.
    if len(elements) == 1 and _KEYWORD.fullmatch(keyword := elements[0].strip('"“”')):
        return Pattern("", keyword.strip().lower())
    fault = _fault(elements)
    if fault:
        raise WrapupError(f"{text.strip()!r} is not a pattern: {fault}. {_EXAMPLES}")
    return Pattern(*elements)


def _fault(elements: list[str]) -> str | None:
    if len(elements) not in (2, 3):
        return "it needs a subject, a verb and perhaps an object, joined by +"
    if not all(elements):
        return "one of its parts is empty (write * for any argument or none)"
    for element in elements:
        if not (element == ANY or is_class(element) or is_lemma(element)):
            return f"{element!r} is neither a CLASS in capitals, a lemma in lower case, nor *"
    subject, verb, *rest = elements
    if verb == ANY and not any(map(is_lemma, [subject, *rest])):
        return "its verb can be * only where an argument is a lemma"
    if is_class(verb) and not needs_spacy_wordnet(verb):
        return f"its verb must be a lemma, in lower case ({verb.lower()})"
    return None
