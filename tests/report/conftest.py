import re
import shutil

import pytest

from posr_dspy.report.payload import lesson_payload
from posr_dspy.report.write import write_report


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need the test extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("browser tests need chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that fails its test on any console message, script error, dialog or request for another file."""
    page = browser.new_page()
    faults = []
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=30_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.type), dialog.dismiss()))
    page.on(
        "request", lambda request: re.fullmatch(r"file:.*\.html", request.url) or faults.append(request.url)
    )
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    """Open the report of some lessons, predicted as they are labelled unless given as pairs."""

    def show(lessons, address="", **options):
        pairs = [each if isinstance(each, tuple) else (each, each.gold) for each in lessons]
        path = tmp_path / "report.html"
        write_report((lesson_payload(*pair) for pair in pairs), path, **options)
        page.goto(path.as_uri() + address)
        page.wait_for_selector("h1")
        return path

    return show
