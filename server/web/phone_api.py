"""Switching phones on, and players joining."""

import secrets
from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, Response, jsonify, request

from rules.errors import IllegalError
from rules.state import Json
from server.sharing import links
from server.web.access import limit, remember, require_code, require_gm, require_player, require_power
from server.web.callers import GM_COOKIE, PLAYER_COOKIE, Caller, matches
from server.web.context import body, context, live, qr_code

blueprint = Blueprint("phones", __name__, url_prefix="/api")


class _Switch(msgspec.Struct, forbid_unknown_fields=True):
    on: bool


class _Seat(msgspec.Struct, forbid_unknown_fields=True):
    character: str
    code: str = ""


class _Newcomer(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    code: str = ""


def player_links() -> list[str]:
    listener = context().listener
    return links.player_links(live(), listener.port if listener else urlsplit(request.host_url).port or 80)


@blueprint.post("/phones")
def switch() -> Response:
    require_gm()
    on, hub = body(_Switch).on, live()
    with hub.changing():
        hub.access.switch_phones(on)
    context().relisten()
    return remember(jsonify({}), GM_COOKIE, hub.preferences.secret)


@blueprint.get("/phones")
def invitation() -> Json:
    require_gm()
    return {"links": player_links(), "code": live().preferences.join_code}


@blueprint.get("/phones/qr/<int:number>")
def invitation_picture(number: int) -> Response:
    require_gm()
    return qr_code(player_links(), number)


def _free(character: str | None) -> dict[str, str]:
    return {key: token for key, token in live().preferences.seats.items() if key != character}


@blueprint.post("/phones/release")
def release() -> Json:
    require_gm()
    character, hub = body(_Seat).character, live()
    with hub.changing():
        hub.folder.prefer(seats=_free(character))
    return {}


def _admit(code: str) -> None:
    if live().access.guarded:
        require_code(code)
    else:
        limit("attempts to join")


def _seat(character_id: str) -> Response:
    hub, caller = live(), Caller.of_request()
    with hub.changing():
        character, held = hub.campaign.state.character(character_id), caller.character(hub)
        if character.id in hub.preferences.seats and held != character.id:
            raise IllegalError(f"Someone has already joined as {character.name}. The GM can free the seat.")
        # A phone keeps its token from one campaign to the next, and so its seat in each.
        known = any(matches(caller.token, token) for token in hub.preferences.seats.values())
        token = caller.token if known else secrets.token_urlsafe(24)
        hub.folder.prefer(seats=_free(held) | {character.id: token})
    return remember(jsonify({}), PLAYER_COOKIE, token)


@blueprint.post("/play/join")
def join() -> Response:
    seat = body(_Seat)
    _admit(seat.code)
    return _seat(seat.character)


@blueprint.post("/play/create")
def create() -> Response:
    """Makes a character, and seats the phone there. Their deck is virtual if all the others are."""
    newcomer, hub = body(_Newcomer), live()
    _admit(newcomer.code)
    require_power("characters")
    with hub.changing():
        before = hub.campaign.state
        virtual = bool(before.decks) and all(deck.virtual for deck in before.decks.values())
        hub.campaign.command({"type": "save_character", "name": newcomer.name, "virtual": virtual})
        (created,) = hub.campaign.state.characters.keys() - before.characters.keys()
        return _seat(created)


@blueprint.post("/play/leave")
def leave() -> Json:
    character, hub = require_player(), live()
    with hub.changing():
        hub.folder.prefer(seats=_free(character))
    return {}
