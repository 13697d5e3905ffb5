"""Where a game file's piles are in the books: which deck each person draws from, and which of its piles is which."""

from collections.abc import Iterator

from rules.custom.card_names import Cards
from rules.custom.spec import Drawing, Held, Rules, Stock
from rules.hands import hand_pile
from rules.options import defaults
from rules.state import GM, PLAYER, Json, State

DECK, OUT = "deck", "out"
REAL_HANDS = "hands"
"""The pile for real cards that were seen going into a hand."""
DRAWN = {PLAYER: "drawn", GM: "gm drawn"}


def table_pile(name: str) -> str:
    return f"table {name}"


def holder_of(state: State, seat: str | None) -> str | None:
    """The GM holds the cards of all who are no characters. None while it is not known who draws."""
    return seat if not seat or seat in state.characters else GM


def deck_id(rules: Rules, stock: Stock, holder: str | None) -> str:
    """Empty if it depends on who draws, and that is not known."""
    if stock.whose == "each" and not holder:
        return ""
    own = holder if stock.whose == "each" or (stock.whose == "sides" and holder == GM) else None
    if stock is next(iter(rules.stocks.values())):
        return own or DECK
    return f"pile {stock.name}:{own}" if own else f"pile {stock.name}"


def stock_of(rules: Rules, deck: str) -> Stock:
    name = deck.removeprefix("pile ").partition(":")[0] if deck.startswith("pile ") else ""
    return rules.stocks.get(name) or next(iter(rules.stocks.values()))


def shared_decks(rules: Rules) -> dict[str, str]:
    """Those that are no character's own, with their names. The GM has one of a kind only where a move may need it."""
    found: dict[str, str] = {}
    drawn_from = {
        side.stock
        for move in rules.moves.values()
        for each in (move, move.for_foes)
        if each
        for side in each.sides.values()
    }
    drawn_from |= {rules.stocks[hand.stock] for hand in rules.hands if hand.whose == GM}
    for stock in rules.stocks.values():
        title = stock.name[:1].upper() + stock.name[1:]
        found |= {deck_id(rules, stock, None): title} if stock.whose != "each" else {}
        if stock.whose != "shared" and ((key := deck_id(rules, stock, GM)) == GM or stock in drawn_from):
            found[key] = "GM" if key == GM else f"GM's {stock.name}"
    return found


def own_decks(rules: Rules, state: State) -> Iterator[str]:
    for stock in (stock for stock in rules.stocks.values() if stock.whose == "each"):
        yield from (deck_id(rules, stock, key) for key in state.characters)


def hands_of(rules: Rules, holder: str | None) -> list[Held]:
    return [hand for hand in rules.hands if (hand.whose == GM) == (holder == GM)]


def hand_from(rules: Rules, side: Drawing, holder: str | None) -> Held | None:
    """What a side picks its cards from."""
    hands = (hand for hand in hands_of(rules, holder) if hand.stock == side.stock.name)
    return side.table or (next(hands, None) if side.from_hand else None)


def pile_of(held: Held, holder: str) -> str:
    return table_pile(held.name) if held.whose == "table" else hand_pile(holder)


def own_cards(rules: Rules, stock: Stock, sheet: Json) -> Cards:
    """Those that the deck of someone with this sheet has."""
    suit_of, sheet = rules.cards.suit_of, defaults(rules.sheet) | sheet if stock.by_suit else sheet
    parts = ({card for card in cards if suit_of[card] in (None, sheet[stat])} for stat, cards in stock.by_suit)
    return Cards().union(*parts) if stock.by_suit else stock.faces


def deck_under(rules: Rules, hand: Held, holder: str | None) -> str:
    return deck_id(rules, rules.stocks[hand.stock], holder)


def too_many(rules: Rules, state: State, hand: Held, holder: str) -> int:
    """How many cards a dealt hand has beyond its limit."""
    cards = state.decks[deck_under(rules, hand, holder)].pile(hand_pile(holder))
    return max(len(cards) - (hand.limit or len(cards)), 0)


def lying_in(rules: Rules, state: State, pile: Held) -> list[str]:
    decks = (deck for key, deck in state.decks.items() if stock_of(rules, key).name == pile.stock)
    return [card for deck in decks for card in deck.lying(table_pile(pile.name))]


def played_from(state: State, pile: Held) -> int:
    """How many dealt cards have been picked from a pile on the table, for a draw that is not over."""
    played = (each for task in state.tasks.values() for each in task.get("played", {}).items())
    sides = [side for side, source in played if source == table_pile(pile.name)]
    return sum(len(deck.pile(DRAWN[side])) for deck in state.decks.values() for side in sides)
