"""Which zones fit a campaign. A zone is where one of the game's places is in the picture, and has its id."""

from rules.errors import MalformedError
from server.play.shelf import Shelf
from server.storage.folder import DataFolder
from vision.zones import Zones, stacked_zones


class Zoning:
    def __init__(self, folder: DataFolder, shelf: Shelf) -> None:
        self._folder, self._shelf = folder, shelf
        self._of_the_demo: Zones = {}

    @property
    def default(self) -> Zones:
        return stacked_zones(list(self._shelf.campaign.game.sides))

    @property
    def names(self) -> set[str]:
        campaign = self._shelf.campaign
        return {*campaign.game.sides, *(place.id for place in campaign.game.places(campaign.state))}

    @property
    def in_force(self) -> Zones:
        """Zones are stored by game, so some may belong to another campaign's characters."""
        game, names = self._shelf.campaign.game.name, self.names
        stored = self._of_the_demo if self._shelf.demo else self._folder.preferences.zones.get(game, {})
        return {name: outline for name, outline in stored.items() if name in names} or self.default

    def keep(self, zones: Zones) -> None:
        if unknown := zones.keys() - self.names:
            raise MalformedError(f'"{min(unknown)[:40]}" is neither a side of this game nor one of its places.')
        # The sides go first, so that any other place wins where it overlaps one.
        zones = dict(sorted(zones.items(), key=lambda zone: zone[0] not in self._shelf.campaign.game.sides))
        if self._shelf.demo:
            self._of_the_demo = zones
        else:
            self._folder.prefer(zones=self._folder.preferences.zones | {self._shelf.campaign.game.name: zones})
