"""The links that Upcard hands out. This network's come before a public URL, which may be last week's tunnel."""

from dataclasses import dataclass
from urllib.parse import quote

from server.sharing.access import Access
from server.sharing.addresses import LOOPBACK, lan_addresses


@dataclass(frozen=True)
class Links:
    access: Access
    port: int

    @property
    def _here(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def _on_this_network(self) -> list[str]:
        return [f"http://{address}:{self.port}" for address in lan_addresses()]

    def _with_code(self, origin: str, path: str) -> str:
        return f"{origin}{path}?code={quote(self.access.code)}"

    @property
    def gm(self) -> str:
        return f"{self._here}/gm?key={quote(self.access.secret, safe='')}"

    @property
    def tv(self) -> str:
        return self._with_code(self._here, "/")

    @property
    def overlay(self) -> str:
        return self._with_code(self._here, "/overlay")

    @property
    def remote_player(self) -> str | None:
        return self._with_code(self.access.public_url, "/play") if self.access.public_url else None

    @property
    def players(self) -> list[str]:
        nearby = self._on_this_network if self.access.phones or not self.remote_player else []
        return [*(self._with_code(origin, "/play") for origin in nearby), *filter(None, [self.remote_player])]

    def camera(self, origin: str) -> str:
        return f"{origin}/camera?token={self.access.camera_token}"

    @property
    def cameras(self) -> list[str]:
        """On this network they begin by HTTP, with a page that explains the warning which HTTPS then brings."""
        public = [self.access.public_url] if self.access.public_url.startswith("https:") else []
        return [self.camera(origin) for origin in (*self._on_this_network, *public)]
