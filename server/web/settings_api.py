"""What the GM sets for this computer, and quitting."""

from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, jsonify

from rules.game import Power
from rules.state import Json
from server.sharing.addresses import public_origin
from server.sharing.discord import checked_webhook
from server.web.access import limit
from server.web.callers import remember
from server.web.context import body, context, links, live

Address = Annotated[str, msgspec.Meta(max_length=500)]
blueprint = Blueprint("settings", __name__, url_prefix="/api")
blueprint.before_request(lambda: limit("changes of settings"))


class _Preferences(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    rotate: Literal[0, 90, 180, 270] | None = None
    mirror: bool | None = None
    hold_up: bool | None = None
    dutch: bool | None = None
    speak: bool | None = None
    sound: bool | None = None
    phone_powers: tuple[Power, ...] | None = None
    guided: bool | None = None
    public_url: Address | None = None
    discord_webhook: Address | None = None


@blueprint.post("/preferences")
def prefer() -> Json:
    changes, hub = msgspec.to_builtins(body(_Preferences)), live()
    for key, checked in (("public_url", public_origin), ("discord_webhook", checked_webhook)):
        if key in changes:
            changes[key] = checked(changes[key])
    with hub.changing():
        hub.folder.prefer(**changes)
        if "public_url" in changes:
            hub.access.set_public_url(changes["public_url"])
        if "discord_webhook" in changes:
            hub.discord.use(changes["discord_webhook"])
        if "guided" in changes:
            hub.shelf.set_guided(changes["guided"])
        if changes.keys() & {"rotate", "mirror", "hold_up", "dutch"}:
            hub.camera.refresh()
    return {}


@blueprint.post("/access/code")
def renew_code() -> Json:
    """Screens and phones that have no seat need the new one."""
    with (hub := live()).changing():
        hub.access.renew_code()
        return {"code": hub.access.code}


@blueprint.post("/access/secret")
def renew_secret() -> Json:
    """Every browser but this one is signed out."""
    with (hub := live()).changing():
        hub.access.renew_secret()
        hub.folder.note_running(link := links().gm)
        remember(hub, "gm", hub.access.gm_token)
    return {"link": link}


@blueprint.post("/quit")
def stop() -> Response:
    response = jsonify({})
    response.call_on_close(context().stopping.set)
    return response
