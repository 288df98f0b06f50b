"""Remakes report.png from the demo lesson: python docs/images/screenshot.py. Needs chromium on PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from posr_dspy.cli.main import main

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    out = Path(folder) / "demo"
    main(["demo", "--out", str(out)])
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1120, "height": 1060})
    page.goto((out / "report.html").as_uri())
    page.wait_for_selector(".transcript")
    picture = Image.open(io.BytesIO(page.screenshot())).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    picture.save(Path(__file__).with_name("report.png"), optimize=True)
