"""Cheroot, the WSGI server, fitted through its own hooks with Upcard's limits.

No server meets them as it comes. Waitress has no TLS, and takes in a whole body before the app can refuse it. Uvicorn
with a2wsgi keeps the stream of a page that has gone. Werkzeug's closes every connection, and like Uvicorn waits for
ever on half a request.
"""

import logging
import socket
import ssl
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import server, wsgi
from werkzeug.serving import DechunkedInput

from server.sharing.addresses import is_loopback

MAX_CONNECTIONS = 400
MAX_CONNECTIONS_A_PHONE = 32
_OTHER_FILES = 100
_STALLED_SECONDS = 15
_THREADS_AT_A_TIME = 16


def _connections_allowed() -> int:
    """Each is an open file, of which macOS at first allows 256. HTTP and HTTPS share what there are."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS + _OTHER_FILES
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _OTHER_FILES, files // 2) // 2


def _fitted(app: WSGIApplication, scheme: str) -> WSGIApplication:
    def mended(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.url_scheme"] = scheme
        if isinstance(body := environ["wsgi.input"], server.ChunkedRFile):
            # Cheroot's own reader would hold a whole chunk in memory, however large it says it is.
            environ["wsgi.input"] = DechunkedInput(body.rfile)
        else:
            del environ["wsgi.input_terminated"]  # Werkzeug takes its mere presence for a yes.
        return app(environ, start_response)

    return mended


class _Request(server.HTTPRequest):  # type: ignore[misc]
    """A refusal is sent at once, with the body unread. To keep the connection, Cheroot would first load it all."""

    _unread = False

    def send_headers(self) -> None:
        self._unread = self.chunked_read or self.rfile.remaining > 0
        self.close_connection: bool = self.close_connection or self._unread
        super().send_headers()

    def respond(self) -> None:
        # A visitor's X_Forwarded_For would pass for the proxy's X-Forwarded-For. Cheroot's own filter for that crashes.
        for name in [name for name in self.inheaders if b"_" in name]:
            del self.inheaders[name]
        super().respond()
        if self._unread:
            # Closing under a client that is still sending would reset the connection, and lose it the reply.
            deadline = time.monotonic() + _STALLED_SECONDS
            with suppress(OSError):
                self.conn.socket.settimeout(2)
                while time.monotonic() < deadline and self.conn.socket.recv(2**16):
                    pass


class _Connection(server.HTTPConnection):  # type: ignore[misc]
    RequestHandlerClass = _Request
    admitted = False

    def communicate(self) -> bool:
        if isinstance(self.socket, ssl.SSLSocket) and not self.socket.version():
            try:
                self.socket.do_handshake()
            except OSError:  # As every browser does once, before its user has passed the warning.
                return False
        return super().communicate()

    def close(self) -> None:
        self.server.leave(self)
        with suppress(OSError):
            super().close()


class HttpServer(wsgi.Server):  # type: ignore[misc]
    ConnectionClass = _Connection
    max_request_header_size = 32 * 2**10
    keep_alive_conn_limit = MAX_CONNECTIONS
    expiration_interval = 0.2

    def __init__(self, app: WSGIApplication, listening: socket.socket, certificate: Path | None = None) -> None:
        """Serves from threads of its own, on a socket that is already listening."""
        super().__init__(
            listening.getsockname(),
            _fitted(app, "https" if certificate else "http"),
            numthreads=_THREADS_AT_A_TIME,
            max=MAX_CONNECTIONS,  # Each open stream holds a thread.
            server_name="Upcard",
            request_queue_size=1024,
            timeout=_STALLED_SECONDS,
            shutdown_timeout=60,
        )
        if certificate:
            (tls := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(certificate)
            # Cheroot's adapter shakes hands in the accepting thread, where one silent client would hold up all others.
            listening = tls.wrap_socket(listening, server_side=True, do_handshake_on_connect=False)
        self._most = _connections_allowed()
        self._listening, self._open, self._counting = listening, Counter[str](), threading.Lock()
        # Threads that a daemon starts are daemons, so none of Cheroot's can keep the process alive.
        preparing = threading.Thread(target=self.prepare, daemon=True)
        preparing.start()
        preparing.join()
        threading.Thread(target=self.serve, name="accept", daemon=True).start()

    def bind(self, *_: int) -> socket.socket:
        self.socket = self._listening
        return self._listening

    def stop_listening(self) -> None:
        """Frees the port. Requests that are running, such as streams or the one that asked for this, go on."""
        threading.Thread(target=self.stop, daemon=True).start()
        while self._listening.fileno() >= 0:
            time.sleep(0.01)

    def process_conn(self, conn: _Connection) -> None:
        if not conn.admitted and not self._admit(conn):
            conn.close()
            return
        super().process_conn(conn)
        if self.requests.qsize >= self.requests.idle:
            self.requests.grow(_THREADS_AT_A_TIME)

    def _admit(self, conn: _Connection) -> bool:
        with self._counting:
            crowding = not is_loopback(conn.remote_addr) and self._open[conn.remote_addr] >= MAX_CONNECTIONS_A_PHONE
            conn.admitted = not crowding and self._open.total() < self._most
            self._open += Counter({conn.remote_addr: conn.admitted})
        with suppress(OSError):
            conn.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return conn.admitted

    def leave(self, conn: _Connection) -> None:
        with self._counting:
            self._open -= Counter({conn.remote_addr: conn.admitted})
            conn.admitted = False

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Below errors, these tell only of clients that went away."""
        logging.getLogger("upcard.http").log(
            level if level >= logging.ERROR else logging.DEBUG, msg, exc_info=traceback
        )
