"""The part of the GM's view that belongs to this computer and its camera, and not to the campaign."""

from typing import TypedDict

from rules.state import PLAYER
from server.camera import lessons
from server.camera.choice import USUAL
from server.hub import Hub
from vision.zones import Zones


class Proposal(TypedDict):
    id: str
    card: str | None
    """The name that its place in the row suggests."""
    read: str | None
    """What it is surely read as."""


class Lesson(TypedDict):
    expected: list[str]
    cards: list[Proposal]
    left_over: int


class TaughtLesson(TypedDict):
    lesson: int
    cards: list[str]


class Holding(TypedDict):
    next: str
    prompt: str
    alone: bool


class Hands(TypedDict):
    raised: list[str | None]
    counted: bool
    repeated: list[str | None]
    kept: list[str]


class CameraView(TypedDict):
    source: str
    usual: str
    device: str | None
    certificate: str
    phone: bool
    message: str
    rotate: int
    mirror: bool
    hold_up: bool
    dutch: bool


class DiscordView(TypedDict):
    """The webhook's address holds its token, so no page is sent it."""

    on: bool
    trouble: str


class SeatRequest(TypedDict):
    id: str
    character: str
    name: str


class PlaceView(TypedDict):
    id: str
    label: str
    side: str
    keeps: bool
    proposed: bool
    facing: int | None
    """None where no card of the game has a way up."""


class SetupView(TypedDict):
    zones: Zones
    places: list[PlaceView]
    mat: list[list[float]] | None
    """Its corners in the picture."""
    hands: Hands | None
    practice: str
    lesson: Lesson | None
    lesson_steps: list[str]
    taught: int
    lessons: list[TaughtLesson]
    camera: CameraView
    phones: bool
    code: str
    seat_requests: list[SeatRequest]
    public_url: str
    discord: DiscordView
    notices: list[str]


def _lesson(hub: Hub) -> Lesson | None:
    if hub.camera.practice not in lessons.STEPS:
        return None
    expected = lessons.STEPS[hub.camera.practice]
    new = {card.spot.id: card for card in hub.camera.in_view if card.spot.id not in hub.teacher.taught_ids}
    proposed = lessons.propose({key: card.seen for key, card in new.items()}, expected)
    return {
        "expected": expected,
        "cards": [
            {"id": key, "card": name, "read": new[key].spot.card if new[key].spot.sure else None}
            for key, name in proposed.items()
        ],
        "left_over": len(hub.camera.in_view) - len(new),
    }


def holding(hub: Hub) -> Holding | None:
    """For every page: whose hand is next."""
    if not (hands := hub.camera.hands):
        return None
    side, game = hands.next_side, hub.campaign.game
    has_sides = hands.contestants if game.whole_sides else len(game.sides) > 1
    who = f"{game.sides[side]}: hold" if has_sides else "Hold"
    # Until a task is set up, and once the player is done, the game's own prompt is about laying and turning cards.
    alone = bool(hands.contestants) and (side != PLAYER or not hub.campaign.task.active)
    what = "another card of this draw" if hands.goes_on else "your cards"
    return {"next": side, "prompt": f"{who} {what} up to the camera", "alone": alone}


def _hands(hub: Hub) -> Hands | None:
    if not (hands := hub.camera.hands):
        return None
    raised, repeated = ([spot.card if spot.sure else None for spot in hand] for hand in (hands.raised, hands.repeated))
    in_play = {card.side for card in hub.campaign.spread.in_play}
    kept = [side for side in hub.campaign.game.sides if side in in_play]
    return {"raised": raised, "counted": bool(hands.side), "repeated": repeated, "kept": kept}


def _places(hub: Hub) -> list[PlaceView]:
    zoning, reversible = hub.camera.zoning, hub.campaign.game.reversals
    proposed = zoning.proposed
    return [
        {
            "id": place.id,
            "label": place.label,
            "side": place.side,
            "keeps": place.keeps,
            "proposed": place in proposed,
            "facing": zoning.facing(place.id) if reversible else None,
        }
        for place in zoning.places.values()
    ]


def gm_keys(hub: Hub) -> SetupView:
    camera, preferences = hub.camera, hub.preferences
    taught = camera.recogniser.taught
    return {
        "zones": {} if hub.camera.hands else camera.zoning.in_force,
        "places": _places(hub),
        "mat": list(map(list, mat.corners)) if (mat := camera.zoning.mat) and not hub.camera.hands else None,
        "hands": _hands(hub),
        "practice": hub.camera.practice,
        "lesson": _lesson(hub),
        "lesson_steps": list(lessons.STEPS),
        "taught": len(taught.labels),
        "lessons": [{"lesson": number, "cards": cards} for number, cards in taught.lessons.items()],
        "camera": {
            "source": camera.name,
            "usual": USUAL,
            "device": camera.source.device.name if camera.source.device else None,
            "certificate": camera.status.certificate,
            "phone": hub.takes_a_phone_as_camera,
            "message": camera.status.message,
            "rotate": preferences.rotate,
            "mirror": preferences.mirror,
            "hold_up": preferences.hold_up,
            "dutch": preferences.dutch,
        },
        "phones": hub.access.phones,
        "code": hub.access.code,
        "seat_requests": [
            {"id": each.id, "character": each.character, "name": hub.campaign.state.characters[each.character].name}
            for each in hub.seats.requests
        ],
        "public_url": hub.access.public_url,
        "notices": list(hub.folder.notices),
        "discord": {"on": bool(preferences.discord_webhook), "trouble": hub.discord.trouble},
    }
