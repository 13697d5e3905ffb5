"""How people play the solo draw."""

from collections.abc import Collection

from benchmarks.evening.table import NAMES, Entry, Evening, RealCard

_DICE = {"Prowess": 8, "Willpower": 6, "d4": 4, "d10": 10}


class Solo(Evening):
    game = "solo"
    cards: list[RealCard] = []
    name, aim = "", ""

    def current(self) -> Entry | None:
        if not (cards := [card.known for card in self.cards if card.known]):
            return None
        keys = {"name": self.name, "cards": cards, "aim": self.aim or None}
        if self.aim and cards[0] != "JOKER":
            rank = {"A": 1, "J": 11, "Q": 12, "K": 13}.get(cards[0][0]) or int(cards[0][:-1])
            keys["success"] = (rank > _DICE[self.aim]) == self.aim.startswith("d")  # type: ignore[assignment]
        return Entry(keys, {"deck": [card for card in cards if card != "JOKER"]})

    def may_see(self, character_id: str | None) -> Collection[str]:
        return [*(card.known or "" for card in self.cards), *(self.log[-1].keys["cards"] if self.log else ())]

    def meddle(self) -> None:
        if self.current():
            other = self.rng.choice([name for name in NAMES if name != self.name])
            self.is_refused("pick", self.ids[other], aim="d4")

    def task(self) -> None:
        first, second = ("", "") if self.virtual else self.draw("deck", 2)
        who, aim = self.rng.choice(NAMES), self.rng.choice(["", *_DICE])
        if aim or who != self.name:
            self.next_task()
            self.name, self.aim = who, aim
            self.send("aim", self.ids[who] if self.chance(0.3) else None, character=self.ids[who], aim=aim)
        if self.virtual:
            stock = self.table.campaign.state.decks["deck"].pile("stock")
            drawn = stock[: next(place for place, card in enumerate(stock) if card != "JOKER") + 1]
            self.cards = [RealCard(name, "player", (0, 0), 0, known=name) for name in drawn]
            self.send("draw", self.ids[who])
        else:
            self._real(first, second)
        if not self.aim and self.chance(0.7):
            self.aim = self.rng.choice(list(_DICE))
            self.send("pick", self.ids[who] if self.chance(0.5) else None, aim=self.aim)
        self.settle(self.cards)
        self.cards, self.aim = [], ""
        self.sweep([card for card in self.lying if card.name == "JOKER" or len(self.lying) > 4 or self.chance(0.6)])

    def _real(self, first: str, second: str) -> None:
        if self.chance(0.1):
            self._show("JOKER")
            if self.chance(0.5):
                self.sweep(self.cards)
            if self.chance(0.3):
                with self.calm():
                    self.trace.append(f"type {second} by mistake, and undo")
                    self.table.campaign.command({"type": "cards", "player": second, "mode": "auto"})
                    self.send("undo")
        self._show(first)

    def _show(self, name: str) -> None:
        self.cards = [*self.cards, card := self.place(name, "player")]
        self.show_one(card, self.ids[self.name])
