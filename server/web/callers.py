"""Who sent a request, and what they may do."""

import hmac
import ipaddress
from dataclasses import dataclass

from flask import request

from server.hub import LiveTable
from server.sharing.addresses import is_loopback
from server.sharing.links import camera_token, derived_token

GM_COOKIE, PLAYER_COOKIE, GUEST_COOKIE = "upcard_gm", "upcard_player", "upcard_guest"
_PROXY_HEADERS = ("X-Forwarded-For", "X-Real-IP", "Forwarded")


def matches(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def guest_token(table: LiveTable) -> str:
    """Shows that its holder once gave the code. Unlike the code, it is too long to guess."""
    return derived_token(table, f"guest {table.preferences.join_code}")


def _forwarded_for() -> str | None:
    """The visitor's address as the nearest proxy saw it. Those before it in the list are the visitor's own claim."""
    if not any(name in request.headers for name in _PROXY_HEADERS):
        return None
    named = request.headers.get("X-Forwarded-For") or request.headers.get("X-Real-IP", "")
    try:
        address = ipaddress.ip_address(named.rpartition(",")[2].strip())
    except ValueError:
        return "unknown"
    if address.version == 6 and not address.ipv4_mapped:
        return str(ipaddress.ip_network((address, 64), strict=False))  # One household has all of these.
    return str(address)


@dataclass(frozen=True)
class Caller:
    """What a request showed of itself. It outlives the request, for a stream's sake."""

    address: str
    forwarded_for: str | None
    secret: str
    token: str
    guest: str

    @classmethod
    def of_request(cls) -> "Caller":
        bearer = request.authorization.token if request.authorization else None
        return cls(
            request.remote_addr or "",
            _forwarded_for(),
            bearer or request.cookies.get(GM_COOKIE, ""),
            request.cookies.get(PLAYER_COOKIE, ""),
            request.cookies.get(GUEST_COOKIE, ""),
        )

    def may_enter(self, table: LiveTable) -> bool:
        """A tunnel's requests come from this computer too. One that is left running lets nobody in by itself."""
        return table.phones or (is_loopback(self.address) and (bool(table.public_url) or not self.forwarded_for))

    def is_gm(self, table: LiveTable) -> bool:
        return matches(self.secret, table.preferences.secret) if table.guarded else self.may_enter(table)

    def may_watch(self, table: LiveTable) -> bool:
        """Whether they may see what the TV shows. On the internet, that takes the code."""
        invited = not table.public_url or self.is_gm(table) or matches(self.guest, guest_token(table))
        return self.may_enter(table) and (invited or self._is_seated(table))

    def may_send_frames(self, table: LiveTable) -> bool:
        given = (self.secret, request.args.get("token", ""))
        is_gm = self.may_enter(table) and self.is_gm(table)
        return is_gm or any(matches(each, camera_token(table)) for each in given)

    def character(self, table: LiveTable) -> str | None:
        seats, characters = table.preferences.seats, table.campaign.state.characters
        return next((key for key, token in seats.items() if key in characters and matches(self.token, token)), None)

    def _is_seated(self, table: LiveTable) -> bool:
        return any(matches(self.token, token) for token in table.preferences.seats.values())

    def visitor(self, table: LiveTable) -> str:
        """Whom the limits count. Some tunnels name no address, so those who have proved themselves count apart."""
        if not (table.public_url and is_loopback(self.address)):
            return self.address
        if self.is_gm(table):
            return "::1"  # Counted as this computer, but not together with a tunnel that names nobody.
        if self.may_send_frames(table):
            return "the camera"
        if self._is_seated(table):
            return f"seat {self.token}"
        return f"through the tunnel from {self.forwarded_for}" if self.forwarded_for else self.address
