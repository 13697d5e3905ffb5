"""Sequences of ordinary play that once broke a law of play. tests/pages/test_drafts.py has those that need a page."""

import json

import pytest

from rules.custom.game import load_game
from rules.errors import IllegalError, MalformedError
from rules.views import Viewer
from server.play.campaign import ForbiddenError
from server.storage.library import read_game
from server.views import log, play_view, recap
from tests.manual import FORMAT_1
from tests.server.test_holding import Showing


def lines(table):
    return [result["line"] for result in table.page("tv")["results"]]


def summary(table, *keys, on="gm"):
    return [tuple(result.get(key) for key in keys) for result in table.page(on)["results"]]


def questions(table):
    return [group for group in table.page()["actions"] if group["place"] == "question"]


def doubts(table):
    return [card for card in table.page()["cards"] if card["status"] == "doubt"]


def notes(table):
    return [note.text for note in table.state.notes]


def outside(table):
    """All that the TV, a phone and a shared export are given."""
    return json.dumps([table.page("tv"), table.page("Tomas"), list(log.entries(table.journal, viewer=Viewer()))])


@pytest.fixture
def draconis(begin):
    table = begin("draconis", "Mira", "Tomas", "Ada")
    table.sees()
    return table


def test_undo_takes_back_typed_cards_and_not_the_task_before_them(draconis):
    draconis.enter(gm="9d", player="ks")
    draconis.enter(player="qs 2h")
    assert draconis.page()["undo"] == "the cards qs 2h"
    draconis.do("undo")
    assert (lines(draconis), draconis.page()["cards"], draconis.page()["undo"]) == (
        ["10 against 9"],
        [],
        "Narrow success",
    )
    draconis.do("redo")
    assert [card["card"] for card in draconis.page()["cards"]] == ["QS", "2H"]


def test_after_undoing_a_verdict_the_gms_cards_serve_for_the_next_try(draconis):
    draconis.sees(gm="back.1 back.2")
    draconis.enter(player="10s 6s")
    draconis.sees(gm="QD 4H")
    draconis.do("undo")
    assert lines(draconis) == []
    draconis.enter(player="10s 3s")
    assert lines(draconis) == ["13 against 14"]


@pytest.mark.parametrize("tapped", [True, False])
def test_a_typed_card_of_a_task_that_was_swept_joins_no_other(draconis, tapped):
    draconis.tap("Mira")
    draconis.sees(gm="back.1 back.2")
    draconis.enter(player="5d")
    draconis.sees()
    if tapped:
        draconis.tap("Tomas")
    draconis.sees(gm="back.3", player="3S")
    draconis.sees(gm="AH", player="3S")
    assert summary(draconis, "name", "line") == [("Tomas" * tapped, "3 against 1")]
    assert [each["cards"] for each in questions(draconis)] == [["5D"]]


def test_backs_that_are_lifted_to_be_turned_keep_the_typed_cards(draconis):
    draconis.sees(gm="back.1 back.2")
    draconis.enter(player="5d")
    draconis.sees()
    draconis.sees(gm="AH 2H")
    assert (lines(draconis), questions(draconis)) == (["5 against 3"], [])


@pytest.mark.parametrize("then", ["", "back.1 back.2", "back.3"])
def test_a_task_that_ends_while_the_camera_is_out_waits_to_be_finished(draconis, then):
    draconis.tap("Tomas")
    draconis.do("stakes", text="The bridge")
    draconis.sees(gm="back.1 back.2", player="2S 3S")
    draconis.spread.go_blind()
    draconis.sees(gm=then)
    assert (notes(draconis), [each["cards"] for each in questions(draconis)]) == ([], [["2S", "3S"]])
    assert draconis.page()["difficulty"] == (len(then.split()) or None)
    draconis.tap("Mira")
    draconis.tap("Finish", gm="kd 2d")
    assert summary(draconis, "name", "line", "stakes") == [("Tomas", "5 against 12", "The bridge")]
    assert (questions(draconis), draconis.view()["title"]) == ([], "Mira")


def test_backs_that_go_while_the_camera_is_out_are_no_withdrawal(draconis):
    draconis.sees(gm="back.1 back.2")
    draconis.spread.go_blind()
    draconis.sees()
    assert (notes(draconis), len(questions(draconis))) == ([], 1)
    draconis.tap("Discard")
    assert (notes(draconis), questions(draconis)) == ([], [])


@pytest.mark.parametrize("run", ["run", "after a restart"])
def test_the_gms_cards_typed_in_an_outage_are_the_backs_that_still_lie_there(draconis, run):
    draconis.sees(gm="back.1 back.2", player="KS")
    draconis.spread.go_blind()
    draconis.enter(gm="9d 8c")
    draconis.sees(gm="back.1 back.2", player="KS", run=run)
    assert draconis.page()["difficulty"] is None
    draconis.sees(gm="9D 8C", player="KS", run=run)
    draconis.sees(run=run)
    assert (lines(draconis), notes(draconis), questions(draconis)) == (["10 against 17"], [], [])


@pytest.mark.parametrize("before", ["KS? 2H", "2H"])
def test_a_question_outlasts_the_sweep_and_its_answer_gives_the_verdict(draconis, before):
    draconis.sees(gm="9D 8C", player=before)
    draconis.sees(gm="9D 8C", player="KS? 2H")
    draconis.sees()
    draconis.enter(gm="2d", player="3s")
    (doubt,) = doubts(draconis)
    assert (doubt["id"], doubt["guesses"], notes(draconis)) == ("run player KS", ["KS"], [])
    draconis.do("fix", id=doubt["id"], card="ks")
    assert (lines(draconis), doubts(draconis)) == (["3 against 2", "12 against 17"], [])


@pytest.mark.parametrize(("answer", "line"), [("kd", "20 against 15"), ("none", "20 against 5")])
def test_a_card_that_is_swept_away_unturned_is_asked_for_before_any_verdict(draconis, answer, line):
    draconis.sees("back.1 back.2 back.3", "10H 10S")
    draconis.sees("2C 3C back.3", "10H 10S")
    draconis.sees()
    assert [action["label"] for group in questions(draconis) for action in group["actions"]] == ["Discard"]
    (doubt,) = doubts(draconis)
    assert doubt["question"] == "A GM's card was swept away unturned. Which was it?"
    draconis.do("fix", id=doubt["id"], card=answer)
    assert (lines(draconis), draconis.state.unfinished) == ([line], ())


def test_a_half_turned_task_that_is_lifted_and_laid_again_goes_on(draconis):
    draconis.sees("back.1 back.2", "10H")
    draconis.sees("2C back.2", "10H")
    draconis.sees()
    draconis.sees("2C.2 back.4", "10H.2")
    draconis.sees("2C.2 5D", "10H.2")
    assert (lines(draconis), draconis.state.unfinished) == (["10 against 7"], ())


def test_a_doubtful_card_that_is_lifted_and_laid_again_keeps_its_set_up(begin):
    table = begin("solo", "Ash")
    table.tap("d6")
    for showing in ("9H?", "", "9H.2"):
        table.sees(player=showing)
    assert (summary(table, "answer"), table.state.unfinished) == ([("yes",)], ())


@pytest.mark.parametrize("answer, line", [("JS", "15 against 9"), ("5S", "5 against 9")])
def test_a_tapped_card_never_renames_one_that_was_surely_read(draconis, answer, line):
    draconis.sees(gm="back", player="JS")
    draconis.enter(player="5s")
    draconis.sees(gm="9D", player="JS")
    (doubt,) = doubts(draconis)
    assert (lines(draconis), doubt["guesses"]) == ([], ["5S", "JS"])
    draconis.do("fix", id=doubt["id"], card=answer)
    assert lines(draconis) == [line]


@pytest.mark.parametrize("pile", ["", "back.9"])
def test_after_a_bare_table_a_card_with_a_typed_cards_name_is_new(draconis, pile):
    draconis.sees(gm="9D", player=pile)
    draconis.enter(player="ks")
    draconis.sees(player=pile)
    draconis.sees(player=f"KS {pile}")
    draconis.sees(gm="4D", player=f"KS {pile}")
    assert (lines(draconis), doubts(draconis)) == (["10 against 9", "10 against 4"], [])


@pytest.mark.parametrize("between", ["", "back.1"])
def test_backs_laid_where_those_of_a_withdrawal_lay_all_count(draconis, between):
    draconis.sees(gm="back.1 back.2 back.3")
    draconis.tap("Withdraw")
    draconis.sees(gm=between)
    draconis.sees(gm="back.1 back.2 back.4")
    assert draconis.page()["difficulty"] == 3


@pytest.mark.parametrize("exhausted", [False, True])
def test_a_hand_held_up_is_the_gms_when_the_player_has_none_to_show(draconis, exhausted):
    mira, hands = draconis.who("Mira"), Showing(draconis, "run")
    if exhausted:
        draconis.do("exhaust", character=mira)
        draconis.tap("Mira")
        draconis.enter(gm="2d", player="7h")
    draconis.tap("Mira")
    if not exhausted:
        draconis.tap("Plays nothing")
    hands.show("9D 8C")
    assert lines(draconis)[-1] == f"{7 * exhausted} against 17"


def test_in_a_group_each_player_holds_a_hand_up_before_the_gm(draconis):
    hands, order = Showing(draconis, "run"), []
    draconis.tap("Group")
    for hand in ("KS", "2H", "9C", "9D"):
        order.append(hands.next_side)
        hands.show(hand)
    assert order == ["player", "player", "player", "gm"]
    assert summary(draconis, "name", "margin") == [("Mira", 1), ("Tomas", -7), ("Ada", 0)]


def test_a_card_in_a_characters_own_zone_is_theirs_whoever_was_tapped(draconis):
    draconis.tap("Mira")
    draconis.sees(gm="9D", player="KS", owner=draconis.who("Ada"))
    assert summary(draconis, "name") == [("Ada",)]


def test_after_a_commit_nothing_is_offered_that_would_be_refused(begin):
    table = begin("draconis", "Mira", "Tomas", virtual=True)
    for label in ("Mira", "Guts", "2", "Commit"):
        table.tap(label)
    enabled = [action["command"] for action in table.offered() if action["enabled"]]
    assert {each["type"] for each in enabled} == {"play", "rest", "stakes"}
    assert {"type": "rest", "character": table.who("Mira")} not in enabled


@pytest.fixture
def d20(begin):
    def d20(virtual=False, **settings):
        table = begin("d20", "Mira", "Tomas", virtual=virtual, **settings)
        modifiers = "Bow +4, Longsword +6, Stealth +8"
        table.do("save_character", id=table.who("Mira"), name="Mira", sheet={"modifiers": modifiers})
        return table

    return d20


def turn_of(table, name):
    table.do("start_combat", monsters="Ogre")
    table.do("next_turn")
    while table.view()["title"] != name:
        table.do("next_turn")


def test_the_damage_after_a_secret_save_is_secret(d20):
    table = d20()
    table.tap("Mira")
    table.tap("Secret roll")
    table.enter(text="dc14 save")
    table.enter(player="9s")
    table.enter(dice="3d6")
    assert summary(table, "type") == [("roll",), ("damage",)]
    assert (table.page("tv")["results"], "3d6" in outside(table)) == ([], False)


def test_the_stakes_of_a_secret_roll_stay_with_it(d20):
    turn_of(table := d20(), "Tomas")
    table.tap("Secret roll")
    table.do("stakes", text="The trap")
    table.enter(gm="9d")
    table.do("roll", secret=False)
    table.enter(player="4s")
    assert summary(table, "name", "stakes") == [("DM", "The trap"), ("Tomas", "")]
    assert "trap" not in outside(table)


@pytest.mark.parametrize("in_combat", [False, True])
def test_a_secret_roll_waits_for_the_dm_while_a_player_plays(d20, in_combat):
    table = d20()
    if in_combat:
        turn_of(table, "Mira")
    table.tap("Secret roll")
    table.enter("Mira", player="9s")
    table.enter(gm="5d")
    assert summary(table, "name", "secret") == [("Mira", False), ("DM", True)]


def test_hiding_the_target_after_the_damage_hides_it_everywhere(d20):
    table, posts = d20(), {}
    table.on_result = posts.__setitem__
    table.enter(text="ac79")
    table.enter(player="9s")
    table.enter(dice="d6")
    table.tap("Hide target")
    assert [text for text in ("AC 79", ": 79") if text in outside(table) + json.dumps(posts)] == []


def test_a_secret_roll_from_an_open_hand_turns_it_face_down_until_it_has_changed(d20):
    seen = []
    for which in (0, 1):
        table = d20(virtual=True, hands="open")
        table.tap("Secret roll")
        table.do("play", character="gm", cards=table.pile("gm", "hand gm")[which])
        seen.append(table.page("tv"))
        assert table.view()["seats"][-1]["hand"] == table.pile("gm", "hand gm")
    assert [view["task"]["seats"][-1] for view in seen] == [
        {"seat": "gm", "name": "DM", "count": None, "hand": None}
    ] * 2
    for card in table.pile("gm", "hand gm"):
        table.do("play", character="gm", cards=card)
    assert table.page("tv")["task"]["seats"][-1]["hand"] == table.pile("gm", "hand gm")


@pytest.mark.parametrize("on", ["gm", "Mira"])
@pytest.mark.parametrize("edge, total", [("Disadvantage", 8), ("Advantage", 24)])
def test_two_cards_tapped_one_by_one_with_an_edge_are_one_roll(d20, edge, total, on):
    table = d20()
    table.enter(text="+4 ac15")
    table.tap(edge)
    table.enter(on, player="2d")
    table.enter(on, player="4d")
    assert summary(table, "total", "open") == [(total, False)]


def test_the_gms_numbers_after_a_card_add_to_the_players_own(d20):
    table = d20()
    table.tap("Bow", "Mira")
    table.enter("Mira", player="10s")
    table.enter(text="+1 ac14")
    assert summary(table, "total", "success") == [(15, True)]


def test_the_modifier_that_the_gm_names_last_is_the_one_that_is_played(d20):
    table = d20(virtual=True)
    mira = table.who("Mira")
    table.tap("Longsword", "Mira")
    table.tap("Stealth")
    assert table.page("tv")["task"]["headline"] == "Stealth check"
    table.do("play", character=mira, cards=table.pile("players", f"hand {mira}")[0], modifier="Longsword")
    assert summary(table, "title", "modifier") == [("Mira · Stealth check", 8)]


def test_the_damage_after_a_save_is_not_doubled_by_an_earlier_critical(d20):
    table = d20()
    table.enter(text="ac15")
    table.enter(gm="2s")
    table.enter(dice="2d6")
    table.tap("Group")
    table.enter(text="dc14")
    table.enter(player="9s 4s")
    table.enter(dice="8d6")
    assert [len(rolls) for (rolls,) in summary(table, "rolls") if rolls] == [4, 8]


@pytest.mark.parametrize("name, side", [("Mira", "player"), ("Ogre", "gm")])
def test_a_newcomer_does_not_take_the_card_of_whoever_has_the_turn(d20, name, side):
    turn_of(table := d20(), name)
    table.do("start_combat", monsters="Wolf")
    table.do("save_character", name="Di")
    table.enter(**{side: "9s"})
    assert (summary(table, "type", "name"), table.page("tv")["stage"]) == ([("roll", name)], "result")


def test_the_turn_passes_on_from_a_character_who_was_removed(d20):
    turn_of(table := d20(), "Tomas")
    table.do("remove_character", id=table.who("Tomas"))
    table.do("next_turn")
    assert (table.view()["title"], table.view()["round"]) == ("Ogre", 1)


@pytest.mark.parametrize(
    "virtual, command",
    [(True, {"type": "play", "modifier": "Bow"}), (False, {"type": "hand"}), (False, {"type": "discard"})],
)
def test_a_phone_with_no_powers_cannot_use_them(d20, virtual, command):
    table = d20(virtual)
    mira = table.who("Mira")
    with pytest.raises(ForbiddenError, match="switched that off"):
        table.command(command | {"cards": (table.pile("players", f"hand {mira}") or ["KS"])[0]}, mira, powers=())


def test_a_phone_cannot_do_what_it_is_not_offered(draconis):
    with pytest.raises(IllegalError, match="not open to you"):
        draconis.command({"type": "withdraw"}, draconis.who("Mira"))


def test_a_phones_odds_include_the_modifier_that_it_has_chosen(d20):
    table = d20(virtual=True, hands="secret")
    table.move("players", table.pile("players", f"hand {table.who('Mira')}"), "stock")
    table.enter(text="dc15")
    table.tap("Stealth", "Mira")
    assert "succeed 69% of the time" in json.dumps(table.page("Mira")["actions"])


def test_a_modifier_that_is_not_understood_is_refused(d20):
    with pytest.raises(MalformedError, match='"x" was not understood'):
        d20().enter("Mira", text="5x")


def test_undo_takes_back_the_draw_and_keeps_the_paragraph_that_was_being_written(begin):
    table = begin("solo", "Ash")
    table.enter(player="9h")
    table.do("note", text="A knock.", before=table.state.latest.id)
    assert [entry.get("text") or "draw" for entry in log.entries(table.journal)] == ["A knock.", "draw"]
    table.do("undo")
    table.enter(player="4c")
    assert (notes(table), summary(table, "card")) == (["A knock."], [("4C",)])


def test_a_result_and_a_note_that_were_undone_can_be_brought_back_after_more_play(begin):
    table = begin("solo", "Ash")
    table.enter(player="9h")
    table.do("note", text="A knock.")
    table.do("undo")
    table.do("undo")
    table.enter(player="4c")
    table.restart()
    for entry in table.page()["undone"]:
        table.do("bring_back", id=entry["id"])
    assert (summary(table, "card"), notes(table), table.page()["undone"]) == ([("4C",), ("9H",)], ["A knock."], [])
    assert table.pile("deck", "discards") == ["4C", "9H"]


def test_a_waiting_joker_keeps_its_question_and_stat(begin):
    table = begin("solo", "Ash")
    table.tap("Prowess d8", question="Do I climb it?")
    table.enter(player="joker")
    table.tap("d6", question="Is it raining?")
    table.enter(player="4h")
    table.enter(player="9d")
    assert summary(table, "question", "headline") == [
        ("Do I climb it?", "Unexpected event: good"),
        ("Is it raining?", "Yes"),
    ]


def test_two_players_prepare_their_own_draws_at_once(begin):
    table = begin("flip-and-cheat", "Ada", "Bo")
    table.tap("Might", "Ada")
    table.tap("Lore", "Bo")
    table.enter("Bo", player="4h")
    table.enter(player="9d")
    assert summary(table, "title") == [("Bo · Test · Lore",), ("Ada · Test · Might",)]


@pytest.mark.parametrize("played, right, water, ends", [("KS", "6S", 5, False), ("6S", "KS", 0, True)])
def test_a_correction_puts_the_counters_and_the_ending_right(begin, played, right, water, ends):
    tables = begin("journey"), begin("journey")
    for table, first in zip(tables, (played, right), strict=True):
        for card in (first, "KH", "4C", "2D", "3D"):
            table.enter(player=card)
    tables[0].do("correct", result=tables[0].results[0].id, player=right)
    counters = [(each["name"], each["value"]) for each in tables[0].view()["counters"]]
    assert (counters, bool(tables[0].state.ending)) == ([("Water", water)], ends)
    assert summary(tables[0], "advice", "text") == summary(tables[1], "advice", "text")


def test_a_character_who_is_renamed_has_one_row_in_the_recap(begin):
    table = begin("solo", "Oren")
    table.enter(player="4h")
    table.do("save_character", id=table.who("Oren"), name="Orin")
    table.enter(player="5h")
    rows = recap.characters(table.game, list(log.entries(table.journal)))
    assert [(row["name"], row["results"]) for row in rows] == [("Orin", 2)]


def test_results_keep_the_rules_that_they_were_played_by(begin):
    table, source = begin(game := read_game(FORMAT_1 / "flip-and-cheat.toml"), "Ada"), game.source
    table.do("save_character", id=table.who("Ada"), name="Ada", colour="teal")
    table.do("set_up", values={"against": 8})
    table.enter(player="9h")
    before = list(log.entries(table.journal))
    edited = source.replace("[sheet]", '[sheet]\nOmen = "hearts"').replace(
        "edge =", 'suit = "Omen"\non_suit = 5\nedge ='
    )
    table.do("update_rules", text=edited)
    assert (list(log.entries(table.journal))[:1], table.state.colours[table.who("Ada")]) == (before, "teal")
    assert play_view.correction_form(table, table.results[0])["actions"]
    table.do("correct", result=table.results[0].id, player="7h")
    assert summary(table, "total") == [(7,)]


def test_a_dealt_joker_brings_one_shuffle(begin):
    table = begin("turn-order", "Ada", "Bo", virtual=True)
    table.stack("deck", "joker 2c")
    table.tap("Deal")
    table.tap("Next round")
    jokers = 1
    for _ in range(12):
        jokers += any("JOKER" in place["cards"] for place in table.view()["order"])
        table.tap("Next round")
        assert table.state.decks["deck"].count + len(table.pile("deck", "discards")) == 52
    assert len(notes(table)) == jokers


def test_a_card_that_is_held_is_not_shuffled_in(begin):
    table = begin("turn-order", "Ada", "Bo")
    table.enter(player="9h joker")
    table.do("combatants", hold=table.who("Ada"))
    assert table.page("tv")["decks"][0]["count"] == 53
    table.tap("Next round")
    assert table.page("tv")["decks"][0]["count"] == 53


@pytest.mark.parametrize("virtual", [False, True])
def test_a_card_drawn_into_a_secret_hand_is_shown_as_a_back(begin, virtual):
    table = begin(
        load_game('format = 1\ntitle = "Take"\n[[moves]]\nname = "Take"\nto = "hand"'), "Mira", "Tomas", virtual=virtual
    )
    if virtual:
        table.stack("deck", "qh")
    table.tap("Draw", "Mira") if virtual else table.enter("Mira", player="qh")
    assert ("QH" in outside(table), table.page("tv")["results"][0]["sides"][0]["backs"]) == (False, 1)
    assert summary(table, "cards", on="Mira") == [(["QH"],)]


def test_a_card_that_makes_no_result_yet_counts_once_across_a_restart(draconis):
    command = {"type": "cards", "player": "5d", "mode": "add", "request": "a1"}
    assert draconis.command(command)
    draconis.restart()
    assert (draconis.command(command), [card["card"] for card in draconis.page()["cards"]]) == (False, ["5D"])


@pytest.mark.parametrize("answer, line", [("Not in play", "3 against 2"), ("Count them", "4 against 2")])
def test_what_lies_there_when_a_live_camera_starts_is_asked_about_once(begin, answer, line):
    table = begin("draconis")
    table.sees(player="AS", live=True)
    assert [each["cards"] for each in questions(table)] == [["AS"]]
    table.tap(answer)
    table.restart()
    table.sees(player="AS", run="later", live=True)
    table.sees(gm="2D", player="AS 3S", run="later", live=True)
    assert (lines(table), questions(table)) == ([line], [])


@pytest.mark.parametrize("answer, difficulty", [("Not in play", None), ("Count them", 2)])
def test_backs_that_lie_there_when_a_live_camera_starts_are_no_withdrawal(begin, answer, difficulty):
    table = begin("draconis")
    table.sees(gm="back back.2", live=True)
    table.tap(answer)
    assert (table.page()["log"], table.page()["difficulty"]) == ([], difficulty)


def test_a_sweep_that_is_undone_is_not_found_again(draconis):
    draconis.sees(player="4C")
    draconis.sees()
    assert draconis.page()["undo"] == "the sweep"
    draconis.do("undo")
    draconis.sees()
    assert questions(draconis) == []


def test_a_card_that_may_be_a_typed_one_is_still_asked_about_after_an_outage(begin):
    table = begin("solo", "Ash")
    table.enter(player="2s")
    table.sees(player="6H?")
    table.spread.go_blind()
    table.sees()
    assert [doubt["guesses"] for doubt in doubts(table)] == [["6H"]]


def test_the_gms_damage_after_a_secret_check_is_the_dms_and_secret(d20):
    turn_of(table := d20(), "Mira")
    table.tap("Secret roll")
    table.enter(gm="9d")
    table.enter(dice="d6")
    assert (summary(table, "name"), table.page("tv")["results"]) == ([("DM",), ("DM",)], [])


def test_cards_that_will_not_count_are_named_for_every_member_of_a_group(begin):
    table = begin("draconis", "Mira", "Tomas")
    table.do("exhaust", character=table.who("Tomas"))
    table.do("group", characters=[table.who("Mira"), table.who("Tomas")])
    table.sees(player="8H 6S", owner=table.who("Tomas"))
    assert any("only the final card serves" in text for text in table.page()["task"]["warnings"])


def test_an_opponent_can_be_named_although_that_sets_the_last_cards_aside(begin):
    table = begin("draconis", "Mira", "Tomas")
    table.tap("Mira")
    table.sees(gm="back")
    table.enter(player="7h")
    table.sees()
    table.enter(opponent=table.who("Tomas"))
    assert table.page()["task"]["headline"] == "Mira against Tomas"


def test_a_correction_that_completes_the_cards_on_the_table_shows_their_result_in_the_same_step(begin):
    table = begin("draconis", "Mira", "Tomas")
    table.do("exhaust", character=table.who("Tomas"))
    table.enter(gm="4s", player="qd")
    table.do("group", characters=[table.who("Mira"), table.who("Tomas")])
    table.sees(gm="AC")
    table.do("correct", result=table.state.results[0].id, character=table.who("Tomas"))
    assert (table.latest()["name"], table.latest()["gm"], table.page()["undo"]) == ("Tomas", ["AC"], "the correction")


def test_undoing_typed_cards_brings_back_the_question_that_they_answered(begin):
    table = begin("d20", "Mira", "Tomas")
    table.sees(player="QD")
    table.do("cards", mode="replace", gm="10H", player="4C")
    table.sees(player="QD 3H")
    table.sees(player="QD 3H", gm="10C")
    table.do("cards", mode="auto", gm="KH", player="6D")
    table.do("undo")
    assert [doubt["guesses"] for doubt in doubts(table)] == [["10H", "10C"]]


def test_undo_names_a_number_with_its_row(draconis):
    draconis.tap("3")
    assert draconis.page()["undo"] == "“Difficulty 3”"


def test_a_doubt_beside_a_typed_result_that_is_still_open_outlasts_a_sweep(begin):
    table = begin("suited-hand", "Ada")
    table.do("cards", gm="4h 7h", mode="auto")
    table.sees(gm="QS")
    assert table.state.open
    table.sees()
    assert [card["guesses"] for card in table.page()["cards"] if card["status"] == "doubt"] == [["QS"]]


def test_undo_of_a_card_that_closed_a_typed_result_is_not_played_again(begin):
    table = begin("hand-is-health", "Ada", "Bo")
    table.sees()
    table.do("cards", player="7 of Hearts", mode="auto")
    table.sees(player="fate:2_of_Arrows")
    table.do("undo")
    table.sees(player="fate:2_of_Arrows")
    assert summary(table, "cards") == [(["fate:7 of Hearts"],)]


def test_a_card_that_may_be_left_over_keeps_its_turn_in_the_round(begin):
    table = begin("turn-order", "Ada", "Bo", "Cy")
    table.sees()
    table.do("cards", player="qs", mode="auto")
    for _ in range(2):
        table.sees(player="6C? 5D")
    table.do("fix", id=doubts(table)[0]["id"], card="6c")
    assert summary(table, "name", "cards") == [("Ada", ["QS"]), ("Bo", ["6C"]), ("Cy", ["5D"])]


def test_undo_names_a_bare_draw_by_its_card(begin):
    table = begin("solo", "Ash")
    table.do("cards", player="7h")
    assert table.page()["undo"] == "Ash: 7H"


def test_undo_names_the_button_that_was_pressed_and_not_one_like_it(begin):
    table = begin("suited-hand", "Ada", virtual=True)
    table.do("set_up", move="Contest")
    hand = next(deck.pile("hand gm") for deck in table.state.decks.values() if deck.pile("hand gm"))
    table.do("draw", gm=True, move="Contest", cards=hand[0])
    assert table.page()["undo"] == "“Play cards”"


def test_a_card_beside_none_of_a_typed_result_is_new_at_once(begin):
    table = begin("suited-hand", "Ada", "Bo")
    table.sees()
    table.do("cards", gm="7c", player="jc 5d", mode="auto")
    table.sees(player="3C", owner=table.who("Bo"))
    assert (doubts(table), table.latest()["cards"]) == ([], ["3C"])


def test_a_verdict_that_undo_brings_back_stands_beside_the_next_tasks_back(draconis):
    draconis.sees(gm="5D", player="9S")
    draconis.do("confirm")
    draconis.sees(gm="5D back", player="9S")
    draconis.do("undo")
    draconis.sees(gm="5D back", player="9S")
    assert lines(draconis) == ["9 against 5"]


def test_undo_of_a_verdict_that_typed_cards_waited_for_lasts(draconis):
    draconis.enter(gm="9d")
    draconis.sees(gm="back")
    draconis.enter(player="6d 9s")
    draconis.sees()
    assert lines(draconis) == ["15 against 9"]
    draconis.do("undo")
    draconis.sees()
    assert lines(draconis) == []


def test_a_groups_card_can_be_corrected_after_a_member_played_nothing_and_was_exhausted(draconis):
    mira, tomas = draconis.who("Mira"), draconis.who("Tomas")
    draconis.do("group", characters=[mira, tomas])
    draconis.do("play", character=mira)
    draconis.do("exhaust", character=mira)
    draconis.enter(gm="kh", player="10c")
    draconis.do("correct", result=draconis.state.results[-1].id, gm="2h")
    assert lines(draconis) == ["0 against 2", "10 against 2"]


@pytest.mark.parametrize("draw, hands", [(1, [1, 1]), (2, [2])])
def test_a_card_that_the_deck_has_several_of_counts_each_time_that_it_is_typed(begin, draw, hands):
    top = 'format = 2\ntitle = "Copies"\n[piles.deck]\ncopies = 2\n[sheet]\nGrit = 1\n'
    table = begin(load_game(f'{top}[[moves]]\nadd = "Grit"\ndraw = {draw}'), "Ada", "Bo")
    for _ in range(2):
        table.do("cards", mode="auto", player="7h")
    assert summary(table, "cards") == [(["7H"] * count,) for count in hands]
