import json
import subprocess
import sys
from pathlib import Path

import pytest

SCHEMA = """\
records:
  deal:
    key: buyer
    slots:
      buyer: text
      goods: {many: true}
"""


def line(name, *deals, **fields):
    records = [{"id": f"r{n}", "type": "deal", "slots": slots} for n, slots in enumerate(deals)]
    return json.dumps({"id": name, "records": records, **fields}) + "\n"


@pytest.fixture
def score(tmp_path, wrapup):
    (tmp_path / "schema.yml").write_text(SCHEMA)
    (tmp_path / "gold.jsonl").write_text(
        line("1", {"buyer": "U.S. Steel", "goods": ["ore"]}, {"buyer": "Alder"})
        + line("2", {"buyer": "Birch"})
        + line("3", {"buyer": "Draft"}, reviewed=False)
    )
    (tmp_path / "ours.jsonl").write_text(
        line("1", {"buyer": "US Steel", "goods": ["ore", "[/b] coal"]}, reviewed=False)
        + line("2", {"buyer": {"value": "Birch", "confidence": 0.75}}, reviewed=False)
    )

    def run(*options, files=("ours.jsonl", "gold.jsonl")):
        paths = (tmp_path / name for name in files)
        return wrapup("score", "--schema", tmp_path / "schema.yml", *paths, *options)

    return run


def test_tables_give_slots_totals_and_causes(score):
    result = score("--errors")
    rows = [" ".join(row.split()) for row in result.out.splitlines()]
    assert "deal.goods 50.00 100.00 66.67 1 2 1" in rows
    assert "overall 50.00 50.00 50.00 2 4 4" in rows
    assert "several of a type (1 documents) 33.33 33.33 33.33 1 3 3" in rows
    assert "1 deal.goods [/b] coal wrong value is not in the key" in rows
    assert "Calibration error: 0.250" in rows
    assert '"reviewed": false: 1' in result.err


def test_json_follows_the_options(score, tmp_path):
    options = ("--json", "--normalisation", "muc", "--against", tmp_path / "gold.jsonl")
    data = json.loads(score(*options).out)
    assert data["overall"]["f1"] == 0.75
    assert data["per_slot"]["deal.buyer"]["correct"] == 2
    assert {name: (n["wrong"], n["missed"]) for name, n in data["causes"].items()} == {
        "spurious": (1, 0),
        "not_found": (0, 1),
    }
    assert data["comparison"]["difference"]["value"] == -0.25


def test_our_own_output_is_refused_as_gold(score):
    result = score(files=("gold.jsonl", "ours.jsonl"))
    assert result.code == 1
    assert "no gold" in result.err


def test_a_wrong_checksum_stops_a_workflow(tmp_path):
    (tmp_path / "asset").write_text("abc")

    def check(checksum):
        command = [
            sys.executable,
            "-m",
            "benchmarks.corpora.checksums",
            f"{tmp_path}/asset={checksum}",
        ]
        return subprocess.run(
            command, cwd=Path(__file__).parents[1], capture_output=True
        ).returncode

    assert check("900150983cd24fb0d6963f7d28e17f72") == 0  # from RFC 1321
    assert check("0" * 32) == 1
