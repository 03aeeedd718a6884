"""Whole tasks on the review page, in a real browser, against a real server."""

import csv
import json

import pytest
import spacy
from browsing import Server, chromium, expect, read_lines, texts, write_lines
from tiny import NAMES

from spacy_wrapup.formats.reading import read_keys
from spacy_wrapup.formats.schema import read_schema

SCHEMA = """
records:
  company:
    slots: {name: name, offices: {many: true}}
  deal:
    slots:
      target: text
      signed: date
      stage: {values: [rumoured, agreed, closed]}
      buyer: {to: company}
"""
MILL = (
    "🙂𝒳 Norvik Corp. of Oslo and Tromsø bought the old paper mill on the 6th day of January, "
    "2012. Halden Timber sold it. Halden keeps “Bjørn’s Wharf”."
)
MARKUP = "</script><img src=x onerror=alert(1)> =SUM(1)"
FILLER = "Nothing of note happens in this line of the agreement.\n" * 60
LONG = f"{FILLER}{FILLER}Quolm buys the quarry.\n{FILLER}"
DOCUMENTS = [
    {"id": "mill", "text": MILL},
    {"id": MARKUP, "text": MARKUP},
    {"id": "long", "text": LONG, "pages": [0, len(FILLER), 2 * len(FILLER)]},
    {"id": "quiet", "text": "A quiet day."},
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as context:
        yield context


@pytest.fixture
def tabs(browser):
    """Opens a server's page. A script error, a broken policy or a request to others fails."""
    faults = []

    def open_tab(server, place=""):
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Failed to load" in m.text or faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(server.address) or faults.append(r.url))
        page.goto(server.address + place)
        page.wait_for_selector(".prose")
        return page

    yield open_tab
    for page in browser.pages:
        page.close()
    assert not faults


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def enter(page, words, *keys):
    """In the picker that is open."""
    page.keyboard.type(words)
    press(page, *keys, "Enter")


def saved(page):
    expect(page, "#saved").to_have_text("Saved")


def at(page, id):
    expect(page, "#text h2 bdi").to_have_text(id)


def select_with_mouse(page, words):
    """From inside the first letter to inside the last, as a hand would."""
    start, end = page.evaluate(
        """(words) => {
          const walker = document.createTreeWalker(document.querySelector(".prose"), 4);
          while (!walker.nextNode().data.includes(words));
          const [node, range] = [walker.currentNode, new Range()];
          return [1, words.length - 1].map((n) => {
            range.setStart(node, node.data.indexOf(words) + n);
            range.collapse(true);
            const { x, y, height } = range.getBoundingClientRect();
            return [x, y + height / 2];
          });
        }""",
        words,
    )
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()
    page.wait_for_selector("#typed:focus")


def cells(line):
    """A document's records by their ids, with only what a table would show."""

    def cell(held):
        return list(map(cell, held)) if isinstance(held, list) else held.get("coded", held["value"])

    return {r["id"]: {s: cell(held) for s, held in r["slots"].items()} for r in line["records"]}


def in_sight(page, selector):
    return page.evaluate(
        """(selector) => {
          const node = document.querySelector(selector);
          const { left, top, height } = node.getClientRects()[0];
          return node.contains(document.elementFromPoint(left + 3, top + height / 2));
        }""",
        selector,
    )


def code_a_deal_by_keyboard(page):
    press(page, "r")
    enter(page, "deal")
    enter(
        page, "old", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft"
    )
    # The text's dates are on offer before there is any pipeline.
    expect(page, ".offers button >> nth=0").to_contain_text("6th day of January, 2012")
    press(page, "1", "p", "c")
    enter(page, "06 Jan 2012")
    press(page, "n", "Enter")
    enter(page, "agr")
    press(page, "Enter")
    enter(page, "new")
    press(page, "Enter")
    enter(page, "nor", "Shift+ArrowRight")
    press(page, "Enter")
    enter(page, "tromso")
    press(page, "+")
    enter(page, "Bergen")


def merge_split_and_delete(page):
    press(page, "r")
    enter(page, "company")
    enter(page, "halden t")
    press(page, "r")
    enter(page, "company")
    page.keyboard.type("Hald")
    assert texts(page, "#choices bdi")[:2] == ["Halden Timber", "Halden"]
    enter(page, "", "ArrowDown")
    page.click(".value:has-text('buyer')")
    press(page, "Enter")
    enter(page, "Halden")
    expect(page, ".value:has-text('buyer') .words").to_have_text("→ Halden")

    page.click(".card:has(h3:has-text('company-2')) .value >> nth=0")
    press(page, "m")
    enter(page, "Halden")
    expect(page, ".value:has-text('buyer') .words").to_have_text("→ Halden Timber")
    press(page, "Shift+X")
    expect(page, ".value.empty:has-text('buyer')").to_have_count(1)
    press(page, "u")
    page.click(".value:has-text('Bergen')")
    press(page, "d", "Enter")


def test_coding_from_a_schema_alone_and_losing_nothing(tabs, tmp_path):
    (schema := tmp_path / "schema.yml").write_text(SCHEMA)
    source, output = write_lines(tmp_path / "in.jsonl", DOCUMENTS), tmp_path / "out.jsonl"
    options = "--schema", schema, "--output", output, "--order", "file", "--every", 0
    with Server(source, *options) as server:
        page = tabs(server)
        code_a_deal_by_keyboard(page)
        merge_split_and_delete(page)
        saved(page)
        drawn = texts(page, ".value")
        page.reload()
        expect(page, ".value").to_have_text(drawn)
        assert not output.exists()

        press(page, "a")
        at(page, MARKUP)
        [line] = read_lines(output)
        assert cells(line) == {
            "deal-1": {
                "target": "old paper mill",
                "signed": "06 Jan 2012",
                "stage": "agreed",
                "buyer": "company-2",
            },
            "company-1": {"name": "Norvik Corp.", "offices": ["Tromsø"]},
            "company-2": {"name": "Halden Timber"},
            "company-3": {"offices": ["Bergen"]},
        }
        target = line["records"][0]["slots"]["target"]
        assert MILL[target["start"] : target["end"]] == "old paper mill"
        assert line["records"][2]["slots"]["name"]["alternatives"] == ["Halden"]

        assert texts(page, ".prose") == [MARKUP] and not page.locator("img").count()
        press(page, "s")
        at(page, "long")
        press(page, "/")
        page.keyboard.insert_text("quolm")
        expect(page, "#count").to_have_text("1 of 4 documents")
        page.wait_for_function("() => document.querySelector('#text').scrollTop > 0")
        select_with_mouse(page, "the quarry")
        enter(page, "target")
        expect(page, ".value:has-text('target') .words").to_have_text("the quarry p. 3")
        saved(page)
        select_with_mouse(page, "quarry")
        assert texts(page, "#picker-title") == ["“quarry” is the"]
        page.fill("[name=search]", '"bjorn\'s wharf"')
        expect(page, "#list b").to_have_text(["mill"])
        at(page, "mill")
        page.click("[type=reset]")
        page.click("#list b:text-is('long')")
        at(page, "long")
        assert not in_sight(page, ".prose mark")
        page.click(".value:has-text('quarry')")
        assert in_sight(page, ".prose mark")

        # A value that no file could hold is refused, and the document stays as it was.
        press(page, "n", "Enter")
        enter(page, "1,5")
        expect(page, "#notice").to_contain_text("'1,5' is not clear as a date")
        expect(page, ".value:not(.empty)").to_have_count(1)

        # A change that is made while the server is dead is saved once it is back.
        server.kill()
        page.click(".value:has-text('stage')")
        enter(page, "closed")
        expect(page, "#saved").to_have_text("Not saved")
        server.start()
        saved(page)
        other = tabs(server, "#doc=long")
        assert texts(other, ".value:not(.empty) .words") == ["the quarry p. 3", "closed"]
        assert texts(other, "#list .state") == ["confirmed", "skipped", "changed"]

        # Neither tab overwrites the other unasked.
        press(other, "x")
        saved(other)
        page.bring_to_front()
        page.click(".value:has-text('stage')")
        press(page, "1")
        expect(page, "#notice").to_contain_text("changed in another tab")
        assert texts(page, ".value:not(.empty) .words") == ["closed"]
        page.click("#notice button")
        saved(page)
        assert texts(page, ".value:not(.empty) .words") == ["the quarry p. 3", "rumoured"]
        other.bring_to_front()
        press(other, "j")
        at(other, "quiet")
        press(other, "u")
        expect(other, "#notice").to_contain_text("not undone")
        other.close()

        press(page, "a")
        at(page, "quiet")
        press(page, "u")
        at(page, "long")
        expect(page, "#totals").to_contain_text("1 of 4 confirmed")
        assert [line["id"] for line in read_lines(output)] == ["mill"]
        press(page, "a")
        at(page, "quiet")
        press(page, "0")
        expect(page, "#notice").to_contain_text("That was the last document.")
        page.go_back()
        at(page, "long")

        page.set_viewport_size({"width": 420, "height": 760})
        page.click(".value:has-text('quarry')")
        assert all(in_sight(page, part) for part in (".prose mark", ".value", "#accept"))

        press(page, "v")
        with page.expect_download() as download:
            page.click("a:text-is('CSV') >> nth=0")
        table = tmp_path / "table.csv"
        download.value.save_as(table)
    with table.open(encoding="utf-8-sig") as file:
        assert [row["signed"] for row in csv.DictReader(file) if row["signed"]] == ["06 Jan 2012"]
    for path in (output, table):
        [keys] = read_keys([path], read_schema(schema))
        assert [(key.id, len(key.records)) for key in keys] == [
            ("mill", 4),
            ("long", 1),
            ("quiet", 0),
        ]


def test_it_learns_meanwhile_and_says_how_well(tabs, tmp_path):
    (schema := tmp_path / "schema.yml").write_text(
        "records: {hiring: {per_document: true, slots: {hired: name}}}"
    )
    lines = [
        {"id": name, "text": f"The board hired {name} after it met {NAMES[n - 4]}."}
        for n, name in enumerate(NAMES)
    ]
    source, output = write_lines(tmp_path / "in.jsonl", lines), tmp_path / "out.jsonl"
    options = "--schema", schema, "--output", output, "--base", "en_core_web_sm"
    with Server(source, *options, "--order", "file", "--every", 6) as server:
        page = tabs(server)
        press(page, "t")
        expect(page, "#failure").to_contain_text("No training text has a record")

        page.click(f"#list b:text-is('{NAMES[-1]}')")
        at(page, NAMES[-1])
        page.click(".value")
        enter(page, "board")
        saved(page)
        page.click(f"#list b:text-is('{NAMES[0]}')")
        for name in NAMES[:6]:
            at(page, name)
            page.click(".value")
            enter(page, name)
            press(page, "a")
        # The open document had no draft, and gets the first that there is.
        expect(page, ".value .words").to_have_text(NAMES[6])
        expect(page, "#training").to_have_text("Trained on 6 · next training in 6")
        expect(page, "#failure").to_be_hidden()
        expect(page, ".sentences li >> nth=0").to_be_visible()

        for name in NAMES[6:9]:
            at(page, name)
            expect(page, ".value .words").to_have_text(name)
            press(page, "a")
        at(page, NAMES[9])
        expect(page, ".value .words").to_have_text(NAMES[9])
        press(page, "Enter")
        enter(page, "board")
        expect(page, "#why").to_contain_text("The pipeline does not give this value")
        press(page, "a")
        at(page, NAMES[10])
        press(page, "j")
        at(page, NAMES[11])
        assert texts(page, ".value .words") == ["board"]

        # Four had drafts, of which three were right.
        press(page, "v")
        expect(page, ".tile strong").to_have_text(["75.0", "75%", "4"])
        assert texts(page, "tr:has-text('hiring.hired') td") == ["", "75.0", "3", "1", "1"]
        assert "4 of these came in the order of your files" in page.inner_text(".effect")
    [record] = spacy.load(tmp_path / "out-model")("The board hired Eva Sand.")._.records
    assert record.slots["hired"].value == "Eva Sand"


def test_checking_a_finished_run(tabs, wrapup, demo_model, tmp_path):
    text = "Larkfield Optics has introduced the Summit stepper. Nanoforum helped to develop it."
    lines = [{"id": "sure", "text": "It rained."}, {"id": "doubtful", "text": text}]
    run, output = tmp_path / "run.jsonl", tmp_path / "out.jsonl"
    source = write_lines(tmp_path / "in.jsonl", lines)
    assert wrapup("extract", demo_model, source, "-o", run, "--no-first-pass").code == 0
    run.write_text(run.read_text().replace('"Summit"', '"Summit", "hypothetical": true'))
    with Server(
        run, "--model", demo_model, "--output", output, "--base", "en_core_web_sm"
    ) as server:
        page = tabs(server)
        assert texts(page, "#list b") == ["doubtful", "sure"]
        expect(page, ".subject").to_have_text("Larkfield Optics")
        expect(page, ".sentences").to_contain_text("introduced")
        assert not page.locator(".step").first.is_visible()
        page.click("summary")
        assert page.locator(".step").first.is_visible()

        page.click(".offers button:has-text('Nanoforum')")
        page.click(".value:has-text('Summit hypothetical')")
        press(page, "f", "a")
        at(page, "sure")
        [line] = read_lines(output)
        assert line["records"][0]["slots"]["name"] == {"value": "Nanoforum", "start": 52, "end": 61}
        assert not any(word in json.dumps(line) for word in ("confidence", "reviewed", "hypoth"))

        # One document must not take the place of all that the given pipeline had learned.
        press(page, "t", "v")
        expect(page, "#figures-view").to_contain_text("It does not draft yet")
        expect(page, "#training").to_contain_text("your pipeline")
