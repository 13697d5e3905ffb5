"""Cards that are held up to the camera, one hand after another."""

from itertools import count
from pathlib import Path
from random import Random

import pytest

import server
from rules.cards import STANDARD_DECK, codes
from rules.errors import IllegalError
from server.camera.holding import ShownHands
from server.play.matching import Spot

IDS = count()


class Showing(ShownHands):
    def up(self, text):
        """As after a quick movement, the camera gives each card a new id. `KS?` is a card in doubt."""
        words = [word.replace("_", " ") for word in text.split()]
        return self.see(
            [Spot(f"id{next(IDS)}", "player", word.rstrip("?") or None, sure="?" not in word) for word in words]
        )

    def show(self, *readings):
        for text in (*readings, ""):
            self.up(text)


@pytest.fixture
def hold(begin):
    def hold(game, *characters):
        playing = begin(game, *characters)
        return playing, Showing(playing, "run")

    return hold


def tasks(playing):
    return [(sorted(each.outcome["player"]), sorted(each.outcome["gm"])) for each in playing.results]


def test_each_hand_is_kept_when_it_is_lowered_and_the_sides_take_turns(hold):
    playing, hands = hold("draconis", "Mira")
    assert hands.next_side == "player"
    hands.show("KS", "KS 7H back", "7H ?")
    assert (hands.next_side, playing.results) == ("gm", [])
    assert hands.up("9D") and hands.up("9D 8C") and not hands.up("8C 9D")
    assert playing.results == []
    hands.keep()
    assert (tasks(playing), hands.next_side) == ([(["7H", "KS"], ["8C", "9D"])], "player")
    hands.show("9D 8C 2C")
    hands.show("3H")
    assert (tasks(playing), playing.state.open) == ([(["7H", "KS"], ["2C", "8C", "9D"])], None)
    hands.show("4D")
    assert tasks(playing)[1:] == [(["3H"], ["4D"])]


def test_a_hand_shown_twice_counts_once_unless_the_gm_says_so_and_may_bring_a_forgotten_card(hold):
    playing, hands = hold("draconis")
    for text in ("KS 7H", "7H KS", "KS 7H 2S", "KS"):
        hands.show(text)
    assert (playing.results, hands.next_side, [spot.card for spot in hands.repeated]) == ([], "gm", ["KS"])
    hands.count_again()
    hands.show("KS 7H 2S")
    assert (tasks(playing), bool(playing.state.open)) == ([(["2S", "7H", "KS"], ["KS"])], True)


def test_after_a_verdict_a_much_larger_hand_with_the_same_cards_begins_the_next_task(hold):
    playing, hands = hold("draconis")
    for text in ("5H QH", "8S 6C", "JS KD 5H QH", "2C"):
        hands.show(text)
    assert tasks(playing) == [(["5H", "QH"], ["6C", "8S"]), (["5H", "JS", "KD", "QH"], ["2C"])]


def test_a_tap_takes_one_hand_back_and_leaves_the_other(hold):
    playing, hands = hold("draconis", "Mira")
    hands.show("KS 7H")
    hands.up("9D 8C")
    hands.keep()
    hands.take_back("player")
    hands.show("9D 8C")
    assert (playing.results, hands.next_side) == ([], "player")
    hands.show("KS 2H")
    hands.take_back("gm")
    hands.show("9D 8C")
    playing.do("confirm")
    assert (tasks(playing), playing.state.notes) == ([(["2H", "KS"], ["8C", "9D"])], ())
    assert sorted(playing.pile("gm", "discards")) == ["8C", "9D"]
    with pytest.raises(IllegalError, match="Undo"):
        hands.take_back("gm")


def test_the_gm_may_go_first_and_typed_cards_take_a_hands_place(hold):
    playing, hands = hold("draconis")
    hands.choose("gm")
    hands.show("9D")
    hands.show("KS")
    playing.do("confirm")
    playing.do("cards", player="2s")
    hands.show("3D")
    assert tasks(playing) == [(["KS"], ["9D"]), (["2S"], ["3D"])]


def test_a_doubt_waits_for_a_tap_also_after_the_hand_is_lowered_and_a_restart(hold):
    playing, hands = hold("draconis")
    hands.show("KS? ?", "KS ?")
    playing.spread.go_blind()
    hands = Showing(playing, "another run")
    hands.show("9D")
    (doubt,) = [card for card in playing.spread.fresh if not card.sure]
    assert playing.results == []
    playing.do("fix", id=doubt.id, card="7h")
    hands.up("")
    assert tasks(playing) == [(["7H", "KS"], ["9D"])]


@pytest.mark.parametrize("game, shown", [("draconis", ["KS 7H"]), ("draconis", ["KS 7H", "9D"]), ("solo", ["5H"])])
def test_a_hand_that_is_still_up_when_the_camera_starts_anew_is_not_counted_again(hold, game, shown):
    playing, hands = hold(game, "Mira")
    for text in shown:
        hands.show(text)
    before = playing.state
    playing.spread.go_blind()
    Showing(playing, "another run").show(shown[-1])
    assert playing.state == before


def test_against_a_virtual_deck_only_the_real_side_is_asked_for(hold):
    playing, hands = hold("draconis")
    playing.do("save_character", name="Mira", virtual=True)
    assert hands.next_side == "gm"


def test_in_the_solo_game_each_card_is_a_draw_and_a_joker_waits_for_its_second(hold):
    playing, hands = hold("solo", "Mira")
    hands.show("5H", "9C")
    hands.show("JOKER")
    hands.show("4C")
    hands.show("2D")
    hands.take_back("player")
    hands.show("3D")
    assert [each.outcome["cards"] for each in playing.results] == [["5H"], ["9C"], ["JOKER", "4C"], ["3D"]]


def test_in_d20_each_card_is_a_roll_advantage_takes_two_and_the_dms_secret_stays(hold):
    playing, hands = hold("d20", "Mira")
    hands.show("5H")
    playing.do("confirm")
    playing.do("configure", settings={"advantage": "add"})
    playing.do("roll", advantage=True)
    hands.show("6D")
    hands.show("QD")
    playing.do("confirm")
    playing.do("roll", seat="gm", secret=True)
    assert hands.next_side == "gm"
    hands.show("9S")
    assert [sorted(each.outcome["cards"]) for each in playing.results] == [["5H"], ["6D", "QD"], ["9S"]]
    assert len(playing.page("tv")["results"]) == 2


FILE_GAMES = {
    "daily-prompts": ({"values": {"draw": 2}}, ["5H", "9C"]),
    "flip-and-cheat": ({"values": {"against": 8}}, ["9S"]),
    "hand-is-health": ({"values": {"add": "Reason", "against": 8}}, ["fate:4_of_Swords"]),
    "journey": ({}, ["4C"]),
    "most-reds": ({}, ["2H 9C", "KS 3C"]),
    "named-cards": ({}, ["omens:The_Key"]),
    "plain-count": ({}, ["KS 7H 2D"]),
    "poker": ({}, ["2H 2C 9D 9S KH", "AS AD 3C 4H 8S"]),
    "press-your-luck": ({"values": {"against": 8}}, ["2H", "3C", "9S"]),
    "seasons": ({}, ["3H"]),
    "suited-hand": ({"values": {"suit": "hearts", "against": 12}}, ["9H 4C"]),
    "tarot-spread": ({}, ["~tarot:Two_of_Cups"]),
    "tarot-tests": ({"values": {"add": "Swords"}}, ["tarot:King_of_Swords"]),
    "turn-order": ({}, ["9H"]),
}


@pytest.mark.parametrize("game", sorted(path.stem for path in (Path(server.__file__).parent / "games").glob("*.toml")))
def test_in_each_game_from_a_file_shown_cards_give_what_laid_ones_do(hold, begin, game):
    (set_up, shown), (playing, hands), laid = FILE_GAMES[game], hold(game, "Mira"), begin(game, "Mira")
    for table in (playing, laid):
        table.do("set_up", **set_up)
    for text in shown:
        hands.show(text)
    laid.sees(*reversed(shown)) if laid.game.whole_sides else laid.sees(player=" ".join(shown))
    assert [each.outcome for each in playing.results] == [each.outcome for each in laid.results] != []


def test_a_draw_may_be_shown_card_by_card_or_as_a_growing_fan(hold):
    playing, hands = hold("press-your-luck", "Mira")
    for text in ("2H", "3C", "2H", "2H 3C 9S", "4D", "4D 5D"):
        hands.show(text)
    playing.do("stop")
    hands.show("6D")
    assert [each.inputs["drawn"]["player"] for each in playing.results] == [["2H", "3C", "9S"], ["4D", "5D"], ["6D"]]


def test_a_card_that_is_shown_beside_the_flip_replaces_it(hold):
    playing, hands = hold("flip-and-cheat", "Mira")
    for text in ("2H", "2H QS", "3D"):
        hands.show(text)
    assert [each.outcome["cards"] for each in playing.results] == [["QS"], ["3D"]]


def test_the_gm_is_asked_for_a_hand_only_in_a_move_against_the_gm(hold):
    playing, hands = hold("poker", "Mira")
    playing.do("set_up", move="Gamble")
    hands.show("2H 2C 9D")
    assert (hands.next_side, playing.results) == ("player", [])
    hands.show("9S KH")
    playing.do("set_up", move="Showdown")
    hands.show("3H 4C 5D 6S 7H")
    assert (hands.next_side, [len(each.outcome["cards"]) for each in playing.results]) == ("gm", [5])


def test_a_fan_that_grows_counts_each_draw_once(hold):
    playing, hands = hold("solo", "Mira")
    for text in ("5H", "5H 9C", "5H 9C 2D"):
        hands.show(text)
    assert [each.outcome["cards"] for each in playing.results] == [["5H"], ["9C"], ["2D"]]


def test_hands_that_flicker_and_blur_are_each_counted_once(hold):
    (playing, hands), rng, dealt = hold("draconis"), Random(0), []
    for _ in range(15):
        cards = rng.sample(codes(STANDARD_DECK), 8)
        dealt.append((sorted(cards[: rng.randint(2, 4)]), sorted(cards[4 : rng.randint(6, 8)])))
        for hand in dealt[-1]:
            rising = [" ".join(hand[:shown]) for shown in range(rng.randint(1, len(hand)), len(hand) + 1)]
            hands.show(*rising, " ".join([*rng.sample(hand, len(hand) - 1), "?"]), rng.choice(hand))
            if rng.random() < 0.3:
                hands.show(" ".join(hand))
    assert tasks(playing) == dealt
