"""Cards tried against a game, with no campaign: for its examples, the editor's box and the command line."""

import re
from collections.abc import Mapping
from random import Random

from rules.cards import RED_JOKER
from rules.custom.amounts import first_counters, numbers_in, usual_sheets
from rules.custom.asking import checked_values, slot_fields, with_values
from rules.custom.draw import is_drawn_by, is_unnamed_joker
from rules.custom.outcomes import is_bare_round
from rules.custom.records import Inputs
from rules.custom.results import make_result
from rules.custom.scoring import Scorer, in_ranges
from rules.custom.shown import in_full
from rules.custom.spec import ANY_STAT, ASK, FOE, Move, Rules
from rules.custom.words import plain, suggest
from rules.errors import IllegalError, MalformedError
from rules.packs import label, upright, written
from rules.state import GM, PLAYER, Json, Result
from rules.table import typed_cards
from rules.text import clean_text, joined, one_of, plain_signs
from rules.views import Field, Viewer, reveal

Numbered = str | Mapping[str, int | str]
"""Stats, counters and what a move asks for: by name, or as typed (`Grit 3, against=12, suit hearts`)."""
_SAMPLE_SIZE, _SAMPLE_TARGET = 3, 10
_SWITCHES = {"yes": True, "true": True, "on": True, "1": True, "no": False, "false": False, "off": False, "0": False}


def typed(rules: Rules, text: str) -> list[str]:
    """A suit may go by the game's own name for it."""
    for suit, name in rules.cards.suit_names.items():
        text = re.sub(rf"(?i)\b(?:of\s+)?{re.escape(name.removesuffix('s'))}s?\b", f"of {suit}", text)
    cards = typed_cards(text, rules.cards.packs, jokers=True, colours=RED_JOKER in rules.faces)
    if strangers := [card for card in cards if upright(card) not in rules.faces and not is_unnamed_joker(rules, card)]:
        raise IllegalError(f"{label(strangers[0])} is not in this game's deck.")
    return [card if card in rules.faces else upright(card) for card in cards]


def check_drawn(rules: Rules, move: Move, sides: Mapping[str, list[str]]) -> None:
    for side, card in ((side, card) for side, cards in sides.items() for card in cards):
        if is_unnamed_joker(rules, card):
            raise IllegalError('This game tells its jokers apart. Type "red joker" or "black joker".')
        if not is_drawn_by(rules, move.sides.get(side, move.own), card):
            raise IllegalError(f"{rules.cards.name(card)} is not drawn for {move.name}.")


def _pairs(text: str, names: list[str]) -> dict[str, int | str]:
    found: dict[str, int | str] = {}
    for part in filter(str.strip, re.split("[,;]", plain_signs(clean_text(text, "The numbers", 2000)))):
        words = re.sub(r"^target\b", "against", plain(re.sub("[=:]", " ", part)).replace("’", "'"))
        name = max((name for name in names if words.startswith(f"{plain(name.lstrip('#'))} ")), key=len, default=None)
        if not name:
            wrong = suggest(words.split(" ")[0], (name.lstrip("#") for name in names))
            raise MalformedError(f'"{part.strip()[:40]}" needs a name that this move knows, and then a value. {wrong}')
        value = words.removeprefix(plain(name.lstrip("#"))).strip()
        found[name] = int(value) if re.fullmatch(r"[+-]?\d{1,4}", value) else value
    return found


def _starts(rules: Rules, move: Move) -> Json:
    sheet = usual_sheets(rules, move)
    return sheet | first_counters(rules, move, sheet) | ({"position": 1} if move.one_by_one else {})


def trial_fields(rules: Rules, move: Move) -> list[Field]:
    """What the move asks for, and the stats and counters that bear on it."""
    picked = [slot for slot, (_, term) in move.slots.items() if term.name == ANY_STAT]
    given: Json = {
        "suit": next(iter(rules.cards.suits[1:]), ""),
        **dict(zip(picked, (s.key for s in rules.stats), strict=False)),
    }
    given |= {"against": _SAMPLE_TARGET} if any(row.needs_target for row in move.rows) else {}
    used = {*move.reads, *move.changes, *(stat.key for stat in rules.stats[:8] if picked)}
    suits = [(suit, rules.cards.suit_name(suit)) for suit in rules.cards.suits]
    return [
        *slot_fields(rules, move, given, ""),
        *(Field(die.name, die.name, "number", die.die and die.die[0]) for die in move.row_dice),
        *(
            Field(name, name, "choice", value, choices=suits)
            if isinstance(value, str)
            else Field(name, name.lstrip("#"), "number", None if value is None else int(value))
            for name, value in _starts(rules, move).items()
            if name in used or f"#{name}" in used
        ),
    ]


def _inputs(rules: Rules, move: Move, numbers: Numbered) -> Inputs:
    sheet, named, asked = usual_sheets(rules, move), _starts(rules, move), move.givens
    pairs = _pairs(numbers, [*named, *asked]) if isinstance(numbers, str) else dict(numbers)
    foe = one_of(str(pairs.pop("foe")), rules.foes, "a kind of foe") if move.has_foe and "foe" in pairs else ""
    sheet |= {FOE + key: value for key, value in rules.foes.get(foe, {}).items()}
    others: Json = {}
    for name in pairs.keys() & named.keys() - set(asked):
        if isinstance(named[name], str):
            sheet[name] = rules.cards.suit(str(pairs[name])) or one_of(str(pairs[name]), rules.cards.suits, "a suit")
        elif isinstance(named[name], bool):
            sheet[name] = _SWITCHES[one_of(str(pairs[name]), _SWITCHES, "yes or no")]
        elif isinstance(pairs[name], int):
            (sheet if name in sheet else others)[name] = pairs[name]
        else:
            raise MalformedError(f"{name.lstrip('#')} must be a whole number.")
    given = checked_values(rules, move, {name: value for name, value in pairs.items() if name in asked}, {})
    inputs = Inputs(
        move=move.name,
        given=with_values({}, given),
        sheet=sheet,
        round=others.pop("position", 1),
        counters=first_counters(rules, move, sheet) | others,
        drawn={},
        virtual=[PLAYER, GM],
        seat=None,
        decks={},
    )
    return inputs | {"foe": foe or "The foe"} if move.has_foe else inputs


def sample_cards(rules: Rules, move: Move, numbers: Numbered, rng: Random) -> tuple[str, str]:
    """A draw that the move could make, as it would be typed: the player's cards, and the GM's."""
    scorer, hands = Scorer.of(rules, _inputs(rules, move, numbers)), {GM: list[str]()}
    for name, side in move.sides.items():
        pool = [card for card in side.stock.cards if card in side.cards and card not in hands.get(PLAYER, ())]
        rng.shuffle(pool)
        count = None if is_bare_round(scorer) else scorer.taken(pool, gm=name == GM)
        hands[name] = [] if move.is_cardless else pool[: count or len(hands.get(PLAYER, ())) or _SAMPLE_SIZE]
    return written(hands[PLAYER], rules.cards.packs), written(hands[GM], rules.cards.packs)


def tried(rules: Rules, move_name: str, cards: str, gm: str = "", numbers: Numbered = "") -> tuple[Result, bool]:
    """The result, and whether the draw would take more cards in play. What `numbers` leaves out is as it starts."""
    move = rules.moves[one_of(move_name, rules.moves, "a move")] if move_name else rules.first_move
    inputs, mine, theirs = _inputs(rules, move, numbers), typed(rules, cards), typed(rules, gm)
    if move.for_foes and mine and not is_drawn_by(rules, move.own, mine[0]):
        inputs["by_gm"] = True
    scorer = Scorer.of(rules, inputs)
    move, opposed = scorer.move, GM in move.sides
    check_drawn(rules, move, {PLAYER: mine, GM: theirs})
    taken = 0 if move.is_cardless else None if is_bare_round(scorer) else scorer.taken(mine)
    if move.suit == ASK and not scorer.numbers.suit:
        raise IllegalError(f'{move.name} needs a suit, as in "suit {rules.cards.suits[min(1, len(rules.suits) - 1)]}".')
    if not (mine or move.own.from_hand or move.is_cardless):
        raise IllegalError("No card was given.")
    if opposed != bool(theirs) and not (opposed and (scorer.score(mine).bust or move.sides[GM].from_hand)):
        raise IllegalError(f"{move.name} takes {'the' if opposed else 'no'} GM's cards.")
    if taken is not None and len(mine) > taken + bool(move.cheat):
        if move.one_by_one:
            raise IllegalError(f'{move.name} is drawn "one by one", so give one card at a time.')
        raise IllegalError(f"With these numbers, {move.name} takes {taken} of those {len(mine)} cards.")
    if taken and len(mine) > taken and scorer.is_locked(flip := scorer.score(mine[:taken])):
        raise IllegalError(f"{rules.cards.name(flip.card or '')} cannot be replaced.")
    inputs["drawn"] = {PLAYER: mine} | ({GM: theirs} if opposed else {})
    is_short = taken is None and not (move.own.manner == "may stop" or is_bare_round(scorer)) and scorer.is_counted()
    return make_result(rules, "", inputs), is_short


def try_cards(rules: Rules, move_name: str, cards: str, gm: str = "", numbers: Numbered = "") -> Json:
    """The result as a view gives it."""
    result, is_short = tried(rules, move_name, cards, gm, numbers)
    shown = reveal(in_full(result), Viewer(is_gm=True))
    move, inputs = rules.moves[result.inputs["move"]], result.inputs
    named = numbers_in(inputs["sheet"] | inputs["counters"]) | {"#character": 1}
    is_barred = bool(move.needs and not in_ranges(move.needs, named))
    unrolled = ", ".join(slot for slot in move.dice if slot not in inputs["given"])
    in_play = (
        "In play, this draw would take more cards" * is_short,
        "In play, its needs would bar this move" * is_barred,
        unrolled and f"Dice that were not set count as 0: {unrolled}",
    )
    shown["advice"] = joined(" · ", shown["advice"], *in_play)
    return shown.pop("outcome") | shown
