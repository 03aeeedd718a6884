"""Each verb with its arguments, those that it shares or leaves unsaid included."""

from spacy_wrapup.lang.frames import Frame
from spacy_wrapup.lang.general.phrases import NOUNS, VERBS, agree, conjuncts, prepositions, under
from spacy_wrapup.lang.profile import profile, words
from spacy_wrapup.text.tokens import Tokens, once

_NOT_CLAUSES = words("aux aux:pass cop amod compound fixed flat case mark det punct")
_SUBJECTS = ("nsubj", "nsubj:pass")
# Of a list that many verbs share, and how many words back a pronoun inside a verb looks.
_MOST_SHARED, _FURTHEST_WORDS = 20, 40


@once
def frames(tokens: Tokens) -> dict[int, Frame]:
    """By the word that heads the clause, which for a copula is not the verb. In order."""
    found = {
        word: _own_frame(tokens, word)
        for word, pos in enumerate(tokens.pos)
        if (pos in VERBS and tokens.deps[word] not in _NOT_CLAUSES)
        # With no tags, a subject shows a verb.
        or under(tokens, word, "cop", *_SUBJECTS * (not pos))
    }
    topic: list[int] = []
    for word in top_down(tokens):
        if frame := found.get(word):
            is_root = tokens.heads[word] == word
            _share(tokens, word, frame, None if is_root else found.get(tokens.heads[word]))
            if is_root and not frame.subjects and _drops_subject(tokens, word, topic):
                frame.subjects = topic
            if is_root:
                topic = frame.subjects[:_MOST_SHARED]
    return found


def top_down(tokens: Tokens) -> list[int]:
    """Every word after its head, and the roots in their order."""
    order = [word for word, head in enumerate(tokens.heads) if word == head]
    for word in order:
        order += tokens.children[word]
    return order


def _own_frame(tokens: Tokens, head: int) -> Frame:
    own, morphs = profile(tokens.language), tokens.morphs
    copulas, helpers = under(tokens, head, "cop"), under(tokens, head, "aux", "aux:pass")
    is_participle = morphs[head].get("VerbForm") == "Part" and tokens.pos[head] == "VERB"
    verb = head if is_participle or not copulas else copulas[-1]
    frame = Frame(verb, tokens.lemmas[verb], has_auxiliary=bool(helpers))
    frame.infinitive = morphs[verb].get("VerbForm") == "Inf" and not helpers
    frame.passive = bool(under(tokens, head, "aux:pass", "expl:pass")) or (
        is_participle and (bool(copulas) or any(tokens.lemmas[w] in own.passives for w in helpers))
    )
    frame.negated = _is_negated(tokens, head, verb)
    marked = []
    for child in tokens.children[head]:
        dep, name = tokens.deps[child], prepositions(tokens).get(child)
        if dep not in (*_SUBJECTS, "obj", "iobj", "obl", "obl:agent", "xcomp"):
            continue
        nouns = conjuncts(tokens, child)
        if "Reflex" in morphs[child] or tokens.pos[child] in VERBS:
            continue
        if dep == "obl:agent" or (dep == "nsubj" and frame.passive and frame.subjects):
            frame.agents += nouns
        elif dep in _SUBJECTS and not frame.subjects:
            frame.subjects = nouns
        elif dep == "xcomp":
            is_linked = tokens.pos[head] == "AUX" and tokens.pos[child] in NOUNS
            (frame.objects if is_linked else frame.qualities).extend(nouns)
        elif name and name == own.object_mark and dep != "obl":
            marked += nouns
        elif name and (dep != "obj" or own.object_mark):
            frame.prepositions += [(prepositions(tokens).get(n, name), n) for n in nouns]
        elif dep == "iobj" or (tokens.pos[child] == "PRON" and morphs[child].get("Case") == "Dat"):
            frame.recipients += nouns
        elif dep != "obl":
            frame.objects += nouns
    if verb != head:
        _add_predicate(tokens, frame, head)
    # "vio a Ana" has an object, but "lo vendió a Ana" has a buyer.
    frame.objects = frame.objects or _inside_verb(tokens, frame)
    if frame.objects or frame.passive or under(tokens, head, "ccomp"):
        frame.prepositions += [(own.object_mark, noun) for noun in marked]
    else:
        frame.objects = marked
    return frame


def _add_predicate(tokens: Tokens, frame: Frame, head: int) -> None:
    """What a copula says of its subject."""
    nouns = conjuncts(tokens, head)
    if name := prepositions(tokens).get(head):
        frame.prepositions += [(name, noun) for noun in nouns]
    elif tokens.pos[head] in ("ADJ", "ADV", "VERB"):
        frame.qualities = nouns
    else:
        frame.objects = nouns


def _inside_verb(tokens: Tokens, frame: Frame) -> list[int]:
    """The "lo" of "comprarlo" has no token, so the object is the noun that it stands for."""
    verb, said = frame.verb, tokens.morphs[frame.verb]
    if (said.get("Case"), said.get("Person")) != ("Acc", "3") or "Reflex" in said:
        return []
    for word in range(verb - 1, max(verb - _FURTHEST_WORDS, -1), -1):
        is_object = tokens.deps[word] == "obj" and tokens.pos[word] in NOUNS
        if is_object and agree(tokens, word, verb, "Gender", "Number"):
            return [word]
    return []


def is_negative(tokens: Tokens, word: int) -> bool:
    said = tokens.morphs[word]
    is_marked = "Neg" in (said.get("Polarity"), said.get("PronType"))
    return is_marked or tokens.lower[word] in profile(tokens.language).negatives


def is_denied(tokens: Tokens, noun: int) -> bool:
    """ "niemand", "kein Zeuge" """
    return any(is_negative(tokens, word) for word in (noun, *under(tokens, noun, "det", "cc")))


def _is_negated(tokens: Tokens, head: int, verb: int) -> bool:
    def limits(word: int) -> bool:
        """As in "nicht nur" and "ne vend que du pain", but not in "ne dit pas que"."""
        is_only = "".join(tokens.lower[word + 1 : word + 2]) in profile(tokens.language).only
        return is_only and not (
            tokens.pos[word + 1] == "SCONJ" and tokens.pos[tokens.heads[word + 1]] in VERBS
        )

    adverbs = under(tokens, head, "advmod", "cc", "aux", "expl", "dep")
    negatives = [word for word in adverbs if is_negative(tokens, word)]
    if negatives:
        return not (any(map(limits, negatives)) or (len(negatives) == 1 and limits(verb)))
    return any(is_denied(tokens, noun) for noun in under(tokens, head, *_SUBJECTS, "obj"))


def _share(tokens: Tokens, head: int, frame: Frame, above: Frame | None) -> None:
    """Fill in what the clause has from the clause or the noun that it hangs on."""
    dep, noun, own = tokens.deps[head], tokens.heads[head], profile(tokens.language)
    is_bare_participle = (
        tokens.morphs[frame.verb].get("VerbForm") == "Part"
        and tokens.morphs[frame.verb].get("Tense") != "Pres"
        and not frame.has_auxiliary
    )
    if dep == "acl":
        frame.passive |= is_bare_participle
        _fill_gap(tokens, frame, noun)
    elif above and dep == "conj":
        frame.passive |= is_bare_participle and above.passive
        frame.governor = above.governor if frame.infinitive else None
        frame.subjects = frame.subjects or above.subjects[:_MOST_SHARED]
        # "compra y vende casas"
        if head == noun + 2:
            frame.objects = above.objects = frame.objects or above.objects[:_MOST_SHARED]
    elif above and not frame.subjects:
        frame.passive |= is_bare_participle
        if dep == "xcomp" or frame.infinitive or is_bare_participle:
            doers = above.objects or above.recipients if above.predicate in own.causing else []
            frame.subjects, frame.governor = (doers or above.subjects)[:_MOST_SHARED], above
        elif _drops_subject(tokens, head, above.subjects):
            frame.subjects = above.subjects[:_MOST_SHARED]
    if frame.passive:
        frame.agents += [noun for name, noun in frame.prepositions if name in own.by]
        frame.prepositions = [pair for pair in frame.prepositions if pair[0] not in own.by]


def _fill_gap(tokens: Tokens, frame: Frame, noun: int) -> None:
    """The noun takes the place of a relative pronoun, or else of a missing subject."""

    def meant(word: int) -> int:
        return noun if "Rel" in tokens.morphs[word].get("PronType", "") else word

    for role in (frame.subjects, frame.objects, frame.recipients, frame.agents):
        role[:] = map(meant, role)
    frame.prepositions = [(name, meant(word)) for name, word in frame.prepositions]
    has_place = noun in (*frame.objects, *frame.recipients, *(w for _, w in frame.prepositions))
    if not (frame.subjects or has_place or frame.infinitive):
        frame.subjects = [noun]


def _drops_subject(tokens: Tokens, head: int, nouns: list[int]) -> bool:
    """Whether the clause may leave these nouns unsaid as its subject."""
    if not (nouns and profile(tokens.language).drops_subjects):
        return False
    helpers = under(tokens, head, "aux", "aux:pass", "cop")
    said = tokens.morphs[min([*helpers, head])]
    number = "Plur" if len(nouns) > 1 else tokens.morphs[nouns[0]].get("Number", "Sing")
    is_impersonal = under(tokens, head, "csubj", "expl:pass")
    return (said.get("Person"), said.get("Number")) == ("3", number) and not is_impersonal
