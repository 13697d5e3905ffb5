"""A campaign in play: the one writer, which decides a command and commits it."""

import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from random import Random, SystemRandom

import msgspec

from rules.commands import COMMANDS
from rules.errors import IllegalError, MalformedError
from rules.events import Closed, Corrected, Event, Opened
from rules.game import POWERS, Command, Game, Power
from rules.games import game_of
from rules.state import GM, PLAYER, Json, Result, State
from rules.transaction import Transaction
from rules.views import TaskView, Viewer
from server.play.matching import Spot
from server.play.referee import TABLE_COMMANDS, Referee, TableCommand, resume
from server.play.spread import Spread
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
        self.spread = load_spread(journal.facts)
        self.spread.go_blind()
        if self.spread.result != (self.state.open and self.state.open.id):
            resume(self.game, self.state, self.spread)
        self.on_result: Callable[[str, Json | None], None] | None = None
        """Hears of each result that is closed, corrected, undone or redone: its id, and what everyone may now see."""
        self._unanswered = False
        self._recent: deque[tuple[str | None, int, Json]] = deque(maxlen=500)
        self._shown: dict[tuple[str, Viewer], tuple[Result, Json | None]] = {}
        self._task: tuple[State, Spread, TaskView] | None = None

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
        if not self._task or self._task[0] is not self.state or self._task[1] is not self.spread:
            self._task = self.state, self.spread, self.game.view(self.state, self.spread.table())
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

    def _kind(self, name: str) -> type[Command] | type[TableCommand] | None:
        return self.game.commands.get(name) or COMMANDS.get(name) or TABLE_COMMANDS.get(name)

    def is_switched_off(self, name: str, powers: Collection[Power]) -> bool:
        """Whether a player lacks the power for this command."""
        return bool((kind := self._kind(name)) and kind.power and kind.power not in powers)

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
        if player and self.is_switched_off(name, powers):
            raise ForbiddenError(SWITCHED_OFF)
        if self._is_repeat(request, seen, payload):
            return False
        if kind:
            command = self._parsed(payload, kind)
            if player and isinstance(command, Command) and command.is_for_the_gm(self.game, self.state):
                raise ForbiddenError("Only the GM can set that.")
            self._run(command, name, request)
        elif seen != self.revision:
            raise IllegalError(f"Something else has happened since. Look again, and {name} if you still want to.")
        else:
            self._rewind(name, request)
        self._recent.append((request, self.revision, payload))
        return True

    def _parsed(self, payload: Json, kind: type[Command] | type[TableCommand]) -> Command | TableCommand:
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

    def _run(self, command: Command | TableCommand, name: str, request: str | None) -> None:
        def decide(referee: Referee) -> None:
            command.run(referee) if isinstance(command, TableCommand) else referee.run(command)

        self._commit(decide, name.replace("_", " "), request, by_the_cards=name == "confirm")

    def _rewind(self, name: str, request: str | None) -> None:
        spread = self.spread.copy()

        def facts(state: State) -> dict[str, str]:
            resume(game_of(state), state, spread)
            return spread_facts(spread)

        before = self.journal.last.head
        (self.journal.undo if name == "undo" else self.journal.redo)(request, facts)
        self.spread = spread
        oldest, row_id = sorted((before, self.journal.last.head))
        while self.on_result and row_id > oldest:
            row = self.journal.row(row_id)
            self._report(self.journal.events(row))
            row_id = row.parent

    def _report(self, events: Sequence[Event]) -> None:
        for result_id in dict.fromkeys(event.result.id for event in events if isinstance(event, Closed | Corrected)):
            if self.on_result:
                result = self.journal.find_entry(result_id)
                self.on_result(result_id, self.shown(result, Viewer()) if isinstance(result, Result) else None)

    def see(self, spots: Sequence[Spot], run: str, *, practice: bool = False) -> None:
        """With `practice`, the cards are laid out for a test or a lesson, and count for nothing."""

        def decide(referee: Referee) -> None:
            if practice:
                referee.spread.see(spots, run)
                referee.spread.set_aside([card for card in referee.spread.cards if card.state == "in play"])
            else:
                referee.observe(spots, run)

        self._commit(decide, "cards", None, by_the_cards=True)

    def lay(self, spots: Sequence[Spot], owner: str | None, request: str | None) -> None:
        """The cards of a photo."""
        if not self._is_repeat(request, self.revision, {}):
            self._commit(lambda referee: referee.lay(spots, "photographed", "auto", owner), "photo", request)
            self._recent.append((request, 0, {}))

    def _commit(
        self, decide: Callable[[Referee], None], label: str, request: str | None, by_the_cards: bool = False
    ) -> None:
        tx, spread = Transaction(self.game, self.state, self.rng, self.journal.find_entry), self.spread.copy()
        referee = Referee(tx, spread)
        decide(referee)
        referee.follow()
        if tx.events:
            shown, unanswered = self.state.open, self.was_left and label != "resume"
            results = [event.result for event in tx.events if isinstance(event, Opened | Closed | Corrected)]
            continues = by_the_cards and all(shown and result and result.id == shown.id for result in results)
            self.journal.add(request, label, tx.events, tx.state, spread_facts(spread), continues and bool(results))
            self._unanswered = unanswered
        else:
            self.journal.set_facts(spread_facts(spread))
        self.spread = spread
        self._report(tx.events)
