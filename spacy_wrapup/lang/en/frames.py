"""Each verb with its arguments, those that it shares with other verbs included."""

from spacy_wrapup.lang.en.arguments import own_frame
from spacy_wrapup.lang.en.repairs import repair
from spacy_wrapup.lang.en.sharing import Sharing
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens, once

_NOT_CLAUSES = words("aux auxpass amod compound nmod prep agent case dep intj punct pobj")


@once
def frames(tokens: Tokens) -> dict[int, Frame]:
    """The frame of each verb that heads a clause, in order."""
    deps = tokens.deps
    found = {
        word: own_frame(tokens, word)
        for word, pos in enumerate(tokens.pos)
        if (pos == "VERB" or pos == "AUX") and deps[word] not in _NOT_CLAUSES
    }
    found |= repair(tokens, found)
    found = dict(sorted(found.items()))
    sharing = Sharing(tokens, found)
    for frame in found.values():
        sharing.from_above(frame)
    for frame in reversed(found.values()):
        if deps[frame.verb] == "conj":
            sharing.with_earlier_verb(frame)
    return found
