"""Who holds which cards, whose turn it is, and what is set for whose next roll."""

from dataclasses import dataclass, field, replace
from typing import Literal, NotRequired, TypedDict, cast

from rules import foes, hands, tasks
from rules.cards import Code
from rules.d20 import sheets
from rules.d20.scoring import Kind, Mode, score, split_unused
from rules.decks import DISCARDS, SECRET_DISCARDS
from rules.errors import IllegalError
from rules.hands import hand_pile
from rules.recorder import Recorder
from rules.state import GM, Combatant, DeckDebit, Json, Result, State
from rules.text import joined, signed
from rules.turns import acting

PLAYERS = "players"
HAND_SIZE = 4
DM_DEAL = 7

Offer = TypedDict("Offer", {"from": str, "to": str, "card": Code})


class Pin(TypedDict):
    """A target that holds for everyone, and stays."""

    target: int | None
    kind: Kind | None
    hidden: bool


class Roll(TypedDict):
    """All that a roll depends on besides its cards."""

    seat: str | None
    kind: Kind
    mode: Mode
    modifier: int
    """All of it: the GM's, the player's `own`, and the `bonus` of their modifier that is called `label`."""
    own: NotRequired[int]
    bonus: NotRequired[int]
    label: str | None
    target: int | None
    ace_as: Literal[1, 20]
    hidden: bool
    secret: bool
    virtual: bool
    aside: NotRequired[bool]
    """The GM's set-up was someone else's, and still waits for them."""
    seen: NotRequired[bool]
    """The camera saw its cards."""
    unused: NotRequired[list[Code]]
    foe: NotRequired[str | None]
    """The id of the combatant whom the DM rolls for."""
    victim: NotRequired[sheets.Fighter | None]
    """Who is attacked."""
    assumed: NotRequired[list[Literal["label", "target"]]]
    """What nobody gave, and came from the sheets: the attacker's first weapon, and the victim's AC."""


@dataclass(frozen=True)
class SetUp(tasks.Task):
    """The GM's, for a seat: a character's id, or "gm" for the DM. A player's own adds to it."""

    modifier: int | None = None
    label: str | None = None
    bonus: int = 0
    target: int | None = None
    kind: Kind | None = None
    advantage: bool = False
    disadvantage: bool = False
    hidden: bool = False
    foe: str | None = None
    victim: str | None = None


@dataclass(frozen=True)
class Play(tasks.Play):
    pin: Pin | None = None
    ace_as_one: str | None = None
    """The id of the open roll, if its ace counts as 1."""
    set_after: str | None = None
    """The latest result when the set-up or the turn last changed. Only a later one takes the stage from them."""
    prepared: dict[str, Mode] = field(default_factory=dict)
    """The mode of each seat's roll for which cards have already been drawn or lost."""
    may_discard: list[str] = field(default_factory=list)
    """Seats that played an ace as a natural 1, and have yet to say what they discard."""
    lapsed: dict[str, str] = field(default_factory=dict)
    """Each seat's last attack of a turn that is over."""
    swapped: list[str] = field(default_factory=list)
    offer: Offer | None = None
    veiled: dict[str, list[Code]] = field(default_factory=dict)
    """What each hand still has of the cards that it had after a secret roll. Until they are gone, it lies face down."""
    dice: dict[str, str] = field(default_factory=dict)
    """The damage dice that were last typed for each weapon whose sheet has none."""


def roll_of(result: Result) -> Roll:
    return cast(Roll, result.inputs)


def gms_part(roll: Roll) -> int:
    return roll["modifier"] - roll.get("own", 0) - roll.get("bonus", 0)


def given_numbers(roll: Roll) -> str:
    """The GM's modifier and target, as they would be typed."""
    is_given = roll["target"] is not None and "target" not in roll.get("assumed", ())
    return joined(" ", signed(gms_part(roll)) * bool(gms_part(roll)), f"v{roll['target']}" * is_given)


def set_up_of(state: State) -> SetUp:
    """The GM's, with the pinned target in it."""
    task, pin = SetUp.of(state), Play.of(state).pin
    return replace(task, target=pin["target"], kind=pin["kind"] or task.kind, hidden=pin["hidden"]) if pin else task


def put_set_up(tx: Recorder, task: SetUp, pinned: bool | None = None) -> None:
    play, pin = Play.of(tx.state), None
    if pinned or (pinned is None and play.pin):
        pin = Pin(target=task.target, kind=None if task.target is None else task.kind, hidden=task.hidden)
        task = replace(task, target=None, kind=None if pin["kind"] else task.kind, hidden=False)
    tx.put(task)
    tx.keep(replace(play, pin=pin))


def roller(state: State) -> str | None:
    """Whose the GM's set-up is. With None it goes to the next card."""
    task, turn = SetUp.of(state), acting(state)
    claims = (giver for giver in state.tasks if giver != GM and not task.secret)
    return task.owner or next(iter(task.waiting), turn.seat if turn else next(claims, None))


def foe_of(state: State) -> Combatant | None:
    """Whom the DM rolls for: the one who was tapped, or else the one whose turn it is."""
    present, task = {each.id: each for each in foes.present(state)}, SetUp.of(state)
    return present.get(task.foe or "") or present.get(state.turns.current or "")


def key_of(state: State, seat: str | None) -> str | None:
    """Whose sheet a seat rolls by. The id of one of the DM's combatants stands for itself."""
    if any(each.id == seat for each in foes.present(state)):
        return seat
    who = foe_of(state) if seat == GM else state.actor(seat)
    return who.id if who else None


def attacker(roll: Roll) -> str | None:
    """The key of the sheet that it was rolled by."""
    return roll.get("foe") if roll["seat"] == GM else roll["seat"]


def aimed(state: State, roll: Roll) -> Roll:
    """An attack on someone takes from the sheets what it still lacks. A monster's AC is for the DM alone."""
    if not (victim := roll.get("victim")) or roll["kind"] != "attack":
        return {**roll, "victim": None}
    roll, assumed = roll.copy(), [*roll.get("assumed", ())]
    if roll["target"] is None and (ac := sheets.sheet_of(state, victim["key"])["ac"]):
        roll["target"], roll["hidden"] = ac, roll["hidden"] or victim["foe"]
        assumed.append("target")
    if not (roll["label"] or roll["modifier"]) and (weapons := sheets.weapons(state, attacker(roll))):
        roll["label"], roll["bonus"] = next(iter(weapons.items()))
        roll["modifier"] = roll["bonus"]
        assumed.append("label")
    return {**roll, "assumed": assumed}


def roll_for(state: State, seat: str | None, settings: Json, *, named: bool, first: str | None = None) -> Roll:
    """What is set for this seat's next roll. It is `named` if the card itself says whose it is.

    `first` has the GM's set-up if nobody has it yet.
    """
    task, play = set_up_of(state), Play.of(state)
    if task.secret and not task.owner and not task.waiting:
        aside = named and seat != GM  # A secret roll with nobody tapped is not for whoever happens to play first.
    else:
        aside = (roller(state) or first) not in (None, seat)
    mine = SetUp() if aside else task
    target = task if play.pin or seat in task.waiting else SetUp() if task.waiting else mine
    own = SetUp.of(state, seat) if seat and seat != GM else SetUp()
    up, down = mine.advantage or own.advantage, mine.disadvantage or own.disadvantage
    edge, chosen = "advantage" if up else "disadvantage", own if own.label else mine
    key, victim = key_of(state, seat), mine.victim or own.victim
    is_weapon = chosen.label and chosen.label in sheets.weapons(state, key)
    kind = target.kind or own.kind or ("attack" if is_weapon else "check")
    fighter = sheets.fighters(state).get(victim) if victim and kind == "attack" else None
    has_own_ac = fighter and play.pin and sheets.sheet_of(state, victim)["ac"]
    roll = Roll(
        seat=seat,
        foe=key if seat == GM else None,
        victim=fighter,
        kind=kind,
        mode=play.prepared.get(seat or "", cast(Mode, "normal" if up == down else f"{edge}_{settings[edge]}")),
        modifier=(mine.modifier or 0) + (own.modifier or 0) + chosen.bonus,
        own=own.modifier or 0,
        bonus=chosen.bonus,
        label=chosen.label,
        target=None if has_own_ac else target.target,
        ace_as=1 if state.open and state.open.id == play.ace_as_one else 20,
        hidden=target.hidden or bool(fighter and fighter["foe"]),
        # Showing a roll that was meant to be secret cannot be undone, so another's secret covers the DM's roll too.
        secret=mine.secret or (task.secret and seat in (GM, *task.waiting)),
        virtual=False,
        aside=aside,
    )
    return aimed(state, roll)


def takes(state: State, roll: Roll) -> tuple[str, ...]:
    seat, own = roll["seat"], roll["seat"] in state.characters
    return (GM,) * (not roll.get("aside") or seat in SetUp.of(state).waiting) + (seat or "",) * own


def name_own_modifier(tx: Recorder, seat: str | None, label: str | None) -> None:
    """Replace the named modifier that a player chose. It is none if their sheet lacks this one."""
    if seat and seat != GM:
        named = named_modifiers(tx.state, seat)
        label = label if label in named else None
        tx.put(replace(SetUp.of(tx.state, seat), label=label, bonus=named.get(label or "", 0)), seat)


def take_stage(tx: Recorder) -> None:
    tx.keep(replace(Play.of(tx.state), set_after=tx.state.results[-1].id if tx.state.results else None))


def veil(tx: Recorder, seat: str | None = None) -> None:
    """Turns this seat's hand face down, and turns up those that have nothing left to hide."""
    play = Play.of(tx.state)
    veiled = play.veiled | ({seat: list(hand_of(tx.state, seat))} if seat else {})
    left = {key: [card for card in cards if card in hand_of(tx.state, key)] for key, cards in veiled.items()}
    tx.keep(replace(play, veiled={key: cards for key, cards in left.items() if cards}))


def lapse_offer(tx: Recorder, seat: str | None) -> None:
    """This seat's hand has changed. That ends a swap that it offered, and one that it has no card left to answer."""
    if (offer := (play := Play.of(tx.state)).offer) and (seat == offer["from"] or not hand_of(tx.state, offer["to"])):
        tx.keep(replace(play, offer=None))


def deck_of(seat: str | None) -> str:
    return GM if seat == GM else PLAYERS


def hand_of(state: State, seat: str) -> tuple[str, ...]:
    return state.decks[deck_of(seat)].pile(hand_pile(seat))


def seat_name(state: State, seat: str | None) -> str:
    if seat == GM:
        return foe.name if (foe := foe_of(state)) else "DM"
    return state.character(seat).name if seat else ""


def seat_of(state: State, key: str) -> tuple[str, str | None]:
    """The seat that a command names, and the id of the DM's combatant if it names one of those."""
    if any(each.id == key for each in foes.present(state)):
        return GM, key
    return key if key == GM else state.character(key).id, None


def fighter_named(state: State, key: str) -> sheets.Fighter:
    if not (found := sheets.fighters(state).get(key)):
        raise IllegalError("That combatant is not in the list.")
    return found


def named_modifiers(state: State, seat: str | None) -> dict[str, int]:
    return sheets.modifiers(state, key_of(state, seat))


def refill(tx: Recorder, seat: str) -> None:
    hands.fill(tx, deck_of(seat), seat, tx.settings["dm_hand"] if seat == GM else HAND_SIZE)


def spent_pile(secret: bool) -> str:
    return SECRET_DISCARDS if secret else DISCARDS


def roll_result(name: str, cards: list[str], roll: Roll, settings: Json) -> Result:
    seat, (used, unused) = roll["seat"], split_unused(cards, roll["mode"])
    debits = () if roll["virtual"] else (DeckDebit(deck_of(seat), tuple(cards), spent_pile(roll["secret"])),)
    inputs, outcome = {**roll, "unused": unused}, score(used, roll, settings)
    return Result("roll", None if seat == GM else seat, name, inputs, outcome, settings, debits)
