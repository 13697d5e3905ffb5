"""Switching phones on, and players joining."""

import secrets
from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, Response, jsonify, request

from rules.errors import IllegalError
from rules.state import Json
from server import links
from server.web.access import limit, remember, require_code, require_gm, require_player
from server.web.callers import GM_COOKIE, PLAYER_COOKIE, Caller, matches
from server.web.context import body, context, live, qr_code

blueprint = Blueprint("phones", __name__, url_prefix="/api")


class _Switch(msgspec.Struct, forbid_unknown_fields=True):
    on: bool


class _Seat(msgspec.Struct, forbid_unknown_fields=True):
    character: str
    code: str = ""


def _links() -> list[str]:
    listener = context().listener
    return links.player_links(live(), listener.port if listener else urlsplit(request.host_url).port or 80)


@blueprint.post("/phones")
def switch() -> Response:
    require_gm()
    on, table = body(_Switch).on, live()
    with table.changing():
        table.folder.prefer(phones=on)
        table.phones = on
    context().relisten()
    return remember(jsonify({}), GM_COOKIE, table.preferences.secret)


@blueprint.get("/phones")
def invitation() -> Json:
    require_gm()
    return {"links": _links(), "code": live().preferences.join_code}


@blueprint.get("/phones/qr/<int:number>")
def invitation_picture(number: int) -> Response:
    require_gm()
    return qr_code(_links(), number)


def _free(character: str | None) -> dict[str, str]:
    return {key: token for key, token in live().preferences.seats.items() if key != character}


@blueprint.post("/phones/release")
def release() -> Json:
    require_gm()
    character, table = body(_Seat).character, live()
    with table.changing():
        table.folder.prefer(seats=_free(character))
    return {}


@blueprint.post("/play/join")
def join() -> Response:
    seat, table, caller = body(_Seat), live(), Caller.of_request()
    if table.guarded:
        require_code(seat.code)
    else:
        limit("attempts to join")
    with table.changing():
        character, held = table.campaign.state.character(seat.character), caller.character(table)
        if character.id in table.preferences.seats and held != character.id:
            raise IllegalError(f"Someone has already joined as {character.name}. The GM can free the seat.")
        # A phone keeps its token from one campaign to the next, and so its seat in each.
        known = any(matches(caller.token, token) for token in table.preferences.seats.values())
        token = caller.token if known else secrets.token_urlsafe(24)
        table.folder.prefer(seats=_free(held) | {character.id: token})
    return remember(jsonify({}), PLAYER_COOKIE, token)


@blueprint.post("/play/leave")
def leave() -> Json:
    character, table = require_player(), live()
    with table.changing():
        table.folder.prefer(seats=_free(character))
    return {}
