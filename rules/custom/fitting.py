"""Refuses the keys of a move that contradict each other, or that would do nothing."""

from rules.custom.card_names import JOKERS
from rules.custom.gaps import find_gap, find_hidden
from rules.custom.patterns import PATTERNS
from rules.custom.places import choices_by_place
from rules.custom.reading_amounts import MAX_CHOICES
from rules.custom.reading_rows import MAX_ROWS
from rules.custom.section import Section
from rules.custom.spec import ANY_STAT, ASK, BY_VALUE, LIKE_THE_GMS, OF_THE_TARGET, WINNER, Move, Rules, Term
from rules.custom.words import suggest
from rules.packs import FRENCH
from rules.state import GM

_FOR_CARDS = "from until again redraw edge keep to cheat score values suit gm ties highest prompts"


def check_move(section: Section, move: Move, rules: Rules) -> None:
    opposed, own, no_gm = GM in move.sides, move.own, 'this needs against = "gm".'
    no_suit = 'this needs a suit. Add for example suit = "ask" to the move.'
    has_worth = not move.on_suit == move.off_suit == move.values
    asks_suit = own.again_on_suit or "#on suit" in move.patterns | move.read_by_rows
    names_suit = section.table("values").has("on suit") or has_worth or asks_suit

    def refuse(keys: str, when: object, problem: str) -> None:
        for key in keys.split() if when else ():
            if section.raw(key) not in (None, False):
                section.refuse(key, problem)

    refuse(_FOR_CARDS, move.is_cardless, "this move draws no card.")
    refuse(
        "cheat", all(hand.whose != "each" for hand in rules.hands), "nobody has a hand. Add for example [piles.hand]."
    )
    refuse("cheat", move.may_stop or move.is_round, 'this cannot go with "may stop", or with against = "everyone".')
    refuse("cheat", own.from_hand and move.amounts["draw"] == (Term(ASK),), "this needs a number for draw.")
    needs_a_round = move.who == WINNER and not (move.is_cardless and rules.round)
    refuse("who", needs_a_round, 'the winner\'s move needs draw = 0, and another move with against = "everyone".')
    has_no_buttons = move.place in ("against", "add") and not 0 < len(choices_by_place(rules, move)) <= MAX_CHOICES
    refuse("place", has_no_buttons, f'"{move.place}" must have 1 to {MAX_CHOICES} buttons. Or write place = true.')
    refuse("again", own.table, "this cannot go with a pile on the table.")
    refuse("locked", not move.cheat, "this needs cheat = true.")
    refuse("gm highest", not move.opponent, 'this needs against = "gm" or "everyone".')
    refuse("ties", move.ties == "highest card" and not opposed, no_gm)
    refuse("keep", move.improves and not (move.is_round and rules.round), "this needs a round, to better a card of.")
    refuse("values again", names_suit and not move.suit and (has_worth or own.again_on_suit), no_suit)
    refuse(
        "suit",
        not (names_suit or move.score == "count"),
        'say what the suit does, as with values = { "off suit" = 0 }.',
    )
    by_pattern = move.score in (*PATTERNS, "poker") and (move.subtract or has_worth)
    refuse("score", by_pattern, f'"minus", "on suit" and "off suit" mean nothing to the score "{move.score}".')
    is_poker = move.score == "poker" or "#hand" in move.patterns
    refuse(
        "score outcomes also", is_poker and any(card not in FRENCH for card in own.cards), "poker needs French cards."
    )
    refuse(
        "draw",
        move.one_by_one and (move.opponent or own.until),
        '"one by one" cannot go with until, or against others.',
    )
    refuse("draw", move.may_stop and move.is_round, '"may stop" cannot go with against = "everyone".')
    refuse("draw", own.manner == "first", '"first" is for the GM\'s side.')
    gm = move.sides.get(GM, own)
    in_steps = gm.manner == "one by one" or (gm.manner == "may stop" and not gm.from_hand)
    refuse("gm", opposed and in_steps, "the GM draws all cards at once, or as until says.")
    in_turn = move.one_by_one or own.until or {"redraw", "edge"} & move.amounts.keys()
    refuse(
        "from",
        own.from_hand and in_turn,
        'cards from a hand come together, with no until, redraw, edge or "one by one".',
    )
    for key, term in move.slots.values():
        refuse(key, term.name == ANY_STAT and not rules.stats, "there are no stats. Add some under [sheet].")
    lists = {"outcomes": move.outcomes, "prompts": move.prompts, "also": move.also, "bonus": move.bonus}
    for key, rows in (*lists.items(), ("until", [own.until] if own.until else [])):
        for row in rows:
            is_judged = key == "also" and any(each.counts_as is not None for each in move.outcomes)
            of_the_target = row.tested.intersection(OF_THE_TARGET) - ({"#success"} if is_judged else set())
            refuse(key, of_the_target and not move.is_compared, "a margin, ratio or success needs against.")
            refuse(key, "#on suit" in row.patterns and not move.suit, f"for on suit, {no_suit}")
            of_the_gm = row.gm_card or row.reads & {"#beats", "#gm card", "#gm cards", *LIKE_THE_GMS}
            refuse(key, of_the_gm and not opposed, f"for the GM's cards, {no_gm}")
            refuse(key, "#beats" in row.reads and move.score not in BY_VALUE, 'beats needs a score such as "sum".')
            refuse(key, row.after and key != "also", "after works only in also.")
            refuse(key, "#position" in row.reads and not move.one_by_one, 'a position needs draw = "3, one by one".')
            refuse(key, "#bust" in row.reads and "bust" not in move.amounts, "say what is bust, as with bust = 21.")
            refuse(key, row.counts_as is not None and key != "outcomes", "counts_as works only in outcomes.")
            for each in (each for each in (row, *row.choose) if each.then in rules.moves):
                following = rules.moves[each.then]
                for slot in (slot for slot, _ in each.hands_on if slot not in following.slots):
                    refuse(key, True, f'{each.then} does not ask for "{slot[:40]}". {suggest(slot, following.slots)}')


def check_outcomes(section: Section, move: Move, rules: Rules) -> None:
    """Refuse a row that no draw reaches, and a draw that no row takes."""
    rows = section.tables("outcomes", "outcome", MAX_ROWS)
    for written, row in zip(rows, move.outcomes, strict=True):
        if row.card and row.card <= JOKERS and move.own.cards.isdisjoint(JOKERS):
            written.refuse("card", "no joker can be drawn. Give the deck some, as with jokers = 2.")
    if hidden := find_hidden(move.outcomes):
        rows[hidden[1]].refuse("", f"this is never reached, as outcome {hidden[0] + 1} fits first. Move it above.")
    if gap := find_gap(rules, move):
        section.refuse("prompts" if move.prompts else "outcomes", gap)
