"""Cheroot, the WSGI server, fitted through its own hooks with Upcard's limits."""

import logging
import socket
import ssl
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from cheroot import server, wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from werkzeug.serving import DechunkedInput

from server.sharing.addresses import is_loopback

MAX_CONNECTIONS = 400
MAX_CONNECTIONS_A_PHONE = 32
_STALLED_SECONDS = 15
_THREADS_AT_A_TIME = 16


class _Tls(BuiltinSSLAdapter):  # type: ignore[misc]
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Leaves the handshake to a worker. In the accepting thread, one silent client would hold up all others."""
        return self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False), {}


class _Gateway(wsgi.Gateway_10):  # type: ignore[misc]
    def get_environ(self) -> dict[str, Any]:
        environ = super().get_environ()
        if self.req.chunked_read:
            # Cheroot's own reader would hold a whole chunk in memory, however large it says it is.
            environ["wsgi.input"] = DechunkedInput(self.req.conn.rfile)
        else:
            del environ["wsgi.input_terminated"]  # Werkzeug takes its mere presence for a yes.
        return environ


class _Request(server.HTTPRequest):  # type: ignore[misc]
    """A refusal is sent at once, with the body unread. To keep the connection, Cheroot would first load it all."""

    _unread = False

    def send_headers(self) -> None:
        self._unread = self.chunked_read or self.rfile.remaining > 0
        self.close_connection: bool = self.close_connection or self._unread
        super().send_headers()

    def respond(self) -> None:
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

    def __init__(self, app: Any, listening: socket.socket, certificate: Path | None = None) -> None:
        """Serves from threads of its own, on a socket that is already listening."""
        super().__init__(
            listening.getsockname(),
            app,
            numthreads=_THREADS_AT_A_TIME,
            max=MAX_CONNECTIONS,  # Each open stream holds a thread.
            server_name="Upcard",
            request_queue_size=1024,
            timeout=_STALLED_SECONDS,
            shutdown_timeout=60,
        )
        self.gateway, self.ssl_adapter = _Gateway, certificate and _Tls(str(certificate), str(certificate))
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
            conn.admitted = not crowding and self._open.total() < MAX_CONNECTIONS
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
