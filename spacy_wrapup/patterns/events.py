"""The default ranker: the seeds again, in other words for the same event.

Only meaning can propose a verb or a noun. Its arguments and its documents then say in which sense
the corpus uses it. Nothing is measured from a learned pattern, so one mistake brings in no others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log

import numpy as np
from scipy.special import expit, logit

from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import ANY, NOUN, Pattern, is_class, is_lemma
from spacy_wrapup.patterns.meaning import Meaning, meaning_of
from spacy_wrapup.patterns.rankers import Accepted, Task
from spacy_wrapup.patterns.similarity import Lexicon

# Chosen with scenarios left out: see docs/patterns.md.
# A word further off than this is not looked at, and none is certain before the corpus is asked.
_LEAST_MEANING, _MOST_MEANING = 0.05, 0.9
# The odds of a verb's own noun count in full, and those of any other word for so much.
_OTHER_WORD = 0.25
# The chance of a seed's verb with another argument.
_OTHER_ARGUMENT = 0.35
# So that no object makes up for a wrong verb.
_MOST_RATIO = 2.5
# In log odds: the weight of the object's log likelihood ratio, and of being in the seeds' topic.
_BY_ARGUMENT, _BY_TOPIC = 0.5, 8.0


@dataclass(frozen=True)
class EventRanker:
    threshold: float

    def __call__(self, task: Task) -> Iterator[Accepted]:
        """All in one iteration, the best first. A pattern must match some clause of its own."""
        scores = {p: score for p, score in propose(task).items() if score >= self.threshold}
        covered = task.corpus.clause_matches(task.seeds).sum(axis=1) > 0
        accepted = []
        for pattern in sorted(scores, key=lambda pattern: -pattern.count(ANY)):
            clauses = task.corpus.clause_matches([pattern]).indices
            if not covered[clauses].all():
                covered[clauses] = True
                accepted.append((pattern, scores[pattern]))
        if accepted:
            yield sorted(accepted, key=lambda pair: -pair[1])


def propose(task: Task) -> dict[Pattern, float]:
    """Each pattern that may be learned, with the chance that it names the seeds' event."""
    corpus, priors = task.corpus, _by_meaning(task)
    seeded = corpus.clause_matches(task.seeds).sum(axis=1) > 0
    objects = Counter(o for n in np.flatnonzero(seeded) for o in corpus.clauses[n].objects)
    # A word with several senses may be right for those objects that the seeds have too.
    open_ended = corpus.clause_matches([seed for seed in task.seeds if seed.object == ANY])
    exact = Counter(corpus.clauses[n].objects[0] for n in np.unique(open_ended.indices))
    usual = [o for o, count in exact.items() if is_lemma(o) and count >= task.alpha]
    for pattern, prior in list(priors.items()):
        for narrower in (pattern._replace(object=o) for o in usual if pattern.object == ANY):
            priors.setdefault(narrower, prior)
    synonyms = [p for p, prior in priors.items() if prior >= 0.5 and not p.verb.endswith(NOUN)]
    for pattern in _other_arguments(corpus, [*task.seeds, *filter(corpus.has, synonyms)], usual):
        priors[pattern] = max(priors.get(pattern, 0), _OTHER_ARGUMENT)
    patterns, matches = task.candidates(sorted(filter(corpus.has, priors)))

    def ratio(filler: str) -> float:
        """How much likelier the object is in a seed's clause than in any other."""
        if filler in ("", ANY):
            return 0.0
        expected = corpus.object_counts[filler] * seeded.mean()
        return min(log((objects[filler] + 1) / (expected + 1)), _MOST_RATIO)

    odds = logit([priors[p] for p in patterns])
    odds += _BY_ARGUMENT * np.array([ratio(pattern.object) for pattern in patterns])
    if task.topic:
        # A rare pattern is taken to match in one more document, which says nothing.
        documents = corpus.by_document(matches).sign()
        lean = documents.T @ (task.topic.typicality.clip(0, 1) - 0.5) / (documents.sum(axis=0) + 1)
        odds += _BY_TOPIC * task.topic.distinctness**2 * lean
    ranked = sorted(zip(patterns, expit(odds).tolist(), strict=True), key=lambda pair: -pair[1])
    return dict(ranked)


def _other_arguments(
    corpus: Corpus, patterns: Sequence[Pattern], usual: Sequence[str]
) -> Iterator[Pattern]:
    """Their verbs with any subject, with the usual objects, or with a class after a preposition."""
    classes = sorted({element for pattern in patterns for element in pattern if is_class(element)})
    for own in (p for p in patterns if p.object and is_lemma(p.verb)):
        if is_class(own.subject):
            yield own._replace(subject=ANY)
        yield from (own._replace(object=o) for o in (*usual, *classes) if own.object != ANY)
        yield from filter(None, (corpus.usual_oblique(own._replace(object=c)) for c in classes))


def _by_meaning(task: Task) -> dict[Pattern, float]:
    """Each seed with other predicates. Seeds that have the same arguments bear each other out."""
    predicates, meaning = _meaning(task.corpus, task.lexicon)
    groups = defaultdict(set)
    for seed in task.seeds:
        for verb in verbs_of(seed, task.corpus, task.lexicon):
            groups[seed._replace(verb="") if seed.subject else Pattern(ANY, "", ANY)].add(verb)
    verbs = sorted(set().union(*groups.values()))
    near = dict(zip(verbs, meaning.near(verbs), strict=True))
    struck = sorted({p.verb for p in task.rejected if p.subject == p.object == ANY} - {*verbs})
    doubt = meaning.near(struck).max(axis=0, initial=0)
    priors: dict[Pattern, float] = {}
    for shape, own in groups.items():
        chances = (1 - np.prod([1 - near[verb] for verb in sorted(own)], axis=0)) * (1 - doubt / 2)
        found = {}
        for n in np.flatnonzero(chances >= _LEAST_MEANING).tolist():
            word = predicates[n].removesuffix(NOUN)
            is_own = word in own or not own.isdisjoint(meaning.verbs(word, least=0))
            found[predicates[n]] = expit(logit(chances[n]) + (0 if is_own else log(_OTHER_WORD)))
        for predicate, chance in found.items():
            # The noun of a synonym is about as good as the synonym.
            word = predicate.removesuffix(NOUN)
            sources = set(meaning.verbs(word)) - own if predicate.endswith(NOUN) else ()
            chance = max([chance, *(_MOST_MEANING * found.get(verb, 0) for verb in sources)])
            is_own = predicate.endswith(NOUN) and not own.isdisjoint(meaning.verbs(word, least=0))
            for pattern in reworded(shape, predicate):
                # With an argument of the verb's class, its noun more likely means the event.
                known = chance**0.5 if is_own and any(map(is_class, pattern)) else chance
                priors[pattern] = max(priors.get(pattern, 0), min(known, _MOST_MEANING))
    return priors


def verbs_of(seed: Pattern, corpus: Corpus, lexicon: Lexicon) -> list[str]:
    """The verbs for a seed's event. A keyword for a thing, such as "corn" or "port", has none."""
    word, counts = seed.verb.removesuffix(NOUN), corpus.predicate_counts
    if seed.verb.endswith(NOUN) or (seed.is_keyword and counts[word] < counts[word + NOUN]):
        return list(_meaning(corpus, lexicon)[1].verbs(word))
    return [word] if is_lemma(word) and (counts[word] or not seed.is_keyword) else []


def reworded(seed: Pattern, predicate: str) -> list[Pattern]:
    """A noun seldom says who acts, and in "the rise of X" it has the verb's subject as object."""
    subject, _, object_ = seed
    if not predicate.endswith(NOUN):
        return [Pattern(subject, predicate, object_)]
    if not object_ or (is_lemma(subject) and object_ == ANY):
        return [Pattern(subject, predicate, object_), Pattern(ANY, predicate, subject)]
    return [Pattern(ANY, predicate, object_)]


def origin(pattern: Pattern, seeds: Sequence[Pattern], task: Task) -> int:
    """Which of the seeds a pattern with a noun is a rewording of."""
    predicates, meaning = _meaning(task.corpus, task.lexicon)
    column = predicates.index(pattern.verb)

    def fit(seed: Pattern) -> tuple[bool, float]:
        near = meaning.near(verbs_of(seed, task.corpus, task.lexicon))[:, column].max(initial=0)
        wordings = reworded(Pattern(ANY, "", ANY) if seed.is_keyword else seed, pattern.verb)
        return near > 0 and not {pattern, pattern._replace(object=ANY)}.isdisjoint(wordings), near

    return max(range(len(seeds)), key=lambda place: fit(seeds[place]))


@lru_cache(maxsize=1)
def _meaning(corpus: Corpus, lexicon: Lexicon) -> tuple[list[str], Meaning]:
    """Kept, as the ranking is made again after each of the user's answers."""
    predicates = sorted(corpus.predicate_counts)
    return predicates, meaning_of(predicates, lexicon)
