"""How people play with hands for d20."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from benchmarks.evening.table import HIDDEN_TARGETS, Entry, Evening, RealCard
from rules.state import Json


def _value(card: str) -> int:
    return {"A": 20, "2": 20, "J": 15, "Q": 15, "K": 15}.get(card[0]) or int(card[:-1])


@dataclass(frozen=True)
class SetUp:
    modifier: int = 0
    target: int | None = None
    kind: str = "check"
    hidden: bool = False
    secret: bool = False
    advantage: bool = False


class D20(Evening):
    game = "d20"
    settings = {"hands": "secret", "initiative": "dice", "advantage": "add"}
    cards: list[RealCard] = []
    seat, name, roll = "", "", SetUp()
    pinned: SetUp | None = None
    attacks: dict[str, Entry] = {}
    """Each seat's attack that its damage follows."""

    def _entry(self, seat: str, cards: list[str], roll: SetUp) -> Entry:
        if self.pinned:
            roll = replace(roll, target=self.pinned.target, kind=self.pinned.kind, hidden=self.pinned.hidden)
        keys: Json = {"name": self._name(seat), "cards": cards, "total": sum(map(_value, cards)) + roll.modifier}
        keys |= {"target": roll.target, "kind": roll.kind}
        keys["critical_hit"] = roll.kind == "attack" and 20 in map(_value, cards)
        return Entry(keys, {self._deck(seat): cards}, roll.secret, roll.hidden)

    def current(self) -> Entry | None:
        cards = [card.known for card in self.cards if card.known]
        return self._entry(self.seat, cards, self.roll) if len(cards) == 1 + self.roll.advantage else None

    def may_see(self, character_id: str | None) -> Collection[str]:
        hand = self.table.campaign.state.decks["players"].pile(f"hand {character_id}")
        last = self.log[-1].keys.get("cards", []) if self.log and not self.log[-1].secret else []
        return [*hand, *last, *(card.known or "" for card in self.cards if not self.roll.secret)]

    @staticmethod
    def _deck(seat: str) -> str:
        return "gm" if seat == "gm" else "players"

    @property
    def acting(self) -> Json | None:
        entry = next((each for each in self.view["task"]["order"] if each["current"]), None)
        return entry and {"name": entry["name"], "seat": self.ids.get(entry["name"], "gm")}

    def _name(self, seat: str) -> str:
        if seat == "gm":
            return self.acting["name"] if self.acting and self.acting["seat"] == "gm" else "DM"
        return next(name for name, key in self.ids.items() if key == seat)

    def _between_rolls(self) -> None:
        if self.chance(0.08):
            in_combat, self.attacks = bool(self.view["task"]["order"]), {}
            self.send("end_combat") if in_combat else self.send("start_combat", monsters="Ogre, Wolf")
        hand_is_empty = any(seat["count"] == 0 for seat in self.view["task"]["seats"])
        if self.view["task"]["order"] and (not self.acting or hand_is_empty or self.chance(0.6)):
            if self.chance(0.1):
                self.send("roll", text="+9", advantage=True)  # Never used: it must not reach the next combatant.
            before = self.acting
            self.send("next_turn")
            over = [each["seat"] for each in (before, self.acting) if each]
            self.attacks = {seat: attack for seat, attack in self.attacks.items() if seat not in over}
        if self.chance(0.06):
            self.pinned = None if self.pinned else self._target()
            if self.pinned:
                self.send("roll", text=self._typed(self.pinned), pinned=True, hidden=self.pinned.hidden)
            else:
                self.send("roll", clear=True, hidden=False)

    def _target(self) -> SetUp:
        hidden = self.chance(0.25)
        target = self.rng.choice(HIDDEN_TARGETS if hidden else range(8, 20))
        return SetUp(target=target, kind=self.rng.choice(["check", "save", "attack"]), hidden=hidden)

    @staticmethod
    def _typed(roll: SetUp) -> str:
        return f"ac{roll.target}" if roll.kind == "attack" else f"dc{roll.target} {roll.kind}"

    def task(self) -> None:
        self.next_task()
        self._between_rolls()
        seats = [*self.ids.values(), "gm"]
        seat = self.acting["seat"] if self.acting and self.chance(0.8) else self.rng.choice(seats)
        intruder = self.rng.choice([key for key in self.ids.values() if key != seat])
        mine = [] if self.virtual else self.draw(self._deck(seat), 3)
        theirs = [] if self.virtual else [card for card in self.draw("players", 4) if card not in mine]
        roll = replace(
            SetUp() if self.pinned or self.chance(0.3) else self._target(),
            modifier=self.rng.randint(-1, 6),
            secret=self.chance(0.15),
            advantage=self.chance(0.15) and not self.virtual,
        )
        text = f"{roll.modifier:+} {self._typed(roll) if roll.target else ''}"
        fields: Json = {"text": text, "secret": roll.secret, "advantage": roll.advantage}
        fields |= {} if self.acting and self.acting["seat"] == seat else {"seat": seat}
        self.send("roll", None, **fields | ({} if self.pinned else {"hidden": roll.hidden}))
        if self.chance(0.2):
            self._roll(intruder, theirs, SetUp(), out_of_turn=True)
        self._roll(seat, mine, roll)
        if self.chance(0.3):
            self._damage(self.rng.choice([seat, seat, intruder]))

    def _roll(self, seat: str, names: list[str], roll: SetUp, out_of_turn: bool = False) -> None:
        self.seat, self.roll, phone = seat, roll, None if seat == "gm" else seat
        if self.virtual:
            hand = self.table.campaign.state.decks[self._deck(seat)].pile(f"hand {seat}")
            self.cards = [RealCard(hand[0], "", (0, 0), 0, known=hand[0])]
            self.send("play", phone, character=seat, cards=hand[0])
        for name in names[: 1 + roll.advantage]:
            self.cards = [*self.cards, card := self.place(name, "gm" if seat == "gm" else "player")]
            card.zone_of = seat if out_of_turn else None
            self.show_one(card, phone, by_phone=out_of_turn, plainly=roll.advantage)
        self.settle(self.cards)
        self.cards, self.roll = [], SetUp()
        if self.log[-1].keys["kind"] == "attack":
            self.attacks = self.attacks | {seat: self.log[-1]}
        self.sweep([card for card in self.lying if len(self.lying) > 3 or self.chance(0.8)])

    def _damage(self, seat: str) -> None:
        attack, last = self.attacks.get(seat), self.log[-1]
        attack = attack if any(attack is entry for entry in self.log[-19:]) else None
        if self.attacks.get(seat) and not attack:
            return  # Nobody rolls damage for an attack of so long ago.
        self.next_task()
        secret = bool(attack and attack.secret) or (last.secret and last.keys["name"] == self._name(seat))
        dice = 4 if attack and attack.keys["critical_hit"] else 2
        self.log.append(Entry({"name": self._name(seat), "dice": dice}, secret=secret))
        self.send(
            "damage", seat if seat in self.ids.values() and self.chance(0.5) else None, character=seat, dice="2d6"
        )
