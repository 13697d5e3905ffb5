"""Which zones fit a campaign. A zone is where one of the game's places is in the picture, and has that place's id."""

from collections.abc import Collection, Sequence

import msgspec

from rules.errors import IllegalError, MalformedError
from rules.places import Place, of_characters, of_sides
from server.camera.layout import laid_out
from server.play.shelf import Shelf
from server.storage.folder import DataFolder, Preferences
from vision.zones import MAX_ZONES, WHOLE_PICTURE, Corners, Facing, Mat, Zones, moved, stacked_zones

_FIRST_CORNERS = ((0.03, 0.04), (0.97, 0.04), (0.97, 0.96), (0.03, 0.96))
"""A little inside the picture, where they can be dragged."""


class Zoning:
    """Zones are stored by game, so some may belong to another campaign's characters."""

    def __init__(self, folder: DataFolder, shelf: Shelf) -> None:
        self._folder, self._shelf = folder, shelf
        self._of_the_demo = Preferences()

    @property
    def _stored(self) -> Preferences:
        return self._of_the_demo if self._shelf.demo else self._folder.preferences

    @property
    def _game(self) -> str:
        return self._shelf.campaign.game.name

    def _store(self, **of_this_game: object) -> None:
        """With None, what was stored is forgotten."""
        changes = {}
        for name, value in of_this_game.items():
            by_game = getattr(self._stored, name) | {self._game: value}
            changes[name] = {game: each for game, each in by_game.items() if each is not None}
        if self._shelf.demo:
            self._of_the_demo = msgspec.structs.replace(self._of_the_demo, **changes)
        else:
            self._folder.prefer(**changes)

    @property
    def places(self) -> dict[str, Place]:
        """A side can always have a zone, even where the game proposes none for it."""
        campaign = self._shelf.campaign
        return {place.id: place for place in (*of_sides(campaign.game.sides), *campaign.game.places(campaign.state))}

    @property
    def proposed(self) -> list[Place]:
        """A character who plays alone needs no place to tell their cards from others'."""
        campaign = self._shelf.campaign
        needless = [place.id for place in of_characters(campaign.state) if len(campaign.state.characters) == 1]
        places = campaign.game.places(campaign.state)
        return [place for place in places if place.id not in needless] or list(places) or of_sides(campaign.game.sides)

    def _laid_out(self, places: Sequence[Place]) -> tuple[Mat, Zones]:
        return laid_out(places, min(pack.shape for pack in self._shelf.campaign.game.packs))

    @property
    def default(self) -> Zones:
        """The sides share the picture, unless the game has other places for the cards of one."""
        sides, places = self._shelf.campaign.game.sides, self.proposed
        if sides.keys() <= {place.id for place in places}:
            return stacked_zones(list(sides))
        return self._laid_out(places)[1]

    @property
    def _kept(self) -> Zones:
        places = self.places
        return {name: outline for name, outline in self._stored.zones.get(self._game, {}).items() if name in places}

    @property
    def in_force(self) -> Zones:
        return self._kept or self.default

    @property
    def mat(self) -> Mat | None:
        """Where the zones were laid out as one."""
        return self._stored.mats.get(self._game) if self._kept else None

    def facing(self, zone: str) -> Facing:
        """Unless the GM has said otherwise, a zone faces the same way as its mat."""
        mat = self._stored.mats.get(self._game)
        return self._stored.facings.get(self._game, {}).get(zone, mat.facing if mat else 0)

    def _check(self, names: Collection[str]) -> None:
        if unknown := set(names) - self.places.keys():
            raise MalformedError(f'"{min(unknown)[:40]}" is neither a side of this game nor one of its places.')

    def keep(self, zones: Zones | None) -> None:
        """With None, the game's own come back."""
        if not zones:
            return self._store(zones=None, mats=None, facings=None)
        self._check(zones)
        # The sides go first, so that any other place wins where it overlaps one.
        sides = self._shelf.campaign.game.sides
        return self._store(zones=dict(sorted(zones.items(), key=lambda zone: zone[0] not in sides)))

    def lay_out(self, names: Collection[str] = ()) -> None:
        """These places, or else all that are proposed. A mat that was lined up stays where it is."""
        self._check(names)
        mat, zones = self._laid_out([each for each in self.places.values() if each.id in names] or self.proposed)
        if len(zones) > MAX_ZONES:
            raise IllegalError(f"A mat is limited to {MAX_ZONES} places.")
        corners = self.mat.corners if self.mat else _FIRST_CORNERS
        self._store(zones=moved(zones, WHOLE_PICTURE, corners), mats=msgspec.structs.replace(mat, corners=corners))

    def line_up(self, corners: Corners) -> None:
        """The zones go with the mat, as they have been adjusted."""
        if not (mat := self.mat):
            raise IllegalError("Lay out the places first.")
        lined_up = msgspec.structs.replace(mat, corners=corners)
        zones, turn = moved(self._stored.zones[self._game], mat.corners, corners), lined_up.facing - mat.facing
        facings = {zone: (each + turn) % 360 for zone, each in self._stored.facings.get(self._game, {}).items()}
        self._store(zones=zones, mats=lined_up, facings=facings or None)

    def face(self, zone: str, facing: Facing) -> None:
        self._check([zone])
        self._store(facings=self._stored.facings.get(self._game, {}) | {zone: facing})

    def on_paper(self) -> tuple[Mat, Zones]:
        """The mat with its zones as fractions of it. Until one is laid out, it is the one that would be."""
        mat = self.mat
        return (mat, moved(self._kept, mat.corners, WHOLE_PICTURE)) if mat else self._laid_out(self.proposed)
