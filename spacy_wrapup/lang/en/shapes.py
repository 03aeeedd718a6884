"""AutoSlog's extraction patterns (Riloff 1993): the grammatical places that each noun fills."""

from collections import defaultdict

from spacy_wrapup.lang import ExtractionPattern
from spacy_wrapup.lang.en.arguments import Frame
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import appositives, conjuncts, prepositional_objects, wholes
from spacy_wrapup.text.tokens import Tokens, by_word, once

_AUXILIARIES = ("be", "become", "have", "remain")
# Keeps a long chain of appositives from piling up patterns.
_MOST_PASSED_ON = 20

_Found = dict[int, list[ExtractionPattern]]


@once
def extraction_patterns(tokens: Tokens) -> list[tuple[ExtractionPattern, ...]]:
    """For each word, the patterns that would extract it."""
    found: _Found = defaultdict(list)
    verbs = frames(tokens)
    for frame in verbs.values():
        _add_verb(tokens, frame, found)
    _add_nouns(tokens, verbs, found)
    _pass_on(tokens, found)
    return by_word(found, len(tokens))


def _one(place: str, shape: str, word: str, trigger: int) -> ExtractionPattern:
    name = f"{place}-{shape}-{word}"
    return ExtractionPattern(name, trigger, (name,))


def _two(place: str, shape: str, first: str, second: str, trigger: int) -> ExtractionPattern:
    second = second.replace(" ", "_")
    parts = f"{place}-{first}", f"{place}-{second}"
    return ExtractionPattern(f"{place}-{shape}-{first}-{second}", trigger, parts)


def _add_verb(tokens: Tokens, frame: Frame, found: _Found) -> None:
    verb, lemma = frame.verb, frame.predicate.replace(" ", "_")
    voice = "passive" if frame.passive else "active"
    governor = frame.governor.predicate.replace(" ", "_") if frame.governor else ""
    follows_verb = bool(governor) and frame.infinitive
    links = lemma in _AUXILIARIES and frame.subjects and frame.objects
    if frame.subjects:
        patterns = [_one("subj", voice, lemma, verb)]
        if follows_verb:
            patterns.append(_two("subj", "verb-infinitive", governor, lemma, verb))
        if links:
            noun = frame.objects[0]
            patterns.append(_two("subj", "aux", lemma, tokens.lemmas[noun], noun))
        for word in frame.subjects:
            found[word] += patterns
    if frame.objects:
        patterns = [_one("dobj", voice, lemma, verb)]
        if frame.infinitive:
            patterns.append(_one("dobj", "infinitive", lemma, verb))
        elif tokens.tags[verb] == "VBG" and not frame.has_auxiliary:
            patterns.append(_one("dobj", "gerund", lemma, verb))
        if follows_verb:
            patterns.append(_two("dobj", "verb-infinitive", governor, lemma, verb))
        if links:
            noun = frame.subjects[0]
            patterns.append(_two("dobj", "aux", tokens.lemmas[noun], lemma, noun))
        for word in frame.objects:
            found[word] += patterns
    for word in frame.agents:
        found[word].append(_two("pp", voice, lemma, "by", verb))
    for preposition, word in frame.prepositions:
        found[word].append(_two("pp", voice, lemma, preposition, verb))
    for word in frame.recipients:
        found[word].append(_one("iobj", voice, lemma, verb))
    for word in frame.complements:
        found[word].append(_one("complement", voice, lemma, verb))


def _add_nouns(tokens: Tokens, verbs: dict[int, Frame], found: _Found) -> None:
    heads, pos, lemmas = tokens.heads, tokens.pos, tokens.lemmas
    for word, dep in enumerate(tokens.deps):
        if dep == "prep" or dep == "agent":
            head = heads[word]
            if head not in verbs and pos[head] != "ADP":
                shape = "adjective" if pos[head] in ("ADJ", "ADV", "VERB") else "noun"
                for preposition, noun in prepositional_objects(tokens, word):
                    found[noun].append(_two("pp", shape, lemmas[head], preposition, head))
        elif dep == "poss":
            for noun in conjuncts(tokens, word):
                found[noun].append(_one("poss", "noun", lemmas[heads[word]], heads[word]))
        elif (dep == "compound" or dep == "nmod") and pos[heads[word]] == "NOUN":
            found[word].append(_one("modifier", "noun", lemmas[heads[word]], heads[word]))


def _pass_on(tokens: Tokens, found: _Found) -> None:
    """What is said of a noun is said of its appositives, and of X in "members of X"."""
    holders = {
        tokens.heads[word]
        for word, dep in enumerate(tokens.deps)
        if dep == "appos" or (dep == "prep" and tokens.lower[word] == "of")
    }
    # Partitives go first: "Ann, a member of X, left" says nothing of X.
    for heirs_of in (wholes, appositives):
        for word in sorted(holders):
            for heir in heirs_of(tokens, word) if found[word] else ():
                found[heir] += found[word][:_MOST_PASSED_ON]
