"""A real Upcard process on loopback, for benchmarks and tests."""

import http.client
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rules.state import Json

UPCARD = [sys.executable, "-m", "server"]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.content)


class Running:
    patience = 30
    """Seconds to wait for a reply."""

    def __init__(self, data: Path, *options: str, port: int = 0) -> None:
        self.process = self._start(["--no-browser", "--port", str(port), "--data", str(data), *options])
        assert self.process.stdout
        found = next(filter(None, (re.search(r":(\d+)/gm\?key=(\S+)", line) for line in self.process.stdout)), None)
        if not found:
            raise RuntimeError("Upcard did not start.")
        self.data, self.port, self.secret = data, int(found[1]), found[2]
        self.url = f"http://127.0.0.1:{self.port}"
        self.as_gm = {"Authorization": f"Bearer {self.secret}"}

    def _start(self, arguments: list[str]) -> "subprocess.Popen[str]":
        return subprocess.Popen([*UPCARD, *arguments], stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdout
        self.process.stdout.close()

    def _send(self, path: str, body: object, headers: dict[str, str] | None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=self.patience)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = (self.as_gm if headers is None else headers) | {"Connection": "close"}
        connection.request("GET" if body is None else "POST", path, content, headers)
        return connection.getresponse()

    def request(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> Reply:
        """As the GM, unless other headers are given."""
        with self._send(path, body, headers) as response:
            return Reply(response.status, response.headers, response.read())

    def ok(self, path: str, body: object = None) -> Any:
        reply = self.request(path, body)
        if reply.status != 200:
            raise RuntimeError(f"{path}: {reply.status} {reply.content!r}")
        return reply.json

    def link(self, page: str) -> str:
        """With what a browser needs to open that page: the code, or else the secret."""
        if page in ("/", "/overlay", "/play"):
            return f"{self.url}{page}?code={self.ok('/api/phones')['code']}"
        return f"{self.url}{page}?key={self.secret}"

    def command(self, name: str, /, **fields: object) -> Json:
        return self.ok("/api/command", {"type": name, **fields})

    def view(self, name: str = "tv") -> Json:
        return self.ok(f"/api/state?view={name}")

    def stream(self, name: str = "tv", headers: dict[str, str] | None = None) -> Iterator[Json]:
        with self._send(f"/api/stream?view={name}", None, headers) as response:
            for line in response:
                if line.startswith(b"data: ") and (view := json.loads(line[6:])):
                    yield view

    def wait_for(self, condition: Callable[[Json], object], name: str = "gm", seconds: float = 60) -> Json:
        deadline = time.monotonic() + seconds
        while not condition(view := self.view(name)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The view never got there: {view}")
            time.sleep(0.05)
        return view
