"""A campaign, the true table beside it, and a camera that may be out."""

import copy
import sqlite3
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import TypeVar

from rules.cards import BLACK_JOKER, JOKER_CODE, RED_JOKER
from rules.errors import RulesError
from rules.game import POWERS, Power
from rules.places import Place
from rules.state import GM, Json
from rules.views import Viewer
from server.laws.breaches import Breach
from server.play.campaign import Campaign
from server.play.matching import BACK, Spot
from server.play.spread import Spread
from server.storage.journal import Journal
from server.views import log, play_view

T = TypeVar("T")
TV = "tv"


@dataclass(frozen=True)
class RealCard:
    id: int
    side: str
    name: str
    at: tuple[float, float]
    face_up: bool = True
    sure: bool = True
    place: str = ""


class Table:
    """The journal is kept in memory, so that `fork` can try one thing in two ways."""

    def __init__(self, path: Path, seed: str) -> None:
        self.path, self.counts, self.trace = path, Counter[str](), list[str]()
        self.lying: list[RealCard] = []
        self.posts: dict[str, Json | None] = {}
        """What a chat channel would be told of each result."""
        self.brought_back: list[str] = []
        self.powers: tuple[Power, ...] = POWERS
        self.camera_on, self.run, self.serial = True, 0, 0
        self._open(path, Random(seed))
        self.phones = list(self.campaign.state.characters)[:2]
        self.look()

    def _open(self, path: Path, rng: Random) -> None:
        journal = Journal(path)
        with closing(journal.database):
            self._take(Campaign(journal, rng))

    def _take(self, campaign: Campaign) -> None:
        memory = sqlite3.connect(":memory:")
        campaign.journal.database.backup(memory)
        campaign.journal.database, campaign.on_result = memory, self.posts.__setitem__
        self.campaign, self._views = campaign, dict[str, Json]()

    def fork(self) -> "Table":
        other, campaign = _copied(self), _copied(self.campaign)
        other.counts, campaign.journal = self.counts, _copied(self.campaign.journal)
        other._take(campaign)
        return other

    def restart(self) -> None:
        copied = self.path.with_name("restarted") / self.path.name
        copied.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(copied)) as file:
            file.execute("PRAGMA synchronous = OFF")
            self.campaign.journal.database.backup(file)
            file.execute("DELETE FROM snapshots")
            file.commit()
        self._open(copied, self.campaign.rng)
        self.run += 1
        self._did("restart")

    def _did(self, what: str) -> None:
        self.trace.append(what)
        self.counts["steps"] += 1
        self._views = {}

    @property
    def viewers(self) -> list[str]:
        return [GM, TV, *(key for key in self.phones if key in self.campaign.state.characters)]

    @property
    def has_a_question(self) -> bool:
        return not all(card.sure for card in self.campaign.spread.in_play)

    def view(self, who: str = GM) -> Json:
        if who not in self._views:
            if who == GM:
                seats = frozenset({GM, *self.campaign.state.characters}.difference(self.phones))
                self._views[who] = {**play_view.gm_keys(self.campaign, Viewer(True, seats))}
            elif who == TV:
                self._views[who] = {**play_view.shared_keys(self.campaign, Viewer())}
            else:
                self._views[who] = {**play_view.player_keys(self.campaign, who, self.powers)}
        return self._views[who]

    def log(self, viewer: Viewer = Viewer(True), *, odds: bool = False) -> list[Json]:  # noqa: B008
        return [entry | {"at": 0} for entry in log.entries(self.campaign.journal, viewer=viewer, odds=odds)]

    def send(self, command: Json, who: str = GM) -> bool:
        self._did(f"{who}: {command}")
        campaign = self.campaign
        before = campaign.state, campaign.spread, campaign.revision
        try:
            return campaign.command(command, None if who == GM else who, self.powers)
        except RulesError as error:
            if before != (campaign.state, campaign.spread, campaign.revision):
                raise Breach(6, "a command that was refused has changed something") from error
            raise

    def allow(self, powers: tuple[Power, ...]) -> None:
        self.powers = powers
        self._did(f"phones may: {powers}")

    def place(self, side: str, name: str, *, face_up: bool = True, sure: bool = True, zone: str = "") -> None:
        self.serial += 1
        at = self.serial % 9 / 9, self.serial // 9 % 9 / 9
        self.lying.append(RealCard(self.serial, side, name, at, face_up, sure, zone))

    @property
    def places(self) -> Sequence[Place]:
        return self.campaign.game.places(self.campaign.state)

    def push(self, card: RealCard, to: Place) -> None:
        self.lying[self.lying.index(card)] = replace(card, side=to.side, place=to.id)

    def turn(self, card: RealCard) -> None:
        self.serial += 1
        self.lying[self.lying.index(card)] = replace(card, id=self.serial, face_up=True)

    def spot(self, card: RealCard) -> Spot:
        """The camera cannot tell a joker's colour."""
        name = BACK if not card.face_up else JOKER_CODE if card.name in (RED_JOKER, BLACK_JOKER) else card.name
        sure = card.sure or not card.face_up
        return Spot(f"{self.run}-{card.id}", card.side, name, None, sure, () if sure else (name,), card.at, card.place)

    def look(self) -> None:
        spots = list(map(self.spot, self.lying))
        shown = " ".join(f"{each.place or each.side}:{each.card}{'?' * (not each.sure)}" for each in spots)
        self._did(f"{'the camera sees' if self.camera_on else 'unseen'}: {shown or 'nothing'}")
        if self.camera_on:
            self.campaign.see(spots, str(self.run), live=True)

    def photograph(self, sides: dict[str, list[str]], who: str = GM) -> None:
        """A key of `sides` may be a place's id."""
        owner, spots = None if who == GM else who, []
        for side, name in ((side, name) for side, names in sides.items() for name in names):
            self.serial += 1
            spots.append(Spot(f"photo-{self.serial}", side, name, owner, place=side))
        self._did(f"{who}: a photo of {sides}")
        self.campaign.lay(spots, owner, None)

    def sweep(self) -> None:
        self.lying = []
        self.look()

    def lose_the_camera(self) -> None:
        self.camera_on = False
        self._did("the camera is lost")
        self.campaign.spread.go_blind()

    def find_the_camera(self) -> None:
        self.camera_on = True
        self.look()


def _copied(thing: T) -> T:
    """With lists, dictionaries and the like of its own. What is in them is never changed in place."""
    other = copy.copy(thing)
    for name, value in vars(thing).items():
        if isinstance(value, list | dict | deque | Random | Spread):
            setattr(other, name, value.copy() if isinstance(value, Spread) else copy.copy(value))
    return other
