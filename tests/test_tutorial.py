"""Follows docs/tutorial.md, running the page's own commands."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import openpyxl

ROOT = Path(__file__).parent.parent
DEMO = Path("assets", "grant-letters")


def review(count):
    book = openpyxl.load_workbook("records.xlsx")
    column = [cell.value for cell in book.active[1]].index("_reviewed")
    for row in book.active.iter_rows(min_row=2, max_row=count + 1):
        row[column].value = "yes"
    book.save("records.xlsx")


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_tutorial(wrapup, tmp_path, monkeypatch):
    shutil.copytree(ROOT / DEMO, tmp_path / DEMO)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    results = {}
    for kind, block in re.findall(r"^(?:```|## (?=Train again))(\w+)([^`]*)", page, re.MULTILINE):
        if kind == "Train":
            review(2)
        for program, *words in map(shlex.split, block.splitlines()[1:] if kind == "sh" else ()):
            if program == "mkdir":
                Path(words[-1]).mkdir(parents=True)
            elif program == "cp":
                shutil.copytree(*words[1:])
            elif program == "cd":
                monkeypatch.chdir(words[0])
            else:
                assert program == "wrapup"
                result = results[words[0]] = wrapup(*words)
                assert result.code == 0, result.err

    ours, theirs = rows("new.csv"), rows("unseen.csv")
    assert ours[0][: len(theirs[0])] == theirs[0]
    assert [row[0] for row in ours] == [row[0] for row in theirs]
    cells = [
        pair for both in zip(ours[1:], theirs[1:], strict=True) for pair in zip(*both, strict=False)
    ]
    assert sum(a == b for a, b in cells) > 0.85 * len(cells)
    assert float(re.search(r"overall(?: +([\d.]+)){3}", results["score"].out)[1]) > 80
    assert f"skipped {len(theirs) - 3} of" in results["train"].err
    assert theirs[1][0] in Path("report.html").read_text(encoding="utf-8")
