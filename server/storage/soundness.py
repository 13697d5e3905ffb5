"""Checks of the stored values that decoding cannot check, since only their game knows their types."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import msgspec

from rules.cards import Code
from rules.commands import MAX_CHARACTERS
from rules.custom.game import FileGame, load_game
from rules.errors import RulesError
from rules.events import (
    CardsTouched,
    CharacterSaved,
    Closed,
    Configured,
    Corrected,
    DeckMade,
    Event,
    KindSaved,
    Moved,
    Opened,
    PlaySet,
    RulesSet,
    TaskSet,
    UnfinishedSet,
)
from rules.games import GAMES, game_of
from rules.options import Option, checked
from rules.packs import Pack, pack_of
from rules.shipped_packs import SHIPPED, with_shipped
from rules.state import Json, State
from rules.table import Table, known
from server.play.spread import Spread

UNSOUND = (ValueError, msgspec.DecodeError, RulesError)
"""What decoding and these checks raise."""


def check_event(game_name: str, copies: Sequence[Pack], event: Event) -> None:
    """It needs no state, so a row can be checked alone. All games from files store the same types.

    `copies` are the packs that the campaign has kept, now or under earlier rules.
    """
    built_in = game if (game := GAMES.get(game_name)) and not game.source else None
    types = built_in or FileGame
    packs = tuple(built_in.packs) if built_in else (*SHIPPED.values(), *copies)
    convert = _converter(packs)
    if isinstance(event, RulesSet):
        load_game(event.text, with_shipped(event.packs), find_gaps=False)
    elif isinstance(event, PlaySet | TaskSet):
        convert(event.fields, types.play_type if isinstance(event, PlaySet) else types.task_type)
    elif isinstance(event, UnfinishedSet) and event.task:
        convert(event.task.tasks, dict[str, types.task_type])  # type: ignore[name-defined]
        convert(known(event.task.cards), list[Code])
    elif isinstance(event, CardsTouched):
        msgspec.convert([event.before, event.after], list[Spread])
    elif isinstance(event, DeckMade | Moved):
        convert(event.order if isinstance(event, DeckMade) else event.cards, list[Code])
    elif isinstance(event, Configured):
        checked(types.options, event.settings)
    elif isinstance(event, CharacterSaved) and built_in:
        check_whole(built_in.sheet, event.character.sheet)
    elif isinstance(event, KindSaved) and built_in and event.sheet:
        checked(built_in.foe_sheet, event.sheet)
    elif isinstance(event, Opened | Closed | Corrected) and (result := event.result):
        if result.kind not in types.result_types:
            raise ValueError(f'its game has no result of the kind "{result.kind[:20]}"')
        for value, shape in zip((result.inputs, result.outcome), types.result_types[result.kind], strict=True):
            convert(value, shape)
        if built_in:
            _check_settings(game_name, msgspec.json.encode(result.settings))


@lru_cache(maxsize=8)
def _converter(packs: tuple[Pack, ...]) -> Callable[..., object]:
    """Like `msgspec.convert`, for types that hold cards."""
    cards = {card for pack in packs for card in pack.cards}

    def checked_card(_: type, card: object) -> Code:
        if not (isinstance(card, str) and (card in cards or pack_of(card, packs))):
            raise ValueError(f'"{str(card)[:40]}" is not a card')
        return Code(card)

    return partial(msgspec.convert, dec_hook=checked_card)


@lru_cache(maxsize=64)
def _check_settings(game_name: str, settings: bytes) -> None:
    """Each result has a copy of them, and they seldom change."""
    check_whole(GAMES[game_name].options, msgspec.json.decode(settings))


def check_state(state: State, copies: Sequence[Pack]) -> None:
    """By the events that would have made it."""
    events = [RulesSet(state.rules, state.packs)] if state.rules else list[Event]()
    events += [Configured(state.settings), PlaySet(state.play), Opened(state.open)]
    events += [TaskSet(*each) for each in state.tasks.items()]
    events += [KindSaved(name, sheet, name) for name, sheet in state.kinds.items()]
    for event in (*events, *map(CharacterSaved, state.characters.values()), *map(Closed, state.results)):
        check_event(state.game, copies, event)


def check_whole(options: Sequence[Option], values: Json) -> None:
    # A setting that only renames something came with format 2, and may be missing, as may whatever is optional.
    needed = (option.key for option in options if option.default not in (option.key, None, ""))
    if checked(options, values) != values or any(key not in values for key in needed):
        raise ValueError("a setting or a sheet is incomplete")


def check_playable(state: State) -> None:
    """Each event may be sound, and together they still make no campaign that can go on."""
    try:
        game = game_of(state)
        decks = {*game.shared_decks, *(state.characters if game.deck_each else ())}
        if not decks <= state.decks.keys() or len(state.characters) > MAX_CHARACTERS:
            raise ValueError("its decks or characters do not add up")
        game.view(state, Table())
        for result in filter(None, (*state.results, state.open)):
            game.show(result)
    except (LookupError, ArithmeticError, TypeError) as error:
        raise ValueError(f"{error} is amiss") from error
