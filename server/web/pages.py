"""The pages. Each but the mat is an empty frame that renders the view that it asks for."""

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from server.sharing.addresses import own_names
from server.views.mat import printed
from server.web.access import admits, require_invitation, require_sender
from server.web.callers import Caller, remember
from server.web.context import context, links, live

blueprint = Blueprint("pages", __name__)


@blueprint.before_request
def sign_in() -> Response | None:
    """The redirect takes the secret out of the address bar, which may be on the TV next."""
    if "key" not in request.args:
        return None
    if Caller.of_request().has_secret(hub := live()):
        remember(hub, "gm", hub.access.gm_token)
    return redirect(request.path)


@blueprint.get("/")
@admits(require_invitation)
def tv() -> str:
    return render_template("tv.html")


@blueprint.get("/overlay")
@admits(require_invitation)
def overlay() -> str:
    return render_template("overlay.html")


@blueprint.get("/play")
@admits(require_invitation)
def play() -> str:
    return render_template("play.html")


@blueprint.get("/camera")
@admits(require_sender)
def camera() -> str:
    listener, host = context().listener, Caller.of_request().host
    if listener and listener.secure_port and not request.is_secure and host in own_names():
        return render_template("warning.html", link=links().camera(f"https://{host}:{listener.secure_port}"))
    return render_template("camera.html")


@blueprint.get("/gm")
def gm() -> str:
    return render_template("gm.html")


@blueprint.get("/decks")
def decks() -> str:
    return render_template("decks.html")


@blueprint.get("/mat")
def mat() -> str:
    with (hub := live()).lock:
        return render_template("mat.html", mat=printed(hub.camera.zoning), title=hub.campaign.game.title)


@blueprint.get("/log")
def log() -> str:
    return render_template("log.html")
