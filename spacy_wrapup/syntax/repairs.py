"""Clauses that the parser lost by reading a verb as a noun or as a participle."""

from spacy_wrapup.syntax.arguments import Frame, own_frame
from spacy_wrapup.syntax.phrases import conjuncts
from spacy_wrapup.syntax.tokens import Tokens
from spacy_wrapup.syntax.wordnet import hypernyms

_IN_NOUN_PHRASE = ("DET", "ADJ", "NUM", "NOUN", "PROPN")
_LONGEST_PHRASE = 8


def repair(tokens: Tokens, found: dict[int, Frame]) -> dict[int, Frame]:
    """New frames, and better ones for some of the verbs found."""
    repaired = {}
    for word, dep in enumerate(tokens.deps):
        if dep == "cc":
            repaired |= _verb_series(tokens, word, found)
        elif dep == "ROOT" and word not in found:
            repaired |= _main_verb(tokens, word, found)
        elif dep == "dobj" and tokens.heads[word] not in found:
            # Only a verb has an object.
            verb = tokens.heads[word]
            if verb < word and verb not in repaired and _may_be_verb(tokens, verb):
                repaired[verb] = own_frame(tokens, verb)
    return repaired


def _may_be_verb(tokens: Tokens, word: int) -> bool:
    return tokens.pos[word] in ("NOUN", "PROPN", "ADJ") and bool(
        hypernyms(tokens.lemmas[word], "v")
    )


def _ends_in_s(tokens: Tokens, word: int) -> bool:
    return tokens.tags[word] == "VBZ" or (tokens.tags[word] == "NNS" and _may_be_verb(tokens, word))


def _verb_series(tokens: Tokens, joiner: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """ "Ferrox mines and refines copper", where some or all of the verbs were taken for plurals."""
    sentence = tokens.sentences[joiner]
    start, stop = tokens.sentence_bounds[sentence : sentence + 2]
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
    is_name = tokens.words[subject][0].isupper() and tokens.pos[subject] in _IN_NOUN_PHRASE[1:]
    if (
        len(verbs) == len(series)
        or not (is_name or tokens.deps[subject] == "nsubj")
        or any(word in found for word in range(start, subject))
        or (not verbs and _has_finite_verb(tokens, start, stop))
    ):
        return {}
    last = joiner + 1
    while (
        last + 1 < min(stop, joiner + _LONGEST_PHRASE) and tokens.pos[last + 1] in _IN_NOUN_PHRASE
    ):
        last += 1
    if last == joiner + 1:
        return {}
    objects = conjuncts(tokens, last)
    return {
        verb: Frame(verb, tokens.lemmas[verb], subjects=[subject], objects=objects)
        for verb in series
    }


def _has_finite_verb(tokens: Tokens, start: int, stop: int) -> bool:
    return any(
        tokens.deps[word] == "ROOT" and tokens.pos[word] in ("VERB", "AUX")
        for word in range(start, stop)
    )


def _main_verb(tokens: Tokens, root: int, found: dict[int, Frame]) -> dict[int, Frame]:
    """ "A truck carrying fuel overturned.": a sentence needs a verb, and the last one will do."""
    sentence = tokens.sentences[root]
    start, stop = tokens.sentence_bounds[sentence : sentence + 2]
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
