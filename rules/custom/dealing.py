"""Dealing from the virtual decks, playing from a dealt hand, stopping and cheating."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, cast

from rules.commands import Correct
from rules.custom import seats, upkeep
from rules.custom.amounts import not_known
from rules.custom.draw import Draw, draw_in_hand
from rules.custom.piles import DRAWN, deck_under, hands_of, pile_of, too_many
from rules.custom.records import Inputs
from rules.custom.results import goes_into_a_hand, make_result, seated
from rules.custom.ruled import rules_of
from rules.custom.scoring import Scorer
from rules.custom.spec import ASK, MAX_DRAW, WINNER, Held, Move, Rules
from rules.custom.task import Task, giver_for, move_of, rolled
from rules.decks import DISCARDS, STOCK
from rules.errors import IllegalError
from rules.events import Corrected
from rules.game import Game
from rules.hands import drawn_pile, hand_pile
from rules.state import GM, PLAYER, Result, State
from rules.table import Table, chosen_cards
from rules.transaction import Command, Step, Transaction


def is_anothers_draw(rules: Rules, state: State, character: str | None) -> bool:
    """Whether someone else has cards that wait for more, or a group is playing without them."""
    if character and Task.of(state).waiting and character not in Task.of(state).waiting:
        return True
    dealt = any(deck.pile(pile) for deck in state.decks.values() for pile in DRAWN.values())
    task = Task.of(state, giver_for(rules, state))
    drawer = state.open.inputs["seat"] if state.open else task.owner
    return bool(
        character and drawer not in (None, character) and (state.open.pending if state.open else dealt or task.played)
    )


def hand_to(tx: Transaction, seat: str) -> None:
    """A group's task stays the group's."""
    task = Task.of(tx.state)
    tx.put(replace(task, owner=seat)) if task.waiting else tx.bring_forward(seat)


def _take_the_draw(tx: Transaction, seat: str | None) -> None:
    rules = rules_of(tx.game)
    if is_anothers_draw(rules, tx.state, seat):
        raise IllegalError("This draw is someone else's.")
    if seat and seat not in seats.names(tx.state):
        tx.state.character(seat)
    draw = draw_in_hand(rules, tx.state, Table(), seat)
    tx.put(replace(draw.task, move=draw.move.name), draw.giver)
    if seat := seat or draw.task.owner or (draw.inputs["seat"] if draw.task.waiting else None):
        hand_to(tx, seat)


def _follow_the_place(tx: Transaction, seat: str | None, move: str) -> None:
    """Makes the move that the place of real cards has chosen the task's own, so that cards can be dealt for it."""
    draw = draw_in_hand(rules := rules_of(tx.game), tx.state, tx.table, seat)
    if draw.move.name == move and move != move_of(rules, tx.state, draw.giver, seat).name:
        upkeep.put_back_drawn(tx)
        tx.put(Task(draw.task.owner, draw.task.stakes, move=move), draw.giver)


def _say_enough(tx: Transaction, *, for_the_gm: bool = False) -> None:
    giver = giver_for(rules_of(tx.game), tx.state)
    tx.put(replace(Task.of(tx.state, giver), enough=True, gm_enough=for_the_gm), giver)


def _deal(rules: Rules, tx: Transaction, side: str, seat: str | None = None) -> None:
    """Until the side's draw is whole, or one card for a player who may stop. A deck that runs short ends it."""
    draw, gm = draw_in_hand(rules, tx.state, Table(), seat), side == GM
    cards, scorer = list(draw.cards[side]), draw.scorer
    while not scorer.taken(cards, gm=gm):
        if not (new := upkeep.take_from_pile(tx, draw.inputs["decks"][side], draw.move.sides[side], DRAWN[side])):
            if not cards:
                raise IllegalError("The deck is empty.")
            return None if gm else _say_enough(tx)
        cards += new
        if scorer.stands(new[0], gm) and ((draw.move.may_stop and not gm) or not scorer.is_counted(gm)):
            break
    return None


def _play(tx: Transaction, draw: Draw, side: str, text: str) -> None:
    """From a hand. A card that brings another has that dealt from the deck."""
    holder, deck, gm = draw.holder(side) or "", draw.inputs["decks"][side], side == GM
    pile = pile_of(cast(Held, draw.hand(side)), holder)
    hand, wanted = tx.state.decks[deck].lying(pile), draw.scorer.wanted(gm)
    cards = chosen_cards(text, hand, tx.game.packs)
    if (
        wanted
        and not (0 if draw.move.sides[side].manner == "may stop" else min(wanted, len(hand))) <= len(cards) <= wanted
    ):
        raise IllegalError(f"{draw.move.name} takes {wanted} from the hand, not {len(cards)}.")
    tx.move(deck, cards, DRAWN[side], source=pile)
    for card in cards:
        if draw.scorer.brings_another(card, gm) and len(cards) < MAX_DRAW:
            cards += upkeep.take_from_pile(tx, deck, draw.move.sides[side], DRAWN[side])
    task = Task.of(tx.state, giver := giver_for(draw.rules, tx.state))
    tx.put(
        replace(
            task,
            played=task.played | {side: holder if pile == hand_pile(holder) else pile},
            enough=task.enough or not gm,
        ),
        giver,
    )


def waits_for_the_gm(draw: Draw) -> bool:
    """Whether the GM's dealt cards are to show before the player draws."""
    side = draw.move.sides.get(GM)
    has_drawn = draw.cards.get(GM) or GM in draw.task.played
    return bool(side and side.manner == "first" and GM in draw.inputs["virtual"] and not has_drawn)


def _deal_for_the_gm(rules: Rules, tx: Transaction) -> None:
    """A player who may stop, and is dealt to, must not see the GM's cards first."""
    draw = draw_in_hand(rules, tx.state, tx.table, move=move_of(rules, tx.state, giver_for(rules, tx.state)))
    virtual = draw.inputs["virtual"]
    is_due = GM in virtual and "group" not in draw.inputs and not draw.hand(GM) and draw.scorer.is_counted(gm=True)
    if is_due and not draw.is_whole and not (PLAYER in virtual and draw.may_go_on):
        _deal(rules, tx, GM)


def why_no_draw(rules: Rules, state: State, draw: Draw) -> str:
    """What stands in the way of dealing, or nothing."""
    move, virtual, scorer = draw.move, draw.inputs["virtual"], draw.scorer
    if not virtual:
        return "That deck is a real one: lay the cards on the table, or type them."
    sides = [GM] if waits_for_the_gm(draw) else [side for side in virtual if side != GM or "group" not in draw.inputs]
    by_hand = move.own.from_hand or goes_into_a_hand(rules, move) or not draw.inputs["decks"][PLAYER]
    if draw.inputs.get("nameless") and PLAYER in sides and (by_hand or not_known(rules, move, draw.inputs)):
        return "Choose the character first."
    if not any(draw.cards.values()) and (reason := seats.unmet(rules, state, move, draw.inputs["seat"])):
        return reason
    if PLAYER in sides and move.suit == ASK and not scorer.numbers.suit:
        return "Choose the suit first."
    for side in sides:
        drawing, deck = move.sides[side], state.decks[draw.inputs["decks"][side]]
        if hand := draw.hand(side):
            if count := too_many(rules, state, hand, draw.holder(side) or ""):
                return f"Discard {count} first."
        elif not (scorer.is_counted(side == GM) or (side == PLAYER and move.may_stop) or drawing.from_hand):
            return "Say how many cards are drawn first."
        elif not draw.cards[side] and drawing.cards.isdisjoint(
            deck.pile(STOCK) + deck.spent * (drawing.stock.reshuffle != "never")
        ):
            return "The deck is empty."
    return ""


def face_down(state: State) -> dict[str, str]:
    """For each combatant whose dealt cards lie face down, the deck that they are of."""
    lying = (
        (each.id, key)
        for each in state.turns.combatants
        for key, deck in state.decks.items()
        if deck.pile(drawn_pile(each.id))
    )
    return dict(lying)


def to_play(rules: Rules, state: State) -> list[str]:
    return [seat for seat in seats.waiting(rules, state) if seat not in face_down(state)]


def _record(rules: Rules, tx: Transaction, seat: str) -> None:
    draw = draw_in_hand(rules, tx.state, Table(), seat)
    tx.record(replace(draw.result, takes=(draw.giver,)))


def turn_over(rules: Rules, tx: Transaction) -> None:
    for seat, deck in face_down(tx.state).items():
        task = Task.of(tx.state, giver := giver_for(rules, tx.state, seat))
        tx.put(replace(task, move=task.move or (rules.round or rules.first_move).name), giver)
        tx.move_pile(deck, drawn_pile(seat), DRAWN[PLAYER])
        _record(rules, tx, seat)


def reward_the_winner(rules: Rules, tx: Transaction, result: Result, before: State) -> None:
    """The card that completes a round brings the winner's moves. One who joins later brings them no second time."""
    moves, state = [move for move in rules.moves.values() if move.who == WINNER], tx.state
    seat, winner = result.inputs["seat"], seats.winner(state) if moves else None
    if not winner or seat in before.placings or seat not in state.placings or seats.waiting(rules, state):
        return
    since = state.results[-len(state.placings) :]
    if any(
        each.inputs["move"] == move.name and each.inputs["round"] == state.turns.round
        for each in since
        for move in moves
    ):
        return
    for move in (move for move in moves if not seats.unmet(rules, tx.state, move, winner)):
        tx.record(without_cards(rules, tx.state, move, winner, {}))


def without_cards(rules: Rules, state: State, move: Move, seat: str | None, given: Mapping[str, int | str]) -> Result:
    inputs = draw_in_hand(rules, state, Table(), seat, move).inputs
    inputs["given"], inputs["drawn"] = {**rolled(state, move), **given}, {PLAYER: []}
    inputs["round"] = state.turns.round if move.who == WINNER else inputs["round"]
    return make_result(rules, seats.names(state).get(seat or "", ""), seated(rules, state, inputs, seat))


def redraw(rules: Rules, tx: Transaction, seat: str) -> None:
    """Where Upcard deals, the card that was asked for comes at once."""
    tx.bring_forward(seat)
    draw = draw_in_hand(rules, tx.state, Table(), seat)
    if draw.inputs["virtual"] and not draw.hand(PLAYER) and not why_no_draw(rules, tx.state, draw):
        _deal(rules, tx, PLAYER, seat)
        _record(rules, tx, seat)


@dataclass(frozen=True)
class DrawCards(Command):
    """Deal from the virtual decks. `cards` are those played from a virtual hand, with `gm` for the GM's side."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""
    gm: bool = False
    move: str = ""
    """The one that the button was offered for, which a real card's place may have chosen."""

    def is_for_the_gm(self, game: Game, state: State) -> bool:
        return self.gm

    def run(self, tx: Transaction) -> None:
        rules = rules_of(tx.game)
        was_open = bool(tx.state.open)
        tx.step(Step.MOVE_ON)
        _follow_the_place(tx, self.character, self.move * (not was_open))
        move = move_of(rules, tx.state, giver_for(rules, tx.state, self.character), self.character)
        if move.is_round and tx.state.turns.combatants:
            return self._round(rules, tx)
        _take_the_draw(tx, self.character)
        draw = draw_in_hand(rules, tx.state, tx.table, self.character, move)
        if self.gm:
            if (
                GM not in draw.inputs["virtual"]
                or not draw.hand(GM)
                or GM in draw.task.played
                or "group" in draw.inputs
            ):
                raise IllegalError("The GM has no cards to play just now.")
            return _play(tx, draw, GM, self.cards)
        if reason := why_no_draw(rules, tx.state, draw):
            raise IllegalError(reason)
        if waits_for_the_gm(draw):
            if draw.hand(GM):
                raise IllegalError("The GM plays first.")
            return _deal(rules, tx, GM)
        if PLAYER in draw.inputs["virtual"] and not draw.hand(PLAYER):
            _deal(rules, tx, PLAYER)
        elif PLAYER in draw.inputs["virtual"]:
            if PLAYER in draw.task.played or draw.cards[PLAYER]:
                raise IllegalError("Choose a character who has yet to play.")
            _play(tx, draw, PLAYER, self.cards)
        return _deal_for_the_gm(rules, tx)

    def _round(self, rules: Rules, tx: Transaction) -> None:
        """The GM deals to all who wait, and a player draws their own."""
        tx.step(Step.CONFIRM)
        if self.character and self.character not in to_play(rules, tx.state):
            raise IllegalError("You have your card for this round.")
        if not seats.waiting(rules, tx.state):
            upkeep.end_round(rules, tx)
        for seat in [self.character] if self.character else to_play(rules, tx.state):
            draw = draw_in_hand(rules, tx.state, Table(), seat)
            reason = why_no_draw(rules, tx.state, draw)
            if reason and self.character:
                raise IllegalError(reason)
            if reason or (draw.hand(PLAYER) and not self.character):
                continue
            _play(tx, draw, PLAYER, self.cards) if draw.hand(PLAYER) else _deal(rules, tx, PLAYER, seat)
            if draw.move.own.manner == "face down" and tx.state.decks[draw.inputs["decks"][PLAYER]].pile(DRAWN[PLAYER]):
                tx.move_pile(draw.inputs["decks"][PLAYER], DRAWN[PLAYER], drawn_pile(seat))
                tx.put(replace(Task.of(tx.state, draw.giver), enough=False, played={}), draw.giver)
            else:
                _record(rules, tx, seat)
        if not to_play(rules, tx.state):
            turn_over(rules, tx)


@dataclass(frozen=True)
class Stop(Command):
    """No more cards are coming. In a round, those that lie face down are turned over."""

    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        rules = rules_of(tx.game)
        draw = draw_in_hand(rules, tx.state, tx.table)
        if draw.move.is_round and face_down(tx.state) and tx.sender == GM:
            return turn_over(rules, tx)
        if self.character and draw.character not in (None, self.character) and any(draw.cards.values()):
            raise IllegalError("This draw is someone else's.")
        if tx.state.open:
            return tx.step(Step.CONFIRM)
        # Stopping ends only the player's draw. Scoring the cards as they lie ends the GM's too.
        is_the_gms = draw.cards.get(GM) or draw.task.enough or draw.scorer.taken(draw.cards[PLAYER])
        for_the_gm = bool(is_the_gms and not draw.may_go_on)
        if (
            draw.used and Task.of(tx.state).waiting and draw.giver != GM
        ):  # They lie beside a group's, and are no part of it.
            return tx.put(replace(draw.task, move=draw.move.name, enough=True, gm_enough=for_the_gm), draw.giver)
        _follow_the_place(tx, self.character, draw.move.name)
        _take_the_draw(tx, self.character or draw.inputs["seat"])
        if not (draw.can_be_stopped or draw_in_hand(rules, tx.state, tx.table).can_be_stopped):
            raise IllegalError("No card has been drawn yet.")
        _say_enough(tx, for_the_gm=for_the_gm)
        return _deal_for_the_gm(rules, tx)


def cheating_hand(rules: Rules, state: State) -> tuple[Held, str] | None:
    """The hand, and its holder, from which the latest draw can still be replaced."""
    result = state.latest
    if not result or not (move := rules.moves.get(result.inputs["move"])) or not move.cheat:
        return None
    inputs = cast(Inputs, result.inputs)
    scorer, drawn = Scorer.of(rules, inputs), inputs["drawn"][PLAYER]
    holder = GM if inputs.get("by_gm") else result.character or ""
    if (
        scorer.taken(drawn) != len(drawn)
        or scorer.is_locked(scorer.score(drawn))
        or not (hands := hands_of(rules, holder))
    ):
        return None
    deck = state.decks.get(deck_under(rules, hands[0], holder))
    if PLAYER not in inputs["virtual"]:
        return hands[0], holder
    return (
        (hands[0], holder)
        if holder and deck and deck.virtual and not too_many(rules, state, hands[0], holder)
        else None
    )


@dataclass(frozen=True)
class Cheat(Command):
    for_players: ClassVar[bool] = True
    card: str
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        rules, old = rules_of(tx.game), tx.state.latest
        if not old or not (found := cheating_hand(rules, tx.state)) or self.character not in (None, old.character):
            raise IllegalError("The latest draw cannot be replaced.")
        inputs, (hand, holder) = cast(Inputs, old.inputs), found
        if len(cards := tx.game.typed(self.card)) != 1:
            raise IllegalError("Play one card from the hand.")
        if PLAYER not in inputs["virtual"]:
            return Correct(sides={PLAYER: tx.game.written(inputs["drawn"][PLAYER] + cards)}, result=old.id).run(tx)
        deck, pile = deck_under(rules, hand, holder), hand_pile(holder)
        tx.step(Step.CONFIRM)
        cards = chosen_cards(self.card, tx.state.deck(deck).lying(pile), tx.game.packs)
        tx.move(deck, cards, DISCARDS, source=pile)
        new = make_result(
            rules, old.name, {**inputs, "drawn": inputs["drawn"] | {PLAYER: inputs["drawn"][PLAYER] + cards}}
        )
        tx.emit(Corrected(replace(old, inputs=new.inputs, outcome=new.outcome, pending=False)))
        upkeep.deal_for_rows(rules, tx, new, old)
        return upkeep.fill_hands(rules, tx)


@dataclass(frozen=True)
class Discard(Command):
    """From a dealt hand. With no character, it is the GM's."""

    for_players: ClassVar[bool] = True
    cards: str
    character: str | None = None
    hand: str = ""

    def run(self, tx: Transaction) -> None:
        rules, holder = rules_of(tx.game), tx.state.character(self.character).id if self.character else GM
        hands = [hand for hand in hands_of(rules, holder) if self.hand in ("", hand.name)]
        if not hands or not tx.state.decks[deck := deck_under(rules, hands[0], holder)].virtual:
            raise IllegalError("That is no hand that Upcard has dealt.")
        cards = chosen_cards(self.cards, tx.state.decks[deck].lying(hand_pile(holder)), tx.game.packs)
        tx.move(deck, cards, DISCARDS, source=hand_pile(holder))
        upkeep.fill_hands(rules, tx, "never")


@dataclass(frozen=True)
class FillHands(Command):
    def run(self, tx: Transaction) -> None:
        upkeep.fill_hands(rules_of(tx.game), tx, "by hand")
