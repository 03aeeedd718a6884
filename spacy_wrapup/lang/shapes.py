"""AutoSlog's extraction patterns (Riloff 1993): the grammatical places that each noun fills."""

from collections.abc import Callable, Iterable

from spacy_wrapup.lang import ExtractionPattern
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens

# Keeps a long chain of appositives from piling up patterns.
_MOST_PASSED_ON = 20

Found = dict[int, list[ExtractionPattern]]


def one_word(place: str, shape: str, word: str, trigger: int) -> ExtractionPattern:
    name = f"{place}-{shape}-{word}"
    return ExtractionPattern(name, trigger, (name,))


def two_words(place: str, shape: str, first: str, second: str, trigger: int) -> ExtractionPattern:
    second = second.replace(" ", "_")
    parts = f"{place}-{first}", f"{place}-{second}"
    return ExtractionPattern(f"{place}-{shape}-{first}-{second}", trigger, parts)


def add_verb(tokens: Tokens, frame: Frame, found: Found, is_linking: bool, is_gerund: bool) -> None:
    verb, lemma = frame.verb, frame.predicate.replace(" ", "_")
    voice = "passive" if frame.passive else "active"
    governor = frame.governor.predicate.replace(" ", "_") if frame.governor else ""
    follows_verb = bool(governor) and frame.infinitive
    links = is_linking and frame.subjects and frame.objects
    if frame.subjects:
        patterns = [one_word("subj", voice, lemma, verb)]
        if follows_verb:
            patterns.append(two_words("subj", "verb-infinitive", governor, lemma, verb))
        if links:
            noun = frame.objects[0]
            patterns.append(two_words("subj", "aux", lemma, tokens.lemmas[noun], noun))
        for word in frame.subjects:
            found[word] += patterns
    if frame.objects:
        patterns = [one_word("dobj", voice, lemma, verb)]
        if frame.infinitive:
            patterns.append(one_word("dobj", "infinitive", lemma, verb))
        elif is_gerund and not frame.has_auxiliary:
            patterns.append(one_word("dobj", "gerund", lemma, verb))
        if follows_verb:
            patterns.append(two_words("dobj", "verb-infinitive", governor, lemma, verb))
        if links:
            noun = frame.subjects[0]
            patterns.append(two_words("dobj", "aux", tokens.lemmas[noun], lemma, noun))
        for word in frame.objects:
            found[word] += patterns
    for word in frame.agents:
        found[word].append(two_words("pp", voice, lemma, "by", verb))
    for preposition, word in frame.prepositions:
        found[word].append(two_words("pp", voice, lemma, preposition, verb))
    for word in frame.recipients:
        found[word].append(one_word("iobj", voice, lemma, verb))
    for word in frame.complements:
        found[word].append(one_word("complement", voice, lemma, verb))


def pass_on(
    tokens: Tokens, found: Found, holders: Iterable[int], *kin: Callable[[Tokens, int], list[int]]
) -> None:
    """What is said of a noun is said of X in "members of X", and of its appositives.

    In that order: "Ann, a member of X, left" says nothing of X.
    """
    for heirs_of in kin:
        for word in sorted(holders):
            for heir in heirs_of(tokens, word) if found[word] else ():
                found[heir] += found[word][:_MOST_PASSED_ON]
