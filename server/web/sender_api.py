"""A browser as the camera: inviting a phone, and taking in its frames."""

from flask import Blueprint, Response, request
from werkzeug.exceptions import Forbidden

from rules.state import Json
from server.sharing import links
from server.web.access import limit, require_gm
from server.web.callers import Caller
from server.web.context import context, live, qr_code, upload
from vision.advice import ADVICE
from vision.photos import load_frame

MAX_FRAME = 4 * 2**20
blueprint = Blueprint("sender", __name__, url_prefix="/api/camera")


def require_sender() -> None:
    if not Caller.of_request().may_send_frames(live()):
        raise Forbidden("This link no longer works. Scan the QR code under Camera, on the GM's page.")


def _links() -> list[str]:
    listener = context().listener
    return links.camera_links(live(), listener.port) if listener else []


@blueprint.post("/phone")
def invite() -> Json:
    """Makes a browser the camera, and lets a phone reach the camera's page by HTTPS."""
    require_gm()
    limit("changes of settings")
    hub = live()
    with hub.changing():
        hub.camera_choice.choose_a_phone()
    context().relisten()
    return {"links": _links()}


@blueprint.get("/phone/qr/<int:number>")
def invitation(number: int) -> Response:
    require_gm()
    return qr_code(_links(), number)


@blueprint.post("/frame")
def frame() -> Json:
    """The body is a JPEG. The reply is for whoever aims the camera, so it names no card."""
    require_sender()
    limit("frames")
    hub = live()
    hub.camera.receive_frame(load_frame(upload(MAX_FRAME)), request.args.get("sender", "")[:40])
    status, sighting = hub.camera.status, hub.camera.sighting
    return {
        "state": status.state,
        "cards": len(sighting.cards) if sighting else 0,
        "advice": [ADVICE[trouble] for trouble in sighting.troubles] if sighting else [],
        "message": status.message if status.state == "no camera" else "",
    }
