"""The pattern language, its files, and `wrapup_patterns`."""

import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import spacy_wrapup
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.language import Pattern
from spacy_wrapup.patterns.pattern_file import Entry, format_entries, parse_entries, read_entries


@pytest.fixture(scope="module")
def pipeline():
    nlp = load_pipeline("en_core_web_md")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_patterns")
    return nlp


@pytest.fixture
def match(pipeline):
    def run(patterns, text, classes=None):
        matcher = pipeline.get_pipe("wrapup_patterns")
        matcher.classes = read_classes()
        matcher.initialize(patterns=patterns, classes=classes)
        return pipeline(text)

    return run


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("COMPANY+appoint+PERSON", "Microsoft appointed Mary Jones.", True),
        ("COMPANY+appoint+PERSON", "Mary Jones was appointed by Microsoft.", True),
        ("COMPANY+appoint+PERSON", "The firm appointed a treasurer.", True),
        ("COMPANY+appoint+PERSON", "Microsoft said it appointed Mary Jones.", True),
        ("COMPANY+appoint+PERSON", "MICROSOFT CORP. APPOINTED\nMARY JONES.", True),
        ("COMPANY+appoint+PERSON", "Mary Jones appointed Microsoft.", False),
        ("COMPANY+appoint+PERSON", "Mary Jones was appointed.", False),
        ("ORG+appoint+*", "Microsoft appointed Mary Jones.", True),
        ("PERSON+resign", "She resigned on Monday.", True),
        ("PERSON+resign", "Mary Jones resigned her seat.", False),
        ("PERSON+resign+*", "Mary Jones resigned her seat.", True),
        ("PERSON+resign+*", "Mary Jones resigned.", True),
        ("*+blow up+bridge", "Two bridges were blown up.", True),
        ("*+blow up+bridge", "Rebels blew the bridge up.", True),
        ("*+blow up+bridge", "Rebels blew up a tower near the bridge.", False),
        ("COMPANY+merge with+COMPANY", "Microsoft will merge with Apple Inc.", True),
        ("rebel+attack+LOCATION", "A group of rebels attacked Lima.", True),
        ("*+*+bomb", "Police defused a bomb.", True),
        ("*+*+bomb", "The removal of the bomb was slow.", False),
        ("*+attack+*", "The attack ended.", False),
        ("*+attack.n+*", "The attack ended.", True),
        ("*+attack.n+*", "Rebels attacked Lima.", False),
        ("*+lawsuit.n+COMPANY", "The lawsuit against Microsoft Corp failed.", True),
        ("COMPANY+buy+*", "Microsoft signed a letter of intent to buy a mill.", True),
        ("interest rate", "Interest\nrates fell.", True),
        ("interest rate", "The interest-rate cut helped.", True),
        ("interest rate", "They lost interest. Rates fell.", False),
        ("corn", "He stood at the corner.", False),
        ("acquir*", "The acquirer paid.", True),
    ],
)
def test_what_a_pattern_matches(match, pattern, text, expected):
    doc = match([pattern], text)
    assert [found.pattern for found in doc._.pattern_matches] == [pattern] * expected
    assert doc._.relevance == expected
    assert doc.text == text


def test_a_match_has_its_words_arguments_and_negation(match):
    text = "It rained. Microsoft said it did not appoint Mary Jones."
    doc = match(["COMPANY+appoint+PERSON score=0.8"], text)
    [found] = doc._.pattern_matches
    assert (found.subject.text, found.object.text, found.negated) == (
        "Microsoft",
        "Mary Jones",
        True,
    )
    assert text[found.start : found.end] == "it did not appoint Mary Jones"
    assert [sentence._.pattern_relevance for sentence in doc.sents] == [0, 0.8]
    line = spacy_wrapup.to_line(doc)
    assert line["relevant"] is True
    assert line["matches"] == [
        {"pattern": "COMPANY+appoint+PERSON", "start": 26, "end": 55, "negated": True}
    ]
    assert line["sentences"] == [{"start": 11, "end": 56, "relevance": 0.8}]


def test_an_exception_takes_one_sense_out(match):
    doc = match(["*+make+*", "! *+make+decision"], "They made a decision. They made a missile.")
    assert [found.object.text for found in doc._.pattern_matches] == ["missile"]


@pytest.mark.parametrize(
    ("bindings", "expected"), [("object=deal.bought", "Intel Corp"), ("", "shares")]
)
def test_a_slot_for_names_takes_the_name_within_an_argument(match, bindings, expected):
    patterns = [f"*+buy+* {bindings}", "*+sell+COMPANY object=deal.bought"]
    doc = match(patterns, "Microsoft bought shares of Intel Corp on Monday.")
    assert [found.object.text for found in doc._.pattern_matches] == [expected]


@pytest.mark.parametrize("text", ["", " \n", "Word", "\x00 🙂 | a | b |"])
def test_texts_with_nothing_in_them(match, text):
    doc = match(["*+resign"], text)
    assert (doc._.pattern_matches, doc._.relevance) == ([], 0)


def test_matches_survive_saving(match, pipeline):
    doc = match(["PERSON+resign"], "Mary Jones resigned.")
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [from_bin] = DocBin().from_bytes(stored).get_docs(pipeline.vocab)
    for copy in (from_bin, Doc(pipeline.vocab).from_bytes(doc.to_bytes())):
        assert [m.subject.text for m in copy._.pattern_matches] == ["Mary Jones"]
        assert copy._.relevance == 1


def test_users_extend_the_classes(match, tmp_path):
    classes = tmp_path / "classes.yml"
    classes.write_text("VEHICLE: {synsets: [vehicle.n.01], words: Zorbmobile}")
    text = "Thieves stole a truck. They stole a sandwich. Then they stole a zorbmobile."
    doc = match(["*+steal+VEHICLE"], text, classes)
    assert [found.object.text for found in doc._.pattern_matches] == ["truck", "zorbmobile"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("VEHICLE: {synsets: [vehicle]}", "senses are vehicle.n.01"),
        ("Vehicle: {words: [van]}", "in capitals"),
        ("VEHICLE: {word: [van]}", "only entities, synsets, words"),
        ("VEHICLE: {words: [[van]]}", "list of names"),
        ("VEHICLE: {words: [van", "not valid YAML"),
        ("!!python/object/apply:os.getcwd []", "holds no classes"),
        ("", "holds no classes"),
    ],
)
def test_bad_classes_are_refused(tmp_path, content, message):
    (tmp_path / "classes.yml").write_text(content)
    with pytest.raises(WrapupError, match=rf"classes\.yml.*{message}"):
        read_classes(tmp_path / "classes.yml")


def test_missing_input_is_named():
    nlp = spacy.blank("en")
    nlp.add_pipe("wrapup_patterns").add_patterns(["PERSON+resign"])
    with pytest.raises(WrapupError, match="Add wrapup_svo"):
        nlp("Mary Jones resigned.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("COMPANY appoints PERSON", "joined by +"),
        ("wheat, corn", "one word or phrase"),
        ("wheat object=a.b", "is a keyword"),
        ("! wheat", "is a keyword"),
        ("a+b+c+d", "joined by +"),
        ("COMPANY++PERSON", "empty"),
        ("PERSON+resign+", "empty"),
        ("Company+appoint+PERSON", "'Company' is neither"),
        ("COMPANY+APPOINT+PERSON", "lower case (appoint)"),
        ("*+*+*", "only where an argument is a lemma"),
        ("PERSON+resign, PERSON+quit", "is neither"),
        ("PERSON+resign object=post.title", "no object to bind"),
        ("PERSON+resign subject=leaver", "subject=TYPE.SLOT"),
        ("PERSON+resign subject=a.b subject=a.c", "given twice"),
        ("PERSON+resign subjct=a.b", "subjct= is not known"),
        ("PERSON+resign score=high", "not a number"),
        ("PERSON+quit subject=a.c", "other slots in seeds.txt, line 2"),
    ],
)
def test_a_malformed_seed_is_refused_by_line(line, message):
    with pytest.raises(WrapupError) as refusal:
        parse_entries(f"# seeds\nPERSON+quit subject=a.b\n\n{line}\n", "seeds.txt")
    assert str(refusal.value).startswith("seeds.txt, line 4: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_seeds_as_people_type_them(tmp_path, encoding):
    text = " * +\tblow  up + café \xa0subject = a.who did it # why\r\n\r\n-PERSON+quit\r\n"
    text += "“OPEC  quota”"
    (tmp_path / "seeds.txt").write_bytes(text.encode(encoding))
    assert read_entries(tmp_path / "seeds.txt") == [
        Entry(Pattern("*", "blow up", "café"), {"subject": "a.who did it"}),
        Entry(Pattern("PERSON", "quit"), rejected=True),
        Entry(Pattern("", "opec quota")),
    ]


lemmas = st.from_regex(r"[a-zé0-9][a-z0-9.'-]{0,4}( [a-z]{1,3})?", fullmatch=True)
arguments = lemmas | st.sampled_from(["*", "COMPANY", "WORK_OF_ART", "SYNSET:ship.n.01"])
patterns = st.builds(Pattern, arguments, lemmas, arguments | st.just(""))
entries = st.builds(
    Entry,
    patterns,
    slots=st.dictionaries(st.just("subject"), st.sampled_from(["deal.buyer", "Vente.prix total"])),
    score=st.integers(0, 5000).map(lambda n: n / 1000),
    iteration=st.none() | st.integers(0, 500),
    seed=st.none() | patterns,
    comments=st.lists(st.sampled_from(["# why", "#PERSON+quit # score=1"]), max_size=2),
    rejected=st.booleans(),
)


@given(st.lists(entries, max_size=4, unique_by=lambda entry: entry.pattern))
def test_a_pattern_file_makes_the_round_trip(written):
    read = parse_entries(format_entries(written), "patterns.txt")
    assert [entry.comments for entry in read] == [entry.comments for entry in written]
    assert read == written


pieces = [
    "+",
    "*",
    "-",
    "!",
    '"',
    "#",
    ">",
    "=",
    " ",
    "\n",
    ".",
    "A",
    "a",
    "1",
    "subject=",
    "score=",
    "seed=",
]


@given(st.text() | st.lists(st.sampled_from([*pieces, "A+a", " iteration=", "²"])).map("".join))
def test_any_text_is_read_or_refused_by_line(text):
    try:
        read = parse_entries(text, "seeds.txt")
    except WrapupError as error:
        assert str(error).startswith("seeds.txt, line ")
    else:
        assert [e.pattern for e in parse_entries(format_entries(read), "")] == [
            e.pattern for e in read
        ]


def test_saving_marks_no_learned_pattern_as_edited_whatever_its_score():
    nlp = spacy.blank("en")
    matcher = nlp.add_pipe("wrapup_patterns")
    matcher.add_patterns(f"*+verb{n}+* score={n / 1000} iteration=1" for n in range(1, 1000))
    loaded = nlp.add_pipe("wrapup_patterns", "loaded").from_bytes(matcher.to_bytes())
    assert [entry.iteration for entry in loaded.entries] == [1] * 999


def test_files_of_format_1_load_whole_and_lose_their_sentences_when_saved(pipeline, tmp_path):
    state = {
        "classes": {"PERSON": {"words": ["she"]}},
        "word_model": {"words": {"tapir": [1.0, 2.0, 0.0]}, "bias": -2.0},
        "saved": {"PERSON+quit": [{}, 0.8]},
    }
    files = {
        "patterns.txt": "# One pattern a line, with examples from the corpus below it.\n\n"
        "PERSON+quit  score=0.800  iteration=1  seed=PERSON+resign\n    > She quit # in Zembla.\n",
        "state.json": json.dumps(state),
        "manifest.json": json.dumps({"format": 1, "files": ["patterns.txt", "state.json"]}),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    matcher = pipeline.get_pipe("wrapup_patterns").from_disk(tmp_path)
    for _ in ("as it was", "saved again"):
        # The one known word gives log odds of 2, which the bias takes back.
        assert pipeline("She quit to feed a tapir.")._.relevance == 0.5
        assert [(entry.iteration, entry.comments) for entry in matcher.entries] == [(1, [])]
        matcher.from_bytes(saved := matcher.to_bytes())
    assert b"Zembla" not in saved and b"tapir" not in saved


def test_the_company_is_given_its_name():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wrapup_svo")
    nlp.add_pipe("wrapup_patterns").add_patterns(["COMPANY+buy+*"])
    doc = nlp("Norvik Corp. reported a profit. The company said it bought a mill.")
    assert [match.subject.text for match in doc._.pattern_matches] == ["Norvik Corp."]
