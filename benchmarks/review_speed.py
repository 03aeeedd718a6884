"""How quickly `wrapup review` opens and turns a page, with some texts repeated to 10,000.

Usage: python benchmarks/review_speed.py TEXTS.jsonl [OPTIONS OF wrapup review]

A turn lasts from the key that accepts a document until the next is drawn, with the write to disk
in between. Several processes take part, so the clock counts only on an idle machine.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import CDPSession, Page, sync_playwright

DOCUMENTS = 10_000
TURNS = 20
SECONDS_TO_READ = 0.7
TURN = """() => new Promise((done) => {
  const name = () => document.querySelector("#text h2").textContent;
  const [before, start] = [name(), performance.now()];
  const end = () => setTimeout(() => done(performance.now() - start));
  const look = () => (name() === before ? requestAnimationFrame(look) : end());
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
  look();
})"""


def cpu_seconds(session: CDPSession, server: psutil.Process) -> float:
    metrics = session.send("Performance.getMetrics")["metrics"]
    in_page = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
    return in_page + sum(server.cpu_times()[:2])


def measure(page: Page, command: list[str]) -> None:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            started = time.perf_counter()
            own = psutil.Process(server.pid)
            others = sum(sum(child.cpu_times()[:2]) for child in own.children())
            cpu = (
                f"{sum(own.cpu_times()[:2]):.1f} CPU s, and {others:.1f} in the pipeline's process"
            )
            print(f"start: {started - start:.1f} s ({cpu})")
            page.goto(address)
            page.wait_for_selector(".prose")
            print(f"open the page: {time.perf_counter() - started:.1f} s")
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            turns, busy = [], []
            for _ in range(TURNS):
                page.wait_for_selector("text=is drafting this document", state="detached")
                time.sleep(SECONDS_TO_READ)
                before = cpu_seconds(session, own)
                turns.append(page.evaluate(TURN))
                busy.append(1000 * (cpu_seconds(session, own) - before))
            print(f"turn: median {median(turns):.0f} ms, slowest {max(turns):.0f} ms of {TURNS}")
            print(
                f"its CPU time in page and server: {median(busy):.0f} ms, at most {max(busy):.0f}"
            )
        finally:
            server.terminate()


def main(source: Path, options: list[str]) -> None:
    lines = [json.loads(line) for line in source.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        texts = Path(folder, "texts.jsonl")
        with texts.open("w", encoding="utf-8") as file:
            for number, line in enumerate(islice(cycle(lines), DOCUMENTS)):
                own = {"id": f"d{number}", "text": line["text"], "pages": line.get("pages")}
                print(json.dumps(own), file=file)
        print(f"{DOCUMENTS:,} documents, {texts.stat().st_size / 1e6:.0f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        command = [sys.executable, "-m", "spacy_wrapup", "review", str(texts), *options]
        measure(browser.new_page(), [*command, "--output", f"{folder}/reviewed.jsonl"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
