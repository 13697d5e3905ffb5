"""A campaign in play: the one writer, which decides a command and commits it."""

import copy
import time
from collections import deque
from collections.abc import Callable, Sequence
from random import Random, SystemRandom

import msgspec

from rules.commands import COMMANDS, Confirm
from rules.errors import MalformedError
from rules.events import Closed, Corrected, Opened
from rules.game import Command, Turn
from rules.games import GAMES
from rules.state import Json, State
from server import referee
from server.referee import TABLE_COMMANDS, TableCommand
from server.spread import Spot, Spread
from server.storage.errors import StorageError
from server.storage.journal import Journal

EVENING_GAP = 4 * 3600


class ForbiddenError(Exception):
    """The sender may not do this."""


def _facts(spread: Spread) -> dict[str, str]:
    return {"spread": msgspec.json.encode(spread).decode()}


class Campaign:
    """Not safe for threads. A method that raises has changed nothing."""

    def __init__(self, journal: Journal, rng: Random | None = None) -> None:
        self.journal, self.game, self.rng = journal, GAMES[journal.facts["game"]], rng or SystemRandom()
        try:
            self.spread = msgspec.json.decode(journal.facts.get("spread", "{}"), type=Spread)
        except msgspec.DecodeError as error:
            raise StorageError(f"{journal.path} is damaged ({error}). It was left as it is.") from error
        self.spread.go_blind()
        self._unanswered = False
        self._recent: deque[tuple[str | None, int, Json]] = deque(maxlen=500)

    @property
    def id(self) -> str:
        return self.journal.path.stem

    @property
    def state(self) -> State:
        return self.journal.state

    @property
    def revision(self) -> int:
        return self.journal.last.id

    @property
    def was_left(self) -> bool:
        """Hours have passed, in which real decks may have been shuffled."""
        used = any(deck.spent for deck in self.state.decks.values() if not deck.virtual)
        away = time.time() - self.journal.last.at > EVENING_GAP
        return self._unanswered or (away and (used or bool(self.state.open)))

    def command(self, payload: Json, player: str | None = None) -> bool:
        """Apply a command, from the GM or from a character's phone. False if it had been applied already."""
        payload = dict(payload)
        request = msgspec.convert(payload.pop("request", None), str | None)
        seen = msgspec.convert(payload.pop("revision", self.revision), int)
        name = msgspec.convert(payload.get("type"), str)
        kind = (COMMANDS | self.game.commands).get(name) or TABLE_COMMANDS.get(name)
        if not kind and name not in ("undo", "redo"):
            raise MalformedError(f'{self.game.title} has no command "{name[:40]}".')
        if player and not (kind and kind.for_players and payload.setdefault("character", player) == player):
            raise ForbiddenError("A player can act only for their own character.")
        if self._is_repeat(request, seen, payload):
            return False
        if kind:
            self._run(self._parsed(payload, kind), name.replace("_", " "), request)
        else:
            spread = copy.deepcopy(self.spread)
            if spread.result:
                spread.finish()
            (self.journal.undo if name == "undo" else self.journal.redo)(request, _facts(spread))
            self.spread = spread
        self._recent.append((request, self.revision, payload))
        return True

    @staticmethod
    def _parsed(payload: Json, kind: type[Command] | type[TableCommand]) -> Command | TableCommand:
        if unknown := payload.keys() - {"type", *getattr(kind, "__dataclass_fields__", ())}:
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

    def _run(self, command: Command | TableCommand, label: str, request: str | None) -> None:
        def decide(turn: Turn, spread: Spread) -> None:
            if isinstance(command, TableCommand):
                command.run(turn, spread)
            else:
                command.run(turn)

        self._commit(decide, label, request, by_the_cards=isinstance(command, Confirm))

    def see(self, spots: Sequence[Spot], run: str, *, practice: bool = False) -> None:
        """With `practice`, the cards are laid out for a test or a lesson, and count for nothing."""

        def decide(turn: Turn, spread: Spread) -> None:
            if practice:
                spread.see(spots, run)
                spread.set_aside([spot.id for spot in spread.fresh])
                spread.laid = {}
            else:
                referee.observe(turn, spread, spots, run)

        self._commit(decide, "cards", None, by_the_cards=True)

    def lay(self, spots: Sequence[Spot], owner: str | None, request: str | None) -> None:
        if not self._is_repeat(request, self.revision, {}):
            self._commit(lambda turn, spread: referee.lay(turn, spread, spots, "play", owner), "photo", request)
            self._recent.append((request, 0, {}))

    def _commit(
        self, decide: Callable[[Turn, Spread], None], label: str, request: str | None, by_the_cards: bool = False
    ) -> None:
        turn, spread = Turn(self.game, self.state, self.rng, self.journal.find_result), copy.deepcopy(self.spread)
        decide(turn, spread)
        referee.follow(turn, spread)
        if turn.events:
            shown, unanswered = self.state.open, self.was_left and label != "resume"
            results = [event.result for event in turn.events if isinstance(event, Opened | Closed | Corrected)]
            continues = by_the_cards and all(shown and result and result.id == shown.id for result in results)
            self.journal.add(request, label, turn.events, turn.state, _facts(spread), continues and bool(results))
            self._unanswered = unanswered
        else:
            self.journal.set_facts(_facts(spread))
        self.spread = spread
