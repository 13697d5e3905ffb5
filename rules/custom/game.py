"""A game that plays by the rules of a file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, cast

from rules import turns
from rules.custom import dealing, results, seats, shown, upkeep, view
from rules.custom.amounts import move_in
from rules.custom.asking import checked_values, slot_fields, with_values
from rules.custom.checking import review
from rules.custom.commands import COMMANDS
from rules.custom.draw import draw_in_hand, is_unnamed_joker
from rules.custom.forecast import chance_before
from rules.custom.piles import own_decks, shared_decks, stock_of
from rules.custom.places import places
from rules.custom.reading import opened, read_rules, tidied
from rules.custom.records import Inputs, Outcome
from rules.custom.ruled import Ruled
from rules.custom.task import Play, Task
from rules.custom.trial import check_drawn, typed
from rules.decks import SPENT_PILES
from rules.errors import IllegalError, MalformedError
from rules.events import Event, RoundEnded, Shuffled
from rules.game import Changes, Game, Interpretation, character_field, refuse_if_dealt, whose
from rules.options import Option
from rules.packs import Pack, is_reversed, reverse, upright
from rules.places import Place, of_sides
from rules.recorder import Recorder
from rules.shipped_packs import SHIPPED, with_shipped
from rules.state import GM, PLAYER, Character, Combatant, Result, State
from rules.table import Table, TableCard
from rules.transaction import Command, Step, Transaction
from rules.views import Field, TaskView

_HANDS = Option("hands", "Hands", "secret", (("secret", "are secret"), ("open", "are open")), ask_before_dealing=True)


@dataclass(frozen=True)
class UpdateRules(Command):
    """Play on by an edited file. What has been recorded stays as it is."""

    text: str

    def run(self, tx: Transaction) -> None:
        old, new = cast(FileGame, tx.game), load_game(self.text, tx.packs)
        if (
            not tx.state.decks.keys() <= {*new.shared_decks, *own_decks(new.rules, tx.state)}
            or old.deck_each != new.deck_each
        ):
            raise IllegalError("The edited game gives the decks to other people. Start a new campaign with it.")
        tx.step(Step.CONFIRM)
        upkeep.put_back_drawn(tx)
        tx.emit(new.rules_set)
        tx.game = new
        for giver in tx.state.tasks:
            tx.end_task(giver)
        for key, deck in tx.state.decks.items():
            before, now = stock_of(old.rules, key), stock_of(new.rules, key)
            if (before.cards, before.stack) != (now.cards, now.stack):
                tx.make_deck(key, deck.virtual)
        tx.note("event", "The rules were brought up to date.")
        new.arrange(tx)


class FileGame(Ruled):
    commands = COMMANDS | {"update_rules": UpdateRules}
    task_type, play_type = Task, Play
    result_types = {"draw": (Inputs, Outcome)}
    columns = ("success", "margin", "total")
    scored = ("draw",)
    options: Sequence[Option] = (_HANDS,)

    def __init__(self, source: str, packs: Mapping[str, Pack] = SHIPPED, *, find_gaps: bool = True) -> None:
        if find_gaps and (mistakes := review(source, packs).mistakes):
            raise MalformedError(mistakes[0])
        rules = (find_gaps and review(source, packs).rules) or read_rules(opened(source), packs)
        self.source, self.rules, self.packs = source, rules, rules.cards.packs
        self.name, self.title, self.summary, self.sheet = rules.name, rules.title, rules.summary, rules.sheet
        self.suits, self.journal, self.reversals = rules.suits_games, rules.journal, any(map(is_reversed, rules.faces))
        self.whole_sides = any(GM in move.sides for move in rules.moves.values())
        self.sides = {GM: "GM", PLAYER: "Player"} if self.whole_sides else {PLAYER: "Drawn"}
        self.single_cards = all(move.comes_singly for move in rules.moves.values())
        self.shared_decks, self.deck_each = shared_decks(rules), stock_of(rules, "").whose == "each"
        self.options = self.options if rules.hands else ()
        entered = {key for sheet in rules.foes.values() for key in sheet}
        skills = {name for name, skill in rules.skills.items() if skill.adds}
        skills = skills.union(*(dict(stock.by_suit) for stock in rules.stocks.values())) - entered
        self.foe_sheet, self.foe_kinds = [option for option in rules.sheet if option.key not in skills], rules.foes

    @cached_property
    def cards(self) -> list[str]:
        most = Counter[str]()
        for stock in self.rules.stocks.values():
            most |= Counter(stock.cards)
        return list(most.elements())

    def cards_of(self, deck_id: str) -> list[str]:
        return list(stock_of(self.rules, deck_id).cards)

    def may_reverse(self, card: str, deck_id: str | None = None) -> bool:
        return reverse(card) in (self.rules if deck_id is None else stock_of(self.rules, deck_id)).faces

    def as_in(self, state: State) -> Game:
        return load_game(state.rules, with_shipped(state.packs), find_gaps=False)

    def stacked(self, deck_id: str, cards: Sequence[str]) -> list[str]:
        stack = stock_of(self.rules, deck_id).stack
        return sorted(cards, key=lambda card: next((n for n, part in enumerate(stack) if card in part), len(stack)))

    def typed(self, text: str) -> list[str]:
        return typed(self.rules, text)

    def places(self, state: State) -> list[Place]:
        return [*of_sides(self.sides), *places(self.rules, state)]

    def arrange(self, tx: Recorder) -> None:
        upkeep.arrange(self.rules, tx)

    def welcome(self, tx: Recorder, character: Character) -> None:
        if len(tx.state.turns.combatants) < turns.MAX_COMBATANTS:
            upkeep.seat_characters(tx, [character.id])

    def enlist(self, tx: Recorder, joining: Sequence[Combatant]) -> None:
        """Commands know the GM's combatants by their names."""
        turns.add(tx, [replace(each, id=each.name) for each in joining])

    def counts(self, state: State, face: TableCard) -> bool:
        known = not face.card or upright(face.card) in self.rules.faces or is_unnamed_joker(self.rules, face.card)
        return known and not all(deck.virtual for deck in state.decks.values())

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        draw = draw_in_hand(self.rules, state, table)
        return bool(draw.move.is_round or draw.task.waiting or not draw.cards[PLAYER]) or draw.character == character_id

    def expected_side(self, state: State, table: Table) -> str:
        draw = draw_in_hand(self.rules, state, Table() if state.open else table)
        has_played = PLAYER in draw.inputs["virtual"] or (draw.cards[PLAYER] and not draw.may_go_on)
        return GM if GM in draw.cards and has_played and GM not in draw.inputs["virtual"] else PLAYER

    def chance(self, state: State, result: Result) -> float | None:
        return chance_before(self.rules, state, result)

    def interpret(self, state: State, table: Table) -> Interpretation:
        draw = draw_in_hand(self.rules, state, table)
        in_round, result = draw.move.is_round and bool(draw.inputs["seat"]), draw.result if draw.is_whole else None
        gm_goes_on = bool(draw.cards.get(GM) and draw.cards[PLAYER] and draw.move.sides[GM].until)
        meaning = Interpretation(
            result,
            draw.used,
            draw.takes,
            final=draw.more or in_round,
            # Typing a side of a contest again gives that side anew.
            awaits_more=bool(draw.used) and (draw.may_go_on or (not result and (GM not in draw.cards or gm_goes_on))),
            awaits_names=bool(result and draw.used and "lacks" in result.outcome and not draw.inputs["virtual"]),
            part_of=any(draw.cards[side] for side in draw.inputs["virtual"]) or bool(draw.task.waiting),
            owner=draw.character if draw.task.waiting else None,
        )
        if in_round and draw.used and draw.inputs["round"] > state.turns.round:
            return replace(meaning, done=lambda tx: upkeep.end_round(self.rules, tx))
        return meaning

    def settle(self, state: State, result: Result) -> Result:
        return results.settle(self.rules, state, result)

    def consequences(self, state: State, result: Result) -> Iterator[Event]:
        return results.consequences(self.rules, state, result)

    def finish(self, tx: Recorder, result: Result, before: State) -> None:
        upkeep.finish(self.rules, tx, result, before)
        dealing.reward_the_winner(self.rules, cast(Transaction, tx), result, before)

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        inputs = cast(Inputs, result.inputs)
        return {side: cards for side, cards in results.own_sides(inputs).items() if side not in inputs["virtual"]}

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        old, names = cast(Inputs, result.inputs), seats.names(state)
        if not (move := self.rules.moves.get(old["move"])):
            raise IllegalError(f'The rules no longer have the move "{old["move"]}".')
        is_foe = changes.character in names and changes.character not in state.characters
        seat, name = (changes.character, names[changes.character or ""]) if is_foe else whose(state, result, changes)
        seat = old["seat"] if changes.character is None else seat
        # Where the GM draws nothing, cards count on either side of the table.
        if GM not in old["drawn"] and PLAYER not in changes.sides and changes.sides.get(GM):
            changes = replace(changes, sides={PLAYER: changes.sides[GM]})
        typed_sides = {side: self.typed(text) for side, text in changes.sides.items() if side in results.own_sides(old)}
        new = {side: [card for card in cards if card not in old["drawn"][side]] for side, cards in typed_sides.items()}
        check_drawn(self.rules, move_in(self.rules, old), new)
        refuse_if_dealt(
            any(typed_sides.get(side, cards) != cards for side, cards in old["drawn"].items() if side in old["virtual"])
        )
        given = with_values(old["given"], checked_values(self.rules, move, changes.details, names))
        inputs: Inputs = {**old, "drawn": old["drawn"] | typed_sides, "given": given}
        if seat != old["seat"] or inputs["given"].get("foe") != old["given"].get("foe"):
            inputs = results.seated(self.rules, state, inputs, seat)
            own = (option.key for option in self.sheet if seat == old["seat"])
            inputs["sheet"] |= {key: old["sheet"][key] for key in own if key in old["sheet"]}
            refuse_if_dealt(PLAYER in old["virtual"] and inputs["decks"][PLAYER] != old["decks"][PLAYER])
        return results.make_result(self.rules, name, inputs)

    def correction(self, state: State, result: Result) -> list[Field]:
        if not (move := self.rules.moves.get(result.inputs["move"])):
            return []
        labels, given = {PLAYER: "Cards", GM: "GM's cards"}, result.inputs["given"]
        foes = {"": "Nobody"} | {key: name for key, name in seats.names(state).items() if key != result.inputs["seat"]}
        return [
            *([character_field(state, result)] if state.characters and (result.character or not result.name) else []),
            *(Field(side, labels[side], value=self.written(cards)) for side, cards in self.real_cards(result).items()),
            *(
                replace(each, choices=()) if each.kind == "number" else each
                for each in slot_fields(
                    self.rules, move, given, "details", foes if given.get("foe", "") in foes else None
                )
            ),
            *(Field(f"details.{die.name}", die.name, "number", given.get(die.name)) for die in move.row_dice),
            *([Field("details.choice", "Which choice", "number", given["choice"])] if "choice" in given else []),
        ]

    show = staticmethod(shown.show)

    def view(self, state: State, table: Table) -> TaskView:
        return view.view(self, state, table)

    def is_prompt(self, result: Mapping[str, Any]) -> bool:
        move = self.rules.moves.get(result["move"])
        return bool(
            move and (move.prompts or (result["text"] and not (move.is_compared or move.outcomes or move.also)))
        )

    def deck_level(self, state: State, deck_id: str) -> int:
        """Once a round is dealt, real cards are gathered and shuffled before anyone tells Upcard that it is over."""
        deck = state.decks[deck_id]
        if state.placings and deck.shuffle_due and not deck.virtual and not seats.waiting(self.rules, state):
            state = Shuffled(deck_id, SPENT_PILES, ()).apply(RoundEnded().apply(state))
        return state.decks[deck_id].count

    def deck_of(self, result: Result) -> str | None:
        return result.inputs["decks"][PLAYER] or None

    def deck_name(self, state: State, deck_id: str) -> str:
        owner = state.characters.get(deck_id.partition(":")[2])
        return f"{owner.name}'s {stock_of(self.rules, deck_id).name}" if owner else super().deck_name(state, deck_id)


def load_game(source: str, packs: Mapping[str, Pack] = SHIPPED, *, find_gaps: bool = True) -> FileGame:
    """`packs` are those that the file may name. A campaign's own copy is read without `find_gaps`."""
    return _load(source, tuple(packs.values()), find_gaps)


@lru_cache(maxsize=64)
def _load(source: str, packs: tuple[Pack, ...], find_gaps: bool) -> FileGame:
    return FileGame(tidied(source), {pack.name: pack for pack in packs}, find_gaps=find_gaps)
