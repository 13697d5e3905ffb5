"""Both sides of a task, gathered from real cards and virtual ones."""

from dataclasses import dataclass
from typing import Literal

from rules.draconis.task import FINAL, PLAYED, Task
from rules.state import GM, PLAYER, Character, State
from rules.table import Table, TableCard

Source = Literal["real", "virtual", "final", "new final"]
"""Where the player's cards come from: "final" is a pinned final card, and "new final" the one that is to be pinned."""


@dataclass(frozen=True)
class Contest:
    task: Task
    character: Character | None
    real_gm: list[TableCard]
    real_player: list[TableCard]
    gm: list[str | None]
    player: list[str | None]
    gm_backs: int
    laid: int
    gm_virtual: bool
    player_source: Source

    @classmethod
    def gather(cls, state: State, table: Table) -> "Contest":
        task, real_player = Task.of(state), table.side(PLAYER)
        owners = [face.owner for face in real_player]
        character = state.actor(task.character, *owners)
        deck = state.decks[character.id] if character else None
        source: Source = "real"
        player = [face.card for face in real_player]
        if deck and deck.pile(FINAL):
            source, player = "final", [*deck.pile(FINAL)]
        elif deck and deck.virtual:
            source, player = "virtual", [*deck.pile(PLAYED)]
        elif deck and deck.exhausted:
            source, player = "new final", player[:1]
        gm_deck = state.decks[GM]
        if gm_deck.virtual:
            return cls(task, character, [], real_player, [*gm_deck.pile(PLAYED)], player, 0, 0, True, source)
        real_gm = table.side(GM)
        gm = [face.card for face in real_gm]
        # A joker among the laid cards was turned too, although it does not count.
        jokers = sum(face.side == GM for face in table.faces) - len(real_gm)
        laid = table.laid.get(GM, 0) - jokers
        return cls(task, character, real_gm, real_player, gm, player, table.backs.get(GM, 0), laid, False, source)

    @property
    def difficulty(self) -> int | None:
        """How many cards the GM has laid."""
        return len(self.gm) + self.gm_backs or None

    @property
    def player_is_done(self) -> bool:
        if self.player_source == "final":
            # Virtual cards are revealed at once, so the player must first have had the chance to withdraw.
            return self.task.committed or not self.gm_virtual or bool(self.real_player)
        return self.task.played or (self.player_source != "virtual" and bool(self.player))

    @property
    def gm_is_short(self) -> bool:
        return bool(self.gm) and not self.gm_backs and len(self.gm) < self.laid

    @property
    def complete(self) -> bool:
        revealed = bool(self.gm) and not self.gm_backs and not self.gm_is_short
        return revealed and self.player_is_done and None not in self.gm + self.player

    @property
    def withdrawn(self) -> bool:
        return self.laid > 0 and not self.difficulty and not self.real_player and not self.task.committed
