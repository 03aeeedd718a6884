"""Each shortcut gives what plain spaCy gives, or declines."""

import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_wrapup.acceleration.shortcuts import prepare, run_shortcut

STORIES = Path(__file__).parent.parent / "assets" / "microelectronics" / "train.jsonl"
TEXTS = [json.loads(line)["text"] for line in STORIES.read_text("utf-8").splitlines()[:30]]
TEXTS += ["", "I", *(text.replace(" ", " \n ") for text in TEXTS[:3])]


def with_shortcuts(nlp, docs, only=None):
    """Returns the components that took one."""
    taken = []
    for name, component in nlp.pipeline:
        if only and name not in only:
            continue
        if run_shortcut(component, docs):
            taken.append(name)
        else:
            list(component.pipe(docs))
    return taken


def assert_same(ours, theirs):
    for our_doc, their_doc in zip(ours, theirs, strict=True):
        assert our_doc.to_json() == their_doc.to_json()
        if len(our_doc):
            np.testing.assert_allclose(our_doc.tensor, their_doc.tensor, atol=1e-4)


@pytest.mark.parametrize("base", ["sm", "md"])
def test_stories_get_spacys_analysis(base, request):
    nlp = request.getfixturevalue(base)
    docs = list(map(nlp.make_doc, TEXTS))
    taken = with_shortcuts(nlp, docs)
    assert taken == ["tok2vec", "parser", "attribute_ruler", "ner"]
    assert_same(docs, nlp.pipe(TEXTS))


@pytest.mark.parametrize("length", [503, 504, 505, 506, 507, 1008, 1009])
def test_no_seam_shows_between_blocks_of_tokens(sm, length):
    words = " ".join(TEXTS * 3).split()[:length]
    doc = Doc(sm.vocab, words=words)
    assert run_shortcut(sm.get_pipe("tok2vec"), [doc])
    assert_same([doc], [sm.get_pipe("tok2vec")(Doc(sm.vocab, words=words))])


NAMES = st.lists(
    st.sampled_from(
        ["New", "York", "Bank of", "Norvik Corp.", "5", "March", "$", ".", "\n", "the"]
    ),
    max_size=12,
).map(" ".join)


@settings(max_examples=30)
@given(st.lists(NAMES, max_size=4), st.booleans(), st.booleans())
@example(["Norvik Halden " * 80], False, False)
def test_entities_and_sentences_set_earlier_are_respected(sm, texts, entities, sentences):
    def docs():
        made = list(map(sm.make_doc, texts))
        for doc in filter(len, made):
            if entities:
                doc.set_ents([Span(doc, 0, 1, "PRODUCT")], default="missing")
            for token in doc[1:] if sentences else ():
                token.is_sent_start = token.i % 3 == 0
        return made

    ours = docs()
    with_shortcuts(sm, ours)
    assert_same(ours, sm.pipe(docs()))


TOKEN = st.tuples(
    st.sampled_from(["ai", "n't", "It", "is", "'s", "y'", "have", "that", "\n", "geese", "US"]),
    st.sampled_from(["VBZ", "VBP", "RB", "PRP", "IN", "DT", "NNS", "NNP", "_SP"]),
    st.sampled_from(["aux", "dobj", "det", "expl", "dep", "nsubj"]),
)


@settings(max_examples=40)
@given(st.lists(st.lists(TOKEN, max_size=8), min_size=1, max_size=4))
def test_rules_agree_with_spacys_on_any_tagging(sm, tagged):
    def docs():
        columns = ([[token[i] for token in tokens] for i in range(3)] for tokens in tagged)
        return [Doc(sm.vocab, words=w, tags=t, deps=d) for w, t, d in columns]

    ours = docs()
    with_shortcuts(sm, ours, only=["attribute_ruler", "lemmatizer"])
    theirs = sm.pipe(docs(), disable=["tok2vec", "tagger", "parser", "ner"])
    columns = ["TAG", "POS", "MORPH", "LEMMA", "DEP"]
    assert [d.to_array(columns).tolist() for d in ours] == [
        d.to_array(columns).tolist() for d in theirs
    ]


@pytest.mark.parametrize("token", [{"LOWER": "very", "OP": "+"}, {"LENGTH": 4}, {"ORTH": "very"}])
def test_a_users_other_rules_are_left_to_spacy(token):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[token]], {"LEMMA": "much"})
    assert not run_shortcut(ruler, [nlp.make_doc("so very big")])


def layer(name, **settings):
    return {"@architectures": f"spacy.{name}", **settings}


def embed(version=2, attrs=("NORM", "SHAPE")):
    settings = {"attrs": list(attrs), "rows": [50, 50], "include_static_vectors": False}
    return layer(f"MultiHashEmbed.v{version}", width=8, **settings)


def window(version=2, size=1, depth=2):
    settings = {"window_size": size, "maxout_pieces": 2, "depth": depth}
    return layer(f"MaxoutWindowEncoder.v{version}", width=8, **settings)


CHARACTERS = layer("CharacterEmbed.v2", width=8, rows=50, nM=4, nC=4, include_static_vectors=False)
MISH = layer("MishWindowEncoder.v2", width=8, window_size=1, depth=2)


@pytest.mark.parametrize(
    ("version", "embedder", "encoder", "parser"),
    [
        (1, embed(1), window(1), {}),
        (2, embed(), window(depth=1), {"extra_state_tokens": True}),
        (2, embed(), window(size=2), {"maxout_pieces": 1}),
        (2, embed(), window(depth=3), {"maxout_pieces": 3}),
        (2, embed(attrs=["NORM", "SENT_START"]), window(), {"use_upper": False}),
        (2, CHARACTERS, MISH, {}),
        (2, embed(), MISH, {}),
    ],
)
@pytest.mark.parametrize("learn_rate", [0.001, 0.03])
def test_other_architectures_give_their_own_results(version, embedder, encoder, parser, learn_rate):
    fix_random_seed(0)
    tok2vec = layer(f"Tok2Vec.v{version}", embed=embedder, encode=encoder)
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": tok2vec})
    for name in ("parser", "ner"):
        settings = {"state_type": name, "extra_state_tokens": False, "hidden_width": 8}
        settings |= {"maxout_pieces": 2, "use_upper": True, "tok2vec": tok2vec, **parser}
        nlp.add_pipe(name, config={"model": layer("TransitionBasedParser.v2", **settings)})
    nlp.get_pipe("parser").cfg["min_action_freq"] = 1
    gold = {"heads": [1, 2, 2, 2], "deps": ["compound", "nsubj", "ROOT", "dobj"]}
    gold["entities"] = ["B-ORG", "L-ORG", "O", "U-PRODUCT"]
    examples = [Example.from_dict(nlp.make_doc("Norvik Corp ships steppers"), gold)]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = learn_rate
    for _ in range(5):
        nlp.update(examples, sgd=optimizer)
    # Not `pipe`, which sorts a batch: Mish's results depend on a Doc's neighbours.
    expected = list(map(nlp.make_doc, TEXTS))
    for _, component in nlp.pipeline:
        component.set_annotations(expected, component.predict(expected))
    prepare(nlp)
    docs = list(map(nlp.make_doc, TEXTS))
    assert sum(map(len, docs)) > 504
    with_shortcuts(nlp, docs)
    assert_same(docs, expected)
