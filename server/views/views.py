"""What each page is sent: the campaign's part, with what concerns this computer and its camera."""

from rules.state import GM, Json
from rules.views import Viewer
from server.camera.session import DEMO, NO_CAMERA
from server.hub import LiveTable
from server.views import play_view, setup_view
from vision.advice import ADVICE


def _party(table: LiveTable) -> list[Json]:
    state = table.campaign.state
    return [
        {"id": key, "name": each.name, "colour": state.colours[key], "joined": key in table.preferences.seats}
        for key, each in state.characters.items()
    ]


def _shared(table: LiveTable) -> Json:
    camera, screen = table.camera, table.screen
    return {
        "party": _party(table),
        "screen": screen and {"show": screen.show, **screen.content},
        "demo": camera.name == DEMO,
        "holding": setup_view.holding(table),
        "speak": table.preferences.speak,
        "sound": table.preferences.sound,
        "reader": {
            "state": camera.status.state,
            "lost": camera.status.state == "no camera" and camera.name != NO_CAMERA and bool(table.campaign.spread.run),
            "advice": [ADVICE[trouble] for trouble in camera.sighting.troubles] if camera.sighting else [],
            "paused": bool(table.practice),
        },
    }


def tv_view(table: LiveTable) -> Json:
    return play_view.shared_keys(table.campaign, Viewer()) | _shared(table)


def player_view(table: LiveTable, character_id: str | None) -> Json:
    campaign, powers = table.campaign, table.preferences.phone_powers
    if character_id in campaign.state.characters:
        return play_view.player_keys(campaign, character_id, powers) | _shared(table) | {"powers": powers}
    return {
        "me": None,
        "campaign": campaign.journal.facts["name"],
        "game_title": campaign.game.title,
        "characters": [each | {"taken": each["joined"]} for each in _party(table)],
        "needs_code": table.guarded,
        "powers": powers,
    }


def _pictured(table: LiveTable, card: Json) -> Json:
    evidence, record = table.camera.evidence.get(card["id"]), table.campaign.spread.find(card["id"])
    lowered = table.hands and all(seen is not evidence for seen in table.camera.in_view)
    in_view = evidence and record and record.in_view and not lowered
    return card | {"outline": evidence.outline if evidence and in_view else None, "close_up": bool(evidence)}


def gm_view(table: LiveTable) -> Json:
    characters, seats = table.campaign.state.characters, table.preferences.seats
    view = play_view.gm_keys(table.campaign, Viewer(is_gm=True, seats=frozenset({GM, *characters} - seats.keys())))
    played = table.campaign.game
    filed = table.folder.library.games.get(played.name, played)
    games = [
        {
            "name": game.name,
            "title": game.title,
            "summary": game.summary,
            "sheet": play_view.option_forms(game.sheet),
            "asks": play_view.option_forms([option for option in game.options if option.ask_before_dealing]),
        }
        for game in table.folder.library.games.values()
    ]
    return view | {
        "games": games,
        "rules_edited": bool(played.source and filed.source and filed.source != played.source),
        "guide": table.guide,
        "characters": [vars(characters[each["id"]]) | each for each in _party(table)],
        "powers": table.preferences.phone_powers,
        "trouble": table.trouble,
        "cards": [_pictured(table, card) for card in view["cards"]],
        **_shared(table),
        **setup_view.gm_keys(table),
    }
