"""A word's part in its sentence, and how two words stand to each other."""

from itertools import product

from spacy_wrapup.discourse.sentences.phrasing import passage, quoted, spelling
from spacy_wrapup.features.words import sentence_place
from spacy_wrapup.lang import ExtractionPattern
from spacy_wrapup.model.decisions import Sentence
from spacy_wrapup.text.tokens import Tokens

# By how a pattern's name begins.
_ROLES = {
    "subj": "the subject",
    "dobj": "the object",
    "pp": "the object",
    "iobj": "the indirect object",
    "complement": "the complement",
    "poss": "the possessor",
    "modifier": "a modifier",
}
_MOST_STEPS_UP = 6


def patterns_of(tokens: Tokens, word: int) -> tuple[ExtractionPattern, ...]:
    return tokens.grammar.extraction_patterns(tokens)[word]


def standing(tokens: Tokens, word: int, name: str) -> str:
    """What follows "it" to say that a word, or the phrase that it is part of, has this pattern."""
    holder = word
    if all(pattern.name != name for pattern in patterns_of(tokens, word)):
        holder = tokens.grammar.phrase_head(tokens, word)
    pattern = next((own for own in patterns_of(tokens, holder) if own.name == name), None)
    if pattern is None or name.partition("-")[0] not in _ROLES:
        return f"stands in the pattern {quoted(name)}"
    holder, role = _holder(tokens, holder, pattern), _role(tokens, pattern)
    if holder == word:
        return f"is {role}"
    return f"goes with {quoted(spelling(tokens, holder))}, {role}"


def _holder(tokens: Tokens, word: int, pattern: ExtractionPattern) -> int:
    """In "members of X attacked", X has the pattern only from "members". A list shares it."""
    above, is_listed = word, True
    for _ in range(_MOST_STEPS_UP):
        is_listed &= tokens.deps[above] in tokens.grammar.LISTED and tokens.deps[above] != "appos"
        if (above := tokens.heads[above]) == pattern.trigger:
            break
        if not is_listed and pattern in patterns_of(tokens, above):
            word, is_listed = above, True
    return word


def _role(tokens: Tokens, pattern: ExtractionPattern) -> str:
    place, shape, rest = pattern.name.split("-", 2)
    words = spelling(tokens, pattern.trigger)
    first, second = (pattern.parts[end].removeprefix(f"{place}-") for end in (0, -1))
    if shape == "aux":
        verb, noun = (first, "object") if place == "subj" else (second, "subject")
        return f"{_ROLES[place]} of {quoted(verb)} with {quoted(words)} as its {noun}"
    # In every language, the pattern of a passive's agent has the English preposition.
    if second == "by" and "by" not in tokens.lower[slice(*tokens.sentence_round(pattern.trigger))]:
        return f"the agent of {quoted(words)}"
    # A verb's particle, then any preposition.
    more = (first if place == "pp" else second if shape == "verb" else rest).split("_")[1:]
    more += second.split("_") if place == "pp" else []
    following = tokens.lower[pattern.trigger + 1 : pattern.trigger + 1 + len(more)]
    phrase = quoted(" ".join([words, *["..."] * (following != more), *more]))
    if shape == "verb":
        return f"{_ROLES[place]} of {phrase} after the verb {quoted(first.replace('_', ' '))}"
    is_passive = shape == "passive" and place != "pp"
    return f"{_ROLES[place]} of {'the passive ' * is_passive}{phrase}"


def relation(tokens: Tokens, words: tuple[int, int], names: tuple[str, str]) -> Sentence:
    """The closest tie between two words, which the sentence calls by these names."""
    places = tuple(dict.fromkeys(passage(tokens, word) for word in sorted(words)))
    return Sentence(f"{_tie(tokens, words, names)}.", places)


def _tie(tokens: Tokens, words: tuple[int, int], names: tuple[str, str]) -> str:
    heads = [tokens.grammar.phrase_head(tokens, word) for word in words]
    both = " and ".join(names)
    if heads[0] == heads[1]:
        return f"{both} are in one phrase"

    def clause(side: int, pattern: ExtractionPattern) -> str:
        return f"{names[side]} {standing(tokens, words[side], pattern.name)}"

    patterns = [patterns_of(tokens, head) for head in heads]
    for side in (0, 1):
        for pattern in patterns[side]:
            if pattern.trigger in (words[1 - side], heads[1 - side]):
                return clause(side, pattern)
    for ours, theirs in product(*patterns):
        if ours.trigger == theirs.trigger:
            return f"{clause(0, ours)}, and {clause(1, theirs)}"
    earlier, later = sorted(tokens.sentences[word] for word in words)
    if earlier == later:
        return f"{both} are in one sentence"
    # Passages that were not read may lie between two sentences that follow each other here.
    between = tokens.text[sentence_place(tokens, earlier)[1] : sentence_place(tokens, later)[0]]
    distance = "some sentences apart" if between.strip() else "in neighbouring sentences"
    return f"{both} are {distance}"
