"""Which words name what a text denies. In doubt a word is not denied, since that costs a value."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from spacy_wrapup.lang import Sort
from spacy_wrapup.lang.en.arguments import NEGATIVE_WORDS, denies
from spacy_wrapup.lang.en.frames import frames
from spacy_wrapup.lang.en.phrases import objects_of
from spacy_wrapup.lang.en.pronouns import antecedents, sort_of
from spacy_wrapup.lang.en.verbs import DENYING, KNOWING, LINKING
from spacy_wrapup.lang.en.wordnet import hypernyms
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens

# Words that deny what follows one of these prepositions.
_ABSENCE = {"negative": ("for",), "free": ("of", "from")} | dict.fromkeys(
    words("absence clear denial devoid instead lack"), ("of",)
)
_CUES = (
    NEGATIVE_WORDS | words("not never without zero nil false absent unable yet") | _ABSENCE.keys()
)
# In a form: "Leak: No", "Rust - none found", but not "Order: No. 5". In a table's row only the
# first cell is a label: "| Cracks | absent |".
_FIELD = r"([^\n\r\t:;,.|?]+?)"
_LABEL = re.compile(rf"(?m)(?:^\|?{_FIELD}[\t|]|{_FIELD}(?:\? *:?|:|=| [-–—] ))[ \t]*\Z")
_ANSWER = re.compile(
    r"(?:no|none|nil|never|false|negative|absent|not(?= ))"
    r"(?: (?:present|found|seen|detected|observed|noted|reported|visible))?"
    r" *(?:$|[\r\t,;|(]|\.(?! *\d))",
    re.IGNORECASE | re.MULTILINE,
)
# In characters: a line.
_LONGEST_LABEL = 80
_IN_SCOPE = words(
    "nsubj nsubjpass dobj attr acomp oprd dative pobj pcomp xcomp prt appos conj"
    " compound amod nmod nummod quantmod"
)
# Other prepositions give a setting, which is real: "no rust in the boiler".
_OF_ARGUMENTS = words("of by to from for with against into about as")
# These take "in" or "on" for an argument.
_TAKING_PART = words("engage interest invest involve involvement part participate role stake")
_KNOWLEDGE = words("comment detail explanation information reason")
# What follows "not limited to", "without regard to" and "did not hesitate to" is so all the same.
_SETTING_ASIDE = words("confine hesitate limit limitation prejudice reference regard wait")
# Who "shall not" do a thing is a party, whatever is done.
_FORBIDDING = words("shall must may")
_INDEFINITE = words("a an any no")
_REJECTING = words("dismiss dispute refute reject")
_EVIDENCE = words("allegation claim evidence indication proof report rumor rumour sign true")


def negated_words(tokens: Tokens) -> list[bool]:
    verbs, negated = frames(tokens), [False] * len(tokens)
    # The subject of "did not comment but sold the mill" did something.
    listed = [verb for verb in verbs if tokens.deps[verb] == "conj" and tokens.heads[verb] in verbs]
    real = {
        noun
        for verb in listed
        for frame in (verbs[verb], verbs[tokens.heads[verb]])
        if not frame.negated and not frame.governor and frame.predicate not in DENYING
        for noun in frame.subjects
    }

    def deny(denied: Iterable[int]) -> None:
        scope = list(denied)
        for word in scope:
            if not (negated[word] or word in real or tokens.lemmas[word] in _SETTING_ASIDE):
                negated[word] = True
                scope += _scope(tokens, word, verbs.get(word))

    for frame in verbs.values():
        if frame.predicate in DENYING:
            deny(_denied_by_verb(tokens, frame, verbs))
        elif frame.predicate in _REJECTING and not frame.negated:
            deny(noun for noun in frame.objects if tokens.lemmas[noun] in _EVIDENCE)
        elif frame.negated and not any(tokens.lower[word] in _CUES for word in frame.qualities):
            deny([frame.verb])
    for cue in [word for word, form in enumerate(tokens.lower) if form in _CUES]:
        if label := _label_answered(tokens, cue):
            negated[label[0] : label[-1] + 1] = [True] * len(label)
        elif not negated[cue]:
            deny(_denied_by_cue(tokens, cue, verbs))
    return negated


def _label_answered(tokens: Tokens, cue: int) -> list[int]:
    """The words of the form's field that this word answers, up to a setting such as "in boiler"."""
    start = tokens.starts[cue]
    answer = _ANSWER.match(tokens.text, start)
    label = answer and _LABEL.search(tokens.text, max(start - _LONGEST_LABEL, 0), start)
    inside = tokens.covering(*label.span(label.lastindex or 0)) if label else ()
    return list(takewhile(lambda word: tokens.lower[word] not in ("in", "at", "on"), inside))


def _with_children(tokens: Tokens, word: int) -> tuple[int, ...]:
    return word, *tokens.children[word]


def _denied_by_verb(tokens: Tokens, frame: Frame, verbs: dict[int, Frame]) -> Iterator[int]:
    """As in "denied the purchase", "was ruled out" and "failed to buy"."""
    if frame.negated or (frame.governor and frame.governor.predicate in DENYING):
        return
    takes_infinitive = frame.predicate in ("decline", "fail", "neglect", "refuse")
    if not takes_infinitive:
        yield from frame.objects or (frame.subjects if frame.passive else ())
    if frame.predicate == "deny" and not frame.passive and frame.objects:
        # Who denies a deed that is given to nobody else denies having done it.
        deed = frame.objects[0]
        if _is_deed(tokens, deed) and not (_has_owner(tokens, deed) or frame.recipients):
            yield from frame.subjects
            # The parser often gives the deed's prepositions to the verb.
            after = (word for word in tokens.children[frame.verb] if word > deed)
            yield from (word for word in after if tokens.lower[word] in _OF_ARGUMENTS)
    for child in tokens.children[frame.verb]:
        if child > frame.verb and child in verbs and tokens.deps[child] in ("ccomp", "xcomp"):
            # Not so in "The mast failed, dropping the load".
            yield from [child] if verbs[child].infinitive or not takes_infinitive else ()
        elif tokens.lower[child] == "from":
            yield from (word for word in tokens.children[child] if word in verbs)


def _is_action(tokens: Tokens, word: int) -> bool:
    is_active = tokens.pos[word] == "VERB" and tokens.tags[word] != "VBN"
    return is_active and tokens.lemmas[word] not in LINKING


def _is_deed(tokens: Tokens, noun: int) -> bool:
    return tokens.lemmas[noun] in _TAKING_PART or "act.n.02" in hypernyms(tokens.lemmas[noun], "n")


def _denied_by_cue(tokens: Tokens, cue: int, verbs: dict[int, Frame]) -> Iterator[int]:
    form, head = tokens.lower[cue], tokens.heads[cue]
    if head in verbs and verbs[head].negated and form != "without":
        return  # "not free of lead"
    following = "".join(tokens.lower[cue + 1 : cue + 2])
    if form == "without":
        yield from () if following in _SETTING_ASIDE else objects_of(tokens, cue)
    elif form in _ABSENCE:
        # "broke free of the wall" and "very negative for the town" deny nothing.
        is_result = form in ("clear", "free") and _is_action(tokens, cue - 1)
        if following in _ABSENCE[form] and not (is_result or tokens.lower[cue - 1] == "very"):
            yield from objects_of(tokens, cue + 1)
        elif form in ("free", "negative") and cue > 1 and tokens.words[cue - 1] == "-":
            yield cue - 2
        elif form == "negative" and head in verbs:
            # "The asbestos test was negative"
            tests = (noun for noun in verbs[head].subjects if tokens.lemmas[noun] == "test")
            yield from (word for noun in tests for word in tokens.children[noun])
    elif form in ("unable", "yet"):
        yield from [cue + 2] if following == "to" and cue + 2 in verbs else ()
    elif form == "absent":
        yield from verbs[head].subjects if head in verbs and cue in verbs[head].qualities else ()
    elif tokens.deps[cue] in ("det", "neg", "preconj") or form == "zero":
        # In "a mill, not a mine" the parser may give "not" to the mill.
        nouns = [head] if head > cue else [w for w in tokens.children[head] if w > cue][:1]
        if head not in verbs and denies(tokens, cue) and tokens.pos[head] != "NUM":
            yield from nouns


def _scope(tokens: Tokens, word: int, frame: Frame | None) -> Iterator[int]:
    """The words that are denied along with this one."""
    heads, deps, lower, lemma = tokens.heads, tokens.deps, tokens.lower, tokens.lemmas[word]
    real = _presupposed(tokens, frame) if frame else ()
    nouns = [*frame.subjects[:1], *frame.objects[:1], *frame.qualities[:1]] if frame else [word]
    if frame and (deps[word] == "conj" or (deps[word] == "xcomp" and lemma not in KNOWING)):
        # The subject that it shares: "Ann failed to go"
        yield from (n for n in frame.subjects if heads[n] == heads[word] and n not in real)
    if deps[word] in ("nsubj", "nsubjpass") and deps[heads[word]] == "ccomp":
        # "Ann said that she did not go"
        speaker = antecedents(tokens).get(word) if tokens.pos[word] == "PRON" else None
        is_past = "VBD" in (tokens.tags[w] for w in _with_children(tokens, heads[word]))
        if is_past and speaker is not None and heads[speaker] == heads[heads[word]]:
            yield speaker
    for child in tokens.children[word]:
        dep = deps[child]
        if child in real or _is_setting(tokens, child):
            continue
        if dep == "conj" or (dep == "appos" and _first(tokens, word) == "no"):
            is_denied = not frame and _shares_denial(tokens, child)
        elif dep == "poss":
            is_denied = lemma in _TAKING_PART
        elif dep in ("prep", "agent"):
            is_denied = _is_argument(tokens, child, nouns)
        elif dep in ("acl", "ccomp", "relcl"):
            # "no plan to buy", "no sign that it broke"
            is_evidence = any(tokens.lemmas[noun] in _EVIDENCE for noun in nouns)
            opening = [lower[first] for first in tokens.children[child][:1]]
            is_denied = opening == ["to"] or (is_evidence and dep != "relcl")
        else:
            is_denied = dep in _IN_SCOPE
        if is_denied:
            yield child


def _is_argument(tokens: Tokens, preposition: int, nouns: list[int]) -> bool:
    """Whether what follows is denied with the word above, which is or takes these nouns."""
    form = tokens.lower[preposition]
    if form in ("in", "on"):
        return tokens.lemmas[tokens.heads[preposition]] in _TAKING_PART
    if form != "of" and any(_first(tokens, noun) in NEGATIVE_WORDS - {"neither"} for noun in nouns):
        # There was a fall in "no witness to the fall".
        firsts = [min(_with_children(tokens, noun)) for noun in objects_of(tokens, preposition)]
        if any(tokens.lower[word] == "the" or tokens.deps[word] == "poss" for word in firsts):
            return False
    return form in _OF_ARGUMENTS


def _presupposed(tokens: Tokens, frame: Frame) -> list[int]:
    """The words below a denied verb that the sentence takes for real."""
    if frame.predicate in KNOWING or any(tokens.lemmas[w] in _KNOWLEDGE for w in frame.objects):
        return [w for w in tokens.children[frame.verb] if _first(tokens, w) not in _INDEFINITE]
    if any(tokens.lower[word] in _FORBIDDING for word in tokens.children[frame.verb]):
        return [noun for noun in frame.subjects if _first(tokens, noun) not in _INDEFINITE]
    # "The boiler shows no rust", "The boiler is not safe", "The attack did not hurt him"
    describes = frame.predicate in LINKING and bool(frame.qualities or frame.objects)
    describes = describes or any(_first(tokens, noun) in _CUES for noun in frame.objects)
    subjects = [
        noun
        for noun in frame.subjects
        if sort_of(tokens, noun) is Sort.THING and tokens.pos[noun] == "NOUN"
        if describes or ((frame.objects or frame.complements) and _is_deed(tokens, noun))
        if _first(tokens, noun) not in _CUES
    ]
    # "did not oppose Ann's purchase of the mill"
    return subjects + [n for n in frame.objects if _is_deed(tokens, n) and _has_owner(tokens, n)]


def _is_setting(tokens: Tokens, word: int) -> bool:
    """Whether it is a time, or a place after a preposition."""
    dep, is_time = tokens.deps[word], tokens.ent_types[word] in ("DATE", "TIME")
    if dep == "pobj" and tokens.pos[word] == "PROPN":
        return is_time or sort_of(tokens, word) is Sort.PLACE
    return dep in ("pobj", "dobj") and (is_time or tokens.lemmas[word] in ("period", "term"))


def _has_owner(tokens: Tokens, noun: int) -> bool:
    return any(tokens.deps[w] == "poss" and tokens.pos[w] != "PRON" for w in tokens.children[noun])


def _first(tokens: Tokens, noun: int) -> str:
    return tokens.lower[min(_with_children(tokens, noun))]


def _shares_denial(tokens: Tokens, noun: int) -> bool:
    """As rust does in "no cracks, leaks or rust", but not in "no cracks but some rust"."""
    head = tokens.heads[noun]
    joiners = [
        tokens.lower[w] for w in tokens.children[head] if tokens.deps[w] == "cc" and w < noun
    ]
    if not joiners:
        return any(tokens.deps[word] in ("cc", "conj") for word in tokens.children[noun])
    if joiners[-1] == "and":
        return _first(tokens, head) != "no" or min(_with_children(tokens, noun)) == noun
    return joiners[-1] in ("or", "nor")
