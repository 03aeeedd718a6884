"""Real Chromium, and `wrapup review` as a process of its own."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

# Long enough for a training on a busy machine.
PATIENCE = 90_000


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (path := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser.new_context(viewport={"width": 1280, "height": 800})
        browser.close()


def expect(page, selector):
    from playwright.sync_api import expect

    return expect(page.locator(selector))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


class Server:
    def __init__(self, *arguments):
        self.command = [sys.executable, "-m", "spacy_wrapup", "review", *map(str, arguments)]

    def start(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(self.command, **pipes)
        first = self.process.stdout.readline()
        assert first.startswith("Open "), self.process.stderr.read()
        self.address = first.split()[1]
        return self

    def kill(self):
        """What it wrote on standard error. That ends only once its other processes have."""
        self.process.kill()
        return self.process.communicate(timeout=60)[1]

    __enter__ = start

    def __exit__(self, *_):
        if self.process.returncode is None:
            assert "Traceback" not in self.kill()
