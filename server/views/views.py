"""What each page is sent: the campaign's part, with what concerns this computer and its camera."""

from typing import TypedDict

from rules.game import Game, Power
from rules.packs import FRENCH, titles
from rules.state import GM, Json
from rules.views import Viewer
from server.camera.session import DEMO, NO_CAMERA
from server.hub import Hub
from server.views import packs, play_view, questions, setup_view
from server.views.screen import Invitation, Recap
from vision.advice import ADVICE


class PartyMember(TypedDict):
    id: str
    name: str
    colour: str
    joined: bool
    """A phone has their seat."""


class PartySheet(PartyMember):
    sheet: Json


class Reader(TypedDict):
    state: str
    lost: bool
    advice: list[str]
    paused: bool


class Surroundings(TypedDict):
    """What every page that shows play is sent, beside the campaign."""

    party: list[PartyMember]
    packs: list[packs.PackView]
    screen: Invitation | Recap | None
    demo: bool
    holding: setup_view.Holding | None
    speak: bool
    sound: bool
    reader: Reader


class JoinView(TypedDict):
    """A phone before it has a seat."""

    me: None
    campaign: str
    game_title: str
    characters: list[PartyMember]
    asked: list[str]
    """The characters whose seats the GM has been asked for."""
    powers: tuple[Power, ...]


class View(play_view.PlayView, Surroundings):
    """What the TV is sent. The other pages get this and more."""


class PlayerView(play_view.PhoneView, Surroundings):
    powers: tuple[Power, ...]


class GameChoice(TypedDict):
    name: str
    title: str
    summary: str
    suits: list[str]
    """The published games that can be played with it."""
    needs: str
    """The packs that it is played with, in words."""
    sheet: play_view.OptionForms
    asks: play_view.OptionForms
    """The settings that the guide asks for before it deals a virtual deck."""


class GmView(play_view.GmView, setup_view.SetupView, Surroundings):
    games: list[GameChoice]
    rules_edited: bool
    guide: bool
    characters: list[PartySheet]
    powers: tuple[Power, ...]
    trouble: str


def _party(hub: Hub) -> list[PartyMember]:
    state = hub.campaign.state
    return [
        {"id": key, "name": each.name, "colour": state.colours[key], "joined": key in hub.preferences.seats}
        for key, each in state.characters.items()
    ]


def _shared(hub: Hub) -> Surroundings:
    camera = hub.camera
    return {
        "party": _party(hub),
        "packs": packs.packs(hub.campaign.game, hub.packs),
        "screen": hub.screen.showing,
        "demo": camera.name == DEMO,
        "holding": setup_view.holding(hub),
        "speak": hub.preferences.speak,
        "sound": hub.preferences.sound,
        "reader": {
            "state": camera.status.state,
            "lost": camera.status.state == "no camera" and camera.name != NO_CAMERA and bool(hub.campaign.spread.run),
            "advice": [ADVICE[trouble] for trouble in camera.sighting.troubles] if camera.sighting else [],
            "paused": bool(hub.camera.practice),
        },
    }


def tv_view(hub: Hub) -> View:
    return {**play_view.shared_keys(hub.campaign, Viewer()), **_shared(hub)}


def player_view(hub: Hub, character_id: str | None) -> PlayerView | JoinView:
    campaign, powers = hub.campaign, hub.preferences.phone_powers
    if character_id in campaign.state.characters:
        return {**play_view.player_keys(campaign, character_id, powers), **_shared(hub), "powers": powers}
    return {
        "me": None,
        "campaign": campaign.journal.facts["name"],
        "game_title": campaign.game.title,
        "characters": _party(hub),
        "asked": [request.character for request in hub.seats.requests],
        "powers": powers,
    }


def _pictured(hub: Hub, card: Json) -> Json:
    evidence, record = hub.camera.evidence.get(card["id"]), hub.campaign.spread.find(card["id"])
    lowered = hub.camera.hands and all(seen is not evidence for seen in hub.camera.in_view)
    in_view = evidence and record and record.in_view and not lowered
    has_close_up = bool(evidence or (not record and hub.camera.close_up(card["id"])))
    outline = evidence.outline if evidence and in_view else None
    return {**card, **questions.Pictured(outline=outline, close_up=has_close_up)}


def _game_choice(game: Game) -> GameChoice:
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "suits": list(game.suits),
        "needs": "ordinary playing cards" if tuple(game.packs) == (FRENCH,) else titles(game.packs),
        "sheet": play_view.option_forms(game.sheet),
        "asks": play_view.option_forms([option for option in game.options if option.ask_before_dealing]),
    }


def gm_view(hub: Hub) -> GmView:
    characters, seats = hub.campaign.state.characters, hub.preferences.seats
    view = play_view.gm_keys(hub.campaign, Viewer(is_gm=True, seats=frozenset({GM, *characters} - seats.keys())))
    played = hub.campaign.game
    filed = hub.folder.library.games.get(played.name, played)
    return {
        **view,
        "games": [_game_choice(game) for game in hub.folder.library.games.values()],
        "rules_edited": bool(played.source and filed.source and filed.rules_set != played.rules_set),
        "guide": hub.shelf.guide,
        "characters": [{**each, "sheet": characters[each["id"]].sheet} for each in _party(hub)],
        "powers": hub.preferences.phone_powers,
        "trouble": hub.camera.trouble,
        "cards": [_pictured(hub, card) for card in view["cards"]],
        **_shared(hub),
        **setup_view.gm_keys(hub),
    }
