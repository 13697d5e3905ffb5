"""A browser as the camera: inviting a phone, and taking in its frames."""

from flask import Blueprint, Response, after_this_request, request

from rules.errors import IllegalError
from rules.state import Json
from server.web.access import admits, limit, require_sender
from server.web.context import context, links, live, qr_code, upload
from vision.advice import ADVICE
from vision.photos import load_frame

MAX_FRAME = 4 * 2**20
blueprint = Blueprint("sender", __name__, url_prefix="/api/camera")


@blueprint.post("/phone")
def invite() -> Json:
    """Makes a browser the camera, and lets a phone reach the camera's page by HTTPS."""
    limit("changes of settings")
    hub = live()
    with hub.changing():
        hub.camera_choice.choose_a_phone()
    context().relisten()
    return {"links": links().cameras}


@blueprint.get("/phone/qr/<int:number>")
def invitation(number: int) -> Response:
    return qr_code(links().cameras, number)


def _note_once_sent(response: Response) -> Response:
    response.call_on_close(context().sender_told.set)
    return response


@blueprint.post("/frame")
@admits(require_sender)
def frame() -> Json:
    """The body is a JPEG. The reply is for whoever aims the camera, so it names no card."""
    limit("frames")
    hub = live()
    try:
        hub.camera.receive_frame(load_frame(upload(MAX_FRAME)), request.args.get("sender", "")[:40])
    except IllegalError:
        after_this_request(_note_once_sent)
        raise
    status, sighting = hub.camera.status, hub.camera.sighting
    return {
        "state": status.state,
        "cards": len(sighting.cards) if sighting else 0,
        "advice": [ADVICE[trouble] for trouble in sighting.troubles] if sighting else [],
        "message": status.message if status.state == "no camera" else "",
    }
