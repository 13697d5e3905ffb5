"""Lets requests in, or refuses them: by what they show, and how often they come.

A route is the GM's alone, unless `admits` names another check for it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from flask import Response, current_app, request
from limits import parse
from werkzeug.exceptions import BadRequest, Forbidden, TooManyRequests

from rules.errors import IllegalError
from rules.game import Power
from server.play.campaign import SWITCHED_OFF
from server.web.callers import Caller, remember
from server.web.context import context, live

Route = TypeVar("Route", bound=Callable[..., object])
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
_WRONG_GUESSES_OF_ONE, _WRONG_GUESSES_OF_ALL = parse("30/minute"), parse("300/minute")
_ONCE = parse("1/minute")
_UNGUESSABLE_LENGTH = 24
_CHECKS: dict[Callable[..., object], Callable[[], object]] = {}


class NeedsCode(Forbidden):
    description = "This needs the six-letter code. The GM finds it under Phones, and can send you a link that has it."


class NeedsSecret(Forbidden):
    description = (
        "This needs the GM's secret. On the GM's computer, open the link that “upcard link” prints in a terminal. "
        "If you start Upcard with a double click, do that again."
    )


def admits(check: Callable[[], object]) -> Callable[[Route], Route]:
    """Opens a route to whoever passes `check`."""

    def opened(route: Route) -> Route:
        _CHECKS[route] = check
        return route

    return opened


def limit(what: str) -> None:
    if not context().limiter.hit(RATES[what], what, Caller.of_request().visitor(live())):
        raise TooManyRequests(f"Too many {what}: the limit is {RATES[what]}.", retry_after=RATES[what].get_expiry())


def _limit_guesses(what: str, is_a_miss: Callable[[], bool]) -> None:
    """Past the limit a right guess is refused too, or the limit would slow nobody.

    Guesses are also counted all together, since whoever is on the internet can have many addresses.
    """
    limiter = context().limiter
    counts = [(_WRONG_GUESSES_OF_ONE, what, Caller.of_request().origin), (_WRONG_GUESSES_OF_ALL, what, "all")]
    if not all(limiter.test(*count) for count in counts):
        raise TooManyRequests(f"Too many wrong {what} are being tried. Try again in a minute.", retry_after=60)
    for count in counts if is_a_miss() else ():
        limiter.hit(*count)


def require_gm() -> None:
    if not Caller.of_request().is_gm(live()):
        raise NeedsSecret


def require_power(power: Power) -> None:
    if power not in live().preferences.phone_powers:
        raise Forbidden(SWITCHED_OFF)


def _require_a_way_in(caller: Caller) -> None:
    if caller.is_shut_out(live()) and not caller.is_gm(live()):
        raise Forbidden("Phones are switched off. The GM can switch them on, under Phones.")


def require_invitation(code: str = "") -> None:
    """For whatever shows the table. `code` is one that came in the body, and not in the link."""
    caller, hub = Caller.of_request(), live()
    _require_a_way_in(caller)
    given = replace(caller, code=code or caller.code)
    if replace(caller, code="").may_watch(hub):
        return
    if not given.code:
        raise NeedsCode
    _limit_guesses("codes", is_a_miss=lambda: not given.has_code(hub))
    if not given.has_code(hub):
        raise NeedsCode("That code is wrong, or the GM has made a new one. The GM finds it under Phones.")
    remember(hub, "guest", hub.access.guest_token)


def require_player() -> str:
    caller, hub = Caller.of_request(), live()
    _require_a_way_in(caller)
    if not (character := caller.character(hub)):
        raise (IllegalError if caller.is_gm(hub) else Forbidden)("Join as a character first.")
    return character


def require_sender() -> None:
    caller, hub = Caller.of_request(), live()
    if not (caller.is_gm(hub) or caller.is_camera(hub)):
        raise Forbidden("This link no longer works. Scan the QR code under Camera, on the GM's page.")


def _refuse_other_sites() -> None:
    follows_a_link = (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Dest") == "document"
        and not request.path.startswith("/api/")
    )
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not follows_a_link
    if foreign or request.origin not in (None, f"{request.scheme}://{request.host}", live().access.public_url or None):
        raise Forbidden(
            "Requests from other sites are refused. Behind a proxy, give Upcard its public URL in Settings."
        )


def _guard_a_short_secret(caller: Caller) -> None:
    """UPCARD_SECRET may be one that could be guessed. A script that repeats an outdated one is not guessing."""
    hub, limiter = live(), context().limiter
    if caller.key and len(hub.access.secret) < _UNGUESSABLE_LENGTH and not caller.is_camera(hub):
        _limit_guesses("secrets", lambda: not caller.has_secret(hub) and limiter.hit(_ONCE, str(hash(caller.key))))


def guard() -> None:
    """Runs before every request."""
    hub, caller = live(), Caller.of_request()
    _guard_a_short_secret(caller)
    limit("requests")
    if not caller.uses_our_name(hub):
        raise BadRequest("That is not this computer's name. Behind a tunnel, give Upcard its public URL in Settings.")
    _refuse_other_sites()
    if request.endpoint not in (None, "static"):
        _CHECKS.get(current_app.view_functions[request.endpoint or ""], require_gm)()


def harden(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    )
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
