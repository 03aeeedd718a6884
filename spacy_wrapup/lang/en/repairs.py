"""Clauses that the parser lost by reading a verb as a noun or as a participle."""

from dataclasses import replace

from spacy_wrapup.lang.en.arguments import own_frame
from spacy_wrapup.lang.en.phrases import conjuncts
from spacy_wrapup.lang.en.spelling import is_name
from spacy_wrapup.lang.en.verbs import FEELINGS
from spacy_wrapup.lang.en.wordnet import hypernyms, verb_stem
from spacy_wrapup.lang.frames import Frame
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
            repaired |= _second_verb(tokens, word, found)
        elif dep == "ROOT":
            repaired |= _main_verb(tokens, word, found) or _verbs_after_subject(tokens, word, found)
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


def _objects_after(tokens: Tokens, verb: int, stop: int) -> list[int]:
    last = verb
    while last + 1 < min(stop, verb + _LONGEST_PHRASE) and tokens.pos[last + 1] in _IN_NOUN_PHRASE:
        last += 1
    return conjuncts(tokens, last) if last > verb else []


def _verbs_after_subject(tokens: Tokens, root: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """As in "Kelmora exports wheat" and "Ferrox mines and refines copper": no plurals."""
    start, stop = tokens.sentence_round(root)
    opening = range(start + 1, min(stop - 1, start + 2 * _LONGEST_PHRASE))
    first = next((w for w in opening if w - 1 in found or _follows_subject(tokens, w, root)), None)
    if first is None or first - 1 in found:
        return {}
    series = [first]
    for word in range(first + 1, stop - 1):
        if _ends_in_s(tokens, word) and word > series[-1] + 1:
            series.append(word)
        elif tokens.words[word] != "," and tokens.pos[word] != "CCONJ":
            break
    if found.keys() >= set(series) or (root in found and root not in series):
        return {}
    subject, objects = first - 1, _objects_after(tokens, series[-1], stop)
    while tokens.deps[subject] == "conj":
        subject = tokens.heads[subject]
    subjects = [noun for noun in conjuncts(tokens, subject) if noun < first]
    if objects:
        return {v: Frame(v, tokens.lemmas[v], subjects=subjects, objects=objects) for v in series}
    is_sentence = first == root and tokens.words[stop - 1] == "." and tokens.lower[root + 1] != "of"
    return {root: replace(own_frame(tokens, root), subjects=subjects)} if is_sentence else {}


def _follows_subject(tokens: Tokens, word: int, root: int) -> bool:
    """Whether this may be a verb with a tense, and the word before it its subject."""
    before, (start, stop) = word - 1, tokens.sentence_round(word)
    if not tokens.words[word].islower():
        return False
    if tokens.tags[word] in ("VBD", "VBN"):
        return word < root and tokens.pos[before] in ("NOUN", "PROPN")
    is_subject = (
        tokens.pos[before] == "PROPN"
        or tokens.deps[before] == "nsubj"
        or is_name(tokens.words[before])
        or (before == start and tokens.pos[before] != "DET" and tokens.pos[word + 1] == "CCONJ")
        # "The fund invests in farms."
        or (
            word == root < stop - 2 and tokens.deps[start] == "det" and tokens.pos[before] == "NOUN"
        )
    )
    return is_subject and (_ends_in_s(tokens, word) or tokens.lower[word] in _SAME_IN_PAST)


def _second_verb(tokens: Tokens, joiner: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """In "cut power and delayed flights" the parser joins "flights" to "cut", and loses a verb."""
    verb, first = joiner + 1, found.get(tokens.heads[joiner])
    if first is None or verb == len(tokens) or tokens.tags[verb] not in ("VBD", "VBN"):
        return {}
    noun = tokens.heads[verb]
    if tokens.deps[verb] != "amod" or tokens.deps[noun] != "conj" or noun in found:
        return {}
    return {verb: Frame(verb, tokens.lemmas[verb], subjects=first.subjects, objects=[noun])}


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
