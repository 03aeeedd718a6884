import multiprocessing
import pickle
import textwrap
import warnings
from dataclasses import dataclass
from itertools import count

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.util import ignore_error

from spacy_wrapup.acceleration.copies import tokenize
from spacy_wrapup.errors import ForeignTextWarning
from spacy_wrapup.model import stored
from spacy_wrapup.model.folding import fold
from spacy_wrapup.text import cleaning
from spacy_wrapup.text.tokens import Tokens

PROSE = (
    "Norvik Corp. said on Monday that it had bought a state-owned mill from Halvex Ltd. The mill,"
    " which Prime Minister Edda Korvath opened in March, employs 300 workers. Unions did not"
    " oppose the sale, but the U.S. Treasury Department will review it."
)
SHOUTED = "GUNMEN KILLED TEMIR\r\nOSKAVAN IN  MEXICO.\r\n"
NUMBERS = count()


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("wrapup_clean", first=True)
    pipeline.add_pipe("wrapup_svo")
    return pipeline


def read(text):
    return cleaning.stretches(cleaning.clean(text, "en"))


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
    ["ANN ", "SOLD", "step", "per", "\r\n", "-\n", "[4]", "=" * 9, *" \n-<>ßİ.()²🚀\xad\u200bﬁ\xa0"]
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
    assert all(word and word == word.strip() for word in Tokens(doc).words)
    theirs = nlp.tokenizer(text)
    before = [token.text for token in theirs]
    assert nlp(theirs) is theirs and [token.text for token in theirs] == before
    assert all(entity.text for entity in theirs.ents + doc.ents)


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
    pairs = nlp.pipe(
        zip(texts, "ab", strict=True), as_tuples=True, n_process=2, disable=["wrapup_svo"]
    )
    assert [(doc.text, context) for doc, context in pairs] == [(SHOUTED, "a"), (PROSE, "b")]
    docs = nlp.pipe(texts, n_process=2, batch_size=1)
    assert list(map(analysis, docs)) == [analysis(nlp(text)) for text in texts]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("It shut the pit.[12] It left[f], too.", ["It shut the pit. It left , too."]),
        ("It shut the pit.[2][3, 5] It left [7].", ["It shut the pit. It left ."]),
        ("It shut the pit.[citation needed] Yes.", ["It shut the pit. Yes."]),
        ("It shut the quarry¹² and left.³", ["It shut the quarry and left."]),
        ("Pay in [30] days for 5 cm² of benzo[a]pyrene at 10⁶ °C.", None),
        ("We met Ann Lee¹ Tom Ray² and others.", ["We met Ann Lee", "Tom Ray and others."]),
        ("It is by Ann Lee 👉 Tom Ray paid.", ["It is by Ann Lee", "Tom Ray paid."]),
        ("🚀 Ann won 🎉🇫🇷\n👩🏽\u200d🔬 Tom lost ❤\ufe0f", ["Ann won", "Tom lost"]),
        ("It sells the Zephyr™ Lamp®.", ["It sells the Zephyr Lamp ."]),
        ("It ac-\nquired a fur-\r\n  nace.", ["It acquired a furnace."]),
        ("IT AC-\nQUIRED A FUR-\nNACE.", ["It acquired a furnace."]),
        ("A well-\nknown M-\n16 of Jean-\nPaul.", ["A well-known M-16 of Jean-Paul."]),
        ("It is Norvik-\nowned, says Nor-\nvik.", ["It is Norvik-owned, says Norvik."]),
        ("A long-\nterm U.S.-\nbased work-\nplace.", ["A long-term U.S.-based workplace."]),
        ("A built-\nin oven is danger-\nous.", ["A built-in oven is dangerous."]),
        ("It has first-\nand second-hand cars.", ["It has first- and second-hand cars."]),
        ("A fur\u00adnace of Nor\u00ad\nvik \u00ad burns.", ["A furnace of Norvik burns."]),
        ("A Zephyr\u200bfurnace and a fur\u200dnace.", ["A Zephyr furnace and a furnace."]),
        ("\u202aAnn\u202c\xa0Lee\u200e is an I\u2011beam.", ["Ann Lee is an I-beam."]),
        ("• flour • eggs • CuSO4•5H2O", ["flour", "eggs", "CuSO4•5H2O"]),
        ("Price:...........$5", ["Price: $5"]),
        ("Results\n" + "=" * 30 + "\nwe won", ["Results", "we won"]),
    ],
)
def test_what_is_no_part_of_a_sentence_is_not_read(text, passages):
    assert read(text) == (passages or [text])


@pytest.mark.parametrize("make", ["make_doc", "tokenizer"])
def test_a_broken_word_is_one_word_with_its_own_offsets(nlp, make):
    text = "✅ The \ufb01rm ac-\nquired a state-\nowned fur\u00adnace\u200e 🔥"
    doc = nlp(getattr(nlp, make)(text))
    tokens = Tokens(doc)
    assert tokens.words[:4] == ["The", "firm", "acquired", "a"]
    assert text[tokens.starts[2] : tokens.ends[2]] == "ac-\nquired"
    assert text[tokens.starts[-1] : tokens.ends[-1]] == "fur\u00adnace"
    assert fold(tokens.readable) == fold("firm acquired a state-owned furnace")
    assert [triple.predicate for triple in doc._.svo if triple.subject] == ["acquire"]


@pytest.mark.parametrize("run", ["=", "_", "(", "'s", "a.", "=a", "<A", "[1", "A ", "\u00ad"])
def test_the_tokenizer_never_meets_a_long_run(run):
    met = []
    tokenizer = spacy.blank("en").tokenizer
    text = f"Ann left.\n{run * 1000}\nTom came."
    doc = tokenize(text, cleaning.clean(text, "en"), lambda t: met.append(t) or tokenizer(t))
    assert doc.text == text and max(map(len, met[0].split())) <= 300


@pytest.mark.parametrize("disable", [[], ["wrapup_clean"], ["wrapup_svo"], ["ner", "wrapup_svo"]])
@pytest.mark.parametrize("text", [SHOUTED, "Ann sold the mill.\n", "", "\n"])
def test_the_caller_gets_their_own_doc(nlp, text, disable):
    first, second = nlp.make_doc(text), nlp.make_doc(text)
    words = [token.text for token in first]
    assert nlp(first, disable=disable) is first
    assert next(nlp.pipe([second], disable=disable)) is second
    assert [token.text for token in first] == words and first.has_annotation("DEP")
    assert analysis(first) == analysis(second) == analysis(nlp(text, disable=disable))


def test_with_both_disabled_the_pipeline_is_spacys_own(nlp, sm):
    doc = nlp(SHOUTED, disable=["wrapup_clean", "wrapup_svo"])
    assert doc.to_json() == sm(SHOUTED).to_json() and not doc.user_data


def test_the_callers_tokens_and_their_annotations_stay(nlp):
    words = ["🚀", "NEW YORK", "SOLD", "IT", "\n", "THEN", "COLOUR", "FADED"]
    doc = Doc(nlp.vocab, words=words)
    doc[2].tag_, doc[6].norm_, doc[4].is_sent_start = "VBN", "hue", True
    doc.set_ents([Span(doc, 0, 2, "LAUNCH")], default="unmodified")
    doc.spans["edges"] = [doc[0:1], doc[3:5]]
    held = doc.user_data["held"] = [doc[1:3]]
    nlp(doc)
    assert [token.text for token in doc] == words and doc.user_data["held"] is held
    assert (doc[2].tag_, doc[6].norm_, doc[4].is_sent_start) == ("VBN", "hue", True)
    assert (doc.ents[0].start, doc.ents[0].end, doc.ents[0].label_) == (0, 2, "LAUNCH")
    assert [(span.start, span.end) for span in doc.spans["edges"]] == [(0, 1), (3, 5)]


@pytest.fixture
def adding(nlp):
    """Adds components to the pipeline for one test."""
    names = nlp.component_names

    def add(function, **place):
        name = function if isinstance(function, str) else f"test_{next(NUMBERS)}"
        if name is not function:
            Language.component(name, func=function)
        return nlp.add_pipe(name, **place)

    yield add
    for name in set(nlp.component_names) - set(names):
        nlp.remove_pipe(name)


def test_each_component_runs_once_on_the_text_that_its_place_gives_it(nlp, adding):
    seen = []
    for place in ({"first": True}, {"before": "wrapup_svo"}, {"last": True}):
        adding(lambda doc: seen.append(doc.text) or doc, **place)
    for disable in ([], ["wrapup_clean"], ["wrapup_svo"]):
        seen.clear()
        nlp(SHOUTED, disable=disable)
        assert seen == [SHOUTED, "Gunmen killed Temir Oskavan in Mexico.", SHOUTED]


@dataclass
class Finding:
    span: Span


def test_spans_that_the_base_stores_are_of_the_callers_doc(nlp, adding):
    def store(doc):
        doc[5]._.test_note = doc[2:4]
        doc.user_data["found"] = {"names": [(doc[2:4], doc[5])], "best": Finding(doc[2:4])}
        doc.spans["found"] = [doc[2:4]]
        return doc

    Token.set_extension("test_note", default=None, force=True)
    adding(store, before="wrapup_svo")
    doc = nlp(SHOUTED)
    name, place = doc[2:5], doc[7]
    assert (name.text, place.text) == ("TEMIR\r\nOSKAVAN", "MEXICO")
    assert doc.user_data["found"] == {"names": [(name, place)], "best": Finding(name)}
    assert place._.test_note == doc.spans["found"][0] == name and place._.test_note.doc is doc


def test_the_base_may_merge_and_split_tokens(nlp, adding):
    adding("merge_entities", before="wrapup_svo")
    doc = nlp.make_doc(SHOUTED)
    assert nlp(doc) is doc and doc.text == SHOUTED
    assert (doc._.svo[0].object.text, doc[2].ent_type_) == ("TEMIR\r\nOSKAVAN", "PERSON")
    adding("token_splitter", after="wrapup_clean", config={"min_length": 7, "split_length": 4})
    assert [token.text for token in nlp("ANN  LEFT SILENTLY.")][-3:] == ["SILE", "NTLY", "."]


def test_an_ignored_error_costs_one_document(nlp, adding, monkeypatch):
    def fail(doc):
        if "Mexico" in doc.text:
            raise RuntimeError("no")
        return doc.copy()

    adding(fail, after="ner")
    with pytest.raises(RuntimeError):
        nlp(SHOUTED)
    monkeypatch.setattr(nlp, "default_error_handler", ignore_error)
    texts = ["ANN LEFT.\n", SHOUTED, "TOM CAME.\n"]
    assert [doc.text for doc in nlp.pipe(texts)] == texts[::2]
    assert analysis(nlp(SHOUTED))[0] == "[(GUNMEN, kill, OSKAVAN)]"


@pytest.mark.parametrize("sourced", [["wrapup_svo"], ["wrapup_clean", "wrapup_svo"]])
def test_a_sourced_component_works_for_its_new_pipeline(nlp, adding, sourced):
    expected, other = analysis(nlp(SHOUTED)), spacy.load("en_core_web_sm")
    adding(lambda doc: pytest.fail("the old pipeline ran"), after="ner")
    for name in sourced:
        other.add_pipe(name, source=nlp, first=name == "wrapup_clean" or None)
    assert analysis(other(SHOUTED)) == expected


def test_a_tokenizer_of_the_users_own_may_annotate():
    nlp = spacy.blank("en")
    nlp.add_pipe("wrapup_clean")
    nlp.tokenizer = lambda text: Doc(nlp.vocab, text.split(), [True, False], tags=["NNP", "VBD"])
    assert [token.tag_ for token in nlp("ANN\nLEFT")] == ["NNP", "_SP", "VBD"]


def test_the_pipeline_pickles(nlp):
    assert analysis(pickle.loads(pickle.dumps(nlp))(SHOUTED)) == analysis(nlp(SHOUTED))


def test_a_text_in_another_language_is_named(nlp):
    text = "Вчера город купил старую мельницу и скоро снова откроет её для гостей."
    with pytest.warns(ForeignTextWarning, match="Вчера город"):
        nlp(text)
    doc = nlp.make_doc(text)
    doc.user_data[stored.DOCUMENT] = {"id": "letter-7"}
    with pytest.warns(ForeignTextWarning, match="letter-7"):
        nlp(doc)
    with warnings.catch_warnings(action="error"):
        nlp(PROSE)
