"""What each released feature template computes. To improve one, add a template with a new name.

The input is a frozen parse with frozen nodes. The checksums in data/templates.json are of what the
first release computed from it.
"""

import json
import re
import shutil
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import Doc

from spacy_wrapup import WrapupError
from spacy_wrapup.coref.referents import find_referents
from spacy_wrapup.discourse.analyser import untrained_stages
from spacy_wrapup.features.heads import Heads
from spacy_wrapup.features.nodes import Subject
from spacy_wrapup.features.pairs import Pair
from spacy_wrapup.features.records import Proposal
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, CandidateValue, Discourse
from spacy_wrapup.model.nodes import ConceptNode, Mention, Referent
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.text.tokens import Tokens

DATA = Path(__file__).parent / "data"
PINNED = json.loads((DATA / "templates.json").read_bytes())
SCHEMA = read_schema(DATA / "format-1" / "schema.yml")
DOC = Doc(spacy.blank("en").vocab).from_json(PINNED["doc"])
STAGES = {
    "filter": ["referent.v1", "referent-in-slot.v1", "node.v1", "company.v1"],
    "merge": ["first.v1", "second.v1", "between.v1", "likeness.v1"],
    "attach": ["first.v1", "second.v1", "between.v1", "host.v1", "guest.v1"],
    "link": ["first.v1", "second.v1", "between.v1", "nearness.v1"],
    "split": ["first.v1", "second.v1", "between.v1", "source.v1", "pointers.v1"],
    "infer": ["record.v1", "fit.v1", "orphan.v1"],
    "default": ["record.v1", "fit.v1", "surroundings.v1"],
    "verify": ["standing.v1", "contests.v1", "mention.v1"],
}


def checksum(values):
    return zlib.crc32(repr(values).encode())


def discourse(nodes=(), referents=()):
    return Discourse(SCHEMA, Tokens(DOC), nodes, referents)


@pytest.fixture(scope="module")
def computed():
    """For each stage and feature, a checksum of its values."""
    nodes = [ConceptNode(*row) for row in PINNED["nodes"]]
    referents = [Referent(own, [Mention(*m) for m in all]) for own, all in PINNED["referents"]]
    scene, values = Scene(discourse(nodes, referents), Candidates()), defaultdict(list)
    for stage in (stage for stage in untrained_stages() if stage.name in STAGES):
        statistics = PINNED["statistics"].get(stage.name, {})
        stage = replace(stage, templates=STAGES[stage.name], statistics=statistics)
        for instance in stage.instances(scene, stage.questions(scene)):
            assert len(instance.features) == sum(map(len, instance.parts))
            for name, value in instance.features.items():
                shown = f"{value:.5f}" if type(value) is float else repr(value)
                values[stage.name, name].append(shown)
        scene = Scene(scene.discourse, stage.run(scene))
    return {key: checksum(sorted(own)) for key, own in values.items()}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stages_templates_compute_what_they_did(computed, stage):
    assert PINNED["stages"][stage]
    assert {name: own for (of, name), own in computed.items() if of == stage} == PINNED["stages"][
        stage
    ]


def word_templates():
    reading = Reading(DOC, Tokens(DOC))
    words, heads = reading.words, Heads(reading.words, ["NOUN", "PROPN"], reading.patterns)
    vectors = np.arange((words.count + 1) * 70, dtype=np.float32).reshape(-1, 70) % 7
    edges = [
        TEMPLATES["edge.v1"](words, heads.chosen, heads.chosen % 3, side, 4) for side in (-1, 1)
    ]
    return {
        "head.v1": TEMPLATES["head.v1"](heads).tolist(),
        "meaning.v1": (TEMPLATES["meaning.v1"](heads, vectors) * 10).round().astype(int).tolist(),
        "edge.v1": [[part.tolist() for part in side] for side in edges],
        "topic.v1": TEMPLATES["topic.v1"](words).tolist(),
    }


def test_the_word_templates_compute_what_they_did():
    assert {name: checksum(own) for name, own in word_templates().items()} == PINNED["words"]


def test_the_text_template_hashes_pieces_of_words_and_pairs_of_stems():
    def hashes(bag, *pieces):
        keys = ((zlib.crc32(piece.encode()) + (bag << 32)) for piece in pieces)
        return [(key * 0x9E3779B97F4A7C15) % 2**64 >> 43 for key in keys]

    assert [bag.tolist() for bag in TEMPLATES["text.v1"]("A 2 Ladder", "Oh")] == [
        hashes(0, " a ", " lad", "ladd", "adde", "dder", "der "),
        hashes(1, "a ladde"),
        hashes(2, " oh "),
    ]


def test_the_category_template_gives_a_nodes_scores_beside_those_of_mentions():
    slot = SCHEMA.slot("equipment", "kind")
    node = ConceptNode(
        *("equipment", "kind", "etcher", None, None, 0), (), False, False, 0.3, {"category": 0.3}
    )
    held = [CandidateValue(slot, "etcher", 0.4, 0.4), CandidateValue(slot, "stepper", 0.6, 0.6)]
    proposal = Proposal(CandidateRecord.of(1, held), slot, "etcher")
    assert TEMPLATES["category.v1"](Scene(discourse([node]), Candidates()), proposal) == {
        "category score": 0.6,
        "rule of thumb": 0.4,
        "value": "etcher",
        "mention score": 0.4,
        "other closed value": 0.6,
    }
    asked = proposal._replace(slot=replace(slot, ask="Which?"))
    guesses = (
        TEMPLATES["answer-category.v1"](Scene(discourse([node]), Candidates()), p)
        for p in (proposal, asked)
    )
    assert list(guesses) == [{"reader's guess": 0.4}, {"reader's guess": 0.0}]


def test_the_pooling_templates_weigh_a_value_by_all_its_mentions():
    def node(words, nth, confidence):
        start = [match.start() for match in re.finditer(words, DOC.text)][nth]
        place = start, start + len(words), start
        return ConceptNode("company", "name", words, *place, (), False, False, confidence, {})

    nodes = [node("Zyrbek", 0, 0.5), node("Quolm", 0, 0.25), node("Quolm", 1, 0.5)]
    scene, last = Scene(discourse(nodes), Candidates()), Subject(nodes[2], 0, 0)
    assert TEMPLATES["same-value.v1"](scene, last) == {
        "same value total": 0.75,
        "same value best": 0.5,
        "same value nodes": 2,
        "same value lead": 0.25,
        "first place": DOC.text.index("Quolm") / len(DOC.text),
    }
    assert TEMPLATES["place.v1"](scene, last) == {
        "place in text": DOC.text.rindex("Quolm") / len(DOC.text),
        "best before": 0.5,
        "occurrences": 2,
    }


def test_the_probes_template_adds_each_logit_against_the_others():
    logits = np.log([[1.0, 1.0], [3.0, 1e-9]])
    inputs = TEMPLATES["states.v1"](np.array([[7.0], [8.0]]), [logits])
    expected = [[7, 0, 0, np.log(0.25), 0], [8, np.log(3), -15, np.log(0.75), -15]]
    assert np.allclose(inputs, expected, atol=0.01)


def test_the_templates_for_answers_prefer_what_was_asked_about():
    slots = {"name": {"ask": "Who?"}, "part": {"ask": "What of {name}?"}}
    slots["rival"] = {"to": "firm", "ask": "Who rivals {name}?"}
    schema = Schema.from_dict({"records": {"firm": {"slots": slots}}})
    other = DOC.text.index("Quolm")

    def node(slot, start, confidence, *replies):
        place, scores = (start, start + 5, start), {"answer": confidence}
        return ConceptNode(
            "firm", slot, "", *place, (), False, False, confidence, scores, (), replies
        )

    replies = ("firm.part", "", 0, 0.5), ("firm.rival", "", 0, 0.25)
    nodes = [node("name", 0, 0.8), node("name", other, 0.2), node("part", other, 0.4, *replies)]
    plain = discourse([])
    referents = find_referents(plain.tokens, nodes, ())
    scene = Scene(plain._replace(schema=schema, nodes=nodes, referents=referents), Candidates())
    assert TEMPLATES["answer.v1"](scene, Subject(nodes[1], 0, 1)) == pytest.approx(
        {"reader's guess": 0.2 * (0.2 / 0.4) ** 3 * 0.2 / 0.8, "answers in referent": 0.2}
    )
    first, second, part = (
        CandidateRecord.of(
            1,
            [CandidateValue(schema.slot("firm", n.slot), "x", 1, 1, n, (plain.tokens.at(n.head),))],
        )
        for n in nodes
    )
    together, link = TEMPLATES["answers-together.v1"], TEMPLATES["answer-link.v1"]
    assert together(scene, Pair(first, part, 1)) == {"reader's guess": 0.85, "answer about it": 0.5}
    assert together(scene, Pair(part, second, 1)) == {"reader's guess": 0.1, "answer about it": 0}
    pair = Pair(first, second, 1, slot=schema.slot("firm", "rival"))
    assert link(scene, pair) == {"reader's guess": 0.25, "answer about it": 0.25}


def test_every_template_is_pinned():
    newer = {"text.v1", "category.v1", "same-value.v1", "place.v1"}
    # These are pinned in test_languages.py.
    newer |= {"head-forms.v1", "edge-forms.v1", "overlap.v1", "syntax.v1"}
    newer |= {"states.v1", "answer.v1", "answers-together.v1", "answer-link.v1"}
    newer.add("answer-category.v1")
    pinned = {name for names in STAGES.values() for name in names}
    assert TEMPLATES.keys() == pinned | PINNED["words"].keys() | newer


def test_a_pipeline_that_names_an_unknown_template_is_refused(demo_model, tmp_path):
    model = shutil.copytree(demo_model, tmp_path / "model")
    stages, scorers = (
        model / "wrapup_discourse/stages.json",
        model / "wrapup_concepts/scorers.msgpack",
    )
    stages.write_text(stages.read_text().replace("node.v1", "node.v9"))
    with pytest.raises(WrapupError, match=r"wrapup_discourse.*'node\.v9'.*Upgrade"):
        spacy.load(model)
    data = srsly.read_msgpack(scorers)
    srsly.write_msgpack(scorers, {**data, "templates": {**data["templates"], "edge": "edge.v9"}})
    with pytest.raises(WrapupError, match=r"wrapup_concepts.*'edge\.v9'.*Upgrade"):
        spacy.load(model)
