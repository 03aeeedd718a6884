"""What classifiers see of a draft, and of a pair. It all follows from the schema and the parse."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from math import log2
from operator import attrgetter
from sys import intern

from spacy_wrapup.discourse.story import Draft, Fill, Story, best_first
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.learners.base import Features
from spacy_wrapup.mentions.labels import cue_name
from spacy_wrapup.mentions.reading import phrase_head

_MOST_MENTIONS = 12
_MOST_INHERITED = 100
_POINTERS_FOLLOWED = 3
_LONGEST_PATH = 5
_MOST_WORDS_BETWEEN = 8
_CONTENT = frozenset(("NOUN", "PROPN", "VERB", "ADJ"))
_CIRCUMSTANCES = {"DATE": "dates", "TIME": "dates", "GPE": "places", "LOC": "places"}


def flags(prefix: str, names: Iterable[str]) -> Features:
    # Training holds millions of these names at once.
    return {intern(prefix + name): True for name in names}


@lru_cache(maxsize=4096)
def rough(count: int) -> int:
    """Small numbers exactly, larger ones ever more roughly; the sign is kept."""
    size = abs(count) if abs(count) < 5 else int(2 * log2(abs(count)))
    return size if count > 0 else -size


def place_of(draft: Draft) -> Sequence[int]:
    """Its words. A record with none of its own stands where its nearest targets do."""
    return draft.words or _reached(draft)[1][0]


def _reached(draft: Draft) -> tuple[dict[Draft, str], list[Sequence[int]]]:
    """The way to each draft that this one points to, directly or not, and their words by depth."""
    routes, layers, frontier = {draft: ""}, [draft.words], [draft]
    for _ in range(_POINTERS_FOLLOWED):
        reached = []
        for source in frontier:
            for fill, target in source.pointers():
                if target not in routes:
                    routes[target] = f"{routes[source]}.{fill.slot.name}"
                    reached.append(target)
        if not reached:
            break
        layers.append(_some_words(reached))
        frontier = reached
    return routes, [words for words in layers if words] or [[0]]


def _some_words(drafts: list[Draft]) -> Sequence[int]:
    """Thousands of drafts may point to one that has thousands of mentions."""
    if len(drafts) == 1:
        return drafts[0].words
    return sorted({word for draft in drafts for word in draft.words[:_MOST_INHERITED]})


class Context:
    """Where some mentions stand, and the extraction patterns that they stand in."""

    def __init__(self, views: "Views", words: Sequence[int]) -> None:
        tokens = views.story.tokens
        self.views, self.words = views, words
        self.sentences = {tokens.sentences[word] for word in words}
        self.phrases = dict.fromkeys(phrase_head(tokens, word) for word in words[:_MOST_MENTIONS])
        self.patterns = [p for word in self.phrases for p in views.patterns[word]]
        self.triggers = {pattern.trigger for pattern in self.patterns}
        self.parts = list(dict.fromkeys(part for p in self.patterns for part in p.parts))

    @cached_property
    def circumstances(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {"dates": set(), "places": set()}
        for sentence in self.sentences:
            for kind, word in self.views.circumstances.get(sentence, ()):
                found[kind].add(word)
        return found


class View:
    """One draft, as it stands at one stage."""

    def __init__(self, views: "Views", draft: Draft) -> None:
        self.views, self.draft = views, draft
        self.routes, self._layers = _reached(draft)
        self.words = self._layers[0]
        # The head word of its strongest member.
        node = max(draft.members, key=attrgetter("first_score")).node
        self.lead = views.story.tokens.at(node.head) if node else self.words[0]
        self.lemma = views.story.tokens.lemmas[self.lead]
        self.closed = next((fill for fill in draft.members if fill.slot.is_closed), None)
        self._described: dict[str, Features] = {}
        self._fits: dict[str, Features] = {}

    @cached_property
    def own(self) -> Context:
        return Context(self.views, self.words)

    @cached_property
    def inherited(self) -> Context | None:
        return (
            Context(self.views, self._layers[1][:_MOST_INHERITED])
            if len(self._layers) > 1
            else None
        )

    @cached_property
    def cues(self) -> dict[str, float]:
        """How well its values, and their sentences, fit each closed value that has cues."""
        best: dict[str, float] = {}
        for fill in self.draft.members:
            for name, score in fill.node.scores.items() if fill.node else ():
                if "=" in name:
                    best[name] = max(score, best.get(name, 0.0))
        return best

    def describe(self, side: str) -> Features:
        if side not in self._described:
            self._described[side] = self._describe(side)
        return self._described[side]

    def _describe(self, side: str) -> Features:
        draft, tokens = self.draft, self.views.story.tokens
        word = self.lead
        features: Features = {
            "type": draft.type,
            "score": draft.strength,
            "word": self.lemma,
            "role": tokens.deps[word],
            "first sentence": rough(tokens.sentences[self.words[0]]),
            "mentions": rough(len(self.words)),
            "extraction count": rough(len(self.own.patterns)),
        }
        for fill in reversed(best_first(draft.members)):
            name = f"slot {fill.slot.name}"
            features[name] = fill.value if fill.slot.is_closed else True
        for target, route in islice(self.routes.items(), 1, _MOST_MENTIONS):
            closed = self.views[target].closed
            features[f"points {route[1:]}"] = (
                f"{target.type} {closed.value}" if closed else target.type
            )
        if all(fill.modality[0] for fill in draft.members):
            features["negated"] = True
        if all(fill.modality[1] for fill in draft.members):
            features["hypothetical"] = True
        if draft.round:
            features["inferred"] = True
        return {
            **{intern(side + name): value for name, value in features.items()},
            **flags(f"{side}pattern ", self.own.parts),
            **flags(f"{side}inherited pattern ", self.inherited.parts if self.inherited else ()),
        }

    def fit(self, fill: Fill) -> Features:
        """How well the draft's own values suit a closed value that has cues."""
        name = cue_name(fill.slot, fill.value)
        if name in self.cues and name not in self._fits:
            features = self._fits[name] = {}
            others = [cue_name(fill.slot, v) for v in fill.slot.values if v != fill.value]
            for level in ("", " sentence", " document"):
                rival = max((self.cues[other + level] for other in others), default=0.0)
                features[f"cue fit{level}"] = self.cues[name + level]
                features[f"cue lead{level}"] = self.cues[name + level] - rival
        return self._fits.get(name, {})


class Views:
    """A story's drafts at one stage, each looked at only once."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.patterns = extraction_patterns(story.tokens)
        self._views: dict[Draft, View] = {}
        self._content: dict[int, dict[str, None]] = {}

    def __getitem__(self, draft: Draft) -> View:
        if draft not in self._views:
            self._views[draft] = View(self, draft)
        return self._views[draft]

    @cached_property
    def circumstances(self) -> dict[int, list[tuple[str, str]]]:
        """The words of each sentence that say when and where."""
        tokens, found = self.story.tokens, defaultdict(list)
        for word, entity in enumerate(tokens.ent_types):
            if entity in _CIRCUMSTANCES and tokens.pos[word] in ("NOUN", "PROPN", "NUM"):
                found[tokens.sentences[word]].append((_CIRCUMSTANCES[entity], tokens.lower[word]))
        return found

    def content(self, sentence: int) -> dict[str, None]:
        """The lemmas of a sentence's content words."""
        if sentence not in self._content:
            tokens = self.story.tokens
            words = range(*tokens.sentence_bounds[sentence : sentence + 2])[:60]
            self._content[sentence] = {
                tokens.lemmas[w]: None for w in words if tokens.pos[w] in _CONTENT
            }
        return self._content[sentence]

    def pair(self, first: Draft, second: Draft, rank: int) -> Features:
        one, other = self[first], self[second]
        features = {
            **one.describe("1: "),
            **other.describe("2: "),
            "rank": rank,
            "common sentences": rough(len(one.own.sentences & other.own.sentences)),
            "common phrases": len(one.own.phrases.keys() & other.own.phrases.keys()),
            "common triggers": len(one.own.triggers & other.own.triggers),
            **self._between(*closest(one.words, other.words)),
        }
        for kind, words in one.own.circumstances.items():
            if words and (theirs := other.own.circumstances[kind]):
                features[kind] = "different" if words.isdisjoint(theirs) else "same"
        for near, far in ((one, other), (other, one)):
            if near.closed:
                features.update(far.fit(near.closed))
                features["pairing"] = f"{near.closed.value} & {far.lemma}"
            if near.inherited:
                features.update(self._inherited(near.inherited, far.own))
        if second in one.routes:
            features["route"] = one.routes[second][1:]
        if first in other.routes:
            features["route back"] = other.routes[first][1:]
        return features

    def _inherited(self, near: Context, far: Context) -> Features:
        sentences = self.story.tokens.sentences
        one, other = closest(near.words, far.words)
        features: Features = {
            "inherited sentence distance": rough(sentences[other] - sentences[one]),
            "inherited common triggers": len(near.triggers & far.triggers),
        }
        if path := self._path(one, other):
            features["inherited path"] = path[0]
            features["inherited path through"] = f"{path[0]} {path[1]}"
        return features

    def _between(self, one: int, other: int) -> Features:
        tokens = self.story.tokens
        here, there = tokens.sentences[one], tokens.sentences[other]
        features: Features = {
            "sentence distance": rough(there - here),
            "word distance": rough(other - one),
        }
        first, last = min(one, other), max(one, other)
        if here != there:
            ours, theirs = self.content(here), self.content(there)
            shared = len(ours.keys() & theirs.keys())
            features["shared words"] = shared / (1 + min(len(ours), len(theirs)))
            features["later opening"] = tokens.lower[tokens.sentence_bounds[max(here, there)]]
            return features
        if last - first <= _MOST_WORDS_BETWEEN:
            features.update(flags("between ", tokens.lower[first + 1 : last]))
        features["verbs between"] = tokens.pos[first + 1 : min(last, first + 60)].count("VERB")
        if path := self._path(one, other):
            features["path"] = path[0]
            features["path through"] = f"{path[0]} {path[1]}"
            features["path length"] = path[0].count(" ")
        return features

    def _path(self, one: int, other: int) -> tuple[str, str] | None:
        """The dependencies from one word to the other, and the word at their top."""
        tokens = self.story.tokens
        if tokens.sentences[one] != tokens.sentences[other]:
            return None
        up, down = [one], [other]
        for line in (up, down):
            while len(line) <= _LONGEST_PATH and tokens.heads[line[-1]] != line[-1]:
                line.append(tokens.heads[line[-1]])
        top = next((word for word in up if word in down), None)
        if top is None:
            return None

        def step(word: int) -> str:
            return tokens.lower[word] if tokens.deps[word] == "prep" else tokens.deps[word]

        rising = [step(word) for word in up[: up.index(top)]]
        falling = [step(word) for word in reversed(down[: down.index(top)])]
        return intern(" ".join([*rising, "^", *falling])), tokens.lemmas[top]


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
