from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.cards import BY_CODE, parse_cards
from rules.d20.typed import Typed, parse_roll
from rules.dice import parse_dice
from rules.errors import MalformedError
from rules.text import parse_named_numbers
from tests.helpers import cards


@pytest.mark.parametrize(
    "text",
    [
        "KS 10H",
        "ks 10h",
        " ks,10h ",
        "KS, TH,",
        "K♠ T♥",
        "K♠️ 10♥️",
        "K♠10❤️",
        "k s 10 h",
        "king of spades; ten of hearts",
        "ＫＳ　１０Ｈ",
        "\ufeffks\u00a010h\r\n",
    ],
)
def test_cards_are_read_as_people_type_them(text):
    assert cards(text) == ["KS", "10H"]


@pytest.mark.parametrize("word", ["1h", "11s", "K", "7x", "hs", "kss", "♠", "jokers", "0d"])
def test_a_word_that_is_no_card_is_named(word):
    with pytest.raises(MalformedError, match=f'"{word}"'):
        parse_cards(f"2c {word} 3d")


@given(
    st.lists(st.sampled_from(sorted(BY_CODE))),
    st.sampled_from([" ", ",", " , ", "\t"]),
    st.sampled_from([str.lower, str.title]),
)
def test_codes_survive_any_separator_and_case(codes, separator, case):
    assert cards(case(separator.join(codes))) == codes


@given(st.text() | st.text("0123456789dDvs+-ack♠ ,"))
def test_any_text_is_understood_or_refused(text):
    for parse, kind in ((parse_cards, tuple), (parse_dice, tuple), (lambda typed: parse_roll(typed, {}), Typed)):
        with suppress(MalformedError):
            assert isinstance(parse(text), kind)


@pytest.mark.parametrize("text", ["+5 v15", "5 vs 15", "+5v15", " + 5, DC 15", "v15 +5", "+3 +2 vs. dc15", "＋５ V15"])
def test_a_roll_is_read_as_people_type_it(text):
    assert parse_roll(text, {}) == Typed(modifier=5, target=15)


def test_a_roll_may_name_its_modifier_and_kind():
    assert parse_roll("long sword −1 AC14", {"Long Sword": 6}) == Typed(-1, "Long Sword", 6, 14, "attack")


def test_two_bare_numbers_are_not_guessed_at():
    with pytest.raises(MalformedError, match="bonus or the target"):
        parse_roll("5 15", {})


def test_dice():
    assert parse_dice(" 2D6 + d4 − 1") == ([6, 6, 4], -1)
    for text in ("", "3", "2d", "2d6 3", "999d6", "d1"):
        with pytest.raises(MalformedError):
            parse_dice(text)


def test_named_numbers():
    assert parse_named_numbers("Climbing 2;  Old  Lore: +3,\nStealth -1,", -5, 5) == {
        "Climbing": 2,
        "Old Lore": 3,
        "Stealth": -1,
    }
    for text, cause in (("Climbing", "needs a name and then a number"), ("A 1, a 2", "twice"), ("A 9", "from -5 to 5")):
        with pytest.raises(MalformedError, match=cause):
            parse_named_numbers(text, -5, 5)
