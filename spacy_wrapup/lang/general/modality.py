"""Which words speak of what did not happen, or may not."""

from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.lang.general.frames import frames, is_denied, top_down
from spacy_wrapup.lang.general.phrases import MODIFIERS, NOUNS, prepositions, under
from spacy_wrapup.lang.profile import profile
from spacy_wrapup.text.tokens import Tokens, once

_COMPLEMENTS = ("xcomp", "ccomp")


@once
def modality(tokens: Tokens) -> tuple[list[bool], list[bool]]:
    """For each word: whether it is denied, and whether the nearest verb above it is under a modal
    verb, a condition, an intention or a question."""
    negated, hypothetical = [False] * len(tokens), [False] * len(tokens)
    own, verbs, heads, deps = profile(tokens.language), frames(tokens), tokens.heads, tokens.deps
    for word in top_down(tokens):
        head, dep = heads[word], deps[word]
        above = verbs.get(head) if head != word else None
        # "no descartó el incendio" denies nothing.
        is_ruled_out = bool(above and above.predicate in own.denying and not above.negated)
        hypothetical[word] = _is_question(tokens, word) if head == word else hypothetical[head]
        if frame := verbs.get(word):
            hypothetical[word] = _is_hypothetical(tokens, word, frame, hypothetical[word])
            inherited = dep in _COMPLEMENTS and (is_ruled_out or (dep == "xcomp" and negated[head]))
            if frame.negated != inherited and frame.predicate not in own.denying:
                for other in (word, *frame.subjects, *frame.objects, *frame.agents):
                    # The noun that a relative clause hangs on is not denied by it.
                    negated[other] |= not (dep == "acl" and other == head)
        is_absent = prepositions(tokens).get(word) in own.without
        is_part = negated[head] and dep in (*MODIFIERS, "conj", "appos") and word not in verbs
        if is_absent or is_part or (tokens.pos[word] in NOUNS and is_denied(tokens, word)):
            negated[word] = True
        elif above and is_ruled_out:
            negated[word] |= word in (above.subjects if above.passive else above.objects)
    return negated, hypothetical


def _is_question(tokens: Tokens, word: int) -> bool:
    _, end = tokens.sentence_round(word)
    return not {"?", "？"}.isdisjoint(tokens.words[max(end - 2, word) : end])


def _is_hypothetical(tokens: Tokens, word: int, frame: Frame, above: bool) -> bool:
    own, head, dep = profile(tokens.language), tokens.heads[word], tokens.deps[word]

    def is_doubted(clause: int) -> bool:
        return any(tokens.lower[w] in own.doubts for w in under(tokens, clause, "mark", "advmod"))

    def intends(verb: int) -> bool:
        """A modal verb in the past reports a fact: "konnte fliehen", "pudo huir"."""
        said = tokens.morphs[verb]
        is_past = (said.get("Tense"), said.get("Mood")) == ("Past", "Ind")
        lemma = tokens.lemmas[verb]
        return lemma in own.intending or (lemma in own.modals and not is_past)

    finite = [tokens.morphs[w] for w in (word, *under(tokens, word, "aux", "aux:pass", "cop"))]
    if (
        any(said.get("Mood") == "Cnd" or said.get("Tense") == "Fut" for said in finite)
        or any(map(intends, under(tokens, word, "aux")))
        or any(map(is_doubted, (word, *under(tokens, word, "advcl"))))
    ):
        return True
    if head == word:
        return above
    if dep == "conj":
        return above and not frame.has_auxiliary and tokens.morphs[word].get("VerbForm") != "Fin"
    is_purpose = frame.infinitive and dep in ("advcl", "acl")
    return is_purpose or (dep in _COMPLEMENTS and (above or intends(head)))
