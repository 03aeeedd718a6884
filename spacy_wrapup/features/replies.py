"""What the reader's answers say of a value, or of two together. Each gives a rule of thumb."""

from collections import defaultdict
from collections.abc import Iterable

from spacy_wrapup.features.nodes import Subject, referent_nodes
from spacy_wrapup.features.pairs import Pair, likeness, nearness
from spacy_wrapup.features.records import Proposal, category
from spacy_wrapup.features.scene import Scene, closest, per_scene
from spacy_wrapup.features.templates import template
from spacy_wrapup.model.candidates import CandidateRecord
from spacy_wrapup.model.decisions import GUESS, READERS_GUESS, Features
from spacy_wrapup.model.nodes import ANSWER, ConceptNode

# How far a thing's better claim to another slot counts against it.
_OTHER_SLOT = 3


def _pooled(nodes: Iterable[ConceptNode]) -> float:
    return min(sum([node.confidence for node in nodes]) + 0.0, 1.0)


@per_scene
def _claims(scene: Scene, _: None) -> tuple[list[dict[str, float]], dict[str, float]]:
    """Each referent's chance in each slot, and each slot's best."""
    claims, best = [], defaultdict[str, float](float)
    for number in range(len(scene.discourse.referents)):
        own = {label: _pooled(nodes) for label, nodes in referent_nodes(scene, number).items()}
        claims.append(own)
        for label, chance in own.items():
            best[label] = max(best[label], chance)
    return claims, best


@template("answer.v1")
def answer(scene: Scene, subject: Subject) -> Features:
    node, (claims, best) = subject.node, _claims(scene, None)
    own, mentions = claims[subject.referent], referent_nodes(scene, subject.referent)[node.label]
    chance = own[node.label]
    rival = max(own[label] for label in own if _compete(scene, node, label))
    guess = (
        chance * (chance / max(rival, 1e-4)) ** _OTHER_SLOT * chance / max(best[node.label], 1e-4)
    )
    return {
        READERS_GUESS: guess * node.confidence / max(mentions[0].confidence, 1e-4),
        "answers in referent": sum([mention.scores.get(ANSWER, 0.0) for mention in mentions]),
    }


def _compete(scene: Scene, node: ConceptNode, label: str) -> bool:
    """A thing seldom fills two slots of a record, or is what two records are known by."""
    other = scene.schema.slot(*label.split(".", 1))
    slots = other, scene.schema.slot(node.type, node.slot)
    return other.record == node.type or all(map(scene.schema.is_key, slots))


@per_scene
def _replies(scene: Scene, _: None) -> dict[tuple[str, int], list[tuple[int | None, float]]]:
    """By the question's slot and the answer's head word: the word asked about, and the chance."""
    found, at = defaultdict(list), scene.tokens.at
    for node in scene.discourse.nodes:
        for label, _question, about, chance in node.replies:
            found[label, at(node.head)].append((None if about < 0 else at(about), chance))
    return found


def _tie(scene: Scene, label: str, asked: CandidateRecord, answering: CandidateRecord) -> float:
    """The chance that one is the answer to a slot's question about the other."""
    replies = (
        r for word in answering.base.words for r in _replies(scene, None).get((label, word), ())
    )
    return max(
        (own for about, own in replies if about is None or about in asked.base.words), default=0.0
    )


@template("answers-together.v1")
def together(scene: Scene, pair: Pair) -> Features:
    for asked, answering in (pair[:2], pair[1::-1]):
        slot = answering.values[0].slot
        if slot.asks_about[:1] == (asked.values[0].slot.name,):
            tie = _tie(scene, slot.label, asked, answering)
            return {READERS_GUESS: 0.7 + 0.3 * tie if tie else 0.1, "answer about it": tie}
    features, sentences = likeness(scene, pair), scene.tokens.sentences
    if features["relation"] != "other slot":
        return {READERS_GUESS: features[GUESS]}
    one, other = closest(pair.first.base.words, pair.second.base.words)
    return {READERS_GUESS: 0.55 + 0.25 / (1 + abs(sentences[one] - sentences[other]))}


@template("answer-link.v1")
def link(scene: Scene, pair: Pair) -> Features:
    slot, near = pair.slot, nearness(scene, pair)[GUESS]
    if not (slot and slot.ask):
        return {READERS_GUESS: near}
    tie = _tie(scene, slot.label, pair.first, pair.second)
    return {READERS_GUESS: tie, "answer about it": tie}


@template("answer-category.v1")
def answered_category(scene: Scene, proposal: Proposal) -> Features:
    """A few keys say little of a category but which of its members are common."""
    return {
        READERS_GUESS: category(scene, proposal)["mention score" if proposal.slot.ask else GUESS]
    }
