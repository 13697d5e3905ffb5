"""The GM's say over hands that are held up to the camera."""

import msgspec
from flask import Blueprint

from rules.errors import IllegalError
from rules.state import Json
from server.camera.holding import ShownHands
from server.web.access import limit
from server.web.context import body, live

blueprint = Blueprint("holding", __name__, url_prefix="/api/camera/hands")
blueprint.before_request(lambda: limit("commands"))


class _Side(msgspec.Struct, forbid_unknown_fields=True):
    side: str


def _hands() -> ShownHands:
    if not (hands := live().camera.hands):
        raise IllegalError("Cards are not being held up. Switch that on under Camera.")
    return hands


@blueprint.post("/next")
def choose() -> Json:
    side = body(_Side).side
    with live().changing():
        _hands().choose(side)
    return {}


@blueprint.post("/take-back")
def take_back() -> Json:
    side = body(_Side).side
    with live().changing():
        _hands().take_back(side)
    return {}


@blueprint.post("/again")
def count_again() -> Json:
    with live().changing():
        _hands().count_again()
    return {}
