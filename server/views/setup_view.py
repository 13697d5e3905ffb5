"""The part of the GM's view that belongs to this computer and its camera, and not to the campaign."""

from rules.state import Json
from server.camera import lessons
from server.camera.session import USUAL
from server.hub import LiveTable


def _lesson(table: LiveTable) -> Json | None:
    if table.practice not in lessons.STEPS:
        return None
    expected = lessons.STEPS[table.practice]
    new = {card.spot.id: card for card in table.camera.in_view if card.spot.id not in table.taught_ids}
    proposed = lessons.propose({key: card.seen for key, card in new.items()}, expected)
    return {
        "expected": expected,
        "cards": [
            {"id": key, "card": name, "read": new[key].spot.card if new[key].spot.sure else None}
            for key, name in proposed.items()
        ],
        "left_over": len(table.camera.in_view) - len(new),
    }


def holding(table: LiveTable) -> Json | None:
    """For every page: whose hand is next."""
    if not (hands := table.hands):
        return None
    side, game = hands.next_side, table.campaign.game
    has_sides = hands.contestants if game.whole_sides else len(game.sides) > 1
    who = f"{game.sides[side]}: hold" if has_sides else "Hold"
    # Until a task is set up, and once the player is done, the game's own prompt is about laying and turning cards.
    alone = bool(hands.contestants) and (side != game.player_side or not table.campaign.task.active)
    what = "another card of this draw" if hands.goes_on else "your cards"
    return {"next": side, "prompt": f"{who} {what} up to the camera", "alone": alone}


def _hands(table: LiveTable) -> Json | None:
    if not (hands := table.hands):
        return None
    raised, repeated = ([spot.card if spot.sure else None for spot in hand] for hand in (hands.raised, hands.repeated))
    in_play = {card.side for card in table.campaign.spread.in_play}
    kept = [side for side in table.campaign.game.sides if side in in_play]
    return {"raised": raised, "counted": bool(hands.side), "repeated": repeated, "kept": kept}


def gm_keys(table: LiveTable) -> Json:
    camera, preferences = table.camera, table.preferences
    taught = camera.recogniser.taught
    return {
        "zones": {} if table.hands else table.zones,
        "hands": _hands(table),
        "practice": table.practice,
        "lesson": _lesson(table),
        "lesson_steps": list(lessons.STEPS),
        "taught": len(taught.labels),
        "lessons": [{"lesson": number, "cards": cards} for number, cards in taught.lessons.items()],
        "camera": {
            "source": camera.name,
            "usual": USUAL,
            "device": camera.source.device and camera.source.device.name,
            "certificate": camera.status.certificate,
            "phone": table.takes_a_phone_as_camera,
            "message": camera.status.message,
            "rotate": preferences.rotate,
            "mirror": preferences.mirror,
            "hold_up": preferences.hold_up,
            "dutch": preferences.dutch,
        },
        "phones": table.phones,
        "public_url": table.public_url,
        # The webhook's address holds its token, so no page is sent it.
        "discord": {"on": bool(preferences.discord_webhook), "trouble": table.discord.trouble},
    }
