import json
import re
import shutil
from itertools import product
from random import Random
from unittest import mock

import pytest
import spacy
from conftest import DEMO
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train

from spacy_wrapup import WrapupError, to_line
from spacy_wrapup.training.assembly import CONFIGS

VENTURES = DEMO.parent / "joint-ventures"
SCHEMA = DEMO / "schema.yml"
STORIES = (DEMO / "train.jsonl").read_text(encoding="utf-8").splitlines()
UNSEEN = [json.loads(line)["text"] for line in (DEMO / "unseen.jsonl").read_bytes().splitlines()]


def write(path, lines):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def train(wrapup, tmp_path):
    def run(lines, *options, schema=SCHEMA, output="model", base="en_core_web_sm"):
        keys = write(tmp_path / "train.jsonl", lines)
        arguments = "--schema", schema, "--train", keys, "--output", tmp_path / output
        return wrapup("train", *arguments, "--base", base, *options)

    return run


def lines_of(model, texts=UNSEEN):
    return [to_line(doc) for doc in spacy.load(model).pipe(texts)]


def test_spacy_train_and_wrapup_train_give_the_same_pipeline(train, wrapup, tmp_path, sm):
    assert train(STORIES[:30]).code == 0
    # The order of the documents makes no difference either.
    keys = write(tmp_path / "reversed.jsonl", STORIES[:30][::-1])
    paths = {
        "schema": SCHEMA,
        "train": keys,
        "dev": DEMO / "unseen.jsonl",
        "base": "en_core_web_sm",
    }
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    overrides |= {"initialize.vectors": None, "initialize.after_init.cache": None}
    spacy_train(CONFIGS / "default.cfg", tmp_path / "spacy", overrides=overrides)

    theirs = tmp_path / "spacy" / "model-best"
    assert lines_of(theirs) == lines_of(tmp_path / "model")
    for name in ("scorers.msgpack", "dictionary.jsonl"):
        ours = tmp_path / "model" / "wrapup_concepts" / name
        assert (theirs / "wrapup_concepts" / name).read_bytes() == ours.read_bytes()
    trained = spacy.load(theirs)
    for name in ("tok2vec", "tagger", "parser", "ner"):
        assert trained.get_pipe(name).model.to_bytes() == sm.get_pipe(name).model.to_bytes()

    wrapup("convert", DEMO / "unseen.jsonl", "--schema", SCHEMA, "--output", tmp_path / "dev.spacy")
    wrapup("extract", theirs, DEMO / "unseen.jsonl", "--output", tmp_path / "out.jsonl")
    scored = wrapup(
        "score", "--schema", SCHEMA, tmp_path / "out.jsonl", DEMO / "unseen.jsonl", "--json"
    )
    expected = json.loads(scored.out)["overall"]["f1"]
    assert expected > 0.4
    assert evaluate(str(theirs), tmp_path / "dev.spacy")["records_f"] == pytest.approx(
        expected, abs=1e-3
    )


def test_the_spacy_scorer_refuses_data_with_no_gold(demo):
    with pytest.raises(WrapupError, match="no gold"):
        demo.evaluate([spacy.training.Example(demo.make_doc("A."), demo.make_doc("A."))])


def test_id3_trains_and_prints_its_trees_with_counts(train, tmp_path):
    result = train(STORIES[:80], "--config", "id3", "--dev", DEMO / "unseen.jsonl")
    assert float(re.search(r"Dev: .* F1 ([\d.]+)%", result.out)[1]) > 50
    trees = (tmp_path / "model" / "trees.txt").read_text(encoding="utf-8")
    assert "link lithography.equipment" in trees
    assert re.search(r"\(\d+ pos, \d+ neg\)", trees)


def test_a_domain_with_cycles_needs_no_new_code(train, tmp_path):
    stories = (VENTURES / "train.jsonl").read_text(encoding="utf-8").splitlines()
    result = train(stories, "--dev", VENTURES / "unseen.jsonl", schema=VENTURES / "schema.yml")
    assert float(re.search(r"Dev: .* F1 ([\d.]+)%", result.out)[1]) > 60
    text = "Zyrbek Corp. and Quolm Ltd. have formed a joint venture, Vantix Co., to make pumps."
    records = {record.id: record for record in spacy.load(tmp_path / "model")(text)._.records}
    parent = next(r for r in records.values() if "Zyrbek" in str(r.slots.get("name")))
    relationship = records[parent.values("relationships")[0].value]
    assert parent.id in [value.value for value in relationship.values("parents")]


def test_a_base_keeps_its_own_entity_labels_and_they_are_used(train, tmp_path):
    # Only the user's own label tells the words to report from the others.
    words = [a + b for a in ("bar", "dol", "fen", "gur", "kas", "lim") for b in "aeiouy"]
    base = spacy.load("en_core_web_sm")
    ruler = base.add_pipe("entity_ruler", config={"overwrite_ents": True})
    ruler.add_patterns([{"label": "PART", "pattern": w} for w in [*words[::2], "zyx"]])
    base.to_disk(tmp_path / "base")
    schema = write(tmp_path / "s.yml", ["records: {part: {key: name, slots: {name: text}}}"])
    part = [[{"id": "p", "type": "part", "slots": {"name": word}}] for word in words]
    keys = [
        {"id": word, "text": f"We saw the {word} today.", "records": [] if n % 2 else part[n]}
        for n, word in enumerate(words)
    ]
    assert train(keys, schema=schema, base=tmp_path / "base").code == 0
    yes, no = lines_of(tmp_path / "model", ["We saw the zyx today.", "We saw the zyq today."])
    assert [record["slots"]["name"]["value"] for record in yes["records"]] == ["zyx"]
    assert no["records"] == []


def test_values_need_not_be_noun_phrases_and_cues_are_learned(train, tmp_path):
    kind = "kind: {values: [good, bad], must_match: true, required: true}"
    schema = write(
        tmp_path / "s.yml", [f"records: {{news: {{key: kind, slots: {{{kind}, step: text}}}}}}"]
    )
    keys = [
        {
            "id": f"{name} {verb} {mood}",
            "text": f"{mood}, {name} has agreed to {verb} the mill.",
            "records": [
                {"id": "n", "type": "news", "slots": {"kind": kind, "step": f"agreed to {verb}"}}
            ],
        }
        for name in ("Anna", "Boris", "Clara", "David")
        for verb in ("buy", "sell", "rent", "paint")
        for mood, kind in (("Happily", "good"), ("Sadly", "bad"))
    ]
    assert train(keys, schema=schema).code == 0
    [line] = lines_of(tmp_path / "model", ["Sadly, Elena has agreed to close the mill."])
    [record] = line["records"]
    assert {slot: v["value"] for slot, v in record["slots"].items()} == {
        "kind": "bad",
        "step": "agreed to close",
    }


def test_header_lines_are_cues(train, tmp_path):
    slots = "{speaker: text, host: text}"
    schema = write(tmp_path / "s.yml", [f"records: {{talk: {{key: speaker, slots: {slots}}}}}"])

    def notice(speaker, host, order):
        fields = [f"Who: {speaker}", f"Host: {host}", "Place: Room 5"]
        return "\n".join(fields[order % 3 :] + fields[: order % 3]) + "\n\nAll are welcome."

    names = [
        f"{a} {b}" for a in ("Anna", "Boris", "Clara", "David") for b in ("Lind", "Moss", "Roe")
    ]
    keys = [
        {
            "text": notice(speaker, host, order),
            "records": [{"id": "t", "type": "talk", "slots": {"speaker": speaker, "host": host}}],
        }
        for order, (speaker, host) in enumerate(zip(names, names[5:] + names[:5], strict=True))
    ]
    assert train(keys, schema=schema).code == 0
    [line] = lines_of(tmp_path / "model", [notice("Elena Park", "Frank Hale", 1)])
    [record] = line["records"]
    assert [v["value"] for v in record["slots"].values()] == ["Elena Park", "Frank Hale"]


def test_a_value_can_be_known_by_its_line_alone(train, tmp_path):
    schema = write(tmp_path / "s.yml", ["records: {My Talk: {slots: {Guest Name: text}}}"])
    names = [
        f"{a} {b}" for a in ("Anna", "Boris", "Clara", "David") for b in ("Lind", "Moss", "Roe")
    ]

    def notice(guest, others, place):
        lines = [*others[:place], f"      {guest}", *others[place:]]
        return "\n".join(["Thanks to all of these", *lines, "", "All are welcome."])

    keys = [
        {
            "text": notice(guest, (names * 2)[n + 3 : n + 6], n % 4),
            "records": [{"slots": {"Guest Name": guest}}],
        }
        for n, guest in enumerate(names)
    ]
    result = train(keys, schema=schema)
    assert result.code == 0 and "never say yes" not in result.out
    texts = [notice("Elena Park", ["Frank Hale", "Greta Voss", "Hugo Dean"], n) for n in range(4)]
    for line in lines_of(tmp_path / "model", texts):
        assert [r["slots"]["Guest Name"]["value"] for r in line["records"]] == ["Elena Park"]


def test_repeated_values_need_no_offsets(train, tmp_path):
    schema = write(tmp_path / "s.yml", ["records: {step: {slots: {verb: text, what: text}}}"])
    pairs = list(product(["Stir", "Heat", "Rinse"], ["flask", "sample", "tube", "pellet"]))

    def recipe(seed):
        steps = Random(seed).sample(pairs, 7)
        # The order of the key must not be what tells which occurrence is meant.
        records = [{"slots": {"verb": verb, "what": what}} for verb, what in sorted(steps)]
        return {"text": " ".join(f"{v} the {w} for a while." for v, w in steps), "records": records}

    assert train(map(recipe, range(15)), schema=schema).code == 0
    unseen = recipe(99)
    [line] = lines_of(tmp_path / "model", [unseen["text"]])
    found = [(r["slots"]["verb"]["value"], r["slots"]["what"]["value"]) for r in line["records"]]
    assert sorted(found) == [tuple(record["slots"].values()) for record in unseen["records"]]


def test_one_document_trains_and_the_summary_says_what_fell_short(train, tmp_path):
    company = [
        {"id": f"c{n}", "type": "company", "slots": {"name": v}}
        for n, v in enumerate(["Quolm", "Absent Inc."])
    ]
    result = train([{"id": "d1", "text": "Quolm sold a stepper.", "records": company}])
    assert result.code == 0
    assert "Out of fold: precision" in result.out
    assert "d1: company.name 'Absent Inc.'" in result.out
    assert "have no examples" in result.out
    assert "filter device.size" in (tmp_path / "model" / "training.txt").read_text()
    assert lines_of(tmp_path / "model", [""])[0]["records"] == []


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([{"text": "Nothing here.", "records": []}], (), "No training text has a record"),
        ([{"text": "Quolm.", "records": [{"id": "c", "type": "firm"}]}], (), "train.jsonl, line 1"),
        (STORIES[:2], ("--config", "nowhere.cfg"), "no such config"),
        (STORIES[:2], ("--base", "en_core_web_xl"), "spacy download en_core_web_xl"),
    ],
)
def test_bad_input_is_refused_with_one_message(train, tmp_path, lines, options, message):
    result = train(lines, *options)
    assert (result.code, message in result.err) == (1, True)
    assert not (tmp_path / "model").exists()


def test_a_folder_with_the_users_work_is_never_replaced_unasked(train, tmp_path):
    (tmp_path / "notes").mkdir()
    write(tmp_path / "notes" / "a.txt", ["mine"])
    assert "not a pipeline" in train(STORIES[:2], "--overwrite", output="notes").err

    assert [train(STORIES[:2]).code, train(STORIES[:3], "--overwrite").code] == [0, 0]
    dictionary = tmp_path / "model" / "wrapup_concepts" / "dictionary.jsonl"
    edited = write(dictionary, [{"slot": "company.name", "entity": "ORG"}]).read_bytes()
    assert "--overwrite" in train(STORIES[:2]).err
    with mock.patch(
        "spacy_wrapup.components.stateful.Stateful.to_disk",
        side_effect=OSError(28, "No space left"),
    ):
        assert "No space left" in train(STORIES[:2], "--overwrite").err
    assert dictionary.read_bytes() == edited
    assert train(STORIES[:2], "--overwrite").code == 0
    assert dictionary.read_bytes() != edited


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("wrapup_discourse/stages.json", '{"thre', "wrapup_discourse.*damaged"),
        ("wrapup_concepts/scorers.msgpack", "", "wrapup_concepts.*damaged"),
        ("wrapup_concepts/manifest.json", '{"format": 99}', "Upgrade spacy-wrapup"),
    ],
)
def test_a_damaged_or_newer_pipeline_is_refused(demo_model, tmp_path, file, content, message):
    model = shutil.copytree(demo_model, tmp_path / "model")
    (model / file).write_text(content)
    with pytest.raises(WrapupError, match=message):
        spacy.load(model)


def test_pipe_keeps_the_text_when_clauses_are_disabled(demo):
    text = "NORVIK SOLD\nTHE MILL."
    ours = [name for name in demo.pipe_names if name.startswith("wrapup_")]
    assert [doc.text for doc in demo.pipe([text], disable=ours[1:])] == [text]
