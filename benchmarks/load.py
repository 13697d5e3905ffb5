"""How soon a result reaches many live pages, beside clients that have stalled or vanished."""

import http.client
import socket
import struct
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click
import numpy as np

from benchmarks.running import Running


def stalled_client(upcard: Running) -> socket.socket:
    """It asks for the stream and never reads."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    client.connect(("127.0.0.1", upcard.port))
    client.sendall(f"GET /api/stream?key={upcard.secret} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    return client


def delays_to_all(upcard: Running, pages: int, results: int, stalled: int) -> list[float]:
    arrivals: dict[int, list[float]] = {}
    arrived = threading.Condition()

    def page(name: str) -> None:
        with suppress(OSError, http.client.HTTPException, ValueError):
            for view in upcard.stream(name):
                with arrived:
                    arrivals.setdefault(view["revision"], []).append(time.perf_counter())
                    arrived.notify()

    def wait_for_all(revision: int) -> float:
        with arrived:
            if not arrived.wait_for(lambda: len(arrivals.get(revision, ())) >= pages, 30):
                raise TimeoutError(f"Only {len(arrivals.get(revision, ()))} of {pages} pages heard.")
            return max(arrivals[revision])

    with ExitStack() as stack:
        for number in range(2 * stalled):
            client = stack.enter_context(stalled_client(upcard))
            if number % 2:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                client.close()
        for number in range(pages):
            threading.Thread(target=page, args=("gm" if number < 2 else "tv",), daemon=True).start()
        first, delays = upcard.view()["revision"], []
        wait_for_all(first)
        for number in range(1, results + 1):
            started = time.perf_counter()
            upcard.command("cards", gm="9d 8c 2s", player="ks 7h 4d")
            delays.append(wait_for_all(first + number) - started)
            time.sleep(0.02)
    return delays


@click.command()
@click.option("--pages", default=80)
@click.option("--results", default=300)
def main(pages: int, results: int) -> None:
    with tempfile.TemporaryDirectory() as data, Running(Path(data), "--game", "draconis", "--camera", "none") as upcard:
        delays = np.array(delays_to_all(upcard, pages, results, stalled=10)) * 1000
    click.echo(
        f"a result reached all {pages} pages in a median of {np.median(delays):.0f} ms, at worst {delays.max():.0f} ms"
    )


if __name__ == "__main__":
    main()
