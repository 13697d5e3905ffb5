"""Cards tried against a game, with no campaign: for the editor's box and for the command line."""

import re

from rules.custom.amounts import Numbers, slots
from rules.custom.commands import checked_values
from rules.custom.game import FileGame
from rules.custom.outcomes import is_bare_round
from rules.custom.play import Inputs, is_unnamed_joker, make_result
from rules.custom.scoring import Scorer
from rules.custom.spec import ASK
from rules.custom.view import show
from rules.custom.words import SUITS, card_name, plain, suggest
from rules.errors import IllegalError, MalformedError
from rules.options import defaults
from rules.state import GM, PLAYER, Json
from rules.text import clean_text, joined, one_of, plain_signs
from rules.views import Viewer, reveal


def _pairs(text: str, names: list[str]) -> dict[str, int | str]:
    """`Grit 3, against=12, suit hearts`. "target" is another word for "against"."""
    found: dict[str, int | str] = {}
    for part in filter(str.strip, re.split("[,;]", plain_signs(clean_text(text, "The numbers", 2000)))):
        words = re.sub(r"^target\b", "against", plain(re.sub("[=:]", " ", part)))
        name = max((name for name in names if words.startswith(f"{plain(name)} ")), key=len, default=None)
        if not name:
            raise MalformedError(
                f'"{part.strip()[:40]}" needs a name and then a value. {suggest(words.split(" ")[0], names)}'
            )
        value = words.removeprefix(plain(name)).strip()
        found[name] = int(value) if re.fullmatch(r"[+-]?\d{1,4}", value) else value
    return found


def try_cards(game: FileGame, move_name: str, cards: str, gm: str = "", numbers: str = "") -> Json:
    """The result as a view gives it. Stats and counters that `numbers` leaves out are as they start."""
    rules = game.rules
    move = rules.moves[one_of(move_name, rules.moves, "a move")] if move_name else rules.first_move
    sheet, counters = defaults(rules.sheet), {name: counter.start for name, counter in rules.counters.items()}
    asked = [slot for slot, _, _ in slots(move) if slot] + ["suit"] * (move.suit == ASK)
    pairs = _pairs(numbers, [*sheet, *counters, *asked, *["position"] * move.one_by_one])
    named: Json = {**sheet, **counters, "position": 1}
    for name in pairs.keys() - set(asked):
        if isinstance(named[name], str):
            named[name] = one_of(str(pairs[name]), SUITS, "a suit")
        elif isinstance(pairs[name], int):
            named[name] = pairs[name]
        else:
            raise MalformedError(f"{name} must be a whole number.")
    given = checked_values(rules, move, {name: value for name, value in pairs.items() if name in asked})
    drawn = {PLAYER: game.typed(cards)} | ({GM: game.typed(gm)} if move.opponent == "gm" else {})
    inputs = Inputs(
        move=move.name,
        given={slot: value for slot, value in given.items() if value is not None},
        sheet={name: named[name] for name in sheet},
        counters={name: named[name] for name in counters},
        drawn=drawn,
        virtual=list(drawn),
        seat=None,
        round=named["position"],
        decks={},
    )
    if any(is_unnamed_joker(rules, card) for side in drawn.values() for card in side):
        raise IllegalError('This game tells its jokers apart. Type "red joker" or "black joker".')
    amounts = Numbers.of(move, inputs)
    scorer = Scorer(rules, move, amounts)
    taken = 0 if move.is_cardless else None if is_bare_round(scorer) else scorer.taken(drawn[PLAYER])
    if move.suit == ASK and not amounts.suit:
        raise IllegalError(f'{move.name} needs a suit, as in "suit hearts".')
    if (not drawn.get(GM, True) and not scorer.score(drawn[PLAYER]).bust) or (gm.strip() and GM not in drawn):
        raise IllegalError(f"{move.name} takes {'the' if GM in drawn else 'no'} GM's cards.")
    if taken is not None and len(drawn[PLAYER]) > taken + bool(move.cheat):
        raise IllegalError(f"With these numbers, {move.name} takes {taken} of those {len(drawn[PLAYER])} cards.")
    if taken and len(drawn[PLAYER]) > taken and (locked := move.locked & {*scorer.score(drawn[PLAYER][:taken]).cards}):
        raise IllegalError(f"{card_name(min(locked))} cannot be replaced.")
    if not drawn[PLAYER] and not move.from_hand and not move.is_cardless:
        raise IllegalError("No card was given.")
    shown = reveal(show(make_result(rules, "", None, inputs)), Viewer(is_gm=True))
    if taken is None and not (move.may_stop or is_bare_round(scorer)) and (amounts.wanted(move) or move.until):
        shown["advice"] = joined(" · ", shown["advice"], "In play, this draw would take more cards")
    return shown.pop("outcome") | shown
