"""A campaign in play: the one writer, which decides a command and commits it."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from random import Random, SystemRandom

import msgspec

from rules.commands import COMMANDS, WriteNote
from rules.errors import IllegalError, MalformedError
from rules.events import CardsTouched, Closed, Corrected, Event, Noted
from rules.game import POWERS, Game, Power
from rules.games import game_of
from rules.packs import Pack
from rules.state import GM, PLAYER, Json, Result, State
from rules.table import Table
from rules.transaction import Command, Transaction
from rules.views import Action, Group, TaskView, Viewer, offered, reveal
from server.play import naming
from server.play.matching import Spot, as_played
from server.play.referee import Referee
from server.play.rewinding import resume, rewind, touched
from server.play.table_commands import TABLE_COMMANDS, TableCommand
from server.storage.cards import load_spread, spread_facts
from server.storage.journal import Journal
from server.storage.rows import EVENING_GAP
from server.views.log import show_result

SWITCHED_OFF = "The GM has switched that off for phones."
_RESULTS_KEPT = 1000


class ForbiddenError(Exception):
    """The sender may not do this."""


class Campaign:
    """Not safe for threads. A method that raises has changed nothing."""

    def __init__(self, journal: Journal, rng: Random | None = None) -> None:
        self.journal, self.rng = journal, rng or SystemRandom()
        self.spread = load_spread(journal.facts, [*self.game.packs, *journal.packs])
        self.spread.go_blind()
        if self.spread.result != (self.state.open and self.state.open.id):
            resume(self.game, self.state, self.spread)
        self.on_result: Callable[[str, Json | None], None] | None = None
        """Hears of each result that is closed, corrected, undone or redone: its id, and what everyone may now see."""
        self.taught: Callable[[], Iterable[Pack]] = tuple
        """Gives the packs that this computer knows, for newer rules to name."""
        self._unanswered = False
        self._recent: deque[tuple[str | None, int, Json]] = deque(maxlen=500)
        self._shown: dict[tuple[str, Viewer], tuple[Result, Json | None]] = {}
        self._task: tuple[State, Table, TaskView] | None = None

    @property
    def id(self) -> str:
        return self.journal.path.stem

    @property
    def state(self) -> State:
        return self.journal.state

    @property
    def game(self) -> Game:
        return game_of(self.state)

    @property
    def revision(self) -> int:
        return self.journal.last.id

    @property
    def task(self) -> TaskView:
        """The task in hand with its secrets still in it, built once for all viewers."""
        table = self.spread.table()
        if not self._task or self._task[0] is not self.state or self._task[1] != table:
            self._task = self.state, table, self.game.view(self.state, table)
        return self._task[2]

    def shown(self, result: Result, viewer: Viewer) -> Json | None:
        """Every view has the latest results, which seldom change, so each is built once. Do not alter what it gives."""
        key = result.id, viewer
        if key not in self._shown or self._shown[key][0] is not result:
            if len(self._shown) > _RESULTS_KEPT:
                self._shown.clear()
            self._shown[key] = result, show_result(self.game, result, viewer, result is self.state.open)
        return self._shown[key][1]

    @property
    def was_left(self) -> bool:
        """Hours have passed, in which real decks may have been shuffled."""
        used = any(deck.spent for deck in self.state.decks.values() if not deck.virtual)
        away = time.time() - self.journal.last.at > EVENING_GAP
        return self._unanswered or (away and (used or bool(self.state.open)))

    def _kind(self, name: str) -> type[Command] | None:
        return self.game.commands.get(name) or COMMANDS.get(name) or TABLE_COMMANDS.get(name)

    def is_switched_off(self, payload: Json, powers: Collection[Power]) -> bool:
        """Whether a player lacks the power for this command."""
        kind = self._kind(payload["type"])
        return bool(kind and (power := kind.needs(self.state, payload)) and power not in powers)

    def deck_of(self, character: str) -> str | None:
        """The deck that a character's phone shows."""
        return character if self.game.deck_each else next(iter(self.game.shared_decks), None)

    def may_type(self, character: str) -> bool:
        """Whether their phone is offered the box for real cards."""
        state, deck = self.state, self.state.decks.get(self.deck_of(character) or "")
        return bool(deck and not deck.virtual and (state.open or self.game.may_lay(state, Table(), character)))

    def _offered(self, player: str | None) -> list[tuple[Group, Action]]:
        viewer = Viewer(not player, frozenset([player] if player else [GM, *self.state.characters]))
        return offered(self.task, viewer)

    def command(self, payload: Json, player: str | None = None, powers: Collection[Power] = POWERS) -> bool:
        """Apply a command, from the GM or from a character's phone. False if it had been applied already."""
        payload = dict(payload)
        request = msgspec.convert(payload.pop("request", None), str | None)
        seen = msgspec.convert(payload.pop("revision", self.revision), int)
        name = msgspec.convert(payload.get("type"), str)
        kind = self._kind(name)
        if not kind and name not in ("undo", "redo"):
            raise MalformedError(f'{self.game.title} has no command "{name[:40]}".')
        for_players = kind and kind.for_players and (self.game.journal or not kind.writes)
        if player and not (for_players and payload.setdefault("character", player) == player):
            raise ForbiddenError("A player can act only for their own character.")
        if player and self.is_switched_off(payload, powers):
            raise ForbiddenError(SWITCHED_OFF)
        if self._is_repeat(request, seen, payload):
            return False
        if kind:
            command = self._parsed(payload, kind)
            if player and command.is_for_the_gm(self.game, self.state):
                raise ForbiddenError("Only the GM can set that.")
            self._run(command, payload, request, player)
        elif seen != self.revision:
            raise IllegalError(f"Something else has happened since. Look again, and {name} if you still want to.")
        else:
            self._rewind(name, request)
        self._recent.append((request, self.revision, payload))
        return True

    def _parsed(self, payload: Json, kind: type[Command]) -> Command:
        known = getattr(kind, "__dataclass_fields__", ())
        if "sides" in known and "sides" not in payload:
            # Each side's cards come under the side's own name.
            names = [name for name in dict.fromkeys((*self.game.sides, GM, PLAYER)) if name in payload]
            sides = {name: payload[name] for name in names if payload[name] is not None}
            payload = {key: value for key, value in payload.items() if key not in names} | {"sides": sides}
        if unknown := payload.keys() - {"type", *known}:
            raise MalformedError(f'The command has no field "{min(unknown)[:40]}".')
        return msgspec.convert(payload, kind)

    def _is_repeat(self, request: str | None, seen: int, payload: Json) -> bool:
        """A retry has the same request id. Two people who act at once send the same thing from the same view."""
        if request is not None and not 0 < len(request) <= 100:
            raise MalformedError("A request id has 1 to 100 characters.")
        for earlier_request, revision, earlier in self._recent:
            if (request and request == earlier_request) or (revision > seen and earlier == payload):
                return True
        return request is not None and self.journal.has_request(request)

    def _run(self, command: Command, payload: Json, request: str | None, player: str | None) -> None:
        referee = self._referee(player)
        referee.close_if_swept()
        command.run_with(referee) if isinstance(command, TableCommand) else referee.run(command)
        if player and command.listed:
            is_offered = any(action.command["type"] == payload["type"] for _, action in self._offered(player))
            if not (is_offered or (payload["type"] == "cards" and self.may_type(player))):
                raise IllegalError("That is not open to you just now.")
        late = isinstance(command, WriteNote) and command.before and self.journal.last_step_showed(command.before)
        if late:  # It was begun before the card came, so undo takes back the card and leaves the writing.
            written = [event for event in referee.tx.events if isinstance(event, Noted)][-1:]
            self.journal.add_before_the_last_step(request, naming.NOTE, written)
        else:
            self._commit(referee, payload, request)

    def _rewind(self, name: str, request: str | None) -> None:
        spread, before, rows = self.spread.copy(), self.state, self.journal.step(name)
        events = [event for row in rows for event in self.journal.events(row)]
        halves = [(each.before, each.after) for each in events if isinstance(each, CardsTouched)]

        def facts(state: State) -> dict[str, str]:
            rewind(game_of(state), state, spread, halves if name == "redo" else [(b, a) for a, b in halves[::-1]])
            return spread_facts(spread)

        (self.journal.undo if name == "undo" else self.journal.redo)(request, facts)
        self.spread = spread
        self._report(events, before)

    def _report(self, events: Sequence[Event], before: State) -> None:
        """A correction can change later results too."""
        if not self.on_result:
            return
        earlier, now = ({result.id: result for result in state.results} for state in (before, self.state))
        named = [event.result.id for event in events if isinstance(event, Closed | Corrected)]
        changed = [key for key in now if key in earlier and now[key].outcome != earlier[key].outcome]
        for key in dict.fromkeys(named + changed):
            result = now.get(key) or self.journal.find_entry(key)
            self.on_result(key, self.shown(result, Viewer()) if isinstance(result, Result) else None)

    def see(self, spots: Sequence[Spot], run: str, *, practice: bool = False, live: bool = False) -> None:
        """With `practice`, the cards are laid out for a test or a lesson, and count for nothing.

        What lies there when a `live` camera starts is asked about, unless a task is under way.
        """
        referee, spread = self._referee(None), self.spread
        if practice:
            referee.overlook(spots, run)
        else:
            starts = live and run != spread.run and not (spread.in_play or self.state.open)
            suspect = starts and not reveal(self.task.active, Viewer(is_gm=True))
            referee.observe(as_played(self.game, spots), run, suspect=suspect)
        self._commit(referee, {"type": "camera"}, None)

    def lay(self, spots: Sequence[Spot], owner: str | None, request: str | None) -> None:
        """The cards of a photo."""
        if not self._is_repeat(request, self.revision, {}):
            (referee := self._referee(owner)).close_if_swept()
            referee.lay(as_played(self.game, spots), "photographed", "auto", owner)
            self._commit(referee, {"type": "photo"}, request)
            self._recent.append((request, 0, {}))

    def _referee(self, player: str | None) -> Referee:
        tx = Transaction(self.game, self.state, self.rng, self.journal)
        tx.sender, tx.taught = player or GM, self.taught
        return Referee(tx, self.spread.copy())

    def _commit(self, referee: Referee, payload: Json, request: str | None, *, continues: bool = False) -> None:
        """What the camera sees is a step only if something comes of it. What a person does to the cards always is."""
        referee.follow()
        before, events, kind, facts = self.state, referee.tx.events, payload["type"], spread_facts(referee.spread)
        if (events or kind != "camera") and (cards := touched(referee.before, referee.spread, self.spread.taken)):
            events = [*events, cards]
        if events:
            unanswered, sender = self.was_left and kind != "resume", referee.tx.sender
            buttons = partial(self._offered, None if sender == GM else sender)
            label, continues = naming.step(self.journal, referee.tx.game, payload, events, buttons, continues)
            self.journal.add(request, label, events, referee.tx.state, facts, continues)
            self._unanswered = unanswered
        else:
            self.journal.set_facts(facts)
        self.spread = referee.spread
        self._report(events, before)
        if any(isinstance(event, Corrected) for event in events):
            # Only now has all that followed the result been worked out again, so the cards may mean something new.
            self._commit(self._referee(None), {"type": "camera"}, None, continues=True)
