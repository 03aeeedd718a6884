import multiprocessing
import textwrap

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_wrapup.lang import notation
from spacy_wrapup.model import stored
from spacy_wrapup.text import cleaning

PROSE = (
    "Norvik Corp. said on Monday that it had bought a state-owned mill from Halvex Ltd. The mill,"
    " which Prime Minister Edda Korvath opened in March, employs 300 workers. Unions did not"
    " oppose the sale, but the U.S. Treasury Department will review it."
)
SHOUTED = "GUNMEN KILLED TEMIR\r\nOSKAVAN IN  MEXICO.\r\n"


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("wrapup_clean", first=True)
    pipeline.add_pipe("wrapup_svo")
    return pipeline


def read(text):
    return cleaning.passages(cleaning.clean(text, notation()))


def analysis(doc):
    words = [token for token in doc if not token.is_space]
    return (
        repr(doc._.svo),
        [(token.text, token.tag_, token.dep_, token.head.text, token.lemma_) for token in words],
        [(entity.text.split(), entity.label_) for entity in doc.ents],
    )


@pytest.mark.parametrize("change", [str.upper, str.lower])
@pytest.mark.parametrize(
    "text",
    [
        "The director was dismissed by Tessaro on Monday. He left for New York.",
        "Police told the FBI that Mr. Green may leave the U.S. in May.",
        "Halvex Corp. didn't buy O'Brien's 5 kg of gold.",
        "The Popular Workers Front (PWF) met. Critics fear the PWF.",
        "Soldiers left the White House with an M-16 rifle.",
    ],
)
def test_case_is_restored(text, change):
    assert read(change(text)) == [text]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("Ann sold\nthe  mill.\r\n\r\nTom left", ["Ann sold the mill.", "Tom left"]),
        ("Ann sold\rthe mill\r\rTom left", ["Ann sold the mill", "Tom left"]),
        ("Aldevor acquired\nPentrix last year.", ["Aldevor acquired Pentrix last year."]),
        ("It is state-\nowned.", ["It is state-owned."]),
        ("NORVIK SHIPS QX\nIt sold the QX.", ["Norvik ships QX", "It sold the QX."]),
        ("Norvik Buys Old Mill\nThe mill is old.", ["Norvik buys old mill", "The mill is old."]),
        ("From: Ann Lee\nTo: Tom\nWe won.", ["From: Ann Lee", "To: Tom", "We won."]),
        ("We need\n- flour\n- two eggs", ["We need", "- flour", "- two eggs"]),
        ("Add water\nStir well\nHeat the pan", ["Add water", "Stir well", "Heat the pan"]),
        ("It sold <Alder Inc> to Birch <BRCH>.", ["It sold Alder Inc to Birch (BRCH)."]),
        ("\ufeffAnn\x00left.", ["Ann left."]),
    ],
)
def test_layout(text, passages):
    assert read(text) == passages


@given(st.integers(25, 120), st.sampled_from(["\n", "\r\n", " \n", "\r", "\n  "]), st.booleans())
def test_wrapping_does_not_change_what_the_parser_reads(width, line_end, upper):
    text = PROSE.upper() if upper else PROSE
    assert " ".join(read(line_end.join(textwrap.wrap(text, width)))) == read(text)[0]


def test_wrapped_prose_gets_the_same_analysis(nlp):
    wrapped = "\r\n".join(textwrap.wrap(PROSE, 40)).replace("the ", "the   ")
    assert analysis(nlp(wrapped)) == analysis(nlp(PROSE))


pieces = st.sampled_from(
    ["ANN ", "SOLD", " ", "\n", "\r\n", "-", "<", ">", "ß", "İ", ".", "(", ")"]
)


@settings(max_examples=150)
@given(st.lists(pieces | st.text(max_size=4), max_size=25).map("".join), st.booleans())
def test_text_and_offsets_never_change(nlp, text, upper):
    text = text.upper() if upper else text
    doc = nlp(text)
    assert doc.text == text
    assert all(text[token.idx :].startswith(token.text) for token in doc)
    assert len(doc.user_data.get(stored.RESTORED_TEXT, text)) == len(text)
    assert all(triple.verb.doc is doc for triple in doc._.svo)


def test_capitals_keep_their_spelling_and_get_their_names(nlp):
    doc = nlp(SHOUTED)
    assert repr(doc._.svo) == "[(GUNMEN, kill, OSKAVAN)]"
    assert [entity.text for entity in doc.ents] == ["TEMIR\r\nOSKAVAN", "MEXICO"]
    assert len(list(doc.sents)) == 1


def test_a_headline_is_a_sentence_of_its_own(nlp):
    doc = nlp("NORVIK BUYS HALVEX\nNorvik Corp. bought Halvex.")
    assert [sentence.text.strip() for sentence in doc.sents] == doc.text.split("\n")
    assert repr(doc._.svo[0]) == "(NORVIK, buy, HALVEX)"


def test_the_analysis_is_the_same_without_wrapup_clean(nlp):
    with nlp.select_pipes(disable="wrapup_clean"):
        alone = nlp(SHOUTED)
    assert alone.text == SHOUTED
    assert analysis(alone) == analysis(nlp(SHOUTED))


def test_the_text_is_the_users_without_wrapup_svo(nlp):
    with nlp.select_pipes(disable="wrapup_svo"):
        assert nlp(SHOUTED).text == SHOUTED


@pytest.mark.parametrize("disable", [[], ["wrapup_clean"]])
def test_what_the_caller_put_on_the_doc_stays(nlp, disable):
    doc = nlp.make_doc(SHOUTED)
    doc.spans["victims"] = [Span(doc, 2, 5, "VICTIM")]
    doc.cats["news"] = 1.0
    doc.user_data |= {"id": 7, ("._.", "mark", SHOUTED.index("MEXICO"), None): True}
    ((result, context),) = nlp.pipe([(doc, "context")], as_tuples=True, disable=disable)
    (victim,) = result.spans["victims"]
    assert (victim.text, victim.label_) == ("TEMIR\r\nOSKAVAN", "VICTIM")
    assert (result.cats, context) == ({"news": 1.0}, "context")
    assert result.user_data.items() >= doc.user_data.items()


def test_entities_set_beforehand_are_kept(nlp):
    doc = nlp.make_doc(SHOUTED)
    doc.set_ents([Span(doc, 0, 1, "ATTACKER")], default="unmodified")
    assert (nlp(doc).ents[0].text, nlp(doc).ents[0].label_) == ("GUNMEN", "ATTACKER")


def test_results_survive_saving(nlp):
    doc = nlp(SHOUTED)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (from_bin,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    assert (
        analysis(from_bin) == analysis(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == analysis(doc)
    )


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_survive_other_processes(nlp, monkeypatch, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform cannot {method}")
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    texts = [SHOUTED, PROSE]
    docs = nlp.pipe(texts, n_process=2, batch_size=1)
    assert list(map(analysis, docs)) == [analysis(nlp(text)) for text in texts]
