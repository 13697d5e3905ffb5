"""The GM's camera: its picture, its set-up, and teaching it a deck."""

from contextlib import closing
from itertools import islice

import msgspec
from flask import Blueprint, Response, request
from werkzeug.exceptions import NotFound

from rules.cards import parse_card
from rules.state import Json
from server.play.matching import BACK
from server.web.access import limit
from server.web.context import body, context, live
from vision.photos import as_jpeg
from vision.sources import Source
from vision.sources.base import SourceError
from vision.sources.webcam import Webcam, cameras, number_of
from vision.zones import Corners, Facing, Zones

_NEXT_FRAME_SECONDS = 4
_FRAMES_TO_ADJUST = 6
blueprint = Blueprint("camera", __name__, url_prefix="/api")


class _Choice(msgspec.Struct, forbid_unknown_fields=True):
    source: str
    game: str | None = None
    """Which game the demo plays."""


class _Trust(msgspec.Struct, forbid_unknown_fields=True):
    certificate: str


class _Layout(msgspec.Struct, forbid_unknown_fields=True):
    places: list[str] = []


class _LiningUp(msgspec.Struct, forbid_unknown_fields=True):
    corners: Corners


class _Turned(msgspec.Struct, forbid_unknown_fields=True):
    zone: str
    facing: Facing


class _Practice(msgspec.Struct, forbid_unknown_fields=True):
    step: str


class _Lesson(msgspec.Struct, forbid_unknown_fields=True):
    lesson: int | None = None


def _jpeg(content: bytes | None) -> Response:
    return Response(content, mimetype="image/jpeg") if content else Response(status=204)


@blueprint.get("/camera/picture")
def picture() -> Response:
    return _jpeg(live().camera.picture())


@blueprint.get("/camera/card/<spot_id>")
def close_up(spot_id: str) -> Response:
    if not (picture := live().camera.close_up(spot_id)):
        raise NotFound("There is no picture of that card.")
    return _jpeg(picture)


def _number_in_use() -> int | None:
    webcam = live().camera.back_end
    if not isinstance(webcam, Webcam):
        return None
    try:
        return number_of(webcam.device) if webcam.device else webcam.number
    except SourceError:
        return None


@blueprint.get("/camera/list")
def found() -> Json:
    return {"cameras": [{"source": str(number), "name": name} for number, name in cameras().items()]}


@blueprint.get("/camera/preview/<int(max=9999):number>")
def preview(number: int) -> Response:
    if number == _number_in_use():
        return picture()
    with closing(Source(str(number)).frames()) as frames:
        *_, frame = islice(frames, _FRAMES_TO_ADJUST)
    return _jpeg(as_jpeg(frame.picture, 480))


@blueprint.post("/camera/source")
def choose() -> Json:
    choice, hub = body(_Choice), live()
    with hub.changing():
        was_sending = hub.takes_a_phone_as_camera and hub.camera.status.state not in ("no camera", "starting")
        context().sender_told.clear()
        hub.camera_choice.choose(choice.source.strip(), choice.game)
    if was_sending and not hub.takes_a_phone_as_camera:
        # The phone's port stays open for its next frame, or it would take the silence for a fault of the Wi-Fi.
        context().sender_told.wait(_NEXT_FRAME_SECONDS)
    context().relisten()
    return {}


@blueprint.post("/camera/trust")
def trust() -> Json:
    limit("changes of settings")
    certificate, hub = body(_Trust).certificate, live()
    with hub.changing():
        hub.camera_choice.trust(certificate)
    return {}


@blueprint.post("/camera/zones")
def set_zones() -> Json:
    """With null, the game's own zones come back."""
    zones, hub = msgspec.json.decode(request.get_data(), type=Zones | None), live()
    with hub.changing():
        hub.camera.zoning.keep(zones)
    return {}


@blueprint.post("/camera/layout")
def lay_out() -> Json:
    places, hub = body(_Layout).places, live()
    with hub.changing():
        hub.camera.zoning.lay_out(places)
    return {}


@blueprint.post("/camera/mat")
def line_up() -> Json:
    corners, hub = body(_LiningUp).corners, live()
    with hub.changing():
        hub.camera.zoning.line_up(corners)
    return {}


@blueprint.post("/camera/facing")
def face() -> Json:
    turned, hub = body(_Turned), live()
    with hub.changing():
        hub.camera.zoning.face(turned.zone, turned.facing)
        hub.camera.refresh()
    return {}


@blueprint.post("/camera/practice")
def practise() -> Json:
    live().teacher.practise(body(_Practice).step)
    return {}


@blueprint.post("/camera/teach")
def teach() -> Json:
    """The body gives each card's id and what it is."""
    named = {key: BACK if card == BACK else str(parse_card(card)) for key, card in body(dict[str, str]).items()}
    live().teacher.teach(named)
    return {}


@blueprint.post("/camera/forget")
def forget() -> Json:
    """One lesson, or with none named all of them."""
    live().teacher.forget(body(_Lesson).lesson if request.get_data() else None)
    return {}
