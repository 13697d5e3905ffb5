"""Games from files: listing, editing, trying, importing and exporting them."""

import io
from random import Random

import msgspec
from flask import Blueprint, Response, request, send_file

from rules.custom.checking import review
from rules.custom.game import load_game
from rules.custom.prompts import as_toml
from rules.custom.reading import tidied
from rules.custom.trial import sample_cards, trial_fields, try_cards
from rules.custom.writing import is_old, rewritten
from rules.errors import IllegalError, RulesError
from rules.state import GM, Json
from server.storage.library import MAX_BYTES, NEW_GAME, as_text
from server.web.access import limit
from server.web.context import body, live, upload

blueprint = Blueprint("games", __name__, url_prefix="/api")


class _Named(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class _Trial(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    move: str = ""
    cards: str = ""
    gm: str = ""
    numbers: dict[str, int | str] = {}
    deal: bool = False


@blueprint.get("/games")
def listing() -> Json:
    table = live()
    table.folder.library.refresh()
    with table.changing():
        return {"games": [vars(each) for each in table.folder.library.listed]}


@blueprint.get("/games/<name>")
def text(name: str) -> Json:
    library = live().folder.library
    return {"text": library.copy(library.get(name).name) if "copy" in request.args else library.text(name)}


@blueprint.get("/games/<name>/export")
def export(name: str) -> Response:
    content = io.BytesIO(live().folder.library.text(name).encode())
    return send_file(
        content, "application/toml", as_attachment=True, download_name=f"{name.removesuffix('.toml')}.toml"
    )


@blueprint.post("/games")
def save() -> Json:
    """The body is the file. `?replacing=NAME` saves it over one of the user's own games."""
    limit("uploads")
    source, table = as_text(upload(MAX_BYTES)), live()
    load_game(source, table.folder.library.packs)  # Checking it can take a moment, which must not hold up play.
    with table.changing():
        return {"name": table.folder.library.save(source, request.args.get("replacing", "")).name}


@blueprint.post("/games/remove")
def remove() -> Json:
    name, table = body(_Named).name, live()
    with table.changing():
        table.folder.library.remove(name)
    return {}


@blueprint.post("/games/text")
def text_of_upload() -> Json:
    """A file's text in whichever encoding it was saved, or with no file a game to begin from."""
    return {"text": tidied(as_text(upload(MAX_BYTES) or NEW_GAME.read_bytes()))}


@blueprint.post("/games/prompts")
def prompts() -> Json:
    """A spreadsheet's CSV, as the line that puts it into a game."""
    return {"line": f"prompts = {as_toml(as_text(upload(MAX_BYTES)))}"}


@blueprint.post("/games/try")
def trial() -> Json:
    """What is wrong with a text or with the cards is an answer here, and no refusal."""
    asked = msgspec.json.decode(upload(MAX_BYTES), type=_Trial)
    reply: Json = {"mistake": "", "notes": [], "moves": [], "move": "", "fields": [], "refusal": "", "result": None}
    reply |= {"cards": asked.cards, "gm": asked.gm, "examples": 0, "failures": [], "rewritten": ""}
    try:
        game = load_game(asked.text, packs := live().folder.library.packs)
        reply["notes"], reply["examples"] = (found := review(game.source, packs)).notes, found.examples
        reply["failures"] = found.failures
        reply["rewritten"] = rewritten(game.source) if is_old(game.source) else ""
        move = game.rules.moves.get(asked.move) or game.rules.first_move
        fields = trial_fields(game.rules, move)
        numbers = {field.name: asked.numbers.get(field.name, field.value) for field in fields}
        numbers = {name: value for name, value in numbers.items() if value not in (None, "")}
        reply |= {"moves": list(game.rules.moves), "move": move.name, "opposed": GM in move.sides}
        reply["fields"] = [vars(field) for field in fields]
        if asked.deal:
            reply["cards"], reply["gm"] = sample_cards(game.rules, move, numbers, Random())
        reply["result"] = try_cards(game.rules, move.name, reply["cards"], reply["gm"] * reply["opposed"], numbers)
    except RulesError as error:
        reply["refusal" if reply["moves"] else "mistake"] = str(error)
    return reply


@blueprint.post("/campaigns/rules")
def update_rules() -> Json:
    """Brings the campaign in play up to its game's file."""
    table = live()
    table.folder.library.refresh()
    game = table.folder.library.games.get(table.campaign.game.name)
    if not (game and game.source and table.campaign.game.source):
        raise IllegalError("This campaign's game has no file here.")
    return {
        "applied": game.rules_set != table.campaign.game.rules_set
        and table.command({"type": "update_rules", "text": game.source})
    }
