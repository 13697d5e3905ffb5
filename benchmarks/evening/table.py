"""The true table, a camera that fails, and the checks. The games' scripts play on it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random

import msgspec

from rules.commands import Begin
from rules.decks import full_deck
from rules.errors import RulesError
from rules.state import Json
from server.hub import Hub
from server.play.matching import BACK, Spot
from server.views import views

NAMES = ("Ada", "Bo", "Cy")
HIDDEN_TARGETS = range(61, 70)
_CARD = re.compile(rb'"((?:10|[2-9AJQK])[SHDC])"')
_HIDDEN_TARGET = re.compile(rb'6(?:(?<=C 6)|(?<=v6)|(?<=get":6))\d\b')
"""As in "DC 63", "v63" or `"target":63`."""


class Fault(Exception):
    """Upcard and the truth have parted."""


@dataclass(eq=False)
class RealCard:
    name: str
    side: str
    at: tuple[float, float]
    id: int
    face_up: bool = True
    zone_of: str | None = None
    error: str = ""
    """What the camera makes of it: "missed", "doubted" or "misread"."""
    known: str | None = None
    """What Upcard has been given to believe it is."""
    told: bool = False
    spent: bool = False

    @property
    def reading(self) -> str:
        wrong_suit = self.name[:-1] + ("S" if self.name[-1] == "H" else "H")
        return BACK if not self.face_up else wrong_suit if self.error in ("doubted", "misread") else self.name


@dataclass
class Entry:
    """A result as it should be."""

    keys: Json
    debits: dict[str, list[str]] = field(default_factory=dict)
    secret: bool = False
    hidden: bool = False


class Evening:
    game: str
    settings: Json = {}

    def __init__(self, table: Hub, seed: str, virtual: bool) -> None:
        self.table, self.rng, self.virtual = table, Random(seed), virtual
        table.shelf.create(seed, self.game, Begin(NAMES, virtual))
        self._take_up()
        self.ids = {each.name: key for key, each in table.campaign.state.characters.items()}
        self.lying: list[RealCard] = []
        self.log: list[Entry] = []
        self.discards: dict[str, list[str]] = {key: [] for key in table.campaign.state.decks}
        self.withdrawals: list[str] = []
        self.trace: list[str] = []
        self.steps, self.asked, self.camera_on, self.run = 0, False, True, "run 0"
        self._serial, self._calm, self._noted = count(1), 0, dict[str, str]()
        self.view = views.gm_view(table)
        with self.calm():
            if self.settings:
                self.send("configure", settings=self.settings)
            self.look()

    # What a game's script supplies

    def task(self) -> None:
        raise NotImplementedError

    def current(self) -> Entry | None:
        """The result that what Upcard has been given of this task amounts to."""
        return None

    def may_see(self, character_id: str | None) -> Collection[str]:
        """The cards that may be named to a viewer, outside the results."""
        return [card.known or "" for card in self.lying]

    def meddle(self) -> None:
        """A phone acts out of turn."""

    # People

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def send(self, name: str, /, phone: str | None = None, **fields: object) -> None:
        """Whoever sends a command updates the truth first."""
        self.trace.append(f"{name} {fields}{' from a phone' if phone else ''}")
        try:
            self.table.campaign.command({"type": name, **fields}, phone)
        except RulesError as error:
            raise Fault(f"refused: {error}") from error
        self._after_step()

    def is_refused(self, name: str, phone: str, **fields: object) -> None:
        self.trace.append(f"{name} {fields} out of turn")
        try:
            self.table.campaign.command({"type": name, **fields}, phone)
        except RulesError:
            return
        raise Fault("a phone acted in another's task")

    def tell(self, cards: Sequence[RealCard], phone: str | None = None, *, photo: bool = False, mode: str = "") -> None:
        for card in cards:
            card.known, card.told = card.name, True
        if photo:
            self.trace.append(f"photo of {[card.name for card in cards]}{' from a phone' if phone else ''}")
            spots = [Spot(f"photo {next(self._serial)}", card.side, card.name, phone) for card in cards]
            self.table.campaign.lay(spots, phone, None)
            self._after_step()
        else:
            sides = {card.side: " ".join(c.name.lower() for c in cards if c.side == card.side) for card in cards}
            self.send("cards", phone, mode=mode or "auto", **sides)

    def tap(self, card: RealCard) -> None:
        """Tap a misread card on the GM's page, and name it."""
        shown = [each for each in self.view["cards"] if (each["side"], each["card"]) == (card.side, card.known)]
        if not (shown := [each for each in shown if each["id"].endswith(f"#{card.id}")]):
            raise Fault(f"{card.known} cannot be tapped")
        card.known, card.told = card.name, True
        self.send("fix", id=shown[0]["id"], card=card.name)

    @property
    def is_open(self) -> bool:
        return bool(self.view["results"]) and self.view["results"][-1]["open"]

    def next_task(self) -> None:
        if self.is_open:
            self.send("confirm")

    def draw(self, deck: str, number: int) -> list[str]:
        """Real cards off a deck, which is first shuffled if it is low."""
        if len(self.discards[deck]) > 52 - 12:
            self.next_task()
            self.sweep(self.lying)
            self.discards[deck] = []
            self.send("reshuffle", deck=deck)
        return self.rng.sample([card for card in full_deck(0) if card not in self.discards[deck]], number)

    def camera_error(self) -> str:
        return self.rng.choices(["", "missed", "misread", "doubted"], [87, 5, 6, 2])[0]

    def place(self, name: str, side: str, *, face_up: bool = True) -> RealCard:
        """The camera has yet to see it."""
        serial = next(self._serial)
        self.lying.append(card := RealCard(name, side, (serial % 11 / 11, serial // 11 % 11 / 11), serial, face_up))
        self.trace.append(f"lay {name if face_up else 'a back'} for {side}")
        return card

    def show_one(self, card: RealCard, phone: str | None, *, by_phone: bool = False, plainly: bool = False) -> None:
        """In a game of single cards: the camera reads it, or someone types it, or both, in either order."""
        sender, photo = phone if by_phone or self.chance(0.3) else None, self.chance(0.2)
        if not self.camera_on and self.chance(0.3):
            self.come_back()
        elif not self.camera_on or self.chance(0.15):
            self.tell([card], sender, photo=photo)
            self.look()
        else:
            with self.calm():
                card.error = "" if plainly or card.name == "JOKER" else self.camera_error()
                self.look()
                if card.error == "misread":
                    if self.chance(0.4):
                        self.next_task()
                    self.tap(card)
                elif card.error == "missed" or (self.is_open and card.name != "JOKER" and self.chance(0.1)):
                    self.tell([card], sender, photo=photo)

    def flip(self, card: RealCard) -> None:
        card.face_up, card.id = True, next(self._serial)
        self.trace.append(f"turn {card.name}")

    def sweep(self, cards: Sequence[RealCard]) -> None:
        """All at once, or one by one."""
        cards, one_by_one = self.rng.sample(list(cards), len(cards)), self.chance(0.4)
        for card in cards:
            self.lying.remove(card)
            self.trace.append(f"take {card.name}")
            if one_by_one or card is cards[-1]:
                self.look()

    def settle(self, cards: Sequence[RealCard]) -> None:
        """The task is over. The camera's mistakes about its cards end with it, except that a missed card stays so."""
        if entry := self.current():
            self.log.append(entry)
            for deck, names in entry.debits.items():
                self.discards[deck] += names
        for card in cards:
            card.spent, card.error = True, "missed" if card.error == "missed" else ""

    # The camera and the computer

    def look(self) -> None:
        """The camera, if it is on, reports the table."""
        if not self.camera_on:
            return self._after_step()
        spots = []
        for card in (card for card in self.lying if card.error != "missed"):
            doubted = card.face_up and card.error == "doubted"
            guesses = (card.reading, card.name) if doubted else ()
            spots.append(
                Spot(f"{self.run}#{card.id}", card.side, card.reading, card.zone_of, not doubted, guesses, card.at)
            )
            if not card.told:
                card.known = card.name if doubted else card.reading
        self.trace.append(f"camera: {[spot.card if spot.sure else spot.guesses for spot in spots]}")
        self.table.campaign.see(spots, self.run)
        return self._after_step()

    def _take_up(self) -> None:
        self.table.campaign.rng = self.rng
        self.table.campaign.journal.database.execute("PRAGMA synchronous = OFF")

    @contextmanager
    def calm(self) -> Iterator[None]:
        """Nothing else happens in between."""
        self._calm += 1
        yield
        self._calm -= 1

    def come_back(self) -> None:
        if not self.camera_on:
            self.camera_on = True
            self.trace.append("the camera is back")
            self.look()

    def _disturb(self) -> None:
        luck = self.rng.random()
        if luck < 0.02:
            self.trace.append("the camera is lost")
            self.camera_on = False
            self.table.campaign.spread.go_blind()
            self._after_step()
        elif luck < 0.03:
            self.trace.append("restart")
            self.table.shelf.open(self.table.folder.open(self.table.campaign.id))
            self._take_up()
            self.run = f"run {next(self._serial)}"
            self.look()
        elif luck < 0.05 and self.view["undo"]:
            self.trace.append("undo")
            self.table.campaign.command({"type": "undo"})
            self.send("redo")
        elif luck < 0.06:
            self.send("note", text="The rain goes on.")
            self.send("undo")
        elif luck < 0.07 and self.lying:
            card = self.rng.choice(self.lying)
            card.at = (card.at[0] + 0.01, card.at[1])
            self.look()
        elif luck < 0.12:
            self.meddle()
        elif luck < 0.24:
            self.come_back()

    # The checks

    def _after_step(self) -> None:
        self.steps += 1
        self.view = views.gm_view(self.table)
        while doubt := next((card for card in self.view["cards"] if card["status"] == "doubt"), None):
            self._answer(doubt)
            self.view = views.gm_view(self.table)
        entries = [*self.log[-21:], *filter(None, [self.current()])]
        self._check_results(dict(self.view), entries, is_gm=True)
        self._check_books(entries)
        for character_id in (None, *self.ids.values()):
            view = dict(views.player_view(self.table, character_id) if character_id else views.tv_view(self.table))
            self._check_results(view, entries, is_gm=False)
            self._check_secrets(view, character_id)
        if not self._calm:
            with self.calm():
                self._disturb()

    def _answer(self, doubt: Json) -> None:
        card = next((card for card in self.lying if doubt["id"].endswith(f"#{card.id}")), None)
        if not card:
            raise Fault("asked about a card that is not there")
        left_over = card.spent or (card.told and doubt.get("left_over"))
        self.asked, card.known, card.told = True, card.name, True
        self.trace.append(f"asked about {doubt['card']}: it is {'left over' if left_over else card.name}")
        self.table.campaign.command({"type": "fix", "id": doubt["id"], "card": "aside" if left_over else card.name})

    def _check_results(self, view: Json, entries: list[Entry], *, is_gm: bool) -> None:
        entries = [entry for entry in entries[-(20 + self.is_open) :] if is_gm or not entry.secret]
        shown = view["results"]
        for entry, result in zip(reversed(entries), reversed(shown), strict=False):
            result = result | {"dice": len(result.get("rolls", ()))}
            keys = entry.keys | (dict.fromkeys(("target", "margin", "degree")) if entry.hidden and not is_gm else {})
            got = {key: result.get(key) for key in keys}
            got |= {key: sorted(got[key] or ()) for key in ("gm", "player") if key in keys}
            if got != keys:
                raise Fault(f"{'wrong, lost or doubled' if is_gm else 'leaked'}: {got} in place of {keys}")
        if len(shown) != len(entries):
            raise Fault(f"{'lost or doubled' if is_gm else 'leaked'}: {len(shown)} results, not {len(entries)}")

    def _check_books(self, entries: list[Entry]) -> None:
        self._noted |= {each["id"]: each["text"] for each in self.view["log"] if each["type"] == "withdrawal"}
        if list(self._noted.values()) != self.withdrawals:
            raise Fault(f"withdrawals: {list(self._noted.values())[-2:]}, not {self.withdrawals[-2:]}")
        current = self.current()
        for deck in self.view["decks"] if not self.virtual else ():
            booked = Counter([*self.discards[deck["id"]], *(current.debits.get(deck["id"], ()) if current else ())])
            truth = set(booked - Counter(entries[-1].debits.get(deck["id"], ()) if self.is_open else ()))
            if deck["seen"] != len(truth) or not set(self.view["discards"][deck["id"]]) <= truth:
                raise Fault(f"deck {deck['name']}: {sorted(self.view['discards'][deck['id']])}, not {sorted(truth)}")

    def _check_secrets(self, view: Json, character_id: str | None) -> None:
        text = msgspec.json.encode(view | {"results": None})
        if named := {card.decode() for card in _CARD.findall(text)} - set(self.may_see(character_id)):
            raise Fault(f"leaked: {named}")
        if _HIDDEN_TARGET.search(text + msgspec.json.encode(view["results"])):
            raise Fault("leaked: a hidden target")
