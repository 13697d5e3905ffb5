"""The pages. Each is an empty frame that renders the view that it asks for."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, make_response, redirect, render_template, request

from server.sharing.addresses import own_names
from server.sharing.links import camera_link
from server.web.access import NeedsCode, remember, require_gm, require_invitation
from server.web.callers import GM_COOKIE, Caller, matches
from server.web.context import context, live
from server.web.sender_api import require_sender

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def tv() -> str:
    require_invitation()
    return render_template("tv.html")


@blueprint.get("/overlay")
def overlay() -> str:
    require_invitation()
    return render_template("overlay.html")


@blueprint.get("/play")
def play() -> str:
    if "code" not in request.args and not Caller.of_request().may_watch(live()):
        return render_template("refused.html", message=NeedsCode.description, needs_code=True)
    require_invitation()
    return render_template("play.html")


@blueprint.get("/camera")
def camera() -> str:
    require_sender()
    listener, host = context().listener, urlsplit(request.host_url).hostname
    if listener and listener.secure_port and not request.is_secure and host in own_names():
        return render_template("warning.html", link=camera_link(live(), f"https://{host}:{listener.secure_port}"))
    return render_template("camera.html")


@blueprint.get("/gm")
def gm() -> Response:
    secret = live().preferences.secret
    if matches(request.args.get("key", ""), secret):
        # The redirect takes the secret out of the address bar, which may be on the TV next.
        return remember(make_response(redirect("/gm")), GM_COOKIE, secret)
    require_gm()
    return remember(make_response(render_template("gm.html")), GM_COOKIE, secret)


@blueprint.get("/log")
def log() -> str:
    require_gm()
    return render_template("log.html")
