"""The draw in hand: whose it is, which cards it has so far, and the result that they make."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NotRequired

from rules import tasks, turns
from rules.cards import JOKER_CODE, RED_JOKER, Code
from rules.custom.amounts import Numbers, SetUp, slots
from rules.custom.outcomes import evaluate, is_bare_round
from rules.custom.reading import read_rules
from rules.custom.scoring import Scorer
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, Move, Rules
from rules.custom.words import JOKERS
from rules.decks import DISCARDS, ROUND, STOCK
from rules.hands import hand_pile
from rules.options import defaults
from rules.state import GM, PLAYER, DeckDebit, Json, Result, State
from rules.table import Table, TableCard

DECK, OUT = "deck", "out"
REAL_HANDS = "hands"
"""The pile for real cards that were seen going into a hand."""
DRAWN = {PLAYER: "drawn", GM: "gm drawn"}


class Inputs(SetUp):
    drawn: dict[str, list[Code]]
    """Every card of each side, also those that do not count."""
    virtual: list[str]
    """The sides that Upcard dealt."""
    seat: str | None
    """The character's id, or the name of one of the GM's combatants."""
    decks: dict[str, str]
    concealed: NotRequired[bool]
    """Its cards went into a secret hand."""


@dataclass(frozen=True)
class Task(tasks.Task):
    """In a round, its owner is the combatant whose card the GM has said comes next."""

    move: str | None = None
    given: dict[str, int | str] = field(default_factory=dict)
    begun: bool = False
    """Somebody has set something for this draw."""
    enough: bool = False
    """No more cards are coming, although the move would take more."""
    turned: int = 0
    """How many have come of cards that come one by one."""


@dataclass(frozen=True)
class Play(tasks.Play):
    move: str | None = None
    """The one that was last chosen."""


@lru_cache(maxsize=64)
def rules_in(source: str) -> Rules:
    return read_rules(source, find_gaps=False)


def move_of(rules: Rules, state: State, giver: str) -> Move:
    return rules.moves.get(Task.of(state, giver).move or Play.of(state).move or "") or rules.first_move


def giver_for(rules: Rules, state: State, seat: str | None = None) -> str:
    """A round is one task for all."""
    in_round = seat not in state.tasks and move_of(rules, state, tasks.giver_for(state)).opponent == EVERYONE
    return tasks.giver_for(state, None if in_round else seat)


def has_gm_deck(rules: Rules) -> bool:
    """With a deck for each character, the GM's serves everyone else."""
    return rules.deck.gm or rules.deck.each


def deck_for(rules: Rules, state: State, side: str, seat: str | None) -> str:
    if side == GM or seat not in state.characters:
        return GM if rules.deck.each or (rules.deck.gm and (side == GM or seat)) else DECK
    return seat if seat and rules.deck.each else DECK


def counter_key(rules: Rules, name: str, seat: str | None) -> str:
    return f"{name}:{seat}" if rules.counters[name].each else name


def counters_of(rules: Rules, state: State, seat: str | None) -> dict[str, int | None]:
    now = state.counters
    return {
        name: now.get(counter_key(rules, name, seat), counter.start)
        for name, counter in rules.counters.items()
        if not counter.each or seat in state.characters
    }


def sheet_of(rules: Rules, state: State, seat: str | None) -> Json:
    return defaults(rules.sheet) | (state.characters[seat].sheet if seat and seat in state.characters else {})


def combatants(state: State) -> dict[str, str]:
    """Each seat's name, in the order of the deal."""
    return {each.id: each.name for each in state.turns.combatants}


def waiting(state: State) -> list[str]:
    return [each.id for each in turns.unplaced(state)]


def is_personal(rules: Rules, move: Move) -> bool:
    """Whether it matters who draws."""
    own = {option.key for option in rules.sheet} | {name for name, counter in rules.counters.items() if counter.each}
    used = {str(term).removeprefix("-") for _, _, term in slots(move)}
    needs_hand = move.from_hand or move.to == "hand"
    return bool({*used, *move.words_in_rows, move.suit} & {*own, ANY_STAT}) or rules.deck.each or needs_hand


def is_unnamed_joker(rules: Rules, card: str | None) -> bool:
    return card == JOKER_CODE and RED_JOKER in rules.deck.cards


def is_drawn_by(rules: Rules, move: Move, card: str | None) -> bool:
    """A card in doubt may be."""
    return card is None or card in move.pile or (is_unnamed_joker(rules, card) and not JOKERS.isdisjoint(move.pile))


def make_result(rules: Rules, name: str, character: str | None, inputs: Inputs, pending: bool = False) -> Result:
    move, drawn = rules.moves[inputs["move"]], inputs["drawn"]
    debits = []
    for side in (side for side in drawn if side not in inputs["virtual"]):
        for pile, cards in destinations(move, inputs, side).items():
            debits.append(DeckDebit(inputs["decks"][side], tuple(cards), pile, kept_back=pile == STOCK))
    outcome = evaluate(rules, inputs, drawn[PLAYER], drawn.get(GM, ()), name)
    if move.opponent == EVERYONE and inputs["seat"]:
        outcome["part"] = f"round {inputs['round']}"
    elif move.one_by_one and (count := Numbers.of(move, inputs).draw):
        outcome["part"] = f"card {inputs['round']} of {count}"
    return Result("draw", character, name, inputs, outcome, {}, tuple(debits), pending)


def destinations(move: Move, inputs: Inputs, side: str) -> dict[str, list[str]]:
    """The pile that each of a side's cards goes to."""
    seat, cards = inputs["seat"], inputs["drawn"][side]
    spent = ROUND if move.opponent == EVERYONE and seat else DISCARDS
    hand = spent if side == GM else REAL_HANDS if side not in inputs["virtual"] else hand_pile(seat) if seat else spent
    usual = {"discards": spent, "under": STOCK, "out": OUT, "hand": hand}[move.to]
    piles: dict[str, list[str]] = {}
    for card in cards:
        piles.setdefault(OUT if card in move.stay_out else usual, []).append(card)
    return piles


@dataclass(frozen=True)
class Draw:
    """A draw as far as it has come, from real cards or virtual ones."""

    giver: str
    move: Move
    name: str
    character: str | None
    inputs: Inputs
    scorer: Scorer
    cards: dict[str, list[str | None]]
    used: list[TableCard]
    more: bool
    """Cards for the next draw lie there already."""
    lacks: str
    """"character", "suit", "cards", or nothing."""
    may_go_on: bool

    @property
    def numbers(self) -> Numbers:
        return self.scorer.numbers

    @classmethod
    def of(cls, rules: Rules, state: State, table: Table, seat: str | None = None, move: Move | None = None) -> "Draw":
        is_dealt = any(deck.pile(DRAWN[PLAYER]) for deck in state.decks.values())
        dealt_to = {key for key in state.characters if state.decks[deck_for(rules, state, PLAYER, key)].virtual}
        # A real card has no say in whose draw it is, where Upcard deals.
        table = replace(
            table, faces=tuple(f for f in table.faces if f.side == GM or not (is_dealt or f.owner in dealt_to))
        )
        giver = giver_for(rules, state, seat or next((face.owner for face in table.faces if face.side != GM), None))
        task, move = Task.of(state, giver), move or move_of(rules, state, giver)
        faces = [face for face in table.faces if is_drawn_by(rules, move, face.card)]
        own = [face for face in faces if face.side == PLAYER or move.opponent != "gm"]
        owner, number = next((face.owner for face in own[:1]), None), task.turned + 1
        if move.opponent == EVERYONE:
            names, undealt = combatants(state), waiting(state)
            following = undealt or [each for each in names if each not in state.turns.held] or list(names)
            seat = next((each for each in (seat, owner, task.owner, *following) if each in names), None)
            own = [face for face in own if face.owner in (None, seat)] if seat else own
            number = state.turns.round + (bool(names) and not undealt and seat != task.owner)
        else:
            actor = state.actor(seat, owner, task.owner)
            seat, names = actor.id if actor else None, {key: each.name for key, each in state.characters.items()}
        real = {PLAYER: own} | ({GM: [face for face in faces if face.side == GM]} if move.opponent == "gm" else {})
        decks = {side: deck_for(rules, state, side, seat) for side in real}
        virtual = [side for side in real if state.decks[decks[side]].virtual]
        real |= {side: [] for side in virtual}
        inputs = Inputs(
            move=move.name,
            given=task.given,
            sheet=sheet_of(rules, state, seat),
            counters=counters_of(rules, state, seat),
            drawn={},
            virtual=virtual,
            seat=seat,
            round=number,
            decks=decks,
        )
        scorer = Scorer(rules, move, Numbers.of(move, inputs))
        cards: dict[str, list[str | None]] = {
            side: [None if is_unnamed_joker(rules, face.card) else face.card for face in real[side]] for side in real
        }
        is_in_hand = giver == tasks.giver_for(state)  # Cards are dealt only for the task that is shown.
        cards |= {side: [*state.decks[decks[side]].pile(DRAWN[side]) * is_in_hand] for side in virtual}
        numbers, mine = scorer.numbers, cards[PLAYER]
        nameless = is_bare_round(scorer) and not seat and PLAYER not in virtual
        taken = None if nameless else scorer.taken(mine)
        any_number = nameless or move.may_stop or not (numbers.wanted(move) or move.until)
        whole = taken is not None or task.enough or (bool(mine) and any_number)
        bust = False
        if taken and None not in mine[:taken] and (move.cheat or numbers.bust is not None):
            scored = scorer.score([card for card in mine[:taken] if card])
            taken += bool(move.cheat) and move.locked.isdisjoint(scored.cards)
            bust = scored.bust
        more = len(mine) > (taken or len(mine))
        cards[PLAYER], real[PLAYER] = mine[:taken], real[PLAYER][:taken]
        if GM in cards and not (bust and not cards[GM]):
            enough = scorer.taken(cards[GM], gm=True) if move.gm_until else len(cards[GM]) >= (numbers.gm_draw or 1)
            turned = GM in virtual or not table.backs.get(GM)
            # A virtual deck deals the GM's cards all at once, so fewer mean that it has run out.
            whole = whole and bool((enough and turned) or (cards[GM] and (task.enough or GM in virtual)))
        lacks = "" if whole and all(None not in side for side in cards.values()) else "cards"
        lacks = "suit" if move.suit == ASK and not numbers.suit else lacks
        lacks = "character" if not seat and state.characters and is_personal(rules, move) else lacks
        used = [face for side in real.values() for face in side]
        may_go_on = move.may_stop and taken is None and not task.enough
        character = seat if seat in state.characters else None
        return cls(
            giver, move, names.get(seat or "", ""), character, inputs, scorer, cards, used, more, lacks, may_go_on
        )

    def result(self, rules: Rules) -> Result:
        """Under the camera, sweeping the cards away stops a draw. Otherwise it waits to be told."""
        drawn = {side: [card for card in cards if card] for side, cards in self.cards.items()}
        pending = self.may_go_on and not (self.used and self.used[-1].seen)
        return make_result(rules, self.name, self.character, {**self.inputs, "drawn": drawn}, pending)
