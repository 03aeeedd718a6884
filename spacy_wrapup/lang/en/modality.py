"""Which words speak of what did not happen, or may not."""

from spacy_wrapup.lang.en.arguments import Frame
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.verbs import DENYING, INTENDING
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.text.tokens import Tokens, once

_CONDITIONS = words("if unless whether")
_DOUBTS = _CONDITIONS | words("perhaps possibly maybe probably")
_DENIALS = words("no without")
_COMPLEMENTS = words("xcomp ccomp pcomp acl")


@once
def modality(tokens: Tokens) -> tuple[list[bool], list[bool]]:
    """For each word: whether it is under negation, and whether it is under a modal verb, a
    condition, an intention or a question. A word takes both from the nearest verb above it."""
    negated, hypothetical = [False] * len(tokens), [False] * len(tokens)
    verbs, children, lower = frames(tokens), tokens.children, tokens.lower
    denials = {tokens.heads[n] if w == "no" else n for n, w in enumerate(lower) if w in _DENIALS}
    top_down = [word for word, head in enumerate(tokens.heads) if word == head]
    for word in top_down:
        top_down += children[word]
        head = tokens.heads[word]
        if word in verbs:
            above = negated[head], hypothetical[head]
            negated[word], hypothetical[word] = _of_clause(tokens, verbs[word], *above)
        elif head == word:
            hypothetical[word] = _is_question(tokens, word)
        else:
            negated[word], hypothetical[word] = negated[head], hypothetical[head]
        if word in denials:
            negated[word] = True
    return negated, hypothetical


def _is_question(tokens: Tokens, word: int) -> bool:
    _, end = tokens.sentence_round(word)
    return "?" in tokens.words[max(end - 2, word) : end]


def _of_clause(
    tokens: Tokens, frame: Frame, under_negation: bool, under_hypothesis: bool
) -> tuple[bool, bool]:
    verb, head, dep = frame.verb, tokens.heads[frame.verb], tokens.deps[frame.verb]
    negated, hypothetical = frame.negated, False
    if head == verb:
        hypothetical = _is_question(tokens, verb)
    elif dep == "conj":
        shares_auxiliary = not frame.has_auxiliary and tokens.tags[verb] in ("VB", "VBN", "VBG")
        hypothetical = under_hypothesis and shares_auxiliary
        negated |= under_negation and shares_auxiliary and frame.governor is not None
    elif dep in _COMPLEMENTS or frame.infinitive:
        above = tokens.lemmas[tokens.heads[head] if dep == "pcomp" else head]
        is_finite = dep in ("ccomp", "acl") and not frame.infinitive
        negated |= above in DENYING or (under_negation and not is_finite)
        hypothetical = (
            above in INTENDING
            or (frame.infinitive and dep != "xcomp")
            or (under_hypothesis and dep != "acl")
            or (under_negation and dep == "ccomp")
        )
    for child in tokens.children[verb]:
        if tokens.tags[child] == "MD" or tokens.lower[child] in _DOUBTS:
            hypothetical = True
        elif tokens.deps[child] == "advcl":
            hypothetical |= any(tokens.lower[c] in _CONDITIONS for c in tokens.children[child])
    return negated, hypothetical
