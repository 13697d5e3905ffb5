"""The GM's camera: its picture, its set-up, and teaching it a deck."""

from contextlib import closing
from itertools import islice

import msgspec
from flask import Blueprint, Response, request
from werkzeug.exceptions import NotFound

from rules.cards import parse_card
from rules.errors import IllegalError, MalformedError
from rules.state import Json
from rules.text import one_of
from server.camera import lessons
from server.camera.session import DEMO, NO_CAMERA, USUAL
from server.play.spread import BACK
from server.web.access import limit, require_gm
from server.web.context import body, context, live
from vision.photos import as_jpeg
from vision.sources import Source, SourceError, cameras
from vision.sources.webcam import Webcam, devices, number_of
from vision.zones import Zones

_FRAMES_TO_ADJUST = 6
blueprint = Blueprint("camera", __name__, url_prefix="/api")
blueprint.before_request(require_gm)


class _Choice(msgspec.Struct, forbid_unknown_fields=True):
    source: str
    game: str | None = None
    """Which game the demo plays."""


class _Trust(msgspec.Struct, forbid_unknown_fields=True):
    certificate: str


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
    if not (evidence := live().camera.evidence.get(spot_id)):
        raise NotFound("There is no picture of that card.")
    return _jpeg(as_jpeg(evidence.close_up))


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
    choice, table = body(_Choice), live()
    name = choice.source.strip()
    name = (table.preferences.camera or NO_CAMERA) if name == USUAL else name
    source = Source(name)
    # Files are for the command line alone. A page must not be able to make the server open one.
    if len(name) > 500 or not (source.is_live or name in (DEMO, NO_CAMERA)):
        raise MalformedError("Choose a camera, or give a stream's address beginning with http://, https:// or rtsp://.")
    game = choice.game and table.folder.library.get(choice.game).name
    is_new = name != DEMO and choice.source.strip() != USUAL
    device = devices().get(int(name)) if is_new and source.is_camera else None
    with table.changing():
        if is_new:
            trusted = table.preferences.camera_certificate if name == table.preferences.camera else ""
            table.folder.prefer(camera=name, camera_device=device, camera_certificate=trusted, phone_camera=False)
        table.use_camera(name, game)
    context().relisten()
    return {}


@blueprint.post("/camera/trust")
def trust() -> Json:
    """Accept the certificate that the stream has shown, and from now on no other."""
    limit("changes of settings")
    certificate, table = body(_Trust).certificate, live()
    with table.changing():
        if not certificate or certificate != table.camera.status.certificate:
            raise IllegalError("The stream has not shown that certificate.")
        table.folder.prefer(camera=table.camera.name, camera_certificate=certificate)
        table.use_camera(table.camera.name)
    return {}


@blueprint.post("/camera/zones")
def set_zones() -> Json:
    """With null, the game's own zones come back."""
    zones, table = msgspec.json.decode(request.get_data(), type=Zones | None), live()
    with table.changing():
        table.set_zones(zones or table.default_zones)
    return {}


@blueprint.post("/camera/practice")
def practise() -> Json:
    step, table = body(_Practice).step, live()
    with table.changing():
        table.practice = step and one_of(step, ("test", *lessons.STEPS), "a step")
        if not table.practice:
            table.taught_ids = set()
    return {}


@blueprint.post("/camera/teach")
def teach() -> Json:
    """The body gives each card's id and what it is."""
    named = {key: BACK if card == BACK else str(parse_card(card)) for key, card in body(dict[str, str]).items()}
    live().teach(named)
    return {}


@blueprint.post("/camera/forget")
def forget() -> Json:
    """One lesson, or with none named all of them."""
    live().forget(body(_Lesson).lesson if request.get_data() else None)
    return {}
