import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.streaming import streaming_camera
from tests.helpers import table_picture

SIZES = {"tv": (1920, 1080), "laptop": (1366, 650), "notebook": (1280, 800), "phone": (390, 664)}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium_path():
    """None stands for Playwright's own."""
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("UPCARD_BROWSER") or next(filter(None, installed), None)


@pytest.fixture(scope="package")
def browser(chromium_path):
    """The headless shell, where it is installed, draws only the page, in half the time."""
    path = os.environ.get("UPCARD_BROWSER") or shutil.which("chromium-headless-shell") or chromium_path
    with sync_playwright() as playwright:
        if not Path(found := path or playwright.chromium.executable_path).exists():
            pytest.skip("needs Chromium: put it on PATH, set UPCARD_BROWSER, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def camera():
    with streaming_camera(table_picture()) as camera:
        yield camera


@pytest.fixture
def visit(browser):
    """Opens a page on a device of its own. Any script error, and any request to another host, fails the test.

    A bare path gets the key or the code that Upcard's own links have, unless it is a `stranger` who comes.
    """
    contexts, faults = [], []

    def visit(running, path, size="laptop", device=None, stranger=False):
        if not device:
            viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
            contexts.append(device := browser.new_context(viewport=viewport, reduced_motion="reduce"))
        page = device.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(running.url) or faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(running.url + path if stranger or "?" in path else running.link(path))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
