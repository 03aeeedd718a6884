"""Help with seeds: deriving them from sentences, respelling them, and saying why one is idle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import numpy as np

from spacy_wrapup.model.names import choices
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import ANY, Pattern, is_class, is_lemma, needs_spacy_wordnet
from spacy_wrapup.patterns.pattern_file import Entry
from spacy_wrapup.patterns.similarity import Lexicon
from spacy_wrapup.patterns.space import likeness
from spacy_wrapup.patterns.triples import Occurrence, meant
from spacy_wrapup.text.tokens import Tokens

# A message names only a few near misses, and none that shares nothing but an argument.
_NEAR_MISSES, _LEAST_LIKENESS = 3, 0.15
# Alike enough to be a slip of a letter or an inflection.
_LIKE_SPELLING = 0.8


def derive_seed(tokens: Tokens, triples: Sequence[Occurrence], corpus: Corpus) -> Pattern | None:
    """The pattern of a sentence's main event, a little more general if the corpus lacks it."""
    # "Said" and "agreed" only lead up to the event.
    leading = {tokens.heads[t.verb] for t in triples if tokens.deps[t.verb] in ("ccomp", "xcomp")}
    side = ("relcl", "acl", "advcl")
    main = min(
        (triple for triple in triples if not (triple.fillers.oblique or triple.fillers.nominal)),
        key=lambda t: (t.verb in leading, tokens.deps[t.verb] in side, t.object is None),
        default=None,
    )
    if main is None:
        return None
    subject, *other_subjects = _wordings(tokens, main.subject, main.fillers.subjects)
    object_, *other_objects = _wordings(tokens, main.object, main.fillers.objects)
    verb = main.fillers.verbs[0]
    wordings = [
        Pattern(subject, verb, object_),
        *(Pattern(other, verb, object_) for other in other_subjects),
        *(Pattern(subject, verb, other) for other in other_objects),
    ]
    return wordings[int(np.argmax(corpus.matches(wordings).sum(axis=0) > 0))]


def _wordings(tokens: Tokens, word: int | None, fillers: tuple[str, ...]) -> Sequence[str]:
    """A name or a pronoun would tie the seed to its example."""
    if word is None or tokens.pos[meant(tokens, word)] not in ("PROPN", "PRON"):
        return fillers
    return [*filter(is_class, fillers), ANY]


def respelt(given: Sequence[Entry], corpus: Corpus) -> list[Entry]:
    """What keywords that are no lemmas mean: "merger" for "mergers", "acquir*" for "acquir"."""
    known = {entry.pattern for entry in given}
    keywords = [e.pattern for e in given if e.pattern.is_keyword and not e.rejected]
    found: dict[Pattern, Entry] = {}
    for keyword, count in zip(keywords, corpus.matches(keywords).sum(axis=0), strict=True):
        start, space, last = keyword.verb.rpartition(" ")
        words = start + space + corpus.lemmas.get(last, last) if count else keyword.verb + ANY
        if is_lemma(words.removesuffix(ANY)) and (other := Pattern("", words)) not in known:
            found.setdefault(other, Entry(other, iteration=1, seed=keyword))
    counts = corpus.matches([*found]).sum(axis=0)
    return [entry for entry, count in zip(found.values(), counts, strict=True) if count]


def idle_seeds(seeds: Sequence[Entry], corpus: Corpus, lexicon: Lexicon) -> Iterator[str]:
    """A message for each seed that matches nothing, with the nearest patterns that do."""
    counts = corpus.matches([seed.pattern for seed in seeds]).sum(axis=0)
    helped = {entry.seed for entry in respelt(seeds, corpus)}
    idle = [s for s, count in zip(seeds, counts, strict=True) if not (count or s.pattern in helped)]
    if not idle:
        return
    found = Counter(clause.exact for clause in corpus.clauses if not clause.nominal)
    patterns = [pattern for pattern, _ in found.most_common()]
    verbs = sorted({pattern.verb for pattern in patterns})
    fillers = {filler for clause in corpus.clauses for filler in clause.all()}
    classes = sorted({*lexicon.classes.definitions, *filter(is_class, fillers)})
    for seed in idle:
        lines = [f"{seed.place}: the seed {seed.pattern} matches nothing in the corpus."]
        if seed.pattern.is_keyword:
            close = get_close_matches(seed.pattern.verb, corpus.lemmas, 1, _LIKE_SPELLING)
            yield " ".join([*lines, *(f"Did you mean {word!r}?" for word in close)])
            continue
        for name in filter(is_class, seed.pattern):
            if name not in classes and not needs_spacy_wordnet(name):
                lines.append(f"  Nothing has the class {name}. {choices(name, classes)}")
        nearest = get_close_matches(seed.pattern.verb, verbs, 1, _LIKE_SPELLING)
        wordings = [seed.pattern, *(seed.pattern._replace(verb=verb) for verb in nearest)]
        alike = likeness(patterns, wordings, lexicon).max(axis=0)
        for near in np.argsort(-alike, kind="stable")[:_NEAR_MISSES].tolist():
            if alike[near] >= _LEAST_LIKENESS:
                pattern = patterns[near]
                example = corpus.examples(pattern)[0]
                lines.append(f"  Near miss, {found[pattern]:,} found: {pattern}, as in {example!r}")
        yield "\n".join(lines)
