"""Names, descriptions and pronouns: what tells that two mentions speak of one thing."""

from collections.abc import Iterable

from spacy_wrapup.lang import Candidate, Description, Name, Sort, notation
from spacy_wrapup.lang.general.frames import frames
from spacy_wrapup.lang.general.parses import AMOUNTS
from spacy_wrapup.lang.general.phrases import (
    NOUNS,
    VERBS,
    agree,
    appositives,
    is_owner,
    phrase,
    prepositions,
    under,
)
from spacy_wrapup.lang.profile import profile
from spacy_wrapup.model.folding import fold
from spacy_wrapup.text.tokens import Tokens, once

# By the start of an entity's label, which differs from one language to the next.
_SORTS = {"PER": Sort.PERSON, "ORG": Sort.ORGANISATION, "LOC": Sort.PLACE, "GPE": Sort.PLACE}
# A sentence back costs half a subject, and the nearer word wins a tie.
_PROMINENCE = {"nsubj": 3, "nsubj:pass": 3, "obj": 2, "iobj": 1.5, "obl": 1, "obl:agent": 1.5}
_A_SENTENCE, _A_WORD, _CONFIDENCE_WEIGHT = 1.5, 0.001, 2
_FURTHEST_WORDS, _FURTHEST_SENTENCES = 100, 2


def _sort_of(tokens: Tokens, noun: int) -> Sort:
    label = tokens.ent_types[noun]
    if label in AMOUNTS or tokens.pos[noun] == "NUM":
        return Sort.AMOUNT
    if _plain(tokens, noun) in notation(tokens.language).LEGAL_FORMS:
        return Sort.ORGANISATION
    if tokens.pos[noun] != "PROPN":
        return Sort.THING
    is_sure = len(phrase(tokens, noun)) > 1 or label in ("LOC", "GPE")
    return _SORTS.get(label[:3].upper(), Sort.NAME) if is_sure else Sort.NAME


def _plain(tokens: Tokens, word: int) -> str:
    """A name in the genitive is the same name."""
    is_inflected = tokens.pos[word] == "PROPN" and tokens.morphs[word].get("Case", "Nom") != "Nom"
    return fold((tokens.lemmas if is_inflected else tokens.lower)[word]).replace(".", "")


def _is_plural(tokens: Tokens, noun: int) -> bool:
    return tokens.morphs[noun].get("Number") == "Plur"


def _prominence(tokens: Tokens, noun: int, anaphor: int) -> float:
    sentences = tokens.sentences[anaphor] - tokens.sentences[noun]
    role = _PROMINENCE.get(tokens.deps[noun], 0)
    return role - _A_SENTENCE * sentences - _A_WORD * (anaphor - noun)


def _earlier_nouns(tokens: Tokens, anaphor: int) -> list[int]:
    sentence = max(tokens.sentences[anaphor] - _FURTHEST_SENTENCES, 0)
    first = max(tokens.sentence_bounds[sentence], anaphor - _FURTHEST_WORDS)
    earlier = (word for word in range(first, anaphor) if tokens.deps[word] in _PROMINENCE)
    return [w for w in earlier if tokens.pos[w] in NOUNS and tokens.ent_types[w] not in AMOUNTS]


@once
def antecedents(tokens: Tokens) -> dict[int, int]:
    """The most prominent noun that agrees with each pronoun of the third person."""
    found: dict[int, int] = {}
    for word, said in enumerate(tokens.morphs):
        is_personal = said.get("Person") == "3" and said.get("PronType", "Prs") == "Prs"
        if not is_personal or tokens.pos[word] not in ("PRON", "DET") or "Reflex" in said:
            continue
        if tokens.deps[word].startswith("expl"):
            continue
        # It is none of its verb's other arguments. A possessive agrees with what is owned.
        frame = frames(tokens).get(tokens.heads[word])
        roles = (*frame.subjects, *frame.objects, *frame.agents) if frame else ()
        fellows = {found.get(other, other) for other in roles}
        features = () if "Poss" in said else ("Gender", "Number")
        nouns = [
            noun
            for noun in _earlier_nouns(tokens, word)
            if noun not in fellows and agree(tokens, word, noun, *features)
        ]
        if nouns:
            found[word] = max(nouns, key=lambda noun: _prominence(tokens, noun, word))
    return found


def name_at(tokens: Tokens, head: int, span: range) -> Name | None:
    """By its tags, and never by a capital: in German, every noun has one."""
    sort, around = _sort_of(tokens, head), phrase(tokens, head)
    if sort in (Sort.AMOUNT, Sort.THING):
        return None
    forms, titles = notation(tokens.language).LEGAL_FORMS, profile(tokens.language).titles
    own = [
        word
        for word in range(min(around.start, span.start), max(around.stop, span.stop))
        if word == head or tokens.pos[word] == "PROPN" or tokens.ent_types[word]
    ]
    parts = [part for word in own if (part := _plain(tokens, word)).isalnum()]
    mark = parts[-1] if parts[1:] and parts[-1] in forms else ""
    kept = tuple(part for part in parts if part != mark and part not in titles)
    sort = Sort.ORGANISATION if mark else sort
    return Name(kept, mark, head, range(own[0], own[-1] + 1), sort) if kept else None


def aliases(tokens: Tokens, head: int) -> list[int]:
    """The nouns that name the same thing, as in "Ana Ruiz, la jueza"."""

    def could_be_one(other: int) -> bool:
        sorts = {_sort_of(tokens, head), _sort_of(tokens, other)}
        is_aside = tokens.words[phrase(tokens, other).start - 1] in "(["
        is_apart = Sort.AMOUNT in sorts or Sort.PLACE in sorts or is_aside
        return not is_apart and _is_plural(tokens, head) == _is_plural(tokens, other)

    return list(filter(could_be_one, appositives(tokens, head)))


def _definiteness(tokens: Tokens, noun: int) -> str:
    """ "Def", "Ind" or nothing."""
    for word in under(tokens, noun, "det", "case"):
        said, form = tokens.morphs[word], tokens.lower[word]
        is_contracted = form in profile(tokens.language).contractions and form[-1].isalpha()
        if "Definite" in said:
            return said["Definite"]
        if is_contracted or "Poss" in said or said.get("PronType") == "Dem":
            return "Def"
    return ""


def describe(tokens: Tokens, head: int, span: range, is_member: bool) -> Description | None:
    """What a value says of its thing, if it describes one. A member's own words say nothing."""
    is_thing = is_member or (tokens.pos[head] in NOUNS and tokens.ent_types[head] not in AMOUNTS)
    if not is_thing or tokens.pos[head] in VERBS:
        return None
    found = set(phrase(tokens, head))
    for child in under(tokens, head, "nmod", "nmod:poss"):
        if is_owner(tokens, child) or tokens.pos[child] in ("PROPN", "NUM"):
            found.update(phrase(tokens, child))
    found = found - set(span) if is_member else found | set(span)
    # Lemmas, as an adjective changes with its article: "ein roter Wagen", "der rote Wagen".
    content = (w for w in found - {head} if tokens.pos[w] in (*NOUNS, "ADJ", "NUM", "VERB"))
    others = profile(tokens.language).others
    is_other = any(tokens.lower[word] in others for word in tokens.children[head])
    said = _definiteness(tokens, head)
    kind = tokens.lemmas[head], _is_plural(tokens, head)
    modifiers = {tokens.lemmas[word] for word in content}
    return Description(*kind, modifiers, said == "Def", said == "Ind", is_other or said == "Ind")


@once
def general_terms(tokens: Tokens) -> set[int]:
    """The nouns with nothing but an article to say which thing is meant."""
    return {
        noun
        for noun, pos in enumerate(tokens.pos)
        if pos == "NOUN" and tokens.deps[noun] != "appos" and _definiteness(tokens, noun) == "Def"
        if all(tokens.deps[word] in ("det", "case", "punct") for word in tokens.children[noun])
    }


def stands_for(tokens: Tokens, term: int, among: Iterable[Candidate]) -> int | None:
    """With no dictionary: "die Firma" for a firm's name, and "der Brand" for "Wohnungsbrand"."""
    own, lemma = profile(tokens.language), tokens.lemmas[term]

    def is_covered(noun: int) -> bool:
        if lemma in own.firms and _sort_of(tokens, noun) in (Sort.ORGANISATION, Sort.NAME):
            return not tokens.ent_types[noun].startswith("PER") and noun not in prepositions(tokens)
        is_compound = own.compounds and tokens.lemmas[noun][1:].endswith(lemma)
        return is_compound and _is_plural(tokens, term) == _is_plural(tokens, noun)

    fitting = [
        (_prominence(tokens, place, term) + _CONFIDENCE_WEIGHT * confidence, place, noun)
        for noun, place, confidence, _ in among
        if tokens.sentences[term] - tokens.sentences[place] <= _FURTHEST_SENTENCES + 1
        if tokens.heads[place] != tokens.heads[term] and is_covered(noun)
    ]
    return max(fitting)[2] if fitting else None


def name_for(tokens: Tokens, noun: int) -> int:
    """For "la empresa", the subject's name that it stands for. Any other noun is itself."""
    if noun not in general_terms(tokens):
        return noun
    subjects = (word for word in _earlier_nouns(tokens, noun) if tokens.deps[word] == "nsubj")
    names = (Candidate(w, w) for w in subjects if _sort_of(tokens, w) is not Sort.THING)
    name = stands_for(tokens, noun, names)
    return noun if name is None else name
