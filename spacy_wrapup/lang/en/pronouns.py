"""What third-person pronouns stand for: the most prominent noun that agrees with them."""

import gzip
import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from spacy_wrapup.lang import Sort
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import phrase
from spacy_wrapup.lang.en.spelling import is_name
from spacy_wrapup.lang.en.wordnet import hypernyms, may_be
from spacy_wrapup.lang.en.words import LEGAL_FORMS, TITLES, words
from spacy_wrapup.text.tokens import Tokens, once

GIVEN_NAMES = Path(__file__).parent / "data" / "given-names.json.gz"
_MALE = words("he him his himself mr sir lord man boy king prince father son brother husband uncle")
_FEMALE = words(
    "she her hers herself mrs ms miss lady woman girl queen princess mother daughter sister wife"
    " aunt widow actress waitress nun"
)
_SEXES = dict.fromkeys(_MALE, "he") | dict.fromkeys(_FEMALE, "she")
_NEUTER = words("it its itself")
_PLURAL = words("they them their theirs themselves")
_PRONOUNS = _NEUTER | _PLURAL | _SEXES.keys()
_MARKS = TITLES | LEGAL_FORMS
_AMOUNTS = words("DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL")
# A sentence back costs half a subject, and the nearer word wins a tie.
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 2.0, "attr": 1.0, "poss": 1.0, "pobj": 1.0}
_MAIN_CLAUSE, _A_SENTENCE, _A_WORD = 0.5, 1.5, 0.001
# How far a pronoun looks, and how many of its verb's arguments it is told from.
FURTHEST_WORDS, _FURTHEST_SENTENCES, _HIGHEST_CLAUSE, _MOST_FELLOWS = 100, 2, 4, 5
# In words: a few pages.
_FURTHEST_NAME = 2000


def sort_of(tokens: Tokens, noun: int) -> Sort:
    label = tokens.ent_types[noun]
    if label in _AMOUNTS or tokens.pos[noun] == "NUM":
        return Sort.AMOUNT
    if tokens.lower[noun].rstrip(".") in LEGAL_FORMS:
        return Sort.ORGANISATION
    usual = _sort_of_lemma(tokens.lemmas[noun])
    if tokens.pos[noun] != "PROPN":
        return usual
    several_words = bool(label) and not tokens.ent_begins[noun]
    if (label == "PERSON" and several_words) or tokens.lower[noun - 1].rstrip(".") in TITLES:
        return Sort.PERSON
    if label in ("GPE", "LOC") and (
        usual is Sort.PLACE or tokens.lower[tokens.heads[noun]] in ("in", "near")
    ):
        return Sort.PLACE
    if label == "PRODUCT":
        return Sort.THING
    is_sure = several_words or tokens.words[noun].isupper()
    return Sort.ORGANISATION if label == "ORG" and is_sure else Sort.NAME


_CLASSES = {
    "person.n.01": Sort.PERSON,
    "organization.n.01": Sort.ORGANISATION,
    "location.n.01": Sort.PLACE,
    "measure.n.02": Sort.AMOUNT,
}


@lru_cache(maxsize=50_000)
def _sort_of_lemma(lemma: str) -> Sort:
    classes = hypernyms(lemma, "n")
    return next((sort for name, sort in _CLASSES.items() if name in classes), Sort.THING)


def is_plural(tokens: Tokens, noun: int) -> bool:
    return tokens.tags[noun] == "NNS"


def prominence(tokens: Tokens, noun: int, anaphor: int) -> float:
    """Subjects outrank objects, and a noun fades with every sentence and word after it."""
    score = _PROMINENCE.get(tokens.deps[noun], 0.0)
    head = tokens.heads[noun]
    score += _MAIN_CLAUSE * (tokens.heads[head] == head) + (tokens.deps[head] == "agent")
    sentences = tokens.sentences[anaphor] - tokens.sentences[noun]
    return score - _A_SENTENCE * sentences - _A_WORD * (anaphor - noun)


@once
def antecedents(tokens: Tokens) -> dict[int, int]:
    """The noun that each pronoun stands for, where one is found. Never another pronoun."""
    found: dict[int, int] = {}
    # The sex that an earlier pronoun gave a noun.
    sexes: dict[int, str] = {}
    for word, form in enumerate(tokens.lower):
        if form not in _PRONOUNS or tokens.pos[word] != "PRON" or _is_empty(tokens, word):
            continue
        fellows = [found.get(other, other) for other in _fellows(tokens, word)]
        for noun in (found.get(other, other) for other in _candidates(tokens, word)):
            if _agrees(tokens, form, noun, sexes) and not any(
                _repeats(tokens, fellow, noun) for fellow in fellows
            ):
                found[word] = noun
                if form in _SEXES:
                    sexes[noun] = _SEXES[form]
                break
    return found


def _is_empty(tokens: Tokens, word: int) -> bool:
    """Whether "it" stands for nothing, as in "it was reported that" and "it is hard to say"."""
    if tokens.lower[word] != "it" or tokens.deps[word] not in ("nsubj", "nsubjpass"):
        return False
    verb = tokens.heads[word]
    deps = {tokens.deps[child] for child in tokens.children[verb] if child > verb}
    if tokens.lemmas[verb] in ("be", "seem", "appear"):
        return bool(deps & {"ccomp", "xcomp"})
    return tokens.deps[word] == "nsubjpass" and "ccomp" in deps


def _fellows(tokens: Tokens, pronoun: int) -> list[int]:
    """The other arguments of its verb: "she sued Ann" and "Ann wrote to her" each speak of two."""
    head = tokens.heads[pronoun]
    if tokens.deps[pronoun] == "pobj" and tokens.lower[head] != "with":
        head = tokens.heads[head]
    frame = frames(tokens).get(head)
    if frame is None or "sel" in tokens.lower[pronoun] or frame.predicate in ("be", "become"):
        return []
    roles = frame.subjects, frame.objects, frame.agents, frame.recipients
    nouns = [noun for nouns in roles for noun in nouns[:_MOST_FELLOWS]]
    nouns += [noun for _, noun in frame.prepositions[:_MOST_FELLOWS]]
    return [noun for noun in nouns if noun != pronoun]


def _repeats(tokens: Tokens, one: int, other: int) -> bool:
    """Whether the first noun is the second, or is its name in full or in part."""
    if tokens.pos[one] != "PROPN" or tokens.pos[other] != "PROPN":
        return one == other
    short, long = (
        [tokens.lower[w] for w in phrase(tokens, noun) if tokens.lower[w].rstrip(".") not in _MARKS]
        for noun in (one, other)
    )
    return one == other or short in (long[: len(short) or None], long[-len(short) :])


def _candidates(tokens: Tokens, pronoun: int) -> Iterator[int]:
    """First X in "X said it bought Y" and "X sold its mill", then earlier nouns by prominence."""
    verbs, word, clauses = frames(tokens), pronoun, 0
    for _ in range(4 * _HIGHEST_CLAUSE):
        if tokens.heads[word] == word or clauses == _HIGHEST_CLAUSE:
            break
        word = tokens.heads[word]
        if word in verbs:
            clauses += 1
            if len(verbs[word].subjects) == 1:
                yield verbs[word].subjects[0]
    sentence = max(tokens.sentences[pronoun] - _FURTHEST_SENTENCES, 0)
    first = max(tokens.sentence_bounds[sentence], pronoun - FURTHEST_WORDS)
    earlier = [word for word in range(first, pronoun) if tokens.deps[word] in _PROMINENCE]
    yield from sorted(earlier, key=lambda word: -prominence(tokens, word, pronoun))


def _agrees(tokens: Tokens, pronoun: str, noun: int, sexes: dict[int, str]) -> bool:
    if tokens.pos[noun] not in ("NOUN", "PROPN"):
        return False
    sort = sort_of(tokens, noun)
    if sort is Sort.AMOUNT or (pronoun in _PLURAL) != is_plural(tokens, noun):
        return pronoun in _PLURAL and tokens.tags[noun] == "NNPS"
    if pronoun in _SEXES:
        if sort not in (Sort.PERSON, Sort.NAME) and tokens.lower[noun] not in _SEXES:
            return False
        return (sexes.get(noun) or _sex_of(tokens, noun)) in (None, _SEXES[pronoun])
    if pronoun in _PLURAL or sort is not Sort.PERSON:
        return noun not in sexes
    # Many words for people also name firms and machines: "maker", "printer".
    is_common = tokens.pos[noun] == "NOUN" and not _sex_of(tokens, noun)
    return is_common and may_be(tokens.lemmas[noun], "organization.n.01", "device.n.01")


def _sex_of(tokens: Tokens, noun: int) -> str | None:
    """ "he" or "she", from the noun itself, or from the title or given name that a name has."""
    form = tokens.lower[noun]
    if tokens.pos[noun] != "PROPN":
        return "she" if form.endswith("woman") else _SEXES.get(form)
    # A surname has the sex of the full name that the text gave first.
    first = tokens.lower.index(form, max(noun - _FURTHEST_NAME, 0))
    full = first if _repeats(tokens, noun, first) else noun
    for word in phrase(tokens, full):
        part = tokens.lower[word].rstrip(".")
        if part in _SEXES and word < full:
            return _SEXES[part]
        # Only the first name counts: Gregorio Rosa Chavez is a man.
        if part not in TITLES and (part in _given_names() or is_name(tokens.words[word])):
            return _given_names().get(part)
    return None


@cache
def _given_names() -> dict[str, str]:
    return json.loads(gzip.decompress(GIVEN_NAMES.read_bytes()))
