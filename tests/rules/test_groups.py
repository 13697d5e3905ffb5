"""Several characters in one task. Buttons are those that the pages are sent."""

import json

import pytest

from rules.errors import IllegalError


def board(table, on="tv"):
    shown = table.page(on)["task"]["board"]
    return shown and (shown["headline"], {each["name"]: each["status"] for each in shown["members"]})


@pytest.fixture
def trio(begin):
    table = begin("draconis", "Ada", "Bo", "Cy")
    table.tap("Group")
    return table


def test_a_group_plays_against_one_hand_that_is_charged_once(trio):
    trio.enter("Bo", player="2s")
    trio.enter("Ada", player="ks 5h")
    assert board(trio) == ("", {"Ada": "Ready", "Bo": "Ready", "Cy": "To play"})
    trio.enter(gm="9d 4c")
    assert board(trio) == ("", {"Ada": "Passed", "Bo": "Failed", "Cy": "To play"})
    trio.enter(player="9s 4s")
    assert board(trio) == ("2 of 3 passed", {"Ada": "Passed", "Bo": "Failed", "Cy": "Passed"})
    assert (trio.pile("gm", "discards"), trio.pile(trio.who("Bo"), "discards")) == (["9D", "4C"], ["2S"])
    assert (trio.page()["repeat"], trio.page("tv")["task"]["board"]["house_rule"]) == (None, True)
    trio.enter(gm="2d", player="3h")
    assert (board(trio), trio.latest()["line"]) == (None, "3 against 2")


def test_a_group_can_be_changed_after_one_who_has_played_is_removed(begin):
    table = begin("draconis", "Ada", "Bo", "Cy", "Di")
    table.tap("Group")
    table.enter(gm="9d", player="ks")
    table.do("remove_character", id=table.who("Ada"))
    table.command(next(each["command"] for each in table.offered("gm") if each["title"] == "Di is in the group"))
    assert board(table)[1] == {"Bo": "To play", "Cy": "To play"}


def test_a_group_takes_turns_on_one_side_of_the_camera(trio):
    for gm, player in (("back", "KS"), ("back", ""), ("back", "2H"), ("back", ""), ("back", "9C"), ("9D", "9C")):
        trio.sees(gm, player)
    trio.sees()
    assert board(trio) == ("2 of 3 passed", {"Ada": "Passed", "Bo": "Failed", "Cy": "Passed"})
    assert (len(trio.results), trio.pile("gm", "discards")) == (3, ["9D"])


def test_correcting_the_gms_cards_corrects_them_for_the_whole_group(trio):
    trio.enter(gm="9d", player="ks")
    trio.enter(player="8s")
    trio.do("correct", result=trio.state.latest.id, gm="7d")
    trio.enter(player="6s")
    assert [result.outcome["margin"] for result in trio.results] == [3, 1, -1]
    assert trio.pile("gm", "discards") == ["7D"]


def test_one_member_withdraws_and_one_who_is_left_out_cannot_play(trio):
    trio.do("group", characters=[trio.who("Ada"), trio.who("Bo")])
    trio.do("difficulty", difficulty=1)
    with pytest.raises(IllegalError, match="someone else's"):
        trio.command({"type": "cards", "player": "ks"}, trio.who("Cy"))
    trio.tap("Withdraw", "Bo")
    trio.enter(gm="9d", player="ks")
    assert board(trio) == ("1 of 1 passed", {"Ada": "Passed", "Bo": "Withdrew"})


def test_a_virtual_group_sees_the_gms_cards_only_when_all_have_played(begin):
    table = begin("draconis", "Ada", "Bo", virtual=True)
    for label in ("Group", "Guts", "2"):
        table.tap(label)
    laid = table.pile("gm", "played")
    for name in ("Ada", "Bo"):
        against = table.page("tv")["task"]["board"]["against"]
        assert (against["backs"], against["cards"], table.results) == (2, [], [])
        table.tap("Commit", name)
        table.tap("Play all", name)
    assert [result.outcome["gm"] for result in table.results] == [laid, laid] == [table.pile("gm", "discards")] * 2


@pytest.mark.parametrize(
    "ada, bo, headline",
    [("ks ah", "9d", "Ada wins narrowly"), ("9s", "9d", "Ada wins on a tie"), ("2s", "kd qd jd", "Bo wins by far")],
)
def test_two_characters_oppose_each_other_with_their_own_decks(begin, ada, bo, headline):
    table = begin("draconis", "Ada", "Bo")
    table.tap("Ada")
    table.enter(opponent=table.who("Bo"))
    table.enter("Bo", player=bo)
    table.enter("Ada", player=ada)
    assert (table.latest()["headline"], table.latest()["house_rule"], len(table.results)) == (headline, True, 1)
    assert [table.pile(key, "discards") for key in (table.who("Bo"), "gm")] == [bo.upper().split(), []]


def test_an_opponents_virtual_cards_stay_face_down_until_both_have_played(begin):
    table = begin("draconis", "Ada", "Bo", virtual=True)
    table.tap("Ada")
    table.tap("Force")
    table.enter(opponent=table.who("Bo"))
    table.tap("Commit", "Bo")
    table.tap("Play all", "Bo")
    played = table.pile(table.who("Bo"), "played")
    assert not [card for card in played for on in ("tv", "Ada") if f'"{card}"' in json.dumps(table.page(on))]
    table.tap("Commit", "Ada")
    table.tap("Play all", "Ada")
    assert table.outcome["gm"] == played != []


@pytest.fixture
def savers(begin):
    table = begin("d20", "Ada", "Bo", "Cy")
    table.do("save_character", id=table.who("Ada"), name="Ada", sheet={"modifiers": "Dex save +5"})
    table.tap("Group")
    return table


def test_a_group_saves_against_one_dc_each_with_their_own_modifier(savers):
    savers.enter(text="dc14")
    savers.tap("Dex save")
    savers.enter("Cy", text="+4")
    savers.enter("Cy", player="10s")
    savers.enter(player="9s")
    savers.enter(player="9h")
    assert board(savers) == ("2 of 3 passed", {"Ada": "Passed", "Bo": "Failed", "Cy": "Passed"})
    assert savers.page("tv")["task"]["board"]["title"] == "Saving throw against DC 14"
    savers.enter(player="8h")
    assert (board(savers), savers.outcome["target"]) == (None, None)


def test_a_dc_that_is_named_late_holds_for_those_who_have_rolled(savers):
    savers.enter("Bo", player="ks")
    savers.enter(text="dc14")
    assert board(savers)[1]["Bo"] == "Passed"


@pytest.mark.parametrize("switch", ["Hide target", "Secret roll"])
def test_a_groups_hidden_dc_is_on_no_screen(savers, switch):
    savers.tap(switch)
    savers.enter(text="dc73")
    for name, card in (("Bo", "3s"), ("Ada", "4s"), ("Cy", "5s")):
        savers.enter(name, player=card)
        assert not [on for on in ("tv", "Bo") if "C 73" in json.dumps(savers.page(on))]
    assert (board(savers, "gm")[0], board(savers) is None) == ("Nobody passed", switch == "Secret roll")


def test_hands_that_are_swept_together_stay_with_their_own_players(begin):
    table = begin("draconis", "Ada", "Bo")
    ada, bo = table.who("Ada"), table.who("Bo")
    table.do("group", characters=[ada, bo])
    table.sees(player="4H", places={f"player:{ada}": "7H"})
    table.sees()
    assert table.state.tasks["gm"]["hands"] == {ada: ["7H"], bo: ["4H"]}
