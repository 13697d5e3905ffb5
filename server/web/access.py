"""Lets requests in, or refuses them: by who sent them, from where, and how often."""

from dataclasses import replace
from urllib.parse import urlsplit

from flask import Response, after_this_request, request
from limits import parse
from werkzeug.exceptions import BadRequest, Forbidden, TooManyRequests

from rules.game import Power
from server.play.campaign import SWITCHED_OFF
from server.sharing.addresses import LOOPBACK, own_names
from server.web.callers import GUEST_COOKIE, Caller, guest_token, matches
from server.web.context import context, live

RATES = {
    "requests": parse("500/second"),
    "commands": parse("100/second"),
    "commands from a phone": parse("60/10 seconds"),
    "readings of the log": parse("60/10 seconds"),
    "uploads": parse("40/minute"),
    "attempts to join": parse("30/minute"),
    "frames": parse("60/second"),
    "changes of settings": parse("20/second"),
}
_WRONG_CODES_OF_ALL = parse("300/minute")
_FOR_A_CAMERA_PHONE = ("static", "pages.camera", "sender.frame")
_A_YEAR = 365 * 24 * 3600


class NeedsCode(Forbidden):
    description = "Type the six-letter code from the GM's screen, or open the link that the GM sent you."


def limit(what: str) -> None:
    if not context().limiter.hit(RATES[what], what, Caller.of_request().visitor(live())):
        raise TooManyRequests(f"Too many {what}: the limit is {RATES[what]}.", retry_after=RATES[what].get_expiry())


def require_gm() -> None:
    if not Caller.of_request().is_gm(live()):
        raise Forbidden("This is the GM's. Open the link that Upcard printed in its terminal, or start Upcard again.")


def require_power(power: Power) -> None:
    if power not in live().preferences.phone_powers:
        raise Forbidden(SWITCHED_OFF)


def require_player() -> str:
    if not (character := Caller.of_request().character(live())):
        raise Forbidden("Join as a character first.")
    return character


def require_code(code: str) -> None:
    """Guesses are also counted all together, since whoever is on the internet can have many addresses."""
    limit("attempts to join")
    limiter, hub = context().limiter, live()
    if not limiter.test(_WRONG_CODES_OF_ALL, "wrong codes"):
        raise TooManyRequests("Too many wrong codes are being tried. Try again in a minute.", retry_after=60)
    if not matches("".join(code.split()).upper(), hub.preferences.join_code):
        limiter.hit(_WRONG_CODES_OF_ALL, "wrong codes")
        raise NeedsCode("That code is wrong. Scan the QR code on the GM's screen, or ask for its six letters.")
    after_this_request(lambda response: remember(response, GUEST_COOKIE, guest_token(hub)))


def require_invitation() -> Caller:
    """For whatever shows the table. Returns the caller, with the code in the link counted in their favour."""
    caller, hub = Caller.of_request(), live()
    if caller.may_watch(hub):
        return caller
    if "code" not in request.args:
        raise NeedsCode
    require_code(request.args["code"])
    return replace(caller, guest=guest_token(hub))


def remember(response: Response, cookie: str, value: str) -> Response:
    # Lax, or a phone's QR scanner would open the page without the cookie. Other sites are refused below.
    secure = request.headers.get("X-Forwarded-Proto") == "https"
    response.set_cookie(cookie, value, max_age=_A_YEAR, httponly=True, samesite="Lax", secure=secure)
    return response


def _is_our_name(host: str) -> bool:
    hub = live()
    if host in ("localhost", LOOPBACK) or (hub.access.public_url and host == urlsplit(hub.access.public_url).hostname):
        return True
    return (hub.access.phones or hub.takes_a_phone_as_camera) and host in own_names()


def guard() -> None:
    """Runs before every request."""
    limit("requests")
    hub, caller = live(), Caller.of_request()
    if not _is_our_name(urlsplit(f"//{request.host}").hostname or ""):
        raise BadRequest("That is not this computer's name. Behind a tunnel, give Upcard its public URL in Settings.")
    if not (caller.may_enter(hub) or (hub.takes_a_phone_as_camera and request.endpoint in _FOR_A_CAMERA_PHONE)):
        raise Forbidden("Upcard has no public URL." if caller.forwarded_for else "Phones are switched off.")
    follows_a_link = (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Dest") == "document"
        and not request.path.startswith("/api/")
    )
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_a_link
    if foreign or request.origin not in (None, f"{request.scheme}://{request.host}", hub.access.public_url or None):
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
