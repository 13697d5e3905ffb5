"""Upcard started by a double click. There is no terminal, so whatever goes wrong is shown in the browser."""

import html
import logging
import os
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from urllib.parse import urlsplit

from server.defaults import DEFAULT_PORT, RUNNING_FILE, default_data_folder, missing_library, open_in_browser
from server.storage.errors import InUseError

LOG_FILE = "upcard.log"
_WAIT_FOR_THE_OTHER = 60
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Upcard could not start</title>
<body style="max-width: 40rem; margin: 15vh auto; padding: 1rem; font: 18px/1.4 system-ui, sans-serif;
  background: #0c1416; color: #f1ebdc; overflow-wrap: anywhere">
<h1 style="color: #e9c46f">Upcard could not start</h1><p>{}</p>
<pre style="white-space: pre-wrap; font-size: 13px">{}</pre></body></html>"""


def main() -> None:
    data = Path(os.environ.get("UPCARD_DATA") or default_data_folder())
    try:
        problem, details = _start(data), ""
    except Exception as error:
        problem = (missing_library(error) if isinstance(error, ImportError) else None) or ""
        problem, details = (problem, "") if problem else ("Something unexpected went wrong.", traceback.format_exc())
    if problem:
        # Browsers in a sandbox, as on Ubuntu, cannot open the system's temporary folder or a hidden one.
        folder = Path.home() if sys.platform == "linux" and os.access(Path.home(), os.W_OK) else tempfile.gettempdir()
        page = Path(folder) / "upcard-could-not-start.html"
        page.write_text(_PAGE.format(html.escape(problem), html.escape(details)), encoding="utf-8")
        open_in_browser(page.as_uri())
        sys.exit(1)


def _start(data: Path) -> str:
    """Returns the problem, if there was one."""
    from server import launch

    with suppress(OSError):  # A folder that cannot be written is reported below.
        data.mkdir(parents=True, exist_ok=True)
        logging.basicConfig(handlers=[RotatingFileHandler(data / LOG_FILE, "a", 2**20, 1, "utf-8", delay=True)])
    deadline = time.monotonic() + _WAIT_FOR_THE_OTHER
    while True:
        try:
            launch.run(launch.Options(data, DEFAULT_PORT, double_clicked=True), say=lambda _: None)
            return ""
        except InUseError as error:
            # The other one may still be starting, or just be stopping.
            if link := _link_of_the_running_one(data):
                open_in_browser(link)
                return ""
            if time.monotonic() > deadline:
                return str(error)
            time.sleep(0.3)
        except launch.START_ERRORS as error:
            return str(error)


def _link_of_the_running_one(data: Path) -> str | None:
    try:
        link = (data / RUNNING_FILE).read_text(encoding="utf-8")
    except OSError:
        return None
    return link if urlsplit(link).hostname == "127.0.0.1" else None


if __name__ == "__main__":
    main()
