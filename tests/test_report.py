"""The report, in a real browser."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from browsing import chromium, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import documents, schemas

from spacy_wrapup import WrapupError, render
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.report.page import Report
from spacy_wrapup.scoring.scores import score_documents

DEMO = Path(__file__).parent.parent / "assets" / "microelectronics"
SCHEMA = Schema.from_dict(
    {
        "records": {
            "company": {"slots": {"name": "text", "parent": {"to": "company"}}},
            "deal": {"slots": {"target": "text", "buyer": {"to": "company"}}},
        }
    }
)
TEXT = "🙂𝒳 Norvik bought the mill from Halden."


def words(value, confidence, text=TEXT):
    start = text.index(value)
    return Value(value, start=start, end=start + len(value), confidence=confidence)


# Right: Norvik, mill, the link and Rome. Spurious: bought. Missed: Halden and Oslo.
OURS = [
    Document(
        "mill",
        TEXT,
        [
            Record("c1", "company", {"name": words("Norvik", 0.9)}),
            Record("c2", "company", {"name": words("bought", 0.4)}),
            Record("d1", "deal", {"target": words("mill", 0.8), "buyer": Value("c1")}),
        ],
    ),
    Document("rome", "Rome", [Record("c1", "company", {"name": words("Rome", 0.2, "Rome")})]),
    Document("unkeyed", "Quiet day.", []),
]
GOLD = [
    Document(
        "mill",
        TEXT,
        [
            Record("n", "company", {"name": Value("Norvik")}),
            Record("h", "company", {"name": Value("Halden")}),
            Record("d", "deal", {"target": Value("the mill"), "buyer": Value("n")}),
        ],
    ),
    Document("rome", "Rome", [Record("r", "company", {"name": Value("Rome")})]),
    Document("unanswered", "In Oslo.", [Record("o", "company", {"name": Value("Oslo")})]),
]


@pytest.fixture(scope="module")
def tab():
    with chromium() as context:
        yield context.new_page()


@pytest.fixture(scope="module")
def show(tab, tmp_path_factory):
    """Opens some HTML. A script error, a broken policy or a request for anything else fails."""
    path, faults = tmp_path_factory.mktemp("pages") / "page.html", []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on(
        "request",
        lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url),
    )

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        assert not faults
        return tab

    yield open_page
    assert not faults


@pytest.fixture
def scored(show):
    return show(Report(SCHEMA).page(OURS, GOLD).html)


def listed(page):
    return texts(page, "#list b")


def test_words_are_marked_after_astral_characters(scored):
    assert texts(scored, ".prose") == [TEXT]
    assert texts(scored, ".prose mark") == ["Norvik", "bought", "mill", "Halden"]
    scored.click(".value:has-text('mill')")
    assert texts(scored, ".prose .chosen") == texts(scored, "#why mark") == ["mill"]


def test_values_are_right_spurious_or_missed(scored):
    assert texts(scored, ".value.right .words") == ["Norvik", "mill", "→ Norvik"]
    assert texts(scored, ".value.spurious .words") == ["bought"]
    assert texts(scored, ".value.missed .words") == ["Halden"]
    scored.click(".prose mark.missed")
    assert "Missed: value not found" in scored.inner_text("#why")


def test_denied_and_doubtful_values_are_marked_and_evidence_is_highlighted(show):
    slots = {"who": {"many": True}, "cause": {"values": {"collapse": ["fell"]}}}
    schema = Schema.from_dict({"records": {"accident": {"slots": slots}}})
    text = "🙂 The trench gave way. Ann never fell, Bo may have, and Cy did."
    who = [
        replace(words("Ann", 0.9, text), negated=True),
        replace(words("Bo", 0.9, text), hypothetical=True),
        words("Cy", 0.9, text),
    ]
    record = Record("a", "accident", {"who": who, "cause": Value("collapse", evidence=((6, 21),))})
    page = show(Report(schema).page([Document("d", text, [record])]).html)
    assert texts(page, ".value .words") == ["Ann negated", "Bo hypothetical", "Cy", "collapse"]
    assert texts(page, ".prose mark") == ["trench gave way", "Ann", "Bo", "Cy"]
    assert texts(page, "mark.negated") + texts(page, "mark.hypothetical") == ["Ann", "Bo"]
    page.click(".value:has-text('collapse')")
    assert texts(page, ".prose .chosen") == texts(page, "#why mark") == ["trench gave way"]
    page.click("mark.negated")
    assert texts(page, ".subject") == ["Ann negated"]


def test_scores_and_their_plot(scored):
    scored.click("#show-figures")
    assert texts(scored, ".tile strong") == ["80.0", "66.7", "72.7"]
    assert texts(scored, "tr:has-text('company.name') td") == ["66.7", "50.0", "57.1", *"212"]
    assert "0.20 up: precision 80.0, recall 66.7" in scored.inner_text("output")
    scored.press("[type=range]", "ArrowRight")
    scored.press("[type=range]", "ArrowRight")
    assert "0.80 up: precision 100.0, recall 50.0" in scored.inner_text("output")
    assert texts(scored, "tr:has-text('value not found') td") == ["0", "1"]
    scored.click("button:text-is('deal.buyer')")
    assert listed(scored) == ["mill"]


@pytest.mark.parametrize(
    ("field", "choice", "expected"),
    [
        ("search", "ROME", ["rome"]),
        ("search", "no such words", []),
        ("type", "deal", ["mill"]),
        ("type", "company.name", ["mill", "rome", "unanswered"]),
        ("least", "0.5", ["mill"]),
        ("most", "0.3", ["rome"]),
        ("error", "any", ["mill", "unanswered"]),
        ("error", "spurious", ["mill"]),
        ("error", "none", ["rome"]),
        ("error", "MISSED_DOCUMENT", ["unanswered"]),
        ("order", "doubt", ["rome", "mill", "unkeyed", "unanswered"]),
        ("order", "errors", ["mill", "unanswered", "rome", "unkeyed"]),
    ],
)
def test_filters(scored, field, choice, expected):
    act = scored.fill if field in ("search", "least", "most") else scored.select_option
    act(f"[name={field}]", choice)
    assert listed(scored) == expected
    scored.click("[type=reset]")
    assert listed(scored) == ["mill", "rome", "unkeyed", "unanswered"]


def test_everything_works_by_keyboard(scored):
    def after(*keys):
        for key in keys:
            scored.keyboard.press(key)
        return texts(scored, "#text h2") + texts(scored, ".subject")

    assert after("j") == ["rome"]
    assert after("k", "n", "n") == ["mill", "bought"]
    assert after("Tab") == ["mill", "mill"]
    assert after("Escape") == ["mill"]
    assert after("p") == ["mill", "Halden"]
    assert after("/", "u", "n", "Escape", "ArrowDown") == ["unanswered"]
    assert after("Home") == ["unkeyed"]


def test_a_document_and_its_filters_have_an_address(scored):
    def shown():
        return texts(scored, "#text h2") + texts(scored, "[aria-selected=true] b") + listed(scored)

    scored.select_option("[name=type]", "company.name")
    scored.keyboard.press("Escape")
    scored.click("#list b:text-is('rome')")
    scored.keyboard.press("j")
    scored.reload()
    assert shown() == ["unanswered", "unanswered", "mill", "rome", "unanswered"]
    scored.click("#show-figures")
    scored.click("button:text-is('deal.buyer')")
    assert shown() == ["mill"] * 3
    scored.go_back()
    assert scored.is_visible("#figures-view")
    scored.go_back()
    scored.go_back()
    assert shown() == ["rome", "rome", "mill", "rome", "unanswered"]
    scored.goto(scored.url.replace("doc=rome", "doc=paris"))
    assert "no document “paris”" in scored.inner_text("#notice")


def test_one_value_must_pass_the_search_and_the_confidence_that_is_shown(show):
    def document(id, text, **confidences):
        names = [words(name, confidence, text) for name, confidence in confidences.items()]
        return Document(id, text, [Record(v.value, "company", {"name": v}) for v in names])

    both = [
        document("sure", "Norvik and Halden", Norvik=0.9, Halden=0.3),
        document("unsure", "Nørvik of “Côte  d’Or”", Nørvik=0.5049),
    ]
    page = show(Report(SCHEMA).page(both).html)
    page.fill("[name=search]", '"cote d\'or"')
    assert listed(page) == ["unsure"]
    page.fill("[name=search]", "norvik")
    page.fill("[name=most]", "0.5")
    assert listed(page) + texts(page, ".number") == ["unsure", "0.50"]
    assert page.inner_text("#count") == "1 value in 1 of 2 documents"
    page.check("[name=anywhere]")
    assert page.inner_text("#count") == "2 values in 2 of 2 documents"


def test_a_class_member_with_no_evidence_is_marked_only_where_it_is_meant(show):
    types = {
        "maker": {"slots": {"name": "text"}},
        "tool": {"slots": {"kind": {"values": {"laser": ["laser"]}}, "name": "text"}},
    }
    text = "Laser Works sells the Ray laser. It dropped its old LASER, the Beam."
    records = [
        Record("m", "maker", {"name": words("Laser Works", 0.9, text)}),
        Record("a", "tool", {"kind": Value("laser"), "name": words("Ray", 0.9, text)}),
        Record("b", "tool", {"kind": Value("laser"), "name": words("Beam", 0.9, text)}),
        Record("c", "tool", {"kind": Value("laser")}),
    ]
    page = show(
        Report(Schema.from_dict({"records": types})).page([Document("d", text, records)]).html
    )
    for number, expected in enumerate([["laser"], ["LASER"], []]):
        page.locator(".value:has-text('kind')").nth(number).click()
        assert texts(page, ".prose .chosen") == expected


def test_each_link_between_two_records_is_an_edge_of_its_own(show):
    roles = {role: {"to": "company"} for role in ("buyer", "seller", "broker")}
    types = {"company": {"slots": {"name": "text"}}, "deal": {"slots": roles}}
    records = [Record(id, "company", {"name": Value("Rome")}) for id in ("c1", "c2")]
    links = {"buyer": "c1", "seller": "c1", "broker": "c2"}
    records.append(Record("d", "deal", {role: Value(id) for role, id in links.items()}))
    page = show(
        Report(Schema.from_dict({"records": types})).page([Document("d", "Rome", records)]).html
    )
    assert texts(page, ".words:has(.arrow)") == ["→ Rome c1", "→ Rome c1", "→ Rome c2"]
    for role, id in links.items():
        page.click(f".edge text:text-is('{role}')")
        assert texts(page, "#why h2") + texts(page, "#why .id") == [f"deal.{role}", "d", id]
        assert texts(page, ".edge.chosen text") == [role]


def test_a_narrow_window_shows_the_document_and_focus_is_never_lost(scored):
    scored.set_viewport_size({"width": 400, "height": 700})
    try:
        for key in ("n", "j", "k", "p", "Escape", "/", "Escape", "Escape", "v", "v", "n"):
            scored.keyboard.press(key)
            assert scored.evaluate("document.activeElement !== document.body"), key
            assert scored.evaluate("document.activeElement.checkVisibility()"), key
        for part in (".prose", ".value", ".subject"):
            box = scored.locator(part).first.bounding_box()
            assert box["y"] + box["height"] < 700 and box["x"] + box["width"] <= 400
    finally:
        scored.set_viewport_size({"width": 1280, "height": 800})


def test_light_and_dark(scored):
    def brightness():
        colour = scored.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert brightness() > 200
    scored.emulate_media(color_scheme="dark")
    assert brightness() < 50
    scored.click("#theme")
    assert brightness() > 200
    scored.emulate_media(color_scheme="light")


def test_the_graph_draws_cycles_and_leads_to_its_links(show):
    parents = {"a": "b", "b": "a", "c": "c"}
    records = [
        Record(id, "company", {"name": Value(id), "parent": Value(parent)})
        for id, parent in parents.items()
    ]
    page = show(Report(SCHEMA).page([Document("d", "a b c", records)]).html)
    assert texts(page, ".node title") == ["a: a", "b: b", "c: c"]
    assert texts(page, ".edge text") == ["parent"] * 3
    page.locator(".edge text").last.click()
    assert texts(page, ".subject") == ["c c → c c"]


def test_no_string_can_run_as_markup(show):
    tag = "</script></title><!--<script><img src=x onerror=alert(1)>\"'&amp;{{ 7*7 }}"
    slots = {"constructor": "text", tag: {"to": tag}}
    schema = Schema.from_dict({"records": {tag: {"slots": slots}}})
    ours = Record(tag, tag, {"constructor": words(tag, 0.5, tag), tag: Value(tag, confidence=0.5)})
    document = Document(tag, tag, [ours], date=tag)
    page = show(Report(schema, title=tag).page([document], [document]).html)
    for _ in slots:
        page.keyboard.press("n")
    assert page.title() == tag
    for selector in ("h1", "#list b", ".prose mark", ".value:last-child .slot", "#why mark"):
        assert texts(page, selector) == [tag]
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_many_documents_and_records_are_drawn_only_as_needed(show):
    chain = [
        Record(f"c{n}", "company", {"name": Value("Rome"), "parent": Value(f"c{(n + 1) % 500}")})
        for n in range(500)
    ]
    many = [Document(f"d{n}", TEXT, OURS[0].records) for n in range(1, 2_000)]
    page = show(Report(SCHEMA).page([Document("chain", "Rome", chain), *many]).html)
    assert page.inner_text("#count") == "2,000 of 2,000 documents"
    assert page.locator("*").count() < 3_000
    page.keyboard.press("p")
    assert texts(page, ".node.chosen title") == ["c499: Rome"]
    assert page.locator(".value[aria-pressed=true]").bounding_box()["y"] < 800
    page.press("#list", "End")
    assert texts(page, "#text h2") == ["d1999"]


def test_a_page_that_is_full_says_so_and_still_scores_everything(show):
    notes = []
    page = show(Report(SCHEMA, megabytes=0.0001, notify=notes.append).page(OURS, GOLD).html)
    assert listed(page) == ["mill"]
    assert "the first 1 of 4 documents" in notes[-1]
    assert texts(page, "#notes li") == notes
    assert "F1 72.7" in page.inner_text("#totals")


@settings(max_examples=10)
@given(st.data())
def test_any_documents_show_what_the_scorer_counts(show, data):
    schema = data.draw(schemas())
    [ours, *_], [gold, *_] = (data.draw(documents(schema, gold=True)) for _ in range(2))
    gold.id = ours.id
    counts = score_documents(schema, [ours], [gold]).overall
    page = show(Report(schema).page([ours], [gold]).html)
    shown = [page.locator(f".value.{each}").count() for each in ("right", "spurious", "missed")]
    assert shown == [counts.correct, counts.predicted - counts.correct, counts.gold - counts.found]
    assert "".join(texts(page, ".prose")) == (ours.text or gold.text)
    page.evaluate("document.querySelectorAll('.value').forEach((button) => button.click())")
    assert page.locator(".subject").count() == (sum(shown) > 0)


@pytest.fixture(scope="module")
def nlp(demo_model):
    return load_pipeline(demo_model)


def test_the_command_gives_reasons_for_what_is_there_and_what_is_not(
    wrapup, demo_model, show, tmp_path
):
    text = "Larkfield Optics has introduced the Summit stepper. The weather was pleasant."
    gold, records, output = (tmp_path / name for name in ("g.jsonl", "r.jsonl", "r.html"))
    key = [{"id": "k", "type": "device", "slots": {"size": "weather"}}]
    gold.write_text(json.dumps({"id": "d", "text": text, "records": key}))
    assert wrapup("extract", demo_model, gold, "-o", records).code == 0
    # As a person might leave it: renumbered, and with one value corrected.
    corrected = records.read_text().replace("company-1", "maker")
    records.write_text(corrected.replace('"Summit"', '"pleasant"'))
    assert wrapup("report", records, "--model", demo_model, "--gold", gold, "-o", output).code == 0

    page = show(output.read_text(encoding="utf-8"))
    for value, reason in [
        ("Larkfield", "subj-active-introduce"),
        ("weather", "that a candidate needs"),
        ("pleasant", "does not give this value"),
    ]:
        page.click(f".value:has-text('{value}')")
        assert reason in page.text_content("#why")


def test_only_so_many_documents_get_reasons(nlp):
    schema, notes = nlp.get_pipe("wrapup_discourse").schema, []
    record = Record("c", "company", {"name": Value("Larkfield Optics")})
    both = [Document(id, "Larkfield Optics introduced a stepper.", [record]) for id in "ab"]
    html = Report(schema, nlp=nlp, explained=1, notify=notes.append).page(both).html
    assert html.count("Could 'Larkfield Optics' fill company.name?") == 1
    assert "the first 1 documents" in notes[0]
    with pytest.raises(WrapupError, match="not the one that the model has"):
        Report(SCHEMA, nlp=nlp).page(both)


@pytest.mark.parametrize("with_reasons", [False, True])
def test_a_doc_shows_itself_in_a_notebook(nlp, show, with_reasons):
    doc = nlp('Larkfield Optics has introduced the Summit stepper. "></iframe><b>')
    cell = render(doc, nlp if with_reasons else None)._repr_html_()
    page = show(f'<meta charset="utf-8">{cell}')
    frame = page.frame_locator("iframe")
    assert texts(frame, ".prose") == [doc.text]
    assert "manufacturer" in texts(frame, ".edge text")
    frame.locator(".value").first.click()
    assert ("subj-active-introduce" in frame.locator("#why").text_content()) == with_reasons
    assert page.locator("b").count() == 0


def test_a_doc_made_with_another_threshold_keeps_its_records(nlp):
    doc = nlp("Larkfield Optics has introduced the Summit stepper.")
    before = doc._.records
    assert '"foreign":true' in render(doc, nlp, threshold=1).html
    assert doc._.records == before


def test_a_doc_with_no_records_is_refused(sm):
    with pytest.raises(WrapupError, match="wrapup_discourse"):
        render(sm("Hello."))


def test_the_command_replaces_a_file_only_when_asked(wrapup, tmp_path):
    output, empty = tmp_path / "report.html", tmp_path / "empty.jsonl"
    command = ("report", DEMO / "unseen.jsonl", "--schema", DEMO / "schema.yml", "--output")
    output.write_text("<p>Mine")
    assert "--overwrite" in wrapup(*command, output).err
    assert output.read_text() == "<p>Mine"
    assert wrapup(*command, output, "--overwrite").code == 0
    assert wrapup(*command, output).code == 1
    assert "--schema" in wrapup(*command[:2], "--output", output, "--overwrite").err
    empty.touch()
    assert "no documents" in wrapup("report", empty, *command[2:], output, "--overwrite").err
    assert "unseen-020" in output.read_text(encoding="utf-8")


def test_a_page_replaces_a_file_only_when_asked(tmp_path):
    page, path = Report(SCHEMA).page(OURS), tmp_path / "page.html"
    page.save(path)
    with pytest.raises(WrapupError, match="overwrite=True"):
        page.save(path)
    page.save(path, overwrite=True)
