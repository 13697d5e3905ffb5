"""Cards tried against a game, with no campaign: for the editor's box and for the command line."""

import re
from collections.abc import Mapping
from random import Random

from rules.custom.actions import slot_fields
from rules.custom.amounts import Numbers, slots
from rules.custom.commands import checked_values
from rules.custom.game import FileGame
from rules.custom.outcomes import is_bare_round
from rules.custom.play import Inputs, is_unnamed_joker, make_result
from rules.custom.scoring import Scorer
from rules.custom.spec import ANY_STAT, ASK, Move, Rules
from rules.custom.view import in_full
from rules.custom.words import SUITS, card_name, plain, suggest
from rules.errors import IllegalError, MalformedError
from rules.options import defaults
from rules.state import GM, PLAYER, Json
from rules.text import clean_text, joined, one_of, plain_signs
from rules.views import Field, Viewer, reveal

Numbered = str | Mapping[str, int | str]
"""Stats, counters and what a move asks for: by name, or as typed (`Grit 3, against=12, suit hearts`)."""
_SAMPLE_SIZE, _SAMPLE_TARGET = 3, 10


def _pairs(text: str, names: list[str]) -> dict[str, int | str]:
    found: dict[str, int | str] = {}
    for part in filter(str.strip, re.split("[,;]", plain_signs(clean_text(text, "The numbers", 2000)))):
        words = re.sub(r"^target\b", "against", plain(re.sub("[=:]", " ", part)))
        name = max((name for name in names if words.startswith(f"{plain(name)} ")), key=len, default=None)
        if not name:
            wrong = suggest(words.split(" ")[0], names)
            raise MalformedError(f'"{part.strip()[:40]}" needs a name that this move knows, and then a value. {wrong}')
        value = words.removeprefix(plain(name)).strip()
        found[name] = int(value) if re.fullmatch(r"[+-]?\d{1,4}", value) else value
    return found


def _as_it_starts(rules: Rules, move: Move) -> Json:
    counters = {name: counter.start for name, counter in rules.counters.items()}
    return defaults(rules.sheet) | counters | ({"position": 1} if move.one_by_one else {})


def trial_fields(rules: Rules, move: Move) -> list[Field]:
    """What the move asks for, and the stats and counters that bear on it."""
    terms = {str(term).removeprefix("-") for _, _, term in slots(move)}
    used = {*terms, *move.words_in_rows, move.suit, *(stat.key for stat in rules.stats if ANY_STAT in terms)}
    suits = [(name, name.capitalize()) for name in SUITS]
    picked = (slot for slot, _, term in slots(move) if term == ANY_STAT)
    given: Json = {"suit": "hearts", **dict(zip(picked, (stat.key for stat in rules.stats), strict=False))}
    given |= {"against": _SAMPLE_TARGET} if any(row.needs_target for row in move.rows) else {}
    return [
        *slot_fields(rules, move, given, ""),
        *(
            Field(name, name, "choice", value, choices=suits) if value in SUITS else Field(name, name, "number", value)
            for name, value in _as_it_starts(rules, move).items()
            if name in used
        ),
    ]


def _inputs(rules: Rules, move: Move, numbers: Numbered) -> Inputs:
    named = _as_it_starts(rules, move)
    asked = [slot for slot, _, _ in slots(move) if slot] + ["suit"] * (move.suit == ASK)
    pairs = _pairs(numbers, [*named, *asked]) if isinstance(numbers, str) else numbers
    for name in pairs.keys() & named.keys() - set(asked):
        if isinstance(named[name], str):
            named[name] = one_of(str(pairs[name]), SUITS, "a suit")
        elif isinstance(pairs[name], int):
            named[name] = pairs[name]
        else:
            raise MalformedError(f"{name} must be a whole number.")
    given = checked_values(rules, move, {name: value for name, value in pairs.items() if name in asked})
    return Inputs(
        move=move.name,
        given={slot: value for slot, value in given.items() if value is not None},
        sheet={option.key: named[option.key] for option in rules.sheet},
        counters={name: named[name] for name in rules.counters},
        drawn={},
        virtual=[PLAYER, GM],
        seat=None,
        round=named.get("position", 1),
        decks={},
    )


def sample_cards(rules: Rules, move: Move, numbers: Numbered, rng: Random) -> tuple[str, str]:
    """A draw that the move could make, as it would be typed: the player's cards, and the GM's."""
    scorer = Scorer(rules, move, Numbers.of(move, _inputs(rules, move, numbers)))
    pool = [card for card in rules.deck.cards if card in move.pile]
    rng.shuffle(pool)
    count = 0 if move.is_cardless else _SAMPLE_SIZE if is_bare_round(scorer) else scorer.taken(pool) or _SAMPLE_SIZE
    gm_count = (scorer.taken(pool[count:], gm=True) or count) if move.opponent == "gm" else 0
    return " ".join(pool[:count]), " ".join(pool[count : count + gm_count])


def try_cards(game: FileGame, move_name: str, cards: str, gm: str = "", numbers: Numbered = "") -> Json:
    """The result as a view gives it. Stats and counters that `numbers` leaves out are as they start."""
    rules = game.rules
    move = rules.moves[one_of(move_name, rules.moves, "a move")] if move_name else rules.first_move
    inputs, mine, theirs = _inputs(rules, move, numbers), game.typed(cards), game.typed(gm)
    if any(is_unnamed_joker(rules, card) for card in (*mine, *theirs)):
        raise IllegalError('This game tells its jokers apart. Type "red joker" or "black joker".')
    if strangers := [card for card in (*mine, *theirs) if card not in move.pile]:
        raise IllegalError(f"{card_name(strangers[0])} is not drawn for {move.name}.")
    scorer, opposed = Scorer(rules, move, Numbers.of(move, inputs)), move.opponent == "gm"
    taken = 0 if move.is_cardless else None if is_bare_round(scorer) else scorer.taken(mine)
    if move.suit == ASK and not scorer.numbers.suit:
        raise IllegalError(f'{move.name} needs a suit, as in "suit hearts".')
    if not (mine or move.from_hand or move.is_cardless):
        raise IllegalError("No card was given.")
    if opposed != bool(theirs) and not (opposed and scorer.score(mine).bust):
        raise IllegalError(f"{move.name} takes {'the' if opposed else 'no'} GM's cards.")
    if taken is not None and len(mine) > taken + bool(move.cheat):
        way = "takes one card at a time" if move.one_by_one else f"takes {taken} of those {len(mine)} cards"
        raise IllegalError(f"With these numbers, {move.name} {way}.")
    if taken and len(mine) > taken and (locked := move.locked.intersection(scorer.score(mine[:taken]).cards)):
        raise IllegalError(f"{card_name(min(locked))} cannot be replaced.")
    inputs["drawn"] = {PLAYER: mine} | ({GM: theirs} if opposed else {})
    shown = reveal(in_full(make_result(rules, "", None, inputs)), Viewer(is_gm=True))
    if taken is None and not (move.may_stop or is_bare_round(scorer)) and (scorer.numbers.wanted(move) or move.until):
        shown["advice"] = joined(" · ", shown["advice"], "In play, this draw would take more cards")
    return shown.pop("outcome") | shown
