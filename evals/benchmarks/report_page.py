"""Times making and opening the report: python evals/benchmarks/report_page.py data/lessonlink

The dev lessons are repeated under new names to reach each size. Needs chromium on PATH.
"""

import shutil
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from posr_dspy.cli.console import print_table
from posr_dspy.readers.datasets import read_dataset
from posr_dspy.report.payload import lesson_payload
from posr_dspy.report.write import write_report

SIZES = (90, 3000)
STEPS = {
    "time per problem": ("#tab-time", ".spread"),
    "coverage": ("#tab-coverage", ".coverage"),
    "language": ("#tab-language", ".phrases"),
    "a lesson": (".phrases a", ".transcript"),
}


def seconds(page, act, selector):
    """From `act` until the frame that shows `selector` has been drawn."""
    start = time.perf_counter()
    act()
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, timeout=120_000)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - start


def measure(browser, payloads, size, path):
    start = time.perf_counter()
    write_report(
        (each | {"name": f"lesson{n}"} for n, each in enumerate(islice(cycle(payloads), size))), path
    )
    row = [size, path.stat().st_size / 1e6, time.perf_counter() - start]
    page = browser.new_page()
    row.append(seconds(page, partial(page.goto, path.as_uri(), wait_until="commit"), ".track"))
    row.append(row[-1] + seconds(page, page.wait_for_load_state, ".track"))
    for control, selector in STEPS.values():
        row.append(seconds(page, partial(page.eval_on_selector, control, "link => link.click()"), selector))
    page.close()
    return row


def main(data):
    lessons = read_dataset(data, "dev")
    start = time.process_time()
    payloads = [lesson_payload(lesson, lesson.gold) for lesson in lessons]
    print(f"Preparing a lesson: {1000 * (time.process_time() - start) / len(lessons):.1f} ms of CPU")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rows = [measure(browser, payloads, size, Path(folder) / f"{size}.html") for size in SIZES]
    print_table(("lessons", "MB", "write", "first view", "all loaded", *STEPS), rows, "Seconds")


if __name__ == "__main__":
    main(sys.argv[1])
