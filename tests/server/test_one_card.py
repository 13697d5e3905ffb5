"""A card that Upcard hears of in more than one way is one card. Buttons are those that the pages are sent."""

from contextlib import closing

import pytest

from rules.errors import IllegalError
from server.play.matching import Spot
from server.storage.transfer import export_campaign, import_campaign
from tests.helpers import Playing


@pytest.fixture
def table(begin):
    table = begin("draconis", "Mira", "Tom")
    table.sees()
    return table


def lines(table):
    return [result["line"] for result in table.page("tv")["results"]]


def doubts(table):
    return [card for card in table.page()["cards"] if card["status"] == "doubt"]


@pytest.fixture(params=["outage", "restart"])
def interrupt(request, table):
    """Blinds the camera, and gives the run that it comes back with."""

    def interrupt():
        table.spread.go_blind() if request.param == "outage" else table.restart()
        return "run" if request.param == "outage" else "later"

    return interrupt


def test_cards_typed_in_an_outage_and_then_seen_count_once(table, interrupt):
    table.sees(gm="back.1 back.2")
    run = interrupt()
    table.enter(player="8s 4h")
    table.sees(gm="back.1 back.2", player="8S 4H", run=run)
    table.sees(gm="KC 5D", player="8S 4H", run=run)
    assert lines(table) == ["12 against 15"]


@pytest.mark.parametrize("answer, line", [("4H", "12 against 15"), ("9D", "21 against 15")])
def test_a_reading_that_may_be_a_typed_card_is_asked_about(table, answer, line):
    table.sees(gm="back.1 back.2")
    table.spread.go_blind()
    table.enter(player="8s 4h")
    table.sees(gm="KC 5D", player="8S 9D")
    (doubt,) = doubts(table)
    assert (lines(table), doubt["guesses"]) == ([], ["4H", "9D"])
    table.do("fix", id=doubt["id"], card=answer)
    assert lines(table) == [line]


def test_an_added_card_that_then_comes_into_view_counts_once(table):
    table.sees(gm="2C 2D", player="4H")
    table.do("cards", player="5h", mode="add")
    table.sees(gm="2C 2D", player="4H 5H")
    assert (lines(table), doubts(table)) == (["9 against 4"], [])


def test_the_next_players_card_is_not_taken_for_one_typed_in_an_outage(table, interrupt):
    run = interrupt()
    table.enter(gm="kd 2d", player="6h 8h")
    table.sees(player="KD 5S", run=run)
    table.sees(gm="7D 6D", player="KD 5S", run=run)
    assert lines(table) == ["14 against 12", "15 against 13"]


@pytest.mark.parametrize("answer, line", [("6H", "11 against 13"), ("aside", "5 against 13")])
def test_a_card_that_may_be_left_over_is_asked_about(table, interrupt, answer, line):
    run = interrupt()
    table.enter(gm="kd 2d", player="6h 8h")
    table.sees(gm="7D 6D", player="6H 5S", run=run)
    (doubt,) = doubts(table)
    assert (doubt["left_over"], len(lines(table))) == (True, 1)
    table.do("fix", id=doubt["id"], card=answer)
    assert lines(table)[1:] == [line]


def test_a_doubtful_card_that_is_named_like_one_swept_in_an_outage_is_new(table, interrupt):
    run = interrupt()
    table.enter(gm="kd 2d", player="6h 8h")
    table.sees(gm="7D 6D", player="6H? 5S", run=run)
    table.do("fix", id=doubts(table)[0]["id"], card="6H")
    assert lines(table)[1:] == ["11 against 13"]


def test_cards_typed_before_the_camera_reads_them_one_by_one_stay_spent(table):
    table.enter(gm="9d", player="ks 7h")
    for gm, player in (("", "KS"), ("9D", "KS"), ("9D", "KS 7H")):
        table.sees(gm, player)
    assert (lines(table), [card["status"] for card in table.page()["cards"]]) == (["17 against 9"], ["spent"] * 3)


def test_typing_a_side_while_its_verdict_is_open_corrects_it(table):
    table.sees(gm="9D", player="JS 5S")
    table.enter(player="js 6s")
    table.sees()
    table.sees(player="2H 3H")
    table.sees(gm="4D", player="2H 3H")
    assert lines(table) == ["16 against 9", "5 against 4"]


def test_the_play_mode_and_a_wholly_other_task_still_begin_anew(table):
    table.sees(gm="9D", player="JS 5S")
    table.do("cards", gm="9d", player="js 6s")
    table.sees(gm="2D", player="3S")
    table.enter(gm="4d", player="7s")
    assert lines(table) == ["15 against 9", "16 against 9", "3 against 2", "7 against 4"]


def test_a_phone_that_sends_what_the_camera_saw_only_names_the_task(table):
    table.sees(gm="9D", player="JS 5S")
    table.lay(
        [Spot("a", "player", "5S", table.who("Tom")), Spot("b", "player", "JS", table.who("Tom"))],
        table.who("Tom"),
        None,
    )
    assert [(result.name, result.outcome["player_total"]) for result in table.results] == [("Tom", 15)]
    with pytest.raises(IllegalError, match="Only the GM"):
        table.enter("Tom", player="js ks")


def test_naming_a_spent_card_anew_corrects_its_result(table):
    table.sees(gm="9D", player="JS 5S")
    table.do("confirm")
    table.do("fix", id="run player 5S", card="6s")
    assert (lines(table), table.view()["active"]) == (["16 against 9"], False)
    table.do("fix", id="run player 5S", card="6s")
    assert table.view()["sides"][0]["cards"] == ["6S"]


def test_naming_a_card_of_an_undone_result_gives_the_right_one(table):
    table.sees(gm="9D", player="JS 5S")
    table.do("undo")
    table.do("fix", id="run player 5S", card="6s")
    assert lines(table) == ["16 against 9"]


def test_a_verdict_follows_its_cards_again_after_undoing_a_correction(table):
    table.sees(gm="9D", player="JS 5S")
    table.do("fix", id="run player 5S", card="6s")
    table.do("undo")
    table.sees(gm="9D", player="JS 5S 2S")
    assert lines(table) == ["17 against 9"]


def test_picking_up_the_backs_after_a_withdrawal_is_no_second_one(table):
    table.sees(gm="back.1 back.2")
    table.tap("Mira")
    table.tap("Withdraw")
    table.tap("Tom")
    table.sees(gm="back.1")
    table.sees()
    assert ([note.text for note in table.state.notes], table.view()["title"]) == (["Mira withdraws."], "Tom")


def test_undoing_a_withdrawal_brings_its_backs_back(table):
    table.sees(gm="back.1 back.2")
    table.tap("Withdraw")
    table.do("undo")
    assert table.view()["difficulty"] == 2


def test_assigning_a_task_to_an_exhausted_character_keeps_their_final_card(table):
    mira = table.who("Mira")
    table.do("exhaust", character=mira)
    table.tap("Mira")
    table.enter(gm="2d", player="7h")
    table.enter(gm="3d", player="7h")
    table.do("correct", result=table.state.latest.id, character=mira)
    assert (table.pile(mira, "final"), table.pile(mira, "discards"), table.state.latest.name) == (["7H"], [], "Mira")


def test_the_task_outlasts_an_outage_and_gives_no_early_verdict(table, interrupt):
    table.sees(gm="back.1 back.2", player="KS")
    interrupt()
    assert table.page("tv")["difficulty"] == 2
    assert next(action for action in table.offered() if action["label"] == "Withdraw")["enabled"]
    table.do("cards", gm="9d", mode="add")
    assert lines(table) == []
    table.do("cards", gm="8c", mode="add")
    assert lines(table) == ["10 against 17"]


@pytest.mark.parametrize("stages", [[""], ["8C", ""], ["back.3"]])
def test_cards_that_are_turned_and_swept_with_nothing_played_are_discarded(table, stages):
    for gm in ("back.1 back.2", "9D 8C", *stages):
        table.sees(gm=gm)
    assert (table.pile("gm", "discards"), lines(table)) == (["9D", "8C"], [])
    assert [note.kind for note in table.state.notes] == ["event"]


def test_backs_that_are_picked_up_one_by_one_and_turned_give_no_early_verdict(table):
    for gm in ("back.1 back.2 back.3", "back.1 back.2", "back.1", "", "9D", "9D 8C"):
        table.sees(gm=gm, player="KS")
        assert lines(table) == []
    table.sees(gm="9D 8C 2C", player="KS")
    assert lines(table) == ["10 against 19"]


def test_a_pile_is_found_also_when_the_faces_go_one_by_one(table):
    for gm, player in (("back.1 back.2", ""), ("9D back.2", "KS"), ("9D back.2", ""), ("back.2", "")):
        table.sees(gm, player)
    assert (lines(table), table.view()["difficulty"]) == (["10 against 9"], None)


def test_a_card_typed_beside_a_virtual_deck_hides_no_draw(begin):
    table = begin("solo", "Ash", virtual=True)
    table.do("cards", player="5h", mode="auto")
    for count in (1, 2):
        table.tap("Draw")
        tv = table.page("tv")
        assert (tv["stage"], len(tv["results"]), tv["task"]["warnings"]) == ("result", count, [])


def test_undoing_a_jokers_second_card_lets_another_follow(begin):
    table = begin("solo", "Ash")
    for typed in ("joker", "4c", None, "4h"):
        table.enter(player=typed) if typed else table.do("undo")
    assert [result.outcome["cards"] for result in table.results] == [["JOKER", "4H"]]


def test_an_imported_joker_still_waits(begin, folder):
    table = begin("solo", "Ash")
    table.enter(player="joker")
    with closing(import_campaign(folder, export_campaign(table.journal))) as journal:
        imported = Playing(journal)
        imported.enter(player="4h")
        assert [result.outcome["cards"] for result in imported.results] == [["JOKER", "4H"]]


@pytest.mark.parametrize("corrected", ["2c 3c", "4c 4c"])
def test_a_correction_that_repeats_a_card_gets_the_notice(table, corrected):
    table.enter(gm="2c", player="5s")
    table.enter(gm="4c", player="6s")
    second = table.state.latest.id
    table.enter(gm="9c", player="7s")
    table.do("correct", result=second, gm=corrected)
    assert (table.page()["repeat"]["result"], table.page()["repeat"]["cards"]) == (second, [corrected[:2].upper()])


def test_a_typed_side_that_repeats_a_card_gets_the_notice(table):
    table.enter(gm="2c 2c", player="5s")
    assert table.page()["repeat"]["cards"] == ["2C"]
