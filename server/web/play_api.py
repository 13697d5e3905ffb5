"""Views out and commands in."""

from collections.abc import Callable
from contextlib import closing

from flask import Blueprint, Response, request
from werkzeug.exceptions import BadRequest, Forbidden, NotFound

from rules.state import Json
from rules.views import Viewer
from server.views import log, packs
from server.web.access import admits, limit, require_gm, require_invitation, require_player, require_power
from server.web.callers import Caller
from server.web.context import body, context, live, upload
from server.web.streams import Audience
from vision.photos import load_photo

MAX_PHOTO = 50 * 2**20
MAX_EVENINGS = 30
blueprint = Blueprint("play", __name__, url_prefix="/api")


def _require_the_view() -> None:
    require_gm() if request.args.get("view") == "gm" else require_invitation()


def _audience() -> Callable[[], Audience | None]:
    """The page asks for its view, and its cookies only permit it: the TV's tab has the GM's cookies too."""
    name, caller, hub = request.args.get("view", "tv"), Caller.of_request(), live()
    if name not in ("tv", "gm", "play"):
        raise BadRequest("The view is tv, gm or play.")

    def audience() -> Audience | None:
        if not caller.may_watch(hub) or (name == "gm" and not caller.is_gm(hub)):
            return None
        return name, caller.character(hub) if name == "play" else None

    return audience


@blueprint.get("/state")
@admits(_require_the_view)
def state() -> Response:
    """With If-None-Match, a view that has not changed is not sent again. Pages poll this where streams are held up."""
    audience = _audience()
    with live().lock:
        if not (allowed := audience()):
            raise Forbidden
        response = Response(context().streams.view(allowed), mimetype="application/json")
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/stream")
@admits(_require_the_view)
def stream() -> Response:
    caller, hub, for_gm = Caller.of_request(), live(), request.args.get("view") == "gm"
    return context().streams.respond(_audience(), caller.visitor(hub), caller.is_one_phone(hub), for_gm)


@blueprint.post("/command")
def command() -> Json:
    limit("commands")
    return {"applied": live().command(body(Json))}


@blueprint.post("/play/command")
@admits(require_player)
def player_command() -> Json:
    character = require_player()
    limit("commands from a phone")
    return {"applied": live().command(body(Json), character)}


def _lay_photo(owner: str | None) -> Json:
    limit("uploads")
    content = upload(MAX_PHOTO)
    # One at a time, since a decoded photo can take hundreds of megabytes.
    with context().decoding:
        picture = load_photo(content)
    return {
        "cards": live().camera.lay_photo(picture, owner, request.args.get("side") or None, request.args.get("request"))
    }


@blueprint.post("/photo")
def photo() -> Json:
    return _lay_photo(None)


@blueprint.post("/play/photo")
@admits(require_player)
def player_photo() -> Json:
    character = require_player()
    require_power("cards")
    return _lay_photo(character)


def _story(viewer: Viewer) -> Json:
    with closing(live().journal_copy()) as journal:
        evenings = journal.evenings()
        first = max(0, len(evenings) - min(max(request.args.get("evenings", 1, int), 1), MAX_EVENINGS))
        entries = list(log.entries(journal, evenings[first][0], viewer=viewer, odds=False))
    return {"entries": entries, "more": first > 0 and len(evenings) - first < MAX_EVENINGS}


@blueprint.get("/story")
def story() -> Json:
    """The entries of the latest `evenings`."""
    return _story(Viewer(is_gm=True))


@blueprint.get("/play/story")
@admits(lambda: Caller.of_request().is_gm(live()) or require_player())
def player_story() -> Json:
    character = Caller.of_request().character(live())
    require_power("log")
    limit("readings of the log")
    return _story(Viewer(seats=frozenset(filter(None, [character]))))


@blueprint.get("/faces")
@admits(require_invitation)
def faces() -> Json:
    """Those of one of the packs in play."""
    with (hub := live()).lock:
        game = hub.campaign.game
    if not (pack := next((pack for pack in game.packs if pack.name == request.args.get("pack")), None)):
        raise NotFound("This game is not played with that pack.")
    return {"faces": packs.faces(game, pack, hub.packs)}
