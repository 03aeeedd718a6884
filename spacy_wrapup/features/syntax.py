"""How a node or a pair stands in its sentence's parse, and among the other nodes there."""

from collections import defaultdict
from sys import intern

from spacy_wrapup.features.nodes import Subject, first_of_list
from spacy_wrapup.features.pairs import Pair, ancestry
from spacy_wrapup.features.scene import Scene, closest, per_scene, view
from spacy_wrapup.features.templates import flags, template
from spacy_wrapup.model.decisions import Features
from spacy_wrapup.model.nodes import ConceptNode

# These bound the work on a long value, and on a word that many clauses share.
_MOST_WORDS, _MOST_PATTERNS = 12, 4
_FAR, _ENDING = 9, 3


@per_scene
def _covering(scene: Scene, _: None) -> dict[int, list[ConceptNode]]:
    """The nodes that each word is in."""
    found = defaultdict(list)
    for node in scene.discourse.nodes:
        for word in scene.tokens.covering(*node.place)[:_MOST_WORDS]:
            found[word].append(node)
    return found


@per_scene
def _weights(scene: Scene, _: None) -> dict[int, float]:
    """The chance that a word heads some value."""
    found: dict[int, float] = defaultdict(float)
    for node in scene.discourse.nodes:
        found[scene.tokens.at(node.head)] += node.confidence
    return found


@template("overlap.v1")
def overlap(scene: Scene, subject: Subject) -> Features:
    """Values seldom share words, so a node competes with those inside it and round it."""
    (node, head, _), tokens = subject, scene.tokens
    words, covering, weights = (
        tokens.covering(*node.place),
        _covering(scene, None),
        _weights(scene, None),
    )
    rivals = dict.fromkeys(("wider", "narrower", "same words", "crossing"), 0.0)
    for other in {id(n): n for word in words[:_MOST_WORDS] for n in covering[word]}.values():
        if other is not node:
            is_wider = other.place[0] <= node.place[0] and node.place[1] <= other.place[1]
            is_inside = node.place[0] <= other.place[0] and other.place[1] <= node.place[1]
            kind = ("crossing", "narrower", "wider", "same words")[is_inside + 2 * is_wider]
            rivals[kind] += other.confidence
    above, relation = tokens.heads[head], tokens.grammar.relation(tokens, head)
    outside = (weights.get(w, 0.0) for w in tokens.children[head][:_MOST_WORDS] if w not in words)
    return {
        **{f"{kind} nodes": total for kind, total in rivals.items()},
        "node above": weights.get(above, 0.0) if above != head else 0.0,
        "nodes below": sum(outside) + 0.0,
        "dependency": tokens.deps[head],
        "word and relation": f"{tokens.lemmas[head]} {relation}",
        "parts of speech": intern(" ".join(tokens.pos[words.start : words.stop][:_MOST_WORDS])),
    }


def _way(scene: Scene, one: int, other: int) -> tuple[list[int], list[int], int] | None:
    """The words on each side below the lowest that is above both, and that one."""
    up, down = ancestry(scene, one)[0], ancestry(scene, other)[0]
    top = next((word for word in up if word in down), None)
    return None if top is None else (up[: up.index(top)], down[: down.index(top)], top)


def _steps_between(scene: Scene, one: int, other: int) -> tuple[int, int]:
    """Up the parse and down again. A list stands where its first item does."""
    way = _way(scene, first_of_list(scene.tokens, one), first_of_list(scene.tokens, other))
    return (len(way[0]), len(way[1])) if way else (_FAR, _FAR)


def position_in_parse(scene: Scene, one: int, other: int, rank: int) -> str:
    """Within a sentence, this tells far better than the rank alone which pairs to ask about."""
    up, down = _steps_between(scene, one, other)
    return intern(f"{min(up, 2)}^{min(down, 3)} {max(min(rank, 2), -2)}")


@template("syntax.v1")
def syntax(scene: Scene, pair: Pair) -> Features:
    tokens = scene.tokens
    one, other = closest(view(scene, pair.first).words, view(scene, pair.second).words)
    features: Features = {
        "1: tag": tokens.tags[one],
        "2: tag": tokens.tags[other],
        "2: entity": tokens.ent_types[other],
    }
    if tokens.sentences[one] != tokens.sentences[other]:
        return features
    lemmas, weights = tokens.lemmas, _weights(scene, None)
    firsts = first_of_list(tokens, one), first_of_list(tokens, other)
    ours, theirs = (tokens.grammar.relation(tokens, word) for word in firsts)
    features["steps up"], features["steps down"] = _steps_between(scene, one, other)
    features |= {
        "1: link": ours,
        "2: link": theirs,
        "1: word, 2: link": f"{lemmas[one]} {theirs}",
        "2: word and relation": f"{lemmas[other]} {theirs}",
        "2: kind and link": f"{pair.second.type} {tokens.ent_types[other]} {theirs}",
        "both words": f"{lemmas[one]} {lemmas[other]}",
        "2: ending and link": f"{lemmas[other][-_ENDING:]} {theirs}",
        "2: word before": tokens.lower[tokens.grammar.phrase(tokens, other).start - 1],
    }
    if way := _way(scene, *firsts):
        up, down, top = way
        inner = [word for word in (*up, top, *down) if word not in firsts]
        features["node on the way"] = max((weights.get(word, 0.0) for word in inner), default=0.0)
        features |= flags("on the way ", [lemmas[word] for word in inner])
        steps = [[tokens.grammar.relation(tokens, word) for word in side] for side in (up, down)]
        features["list path"] = intern(" ".join([*steps[0], "^", *steps[1][::-1]]))
    # Patterns see through shared subjects, relative pronouns and the passive.
    patterns = tokens.grammar.extraction_patterns(tokens)
    own, others = (
        patterns[tokens.grammar.phrase_head(tokens, word)][:_MOST_PATTERNS] for word in (one, other)
    )
    for name, found, trigger in (("2 to 1", others, one), ("1 to 2", own, other)):
        for pattern in reversed([pattern for pattern in found if pattern.trigger == trigger]):
            features[name] = intern("-".join(pattern.name.split("-")[:2]))
    for ours_too, theirs_too in ((a, b) for a in own for b in others if a.trigger == b.trigger):
        features.setdefault("both patterns", f"{ours_too.name} {theirs_too.name}")
    return features
