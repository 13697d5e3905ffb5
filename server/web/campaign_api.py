"""Campaigns: starting, switching, importing, and their logs."""

from contextlib import closing

import msgspec
from flask import Blueprint, request

from rules.commands import Begin
from rules.errors import IllegalError
from rules.games import game_of
from rules.state import Json, Result
from rules.text import clean_name
from server.packs.travelling import take_in
from server.storage.transfer import import_campaign
from server.views import log, play_view, recap
from server.web.access import limit
from server.web.context import body, live, upload
from server.web.listener import MAX_BODY

blueprint = Blueprint("campaigns", __name__, url_prefix="/api")


class _New(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    name: str = ""
    characters: tuple[str, ...] = ()
    virtual: bool = False
    settings: Json = {}
    sheets: dict[str, Json] = {}
    again: bool = False
    """The guide sends it, so that going through the guide twice leaves one campaign."""


class _Named(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class _Chosen(msgspec.Struct, forbid_unknown_fields=True):
    id: str


class _Restored(_Chosen):
    backup: str | None = None


@blueprint.get("/campaigns")
def campaigns() -> Json:
    with live().lock:
        return {"campaigns": live().folder.campaigns(), "removed": live().folder.removed_campaigns()}


@blueprint.post("/campaigns")
def create() -> Json:
    new, table = body(_New), live()
    game = table.folder.library.get(new.game)
    with table.changing():
        begin = Begin(new.characters, new.virtual, new.settings, new.sheets)
        table.shelf.create(new.name.strip() or game.title, game.name, begin, new.again)
        return {"id": table.campaign.id}


@blueprint.post("/campaigns/open")
def switch() -> Json:
    chosen, table = body(_Chosen), live()
    with table.changing():
        table.shelf.open(table.folder.open(chosen.id))
    return {}


@blueprint.post("/campaigns/remove")
def remove() -> Json:
    chosen, table = body(_Chosen), live()
    with table.changing():
        table.shelf.remove(chosen.id)
    return {}


@blueprint.post("/campaigns/restore")
def restore() -> Json:
    """Brings a removed campaign back, or with `backup` takes a campaign back to that."""
    chosen, hub = body(_Restored), live()
    with hub.changing():
        if chosen.backup is None:
            hub.folder.restore(chosen.id)
        else:
            hub.shelf.restore_backup(chosen.id, chosen.backup)
    return {}


@blueprint.post("/notices/dismiss")
def dismiss() -> Json:
    with live().changing():
        live().folder.notices.clear()
        live().discord.dismiss()
    return {}


@blueprint.post("/campaigns/rename")
def rename() -> Json:
    name, table = clean_name(body(_Named).name, "A campaign's name"), live()
    with table.changing():
        table.campaign.journal.set_facts({"name": name})
    return {}


@blueprint.post("/campaigns/import")
def bring_in() -> Json:
    limit("uploads")
    table = live()
    journal = import_campaign(table.folder, export := upload(MAX_BODY))
    take_in(export, table.packs, table.workshop, table.folder.notify)
    with table.changing():
        table.shelf.open(journal)
        return {"id": table.campaign.id}


@blueprint.get("/log")
def evening() -> Json:
    """One evening's entries and recap. The last, unless `evening` gives its number from 0."""
    with closing(live().journal_copy()) as journal:
        evenings = journal.evenings()
        number = min(max(request.args.get("evening", len(evenings), int), 0), len(evenings) - 1)
        last_row = evenings[number + 1][0] - 1 if number + 1 < len(evenings) else None
        entries = list(log.entries(journal, evenings[number][0], last_row))
    return {
        "evenings": [at for _, at in evenings],
        "evening": number,
        "entries": entries,
        "recap": recap.characters(game_of(journal.state), entries),
        "moments": recap.moments(game_of(journal.state), entries),
    }


@blueprint.get("/log/<result_id>/correction")
def correction(result_id: str) -> Json:
    """The form for correcting a result."""
    with live().lock:
        campaign = live().campaign
        shown = campaign.state.open
        result = shown if shown and shown.id == result_id else campaign.journal.find_entry(result_id)
        if not isinstance(result, Result):
            raise IllegalError("That result is no longer in the log.")
        return play_view.correction_form(campaign, result)
