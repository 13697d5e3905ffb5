"""The draw in hand: whose it is, which cards it has so far, and the result that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rules.cards import JOKER_CODE, RED_JOKER
from rules.custom import seats
from rules.custom.card_names import JOKERS
from rules.custom.outcomes import is_bare_round
from rules.custom.piles import DRAWN, deck_id, hand_from
from rules.custom.places import given_at, move_at
from rules.custom.records import Inputs
from rules.custom.results import goes_into_a_hand, make_result, seated, with_earlier_cards
from rules.custom.scoring import Scorer
from rules.custom.spec import ANY_STAT, Drawing, Held, Move, Rules, Stock
from rules.custom.task import Task, giver_for, leading, move_of, rolled, task_of
from rules.packs import upright
from rules.state import GM, PLAYER, Result, State
from rules.table import Table, TableCard


def is_personal(rules: Rules, move: Move) -> bool:
    """Whether it matters who draws."""
    own = {option.key for option in rules.sheet} | {name for name, counter in rules.counters.items() if counter.is_own}
    by_hand = move.own.from_hand or goes_into_a_hand(rules, move) or move.own.stock.whose == "each"
    return move.who != GM and (by_hand or not (move.reads | move.changes).isdisjoint({*own, ANY_STAT}))


def is_unnamed_joker(rules: Rules, card: str | None) -> bool:
    return card == JOKER_CODE and RED_JOKER in rules.faces


def is_drawn_by(rules: Rules, side: Drawing, card: str | None) -> bool:
    """A card in doubt may be."""
    is_joker = is_unnamed_joker(rules, card) and not JOKERS.isdisjoint(side.cards)
    return card is None or card in side.cards or upright(card) in side.cards or is_joker


def takes_card(rules: Rules, move: Move, face: TableCard) -> bool:
    sides = [move.sides.get(face.side, move.own), *([move.for_foes.own] if move.for_foes else [])]
    return any(is_drawn_by(rules, side, face.card) for side in sides)


def is_misplaced(rules: Rules, face: TableCard) -> bool:
    """It lies in the place of a move that does not take it. It then counts for no move, and chooses none."""
    return bool((move := move_at(rules, face)) and not takes_card(rules, move, face))


def _as_drawn(rules: Rules, side: Drawing, card: str | None) -> str | None:
    return None if not card or is_unnamed_joker(rules, card) else card if card in side.cards else upright(card)


def _next_in_the_round(
    rules: Rules, state: State, move: Move, task: Task, seat: str | None, first: TableCard | None
) -> tuple[str | None, int]:
    """Whose card it is, and the number of its round."""

    def may_have_it(each: str) -> bool:
        drawn = move.for_foes if move.for_foes and each not in state.characters else move
        return is_drawn_by(rules, drawn.own, first.card if first else None)

    present, undealt = [each.id for each in state.turns.combatants], seats.waiting(rules, state)
    able = [each for each in present if not seats.is_out(rules, state, each)]
    following = undealt or [each for each in able if each not in state.turns.held] or present
    named = (seat, first and first.owner, task.owner, *filter(may_have_it, following), *filter(may_have_it, present))
    seat = next((each for each in named if each in present), None)
    return seat, state.turns.round + (bool(present) and not undealt and seat != task.owner and not move.improves)


def _actor(rules: Rules, state: State, move: Move, task: Task, *named: str | None) -> str | None:
    known = seats.drawers(rules, state)
    in_turn = seats.next_in_turn(rules, state) if move.who == "in turn" else None
    only = next(iter(state.characters)) if len(state.characters) == 1 else None
    candidates = (*named, task.owner, *task.waiting, in_turn, only)
    return next(
        (each for each in candidates if each in known and (move.who != GM or each not in state.characters)), None
    )


@dataclass(frozen=True)
class Draw:
    """A draw as far as it has come, from real cards or virtual ones."""

    rules: Rules
    giver: str
    task: Task
    takes: tuple[str, ...]
    """Empty where its cards' place says another move than the one that is being set up."""
    name: str
    inputs: Inputs
    scorer: Scorer
    cards: dict[str, list[str | None]]
    used: list[TableCard]
    more: bool
    """Cards for the next draw lie there already."""
    is_whole: bool
    can_be_stopped: bool
    """It has cards, or may be made with none."""
    may_go_on: bool

    @property
    def move(self) -> Move:
        return self.scorer.move

    @property
    def character(self) -> str | None:
        return None if self.inputs.get("by_gm") else self.inputs["seat"]

    def holder(self, side: str) -> str | None:
        return GM if side == GM or self.inputs.get("by_gm") or self.move.who == GM else self.inputs["seat"]

    def hand(self, side: str) -> Held | None:
        """The one that a side plays from. Whoever has none draws from the deck."""
        return hand_from(self.rules, self.move.sides[side], self.holder(side))

    @cached_property
    def result(self) -> Result:
        """Under the camera, sweeping the cards away stops a draw. Otherwise it waits to be told."""
        drawn = {side: [card for card in cards if card] for side, cards in self.cards.items()}
        pending = self.may_go_on and not (self.used and self.used[-1].seen)
        return make_result(self.rules, self.name, {**self.inputs, "drawn": drawn}, pending)


def draw_in_hand(rules: Rules, state: State, table: Table, seat: str | None = None, move: Move | None = None) -> Draw:
    """Of the cards in several places, the first that are a whole draw."""
    is_dealt, stock = any(deck.pile(DRAWN[PLAYER]) for deck in state.decks.values()), rules.first_move.own.stock
    dealt_to = (
        {key for key in state.characters if state.decks[deck_id(rules, stock, key)].virtual} if table.faces else ()
    )
    # A real card has no say in whose draw it is, where Upcard deals.
    faces = [face for face in table.faces if face.side == GM or not (is_dealt or face.owner in dealt_to)]
    faces = [face for face in faces if not is_misplaced(rules, face)]
    draws: list[Draw] = []
    while not draws or (draws[-1].more and not draws[-1].is_whole and faces and not state.open):
        part, later = replace(table, faces=tuple(faces)).first_task(lambda face: _task_at(rules, face))
        draws.append(_draw_of(rules, state, part, seat, move, later))
        faces = [face for face in faces if later and (face.side == GM or face not in part.faces)]
    return draws[-1] if draws[-1].is_whole else draws[0]


def _is_dealt(rules: Rules, state: State, stock: Stock) -> bool:
    """For every character."""
    decks = (state.decks.get(deck_id(rules, stock, key)) for key in state.characters or [GM])
    return all(deck.virtual for deck in decks if deck)


def _task_at(rules: Rules, face: TableCard) -> str | None:
    move = move_at(rules, face)
    return f"{face.place * bool(move)} {face.owner}" if face.side != GM and (move or face.owner) else None


def _draw_of(rules: Rules, state: State, table: Table, seat: str | None, move: Move | None, later: bool) -> Draw:
    laid = [face for face in table.faces if face.side != GM]
    owner = seat or next((face.owner for face in laid), None)
    giver = giver_for(rules, state, owner)
    task, chosen = task_of(rules, state, giver, owner), move_of(rules, state, giver, owner)
    placed = (each for face in laid if (each := move_at(rules, face)) and not _is_dealt(rules, state, each.own.stock))
    move = move or next(placed, chosen)
    takes: tuple[str, ...] = (giver,)
    if move is not chosen and task.move:
        task, takes = Task(owner=task.owner if giver != GM else None), ()
    faces = [face for face in table.faces if takes_card(rules, move, face)]
    if not seat and owner != next((face.owner for face in faces if face.side != GM), owner):
        # A card that the move does not take has no say in whose draw it is.
        return _draw_of(rules, state, replace(table, faces=tuple(faces)), seat, move, later)
    own = [face for face in faces if face.side == PLAYER or GM not in move.sides]
    first, number = next(iter(own), None), task.turned + 1
    if move.is_round:
        seat, number = _next_in_the_round(rules, state, move, task, seat, first)
    else:
        seat = _actor(rules, state, move, task, seat, first.owner if first else None)
    by_place = given_at(rules, move, first) if first and not _is_dealt(rules, state, move.own.stock) else {}
    inputs = _inputs(rules, state, move, replace(task, given=by_place | task.given) if by_place else task, seat, number)
    if first and first.seen and first.owner and not task.owner:
        inputs["by_place"] = True
    scorer = Scorer.of(rules, inputs)
    if seat and (move.is_round or task.waiting):
        later, own = later or any(f.owner not in (None, seat) for f in own), [f for f in own if f.owner in (None, seat)]
    real = {PLAYER: [face for face in own if is_drawn_by(rules, scorer.move.own, face.card)]}
    real |= {GM: [face for face in faces if face.side == GM and "group" not in inputs]} if GM in move.sides else {}
    real |= {side: [] for side in inputs["virtual"]}
    cards = {side: [_as_drawn(rules, scorer.move.sides[side], face.card) for face in real[side]] for side in real}
    if giver == giver_for(rules, state) and takes:  # Cards are dealt only for the task that is shown.
        dealt = {side: state.decks.get(inputs["decks"][side]) for side in inputs["virtual"]}
        cards |= {side: [*deck.lying(DRAWN[side])] for side, deck in dealt.items() if deck}
    cards |= {GM: [*inputs["drawn"][GM]]} if GM in inputs["drawn"] else {}

    nameless = is_bare_round(scorer) and not seat and PLAYER not in inputs["virtual"]
    taken, is_bust = (None, False) if nameless else _taken(scorer, cards[PLAYER], real[PLAYER])
    any_number = nameless or move.own.manner == "may stop" or not scorer.is_counted()
    # If the real cards with which someone stopped have been taken back since, there is nothing to score.
    can_be_stopped = bool(any(cards.values()) or move.own.from_hand or PLAYER in inputs["virtual"])
    is_whole = taken is not None or (task.enough and can_be_stopped) or (bool(cards[PLAYER]) and any_number)
    more = later or len(cards[PLAYER]) > (taken or len(cards[PLAYER]))
    cards[PLAYER], real[PLAYER] = cards[PLAYER][:taken], real[PLAYER][:taken]
    if GM in cards and "group" not in inputs and not (is_bust and not cards[GM]):
        is_whole = is_whole and _gm_is_done(rules, scorer, inputs, task, table, cards[GM], real[GM])
    return Draw(
        rules=rules,
        giver=giver,
        task=task,
        takes=takes,
        name=seats.names(state).get(seat or "", ""),
        inputs=inputs,
        scorer=scorer,
        cards=cards,
        used=[face for side in real.values() for face in side],
        more=more,
        is_whole=is_whole and all(None not in side for side in cards.values()),
        can_be_stopped=can_be_stopped,
        may_go_on=move.may_stop and taken is None and not task.enough and not later,
    )


def _inputs(rules: Rules, state: State, move: Move, task: Task, seat: str | None, number: int) -> Inputs:
    given = rolled(state, move) | task.given | task.each.get(seat or "", {})
    inputs = Inputs(
        move=move.name, given=given, sheet={}, counters={}, round=number, drawn={}, virtual=[], seat=seat, decks={}
    )
    inputs = seated(rules, state, inputs, seat)
    for side, drawing in move.sides.items():
        deck = state.decks.get(inputs["decks"][side])
        inputs["virtual"] += [side] * (deck.virtual if deck else _is_dealt(rules, state, drawing.stock))
    if "hand" in inputs["decks"] and PLAYER not in inputs["virtual"]:
        deck = state.decks.get(inputs["decks"]["hand"])
        inputs["decks"]["hand"] *= bool(deck and not deck.virtual)  # A real card is no part of a dealt hand.
    if task.waiting and GM in move.sides:
        recent = {result.id for result in state.results if GM in result.inputs["drawn"]}
        if done := [key for key in task.done.values() if key in recent]:
            inputs["group"] = done
        if set(task.waiting) - {seat}:
            inputs["waits"] = True
    if (led := leading(rules, state)) and led.outcome["then"] == move.name and led.inputs["seat"] == seat:
        before = rules.moves.get(led.inputs["move"])
        if before and any(row.then == move.name and row.always_fits for row in before.also):
            inputs["follows"] = led.id
    return with_earlier_cards(rules, state, inputs)


def _taken(scorer: Scorer, cards: Sequence[str | None], real: Sequence[TableCard]) -> tuple[int | None, bool]:
    """How many of the cards are this draw's, with one that cheats it. And whether it is bust."""
    taken = scorer.taken(cards)
    if not taken or None in cards[:taken] or not (scorer.move.cheat or scorer.numbers.bust is not None):
        return taken, False
    scored = scorer.score([card for card in cards[:taken] if card])
    lies_apart = len({face.place for face in real[: taken + 1] if face.seen}) > 1
    return taken + (bool(scorer.move.cheat) and not lies_apart and not scorer.is_locked(scored)), scored.bust


def _gm_is_done(
    rules: Rules,
    scorer: Scorer,
    inputs: Inputs,
    task: Task,
    table: Table,
    cards: Sequence[str | None],
    real: Sequence[TableCard],
) -> bool:
    side = scorer.move.sides[GM]
    if GM in inputs["virtual"]:
        # A deck deals the GM's cards all at once, so fewer mean that it has run out.
        return GM in task.played if hand_from(rules, side, GM) else bool(cards)
    if scorer.is_counted(gm=True) and side.manner != "may stop":
        is_enough = bool(scorer.taken(cards, gm=True))
    else:
        # A group's results close one after another, so they must not begin at the first of several cards.
        is_enough = bool(cards) and not (task.waiting and real[-1].seen and not table.laid.get(GM))
    return (is_enough and not table.backs.get(GM)) or (task.gm_enough and (bool(cards) or side.from_hand))
