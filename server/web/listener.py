"""Which addresses and ports Upcard listens on, by HTTP and by HTTPS."""

import socket
import threading
from pathlib import Path
from typing import Any

from server.sharing.addresses import LOOPBACK, own_names
from server.web.http_server import HttpServer

MAX_STREAMS = 120
MAX_BODY = 128 * 2**20


class ListenError(Exception):
    """The port cannot be used."""


def bind(port: int, everywhere: bool = False) -> socket.socket:
    try:
        return socket.create_server(("" if everywhere else LOOPBACK, port), backlog=1024)
    except (OSError, OverflowError) as error:
        raise ListenError(
            f"Port {port} is busy or not allowed ({getattr(error, 'strerror', error)}). "
            "Is Upcard already running? Or choose another with --port."
        ) from error


def bind_near(port: int, everywhere: bool) -> socket.socket:
    """The first free port from this one, so that it is usually the same each time, and links keep working."""
    for each in range(port, port + 20):
        try:
            return bind(each, everywhere)
        except ListenError:
            continue
    return bind(0, everywhere)


class Listener:
    def __init__(self, app: Any, listening: socket.socket, data: Path) -> None:
        address, self.port = listening.getsockname()
        self.secure_port: int | None = None
        self._app, self._data, self._changing = app, data, threading.Lock()
        self._everywhere = address != LOOPBACK
        self._plain = HttpServer(app, listening)
        self._secure: HttpServer | None = None

    def close(self) -> None:
        with self._changing:
            for server in filter(None, (self._plain, self._secure)):
                server.stop_listening()

    def listen(self, everywhere: bool, secure: bool) -> None:
        """`everywhere` is for HTTP. HTTPS exists only for other devices, so it listens everywhere or not at all."""
        with self._changing:
            if everywhere != self._everywhere:
                self._plain.stop_listening()
                try:
                    self._plain, self._everywhere = HttpServer(self._app, bind(self.port, everywhere)), everywhere
                except ListenError:
                    self._plain = HttpServer(self._app, bind(self.port, self._everywhere))
                    raise
            if secure and not self._secure:
                # Imported late, so that the many who need no HTTPS neither wait for its library nor depend on it.
                from server.sharing.certificate import CERTIFICATE_FILE, keep_certificate

                keep_certificate(certificate := self._data / CERTIFICATE_FILE, ["localhost", LOOPBACK, *own_names()])
                listening = bind_near(self.port + 1, everywhere=True)
                self.secure_port = listening.getsockname()[1]
                self._secure = HttpServer(self._app, listening, certificate)
            elif self._secure and not secure:
                self._secure.stop_listening()
                self._secure = self.secure_port = None
