"""Each stage changes the result: the same text is run with the stage and without it."""

import copy
import re
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import DEMO, facts

from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.learners.untrained import Untrained

PAPER = Path(__file__).parents[2] / "shared" / "papers" / "wrap-up-1994.txt"
ORDER = "Zyrbek Corp. has ordered a Vantix stepper from Quolm Inc."


def with_stages(nlp, stages):
    builder = copy.copy(nlp.get_pipe("wrapup_discourse"))
    builder.analyser = replace(builder.analyser, stages=stages)
    return builder


def stages_of(nlp):
    return nlp.get_pipe("wrapup_discourse").analyser.stages


def without(nlp, text, *names):
    builder = with_stages(nlp, [stage for stage in stages_of(nlp) if stage.name not in names])
    return facts(builder(nlp(text))._.records)


def test_filtering_drops_a_keyword_that_is_not_to_be_reported(demo):
    doc, learned = (
        demo("Prices of DRAM fell again in the third quarter, analysts said."),
        stages_of(demo)[0],
    )
    assert with_stages(demo, [learned])(doc, threshold=0.5)._.records == []
    untrained = with_stages(demo, [replace(learned, model=Untrained())])
    assert facts(untrained(doc, threshold=0.5)._.records) == {"device(DRAM)"}


def test_merging_joins_a_name_to_its_kind(demo):
    assert "equipment(stepper, Vantix)" in facts(demo(ORDER)._.records)
    assert "equipment(stepper, Vantix)" not in without(demo, ORDER, "merge", "attach")


def test_linking_adds_pointers(demo):
    pointer = "equipment(stepper, Vantix).manufacturer = company(Quolm Inc.)"
    assert pointer in facts(demo(ORDER)._.records)
    assert pointer not in without(demo, ORDER, "link")


def test_splitting_gives_each_machine_its_own_process(demo):
    text = "Zyrbek uses the Vantix stepper and the Korrel stepper for its I-line lithography."
    pointers = {
        f"lithography(I-line).equipment = equipment(stepper, {name})"
        for name in ("Vantix", "Korrel")
    }
    assert pointers <= facts(demo(text)._.records)
    assert not pointers <= without(demo, text, "split")


def test_inferring_adds_a_parent_and_links_it(demo):
    inferred = {
        "lithography(unknown).equipment = equipment(stepper, Vantix)",
        "capability(lithography(unknown)).purchaser = company(Zyrbek Corp.)",
    }
    records = demo(ORDER)._.records
    assert inferred <= facts(records)
    assert {record.type for record in records if record.inferred} == {"lithography", "capability"}
    assert not inferred & without(demo, ORDER, "infer")


def test_defaults_fill_a_closed_slot_from_context(demo):
    status = "equipment(stepper, Vantix).status = "
    assert status + "in-use" in facts(demo(ORDER)._.records)
    unveiling = "Quolm Inc. is developing the Vantix stepper."
    assert status + "in-development" in facts(demo(unveiling)._.records)
    assert status + "in-use" not in without(demo, ORDER, "default")


def test_a_lower_threshold_reports_more(demo):
    texts = [document.text for document in read_documents(DEMO / "unseen.jsonl")]

    def count(threshold):
        docs = demo.pipe(texts, component_cfg={"wrapup_discourse": {"threshold": threshold}})
        return sum(len(list(record.items())) for doc in docs for record in doc._.records)

    assert count(0.02) > count(None) > count(0.95)


def test_explanations_cover_what_is_reported_and_what_is_not(demo):
    doc = demo(ORDER)
    told = demo.get_pipe("wrapup_discourse").explain(doc)
    assert {(e.record, e.label, e.index) for e in told if e.reported} == {
        (record.id, f"{record.type}.{slot}", index)
        for record in doc._.records
        for slot, index, _ in record.items()
    }
    wrong = next(e for e in told if e.label == "equipment.manufacturer" and "Zyrbek" in e.value)
    assert not wrong.reported
    assert any(not step.accepted and step.reasons for step in wrong.steps)


def one_machine_two_processes(maker, helper, machine):
    """The records of Figure 1B in Soderland and Lehnert (1994)."""
    stepper = f"equipment(stepper, {machine})"
    expected = {f"company({maker})", f"company({helper})", stepper}
    expected |= {f"{stepper}.manufacturer = company({maker})", f"{stepper}.status = in-development"}
    for process in ("lithography(UV)", "lithography(I-line)"):
        capability = f"capability({process})"
        expected |= {process, capability, f"{process}.equipment = {stepper}"}
        expected |= {f"{capability}.developer = company({name})" for name in (maker, helper)}
        expected.add(f"{capability}.manufacturer = company({maker})")
    return expected


def test_one_machine_for_two_processes_gives_two_capabilities(demo):
    text = (
        "With help from Zyrbek, Quolm has developed the Vantix stepper. "
        "It comes in I-line and UV versions."
    )
    found, right = (
        facts(demo(text)._.records),
        one_machine_two_processes("Quolm", "Zyrbek", "Vantix"),
    )
    assert (
        {fact for fact in right if fact.startswith(("capability", "lithography"))} <= found <= right
    )


@pytest.mark.skipif(not PAPER.is_file(), reason="the paper's sentences are not ours to ship")
def test_the_papers_example_comes_out_as_its_figure(demo):
    text = re.search(r"GCA unveiled.*?gurations\.", PAPER.read_text(encoding="utf-8"))[0]
    assert facts(demo(text)._.records) == one_machine_two_processes("GCA", "Sematech", "XLS")


@pytest.mark.parametrize("reshape", [str.upper, lambda text: text.replace(" ", "\r\n  ", 5)])
def test_case_and_wraps_change_only_the_spelling_of_values(demo, reshape):
    def plain(text):
        return {" ".join(fact.lower().split()) for fact in facts(demo(text)._.records)}

    assert plain(reshape(ORDER)) == plain(ORDER)
