"""A document as one stage finds it, with each of its records looked at only once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from operator import attrgetter
from sys import intern
from typing import Any, TypeVar

from spacy_wrapup.features.templates import flags, prefixed, rough
from spacy_wrapup.features.words import sentence_place
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, Discourse, best_first
from spacy_wrapup.model.decisions import Features
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.slots import Slot

Result = TypeVar("Result")

# These bound the work on a record with thousands of mentions, or a sentence with no end.
_MOST_MENTIONS = 12
_MOST_INHERITED = 100
_MOST_CONTENT_WORDS = 60
_MOST_SENTENCES = 3
POINTERS_FOLLOWED = 3
_CONTENT = frozenset(("NOUN", "PROPN", "VERB", "ADJ"))


class Scene:
    def __init__(self, discourse: Discourse, candidates: Candidates) -> None:
        self.discourse, self.candidates = discourse, candidates
        self.schema, self.tokens = discourse.schema, discourse.tokens
        self.records = candidates.records
        self.computed: dict[Any, Any] = {}

    def name(self, id: int) -> str:
        return self.candidates.named(self.records[id])

    def first_sentences(self, record: CandidateRecord) -> list[int]:
        return sorted(view(self, record).own.sentences)[:_MOST_SENTENCES]

    def passages(self, record: CandidateRecord) -> tuple[Place, ...]:
        """Those from which its unstated values are told."""
        return tuple(sentence_place(self.tokens, n) for n in self.first_sentences(record))


def per_scene(
    function: Callable[[Scene, Any], Result], of_words: bool = False
) -> Callable[[Scene, Any], Result]:
    """Compute it once for each argument. Learners also weigh a shared result only once.

    A function `of_words` reads no records, so its results serve every stage.
    """

    def remembered(scene: Scene, argument: Hashable) -> Result:
        computed: Any = scene.tokens.derived if of_words else scene.computed
        known = computed.get((function, argument))
        if known is None:
            known = computed[function, argument] = function(scene, argument)
        return known

    return remembered


def cue_name(slot: Slot, member: str) -> str:
    return f"{slot.label}={member}"


class Context:
    """Where some mentions stand, and the extraction patterns that they stand in."""

    __slots__ = ("circumstances", "parts", "patterns", "phrases", "sentences", "triggers", "words")

    def __init__(self, scene: Scene, words: Sequence[int]) -> None:
        tokens, grammar = scene.tokens, scene.tokens.grammar
        patterns = grammar.extraction_patterns(tokens)
        self.words = words
        self.sentences = {tokens.sentences[word] for word in words}
        self.phrases = {grammar.phrase_head(tokens, word): None for word in words[:_MOST_MENTIONS]}
        self.patterns = [pattern for word in self.phrases for pattern in patterns[word]]
        self.triggers = {pattern.trigger for pattern in self.patterns}
        self.parts = list({part: None for pattern in self.patterns for part in pattern.parts})
        # The words of its sentences that say when and where.
        self.circumstances: dict[str, set[str]] = {}
        by_sentence = _circumstances(scene, None)
        for sentence in by_sentence.keys() & self.sentences:
            for kind, word in by_sentence[sentence]:
                self.circumstances.setdefault(kind, set()).add(word)


context = per_scene(Context, of_words=True)


@per_scene
def _circumstances(scene: Scene, _: None) -> dict[int, list[tuple[str, str]]]:
    tokens, kinds, found = scene.tokens, scene.tokens.grammar.CIRCUMSTANCES, defaultdict(list)
    for word, entity in enumerate(tokens.ent_types):
        if entity in kinds and tokens.pos[word] in ("NOUN", "PROPN", "NUM"):
            found[tokens.sentences[word]].append((kinds[entity], tokens.lower[word]))
    return found


@per_scene
def content(scene: Scene, sentence: int) -> dict[str, None]:
    """The lemmas of a sentence's content words."""
    tokens = scene.tokens
    words = range(*tokens.sentence_bounds[sentence : sentence + 2])[:_MOST_CONTENT_WORDS]
    return {tokens.lemmas[word]: None for word in words if tokens.pos[word] in _CONTENT}


class View:
    """One record: where it stands, and what it leads to."""

    __slots__ = ("closed", "inherited", "lead", "lemma", "own", "routes", "words")

    def __init__(self, scene: Scene, record: CandidateRecord) -> None:
        self.routes, layers = _followed(scene, record)
        # A record with no words of its own stands where its nearest targets do.
        self.words = layers[0]
        self.own = context(scene, tuple(self.words))
        self.inherited = context(scene, tuple(layers[1][:_MOST_INHERITED])) if layers[1:] else None
        # The head word of its strongest value.
        strongest = max(record.base.values, key=attrgetter("first_score"), default=None)
        node = strongest.node if strongest else None
        self.lead = scene.tokens.at(node.head) if node else self.words[0]
        self.lemma = scene.tokens.lemmas[self.lead]
        self.closed = next((value for value in record.base.values if value.slot.is_closed), None)


view = per_scene(View)


def _followed(
    scene: Scene, record: CandidateRecord
) -> tuple[dict[CandidateRecord, str], list[Sequence[int]]]:
    """The way to each record that this one points to, directly or not, and their words by depth."""
    routes, layers, frontier = {record: ""}, [record.base.words], [record]
    for _ in range(POINTERS_FOLLOWED):
        sources, frontier = frontier, []
        for source in sources:
            for pointer in source.pointers():
                if (target := scene.records[pointer.target]) not in routes:
                    routes[target] = f"{routes[source]}.{pointer.slot.name}"
                    frontier.append(target)
        if not frontier:
            break
        if len(frontier) == 1:
            layers.append(frontier[0].base.words)
        else:
            layers.append(sorted({w for r in frontier for w in r.base.words[:_MOST_INHERITED]}))
    return routes, [words for words in layers if words] or [[0]]


def describe(scene: Scene, record: CandidateRecord, side: str = "") -> Features:
    features = _description(scene, record)
    return dict(zip(prefixed(side, features), features.values(), strict=True)) if side else features


@per_scene
def _description(scene: Scene, record: CandidateRecord) -> Features:
    seen, tokens, values = view(scene, record), scene.tokens, record.base.values
    features: Features = {
        "type": record.type,
        "score": record.base.strength,
        "word": seen.lemma,
        "role": tokens.deps[seen.lead],
        "first sentence": rough(tokens.sentences[seen.words[0]]),
        "mentions": rough(len(seen.words)),
        "extraction count": rough(len(seen.own.patterns)),
    }
    for value in reversed(best_first(values)):
        features[intern(f"slot {value.slot.name}")] = value.value if value.slot.is_closed else True
    for target, route in islice(seen.routes.items(), 1, _MOST_MENTIONS):
        closed = view(scene, target).closed
        features[f"points {route[1:]}"] = f"{target.type} {closed.value}" if closed else target.type
    if values and all(value.negated for value in values):
        features["negated"] = True
    if values and all(value.hypothetical for value in values):
        features["hypothetical"] = True
    if record.round:
        features["inferred"] = True
    features |= flags("pattern ", seen.own.parts)
    return (
        features | flags("inherited pattern ", seen.inherited.parts) if seen.inherited else features
    )


@per_scene
def _cues(scene: Scene, record: CandidateRecord) -> dict[str, float]:
    """How well its values, and their sentences, fit each closed value that has cues."""
    best: dict[str, float] = {}
    for value in record.base.values:
        for name, score in value.node.scores.items() if value.node else ():
            if "=" in name:
                best[name] = max(score, best.get(name, 0.0))
    return best


def fit(scene: Scene, record: CandidateRecord, slot: Slot, member: str) -> Features:
    """How well the record's own values suit a closed value that has cues."""
    cues, name = _cues(scene, record), cue_name(slot, member)
    features: Features = {}
    for level in ("", " sentence", " document") if name in cues else ():
        rivals = (cues[cue_name(slot, other) + level] for other in slot.values if other != member)
        features[f"cue fit{level}"] = cues[name + level]
        features[f"cue lead{level}"] = cues[name + level] - max(rivals, default=0.0)
    return features


def closest(ours: Sequence[int], theirs: Sequence[int]) -> tuple[int, int]:
    if len(ours) == len(theirs) == 1:
        return ours[0], theirs[0]
    if len(ours) > len(theirs):
        return closest(theirs, ours)[::-1]
    best = ours[0], theirs[0]
    for word in ours:
        after = bisect_left(theirs, word)
        for other in theirs[max(after - 1, 0) : after + 1]:
            if abs(other - word) < abs(best[1] - best[0]):
                best = word, other
    return best
