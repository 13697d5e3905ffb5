"""A game that plays by the rules of a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, cast

from rules.cards import RED_JOKER
from rules.custom import upkeep, view
from rules.custom.actions import slot_fields
from rules.custom.commands import COMMANDS, checked_values
from rules.custom.forecast import chance_before
from rules.custom.outcomes import Outcome
from rules.custom.play import (
    DECK,
    Draw,
    Inputs,
    Play,
    Task,
    deck_for,
    has_gm_deck,
    is_unnamed_joker,
    make_result,
    rules_in,
    sheet_of,
    waiting,
)
from rules.custom.reading import read_rules, tidied
from rules.custom.spec import EVERYONE
from rules.decks import SPENT_PILES
from rules.errors import IllegalError
from rules.events import Event, RoundEnded, Shuffled
from rules.game import Changes, Game, Interpretation, character_field, refuse_if_dealt, whose
from rules.options import Option
from rules.packs import Pack
from rules.recorder import Recorder
from rules.shipped_packs import SHIPPED, with_shipped
from rules.state import GM, PLAYER, Character, Result, State
from rules.table import Table, TableCard, typed_cards
from rules.transaction import Command, Step, Transaction
from rules.turns import MAX_COMBATANTS
from rules.views import Field, TaskView

_HANDS = Option("hands", "Hands", "secret", (("secret", "are secret"), ("open", "are open")), ask_before_dealing=True)


@dataclass(frozen=True)
class UpdateRules(Command):
    """Play on by an edited file. What has been recorded stays as it is."""

    text: str

    def run(self, tx: Transaction) -> None:
        old, new = cast(FileGame, tx.game), load_game(self.text, tx.packs)
        if (old.shared_decks, old.deck_each) != (new.shared_decks, new.deck_each):
            raise IllegalError("The edited game gives the decks to other people. Start a new campaign with it.")
        tx.step(Step.CONFIRM)
        upkeep.put_back_drawn(tx)
        tx.emit(new.rules_set)
        tx.game = new
        for giver in tx.state.tasks:
            tx.end_task(giver)
        if (old.cards, old.rules.deck.stack) != (new.cards, new.rules.deck.stack):
            for key, deck in tx.state.decks.items():
                tx.make_deck(key, deck.virtual)
        tx.note("event", "The rules were brought up to date.")
        new.arrange(tx)


class FileGame(Game):
    commands = COMMANDS | {"update_rules": UpdateRules}
    task_type, play_type = Task, Play
    result_types = {"draw": (Inputs, Outcome)}
    columns = ("success", "margin", "total")
    scored = ("draw",)
    options = (_HANDS,)

    def __init__(self, source: str, packs: Mapping[str, Pack] = SHIPPED, *, find_gaps: bool = True) -> None:
        if find_gaps:
            read_rules(source, find_gaps=True)
        self.source, self.rules = source, rules_in(source)
        rules = self.rules
        self.name, self.title, self.summary, self.sheet = rules.name, rules.title, rules.summary, rules.sheet
        self.whole_sides = any(move.opponent == "gm" for move in rules.moves.values())
        self.sides = {GM: "GM", PLAYER: "Player"} if self.whole_sides else {PLAYER: "Drawn"}
        self.single_cards = all(move.comes_singly for move in rules.moves.values())
        self.journal, self.deck_each = rules.journal, rules.deck.each
        self.shared_decks = ({} if self.deck_each else {DECK: "Deck"}) | ({GM: "GM"} if has_gm_deck(rules) else {})
        self.options = self.options if rules.has_hands else ()  # type: ignore[assignment]

    @property
    def cards(self) -> list[str]:
        return list(self.rules.deck.cards)

    def as_in(self, state: State) -> Game:
        return load_game(state.rules, with_shipped(state.packs), find_gaps=False)

    def stacked(self, deck_id: str, cards: Sequence[str]) -> list[str]:
        stack = self.rules.deck.stack
        return sorted(cards, key=lambda card: next((n for n, part in enumerate(stack) if card in part), len(stack)))

    def typed(self, text: str) -> list[str]:
        cards = typed_cards(text, self.packs, jokers=True, colours=RED_JOKER in self.cards)
        if strangers := [card for card in cards if card not in self.cards and not is_unnamed_joker(self.rules, card)]:
            raise IllegalError(f"{strangers[0]} is not in this game's deck.")
        return cards

    def arrange(self, tx: Recorder) -> None:
        upkeep.arrange(self.rules, tx)

    def welcome(self, tx: Recorder, character: Character) -> None:
        if len(tx.state.turns.combatants) < MAX_COMBATANTS:
            upkeep.seat_characters(tx, [character.id])

    def counts(self, state: State, face: TableCard) -> bool:
        known = face.card in (None, *self.cards) or is_unnamed_joker(self.rules, face.card)
        return known and not all(deck.virtual for deck in state.decks.values())

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        draw = Draw.of(self.rules, state, table)
        return draw.move.opponent == EVERYONE or not draw.cards[PLAYER] or draw.character == character_id

    def expected_side(self, state: State, table: Table) -> str:
        draw = Draw.of(self.rules, state, Table() if state.open else table)
        has_played = PLAYER in draw.inputs["virtual"] or (draw.cards[PLAYER] and not draw.may_go_on)
        return GM if GM in draw.cards and has_played and GM not in draw.inputs["virtual"] else PLAYER

    def chance(self, state: State, result: Result) -> float | None:
        return chance_before(self.rules, state, result)

    def interpret(self, state: State, table: Table) -> Interpretation:
        draw = Draw.of(self.rules, state, table)
        in_round = draw.move.opponent == EVERYONE and bool(draw.inputs["seat"])
        meaning = Interpretation(
            None if draw.lacks else draw.result(self.rules),
            draw.used,
            (draw.giver,),
            final=draw.more or in_round,
            # Typing a side of a contest again gives that side anew.
            awaits_more=bool(draw.used) and (draw.may_go_on or (bool(draw.lacks) and GM not in draw.cards)),
            part_of=any(draw.cards[side] for side in draw.inputs["virtual"]),
        )
        if in_round and draw.used and draw.inputs["round"] > state.turns.round:
            return replace(meaning, done=lambda tx: upkeep.end_round(self.rules, tx))
        return meaning

    def settle(self, state: State, result: Result) -> Result:
        return upkeep.settle(self.rules, state, result)

    def consequences(self, state: State, result: Result) -> Iterator[Event]:
        return upkeep.consequences(self.rules, state, result)

    def finish(self, tx: Recorder, result: Result, before: State) -> None:
        upkeep.finish(self.rules, tx, result, before)

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        return {side: cards for side, cards in result.inputs["drawn"].items() if side not in result.inputs["virtual"]}

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        inputs, (character, name) = cast(Inputs, dict(result.inputs)), whose(state, result, changes)
        if not (move := self.rules.moves.get(inputs["move"])):
            raise IllegalError(f'The rules no longer have the move "{inputs["move"]}".')
        drawn = {
            side: self.typed(changes.sides[side]) if side in changes.sides else cards
            for side, cards in inputs["drawn"].items()
        }
        if any(is_unnamed_joker(self.rules, card) for cards in drawn.values() for card in cards):
            raise IllegalError('Type "red joker" or "black joker".')
        refuse_if_dealt(any(drawn[side] != inputs["drawn"][side] for side in inputs["virtual"]))
        given = inputs["given"] | checked_values(self.rules, move, changes.details)
        inputs["drawn"], inputs["given"] = drawn, {slot: value for slot, value in given.items() if value is not None}
        if character != result.character:
            deck = deck_for(self.rules, state, PLAYER, character)
            refuse_if_dealt(PLAYER in inputs["virtual"] and deck != inputs["decks"][PLAYER])
            inputs["seat"], inputs["sheet"] = character, sheet_of(self.rules, state, character)
            inputs["decks"] = inputs["decks"] | {PLAYER: deck}
        return make_result(self.rules, name, character, inputs)

    def correction(self, state: State, result: Result) -> list[Field]:
        if not (move := self.rules.moves.get(result.inputs["move"])):
            return []
        labels = {PLAYER: "Cards", GM: "GM's cards"}
        return [
            *([character_field(state, result)] if state.characters and (result.character or not result.name) else []),
            *(Field(side, labels[side], value=" ".join(cards)) for side, cards in self.real_cards(result).items()),
            *slot_fields(self.rules, move, result.inputs["given"], "details"),
        ]

    show = staticmethod(view.show)

    def view(self, state: State, table: Table) -> TaskView:
        return view.view(self.rules, state, table, self.settings(state))

    def is_prompt(self, result: Mapping[str, Any]) -> bool:
        move = self.rules.moves.get(result["move"])
        return bool(move and move.prompts)

    def deck_level(self, state: State, deck_id: str) -> int:
        """Once a round is dealt, real cards are gathered and shuffled before anyone tells Upcard that it is over."""
        if state.placings and not waiting(state) and (deck := state.decks[deck_id]).shuffle_due and not deck.virtual:
            state = Shuffled(deck_id, SPENT_PILES, ()).apply(RoundEnded().apply(state))
        return state.decks[deck_id].count

    def deck_of(self, result: Result) -> str:
        return result.inputs["decks"][PLAYER]


def load_game(source: str, packs: Mapping[str, Pack] = SHIPPED, *, find_gaps: bool = True) -> FileGame:
    """`packs` are those that the file may name."""
    return _load(source, tuple(packs.values()), find_gaps)


@lru_cache(maxsize=64)
def _load(source: str, packs: tuple[Pack, ...], find_gaps: bool) -> FileGame:
    return FileGame(tidied(source), {pack.name: pack for pack in packs}, find_gaps=find_gaps)
