"""Clauses that the parser lost by reading a verb as a noun or as a participle."""

from dataclasses import replace

from spacy_wrapup.lang.en.arguments import Frame, own_frame
from spacy_wrapup.lang.en.phrases import conjuncts
from spacy_wrapup.lang.en.spelling import is_name
from spacy_wrapup.lang.en.verbs import FEELINGS
from spacy_wrapup.lang.en.wordnet import hypernyms, verb_stem
from spacy_wrapup.text.tokens import Tokens

_IN_NOUN_PHRASE = ("DET", "ADJ", "NUM", "NOUN", "PROPN")
_SUSPECT = frozenset({"cc", "ROOT", "acomp", "dobj", "punct"})
_SAME_IN_PAST = ("cut", "hit", "put", "quit", "shut")
# In words.
_LONGEST_PHRASE, _LONGEST_ASIDE = 8, 40


def repair(tokens: Tokens, found: dict[int, Frame]) -> dict[int, Frame]:
    """New frames, and better ones for some of the verbs found."""
    repaired: dict[int, Frame] = {}
    for word, dep in enumerate(tokens.deps):
        if dep not in _SUSPECT:
            continue
        if dep == "cc":
            repaired |= _verb_series(tokens, word, found) or _second_verb(tokens, word, found)
        elif dep == "ROOT" and word not in found:
            repaired |= (
                _main_verb(tokens, word, found)
                or _verb_inside_phrase(tokens, word)
                or _verb_as_plural(tokens, word)
            )
        elif dep == "acomp" and tokens.lemmas[tokens.heads[word]] == "be":
            repaired |= _passive_as_adjective(tokens, word, found)
        elif dep == "dobj" and tokens.heads[word] not in found:
            # Only a verb has an object.
            verb = tokens.heads[word]
            if verb < word and verb not in repaired and _may_be_verb(tokens, verb):
                repaired[verb] = own_frame(tokens, verb)
        elif tokens.words[word] == "(":
            _subject_before_brackets(tokens, word, found)
        elif tokens.words[word] == "," and word:
            _subject_before_comma(tokens, word - 1, found)
    return repaired


def _subject_before_brackets(tokens: Tokens, opening: int, found: dict[int, Frame]) -> None:
    """In "Ann Lee (1 May 1850 - 2 June 1901) was a judge" the subject is no date."""
    inside = tokens.words[opening : opening + _LONGEST_ASIDE]
    after = opening + inside.index(")") + 1 if ")" in inside else len(tokens)
    if not opening or after == len(tokens) or tokens.tags[after] not in ("VBD", "VBZ", "VBP"):
        return
    frame, noun = found.get(after) or found.get(tokens.heads[after]), opening - 1
    if (aside := found.get(opening + 1)) and tokens.tags[aside.verb] == "VBN":
        aside.subjects, aside.objects, aside.passive = [noun], [], True  # "(born 1 May 1850)"
    if frame and tokens.pos[noun] == "PROPN" and all(w > opening for w in frame.subjects):
        while tokens.heads[noun] < noun and tokens.deps[noun] in ("pobj", "prep"):
            noun = tokens.heads[noun]
        if tokens.pos[noun] == "PROPN":
            frame.subjects = [noun]


def _subject_before_comma(tokens: Tokens, name: int, found: dict[int, Frame]) -> None:
    """In "Lee, a judge from Tarn said so" the closing comma is missing, and Lee is the subject."""
    frame = found.get(tokens.heads[name])
    if (
        frame
        and frame.subjects
        and name + 2 < frame.subjects[0] < frame.verb
        and tokens.deps[name] in ("nsubj", "nsubjpass", "npadvmod")
        and tokens.heads[name + 2] == frame.subjects[0]
        and is_name(tokens.words[name])
    ):
        frame.subjects = [name]


def _passive_as_adjective(tokens: Tokens, word: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """In "The mine was closed" the clause is that of "close", and "be" has none of its own."""
    form, copula = tokens.lower[word], found.get(tokens.heads[word])
    lemma = verb_stem(form, form) if form.endswith("ed") and form not in FEELINGS else None
    # "very pleased" is an adjective after all.
    if lemma is None or copula is None or tokens.deps[word - 1] == "advmod":
        return {}
    if not copula.subjects or tokens.deps[copula.verb] not in ("ROOT", "ccomp"):
        return {}
    frame = own_frame(tokens, word)
    frame.predicate, frame.passive, frame.negated = lemma, True, copula.negated
    frame.subjects = copula.subjects
    frame.prepositions += copula.prepositions
    copula.is_auxiliary = True
    return {word: frame}


def _may_be_verb(tokens: Tokens, word: int) -> bool:
    return tokens.pos[word] in ("NOUN", "PROPN", "ADJ") and bool(
        hypernyms(tokens.lemmas[word], "v")
    )


def _ends_in_s(tokens: Tokens, word: int) -> bool:
    return tokens.tags[word] == "VBZ" or (tokens.tags[word] == "NNS" and _may_be_verb(tokens, word))


def _verb_series(tokens: Tokens, joiner: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """As in "Ferrox mines and refines copper", where verbs were taken for plurals."""
    start, stop = tokens.sentence_round(joiner)
    if not (start + 2 <= joiner < stop - 2 and joiner - start <= 2 * _LONGEST_PHRASE):
        return {}
    if not _ends_in_s(tokens, joiner + 1):
        return {}
    series = [joiner + 1, joiner - 1 - (tokens.words[joiner - 1] == ",")]
    while series[-1] - 2 > start and tokens.words[series[-1] - 1] == ",":
        series.append(series[-1] - 2)
    subject = series[-1] - 1
    if subject < start or not all(_ends_in_s(tokens, word) for word in series):
        return {}
    verbs = [word for word in series if word in found]
    has_capital = tokens.words[subject][0].isupper() and tokens.pos[subject] in _IN_NOUN_PHRASE[1:]
    if (
        len(verbs) == len(series)
        or not (has_capital or tokens.deps[subject] == "nsubj")
        or any(word in found for word in range(start, subject))
        or (not verbs and tokens.pos[_root(tokens, joiner)] in ("VERB", "AUX"))
    ):
        return {}
    objects = _objects_after(tokens, joiner + 1, stop)
    return {
        verb: Frame(verb, tokens.lemmas[verb], subjects=[subject], objects=objects)
        for verb in series
        if objects
    }


def _objects_after(tokens: Tokens, verb: int, stop: int) -> list[int]:
    last = verb
    while last + 1 < min(stop, verb + _LONGEST_PHRASE) and tokens.pos[last + 1] in _IN_NOUN_PHRASE:
        last += 1
    return conjuncts(tokens, last) if last > verb else []


def _verb_inside_phrase(tokens: Tokens, root: int) -> dict[int, Frame]:
    """As in "Kelmora exports wheat", where the whole sentence was taken for one noun phrase."""
    start, stop = tokens.sentence_round(root)
    for verb in range(start + 1, min(root, start + 2 * _LONGEST_PHRASE)):
        subject = verb - 1
        is_past = tokens.tags[verb] in ("VBD", "VBN") and tokens.pos[subject] in ("NOUN", "PROPN")
        is_named = tokens.pos[subject] == "PROPN" or is_name(tokens.words[subject])
        is_present = is_named and (_ends_in_s(tokens, verb) or tokens.lower[verb] in _SAME_IN_PAST)
        objects = _objects_after(tokens, verb, stop)
        if tokens.pos[verb] == "CCONJ" and _ends_in_s(tokens, subject):
            break  # a series of verbs
        if (is_past or is_present) and objects and tokens.words[verb].islower():
            while tokens.deps[subject] == "conj":
                subject = tokens.heads[subject]
            subjects = [noun for noun in conjuncts(tokens, subject) if noun < verb]
            return {verb: Frame(verb, tokens.lemmas[verb], subjects=subjects, objects=objects)}
    return {}


def _verb_as_plural(tokens: Tokens, root: int) -> dict[int, Frame]:
    """As in "The fund invests in farms.", where the verb was taken for the head of a phrase."""
    start, stop = tokens.sentence_round(root)
    if not start < root < stop - 2 or tokens.words[stop - 1] != "." or tokens.deps[start] != "det":
        return {}
    is_verb = tokens.deps[root - 1] == "compound" and _ends_in_s(tokens, root)
    if not is_verb or tokens.lower[root + 1] in ("of", ":"):
        return {}
    return {root: replace(own_frame(tokens, root), subjects=[root - 1])}


def _second_verb(tokens: Tokens, joiner: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """In "cut power and delayed flights" the parser joins "flights" to "cut", and loses a verb."""
    verb, first = joiner + 1, found.get(tokens.heads[joiner])
    if first is None or verb == len(tokens) or tokens.tags[verb] not in ("VBD", "VBN"):
        return {}
    noun = tokens.heads[verb]
    if tokens.deps[verb] != "amod" or tokens.deps[noun] != "conj" or noun in found:
        return {}
    return {verb: Frame(verb, tokens.lemmas[verb], subjects=first.subjects, objects=[noun])}


def _root(tokens: Tokens, word: int) -> int:
    while tokens.heads[word] != word:
        word = tokens.heads[word]
    return word


def _main_verb(tokens: Tokens, root: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """In "A truck carrying fuel overturned." a participle must be the main verb."""
    start, stop = tokens.sentence_round(root)
    # Without its article and full stop this may be a headline: "Mayor killed in raid".
    if tokens.pos[root] not in ("NOUN", "PROPN") or tokens.deps[start] != "det":
        return {}
    if tokens.words[stop - 1] != ".":
        return {}
    for verb in reversed(range(root + 1, stop)):
        is_past = verb in found and tokens.tags[verb] in ("VBN", "VBD")
        takes_object = any(tokens.deps[child] == "dobj" for child in tokens.children[verb])
        if (is_past and tokens.deps[verb] == "acl") or (verb not in found and takes_object):
            frame = own_frame(tokens, verb)
            if frame.subjects or frame.passive:
                continue
            frame.subjects = conjuncts(tokens, root)
            above = found.get(tokens.heads[verb])
            if above and verb in above.objects:
                above.objects = []
            return {verb: frame}
    return {}
