"""The manual's Python examples run, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import DEMO

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The examples of the other pages have tests of their own, which set up what they need.
SELF_CONTAINED = [
    "README.md",
    "components.md",
    "patterns.md",
    "syntax.md",
    "reasons.md",
    "report.md",
    "scoring.md",
    "speed.md",
]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.name in SELF_CONTAINED], ids=lambda p: p.name
)
def test_python_examples_run(page, demo_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("model", "output/demo/model"):
        shutil.copytree(demo_model, folder)
    shutil.copy(DEMO / "schema.yml", "schema.yml")
    shutil.copytree(DEMO, "assets/microelectronics")
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    names = {}
    for example in examples:
        exec(example, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
