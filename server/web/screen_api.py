"""Putting the invitation or the recap on the TV."""

from contextlib import closing
from typing import Literal

import msgspec
from flask import Blueprint, Response
from werkzeug.exceptions import NotFound

from rules.errors import IllegalError
from rules.games import game_of
from rules.state import Json
from rules.views import Viewer
from server.views import log, recap
from server.views.screen import Invitation, Recap
from server.web.access import admits, limit, require_invitation
from server.web.context import body, links, live, qr_code

blueprint = Blueprint("screen", __name__, url_prefix="/api")


class _Wanted(msgspec.Struct, forbid_unknown_fields=True):
    show: Literal["invitation", "recap", "game"]
    link: int = 0
    """Which of the links for joining, where this computer is on several networks."""


def _invitation(number: int) -> Invitation:
    if not live().access.can_be_joined:
        raise IllegalError("Switch phones on first.")
    if not 0 <= number < len(choices := links().players):
        raise IllegalError("This computer is not on that network.")
    return {"show": "invitation", "link": choices[number], "code": live().access.code}


def _recap() -> Recap:
    with closing(live().journal_copy()) as journal:
        game, evening = game_of(journal.state), list(log.entries(journal, journal.evenings()[-1][0], viewer=Viewer()))
    if not (characters := recap.characters(game, evening)):
        raise IllegalError("This evening has no results to recap yet.")
    return {"show": "recap", "characters": characters, "moments": recap.moments(game, evening)}


@blueprint.post("/screen")
def show() -> Json:
    limit("changes of settings")
    wanted, hub = body(_Wanted), live()
    content = _invitation(wanted.link) if wanted.show == "invitation" else _recap() if wanted.show == "recap" else None
    with hub.changing():
        hub.screen.show(hub.campaign, content)
    return {}


@blueprint.get("/screen/qr")
@admits(require_invitation)
def invitation_picture() -> Response:
    if not (showing := live().screen.showing) or showing["show"] != "invitation":
        raise NotFound("The GM is not showing the invitation.")
    return qr_code([showing["link"]], 0)
