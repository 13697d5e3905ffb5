"""Both sides of a task, gathered from real cards and virtual ones."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.cards import JOKER_CODE
from rules.decks import FINAL
from rules.draconis.task import PLAYED, Task, standing
from rules.state import GM, PLAYER, Character, State
from rules.table import Table, TableCard

Source = Literal["real", "virtual", "final", "new final"]
"""Where the player's cards come from: "final" is a pinned final card, and "new final" the one that is to be pinned."""


def whose_turn(state: State, table: Table) -> str:
    """Of several characters, the one whose cards are those on the player's side with no name on them."""
    task, owners = Task.of(state), {face.owner for face in table.side(PLAYER)}
    if task.owner in task.several:
        return task.owner or ""
    due = [key for key in task.several if key not in task.hands and key not in owners]
    real = [key for key in due if not state.decks[key].virtual and not state.decks[key].pile(FINAL)]
    return (real or due or task.several)[0]


def holder_of(state: State, table: Table, face: TableCard) -> str | None:
    """Whose a card is, where several characters play. An opponent may use the GM's side."""
    if face.card == JOKER_CODE:
        return None
    return Task.of(state).opponent if face.side == GM else face.owner or whose_turn(state, table)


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
    rival: "Contest | None" = None
    """The same contest as the other character has it, where two oppose each other. `gm` is then that one's cards."""

    @classmethod
    def gather(cls, state: State, table: Table, member: str | None = None) -> "Contest":
        """Where several characters play, it is that of `member`, or of whoever's turn it is."""
        task = Task.of(state)
        if not task.several:
            faces = table.side(PLAYER)
            # A card in a character's own zone says more than a tap, unless that character has drawn already.
            character = state.actor(task.owner if task.committed else None, *(f.owner for f in faces), task.owner)
            return cls._of_player(state, task, character, faces)._against_gm(state, table)

        def of_member(key: str) -> "Contest":
            faces = [face for face in table.faces if holder_of(state, table, face) == key]
            return cls._of_player(state, task.own(key), state.characters[key], faces)

        contest = of_member(key := member or whose_turn(state, table))
        if not task.opponent:
            return contest._against_gm(state, table)
        rival = of_member(next(other for other in task.several if other != key))
        # Backs on the GM's side are waited for only while they may be the opponent's cards.
        opponent = contest if key == task.opponent else rival
        may_lay = opponent.player_source in ("real", "new final") and not opponent.task.played
        backs = table.backs.get(GM, 0) * may_lay
        return replace(contest, real_gm=rival.real_player, gm=rival.player, gm_backs=backs, rival=rival)

    @classmethod
    def _of_player(cls, state: State, task: Task, character: Character | None, faces: list[TableCard]) -> "Contest":
        deck = state.decks[character.id] if character else None
        source: Source = "real"
        player = [face.card for face in faces] or [*task.hands.get(task.owner or "", ())]
        if deck and deck.pile(FINAL):
            source, player = "final", [*deck.pile(FINAL)]
        elif deck and deck.virtual:
            source, player = "virtual", [*deck.pile(PLAYED)]
        elif deck and deck.exhausted:
            source, player = "new final", player[:1]
        return cls(task, character, [], faces, [], player, 0, 0, False, source)

    def _against_gm(self, state: State, table: Table) -> "Contest":
        if self.task.first:
            return replace(self, gm=[*standing(state, self.task.first)])
        if state.decks[GM].virtual:
            return replace(self, gm=[*state.decks[GM].pile(PLAYED)] * bool(self.task.difficulty), gm_virtual=True)
        real_gm = table.side(GM)
        # A joker among the laid cards was turned too, although it does not count.
        jokers = sum(face.side == GM for face in table.faces) - len(real_gm)
        laid, backs = table.laid.get(GM, 0) - jokers, table.backs.get(GM, 0)
        return replace(self, real_gm=real_gm, gm=[face.card for face in real_gm], gm_backs=backs, laid=laid)

    @property
    def difficulty(self) -> int | None:
        """How many cards the GM has laid."""
        return None if self.rival else len(self.gm) + self.gm_backs or None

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
        played = self.rival.player_is_done if self.rival else bool(self.gm)
        revealed = played and not self.gm_backs and not self.gm_is_short
        return revealed and self.player_is_done and None not in self.gm + self.player

    @property
    def withdrawn(self) -> bool:
        return self.laid > 0 and not self.difficulty and not self.real_player and not self.task.under_way
