import contextlib
import io
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
import spacy
from hypothesis import settings

from spacy_wrapup.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DEMO = Path(__file__).parent.parent / "assets" / "microelectronics"


class Result(NamedTuple):
    code: int
    out: str
    err: str


def run_wrapup(*arguments):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["wrapup", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return Result(code, out.getvalue(), err.getvalue())


@pytest.fixture(scope="session")
def wrapup():
    return run_wrapup


@pytest.fixture(scope="session")
def sm():
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def md():
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def demo_model(tmp_path_factory):
    output = tmp_path_factory.mktemp("demo") / "model"
    result = run_wrapup(
        "train",
        "--schema",
        DEMO / "schema.yml",
        "--train",
        DEMO / "train.jsonl",
        "--output",
        output,
    )
    assert result.code == 0, result.err
    return output


@pytest.fixture(scope="session")
def demo(demo_model):
    return spacy.load(demo_model)


def facts(records):
    """The demo's records as a set of readable statements that do not depend on ids."""
    by_id = {record.id: record for record in records}
    naming = ("kind", "name", "process")

    def words(value):
        return name(by_id[value.value]) if value.value in by_id else value.value

    def name(record):
        own = (words(value) for slot in naming for value in record.values(slot))
        return f"{record.type}({', '.join(own)})"

    return {name(record) for record in records} | {
        f"{name(record)}.{slot} = {words(value)}"
        for record in records
        for slot, _, value in record.items()
        if slot not in naming
    }
