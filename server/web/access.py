"""Who may do what, and how often."""

import hmac
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Response, request
from limits import parse
from werkzeug.exceptions import BadRequest, Forbidden, TooManyRequests

from server.listener import LOOPBACK, is_loopback, lan_addresses
from server.table import LiveTable
from server.web.context import context, live

GM_COOKIE, PLAYER_COOKIE = "upcard_gm", "upcard_player"
RATES = {
    "requests": parse("500/second"),
    "commands": parse("100/second"),
    "commands from a phone": parse("60/10 seconds"),
    "uploads": parse("40/minute"),
    "attempts to join": parse("30/minute"),
}
_A_YEAR = 365 * 24 * 3600


def matches(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass(frozen=True)
class Caller:
    """What a request showed of itself. It outlives the request, for a stream's sake."""

    address: str
    secret: str
    token: str

    @classmethod
    def of_request(cls) -> "Caller":
        bearer = request.authorization.token if request.authorization else None
        return cls(
            request.remote_addr or "",
            bearer or request.cookies.get(GM_COOKIE, ""),
            request.cookies.get(PLAYER_COOKIE, ""),
        )

    def may_enter(self, table: LiveTable) -> bool:
        return table.phones or is_loopback(self.address)

    def is_gm(self, table: LiveTable) -> bool:
        return matches(self.secret, table.preferences.secret) if table.phones else is_loopback(self.address)

    def character(self, table: LiveTable) -> str | None:
        seats, characters = table.preferences.seats, table.campaign.state.characters
        return next((key for key, token in seats.items() if key in characters and matches(self.token, token)), None)


def limit(what: str) -> None:
    if not context().limiter.hit(RATES[what], what, request.remote_addr or ""):
        raise TooManyRequests(f"Too many {what}: the limit is {RATES[what]}.", retry_after=RATES[what].get_expiry())


def require_gm() -> None:
    if not Caller.of_request().is_gm(live()):
        raise Forbidden("This is the GM's. Open the link that Upcard printed in its terminal.")


def require_player() -> str:
    if not (character := Caller.of_request().character(live())):
        raise Forbidden("Join as a character first.")
    return character


def remember(response: Response, cookie: str, value: str) -> Response:
    # Lax, or a phone's QR scanner would open the page without the cookie. Other sites are refused below.
    response.set_cookie(cookie, value, max_age=_A_YEAR, httponly=True, samesite="Lax")
    return response


def _is_our_name(host: str) -> bool:
    if host in ("localhost", LOOPBACK):
        return True
    name = socket.gethostname().lower().removesuffix(".local")
    return live().phones and host in (name, f"{name}.local", *lan_addresses())


def guard() -> None:
    """Runs before every request."""
    limit("requests")
    if not _is_our_name(urlsplit(f"//{request.host}").hostname or ""):
        raise BadRequest("That is not this computer's name.")
    if not Caller.of_request().may_enter(live()):
        raise Forbidden("Phones are switched off.")
    follows_a_link = (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Dest") == "document"
        and not request.path.startswith("/api/")
    )
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_a_link
    if foreign or request.origin not in (None, f"{request.scheme}://{request.host}"):
        raise Forbidden("Requests from other sites are refused.")


def harden(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    )
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
