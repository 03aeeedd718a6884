"""Mentions that describe a thing: "a red truck", "the truck", "the vehicle"."""

from collections.abc import Iterable
from functools import lru_cache

from spacy_wrapup.lang import Candidate, Description, Sort
from spacy_wrapup.lang.en.phrases import phrase, prepositional_objects
from spacy_wrapup.lang.en.pronouns import (
    FURTHEST_WORDS,
    antecedents,
    is_plural,
    prominence,
    sort_of,
)
from spacy_wrapup.lang.en.wordnet import hierarchy, hypernyms, may_be
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.text.tokens import Tokens, once

_DEFINITE = words("the this that these those both its his her their")
_INTRODUCING = words(
    "a an another other second third further additional more some several many any no each every"
)
_UNINFORMATIVE = words("new same said latter aforementioned")
# How far back a general term looks.
_FURTHEST_SENTENCES = 3
# A sure mention gains what an object has over a noun with no role.
_CONFIDENCE_WEIGHT = 2
# WordNet has few names. An organisation's is taken to have the classes of these nouns.
_ORGANISATIONS = ("company", "corporation", "manufacturer")
# What it does not know at all may be a made thing of any class among the top levels of these.
_TOP_LEVELS = 3
_MADE = frozenset({"instrumentality.n.03", "commodity.n.01"})


def describe(tokens: Tokens, head: int, span: range, is_member: bool) -> Description | None:
    """What a value says of its thing, if it describes one. A member's own words say nothing."""
    pos = tokens.pos[head]
    is_thing = is_member or (pos in ("NOUN", "PROPN") and sort_of(tokens, head) is not Sort.AMOUNT)
    if not is_thing or pos in ("VERB", "AUX"):
        return None
    determiner, modifiers = _determiner(tokens, head), _modifiers(tokens, head, span, is_member)
    is_indefinite = determiner in ("a", "an")
    # "a Norvik truck" twice is one kind of truck, but "a truck" twice may be two trucks.
    is_kind = is_indefinite and any(tokens.pos[word] == "PROPN" for word in phrase(tokens, head))
    is_new = bool(modifiers & _INTRODUCING) or (determiner in _INTRODUCING and not is_kind)
    kind = tokens.lemmas[head], is_plural(tokens, head)
    return Description(*kind, modifiers, determiner in _DEFINITE, is_indefinite, is_new)


def _determiner(tokens: Tokens, head: int) -> str:
    for child in tokens.children[head]:
        if child < head and tokens.deps[child] in ("det", "poss"):
            return tokens.lower[child] if tokens.pos[child] in ("DET", "PRON") else "the"
    return ""


def _modifiers(tokens: Tokens, head: int, span: range, is_member: bool) -> set[str]:
    """The words that tell this thing from others with its head word."""
    found = set(phrase(tokens, head))
    for child in tokens.children[head]:
        if tokens.deps[child] == "poss":
            found.add(antecedents(tokens).get(child, child))
        elif tokens.deps[child] == "prep":
            for name, noun in prepositional_objects(tokens, child)[:3]:
                if name == "of" or tokens.pos[noun] in ("PROPN", "NUM"):
                    found.update(phrase(tokens, noun))
    found = found - set(span) if is_member else found | set(span)
    return {
        tokens.lower[word]
        for word in found - {head}
        if tokens.pos[word] not in ("DET", "PUNCT", "ADP", "PART", "PRON", "CCONJ")
    } - _UNINFORMATIVE


@once
def general_terms(tokens: Tokens) -> set[int]:
    """The nouns with nothing but "the" to say which thing is meant."""
    return {
        noun
        for word, form in enumerate(tokens.lower)
        if form in ("the", "this", "these") and word < (noun := tokens.heads[word]) <= word + 2
        if tokens.pos[noun] in ("NOUN", "PROPN") and tokens.deps[noun] not in ("appos", "attr")
        if _UNINFORMATIVE.issuperset(tokens.lower[word + 1 : noun])
        if tokens.lower[noun + 1 : noun + 2] != ["of"]
    }


def stands_for(tokens: Tokens, term: int, among: Iterable[Candidate]) -> int | None:
    """The most prominent of these nouns that is of the general term's class."""
    fitting = [
        (prominence(tokens, place, term) + _CONFIDENCE_WEIGHT * confidence, place, noun)
        for noun, place, confidence, is_member in among
        if tokens.sentences[term] - tokens.sentences[place] <= _FURTHEST_SENTENCES
        and tokens.heads[place] != tokens.heads[term]
        and is_plural(tokens, term) == is_plural(tokens, noun)
        and _covers(tokens, tokens.lemmas[term], noun, is_member)
    ]
    return max(fitting)[2] if fitting else None


def name_for(tokens: Tokens, noun: int) -> int:
    """For "the company", the subject's name that it stands for. Any other noun is itself."""
    if noun not in general_terms(tokens):
        return noun
    first = tokens.sentence_bounds[max(tokens.sentences[noun] - _FURTHEST_SENTENCES, 0)]
    earlier = range(max(first, noun - FURTHEST_WORDS), noun)
    names = (w for w in earlier if tokens.deps[w] == "nsubj" and tokens.pos[w] == "PROPN")
    name = stands_for(tokens, noun, (Candidate(word, word) for word in names))
    return noun if name is None else name


def _covers(tokens: Tokens, term: str, noun: int, is_member: bool) -> bool:
    """Whether the term names a class above the noun's."""
    above = hypernyms(term, "n")
    if (
        tokens.pos[noun] != "PROPN"
        and above
        and above[0] in hypernyms(tokens.lemmas[noun], "n")[1:]
    ):
        return True
    if _MADE.isdisjoint(above[:_TOP_LEVELS]):
        is_name = tokens.pos[noun] == "PROPN" and not is_member and _covers_organisations(term)
        return is_name and sort_of(tokens, noun) in (Sort.ORGANISATION, Sort.NAME)
    sort, lemma = sort_of(tokens, noun), tokens.lemmas[noun]
    if tokens.pos[noun] == "PROPN":
        return sort is Sort.THING or any(map(str.isdigit, lemma))
    # The dictionary may know a user's class, or the word for a tool, only as a person.
    is_tool = sort is Sort.PERSON and (is_member or may_be(lemma, "device.n.01"))
    return tokens.pos[noun] == "NOUN" and (is_tool or not hypernyms(lemma, "n"))


@lru_cache(maxsize=10_000)
def _covers_organisations(term: str) -> bool:
    table = hierarchy("n")
    classes = {name for noun in _ORGANISATIONS for name in hypernyms(noun, "n")}
    return any(table.names[sense] in classes for sense in table.senses(term))
