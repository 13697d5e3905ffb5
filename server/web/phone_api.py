"""Switching phones on, and players joining."""

import msgspec
from flask import Blueprint, Response

from rules.state import Json
from server.web.access import admits, limit, require_invitation, require_player, require_power
from server.web.callers import Caller, remember
from server.web.context import body, context, links, live, qr_code

blueprint = Blueprint("phones", __name__, url_prefix="/api")


class _Switch(msgspec.Struct, forbid_unknown_fields=True):
    on: bool


class _Invited(msgspec.Struct):
    code: str = ""


class _Seat(msgspec.Struct, forbid_unknown_fields=True):
    character: str
    code: str = ""


class _Newcomer(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    code: str = ""


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    request: str
    approve: bool


@blueprint.post("/phones")
def switch() -> Json:
    on, hub = body(_Switch).on, live()
    with hub.changing():
        hub.access.switch_phones(on)
    context().relisten()
    return {}


@blueprint.get("/phones")
def invitation() -> Json:
    each = links()
    screens = {"tv": each.tv, "overlay": each.overlay}
    return {"links": each.players, "remote": each.remote_player, "code": live().access.code, **screens}


@blueprint.get("/phones/qr/<int:number>")
def invitation_picture(number: int) -> Response:
    return qr_code(links().players, number)


@blueprint.post("/phones/release")
def release() -> Json:
    character, hub = body(_Seat).character, live()
    with hub.changing():
        hub.seats.free(character)
    return {}


@blueprint.post("/phones/answer")
def answer() -> Json:
    answered, hub = body(_Answer), live()
    with hub.changing():
        hub.seats.answer(answered.request, answered.approve)
    return {}


def _require_code() -> None:
    limit("attempts to join")
    require_invitation(body(_Invited).code)


@blueprint.post("/play/join")
@admits(_require_code)
def join() -> Json:
    seat, hub = body(_Seat), live()
    with hub.changing():
        remember(hub, "player", hub.seats.take(seat.character, Caller.of_request().seat_token))
    return {}


@blueprint.post("/play/ask")
@admits(_require_code)
def ask() -> Json:
    """For a seat that is taken."""
    seat, hub = body(_Seat), live()
    with hub.changing():
        remember(hub, "player", hub.seats.ask(seat.character, Caller.of_request().seat_token))
    return {}


@blueprint.post("/play/create")
@admits(_require_code)
def create() -> Json:
    """Makes a character, and seats the phone there. Their deck is virtual if all the others are."""
    newcomer, hub = body(_Newcomer), live()
    require_power("characters")
    with hub.changing():
        before = hub.campaign.state
        virtual = bool(before.decks) and all(deck.virtual for deck in before.decks.values())
        hub.campaign.command({"type": "save_character", "name": newcomer.name, "virtual": virtual})
        (created,) = hub.campaign.state.characters.keys() - before.characters.keys()
        remember(hub, "player", hub.seats.take(created, Caller.of_request().seat_token))
    return {}


@blueprint.post("/play/leave")
@admits(require_player)
def leave() -> Json:
    character, hub = require_player(), live()
    with hub.changing():
        hub.seats.free(character)
    return {}
