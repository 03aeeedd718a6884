import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_wrapup.coref.referents import find_referents
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.en.pronouns import antecedents
from spacy_wrapup.model import stored
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.text.tokens import Tokens

# [1 words] is a node of thing 1, [1=value words] a closed one, {1 words} an anaphor with no node.
MARK = re.compile(r"([\[{])(\d+)(?:=(\w+))? ([^\]}]+)[\]}]")
CLOSED = {"thing.kind"}
STORIES = {
    "short name": "[1 Norvik Semiconductor Corp.] hired [2 Halvex]. Analysts praised [1 Norvik].",
    "short name first": "[1 Norvik] grows. Analysts praised [1 Norvik Semiconductor Corp.] today.",
    "surname": "Police questioned [1 Edda Korvath] on Monday. [1 Korvath] denied everything.",
    "title": "[1 President Edda Korvath] spoke. Voters trust [1 Mrs. Korvath].",
    "two with one surname": "[1 Ann Lee] sued [2 Tom Lee]. The court fined [3 Lee].",
    "two with one first word": "[1 Alder Mining Corp.] sued [2 Alder Shipping Corp.] today.",
    "two legal forms": "[1 Norvik Corp.] has grown. Investors prefer [2 Norvik Ltd.] now.",
    "legal form spelt out": "[1 Norvik Corp.] has grown. Investors like [1 Norvik Corporation].",
    "subsidiary": "[1 Norvik] formed [2 Norvik Japan] in May.",
    "of": "[1 Bank of Kaldria] raised rates. Savers left [2 Bank of Ustrel].",
    "places": "He flew to [1 New Mexico]. She stayed in [2 Mexico].",
    "acronym": "[1 Advanced Wafer Systems] opened a plant. Customers trust [1 AWS].",
    "bracketed acronym": "The [1 Popular Workers Front] ([1 FPT]) met. Police watch the [1 FPT].",
    "appositive": "Gunmen killed [1 Temir Oskavan], a local [1 judge], and [2 Sela Drommond].",
    "appositive recalled": "Police held [1 Temir Oskavan], a [1 judge]. The [1 judge] protested.",
    "two judges": "They met [1 Ann Lee], a [1 judge]. They met [2 Tom Ward], a [2 judge].",
    "list": "The buyers were [1 Norvik], [2 Halvex] and [3 Dunmarrow].",
    "the company": "[1 Norvik Corp.] hired [2 Ann Lee] in [3 Texas]. {1 The company} is growing.",
    "the company as a node": "[1 Norvik Corp.] opened a plant. The [1 company] is growing.",
    "the system": "[1 Norvik] shipped a QX [2=stepper stepper]. {2 The system} prints fine lines.",
    "general term": "Thieves took a [1 truck] and a [2 safe]. The [1 vehicle] was found later.",
    "another class": "Police found a [1 bomb]. The [2 vehicle] was towed.",
    "the machine": "Ann bought a QX [1 printer]. {1 The machine} is noisy.",
    "the firm": "[1 Norvik Corp.] opened a plant. {1 The firm} is growing.",
    "no class of all firms": "[1 Norvik Corp.] opened a plant. The [2 army] guards the town.",
    "it": "[1 Norvik] said {1 it} bought [2 Halvex].",
    "she": "[1 Ann Lee] joined [2 Norvik Corp.] in May. {1 She} had been a banker.",
    "they": "[1 Soldiers] guarded the [2 bridge]. {1 They} left at dawn.",
    "empty it": "[1 Norvik] grew. It was reported that sales rose.",
    "one head, two things": "The [1 Alder plant] closed. The [2 Birch plant] stayed open.",
    "the latest fits": "The [1 Alder plant] closed. The [2 Birch plant] grew. The [2 plant] hired.",
    "told apart by place": "The [1 plant] in Alder closed. The [2 plant] in Birch stayed open.",
    "another": "A [1 bomb] exploded. Another [2 bomb] was found.",
    "amounts": "Add [1 5 ml] of water. Add [2 10 ml] of oil. Add [3 5 ml] of milk.",
    "two models": "Norvik sells the QX [1=stepper stepper]. Ann uses the RX [2=stepper stepper].",
    "two keywords": "Norvik built an [1=etcher etcher]. The [1=etcher etching system] works.",
    "two members": "Norvik built a [1=stepper system]. The [2=etcher system] works.",
    "verbs": "Norvik [1=sale sold] a mill. Halvex [2=sale sold] a mine.",
}


def node(start, end, head, value, slot="name"):
    return ConceptNode("thing", slot, value, start, end, head, (), False, False, 0.5, {})


def read_story(nlp, story):
    """The Doc, its nodes, and the places that speak of each thing."""
    text, marks, things = "", [], {}
    pieces = MARK.split(story)
    for before, bracket, thing, value, words in zip(*[iter(pieces)] * 5, strict=False):
        text += before
        place = len(text), len(text) + len(words)
        text += words
        things.setdefault(thing, []).append(place)
        if bracket == "[":
            marks.append((place, value, words))
    doc = nlp(text + pieces[-1])
    nodes = []
    for place, value, words in marks:
        head = doc.char_span(*place, alignment_mode="expand").root.idx
        nodes.append(node(*place, head, value or words, "kind" if value else "name"))
    return doc, nodes, sorted(things.values())


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_mentions_of_one_thing_merge_and_others_do_not(md, story):
    doc, nodes, things = read_story(md, story)
    referents = find_referents(Tokens(doc), nodes, CLOSED)
    found = [[mention[:2] for mention in referent.mentions] for referent in referents]
    assert found == things, [[doc.text[a:b] for a, b in places] for places in found]


@pytest.mark.parametrize(
    ("text", "pronoun", "noun"),
    [
        ("Norvik told Halvex that it had bought a mill.", "it", "Norvik"),
        ("Norvik said it plans to sell its mill.", "its", "Norvik"),
        ("The judge said she had closed the case.", "she", "judge"),
        ("Norvik built a mill and later sold it.", "it", "mill"),
        ("Mary Dunn met Tom Ward. He smiled.", "He", "Ward"),
        ("Mrs. Korvath thanked Mr. Orsk. He bowed.", "He", "Orsk"),
        ("Sir Temir Oskavan greeted the actress. She waved.", "She", "actress"),
        ("Tom Ward came in. Ward thanked Sela Drommond. She smiled.", "She", "Drommond"),
        ("Gregorio Rosa Chavez spoke. Rosa Chavez said he was tired.", "he", "Chavez"),
        ("Temir Oskavan hired Sela Drommond. She later sued Oskavan.", "She", "Drommond"),
        ("Norvik Corp. leased a mill. Norvik later bought it.", "it", "mill"),
        ("Ann Lee phoned Maria Gomez. Lee wrote to her.", "her", "Gomez"),
        ("Norvik said it formed Norvik Japan.", "it", "Norvik"),
        ("Ann Lee blamed herself.", "herself", "Lee"),
    ],
)
def test_antecedents(md, text, pronoun, noun):
    tokens = Tokens(md(text))
    assert tokens.words[antecedents(tokens)[tokens.words.index(pronoun)]] == noun


@pytest.fixture(scope="module")
def all_stories(md):
    return md(" ".join(MARK.sub(r"\4", story) for story in STORIES.values()))


@settings(max_examples=40)
@given(data=st.data())
def test_any_nodes_are_partitioned_and_one_span_is_one_referent(all_stories, data):
    doc = all_stories
    shapes = st.tuples(st.integers(0, len(doc) - 1), st.integers(1, 3), st.sampled_from("ab-"))
    nodes = []
    for first, length, value in data.draw(st.lists(shapes, max_size=150)):
        span = doc[first : first + length]
        slot = "name" if value == "-" else "kind"
        nodes.append(node(span.start_char, span.end_char, span[-1].idx, value, slot))
    referents = find_referents(Tokens(doc), nodes, CLOSED)
    assert sorted(index for r in referents for index in r.nodes) == list(range(len(nodes)))
    places = [{(nodes[index].start, nodes[index].end) for index in r.nodes} for r in referents]
    assert sum(map(len, places)) == len(set().union(*places))


def test_views_survive_serialisation(md):
    doc, nodes, _ = read_story(md, STORIES["it"])
    doc.user_data[stored.NODES] = {"closed": [], "nodes": [list(item) for item in nodes]}
    doc = spacy.blank("en").add_pipe("wrapup_coref")(doc)
    norvik, halvex = Doc(md.vocab).from_bytes(doc.to_bytes())._.referents
    assert [span.text for span in norvik.mentions] == ["Norvik", "it"]
    assert [item.value for item in halvex.nodes] == ["Halvex"]


def test_missing_nodes_name_the_component_to_add():
    nlp = spacy.blank("en")
    nlp.add_pipe("wrapup_coref")
    with pytest.raises(WrapupError, match="wrapup_concepts"):
        nlp("Norvik grew.")
