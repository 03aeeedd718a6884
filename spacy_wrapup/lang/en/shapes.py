"""The extraction patterns of an English parse."""

from collections import defaultdict

from spacy_wrapup.lang import ExtractionPattern
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import appositives, conjuncts, prepositional_objects, wholes
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.lang.shapes import Found, add_verb, one_word, pass_on, two_words
from spacy_wrapup.text.tokens import Tokens, by_word, once

_AUXILIARIES = ("be", "become", "have", "remain")


@once
def extraction_patterns(tokens: Tokens) -> list[tuple[ExtractionPattern, ...]]:
    """For each word, the patterns that would extract it."""
    found: Found = defaultdict(list)
    verbs = frames(tokens)
    for frame in verbs.values():
        is_gerund = tokens.tags[frame.verb] == "VBG"
        add_verb(tokens, frame, found, frame.predicate in _AUXILIARIES, is_gerund)
    _add_nouns(tokens, verbs, found)
    holders = {
        tokens.heads[word]
        for word, dep in enumerate(tokens.deps)
        if dep == "appos" or (dep == "prep" and tokens.lower[word] == "of")
    }
    pass_on(tokens, found, holders, wholes, appositives)
    return by_word(found, len(tokens))


def _add_nouns(tokens: Tokens, verbs: dict[int, Frame], found: Found) -> None:
    heads, pos, lemmas = tokens.heads, tokens.pos, tokens.lemmas
    for word, dep in enumerate(tokens.deps):
        if dep == "prep" or dep == "agent":
            head = heads[word]
            if head not in verbs and pos[head] != "ADP":
                shape = "adjective" if pos[head] in ("ADJ", "ADV", "VERB") else "noun"
                for preposition, noun in prepositional_objects(tokens, word):
                    found[noun].append(two_words("pp", shape, lemmas[head], preposition, head))
        elif dep == "poss":
            for noun in conjuncts(tokens, word):
                found[noun].append(one_word("poss", "noun", lemmas[heads[word]], heads[word]))
        elif (dep == "compound" or dep == "nmod") and pos[heads[word]] == "NOUN":
            found[word].append(one_word("modifier", "noun", lemmas[heads[word]], heads[word]))
