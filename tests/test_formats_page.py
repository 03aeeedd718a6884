"""The examples in docs/formats.md and docs/tables.md are real."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from spacy_wrapup.formats.reading import read_documents

DOCS = Path(__file__).parent.parent / "docs"
PAGE = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("formats.md", "tables.md"))


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_examples(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    pytest.importorskip("networkx")
    monkeypatch.chdir(tmp_path)
    Path("schema.yml").write_text(*examples("yaml"))
    Path("keys.jsonl").write_text(examples("json")[0].replace("\n", ""))
    names = {}
    exec(*examples("python"), names)
    assert list(names["graph"].edges) == [(("d1", "e1"), ("d1", "c1"), "manufacturer")]
    with closing(sqlite3.connect("keys.sqlite")) as database:
        assert database.execute(*examples("sql")).fetchall() == [("stepper", "Norvik Corp.")]

    Path("tables").mkdir()
    for name, table in zip(("company", "equipment"), examples("csv"), strict=True):
        Path(f"tables/{name}.csv").write_text(table)
    first, second = read_documents("tables", names["schema"])
    assert first.records[0].slots == names["documents"][0].records[0].slots
    assert first.records[1].slots["manufacturer"].value == first.records[0].id
    assert second.records == []
