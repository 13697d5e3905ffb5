"""The part of the GM's view that belongs to this computer and its camera, and not to the campaign."""

from rules.state import Json
from server import lessons
from server.camera import USUAL
from server.table import LiveTable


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


def gm_keys(table: LiveTable) -> Json:
    camera, preferences = table.camera, table.preferences
    taught = camera.recogniser.taught
    return {
        "zones": table.zones,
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
            "dutch": preferences.dutch,
        },
        "phones": table.phones,
        "public_url": table.public_url,
        # The webhook's address holds its token, so no page is sent it.
        "discord": {"on": bool(preferences.discord_webhook), "trouble": table.discord.trouble},
    }
