"""Who sent a request, and what they may do."""

import hmac
import ipaddress
from dataclasses import dataclass

from flask import request

from server.hub import Hub
from server.sharing.addresses import is_loopback
from server.sharing.links import camera_token, derived_token

GM_COOKIE, PLAYER_COOKIE, GUEST_COOKIE = "upcard_gm", "upcard_player", "upcard_guest"
_PROXY_HEADERS = ("X-Forwarded-For", "X-Real-IP", "Forwarded")


def matches(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def guest_token(hub: Hub) -> str:
    """Shows that its holder once gave the code. Unlike the code, it is too long to guess."""
    return derived_token(hub, f"guest {hub.preferences.join_code}")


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

    def may_enter(self, hub: Hub) -> bool:
        """A tunnel's requests come from this computer too. One that is left running lets nobody in by itself."""
        return hub.access.phones or (
            is_loopback(self.address) and (bool(hub.access.public_url) or not self.forwarded_for)
        )

    def is_gm(self, hub: Hub) -> bool:
        return matches(self.secret, hub.preferences.secret) if hub.access.guarded else self.may_enter(hub)

    def may_watch(self, hub: Hub) -> bool:
        """Whether they may see what the TV shows. On the internet, that takes the code."""
        invited = not hub.access.public_url or self.is_gm(hub) or matches(self.guest, guest_token(hub))
        return self.may_enter(hub) and (invited or self._is_seated(hub))

    def may_send_frames(self, hub: Hub) -> bool:
        given = (self.secret, request.args.get("token", ""))
        is_gm = self.may_enter(hub) and self.is_gm(hub)
        return is_gm or any(matches(each, camera_token(hub)) for each in given)

    def character(self, hub: Hub) -> str | None:
        seats, characters = hub.preferences.seats, hub.campaign.state.characters
        return next((key for key, token in seats.items() if key in characters and matches(self.token, token)), None)

    def _is_seated(self, hub: Hub) -> bool:
        return any(matches(self.token, token) for token in hub.preferences.seats.values())

    def visitor(self, hub: Hub) -> str:
        """Whom the limits count. Some tunnels name no address, so those who have proved themselves count apart."""
        if not (hub.access.public_url and is_loopback(self.address)):
            return self.address
        if self.is_gm(hub):
            return "::1"  # Counted as this computer, but not together with a tunnel that names nobody.
        if self.may_send_frames(hub):
            return "the camera"
        if self._is_seated(hub):
            return f"seat {self.token}"
        return f"through the tunnel from {self.forwarded_for}" if self.forwarded_for else self.address
