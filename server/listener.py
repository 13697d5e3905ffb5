"""The production WSGI server, and which addresses it listens on."""

import ipaddress
import socket
import threading
from typing import Any

import psutil
from waitress.adjustments import Adjustments
from waitress.server import TcpWSGIServer

DEFAULT_PORT = 8752
LOOPBACK = "127.0.0.1"
MAX_STREAMS = 120
MAX_CONNECTIONS = 400
MAX_CONNECTIONS_A_PHONE = 32
MAX_BODY = 128 * 2**20
_STALLED_SECONDS = 15


class ListenError(Exception):
    """The port cannot be used."""


def lan_addresses() -> list[str]:
    """This computer's addresses, with those of home networks first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def is_loopback(address: str | None) -> bool:
    return bool(address) and ipaddress.ip_address(address or "").is_loopback


def bind(port: int, everywhere: bool = False) -> socket.socket:
    """Binding here, and not in waitress, is what notices a busy port on Windows too."""
    try:
        return socket.create_server(("" if everywhere else LOOPBACK, port), backlog=1024)
    except OSError as error:
        raise ListenError(
            f"Port {port} is busy or not allowed ({error.strerror}). "
            "Is Upcard already running? Or choose another with --port."
        ) from error


class Listener(TcpWSGIServer):  # type: ignore[misc]
    def __init__(self, app: Any, listening: socket.socket) -> None:
        self.port: int = listening.getsockname()[1]
        settings = Adjustments(
            threads=MAX_STREAMS + 24,  # Each open stream holds a thread.
            connection_limit=MAX_CONNECTIONS + 16,
            max_request_body_size=MAX_BODY,
            max_request_header_size=32 * 2**10,
            outbuf_high_watermark=2**19,
            channel_timeout=30,
            cleanup_interval=3,
            log_socket_errors=False,
            ident="Upcard",
        )
        sockinfo = (listening.family, listening.type, listening.proto, listening.getsockname())
        super().__init__(app, {}, _sock=listening, adj=settings, sockinfo=sockinfo, bind_socket=False)

    def accept(self) -> Any:
        """Past a limit a connection is closed at once, where waitress would leave everyone waiting."""
        accepted = super().accept()
        if accepted:
            peers = [channel.addr[0] for channel in self.active_channels.values() if channel.addr]
            peer = accepted[1][0]
            if len(peers) >= MAX_CONNECTIONS or (
                not is_loopback(peer) and peers.count(peer) >= MAX_CONNECTIONS_A_PHONE
            ):
                accepted[0].close()
                return None
        return accepted

    def maintenance(self, now: float) -> None:
        """Also drop clients that have stopped reading. Waitress spares any whose request is still running."""
        super().maintenance(now)
        for channel in list(self.active_channels.values()):
            if channel.total_outbufs_len and channel.last_activity < now - _STALLED_SECONDS:
                channel.handle_close()

    def listen_everywhere(self, everywhere: bool) -> None:
        """Swap the listening socket. Open connections stay as they are."""
        done, failures = threading.Event(), []

        def swap() -> None:
            self.del_channel()
            assert self.socket
            self.socket.close()
            try:
                listening = bind(self.port, everywhere)
            except ListenError as error:
                failures.append(error)
                listening = bind(self.port)
            listening.setblocking(False)
            self.set_socket(listening)
            done.set()

        self.trigger.pull_trigger(swap)
        done.wait(5)
        if failures:
            raise failures[0]
