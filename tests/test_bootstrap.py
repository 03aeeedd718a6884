"""`wrapup bootstrap`, as a user runs it."""

import json
from itertools import cycle, islice, permutations

import pytest
import spacy

from spacy_wrapup.patterns.pattern_file import read_entries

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
SEEDS = "COMPANY+buy+COMPANY subject=deal.buyer object=deal.bought\n"
PATTERNS = "model/wrapup_patterns/patterns.txt"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bootstrap")
    firms = cycle(permutations(FIRMS, 2))
    texts = [form.format(*next(firms)) for form in (*DEALS * 5, *islice(cycle(OTHERS), 40))]
    lines = [json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)]
    (folder / "docs.jsonl").write_text("".join(lines))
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
            *("--base", "en_core_web_sm", "--cache", shared / "cache", *options),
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
    assert all(" purchased " in example for example in purchase.examples) and purchase.examples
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
    assert bootstrap("COMPANY+buy+COMPANY").code == 0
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
        assert bootstrap("COMPANY+buy+COMPANY").code == 0
        assert verbs(file, rejected=True) == {"purchase", "acquire"}
        assert verbs(file) & {"purchase", "acquire", "raise"} == {"raise"}
    assert (shared / "cache" / "parses.sqlite").read_bytes() == parses

    file.write_text(broken := "COMPANY++\n" + file.read_text())
    result = bootstrap("COMPANY+buy+COMPANY")
    assert result.code == 1 and "patterns.txt, line 1" in result.err
    assert file.read_text() == broken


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
