"""The close-ups of an unfinished task's doubtful cards. They are stored, since its question outlasts a restart."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec

from server.camera.evidence import Evidence
from server.storage.journal import Journal
from vision.photos import as_jpeg

_FACT = "close-ups"


def stored_close_ups(journal: Journal) -> dict[str, bytes]:
    """JPEGs, by their cards' ids."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(journal.facts.get(_FACT, "{}"), type=dict[str, bytes])
    return {}


def store_close_ups(journal: Journal, evidence: Mapping[str, Evidence]) -> None:
    wanted = {card.id for task in journal.state.unfinished for card in task.cards if not card.card}
    stored = stored_close_ups(journal) if wanted else {}
    if new := {key: as_jpeg(evidence[key].close_up) for key in wanted - stored.keys() if key in evidence}:
        kept = {key: picture for key, picture in stored.items() if key in wanted}
        journal.set_facts({_FACT: msgspec.json.encode(kept | new).decode()})
