"""Decks of one's own: teaching, testing, editing and sharing them, and their cards' pictures."""

import hashlib
import io
import json
import re
from dataclasses import asdict, replace
from typing import Literal, TypeVar

import msgspec
from flask import Blueprint, Response, request, send_file
from werkzeug.exceptions import NotFound

from rules.commands import Begin
from rules.errors import IllegalError, MalformedError
from rules.packs import FRENCH, Pack
from rules.shipped_packs import SHIPPED, TAROT
from rules.state import Json
from rules.text import clean_name
from server.packs import details
from server.packs.sources import opened
from server.packs.taught import TaughtPack
from server.packs.teaching import own_pack, proper_name, with_face, without
from server.packs.uploads import Upload
from server.packs.workshop import Chosen, turned
from server.web.access import admits, require_invitation
from server.web.context import body, context, live, upload
from server.web.listener import MAX_BODY
from vision.geometry import Image

Shape = TypeVar("Shape")
_MAX_LIST = 2**21
"""Bytes: room for the names of 2,000 cards."""
_DRAWING_GAME = """format = 2
name = "{name}"
title = {title}

[piles.deck]
pack = {pack}

[[moves]]
"""
blueprint = Blueprint("packs", __name__, url_prefix="/api/packs")


class _New(msgspec.Struct, forbid_unknown_fields=True):
    name: str = ""
    like: str = ""


class _Sent(msgspec.Struct):
    """What the address says of an upload."""

    kind: Literal["photo", "sheet", "scans"] = "photo"
    file: str = ""
    turn: Literal[0, 90, 180, 270] = 0
    columns: int = 10
    rows: int = 7
    camera: bool = False


class _Ids(msgspec.Struct, forbid_unknown_fields=True):
    ids: list[str]


class _Kept(msgspec.Struct, forbid_unknown_fields=True):
    cards: list[Chosen]
    also: bool = False


class _Edit(msgspec.Struct, forbid_unknown_fields=True):
    reversible: bool | None = None
    faces: dict[str, dict[str, str]] = {}
    """By each face's name, the cells of its row in a spreadsheet."""
    remove: list[str] = []
    forget_corrections: bool = False


def _name() -> str:
    return request.args.get("pack", "")


def _long_body(shape: type[Shape]) -> Shape:
    return msgspec.json.decode(upload(_MAX_LIST), type=shape)


def _sent() -> _Sent:
    return msgspec.convert(request.args.to_dict(), _Sent, strict=False)


def _file(unnamed: str) -> Upload:
    return Upload(" ".join(_sent().file.split())[-200:] or unnamed, upload(MAX_BODY))


def _photo() -> tuple[Image, str]:
    """With what to call it."""
    sent = _sent()
    if not sent.camera:
        file = _file("the photo")
        with context().decoding:
            return turned(opened(file), sent.turn), file.name
    if (frame := live().camera.frame()) is None:
        raise IllegalError("The camera has no picture. Choose one on the GM's page, or send a photo.")
    return turned(frame, sent.turn), "the camera's picture"


def _summary(taught: TaughtPack) -> Json:
    hub, pack = live(), taught.pack
    return {
        "name": pack.name,
        "title": pack.title,
        "shipped": pack.name in SHIPPED,
        "own": pack.name in hub.packs.taught,
        "needs_teaching": pack.name not in (FRENCH.name, TAROT.name),
        "in_play": any(each.name == pack.name for each in hub.camera.packs.packs),
        "shape": pack.shape,
        "cards": len(pack.cards),
        "pictured": sum(map(bool, taught.pictures)),
        "untaught": len(taught.untaught),
        "cover": [face.name for face in sorted(pack.faces, key=lambda face: face.name not in taught.pictures)[:3]],
        "stamp": taught.stamp,
    }


def _described(name: str) -> Json:
    library = live().packs
    taught = library.get(name)

    def counts(face: str) -> Json:
        return {"pictures": len(taught.pictures.get(face, ())), "corrections": len(taught.corrections.get(face, ()))}

    return _summary(taught) | {
        "reversible": taught.pack.reversible,
        "faces": [asdict(face) | counts(face.name) for face in taught.pack.faces],
        "back": counts(""),
        "can_undo": bool(library.last and library.last[0] == name),
    }


def _changed(name: str) -> Json:
    """The camera and the pages take up the change."""
    live().publish()
    return _described(name)


def _in_play() -> dict[str, Pack]:
    return {pack.name: pack for pack in live().camera.packs.packs}


@blueprint.get("")
def listing() -> Json:
    """A game may bring a pack of its own, which is listed so that it can be given pictures."""
    library = live().packs
    every = {name: TaughtPack(pack) for name, pack in (SHIPPED | _in_play()).items()} | library.taught
    removed = library.last[0] if library.last and library.last[0] not in library.taught else None
    return {"packs": list(map(_summary, every.values())), "removed": removed}


@blueprint.post("")
def create() -> Json:
    new, library = body(_New), live().packs
    if new.like in SHIPPED or new.like in library.taught:
        return _described(new.like)
    if new.like and new.like not in _in_play():
        raise MalformedError(f'"{new.like[:40]}" is neither a shipped pack nor one of the game in play.')
    pack = _in_play().get(new.like) or own_pack(clean_name(new.name, "A deck's name"), library.taught)
    return _changed(library.add(TaughtPack(pack)))


@blueprint.get("/show")
def show() -> Json:
    return _described(_name())


@blueprint.get("/picture")
@admits(require_invitation)
def picture() -> Response:
    taught = live().packs.taught.get(_name())
    if not taught or not (jpegs := taught.pictures.get(request.args.get("face", ""))):
        raise NotFound("That card has no picture.")
    lasting = {"Cache-Control": "private, max-age=604800"} if request.args.get("v") == taught.stamp else {}
    return Response(jpegs[0], mimetype="image/jpeg", headers=lasting)


@blueprint.post("/find")
def find() -> Json:
    sent, workshop = _sent(), live().workshop
    if sent.kind == "scans":
        found = workshop.in_scans(_file("the zip"))
    elif sent.kind == "sheet":
        found = workshop.in_sheet(*_photo(), sent.columns, sent.rows)
    else:
        found = workshop.in_photo(*_photo())
    # Which face a file's name stands for is told here, so that two files of one card show before they are kept.
    taught = live().packs.get(_name())
    return {"cards": [asdict(card) | {"name": card.name and proper_name(taught, card.name)} for card in found]}


@blueprint.get("/found/<key>")
def found_picture(key: str) -> Response:
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(live().workshop.scan(key).jpeg, mimetype="image/jpeg", headers=headers)


@blueprint.post("/twins")
def twins() -> Json:
    return {"twins": list(map(asdict, live().workshop.twins(_name(), _long_body(_Ids).ids)))}


@blueprint.post("/teach")
def teach() -> Json:
    kept = _long_body(_Kept)
    if odd := [card.turn for card in kept.cards if card.turn % 90]:
        raise MalformedError(f"A card can be turned by 90, 180 or 270 degrees, and not by {odd[0]}.")
    lesson = live().workshop.keep(_name(), kept.cards, kept.also)
    return _changed(_name()) | {"learned": [name for _, name in lesson.learned], "faults": lesson.faults}


@blueprint.post("/details")
def spreadsheet() -> Json:
    file = Upload(_sent().file[-200:] or "The table", upload(details.MAX_BYTES))
    _refuse_a_shipped_pack()
    live().packs.change(_name(), lambda taught: replace(taught, pack=details.with_details(taught.pack, file)))
    return _changed(_name())


def _refuse_a_shipped_pack() -> None:
    if pack := SHIPPED.get(_name()):
        raise IllegalError(f"The {pack.title} pack's cards cannot be changed, though they can be given other pictures.")


@blueprint.post("/edit")
def edit() -> Json:
    asked = _long_body(_Edit)
    if asked.faces or asked.reversible is not None:
        _refuse_a_shipped_pack()

    def edited(taught: TaughtPack) -> TaughtPack:
        for name, row in asked.faces.items():
            taught = with_face(taught, name, row)
        if asked.reversible is not None:
            taught = replace(taught, pack=replace(taught.pack, reversible=asked.reversible))
        return without(replace(taught, corrections={}) if asked.forget_corrections else taught, asked.remove)

    live().packs.change(_name(), edited)
    return _changed(_name())


@blueprint.post("/check")
def check() -> Json:
    return {"look_alikes": live().workshop.look_alikes(_name())}


@blueprint.post("/test")
def test() -> Json:
    return {"cards": list(map(asdict, live().workshop.test(_name(), _photo()[0])))}


@blueprint.get("/progress")
def progress() -> Json:
    return asdict(live().workshop.progress)


@blueprint.get("/export")
def export() -> Response:
    content = io.BytesIO(live().packs.get(_name()).to_bytes())
    name = re.sub(r'[\\/:*?"<>|]', " ", _name()).strip(" .") or "deck"
    return send_file(content, "application/zip", as_attachment=True, download_name=f"{name}.pack")


@blueprint.post("/import")
def bring_in() -> Json:
    taught = TaughtPack.load(_file("The file"))
    live().workshop.check(taught)
    return _changed(live().packs.add(taught))


@blueprint.post("/play")
def play() -> Json:
    """Starts a campaign of a game that draws a card and shows it. The game is saved, so that it can be built on."""
    hub, pack = live(), live().packs.get(_name()).pack
    name = f"draw-{hashlib.sha256(pack.name.encode()).hexdigest()[:8]}"
    title, quoted = (
        json.dumps(text, ensure_ascii=False) for text in (pack.title[:1].upper() + pack.title[1:], pack.name)
    )
    with hub.changing():
        if name not in hub.folder.library.games:
            hub.folder.library.save(_DRAWING_GAME.format(name=name, title=title, pack=quoted))
        hub.shelf.create(hub.folder.library.get(name).title, name, Begin())
        hub.shelf.set_guided(True)
        return {"id": hub.campaign.id}


@blueprint.post("/remove")
def remove() -> Json:
    live().packs.remove(_name())
    live().publish()
    return {}


@blueprint.post("/undo")
def undo() -> Json:
    name = live().packs.undo()
    live().publish()
    return {"name": name}
