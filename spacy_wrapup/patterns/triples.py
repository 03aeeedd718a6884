"""Clauses as patterns see them. Matching and learning both start here, so they cannot disagree."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from spacy_wrapup.patterns.classes import Classes
from spacy_wrapup.patterns.language import ANY, NOUN, Pattern, is_class, is_lemma
from spacy_wrapup.text.tokens import Tokens

# A long list of subjects is not multiplied by a long list of prepositional objects.
_MOST_OBLIQUE_SUBJECTS = 5
# Steps up the parse to a clause whose subject is understood.
_FURTHEST_GOVERNOR = 4

# From a word to further classes that it belongs to.
MoreClasses = Callable[[int], Iterable[str]]


class Fillers(NamedTuple):
    """All that a pattern can say in each of its three places, the most exact first."""

    subjects: tuple[str, ...]
    verbs: tuple[str, ...]
    objects: tuple[str, ...]
    # Whether the object is that of a preposition, which is then part of the verb: "merge with".
    oblique: bool
    # Where the subject or the object is a name, its first word: enough to know it again.
    names: tuple[str, str]
    # Whether a noun stands in the verb's place.
    nominal: bool = False

    @property
    def exact(self) -> Pattern:
        """The paper's pattern for the clause: classes for names, and lemmas for other words."""
        return Pattern(self.subjects[0], self.verbs[0], self.objects[0])

    def patterns(self) -> Iterator[tuple[str, str, str]]:
        """Every pattern that matches."""
        return product(self.subjects, self.verbs, self.objects)

    def all(self) -> tuple[str, ...]:
        return self.subjects + self.verbs + self.objects


class Occurrence(NamedTuple):
    fillers: Fillers
    # Words, by their place in `Tokens`.
    subject: int | None
    verb: int
    object: int | None
    negated: bool


def find_triples(
    tokens: Tokens,
    classes: Classes,
    more: MoreClasses,
    nouns: Container[str] | None = None,
    plain: bool = False,
) -> list[Occurrence]:
    """A triple for each clause, and one more for each of its verb's prepositions.

    These `nouns` are read as clauses too, or with None, all. Unless `plain`, a clause with no
    subject takes that of the clause which it completes.
    """

    @cache
    def fillers(word: int) -> tuple[str, ...]:
        heads = tokens.grammar.antecedents(tokens).get(word, word), meant(tokens, word), word
        names = (name for noun in heads for name in (*names_of(tokens, noun, classes), *more(noun)))
        return (*dict.fromkeys(names), ANY)

    triples, clauses = [], [(clause, False) for clause in tokens.grammar.clauses(tokens)]
    for word, pos in enumerate(tokens.pos):
        if pos == "NOUN" and (nouns is None or tokens.lemmas[word] in nouns):
            clauses += [(clause, True) for clause in tokens.grammar.noun_clauses(tokens, word)]
    subjects = {clause.verb: clause.subject for clause, _ in clauses if clause.subject is not None}
    subjects_of: dict[int, list[int | None]] = defaultdict(list)
    for (subject, verb, object_, predicate, negated, passive, prepositions, _), nominal in clauses:
        if not is_lemma(predicate):
            continue
        if subject is None and not (plain or passive):
            subject = _understood(tokens, verb, nominal, subjects)
        # A wildcard stands for any verb, and for no noun.
        predicate, any_verb = (predicate + NOUN, ()) if nominal else (predicate, (ANY,))
        classed = () if nominal else dict.fromkeys(more(verb))
        places = [((predicate, *classed, *any_verb), object_, False)]
        if subject not in subjects_of[verb] and len(subjects_of[verb]) < _MOST_OBLIQUE_SUBJECTS:
            subjects_of[verb].append(subject)
            places += [
                ((f"{predicate} {preposition}", *any_verb), noun, True)
                for preposition, noun in prepositions
                if is_lemma(preposition)
            ]
        doers = (ANY,) if subject is None else fillers(subject)
        for verbs, noun, oblique in places:
            objects = ("", ANY) if noun is None else fillers(noun)
            names = _name(tokens, subject), _name(tokens, noun)
            every = Fillers(doers, verbs, objects, oblique, names, nominal)
            triples.append(Occurrence(every, subject, verb, noun, negated))
    return triples


def _understood(tokens: Tokens, verb: int, nominal: bool, subjects: dict[int, int]) -> int | None:
    """Acme, in "Acme signed a letter of intent to buy" and in "Acme completed the purchase"."""
    if nominal:
        is_object = tokens.deps[verb] in tokens.grammar.OBJECTS
        return subjects.get(tokens.heads[verb]) if is_object else None
    word = verb
    for _ in range(_FURTHEST_GOVERNOR):
        if (word := tokens.heads[word]) in subjects:
            # Those who report a thing need not be those who do it.
            return None if tokens.deps[verb].startswith(("csubj", "ccomp")) else subjects[word]
    return None


def meant(tokens: Tokens, word: int) -> int:
    """The noun that an argument is about: Acme for "it", and for "20 percent of Acme"."""
    word = next(iter(tokens.grammar.wholes(tokens, word)), word)
    return tokens.grammar.antecedents(tokens).get(word, word)


def _name(tokens: Tokens, word: int | None) -> str:
    if word is None or tokens.pos[noun := meant(tokens, word)] != "PROPN":
        return ""
    names = (w for w in tokens.grammar.phrase(tokens, noun) if tokens.pos[w] == "PROPN")
    return tokens.lower[next(names, noun)]


def names_of(tokens: Tokens, word: int, classes: Classes) -> list[str]:
    lemma, label = tokens.lemmas[word], tokens.ent_types[word]
    named = [*filter(is_class, classes.of_entity(label))] if label else []
    own = [lemma] if is_lemma(lemma) else []
    if tokens.pos[word] == "PROPN":
        return [*classes.of_word(lemma), *named, *own]
    above = classes.of_noun(lemma) if tokens.pos[word] == "NOUN" else []
    return [*named, *own, *classes.of_word(lemma), *above]
