from fractions import Fraction
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from rules.d20 import scoring as d20
from rules.decks import full_deck
from rules.draconis.scoring import chance
from rules.options import defaults
from rules.solo import scoring as solo

PIPS = {"A": 1, "J": 11, "Q": 12, "K": 13} | {str(number): number for number in range(2, 11)}
pools = st.lists(st.sampled_from(full_deck(0)), min_size=1, max_size=8, unique=True)


@given(pools, st.integers(0, 5), pools, st.integers(1, 4), st.integers(-10, 10))
def test_draconis_odds_match_counting_every_deal(player, drawn, gm, difficulty, lead):
    def totals(pool, count):
        return [sum(min(10, PIPS[card[:-1]]) for card in hand) for hand in combinations(pool, min(count, len(pool)))]

    deals = [mine + lead >= theirs for mine in totals(player, drawn) for theirs in totals(gm, difficulty)]
    assert chance(player, drawn, gm, difficulty, lead) == Fraction(sum(deals), len(deals))


@given(pools, st.sampled_from(solo.DICE))
def test_solo_odds_match_drawing_every_card(pool, die):
    pool, settings = [*pool, "JOKER", "JOKER"], defaults(solo.OPTIONS)
    odds = solo.odds(pool, die)
    assert odds["test_success"] * len(pool) == sum(
        solo.stat_result(card, die, settings).endswith("success") for card in pool
    )
    assert odds["oracle_yes"] * len(pool) == sum(
        solo.oracle_answer(card, die, settings).startswith("yes") for card in pool
    )


@given(pools, st.integers(-3, 8), st.integers(5, 30), st.sampled_from(d20.KINDS))
def test_d20_odds_match_drawing_every_card(pool, modifier, target, kind):
    values = [{1: 20, 2: 20, 11: 15, 12: 15, 13: 15}.get(PIPS[card[:-1]], PIPS[card[:-1]]) for card in pool]
    hits = sum(value + modifier >= target or (kind == "attack" and value == 20) for value in values)
    roll = {"kind": kind, "modifier": modifier, "target": target}
    assert d20.chance(pool, roll, defaults(d20.OPTIONS)) == Fraction(hits, len(pool))


def test_a_fresh_d20_deck_has_its_three_bands():
    assert [share * 52 for share in d20.bands(full_deck(0)).values()] == [20, 8, 24]
