"""A verb with the arguments that the parser attached to it."""

from spacy_wrapup.lang.en import verbs
from spacy_wrapup.lang.en.phrases import conjuncts, objects_of, prepositional_objects
from spacy_wrapup.lang.en.spelling import is_name
from spacy_wrapup.lang.en.wordnet import hypernyms
from spacy_wrapup.lang.en.words import words
from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.text.tokens import Tokens

NEGATIVE_WORDS = words("no neither nobody none nothing")
_NO_DENIAL = words("only just merely until less fewer later sooner doubt matter wonder")
_RANKS = words("chief vice deputy senior executive managing general acting assistant")
_PARTICLES = words("up down off out")
_ADVERBS = words("away back aside apart forward over together")


def own_frame(tokens: Tokens, verb: int) -> Frame:
    deps, lower = tokens.deps, tokens.lower
    frame = Frame(verb, tokens.lemmas[verb])
    for child in tokens.children[verb]:
        dep = deps[child]
        if dep == "punct" or (dep == "dobj" and tokens.tags[child] == "VBG" and child == verb + 1):
            continue
        if dep == "nsubj" or dep == "nsubjpass":
            # The parser may give each half of "Ann as well as Tom" its own arc.
            is_listed = frame.subjects and "cc" in deps[frame.subjects[-1] : child]
            frame.subjects = (frame.subjects if is_listed else []) + conjuncts(tokens, child)
            frame.negated |= _is_denied(tokens, child)
        elif dep == "dobj" or dep == "attr":
            if frame.objects and frame.predicate in verbs.NAMING:
                frame.complements = conjuncts(tokens, child)
                continue
            frame.recipients = frame.recipients or frame.objects
            frame.objects = conjuncts(tokens, child)
            frame.negated |= _is_denied(tokens, child)
        elif dep == "prt" or (lower[child] in _PARTICLES and _is_particle(tokens, child)):
            frame.predicate += " " + lower[child]
            frame.objects = frame.objects or objects_of(tokens, child)
        elif lower[child] in _ADVERBS and dep == "advmod" and not tokens.children[child]:
            frame.adverb = f" {lower[child]}" * _is_phrasal(tokens, child)
        elif dep in ("acomp", "oprd") and frame.predicate in verbs.LINKING and child > verb:
            frame.qualities = conjuncts(tokens, child)
            frame.complements = frame.qualities if dep == "oprd" else []
        elif dep == "prep" or (dep == "dative" and tokens.pos[child] == "ADP"):
            frame.prepositions += prepositional_objects(tokens, child)
        elif dep == "aux":
            frame.infinitive |= lower[child] == "to"
            frame.has_auxiliary = True
        elif dep == "auxpass":
            frame.passive, frame.has_auxiliary = tokens.tags[verb] != "VBG", True
        elif dep == "agent":
            frame.passive = True
            frame.prepositions += prepositional_objects(tokens, child)
        elif dep == "neg" or (dep == "preconj" and lower[child] == "neither"):
            frame.negated |= denies(tokens, child)
        elif dep == "advmod" and child and lower[child - 1 : child + 1] == ["no", "longer"]:
            frame.negated = True
        elif dep == "dative":
            frame.recipients = conjuncts(tokens, child)
        elif dep == "oprd":
            frame.complements = conjuncts(tokens, child)
        elif dep == "ccomp" and child > verb and not frame.objects:
            _raise_object(tokens, frame, child)
    if not frame.subjects and verb and _is_name_before(tokens, verb):
        frame.subjects = [verb - 1]
    if frame.predicate in verbs.NAMING and bool(frame.objects) != bool(frame.complements):
        _split_run_together(tokens, frame)
    return frame


def _is_name_before(tokens: Tokens, verb: int) -> bool:
    """An unknown name that opens a sentence may pass for an adverb: "Emberly intends"."""
    is_finite = tokens.tags[verb] in ("VBZ", "VBD")
    return is_finite and tokens.heads[verb - 1] == verb and is_name(tokens.words[verb - 1])


def _is_particle(tokens: Tokens, word: int) -> bool:
    """The parser often takes "down" in "stepped down" for an adverb."""
    return (
        word == tokens.heads[word] + 1 and not tokens.children[word] and _is_phrasal(tokens, word)
    )


def _is_phrasal(tokens: Tokens, word: int) -> bool:
    """Whether the dictionary has the verb with this word, or it stands before the verb's object."""
    verb = tokens.heads[word]
    return bool(hypernyms(f"{tokens.lemmas[verb]} {tokens.lower[word]}", "v")) or (
        tokens.lower[word] in _ADVERBS
        and any(tokens.deps[child] == "dobj" for child in tokens.children[verb])
    )


def _is_denied(tokens: Tokens, noun: int) -> bool:
    children = tokens.children[noun]
    first = children[0] if children and children[0] < noun else noun
    return tokens.lower[first] in NEGATIVE_WORDS and denies(tokens, first)


def denies(tokens: Tokens, word: int) -> bool:
    """Whether a negative word is meant so, as it is not in "not only" and "whether or not"."""
    is_open = tokens.lower[word - 1 : word + 1] == ["or", "not"]
    return not is_open and _NO_DENIAL.isdisjoint(tokens.lower[word + 1 : word + 2])


def _raise_object(tokens: Tokens, frame: Frame, clause: int) -> None:
    """The dam is the object in "declared the dam unsafe" and "ordered the dam to close"."""
    parts = {tokens.deps[child]: child for child in reversed(tokens.children[clause])}
    subject = parts.get("nsubj", parts.get("nsubjpass"))
    if subject is None and tokens.pos[clause] == "ADJ":
        subject = parts.get("compound")
    if subject is None or "mark" in parts:
        return
    if tokens.pos[clause] in ("NOUN", "PROPN", "ADJ"):
        frame.objects, frame.complements = conjuncts(tokens, subject), [clause]
    elif ("aux" in parts and tokens.lower[parts["aux"]] == "to") or (
        frame.predicate in verbs.BARE_CONTROL
        and tokens.tags[clause] in ("VB", "VBG", "VBN")
        and not {"aux", "auxpass"} & parts.keys()
    ):
        frame.objects = conjuncts(tokens, subject)


def _split_run_together(tokens: Tokens, frame: Frame) -> None:
    """Undo the parser's reading of "elected Ann Lee chairman" as one noun phrase."""
    nouns = frame.objects or frame.complements
    if frame.passive:
        frame.objects, frame.complements = [], nouns
    elif tokens.tags[nouns[0]] == "NN" or _is_office(tokens, nouns[0]):
        name = frame.verb
        while name + 1 < nouns[0] and tokens.words[name + 1][0].isupper():
            name += 1
        while name > frame.verb + 1 and tokens.lower[name] in _RANKS:
            name -= 1
        if name > frame.verb and tokens.tags[name + 1] != "POS":
            frame.objects, frame.complements = [name], nouns


def _is_office(tokens: Tokens, noun: int) -> bool:
    """Whether a capitalised word is a post, "Chairman", and not a surname."""
    classes = hypernyms(tokens.lower[noun], "n")
    return "leader.n.01" in classes or "official.n.01" in classes
