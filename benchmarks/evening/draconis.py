"""How people play Draconis."""

from collections.abc import Collection

from benchmarks.evening.table import NAMES, Entry, Evening, RealCard
from server.play.matching import BACK


def _total(cards: list[str]) -> int:
    return sum({"A": 1, "J": 10, "Q": 10, "K": 10}.get(card[0]) or int(card[:-1]) for card in cards)


class Draconis(Evening):
    game = "draconis"
    gm: list[RealCard] = []
    player: list[RealCard] = []
    name = ""
    """Whose task Upcard has been told it is."""
    dealt: Entry | None = None
    hand: list[str] = []

    def current(self) -> Entry | None:
        gm, player = ([card.known for card in side if card.known] for side in (self.gm, self.player))
        if not (player and gm) or BACK in gm or len(gm) < len(self.gm):
            return self.dealt
        keys = {"name": self.name, "gm": sorted(gm), "player": sorted(player), "margin": _total(player) - _total(gm)}
        return Entry(keys, {"gm": gm} | ({self.ids[self.name]: player} if self.name else {}))

    def may_see(self, character_id: str | None) -> Collection[str]:
        own = self.hand if self.name and character_id == self.ids[self.name] else []
        last = self.log[-1].keys["gm"] + self.log[-1].keys["player"] if self.is_open and self.log else []
        return [*own, *last, *(card.known or "" for card in self.gm + self.player)]

    def meddle(self) -> None:
        if self.name and not self.is_open and not self.current():
            other = self.ids[self.rng.choice([name for name in NAMES if name != self.name])]
            self.is_refused(*self.rng.choice([("withdraw", other), ("commit", other), ("play", other)]))
            self.is_refused("cards", other, player="2h", mode="auto")

    def _choose(self, name: str) -> None:
        self.next_task()
        self.name = name
        self.send("task", character=self.ids[name], attribute="Guts")

    def _end(self) -> None:
        self.settle(self.gm + self.player)
        self.gm, self.player, self.name, self.dealt, self.hand = [], [], "", None, []

    def task(self) -> None:
        who = self.rng.choice(NAMES)
        if self.virtual:
            return self._virtual(who)
        gm, player = self.draw("gm", self.rng.randint(1, 3)), self.draw(self.ids[who], self.rng.randint(1, 3) + 1)
        if self.chance(0.75):
            self._choose(who)
        for name in gm:
            self.gm = [*self.gm, self.place(name, "gm", face_up=False)]
            if self.chance(0.4) or name == gm[-1]:
                self.look()
        if self.chance(0.7):
            self.sweep([card for card in self.lying if card.spent])
        if self.chance(0.08):
            return self._withdraw(who)
        if self.chance(0.03):
            return self._play_nothing()
        self._lay(who, player[1:])
        self._turn()
        self._mend(who)
        return self._afterwards(who, player[0])

    def _withdraw(self, who: str) -> None:
        with self.calm():
            backs, others = self.gm, [card for card in self.lying if card.spent]
            self.sweep(others)
            self.next_task()
            if self.camera_on and self.chance(0.5):
                self.sweep(backs[1:])
                self.withdrawals.append(f"{self.name or 'The player'} withdraws.")
                self._end()
                self.sweep(backs[:1])
                return
            self.withdrawals.append(f"{who} withdraws.")
            self._end()
            self.send("withdraw", self.ids[who] if self.name and self.chance(0.5) else None, character=self.ids[who])
        self.sweep(backs)

    def _play_nothing(self) -> None:
        with self.calm():
            self.come_back()
            for card in self.gm:
                self.flip(card)
            self.look()
            first, *rest = self.gm
            self.sweep(rest)
            self.discards["gm"] += [card.name for card in self.gm]
            self._end()
            self.sweep([first])

    def _lay(self, who: str, names: list[str]) -> None:
        error, told_first = self.camera_error(), self.chance(0.15)
        with self.calm():
            for name in names:
                self.player = [*self.player, self.place(name, "player")]
                self.player[0].error = error
                if not told_first and (self.chance(0.4) or name == names[-1]):
                    self.look()
        if told_first or self.chance(0.1):
            by_phone = self.chance(0.5) and (bool(self.name) or not error)
            self.name = who if by_phone else self.name
            self.tell(self.player, self.ids[who] if by_phone else None, photo=self.chance(0.3))
        self.look()

    def _turn(self) -> None:
        if self.chance(0.1):
            # The GM types faster than the camera reads.
            for card in self.gm:
                self.flip(card)
            self.tell(self.gm + self.player, photo=self.chance(0.3))
            self.look()
            return
        for card in self.gm:
            self.flip(card)
            if self.chance(0.5) or card is self.gm[-1]:
                with self.calm():
                    self.look()

    def _mend(self, who: str) -> None:
        """The GM makes up for what the camera was known to get wrong or miss, and for nothing else."""
        if self.chance(0.4):
            self.come_back()
        wrong = [card for card in self.gm + self.player if card.known != card.name]
        sides = [card for card in self.gm + self.player if card.side in {each.side for each in wrong}]
        if wrong and (not self.current() or (self.camera_on and self.chance(0.4))):
            self.tell(sides, photo=self.chance(0.2))
        elif wrong and wrong[0].known is None:
            self.tell(wrong, mode="add")
        elif wrong:
            with self.calm():
                if self.camera_on and self.chance(0.4):
                    self.next_task()
                self.tap(wrong[0])
        if self.player[0].error == "missed" and self.is_open and self.camera_on and self.chance(0.6):
            self.player[0].error = ""
            self.look()
        if self.is_open and self.camera_on and self.chance(0.08):
            self.name = who
            self.tell(self.player, self.ids[who], photo=self.chance(0.5))

    def _afterwards(self, who: str, late: str) -> None:
        if self.is_open and self.chance(0.1):
            self.player = [*self.player, card := self.place(late, "player")]
            self.look() if self.camera_on else self.tell([card], mode="add")
        if not self.name:
            self.name = who
            self.send("correct", result=self.view["results"][-1]["id"], character=self.ids[who])
        if self.chance(0.04):
            self._undo()
        self._end()
        if self.chance(0.15):
            self.next_task()
            self.sweep([card for card in self.lying if self.chance(0.5)])
        else:
            self.sweep(self.lying)

    def _undo(self) -> None:
        """The task should not have been played. Its cards go back into the decks."""
        campaign, played = self.table.campaign, self.view["results"][-1]["id"]
        self.trace.append("undo the task")
        while campaign.state.latest and campaign.state.latest.id == played:
            campaign.command({"type": "undo"})
        cards = self.gm + self.player
        self.gm, self.player = [], []
        self.settle(cards)
        self._end()
        with self.calm():
            self.look()
            self.next_task()
            self.send("task", character="", attribute="")
            self.sweep(cards)

    def _virtual(self, who: str) -> None:
        key, campaign = self.ids[who], self.table.campaign
        if campaign.state.decks[key].count < 6:
            self.send("rest", key)
        self._choose(who)
        self.send("difficulty", difficulty=self.rng.randint(1, 4))
        self.hand = list(self.table.campaign.state.decks[key].pile("stock")[:2])
        gm = list(self.table.campaign.state.decks["gm"].pile("played"))
        self.send("commit", key)
        played = self.hand[: self.rng.randint(0, 2)]
        keys = {"name": who, "gm": sorted(gm), "player": sorted(played), "margin": _total(played) - _total(gm)}
        self.dealt = Entry(keys)
        self.send("play", key, cards=" ".join(played))
        self._end()
