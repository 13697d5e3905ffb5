"""The GM's camera: its picture, its set-up, and teaching it a deck."""

from contextlib import closing
from itertools import islice
from typing import Literal

import msgspec
from flask import Blueprint, Response, request
from werkzeug.exceptions import NotFound

from rules.cards import parse_card
from rules.errors import MalformedError
from rules.games import GAMES
from rules.state import Json
from rules.text import one_of
from server import lessons
from server.camera import DEMO, NO_CAMERA
from server.spread import BACK
from server.web.access import require_gm
from server.web.context import body, live
from vision.photos import as_jpeg
from vision.sources import Source, cameras
from vision.zones import Zones

_FRAMES_TO_ADJUST = 6
blueprint = Blueprint("camera", __name__, url_prefix="/api")
blueprint.before_request(require_gm)


class _Choice(msgspec.Struct, forbid_unknown_fields=True):
    source: str
    game: str | None = None
    """Which game the demo plays."""


class _Preferences(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    rotate: Literal[0, 90, 180, 270] | None = None
    mirror: bool | None = None
    dutch: bool | None = None
    speak: bool | None = None
    guided: bool | None = None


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


@blueprint.get("/camera/list")
def found() -> Json:
    return {"cameras": [{"source": str(number), "name": name} for number, name in cameras().items()]}


@blueprint.get("/camera/preview/<int(max=9999):number>")
def preview(number: int) -> Response:
    if live().camera.name == str(number):
        return picture()
    with closing(Source(str(number)).frames()) as frames:
        *_, frame = islice(frames, _FRAMES_TO_ADJUST)
    return _jpeg(as_jpeg(frame.picture, 480))


@blueprint.post("/camera/source")
def choose() -> Json:
    choice, table = body(_Choice), live()
    source = Source(choice.source.strip())
    # Files are for the command line alone. A page must not be able to make the server open one.
    if len(source.name) > 500 or not (source.is_live or source.name in (DEMO, NO_CAMERA)):
        raise MalformedError("Choose a camera, or give a stream's address beginning with http://, https:// or rtsp://.")
    game = choice.game and one_of(choice.game, GAMES, "a game")
    with table.changing():
        if source.name != DEMO:
            table.folder.prefer(camera=source.name)
        table.use_camera(source.name, game)
    return {}


@blueprint.post("/preferences")
def prefer() -> Json:
    changes, table = msgspec.to_builtins(body(_Preferences)), live()
    with table.changing():
        table.folder.prefer(**changes)
        if "guided" in changes:
            table.guide = not changes["guided"]
        if changes.keys() & {"rotate", "mirror", "dutch"}:
            table.refresh_camera()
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
