"""Slot filtering: which concept nodes are reliable, and which mention of a referent to report."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from sys import intern

from spacy.lang.lex_attrs import word_shape

from spacy_wrapup.discourse.features import Context, Views, flags, rough
from spacy_wrapup.discourse.key import Key
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.story import Draft, Fill, Question, Story, best_first
from spacy_wrapup.learners.base import Features, Instance
from spacy_wrapup.learners.untrained import GUESS
from spacy_wrapup.mentions.dictionary import WRITTEN
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.text.tokens import Gap

# Only fills this strong are merged into drafts. Weaker ones can be attached afterwards.
_FOUNDING = 0.2
_LONGEST_LIST = 12
_GAPS = {(a, b): f"{a.name}, {b.name}".lower().replace("_", " ") for a in Gap for b in Gap}
_REPEATED = re.compile(r"(.)\1+")


class Filter(Stage):
    name = "filter"
    least = 0.07

    def prepare(self, stories: Sequence[Story], keys: Sequence[Key]) -> None:
        self.learned["per mention"] = sorted(keys[0].per_mention)
        self.learned["written"] = sorted(
            {_source(node) for story in stories for node in story.nodes if WRITTEN in node.scores}
        )

    def questions(self, story: Story) -> list[Question]:
        views = Views(story)
        by_label = _strongest_first(story.nodes)
        # What the document as a whole has to offer.
        overall = sum(nodes[0].confidence for nodes in by_label.values()) + 0.0
        ranks = {id(node): n for nodes in by_label.values() for n, node in enumerate(nodes)}
        company = _Company(story)
        questions = []
        for referent in story.referents:
            words = tuple(sorted({story.tokens.at(mention.head) for mention in referent.mentions}))
            context = Context(views, words)
            shared: Features = {
                "mentions": rough(len(words)),
                "extraction count": rough(len(context.patterns)),
                "first sentence": rough(story.tokens.sentences[words[0]]),
                "document evidence": overall,
                **flags("referent pattern ", context.parts),
            }
            own = _strongest_first([story.nodes[index] for index in referent.nodes])
            for label, nodes in own.items():
                rivals = [other[0].confidence for name, other in own.items() if name != label]
                group: Features = {
                    "best mention": nodes[0].confidence,
                    "all mentions": sum(node.confidence for node in nodes) + 0.0,
                    "best head": max(node.scores.get("head", 0.0) for node in nodes),
                    "referent in other slot": max(rivals, default=0.0),
                    "best in document": by_label[label][0].confidence,
                    "referent rank": rough(ranks[id(nodes[0])]),
                }
                for node in nodes:
                    features = {**shared, **group, **_describe(story, node, by_label)}
                    features |= company.describe(node)
                    features["rank"] = rough(ranks[id(node)])
                    instance = Instance(intern(f"filter {label}"), features)
                    questions.append(Question(instance, (node, words)))
        return questions

    def labels(self, story: Story, questions: list[Question], key: Key) -> list[int]:
        nodes = (question.about[0] for question in questions)
        slot = story.schema.slot
        return [bool(key.values(slot(n.type, n.slot), n.value, n.start)) for n in nodes]

    def apply(self, story: Story, answers: list[tuple[Question, float]]) -> None:
        per_mention, weighed = self.learned.get("per mention", ()), self.learned.get("written", ())
        groups: dict[Hashable, list[Fill]] = defaultdict(list)
        for question, score in answers:
            node, words = question.about
            # An entry written after training is taken at its word.
            if WRITTEN in node.scores and _source(node) not in weighed:
                score = max(score, node.scores[WRITTEN])
            slot = story.schema.slot(node.type, node.slot)
            if node.label in per_mention:
                words = (story.tokens.at(node.head),)
            fill = Fill(slot, node.value, score, score, node, words)
            fill.decisions = self.decided(story, question, score)
            # A referent may have thousands of mentions, and its ends tell it from the others.
            referent = words[0], words[-1], len(words)
            groups[node.label, referent, node.value if slot.is_closed else ""].append(fill)
        for fills in map(best_first, groups.values()):
            kept = self.accepts(fills[0].score)
            nodes = [fill.node for fill in fills if fill.node]
            fills[0].modality = all(n.negated for n in nodes), all(n.hypothetical for n in nodes)
            story.fills += fills[:kept]
            story.passed_over += [(None, fill) for fill in fills[kept:] if story.explaining]
        story.fills.sort(key=lambda fill: fill.words)
        story.drafts = [Draft.of([fill]) for fill in story.fills if fill.score >= _FOUNDING]

    def wording(self, about: tuple[ConceptNode, object]) -> str:
        return f"Is {about[0].value!r} a reliable {about[0].label}?"


class _Company:
    """The other nodes round a node: a value is likelier where more of a record is stated."""

    def __init__(self, story: Story) -> None:
        self.tokens = tokens = story.tokens
        self._in_sentence: dict[int, dict[str, float]] = defaultdict(dict)
        self._in_list: dict[tuple[int, str], list[ConceptNode]] = defaultdict(list)
        for node in sorted(story.nodes, key=lambda node: -node.confidence):
            word = tokens.at(node.head)
            self._in_sentence[tokens.sentences[word]].setdefault(node.label, node.confidence)
            self._in_list[self._first_of_list(word), node.label].append(node)

    def _first_of_list(self, word: int) -> int:
        for _ in range(_LONGEST_LIST):
            if self.tokens.deps[word] not in ("conj", "appos"):
                break
            word = self.tokens.heads[word]
        return word

    def describe(self, node: ConceptNode) -> Features:
        word = self.tokens.at(node.head)
        sentence = self.tokens.sentences[word]
        here = self._in_sentence[sentence]
        listed = self._in_list[self._first_of_list(word), node.label]
        beside = (self._in_sentence.get(sentence + step, {}).values() for step in (-1, 1))
        return {
            "best in sentence": here[node.label],
            "other slots in sentence": sum(here.values()) - here[node.label],
            "evidence in next sentences": sum(map(sum, beside)) + 0.0,
            "best in its list": next((n.confidence for n in listed if n is not node), 0.0),
        }


def _source(node: ConceptNode) -> str:
    return f"{node.label} {node.patterns[0]}"


def _strongest_first(nodes: Sequence[ConceptNode]) -> dict[str, list[ConceptNode]]:
    by_label = defaultdict(list)
    for node in sorted(nodes, key=lambda node: -node.confidence):
        by_label[node.label].append(node)
    return by_label


def _describe(story: Story, node: ConceptNode, by_label: dict[str, list[ConceptNode]]) -> Features:
    tokens = story.tokens
    head, words = tokens.at(node.head), tokens.covering(node.start, node.end)
    features: Features = {
        GUESS: node.confidence,
        "value": fold(node.value),
        "word": tokens.lemmas[head],
        "entity": tokens.ent_types[head],
        "part of speech": tokens.pos[head],
        "length": rough(len(words)),
        "gaps": _GAPS[tokens.gaps[words[0]], tokens.gaps[words[-1] + 1]],
        "shape": _shape(node.value),
        "sentence number": rough(tokens.sentences[head]),
        "word before": tokens.lower[words[0] - 1] if words[0] else "",
        "word after": tokens.lower[words[-1] + 1] if words[-1] + 1 < len(tokens) else "",
        **{
            intern(f"{name} score"): score for name, score in node.scores.items() if "=" not in name
        },
        **flags("pattern ", node.patterns),
    }
    if node.negated:
        features["negated"] = True
    if node.hypothetical:
        features["hypothetical"] = True
    if story.schema.slot(node.type, node.slot).is_closed:
        features.update(_among_closed_values(story, node, by_label))
    return features


@lru_cache(maxsize=1 << 14)
def _shape(value: str) -> str:
    """ "Xx d:d" for "Room 12:30"."""
    return _REPEATED.sub(r"\1", word_shape(" ".join(value.split())))


def _among_closed_values(
    story: Story, node: ConceptNode, by_label: dict[str, list[ConceptNode]]
) -> Features:
    """How the value stands against the slot's others, and how the likeliest open values suit it."""
    strongest = by_label[node.label][:20]
    rival = next((other.confidence for other in strongest if other.value != node.value), 0.0)
    own = next((other.confidence for other in strongest if other.value == node.value), 0.0)
    features: Features = {"other closed value": rival, "same closed value": own}
    cue = f"{node.label}={node.value}"
    for label, nodes in by_label.items():
        if cue in nodes[0].scores:
            features[intern(f"suits {label}")] = max(
                n.confidence * n.scores[cue] for n in nodes[:5]
            )
    return features
