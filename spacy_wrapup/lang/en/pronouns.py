"""What third-person pronouns stand for: the most prominent noun that agrees with them."""

from enum import Enum, auto

from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.wordnet import hypernyms
from spacy_wrapup.lang.en.words import ANY_ORGANISATION, LEGAL_FORMS, TITLES, words
from spacy_wrapup.text.tokens import Tokens, once

_PERSONAL = words("he him his himself she her hers herself")
_NEUTER = words("it its itself")
_PLURAL = words("they them their theirs themselves")
_PRONOUNS = _PERSONAL | _NEUTER | _PLURAL
_AMOUNTS = words("DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL")
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 2.0, "attr": 1.0, "poss": 1.0, "pobj": 1.0}
_FURTHEST_WORDS, _FURTHEST_SENTENCES, _HIGHEST_CLAUSE = 100, 2, 4


class Sort(Enum):
    PERSON = auto()
    ORGANISATION = auto()
    PLACE = auto()
    AMOUNT = auto()
    THING = auto()
    # The entity recogniser guesses at a lone unknown name, so its label is not believed.
    NAME = auto()


def sort_of(tokens: Tokens, noun: int) -> Sort:
    label = tokens.ent_types[noun]
    if label in _AMOUNTS or tokens.pos[noun] == "NUM":
        return Sort.AMOUNT
    if tokens.lower[noun].rstrip(".") in LEGAL_FORMS:
        return Sort.ORGANISATION
    classes = hypernyms(tokens.lemmas[noun], "n")
    if tokens.pos[noun] != "PROPN":
        return next((sort for name, sort in _CLASSES.items() if name in classes), Sort.THING)
    several_words = bool(label) and not tokens.ent_begins[noun]
    if (label == "PERSON" and several_words) or tokens.lower[noun - 1].rstrip(".") in TITLES:
        return Sort.PERSON
    if label in ("GPE", "LOC") and (
        "location.n.01" in classes or tokens.lower[tokens.heads[noun]] in ("in", "near")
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


def is_plural(tokens: Tokens, noun: int) -> bool:
    return tokens.tags[noun] == "NNS"


def prominence(tokens: Tokens, noun: int, anaphor: int) -> float:
    """Subjects outrank objects, and a noun fades with every sentence and word after it."""
    score = _PROMINENCE.get(tokens.deps[noun], 0.0)
    head = tokens.heads[noun]
    score += 0.5 * (tokens.heads[head] == head) + (tokens.deps[head] == "agent")
    sentences = tokens.sentences[anaphor] - tokens.sentences[noun]
    return score - 1.5 * sentences - 0.001 * (anaphor - noun)


@once
def antecedents(tokens: Tokens) -> dict[int, int]:
    """The noun that each pronoun stands for, where one is found. Never another pronoun."""
    found: dict[int, int] = {}
    for word, form in enumerate(tokens.lower):
        if form in _PRONOUNS and tokens.pos[word] == "PRON" and not _is_empty(tokens, word):
            noun = _subject_above(tokens, word, found)
            if noun is None:
                noun = _most_prominent(tokens, word, found)
            if noun is not None:
                found[word] = noun
    return found


def name_for(tokens: Tokens, noun: int) -> int:
    """For "the company", the organisation that was last a subject. Any other noun is itself."""
    if tokens.lower[noun] not in ANY_ORGANISATION or tokens.lower[noun - 1] != "the":
        return noun
    earlier = range(noun - 1, max(noun - _FURTHEST_WORDS, -1), -1)
    subjects = (w for w in earlier if tokens.deps[w] == "nsubj" and tokens.pos[w] == "PROPN")
    subjects = (w for w in subjects if tokens.heads[w] != tokens.heads[noun])
    return next((w for w in subjects if sort_of(tokens, w) in (Sort.ORGANISATION, Sort.NAME)), noun)


def _is_empty(tokens: Tokens, word: int) -> bool:
    """Whether "it" stands for nothing, as in "it was reported that" and "it is hard to say"."""
    if tokens.lower[word] != "it" or tokens.deps[word] not in ("nsubj", "nsubjpass"):
        return False
    verb = tokens.heads[word]
    deps = {tokens.deps[child] for child in tokens.children[verb] if child > verb}
    if tokens.lemmas[verb] in ("be", "seem", "appear"):
        return bool(deps & {"ccomp", "xcomp"})
    return tokens.deps[word] == "nsubjpass" and "ccomp" in deps


def _agrees(tokens: Tokens, pronoun: int, noun: int) -> bool:
    if tokens.pos[noun] not in ("NOUN", "PROPN"):
        return False
    form, sort = tokens.lower[pronoun], sort_of(tokens, noun)
    if sort is Sort.AMOUNT or (form in _PLURAL) != is_plural(tokens, noun):
        return form in _PLURAL and tokens.tags[noun] == "NNPS"
    if form in _PERSONAL:
        return sort in (Sort.PERSON, Sort.NAME)
    # Many words for people also name firms and machines: "maker", "printer".
    return form in _PLURAL or sort is not Sort.PERSON or tokens.lemmas[noun].endswith("er")


def _subject_above(tokens: Tokens, pronoun: int, found: dict[int, int]) -> int | None:
    """X in "X said it bought Y" and in "X sold its mill"."""
    verbs = frames(tokens)
    may_be_own_subject = tokens.deps[pronoun] == "poss" or "sel" in tokens.lower[pronoun]
    own_subjects: list[int] | None = None
    word, clauses = pronoun, 0
    for _ in range(4 * _HIGHEST_CLAUSE):
        if tokens.heads[word] == word or clauses == _HIGHEST_CLAUSE:
            break
        word = tokens.heads[word]
        if word not in verbs:
            continue
        clauses, subjects = clauses + 1, verbs[word].subjects
        if own_subjects is None:
            own_subjects = [] if may_be_own_subject else subjects
        if len(subjects) == 1 and subjects != own_subjects:
            noun = found.get(subjects[0], subjects[0])
            if _agrees(tokens, pronoun, noun):
                return noun
    return None


def _most_prominent(tokens: Tokens, pronoun: int, found: dict[int, int]) -> int | None:
    sentence = max(tokens.sentences[pronoun] - _FURTHEST_SENTENCES, 0)
    first = max(tokens.sentence_bounds[sentence], pronoun - _FURTHEST_WORDS)
    verb = frames(tokens).get(tokens.heads[pronoun])
    taken = [found.get(subject, subject) for subject in verb.subjects[:5]] if verb else []
    candidates = [word for word in range(first, pronoun) if tokens.deps[word] in _PROMINENCE]
    for word in sorted(candidates, key=lambda word: -prominence(tokens, word, pronoun)):
        noun = found.get(word, word)
        if noun not in taken and _agrees(tokens, pronoun, noun):
            return noun
    return None
