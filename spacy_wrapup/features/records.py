"""Combinations for what a record leaves unsaid: a parent, or the value of a closed slot."""

from collections import Counter, defaultdict
from sys import intern
from typing import NamedTuple

from spacy_wrapup.features.scene import Scene, content, describe, fit, per_scene, view
from spacy_wrapup.features.templates import flags, rough, template
from spacy_wrapup.model.candidates import FIRM, CandidateRecord
from spacy_wrapup.model.decisions import GUESS, Features
from spacy_wrapup.model.nodes import CATEGORY, ConceptNode
from spacy_wrapup.model.slots import Slot


class Proposal(NamedTuple):
    record: CandidateRecord
    # A closed slot of the record or of its parent, and one of its members or "".
    slot: Slot
    member: str
    # For a parent: how often training found that such a record has one.
    share: float | None = None


@template("record.v1")
def record(scene: Scene, proposal: Proposal) -> Features:
    return describe(scene, proposal.record)


@template("fit.v1")
def fitting(scene: Scene, proposal: Proposal) -> Features:
    return fit(scene, *proposal[:3])


@per_scene
def categories(scene: Scene, _: None) -> dict[str, dict[str, ConceptNode]]:
    """The nodes that were concluded from the whole document, by label and member."""
    found: dict[str, dict[str, ConceptNode]] = {}
    for node in scene.discourse.nodes:
        if CATEGORY in node.scores:
            found.setdefault(node.label, {})[node.value] = node
    return found


@template("category.v1")
def category(scene: Scene, proposal: Proposal) -> Features:
    nodes = categories(scene, None)[proposal.slot.label]
    node, held = nodes[proposal.member], proposal.record.held(proposal.slot)
    stated = next((value.score for value in held if value.value == node.value), 0.0)
    # Scores outside 0 to 1 are not taken for probabilities, whose log odds would be weighed.
    features: Features = {f"{name} score": 2 * score for name, score in node.scores.items()}
    return features | {
        GUESS: max(node.confidence, stated),
        "value": node.value,
        "mention score": stated,
        "other closed value": next((v.score for v in held if v.value != node.value), 0.0),
    }


@per_scene
def links_to(scene: Scene, _: None) -> dict[int, dict[str, float]]:
    """For each record, its best link from each type."""
    best: dict[int, dict[str, float]] = {id: {} for id in scene.records}
    for source in scene.records.values():
        for value in source.values:
            if value.target and value.score > best[value.target].get(source.type, 0.0):
                best[value.target][source.type] = value.score
    return best


@per_scene
def _firm_counts(scene: Scene, _: None) -> Counter[str]:
    return Counter(r.type for r in scene.records.values() if r.base.strength >= FIRM)


@template("orphan.v1")
def orphan(scene: Scene, proposal: Proposal) -> Features:
    child, parent, share = proposal.record, proposal.slot.record, proposal.share
    links, firm = links_to(scene, None)[child.id], _firm_counts(scene, None)
    best = max(links.values(), default=0.0)
    return {
        **flags("near ", content(scene, scene.tokens.sentences[view(scene, child).words[0]])),
        **{intern(f"drafts of {name}"): rough(count) for name, count in firm.items()},
        GUESS: child.base.strength * (1 - best) * (1 if share is None else share),
        "share with such a parent": 0.5 if share is None else share,
        "best link to it": links.get(parent, 0.0),
        "best link from any type": best,
        "possible parents": rough(firm[parent]),
    }


@per_scene
def _parents(scene: Scene, _: None) -> dict[int, list[str]]:
    parents = defaultdict(list)
    for source in scene.records.values():
        closed = [value.value for value in source.base.values if value.slot.is_closed]
        for pointer in source.pointers():
            parents[pointer.target].append(" ".join([pointer.slot.label, *closed[:1]]))
    return parents


@per_scene
def _surroundings(scene: Scene, record: CandidateRecord) -> Features:
    tokens = scene.tokens
    features: Features = {GUESS: 0.0, **flags("from ", _parents(scene, None)[record.id])}
    for sentence in scene.first_sentences(record):
        features |= flags("near ", content(scene, sentence))
    for value in record.base.values:
        words = tokens.covering(*value.node.place) if value.node else ()
        features |= flags("own word ", (tokens.lemmas[word] for word in words))
    return features


@template("surroundings.v1")
def surroundings(scene: Scene, proposal: Proposal) -> Features:
    return _surroundings(scene, proposal.record)
