"""What the GM sets for this computer, and quitting."""

from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, jsonify

from rules.game import Power
from server.sharing.addresses import public_origin
from server.sharing.discord import checked_webhook
from server.web.access import limit, remember, require_gm
from server.web.callers import GM_COOKIE
from server.web.context import body, context, live

Address = Annotated[str, msgspec.Meta(max_length=500)]
blueprint = Blueprint("settings", __name__, url_prefix="/api")
blueprint.before_request(require_gm)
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
def prefer() -> Response:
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
    # From a public URL on, being at this computer no longer makes the GM.
    return remember(jsonify({}), GM_COOKIE, hub.preferences.secret)


@blueprint.post("/quit")
def stop() -> Response:
    response = jsonify({})
    response.call_on_close(context().stopping.set)
    return response
