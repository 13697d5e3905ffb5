"""From settled cards to results, with no models."""

import pytest


@pytest.fixture
def table(begin):
    table = begin("draconis", "Mira", "Tom")
    table.sees(gm="back.1 back.2")
    return table


def totals(table):
    return [(result.outcome["player_total"], result.outcome["gm_total"]) for result in table.results]


def test_flipping_one_at_a_time_gives_a_running_total_and_then_the_verdict(table):
    assert table.view()["difficulty"] == 2
    table.sees(gm="9D back.2", player="KS")
    assert (table.results, table.view()["sides"][1]["total"]) == ([], 9)
    table.sees(gm="9D", player="KS")
    assert table.results == []
    table.sees(gm="9D 8C", player="KS")
    assert totals(table) == [(10, 17)]


def test_a_verdict_follows_an_added_card_but_not_a_removed_one(table):
    table.sees(gm="9D 8C", player="KS")
    first = table.state.open.id
    for gm, player in (("9D 8C", "KS 7H"), ("9D 8C", "7H"), ("9D", "7H"), ("", "")):
        table.sees(gm, player)
    assert (totals(table), table.results[0].id, table.state.open) == ([(17, 17)], first, None)


def test_cards_left_lying_stay_spent_after_undo_and_restart(table):
    table.sees(gm="9D 8C", player="KS")
    table.sees(gm="9D 8C", player="KS 7H")
    table.do("confirm")
    table.do("undo")
    assert table.state.open
    table.do("undo")
    table.sees(gm="9D 8C", player="KS 7H")
    table.restart()
    table.sees(gm="9D 8C", player="KS 7H", run="later")
    assert table.results == []
    table.do("redo")
    assert totals(table) == [(17, 17)]


def test_an_open_result_is_one_result_across_a_restart(table):
    table.sees(gm="9D 8C", player="KS")
    table.restart()
    table.sees(gm="9D 8C", player="KS 7H", run="later")
    assert table.state.open
    table.sees(run="later")
    assert totals(table) == [(17, 17)]


def test_swapping_with_no_empty_table_and_clearing_one_side(table):
    table.sees(gm="9D 8C", player="KS")
    table.sees(gm="2D", player="3S")
    table.sees(player="3S")
    table.sees(gm="4D", player="3S")
    table.sees(gm="4D", player="3S 5S")
    assert totals(table) == [(10, 17), (3, 2), (5, 4)]


def test_taking_some_backs_changes_the_difficulty_and_taking_all_is_a_withdrawal(table):
    table.sees(gm="back.1")
    assert (table.view()["difficulty"], table.state.notes) == (1, ())
    table.sees()
    table.sees()
    assert ([note.kind for note in table.state.notes], table.results) == (["withdrawal"], [])


def test_picking_the_cards_up_to_turn_them_is_no_withdrawal(table):
    table.sees(player="KS")
    table.sees(gm="9D 8C", player="KS")
    assert (table.state.notes, totals(table)) == ((), [(10, 17)])


def test_a_back_that_outlasts_a_task_is_a_pile(table):
    table.sees(gm="9D back.2", player="KS")
    table.sees(gm="back.2")
    assert (totals(table), table.view()["difficulty"]) == ([(10, 9)], None)
    table.sees(gm="back.2 back.3")
    table.sees(gm="back.2 4D", player="5S")
    assert (totals(table), table.state.notes) == ([(10, 9), (5, 4)], ())


def test_a_doubt_waits_for_one_tap_and_the_correction_sticks(table):
    table.sees(gm="9D 8C", player="KS?")
    assert table.results == []
    table.do("fix", id="run player KS", card="q♠")
    table.sees(gm="9D 8C", player="KS 2H")
    table.restart()
    table.sees(gm="9D 8C", player="KS 2H", run="later")
    assert table.outcome["player"] == ["QS", "2H"]


def test_cards_can_be_added_removed_and_retyped_within_one_result(table):
    table.sees(gm="9D 8C", player="KS 2H")
    table.do("fix", id="run player 2H", card="none")
    table.do("cards", player="7h", mode="add")
    table.do("cards", gm="2d 3d", mode="replace")
    table.sees()
    assert totals(table) == [(17, 5)]


def test_striking_the_only_card_takes_the_result_back(table):
    table.sees(gm="9D 8C", player="KS")
    table.do("fix", id="run player KS", card="none")
    assert table.results == []


def test_counts_that_disagree_are_pointed_out(table):
    table.do("task", character=table.who("Mira"), attribute="Guts")
    table.sees(gm="9D 8C 2C", player="KS 7H 4D")
    assert table.view()["warnings"] == ["The GM has 3 cards at difficulty 2.", "3 cards were played, but only 2 drawn."]


def test_playing_nothing_takes_a_tap(table):
    table.sees(gm="9D 8C")
    assert table.results == []
    table.do("play")
    assert totals(table) == [(0, 17)]


def test_a_zone_names_its_character_and_the_character_resets(table):
    table.sees(gm="9D 8C", player="KS", owner=table.who("Tom"))
    table.sees(gm="2D", player="3S")
    table.sees()
    assert [result.name for result in table.results] == ["Tom", ""]
    assert [table.state.decks[key].count for key in ("gm", table.who("Mira"), table.who("Tom"))] == [49, 52, 51]


def test_cards_typed_during_a_camera_fault_are_not_counted_again_when_it_returns(table):
    table.spread.go_blind()
    table.do("cards", gm="9d 8c", player="ks")
    table.sees(gm="9D 8C", player="KS")
    assert (totals(table), table.state.notes) == ([(10, 17)], ())


def test_a_result_that_redo_brings_back_gives_way_to_the_next_difficulty(begin):
    table = begin("draconis")
    table.sees("9D", "KS")
    table.do("undo")
    table.do("redo")
    table.sees()
    table.sees("back back.2")
    assert (table.state.open, len(table.results), table.view()["difficulty"]) == (None, 1, 2)


def test_a_back_that_passed_for_a_pile_and_was_named_a_face_is_left_alone_by_a_later_undo(begin):
    table = begin("draconis", "Mira")
    table.do("new_deck", deck="gm", virtual=True)
    table.sees(gm="back", player="KD")
    table.do("difficulty", difficulty=2)
    table.do("fix", id=next(card.id for card in table.spread.cards if card.card == "back"), card="JH")
    table.do("note", text="A door")
    table.do("undo")
    assert [card.card for card in table.spread.fresh] == ["JH"]


def test_a_card_that_was_missing_is_asked_about_again_once_the_typed_hand_is_undone(table):
    table.sees(gm="9D 8C")
    table.sees(gm="9D")
    table.sees(gm="9D", player="KS")
    asking = table.page()["actions"]
    table.do("cards", gm="9d 2c", player="ks")
    table.do("undo")
    assert "are missing" in str(asking)
    assert (table.page()["actions"], table.results) == (asking, [])


def test_a_spent_card_that_is_counted_after_all_gives_one_result_however_often_it_is_seen(begin):
    table = begin("plain-count")
    for lying in ("6D", "6D 5C", "5C", "5C KH"):
        table.sees(player=lying)
    table.do("fix", id=next(card.id for card in table.spread.cards if card.card == "5C"), card="5C")
    shown = table.state.open
    table.sees(player="5C KH")
    assert (table.state.open, shown.outcome["total"]) == (shown, 15)


def test_two_who_oppose_each_other_with_dealt_cards_do_not_wait_for_a_real_back(begin):
    table = begin("draconis", "Mira", "Tom", virtual=True)
    both = table.who("Mira"), table.who("Tom")
    table.do("oppose", character=both[0], opponent=both[1])
    table.do("task", attribute="Force")
    table.sees(gm="back")
    for command in ("commit", "play"):
        for key in both:
            table.do(command, character=key)
    assert len(table.results) == 1


def test_a_draw_that_was_stopped_and_then_undone_is_not_scored_with_no_cards(begin):
    table = begin("press-your-luck")
    table.sees(player="10H?")
    table.do("stop")
    table.sees(player="10H")
    table.do("undo")
    table.sees(player="10H")
    assert table.results == []
