"""Noun phrases, and the nouns that stand for one another."""

from spacy_wrapup.lang.en.spelling import Kind, usual_spelling
from spacy_wrapup.lang.en.wordnet import may_be
from spacy_wrapup.lang.en.words import ARTICLES, LEGAL_FORMS, words
from spacy_wrapup.text.tokens import Tokens, once

MODIFIERS = ("compound", "amod", "nmod", "nummod")
RELATIVE_PRONOUNS = words("who whom which that")
_OUTSIDE_PHRASE = words("det predet poss case preconj nsubj mark prep")
_MARKS = frozenset("()[]{}<>,.;:-\"'“”‘’") | {"--"}
_NEVER_FIRST = _MARKS | ARTICLES
# Bounds on the work for one word, which no real phrase reaches.
_LONGEST_SIDE, _DEEPEST_MODIFIER = 20, 4
# Fewer names may be places with their regions: "Austin, Texas and Boston, Massachusetts".
_SHORTEST_LIST = 5
# The tags in "actor, film writer and former director Ann Lee"
_AMONG_TITLES = ("NN", "JJ", "CC", ",", "HYPH")
_QUANTITY_NOUNS = words(
    "member group number part portion piece kind type sort pair couple dozen score hundred thousand"
    " million series set batch lot majority minority rest remainder half amount variety range"
    " handful team total percent"
)


def phrase(tokens: Tokens, head: int) -> range:
    """The noun phrase or name round a head, without its determiner or what trails it."""
    heads, deps, types = tokens.heads, tokens.deps, tokens.ent_types
    first, last = tokens.sentence_round(head)
    first, last = max(first, head - _LONGEST_SIDE), min(last, head + _LONGEST_SIDE)
    start, stop = head, head + 1
    is_name = tokens.pos[head] == "PROPN"
    while start > first:
        word = start - 1
        same_name = is_name and types[start] and not tokens.ent_begins[start]
        modifies = word < heads[word] <= head and deps[word] not in _OUTSIDE_PHRASE
        if not (same_name or modifies or _hyphen_joins(tokens, word)):
            break
        start = word
    while start < head and tokens.lower[start] in _NEVER_FIRST:
        start += 1
    while stop < last:
        same_name = is_name and types[stop] and not tokens.ent_begins[stop]
        numbers_it = heads[stop] == head and deps[stop] == "nummod"
        if not (same_name or numbers_it or _hyphen_joins(tokens, stop - 1)):
            break
        stop += 1
    while stop > head + 1 and (tokens.tags[stop - 1] == "POS" or tokens.lower[stop - 1] in _MARKS):
        stop -= 1
    return range(start, stop)


def phrase_head(tokens: Tokens, word: int) -> int:
    """The noun that a word modifies, or else the word: "laser" has the patterns of "laser unit"."""
    top = word
    for _ in range(_DEEPEST_MODIFIER):
        if tokens.deps[top] not in (*MODIFIERS, "conj", "npadvmod"):
            break
        is_modifier, top = tokens.deps[top] != "conj", tokens.heads[top]
        if is_modifier:
            word = top
    return word


def _hyphen_joins(tokens: Tokens, left: int) -> bool:
    """Whether this word or the next is a hyphen that touches the word before it."""
    return "-" in tokens.words[left : left + 2] and any(
        tokens.words[word] == "-" and tokens.ends[word - 1] == tokens.starts[word]
        for word in (left, left + 1)
        if word < len(tokens) - 1
    )


def conjuncts(tokens: Tokens, head: int) -> list[int]:
    """The head and the nouns coordinated with it, in order."""
    if tokens.pos[head] == "PROPN" and head in _name_lists(tokens):
        return _name_lists(tokens)[head]
    children, deps, pos = tokens.children, tokens.deps, tokens.pos
    found = [head]
    for word in found:
        for child in children[word]:
            is_joined = deps[child] == "conj" and pos[child] not in ("VERB", "AUX")
            if child > word and (is_joined or _is_list_item(tokens, child)):
                found.append(child)
    return found if len(found) < 3 else sorted(found)


@once
def _name_lists(tokens: Tokens) -> dict[int, list[int]]:
    """Lists such as "A, B, C and D", read off the words: the parser loses its way in long ones."""

    def is_name(word: int) -> bool:
        return 0 <= word < len(tokens) and tokens.pos[word] == "PROPN"

    lists: dict[int, list[int]] = {}
    for joiner in [word for word, dep in enumerate(tokens.deps) if dep == "cc"]:
        last = joiner
        while is_name(last + 1):
            last += 1
        items, word = [last], joiner - 1 - (tokens.words[joiner - 1] == ",")
        while last > joiner and is_name(word):
            end = word
            while is_name(word):
                word -= 1
            has_comma = word > 0 and tokens.words[word] == ","
            # The first name may belong to an opening phrase: "In Tarn, A, B, C and D met".
            if not has_comma and tokens.deps[end] == "pobj":
                items = [] if tokens.heads[items[-1]] == end else items
                break
            if tokens.lower[end].rstrip(".") in LEGAL_FORMS and end == word + 1:
                items = []
                break
            items.append(end)
            word = word - 1 if has_comma else -1
        if len(items) >= _SHORTEST_LIST:
            lists |= dict.fromkeys(items, items[::-1])
    return lists


def _is_list_item(tokens: Tokens, word: int) -> bool:
    """The parser often takes B in "A, B and C" for an appositive."""
    head = tokens.heads[word]
    if tokens.deps[word] != "appos":
        return False
    if word in _name_lists(tokens) and head in _name_lists(tokens):
        return True
    deps = [tokens.deps[child] for child in tokens.children[word]]
    return (
        tokens.tags[word] == tokens.tags[head]
        and tokens.tags[word] in ("NNP", "NNS")
        and ("conj" in deps or "appos" in deps or tokens.deps[head] in ("conj", "appos"))
        and "det" not in deps
        and tokens.words[phrase(tokens, word).start - 1] == ","
        and (tokens.ent_types[head] == "PERSON") <= (tokens.ent_types[word] != "")
    )


def appositives(tokens: Tokens, head: int) -> list[int]:
    """The nouns set beside this one that name the same thing."""
    return [
        child
        for child in tokens.children[head]
        if tokens.deps[child] == "appos" and not _is_list_item(tokens, child)
    ]


def without_titles(tokens: Tokens, nouns: list[int]) -> list[int]:
    """Only Lee in "singer and actress Ann Lee" and in "the singer Ann Lee"."""
    if not nouns or not _is_title(tokens, nouns[0]):
        return nouns
    word, stop = nouns[0], min(tokens.sentence_round(nouns[0])[1], nouns[0] + _LONGEST_SIDE)
    while word < stop and (tokens.tags[word] in _AMONG_TITLES or _is_title(tokens, word)):
        word += 1
    name = word - 1
    while name + 1 < stop and tokens.pos[name + 1] == "PROPN":
        name += 1
    # The name needs a title of its own: "the mayor and Ann Lee" are two.
    is_one = name >= max(word, nouns[-1]) and _is_title(tokens, word - 1)
    return [name] if is_one else nouns


def _is_title(tokens: Tokens, word: int) -> bool:
    return (
        tokens.tags[word] in ("NN", "NNP")
        and (tokens.ent_types[word] != "PERSON" or tokens.words[word].islower())
        and usual_spelling(tokens.lower[word])[0] < Kind.NAME + tokens.words[word].isupper()
        and may_be(tokens.lower[word], "person.n.01")
    )


def wholes(tokens: Tokens, head: int) -> list[int]:
    """X in "members of X", "two of X" and "5 ml of X", which is what the phrase is about."""
    after = head + 1
    if after == len(tokens) or tokens.lower[after] != "of" or tokens.heads[after] != head:
        return []
    if (
        tokens.pos[head] in ("NUM", "PRON", "DET", "ADJ")
        or tokens.lemmas[head] in _QUANTITY_NOUNS
        or (head and tokens.pos[head - 1] == "NUM" and tokens.pos[head] == "NOUN")
    ):
        return objects_of(tokens, after)
    return []


def objects_of(tokens: Tokens, preposition: int) -> list[int]:
    return [
        word
        for child in tokens.children[preposition]
        if tokens.deps[child] == "pobj"
        for word in conjuncts(tokens, child)
    ]


def prepositional_objects(tokens: Tokens, preposition: int) -> list[tuple[str, int]]:
    """Each object with its preposition, through "out of X" and "in X and near Y"."""
    found = []
    pending = [(tokens.lower[preposition], preposition)]
    for name, word in pending:
        for child in tokens.children[word]:
            dep = tokens.deps[child]
            if dep == "pobj":
                found += [(name, noun) for noun in conjuncts(tokens, child)]
            elif dep in ("prep", "conj", "pcomp") and tokens.pos[child] == "ADP":
                compound = child == preposition + 1
                pending.append((f"{name} " * compound + tokens.lower[child], child))
    return found
