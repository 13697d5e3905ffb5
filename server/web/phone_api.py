"""Switching phones on, and players joining."""

import io
import secrets

import msgspec
import segno
from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import Forbidden, NotFound

from rules.errors import IllegalError
from rules.state import Json
from server.listener import lan_addresses
from server.web.access import GM_COOKIE, PLAYER_COOKIE, Caller, limit, matches, remember, require_gm, require_player
from server.web.context import body, context, live

blueprint = Blueprint("phones", __name__, url_prefix="/api")


class _Switch(msgspec.Struct, forbid_unknown_fields=True):
    on: bool


class _Seat(msgspec.Struct, forbid_unknown_fields=True):
    character: str
    code: str = ""


def _links() -> list[str]:
    port, code = request.host.rpartition(":")[2] if ":" in request.host else 80, live().preferences.join_code
    return [f"http://{address}:{port}/play?code={code}" for address in lan_addresses()]


@blueprint.post("/phones")
def switch() -> Response:
    require_gm()
    on, table = body(_Switch).on, live()
    with table.changing():
        table.folder.prefer(phones=on)
        table.phones = on
    context().listen_everywhere(on)
    return remember(jsonify({}), GM_COOKIE, table.preferences.secret)


@blueprint.get("/phones")
def invitation() -> Json:
    require_gm()
    return {"links": _links(), "code": live().preferences.join_code}


@blueprint.get("/phones/qr/<int:number>")
def qr_code(number: int) -> Response:
    require_gm()
    if number >= len(links := _links()):
        raise NotFound("This computer is not on a network.")
    picture = io.BytesIO()
    segno.make(links[number]).save(picture, kind="png", scale=8)
    return Response(picture.getvalue(), mimetype="image/png")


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
    limit("attempts to join")
    seat, table, caller = body(_Seat), live(), Caller.of_request()
    if table.phones and not matches("".join(seat.code.split()).upper(), table.preferences.join_code):
        raise Forbidden("That code is wrong. Scan the QR code on the GM's screen, or ask for its six letters.")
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
