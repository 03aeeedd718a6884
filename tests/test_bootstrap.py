"""`wrapup bootstrap`, as a user runs it."""

import io
import json
from itertools import cycle, islice, permutations

import pytest
import spacy
from spacy.strings import hash_string

from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.pattern_file import parse_entries, read_entries
from spacy_wrapup.training.bootstrap import Bootstrapper, load_learner, save_examples

FIRMS = ("Norvik Corp", "Halvex Inc", "Tessaro Ltd", "Dunmarrow Inc", "Marnex Corp")
DEALS = (
    "{} said it bought {} for cash. The merger terms were not disclosed to shareholders.",
    "{} bought {} for cash. Shareholders must approve the merger terms.",
    "{} purchased {} for cash. The merger terms pleased shareholders.",
    "{} acquired {} for cash. Shareholders welcomed the merger terms.",
)
OTHERS = (
    "Farmers planted wheat near the river. Rain delayed the harvest for {}.",
    "The team won the match after extra time. Fans cheered the coach from {}.",
    "{} raised its dividend. Quarterly profit rose on strong demand.",
    "A storm closed the airport. Travellers waited for flights run by {}.",
)
# One story, filed twice, that repeats itself.
PRIVATE = 2 * [
    "Quorzle Inc bought Halvex Inc. Quorzle Inc purchased a wombat for cash. "
    "Later Quorzle Inc purchased another wombat for cash. Shareholders liked the marzipan terms."
]
SEEDS = "COMPANY+buy+COMPANY subject=deal.buyer object=deal.bought\n"
PATTERNS = "model/wrapup_patterns/patterns.txt"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bootstrap")
    firms = cycle(permutations(FIRMS, 2))
    texts = [form.format(*next(firms)) for form in (*DEALS * 5, *islice(cycle(OTHERS), 40))]
    lines = [json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)]
    (folder / "docs.jsonl").write_text("".join(lines))
    private = (json.dumps({"id": f"p{n}", "text": text}) + "\n" for n, text in enumerate(PRIVATE))
    (folder / "private.jsonl").write_text("".join([*lines, *private]))
    (folder / "reversed.jsonl").write_text("".join(reversed(lines)))
    return folder


@pytest.fixture
def bootstrap(wrapup, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(seeds, *options, corpus="docs.jsonl"):
        (tmp_path / "seeds.txt").write_text(seeds)
        return wrapup(
            *(
                "bootstrap",
                "--seeds",
                "seeds.txt",
                "--corpus",
                shared / corpus,
                "--output",
                "model",
            ),
            *("--base", "en_core_web_sm", "--cache", shared / "cache", "--overwrite", *options),
        )

    return run


def verbs(path, rejected=False):
    return {entry.pattern.verb for entry in read_entries(path) if entry.rejected == rejected}


def test_from_seeds_to_draft_records(bootstrap, wrapup, tmp_path):
    result = bootstrap(SEEDS)
    assert (result.code, result.err) == (0, "")
    seed, *learned = read_entries(tmp_path / PATTERNS)
    purchase = next(entry for entry in learned if entry.pattern.verb == "purchase")
    assert (purchase.iteration, purchase.seed, purchase.slots) == (1, seed.pattern, seed.slots)
    assert not verbs(tmp_path / PATTERNS) & {"plant", "win", "raise", "close"}

    texts = (
        "Microsoft Corp said it purchased Ustrel Corp on Monday.",
        "Rain delayed the wheat harvest.",
    )
    lines = (json.dumps({"id": text, "text": text}) for text in texts)
    (tmp_path / "new.jsonl").write_text("\n".join(lines))
    assert wrapup("extract", "model", "new.jsonl", "--output", "out.jsonl").code == 0
    deal, weather = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    [record] = deal["records"]
    values = {slot: [v["value"] for v in held] for slot, held in record["slots"].items()}
    assert values == {"buyer": ["Microsoft Corp"], "bought": ["Ustrel Corp"]}
    assert (deal["relevant"], deal["reviewed"]) == (True, False)
    assert (weather["relevant"], weather["matches"], weather["records"]) == (False, [], [])

    first = {file.name: file.read_bytes() for file in (tmp_path / PATTERNS).parent.iterdir()}
    assert bootstrap(SEEDS, corpus="reversed.jsonl").code == 0
    assert {
        file.name: file.read_bytes() for file in (tmp_path / PATTERNS).parent.iterdir()
    } == first


def test_edits_count_at_once_and_are_remembered(bootstrap, shared, tmp_path):
    file = tmp_path / PATTERNS
    seeds = "COMPANY+buy+COMPANY\nCOMPANY+obtain+COMPANY"
    assert bootstrap(seeds).code == 0
    assert verbs(file) >= {"purchase", "acquire"}
    parses = (shared / "cache" / "parses.sqlite").read_bytes()
    lines = [
        f"- {line}" if "+acquire+" in line else line
        for line in file.read_text().splitlines()
        if "+purchase+" not in line
    ]
    file.write_text("\r\n".join([*lines, "COMPANY+raise+dividend"]), encoding="utf-8-sig")
    nlp = spacy.load("model")
    assert nlp.pipe_names[-1] == "wrapup_patterns"
    text = "Norvik Corp purchased Halvex Inc today. Tessaro Ltd raised its dividend."
    assert [match.pattern for match in nlp(text)._.pattern_matches] == ["COMPANY+raise+dividend"]

    for _ in range(2):
        assert bootstrap(seeds).code == 0
        assert verbs(file, rejected=True) == {"purchase", "acquire"}
        assert verbs(file) & {"purchase", "acquire", "raise"} == {"raise"}
    assert (shared / "cache" / "parses.sqlite").read_bytes() == parses

    file.write_text(broken := "COMPANY++\n" + file.read_text())
    result = bootstrap("COMPANY+buy+COMPANY")
    assert result.code == 1 and "patterns.txt, line 1" in result.err
    assert file.read_text() == broken


def test_keywords_find_more_than_a_search_and_the_pipeline_judges_as_learning_did(shared):
    texts = [json.loads(line)["text"] for line in (shared / "docs.jsonl").read_text().splitlines()]
    bootstrapper = Bootstrapper(spacy.load("en_core_web_sm"), read_classes(), shared / "cache")
    learned = bootstrapper.run(load_learner(), texts, parse_entries("bought\npurchas", "seeds"))
    assert {"buy", "purchas*"} <= {str(entry.pattern) for entry in learned.entries}
    docs = list(bootstrapper.nlp.pipe(sorted(set(texts))))
    assert [doc._.relevance for doc in docs] == pytest.approx(learned.topic.relevance, abs=0.005)
    # A quarter of the deals have neither word.
    deals, others = ([d._.relevance for d in docs if ("merger" in d.text) == x] for x in (1, 0))
    assert max(others) < min(0.5, *deals) and sum(own >= 0.5 for own in deals) >= 15


def test_answers_in_the_terminal_are_kept(bootstrap, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("what?\nN\n"))
    result = bootstrap("COMPANY+purchase+COMPANY", "--ask", 5)
    assert result.code == 0 and result.out.count("[y]es") == 3
    asked, sentence = result.out.strip().splitlines()[:2]
    verb = asked.split("+")[1]
    assert sentence.startswith("  > ")
    assert {"buy": "bought", "acquire": "acquired"}[verb] in sentence
    assert bootstrap("COMPANY+purchase+COMPANY").code == 0
    assert verbs(tmp_path / PATTERNS, rejected=True) == {verb}
    assert verb not in verbs(tmp_path / PATTERNS)


def test_with_no_evidence_the_seeds_stand_alone(bootstrap, tmp_path):
    assert "the seeds stand alone" in bootstrap("*+cheer+*").out
    assert verbs(tmp_path / PATTERNS) == {"cheer"}


def test_a_pattern_that_is_struck_out_gives_no_record(bootstrap, tmp_path):
    file, text = tmp_path / PATTERNS, "Microsoft Corp said it purchased Ustrel Corp on Monday."
    assert bootstrap(SEEDS).code == 0
    assert spacy.load("model")(text)._.records
    file.write_text("\n".join(x for x in file.read_text().splitlines() if "+purchase+" not in x))
    assert not spacy.load("model")(text)._.records


def test_comments_outlive_a_rerun(bootstrap, tmp_path):
    file = tmp_path / PATTERNS
    assert bootstrap("COMPANY+buy+COMPANY # in the seed file").code == 0
    lines = [f"{x} # checked" if "+purchase+" in x else x for x in file.read_text().splitlines()]
    file.write_text("\n".join(["# On top", *lines, "# At the end"]))
    for options in ((), (), ("--iterations", 0)):
        assert bootstrap("COMPANY+buy+COMPANY # in the seed file", *options).code == 0
        comments = {c: e for e in read_entries(file) for c in e.comments}
        assert sorted(comments) == ["# At the end", "# On top", "# checked"]
        assert file.read_text().count("# On top") == 1
        # With no iteration, its pattern is gone.
        assert comments["# checked"].pattern.verb == ("buy" if options else "purchase")


@pytest.mark.parametrize("config", ["default", "semantic", "documents"])
def test_the_pipeline_holds_nothing_that_one_document_says(bootstrap, tmp_path, config):
    assert bootstrap(SEEDS, "--config", config, corpus="private.jsonl").code == 0
    saved = b"".join(file.read_bytes() for file in tmp_path.glob("model/wrapup_*/*")).lower()
    for canary in ("quorzle", "wombat", "marzipan"):
        assert canary.encode() not in saved and str(hash_string(canary)).encode() not in saved
    assert b"norvik" not in saved and b"quarterly" not in saved


def test_examples_are_written_beside_the_pipeline(tmp_path):
    texts = [
        "Norvik Corp bought Halvex Inc today.",
        "It rained. Marnex Corp bought Ustrel Inc.",
    ]
    bootstrapper = Bootstrapper(spacy.load("en_core_web_sm"), read_classes())
    learned = bootstrapper.run(load_learner(), texts, parse_entries("*+buy+*", "seeds"))
    save_examples(learned, tmp_path / "model")
    assert (tmp_path / "model.examples.txt").read_text().splitlines()[2:] == [
        "*+buy+*",
        "    > Marnex Corp bought Ustrel Inc.",
        "    > Norvik Corp bought Halvex Inc today.",
    ]


def test_seeds_from_example_sentences(bootstrap, tmp_path):
    (tmp_path / "examples.txt").write_text(
        "Kaldria Corp said it agreed to buy Ustrel Inc next year.\n\n"
        "The harvest was delayed by rain.\n"
    )
    result = bootstrap("", "--examples", "examples.txt", "--config", "semantic", "--iterations", 1)
    assert "examples.txt, line 3 gives the seed rain+delay+harvest" in result.err
    seeds = [str(e.pattern) for e in read_entries(tmp_path / PATTERNS) if e.iteration == 0]
    assert seeds == ["COMPANY+buy+COMPANY", "rain+delay+harvest"]


def test_seeds_that_match_nothing_get_near_misses(bootstrap):
    result = bootstrap("COMPANY+buy+COMPANY\nCOMPANY+purchased+COMPANY\nCOMPNY+buy+*")
    assert result.code == 0
    _, inflected, misspelt = result.err.split("wrapup: ")
    assert inflected.startswith("seeds.txt, line 2: the seed COMPANY+purchased+COMPANY matches no")
    assert "5 found: COMPANY+purchase+COMPANY" in inflected
    assert "Did you mean 'COMPANY'?" in misspelt


@pytest.mark.parametrize(
    ("seeds", "options", "message"),
    [
        ("COMPANY+buy\nCOMPANY buys", (), "seeds.txt, line 2: 'COMPANY buys' is not a pattern"),
        ("# none yet", (), "no seed to start from"),
        (SEEDS, ("--schema", "schema.yml"), "line 1: the schema has no slot 'deal.buyer'"),
        (SEEDS, ("--share", "17"), "between 0 and 1"),
        (SEEDS, ("--config", "nonesuch"), "no such config"),
    ],
)
def test_refusals(bootstrap, tmp_path, seeds, options, message):
    (tmp_path / "schema.yml").write_text("records: {deal: {key: buyers, slots: {buyers: text}}}")
    result = bootstrap(seeds, *options)
    assert result.code == 1 and message in result.err
    assert not (tmp_path / "model").exists()


def test_training_on_a_bootstrapped_base_keeps_its_bindings(bootstrap, wrapup, tmp_path):
    assert bootstrap(SEEDS).code == 0
    (tmp_path / "schema.yml").write_text("records: {deal: {key: buyer, slots: {buyer: text}}}")
    lines = (
        {
            "id": a,
            "text": f"{a} bought a mill.",
            "records": [{"id": "r", "type": "deal", "slots": {"buyer": a}}],
        }
        for a in FIRMS
    )
    (tmp_path / "keys.jsonl").write_text("\n".join(map(json.dumps, lines)))
    options = "--schema", "schema.yml", "--train", "keys.jsonl", "--base", "model"
    assert wrapup("train", *options, "--output", "trained").code == 0
    entries = (tmp_path / "trained/wrapup_concepts/dictionary.jsonl").read_text()
    assert '"svo": "COMPANY+buy+COMPANY"' in entries
    assert "deal.bought" not in entries
