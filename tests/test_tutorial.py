"""Follows docs/tutorial.md, running the page's own commands."""

import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import spacy

ROOT = Path(__file__).parent.parent
DEMO = Path("assets", "microelectronics")


def change_schema(diff):
    old, new = (line[1:] for line in diff.splitlines())
    draft = Path("schema.yml").read_text()
    assert old in draft
    Path("schema.yml").write_text(draft.replace(old, new))


def review(count):
    book = openpyxl.load_workbook("records.xlsx")
    for _, reviewed, *_ in book["_documents"].iter_rows(min_row=2, max_row=count + 1):
        reviewed.value = "yes"
    book.save("records.xlsx")


def test_tutorial(wrapup, tmp_path, monkeypatch):
    shutil.copytree(ROOT / DEMO, tmp_path / DEMO)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    results = {}
    for kind, block in re.findall(r"^(?:```|## (?=Correct))(\w+)\n([^`]*)", page, re.MULTILINE):
        if kind == "diff":
            change_schema(block)
        elif kind == "Correct":
            review(5)
        for program, *words in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            if program == "mkdir":
                Path(words[-1]).mkdir(parents=True)
            elif program == "cd":
                monkeypatch.chdir(words[0])
            else:
                assert program == "wrapup"
                result = results[words[0]] = wrapup(*words)
                assert result.code == 0, result.err

    assert "Best reachable recall: 100.0%" in results["check"].out
    assert float(re.search(r"overall(?: +([\d.]+)){3}", results["score"].out)[1]) > 60
    assert "skipped 15 of 170 documents, as they are not reviewed" in results["train"].err
    assert "unseen-001" in Path("report.html").read_text(encoding="utf-8")
    doc = spacy.load("model")("Norvik Corp. has shipped its QX stepper to Halden Semiconductor.")
    assert {"company", "equipment"} <= {record.type for record in doc._.records}
