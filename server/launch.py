"""Starts the table, the pages and the server, and stops them again."""

import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from server.defaults import open_in_browser
from server.hub import Hub
from server.sharing import links
from server.sharing.access import Access
from server.sharing.addresses import LOOPBACK
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.web.app import create_app
from server.web.listener import Listener, ListenError, bind, bind_near
from vision.sources import main_thread

START_ERRORS = (StorageError, ListenError)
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
    any_port: bool = False
    """If the port is busy, take the next free one."""


def run(options: Options, say: Callable[[str], None]) -> None:
    """Returns after Ctrl-C, or when the GM quits. Call it on the main thread."""
    with ExitStack() as stack:
        folder = stack.enter_context(closing(DataFolder(options.data)))
        access = Access(folder, options.lan, options.public_url)
        listening = stack.enter_context((bind_near if options.any_port else bind)(options.port, access.phones))
        hub = stack.enter_context(closing(Hub(folder, options.game, options.camera, access)))
        stack.enter_context(folder.backups.kept(folder.campaign_files))
        app = create_app(hub)
        context = app.extensions["upcard"]
        context.listener = Listener(app, listening, folder.path)
        stack.callback(context.listener.close)
        context.relisten()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: context.stopping.set())

        gm_page = f"http://{LOOPBACK}:{context.listener.port}/gm?key={hub.preferences.secret}"
        folder.note_running(gm_page)
        say(_greeting(hub, context.listener, gm_page))
        if options.browser:
            threading.Thread(target=open_in_browser, args=(gm_page,), daemon=True).start()
        main_thread.attend_until(context.stopping)


def _greeting(hub: Hub, listener: Listener, gm_page: str) -> str:
    code = f"?code={hub.preferences.join_code}" if hub.access.public_url else ""
    lines = [("TV", f"http://{LOOPBACK}:{listener.port}/{code}"), ("GM", gm_page)]
    lines += [("Phones", link) for link in links.player_links(hub, listener.port) if hub.access.guarded]
    lines += [("Camera", link) for link in links.camera_links(hub, listener.port) if listener.secure_port]
    lines += [("Data", str(hub.folder.path))]
    return "\n".join(["Upcard is running. Ctrl-C stops it.", *(f"  {name + ':':8} {text}" for name, text in lines)])
