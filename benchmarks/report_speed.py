"""How quickly a report opens and responds in headless Chromium.

Usage: python benchmarks/report_speed.py report.html
"""

import shutil
import sys
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

RUNS = 5


def main(path: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        times: dict[str, list[float]] = {}
        for _ in range(RUNS):
            page = browser.new_page()
            session = page.context.new_cdp_session(page)
            # The page's own CPU time, which other work on the machine does not disturb.
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            actions = {
                "open": (page.goto, path.resolve().as_uri()),
                "next document": (page.keyboard.press, "j"),
                "choose a value": (page.keyboard.press, "n"),
                "sort": (page.select_option, "[name=order]", "doubt"),
                "search": (page.fill, "[name=search]", "the"),
            }
            before = 0.0
            for name, (action, *arguments) in actions.items():
                action(*arguments)
                page.evaluate(
                    "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
                )
                metrics = session.send("Performance.getMetrics")["metrics"]
                busy = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
                times.setdefault(name, []).append(busy - before)
                before = busy
            totals = page.inner_text("#totals")
            page.close()
    print(f"{totals}; {path.stat().st_size / 1e6:.1f} MB; medians of {RUNS} runs")
    for name, seconds in times.items():
        print(f"{name:<16}{1000 * median(seconds):6.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
