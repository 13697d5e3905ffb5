"""Who sent a request, going by what it showed. Its address can count against it, but proves nothing."""

import ipaddress
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize
from urllib.parse import urlsplit

from flask import Response, after_this_request, request

from server.hub import Hub
from server.sharing.access import matches
from server.sharing.addresses import LOOPBACK, is_loopback, own_names

Cookie = Literal["gm", "player", "guest"]
_A_YEAR = 365 * 24 * 3600


def _cookie_name(cookie: Cookie) -> str:
    """Cookies go to every port of a host, so two Upcards on one computer would overwrite each other's."""
    return f"upcard_{cookie}_{request.environ['SERVER_PORT']}"


def remember(hub: Hub, cookie: Cookie, value: str) -> None:
    """Has the reply set a cookie."""
    public = urlsplit(hub.access.public_url)
    by_public_url = Caller.of_request().host == public.hostname or request.origin == hub.access.public_url
    secure = "https" in (request.scheme, request.headers.get("X-Forwarded-Proto"), by_public_url and public.scheme)

    @after_this_request
    def set_cookie(response: Response) -> Response:
        # Lax, or a phone's QR scanner would open the page without the cookie. The guard refuses other sites.
        response.set_cookie(_cookie_name(cookie), value, _A_YEAR, httponly=True, samesite="Lax", secure=secure)
        return response


def _forwarded_for() -> str | None:
    """The visitor's address as the nearest proxy saw it. Those before it in the list are the visitor's own claim."""
    named = request.headers.get("X-Forwarded-For") or request.headers.get("X-Real-IP", "")
    try:
        address = ipaddress.ip_address(named.rpartition(",")[2].strip())
    except ValueError:
        return None
    if address.version == 6 and not address.ipv4_mapped:
        return str(ipaddress.ip_network((address, 64), strict=False))  # One household has all of these.
    return str(address)


@dataclass(frozen=True)
class Caller:
    """It outlives the request, so that a stream can end as soon as its permission does."""

    address: str
    host: str
    forwarded_for: str | None
    key: str
    """The secret or the camera's token, from the link or the Authorization header."""
    code: str
    gm_cookie: str
    guest_cookie: str
    seat_token: str

    @classmethod
    def of_request(cls) -> "Caller":
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        # The box for the secret may be given the whole link.
        in_link = request.args.get("key", "").rpartition("?key=")[2] or request.args.get("token", "")
        address = request.remote_addr or ""
        return cls(
            address,
            urlsplit(f"//{request.host}").hostname or "",
            _forwarded_for() if is_loopback(address) else None,
            (in_link or (bearer if scheme.lower() == "bearer" else "")).strip(),
            request.args.get("code", ""),
            request.cookies.get(_cookie_name("gm"), ""),
            request.cookies.get(_cookie_name("guest"), ""),
            # Seats that were taken under the first release are kept in a cookie without the port.
            request.cookies.get(_cookie_name("player")) or request.cookies.get("upcard_player", ""),
        )

    def uses_our_name(self, hub: Hub) -> bool:
        return self.host in ("localhost", LOOPBACK, urlsplit(hub.access.public_url).hostname) or (
            self.host in own_names()
        )

    def is_shut_out(self, hub: Hub) -> bool:
        """With phones off, the network still reaches Upcard for a camera phone, and on connections that are open."""
        return not (hub.access.phones or is_loopback(self.address))

    def has_secret(self, hub: Hub) -> bool:
        return matches(self.key, hub.access.secret)

    def has_code(self, hub: Hub) -> bool:
        """As a phone's keyboard may type it: in any case or width, with spaces, a hyphen or a full stop."""
        return matches("".join(filter(str.isalnum, normalize("NFKC", self.code))).upper(), hub.access.code)

    def is_gm(self, hub: Hub) -> bool:
        return self.has_secret(hub) or matches(self.gm_cookie, hub.access.gm_token)

    def is_camera(self, hub: Hub) -> bool:
        return matches(self.key, hub.access.camera_token)

    def is_guest(self, hub: Hub) -> bool:
        return matches(self.guest_cookie, hub.access.guest_token)

    def character(self, hub: Hub) -> str | None:
        return hub.seats.character_of(self.seat_token)

    def may_watch(self, hub: Hub) -> bool:
        """Whether they may see what the TV shows, which takes the secret, a seat or the code."""
        invited = self.has_code(hub) or self.is_guest(hub) or bool(self.character(hub))
        return self.uses_our_name(hub) and (self.is_gm(hub) or (invited and not self.is_shut_out(hub)))

    @property
    def origin(self) -> str:
        """Where they are, as well as can be told."""
        return f"through a proxy from {self.forwarded_for}" if self.forwarded_for else self.address

    def visitor(self, hub: Hub) -> str:
        """Whom the limits count. Some tunnels name no address, so those who have proved themselves count apart."""
        if self.is_gm(hub):
            return "the GM"
        if self.is_camera(hub):
            return "the camera"
        if character := self.character(hub):
            return f"seat {character}"
        return f"{'a guest' if self.is_guest(hub) else 'a stranger'} {self.origin}"

    def is_one_phone(self, hub: Hub) -> bool:
        """False for the GM, and for guests behind a tunnel that does not tell them apart."""
        return not self.is_gm(hub) and (bool(self.character(hub)) or not is_loopback(self.origin))
