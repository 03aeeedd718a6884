"""Mentions that describe a thing: "a QX stepper", "the stepper", "the system", "the company"."""

from collections import defaultdict, deque
from dataclasses import dataclass

from spacy_wrapup.coref.groups import Groups, Site
from spacy_wrapup.lang.en.phrases import phrase, prepositional_objects
from spacy_wrapup.lang.en.pronouns import Sort, antecedents, is_plural, prominence, sort_of
from spacy_wrapup.lang.en.wordnet import hypernyms
from spacy_wrapup.lang.en.words import ANY_ORGANISATION, words
from spacy_wrapup.text.tokens import Tokens

_DEFINITE = words("the this that these those both its his her their")
_INTRODUCING = words(
    "a an another other second third further additional more some several many any no each every"
)
_UNINFORMATIVE = words("new same said latter aforementioned")
_ANY_THING = words("system machine device product tool equipment unit model apparatus instrument")
# How many earlier mentions a new one is compared with, and how far back a general term looks.
_MOST_COMPARED, _FURTHEST_SENTENCES = 30, 3


@dataclass(slots=True)
class _Thing:
    site: Site
    modifiers: set[str]


def _determiner(tokens: Tokens, head: int) -> str:
    for child in tokens.children[head]:
        if child < head and tokens.deps[child] in ("det", "poss"):
            return tokens.lower[child] if tokens.pos[child] in ("DET", "PRON") else "the"
    return ""


def _modifiers(tokens: Tokens, site: Site) -> set[str]:
    """The words that tell this thing from others with its head word."""
    head = site.head
    found = set(phrase(tokens, head))
    for child in tokens.children[head]:
        if tokens.deps[child] == "poss":
            found.add(antecedents(tokens).get(child, child))
        elif tokens.deps[child] == "prep":
            for name, noun in prepositional_objects(tokens, child)[:3]:
                if name == "of" or tokens.pos[noun] in ("PROPN", "NUM"):
                    found.update(phrase(tokens, noun))
        elif tokens.deps[child] in ("nummod", "appos") and child == head + 1:
            found.add(child)
    found = found - set(site.span) if site.member else found | set(site.span)
    return {
        tokens.lower[word]
        for word in found - {head}
        if tokens.pos[word] not in ("DET", "PUNCT", "ADP", "PART", "PRON", "CCONJ")
    } - _UNINFORMATIVE


def join_descriptions(tokens: Tokens, groups: Groups, sites: list[Site]) -> set[int]:
    """Join each description to the latest one with its head word that does not contradict it.

    Returns the head words of those that were joined.
    """
    seen: dict[object, deque[_Thing]] = defaultdict(lambda: deque(maxlen=_MOST_COMPARED))
    joined = set()
    for site in sites:
        head = site.head
        if not site.member and (
            tokens.pos[head] not in ("NOUN", "PROPN") or sort_of(tokens, head) is Sort.AMOUNT
        ):
            continue
        if tokens.pos[head] in ("VERB", "AUX"):
            continue
        earlier = seen[site.member or tokens.lemmas[head], is_plural(tokens, head)]
        thing = _Thing(site, _modifiers(tokens, site))
        for other in reversed(earlier):
            if _is_same(tokens, thing, other) and groups.join(other.site.node, site.node):
                thing.modifiers |= other.modifiers
                earlier.remove(other)
                joined.add(head)
                break
        earlier.append(thing)
    return joined


def _is_same(tokens: Tokens, later: _Thing, earlier: _Thing) -> bool:
    head, other = later.site.head, earlier.site.head
    if head == other:
        return True
    if tokens.heads[head] == tokens.heads[other] or (
        tokens.deps[head] == "conj" and tokens.sentences[head] == tokens.sentences[other]
    ):
        return False
    determiner = _determiner(tokens, head)
    if determiner in _DEFINITE:
        is_near = tokens.sentences[head] - tokens.sentences[other] <= 1
        return not (later.modifiers - earlier.modifiers) & _INTRODUCING and (
            later.modifiers <= earlier.modifiers
            or (is_near and not earlier.modifiers and _determiner(tokens, other) in ("a", "an"))
        )
    if later.modifiers != earlier.modifiers or later.modifiers & _INTRODUCING:
        return False
    # "a QX stepper" twice is one kind of stepper, but "a bomb" twice may be two bombs.
    has_name = any(tokens.pos[word] == "PROPN" for word in phrase(tokens, head))
    return determiner not in _INTRODUCING or (has_name and determiner in ("a", "an"))


def general_terms(tokens: Tokens, groups: Groups, settled: set[int]) -> dict[int, Site]:
    """What "the company", "the system" and "the vehicle" stand for, by their head words."""
    sites = {site.head: site for site in groups.closed if tokens.pos[site.head] != "VERB"}
    classed = set(sites)
    sites |= groups.open
    # An anaphor makes what it stands for prominent again.
    recalled = {word: sites[noun] for word, noun in antecedents(tokens).items() if noun in sites}
    recent: deque[tuple[int, Site]] = deque(maxlen=_MOST_COMPARED)
    found = {}
    for word, pos in enumerate(tokens.pos):
        site = recalled.get(word) or sites.get(word)
        if pos in ("NOUN", "PROPN") and word not in settled and _is_bare_definite(tokens, word):
            fitting = [
                (prominence(tokens, place, word) + 2 * other.confidence, place, other)
                for place, other in recent
                if tokens.sentences[word] - tokens.sentences[place] <= _FURTHEST_SENTENCES
                and tokens.heads[place] != tokens.heads[word]
                and not (word in classed and other.head in classed)
                and _covers(tokens, word, other)
            ]
            if fitting:
                site = found[word] = max(fitting, key=lambda item: item[:2])[2]
        if site and tokens.deps[word] not in ("compound", "amod", "nmod", "nummod"):
            recent.append((word, site))
    return found


def _is_bare_definite(tokens: Tokens, word: int) -> bool:
    before = word - 1 - (word > 1 and tokens.lower[word - 1] in _UNINFORMATIVE)
    return (
        before >= 0
        and tokens.lower[before] in ("the", "this", "these")
        and tokens.heads[before] == word
        and tokens.lower[word + 1 : word + 2] != ["of"]
        and tokens.deps[word] not in ("appos", "attr")
    )


def _covers(tokens: Tokens, general: int, site: Site) -> bool:
    """Whether the general term can stand for this mention."""
    term, head = tokens.lemmas[general], site.head
    if is_plural(tokens, general) != is_plural(tokens, head) and term != "equipment":
        return False
    sort, is_name = sort_of(tokens, head), tokens.pos[head] == "PROPN"
    if term in ANY_ORGANISATION:
        return is_name and not site.member and sort in (Sort.ORGANISATION, Sort.NAME)
    classes = hypernyms(tokens.lemmas[head], "n")
    if term in _ANY_THING:
        if is_name:
            return sort is Sort.THING or any(map(str.isdigit, tokens.words[head]))
        # The dictionary may know "stepper" only as a dancer, and "etcher" as an artist.
        is_agent_noun = sort is Sort.PERSON and tokens.lemmas[head].endswith("er")
        is_named_kind = any(tokens.pos[word] == "PROPN" for word in phrase(tokens, head))
        if site.member or (is_agent_noun and is_named_kind):
            return sort in (Sort.THING, Sort.PERSON)
        return tokens.pos[head] == "NOUN" and (not classes or "instrumentality.n.03" in classes)
    own_class = hypernyms(term, "n")[:1]
    return not is_name and bool(own_class) and own_class[0] in classes[1:]
