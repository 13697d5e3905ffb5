"""What each page is sent. A view is built from a list of what its viewer may see, never by striking out."""

from collections.abc import Sequence

from rules.decks import DISCARDS
from rules.game import Viewer
from rules.games import GAMES
from rules.options import Option
from rules.state import GM, Json
from server import setup_view
from server.camera import DEMO
from server.campaign import Campaign
from server.log import show_note, show_result
from server.spread import BACK, NO_CARD
from server.table import LiveTable
from vision.advice import ADVICE

_LOW_DECK = 10


def _results(campaign: Campaign, viewer: Viewer) -> list[Json]:
    state = campaign.state
    results = [*state.results, *filter(None, [state.open])]
    return [shown for result in results if (shown := show_result(campaign.game, result, viewer, result is state.open))]


def _decks(campaign: Campaign) -> list[Json]:
    state, game = campaign.state, campaign.game
    decks = []
    for key, deck in sorted(state.decks.items(), key=lambda item: item[0] == GM):
        level, owner = game.deck_level(state, key), state.characters.get(key)
        decks.append(
            {
                "id": key,
                "name": owner.name if owner else game.shared_decks[key],
                "count": level,
                "size": deck.size,
                "seen": len(deck.spent),
                "virtual": deck.virtual,
                "exhausted": deck.exhausted,
                "low": bool(owner) and not deck.exhausted and level is not None and level <= _LOW_DECK,
            }
        )
    return decks


def _shared(table: LiveTable, viewer: Viewer) -> Json:
    campaign, camera = table.campaign, table.camera
    state, spread = campaign.state, campaign.spread
    task, results = campaign.game.view(state, spread.table(), viewer), _results(campaign, viewer)
    last_note = state.notes[-1] if state.notes and state.order[-1] == state.notes[-1].id else None
    announcement = last_note.text if last_note and last_note.kind != "note" and not state.open else ""
    # A withdrawal ends a task, but an exhaustion or a reshuffle must not push aside the result that caused it.
    withdrawn = last_note and last_note.kind == "withdrawal"
    shows_result = bool(results) and (results[-1]["open"] or not (task["active"] or withdrawn))
    return {
        "campaign": campaign.journal.facts["name"],
        "game": campaign.game.name,
        "game_title": campaign.game.title,
        "revision": campaign.revision,
        "demo": camera.name == DEMO,
        "stage": "result" if shows_result else "task",
        "announcement": announcement,
        "difficulty": task.get("difficulty"),
        "task": task,
        "results": results,
        "decks": _decks(campaign),
        "doubts": sum(not spot.sure for spot in spread.in_play),
        "speak": table.preferences.speak,
        "reader": {
            "state": camera.status.state,
            "advice": [ADVICE[trouble] for trouble in camera.sighting.troubles] if camera.sighting else [],
            "paused": bool(table.practice),
        },
    }


def tv_view(table: LiveTable) -> Json:
    return _shared(table, Viewer())


def player_view(table: LiveTable, character_id: str | None) -> Json:
    characters = table.campaign.state.characters
    if character_id not in characters:
        seats = [
            {"id": key, "name": each.name, "taken": key in table.preferences.seats} for key, each in characters.items()
        ]
        return {
            "me": None,
            "campaign": table.campaign.journal.facts["name"],
            "characters": seats,
            "needs_code": table.phones,
        }
    me = characters[character_id]
    return _shared(table, Viewer(seats=frozenset([me.id]))) | {
        "me": {"id": me.id, "name": me.name, "sheet": me.sheet},
        "sheet": _form(table.campaign.game.sheet),
    }


def _form(options: Sequence[Option]) -> list[Json]:
    return [vars(option) for option in options]


def _cards(table: LiveTable) -> list[Json]:
    spread = table.campaign.spread
    camera_ids, counted = {spot.id for spot in spread.seen}, {spot.id for spot in spread.counted}
    cards = []
    for spot in spread.present:
        evidence = table.camera.evidence.get(spot.id)
        status = "fresh" if spot.sure else "doubt"
        if spot.card == NO_CARD:
            status = "removed"
        elif spot.id in spread.spent:
            status = "pile" if spot.card == BACK else "spent"
        elif spot.id in counted:
            status = "counted"
        cards.append(
            {
                "id": spot.id,
                "side": spot.side,
                "card": spot.card,
                "sure": spot.sure,
                "status": status,
                "guesses": spot.guesses,
                "outline": evidence.outline if evidence and spot.id in camera_ids else None,
                "close_up": bool(evidence),
            }
        )
    return cards


def _repeat(campaign: Campaign, decks: list[Json]) -> Json | None:
    result = campaign.state.latest
    if not result or not result.repeats or result.answer:
        return None
    names = {deck["id"]: deck["name"] for deck in decks}
    parts = [f"{' '.join(repeat.cards)} ({names.get(repeat.deck, 'a removed deck')})" for repeat in result.repeats]
    cards = [card for repeat in result.repeats for card in repeat.cards]
    return {"result": result.id, "cards": cards, "text": f"By the books, already discarded: {', '.join(parts)}."}


def gm_view(table: LiveTable) -> Json:
    campaign, preferences = table.campaign, table.preferences
    state, game = campaign.state, campaign.game
    view = _shared(table, Viewer(is_gm=True, seats=frozenset({GM, *state.characters} - preferences.seats.keys())))
    entries = {entry["id"]: entry for entry in (*view["results"], *map(show_note, state.notes))}
    return view | {
        "campaign_id": campaign.id,
        "games": [{"name": each.name, "title": each.title, "summary": each.summary} for each in GAMES.values()],
        "guide": table.guide,
        "sides": game.sides,
        "options": _form(game.options),
        "settings": game.settings(state),
        "sheet": _form(game.sheet),
        "deck_each": game.deck_each,
        "characters": [
            vars(character) | {"joined": key in preferences.seats} for key, character in state.characters.items()
        ],
        "discards": {key: deck.pile(DISCARDS) for key, deck in state.decks.items()},
        "log": [entries[key] for key in (*state.order, state.open and state.open.id) if key in entries],
        "undo": campaign.journal.undo_label,
        "redo": campaign.journal.redo_label,
        "was_left": campaign.was_left,
        "repeat": _repeat(campaign, view["decks"]),
        "trouble": table.trouble,
        "cards": _cards(table),
        **setup_view.gm_keys(table),
    }
