"""Which words speak of what did not happen, or may not."""

from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.negation import negated_words
from spacy_wrapup.lang.en.verbs import INTENDING
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens, once

_CONDITIONS = words("if unless whether")
_DOUBTS = _CONDITIONS | words("perhaps possibly maybe probably")
_COMPLEMENTS = words("xcomp ccomp pcomp acl")


@once
def modality(tokens: Tokens) -> tuple[list[bool], list[bool]]:
    """For each word: whether it is denied, and whether the nearest verb above it is under a modal
    verb, a condition, an intention or a question."""
    negated, hypothetical = negated_words(tokens), [False] * len(tokens)
    verbs, children, heads = frames(tokens), tokens.children, tokens.heads
    top_down = [word for word, head in enumerate(heads) if word == head]
    for word in top_down:
        top_down += children[word]
        head = heads[word]
        above = _is_question(tokens, word) if head == word else hypothetical[head]
        if word in verbs:
            is_doubted = tokens.deps[word] == "ccomp" and negated[head]
            above = is_doubted or _is_hypothetical(tokens, verbs[word], above)
        hypothetical[word] = above
    return negated, hypothetical


def _is_question(tokens: Tokens, word: int) -> bool:
    _, end = tokens.sentence_round(word)
    return "?" in tokens.words[max(end - 2, word) : end]


def _is_hypothetical(tokens: Tokens, frame: Frame, above: bool) -> bool:
    verb, head, dep = frame.verb, tokens.heads[frame.verb], tokens.deps[frame.verb]
    for child in tokens.children[verb]:
        if tokens.tags[child] == "MD" or tokens.lower[child] in _DOUBTS:
            return True
        if tokens.deps[child] == "advcl" and any(
            tokens.lower[word] in _CONDITIONS for word in tokens.children[child]
        ):
            return True
    if head == verb:
        return above
    if dep == "conj":
        return above and not frame.has_auxiliary and tokens.tags[verb] in ("VB", "VBN", "VBG")
    return (dep in _COMPLEMENTS or frame.infinitive) and (
        tokens.lemmas[tokens.heads[head] if dep == "pcomp" else head] in INTENDING
        or (frame.infinitive and dep != "xcomp")
        or (above and dep != "acl")
    )
