"""Which zones fit a campaign. A zone is named after a side, or is one character's own: "player:<their id>"."""

from rules.errors import MalformedError
from rules.state import PLAYER
from server.play.campaign import Campaign
from vision.zones import Zones, stacked_zones


def default_zones(campaign: Campaign) -> Zones:
    return stacked_zones(list(campaign.game.sides))


def _names(campaign: Campaign) -> set[str]:
    return {*campaign.game.sides, *(f"{PLAYER}:{character}" for character in campaign.state.characters)}


def zones_in_force(campaign: Campaign, stored: Zones | None) -> Zones:
    """Zones are stored by game, so some may belong to another campaign's characters."""
    names = _names(campaign)
    return {name: outline for name, outline in (stored or {}).items() if name in names} or default_zones(campaign)


def checked_zones(campaign: Campaign, zones: Zones) -> Zones:
    """With characters' own zones last, where they win over the sides that they overlap."""
    if unknown := zones.keys() - _names(campaign):
        raise MalformedError(f'"{min(unknown)[:40]}" is neither a side of this game nor a character\'s zone.')
    return dict(sorted(zones.items(), key=lambda zone: ":" in zone[0]))
