"""Starting with a double click. A script that notes its argument stands in for the browser."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
import requests

from tests.helpers import table_picture
from vision.photos import as_jpeg

COMMAND = [os.environ["UPCARD_APP"]] if "UPCARD_APP" in os.environ else [sys.executable, "-m", "server.desktop"]
"""Set UPCARD_APP to test a built app."""


@pytest.fixture
def double_click(tmp_path):
    browser, opened = tmp_path / "browser.bat", tmp_path / "opened"
    script = f'#!/bin/sh\nenv > "{tmp_path}/environment"\necho "$1" >> "{opened}"\n'
    browser.write_text(f'@>>"{opened}" echo %*\n' if sys.platform == "win32" else script)
    browser.chmod(0o755)
    opened.touch()
    settings = {"BROWSER": str(browser), "HOME": str(tmp_path), "UPCARD_DATA": str(tmp_path / "data")}

    @contextmanager
    def double_click(**more):
        """Yields the process, and what it opened in the browser."""
        before, deadline = len(opened.read_text().splitlines()), time.monotonic() + 90
        with subprocess.Popen(COMMAND, env=os.environ | settings | more) as process:
            try:
                while len(links := opened.read_text().splitlines()) == before:
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
                yield process, links[-1]
            finally:
                process.kill()

    return double_click


def test_a_second_start_opens_the_running_one_and_the_gm_quits_it(double_click):
    with double_click() as (first, link), requests.Session() as gm:
        with double_click() as (second, second_link):
            assert (second.wait(30), second_link) == (0, link)
        gm.trust_env = False
        assert "GM · Upcard" in gm.get(link).text
        origin = f"http://{urlsplit(link).netloc}"
        assert gm.post(f"{origin}/api/photo", as_jpeg(table_picture("9d", "ks"))).json() == {"cards": 2}
        # A built app must hold what is only imported or read later: the games' files, and the certificate's library.
        assert gm.post(f"{origin}/api/campaigns", json={"game": "seasons"}).status_code == 200
        assert gm.post(f"{origin}/api/camera/phone").status_code == 200
        assert gm.post(f"{origin}/api/quit").json() == {}
        assert first.wait(30) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux finds libraries this way")
def test_the_browser_gets_the_users_libraries_and_none_of_upcards(double_click, tmp_path):
    with double_click(LD_LIBRARY_PATH="/opt/mine"):
        settings = (tmp_path / "environment").read_text().splitlines()
    assert "LD_LIBRARY_PATH=/opt/mine" in settings
    assert not [line for line in settings if line.startswith("QT_") and "cv2" in line]


def shown_problem(starting):
    with starting as (process, link):
        assert process.wait(30) == 1
        return Path(url2pathname(urlsplit(link).path)).read_text(encoding="utf-8")


def test_a_problem_is_shown_in_the_browser(double_click, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "preferences.json").write_text('{"format": 99}')
    assert "preferences.json is from a newer release" in shown_problem(double_click())


@pytest.mark.skipif("UPCARD_APP" in os.environ, reason="a built app brings its own libraries")
@pytest.mark.parametrize(
    "failure, shown", [("ImportError('DLL load failed')", "Visual C++"), ("KeyError('<b>')", "&lt;b&gt;")]
)
def test_so_is_a_library_that_fails_to_load(double_click, tmp_path, failure, shown):
    (tmp_path / "onnxruntime.py").write_text(f"raise {failure}")
    assert shown in shown_problem(double_click(PYTHONPATH=str(tmp_path)))
