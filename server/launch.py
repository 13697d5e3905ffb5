"""Starts the table, the pages and the server, and stops them again."""

import os
import re
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from rules.errors import MalformedError
from server.defaults import open_in_browser
from server.hub import Hub
from server.sharing.access import Access
from server.sharing.links import Links
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.web.app import create_app
from server.web.listener import Listener, ListenError, bind, bind_near
from vision.sources import main_thread

START_ERRORS = (MalformedError, StorageError, ListenError)
"""Each has a message that tells the user what to do."""


@dataclass(frozen=True)
class Options:
    data: Path
    port: int
    camera: str | None = None
    game: str | None = None
    lan: bool = False
    public_url: str = ""
    browser: bool = True
    double_clicked: bool = False
    """Then a busy port gives way to the next free one, and another double click opens the GM's page again."""


def run(options: Options, say: Callable[[str], None]) -> None:
    """Returns after Ctrl-C, or when the GM quits. Call it on the main thread."""
    with ExitStack() as stack:
        folder = stack.enter_context(closing(DataFolder(options.data)))
        access = Access(folder, options.lan, options.public_url, _given_secret())
        listening = stack.enter_context((bind_near if options.double_clicked else bind)(options.port, access.phones))
        hub = stack.enter_context(closing(Hub(folder, options.game, options.camera, access)))
        stack.enter_context(folder.backups.kept(folder.campaign_files))
        app = create_app(hub)
        context = app.extensions["upcard"]
        context.listener = Listener(app, listening, folder.path)
        stack.callback(context.listener.close)
        context.relisten()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: context.stopping.set())

        links = Links(access, context.listener.port)
        folder.note_running(links.gm)
        say(_greeting(hub, context.listener, links))

        def open_the_page() -> None:
            threading.Thread(target=open_in_browser, args=(links.gm,), daemon=True).start()

        if options.browser:
            open_the_page()
        main_thread.attend_until(context.stopping, open_the_page if options.double_clicked else None)


def _given_secret() -> str:
    if not re.fullmatch(r"[!-~]{0,500}", secret := os.environ.get("UPCARD_SECRET", "").strip()):
        raise MalformedError("UPCARD_SECRET may have up to 500 ASCII letters, digits and signs, and no spaces.")
    return secret


def _greeting(hub: Hub, listener: Listener, links: Links) -> str:
    lines = [("TV", links.tv), ("Overlay", links.overlay), ("GM", links.gm)]
    if hub.access.can_be_joined:
        lines += [("Remote" if link == links.remote_player else "Phones", link) for link in links.players]
    lines += [("Camera", link) for link in links.cameras if listener.secure_port]
    lines += [("Data", str(hub.folder.path))]
    return "\n".join(["Upcard is running. Ctrl-C stops it.", *(f"  {name + ':':8} {text}" for name, text in lines)])
