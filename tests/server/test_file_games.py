"""Games from files, in play."""

from contextlib import closing

import pytest

from rules.custom.game import load_game
from rules.custom.prompts import as_toml
from rules.errors import IllegalError
from server.hub import Hub
from server.play.campaign import ForbiddenError
from server.sharing import exports
from server.views import log, play_view, recap
from server.web.app import create_app
from tests.helpers import cards, gm_client
from tests.manual import recipe


def round_on_tv(table):
    return [(place["name"], *place["cards"]) for place in table.page("tv")["task"]["order"]]


def counters(table):
    return {
        f"{each['owner']}'s {each['name']}".removeprefix("'s "): each["value"]
        for each in table.page("tv")["task"]["counters"]
    }


def test_the_whole_round_shows_as_it_is_dealt_with_nothing_pressed(begin):
    table = begin("turn-order", "Ada", "Bo")
    table.do("save_character", id=table.who("Bo"), name="Bo", sheet={"Extra cards": 1})
    table.enter(add="Ogre")
    table.sees(player="9H")
    assert (round_on_tv(table), table.page("tv")["stage"]) == ([("Ada", "9H"), ("Bo",), ("Ogre",)], "task")
    table.sees(player="9H 2C 9S JOKER")
    assert round_on_tv(table) == [("Ogre", "JOKER"), ("Bo", "9S"), ("Ada", "9H")]
    assert (table.view()["prompt"], table.view()["warnings"]) == (
        "Ogre goes first",
        ["Shuffle the deck after this round."],
    )
    assert table.page("tv")["decks"][0]["count"] == 54
    table.do("combatants", hold=table.who("Ada"))
    table.sees()
    table.sees(player="3D 4D")
    assert (round_on_tv(table), table.view()["title"]) == ([("Ada", "9H"), ("Bo", "4D"), ("Ogre",)], "Round 2")
    assert table.state.decks["deck"].count == 54 - 3
    table.do("fix", id="run player 4D", card="ad")
    assert round_on_tv(table)[0] == ("Bo", "AD")


def test_a_virtual_round_is_dealt_at_a_tap_and_turns_lead_to_the_next(begin):
    table = begin("turn-order", "Ada", "Bo", virtual=True)
    table.stack("deck", "2c as 5d 6d")
    table.tap("Deal")
    assert round_on_tv(table) == [("Bo", "AS"), ("Ada", "2C")]
    for prompt in ("Bo acts", "Ada acts", "Bo goes first"):
        table.tap("Next turn")
        assert table.view()["prompt"] == prompt
    assert (round_on_tv(table), table.pile("deck", "discards")) == ([("Bo", "6D"), ("Ada", "5D")], ["2C", "AS"])


def test_kings_stay_out_and_the_fourth_ends_the_game_unless_it_was_misread(begin):
    table = begin("daily-prompts")
    table.do("set_up", values={"draw": 3})
    table.enter(player="ks kh")
    assert (table.view()["next"], counters(table)) == ("Turn card 3 of 3", {"Kings": 2})
    table.enter(player="kd kc")
    assert (table.pile("deck", "table Kings"), "The end." in table.latest()["text"]) == (cards("ks kh kd kc"), True)
    table.do("correct", result=table.state.latest.id, player="ah")
    assert (counters(table), table.state.ending) == ({"Kings": 3, "Days": 10}, "")
    assert "relief boat" in exports.as_markdown(table.journal).decode()


def test_a_stacked_deck_deals_one_suit_after_another(begin):
    table = begin("seasons", virtual=True)
    assert "".join(card[-1] for card in table.pile("deck", "stock")) == "H" * 13 + "D" * 13 + "C" * 13 + "S" * 13


def test_one_tap_settles_a_jokers_colour_and_the_black_one_cannot_be_replaced(begin):
    table = begin("flip-and-cheat", "Ada")
    table.do("set_up", values={"against": 10})
    table.sees(player="JOKER")
    assert table.results == []
    table.tap("Black joker")
    assert (table.outcome["total"], "Cheat" in [action["label"] for action in table.offered()]) == (0, False)
    table.sees()
    table.sees(player="2H")
    table.sees(player="2H QS")
    table.sees()
    assert ([result.outcome["cards"] for result in table.results], table.state.decks["deck"].count) == (
        [["BLACK JOKER"], ["QS"]],
        52,
    )


def test_a_phone_picks_its_stats_unless_that_is_switched_off_and_the_gm_sets_the_target(begin):
    table = begin("flip-and-cheat", "Ada", "Bo")

    def rows(*powers):
        return {group["label"] for group in play_view.player_keys(table, table.who("Ada"), powers)["actions"]} - {""}

    assert (rows("tasks"), rows()) == ({"Move", "Edge", "Stat"}, set())
    assert "Target" in [group["label"] for group in table.page()["actions"]]


def test_a_virtual_hand_is_secret_and_can_cheat_once(begin):
    table = begin("flip-and-cheat", "Ada", "Bo", virtual=True)
    hand = table.pile(f"pile twist:{table.who('Ada')}", f"hand {table.who('Ada')}")
    assert not [card for card in hand if f"'{card}'" in str(table.page("tv"))]
    assert [seat["hand"] for seat in table.page("Bo")["task"]["seats"] if seat["name"] == "Ada"] == [None]
    table.stack("deck", next(card for card in table.pile("deck", "stock") if "JOKER" not in card))
    table.tap("Draw", "Ada")
    table.tap("Cheat", "Ada", card=hand[0])
    assert (
        [result.outcome["cards"] for result in table.results],
        table.pile(f"pile twist:{table.who('Ada')}", f"hand {table.who('Ada')}"),
    ) == (
        [hand[:1]],
        hand[1:],
    )
    assert "Cheat" not in [action["label"] for action in table.offered("Ada")]


@pytest.mark.parametrize("virtual", [False, True])
def test_pressing_ones_luck_is_one_result_until_a_stop(begin, virtual):
    table = begin("press-your-luck", "Ada", virtual=virtual)
    table.do("set_up", values={"against": 8})
    assert "54% to succeed with the next card" in str(table.page("Ada")["actions"])
    for card, label in (("2h", "Draw"), ("9s", "Draw again")):
        table.stack(table.who("Ada"), card) if virtual else None
        table.tap(label, "Ada") if virtual else table.enter("Ada", player=card)
    table.tap("Stop", "Ada")
    assert ([each["headline"] for each in table.page()["results"]], table.state.open) == (
        ["Success, with a boon"],
        None,
    )
    assert table.pile(table.who("Ada"), "discards") == ["2H", "9S"]


def test_twenty_one_follows_the_cards_as_they_are_laid(begin):
    table = begin(load_game(recipe("Twenty-one")), "Ada")
    table.sees(gm="9S back", player="KH 6D")
    assert (table.results, "59% to go bust" in str(table.page()["actions"])) == ([], True)
    table.sees(gm="9S 5C", player="KH 6D 4C")
    assert table.results == []
    table.sees(gm="9S 5C 4H", player="KH 6D 4C")
    table.sees()
    table.sees(player="QH 7D 8C")
    assert [each["headline"] for each in table.page()["results"]] == ["You win", "Overreached"]


def test_a_virtual_gm_draws_only_once_the_player_has_stopped(begin):
    table = begin(load_game(recipe("Twenty-one")), "Ada", virtual=True)
    table.stack("deck", "kh 9d 9s 5c 4h")
    table.tap("Draw", "Ada")
    table.tap("Draw again", "Ada")
    assert (table.results, table.view()["sides"][1]["cards"]) == ([], [])
    table.tap("Stop", "Ada")
    assert table.latest()["line"] == "19 against 18"


def test_a_move_with_no_cards_happens_at_a_tap(begin):
    table = begin(load_game(recipe("Draw under")), "Ada")
    table.tap("Aim")
    table.enter(player="ks")
    assert (counters(table), table.state.decks["deck"].count) == ({"Ada's Wounds": 1}, 51)
    table.tap("Rest", "Ada")
    assert (counters(table), table.state.decks["deck"].count) == ({"Ada's Wounds": 0}, 52)
    assert table.view()["headline"] == "Risk"


def test_the_last_card_of_the_deck_can_end_the_game(begin):
    table = begin(load_game(recipe("Draw until")), virtual=True)
    while table.state.decks["deck"].count:
        table.tap("Draw")
    assert (counters(table), table.view()["prompt"]) == ({"Ore": 220}, "The mine is worked out.")


def test_a_contest_waits_for_both_sides_and_the_gms_backs(begin):
    table = begin("most-reds", "Ada")
    table.sees(gm="2H back", player="3H 4D")
    assert table.results == []
    table.sees(gm="2H KS", player="3H 4D")
    table.sees()
    assert (table.latest()["line"], table.state.decks["deck"].count) == ("2 against 1", 52)


def test_only_a_lone_player_sets_a_target_from_a_phone(begin):
    table, target = begin("plain-count", "Ada"), {"type": "set_up", "values": {"Against": 1}}
    table.command(target, table.who("Ada"))
    table.do("save_character", name="Bo")
    table.do("set_up", values={"against": 15})
    with pytest.raises(ForbiddenError, match="Only the GM"):
        table.command(target, table.who("Ada"))
    table.enter("Ada", player="9s")
    assert table.latest()["line"] == "9 against 15"


def test_a_prompt_that_was_copied_from_a_terminal_loses_its_colour_codes(begin):
    source = 'format = 1\ntitle = "Woods"\n[[moves]]\nname = "Walk"\nprompts = '
    table = begin(load_game(source + as_toml("Card,Prompt\nany,A \x1b[1;32mgreen\x1b[0m door [32m away]")))
    table.enter(player="9s")
    assert table.latest()["text"] == "A green door [32m away]"


@pytest.mark.parametrize(
    "game, told",
    [("seasons", {"How it began": "5H", "Where we left off": "2H"}), ("plain-count", {"The highest draw": "KH"})],
)
def test_a_recap_tells_prompts_by_their_order_and_other_draws_by_their_total(begin, game, told):
    table = begin(game)
    for card in ("5h", "kh", "2h"):
        table.enter(player=card)
    moments = recap.moments(table.game, list(log.entries(table.journal)))
    assert {each["label"]: each["result"]["card"] for each in moments} == told


def test_of_showdowns_won_by_the_same_margin_the_best_hand_is_the_wildest(begin):
    table = begin("poker", "Ada")
    for player in ("9s 9h 9c 4c 2s", "ks 9h 7c 4c 2s", "as 9h 7c 4c 2s"):
        table.enter(player=player, gm="3d 3h 8d 8h qd" if "9c" in player else "qd 8d 6h 5h 3d")
    wildest = recap.moments(table.game, list(log.entries(table.journal)))[1]
    assert wildest["result"]["line"] == "Three of a kind against two pair"


def test_the_recap_knows_the_chance_that_each_draw_had(begin):
    table = begin(load_game(recipe("Higher or")), "Ada")
    for card in ("9s", "2h"):
        table.enter(player=card)
    # Of 52 cards 24 beat the seven, and of the other 51, 16 beat the nine.
    assert [entry["chance"] for entry in log.entries(table.journal) if "chance" in entry] == [24 / 52, 16 / 51]


def test_a_campaign_keeps_its_rules_until_it_is_brought_up_to_the_file(folder):
    with closing(Hub(folder, "solo", "none")) as table:
        client = gm_client(create_app(table))

        def total():
            client.post("/api/command", json={"type": "cards", "player": "ks"})
            return [result["total"] for result in client.get("/api/state").json["results"]]

        text = client.get("/api/games/plain-count?copy").json["text"]
        name = client.post("/api/games", data=text).json["name"]
        assert client.post("/api/games", data=text).status_code == 409
        client.post("/api/campaigns", json={"game": name})
        client.post(f"/api/games?replacing={name}", data=text.replace("faces = 10", "faces = 20"))
        assert (total(), client.get("/api/state?view=gm").json["rules_edited"]) == ([10], True)
        assert client.post("/api/campaigns/rules").json == {"applied": True}
        client.post("/api/games/remove", json={"name": name})
        assert client.post("/api/campaigns/import", data=client.get("/api/export.json").data).status_code == 200
        assert total() == [10, 20]


def test_draconis_attributes_can_be_renamed(begin):
    table = begin("draconis", "Mira", Guts="Nerve")
    table.tap("Nerve")
    table.enter(gm="2d", player="3s")
    assert (table.latest()["title"], table.page()["sheet"][3]["label"]) == ("Mira · Nerve", "Nerve")


def test_draconis_skills_can_be_renamed(begin):
    table = begin("draconis", "Mira")
    for skill in ("Climbing", "Scaling"):
        table.do("save_character", id=table.who("Mira"), name="Mira", sheet={"skills": {skill: 2}})
    assert table.state.characters[table.who("Mira")].sheet["skills"] == {"Scaling": 2}
    table.do("task", character=table.who("Mira"), attribute="Guts", skill="Scaling")
    table.enter(gm="2d", player="3s")
    assert table.latest()["title"] == "Mira · Guts + Scaling"


def test_a_member_of_a_group_who_has_begun_to_draw_is_offered_no_change_that_would_end_it(begin):
    table = begin("suited-hand", "Ada", "Bo", virtual=True)
    ada = table.who("Ada")
    table.do("group", characters=[ada, table.who("Bo")], move="Gather power")
    table.do("set_up", move="Gather power", values={"against": 30, "suit": "hearts"})
    table.tap("Clubs", on="Ada")
    table.do("draw", move="Gather power")
    assert table.state.open.character == ada
    assert not any("suit" in action["command"].get("values", ()) for action in table.offered("Ada"))


def test_stopping_with_no_cards_is_refused_unless_the_move_is_played_from_a_hand(begin):
    with pytest.raises(IllegalError, match="No card has been drawn"):
        begin("press-your-luck").do("stop")
    table = begin("tarot-tests", "Ada", "Bo")
    move = next(move.name for move in table.game.rules.moves.values() if move.own.from_hand)
    table.command({"type": "set_up", "move": move}, table.who("Ada"))
    table.do("set_up", character=table.who("Bo"), move="Test")
    table.tap("Play no card", on="Ada")
    assert table.results[-1].name == "Ada"


def test_a_card_that_its_places_move_does_not_take_chooses_no_move(begin):
    table = begin("tarot-tests", "Ada", "Bo")
    table.command({"type": "set_up", "move": "Action"}, table.who("Ada"))
    table.sees(places={"move Test": "tarot:The_Tower"})
    assert table.view()["warnings"] == ["The Tower is not drawn for Test, and is not counted."]
    table.tap("Play no card", on="Ada")
    assert [(result.name, result.inputs["move"]) for result in table.results] == [("Ada", "Action")]
