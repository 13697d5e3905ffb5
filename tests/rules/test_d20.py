import json

import pytest

from rules.errors import IllegalError
from rules.views import Viewer
from tests.helpers import GM_VIEWER, cards


@pytest.fixture
def dealt(begin):
    """A virtual table at which Mira holds the given cards."""

    def dealt(hand, top="", **settings):
        table = begin("d20", "Mira", "Tom", virtual=True, **settings)
        table.mira, table.tom = table.who("Mira"), table.who("Tom")
        for seat, held in ((table.mira, hand), (table.tom, "3c 4c 5c 6c")):
            table.move("players", table.pile("players", f"hand {seat}"), "stock")
            table.move("players", cards(held), f"hand {seat}")
        table.move(
            "players",
            [card for card in table.pile("players", f"hand {table.mira}") if card not in cards(hand)],
            "stock",
        )
        table.stack("players", top)
        table.hand = lambda seat=table.mira: table.pile("gm" if seat == "gm" else "players", f"hand {seat}")
        table.play = lambda played="", **fields: table.do("play", character=table.mira, cards=played, **fields)
        return table

    return dealt


def in_combat(table):
    table.do("start_combat", monsters="Ogre")
    table.do("next_turn")


def test_players_get_four_of_a_shared_deck_and_the_dm_seven_of_another(begin):
    table = begin("d20", "Mira", "Tom", virtual=True)
    assert [seat["count"] for seat in table.view()["seats"]] == [4, 4, 7]
    assert (table.state.decks["players"].count, table.state.decks["gm"].count) == (44, 45)


def test_outside_combat_a_hand_refills_after_each_roll(dealt):
    table = dealt("kh 9s 8s 7s", "3d")
    table.play("kh")
    assert (table.outcome["total"], table.hand()) == (15, cards("9s 8s 7s 3d"))


@pytest.mark.parametrize("size", [4, 7])
def test_in_combat_everyone_refills_at_the_start_of_every_turn(dealt, size):
    table = dealt("kh 9s 8s 7s", dm_hand=size)
    in_combat(table)
    assert len(table.hand("gm")) == 7
    table.play("kh")
    table.move("gm", table.hand("gm")[:5], "discards")
    assert len(table.hand()) == 3
    table.do("next_turn")
    assert (len(table.hand()), len(table.hand("gm"))) == (4, size)


def test_an_ace_as_twenty_draws_at_once_and_as_one_allows_discards(dealt):
    table = dealt("as ah 8s 7s")
    in_combat(table)
    table.play("as")
    assert (table.outcome["natural"], len(table.hand())) == (20, 4)
    with pytest.raises(IllegalError):
        table.do("discard", character=table.mira, cards="8s")
    table.play("ah", ace_as=1)
    table.do("discard", character=table.mira, cards="8s 7s")
    assert (table.outcome["natural"], len(table.hand())) == (1, 4)
    assert not {"8S", "7S"} & set(table.hand())


def test_with_an_empty_hand_the_top_card_is_the_roll_and_an_empty_deck_is_reshuffled(dealt):
    table = dealt("")
    table.move("players", table.pile("players", "stock"), "discards")
    table.do("prepare", character=table.mira)
    table.play()
    assert table.outcome["cards"][0] not in table.hand(table.tom) == cards("3c 4c 5c 6c")
    assert table.pile("players", "discards") == table.outcome["cards"]


@pytest.mark.parametrize("used, discards", [("qd", "qd"), ("9s", "9s qd")])
def test_advantage_by_drawing(dealt, used, discards):
    table = dealt("kh 9s 8s 7s", "qd")
    table.do("roll", advantage=True)
    table.do("prepare", character=table.mira)
    table.play(used)
    assert (table.outcome["cards"], table.pile("players", "discards")) == (cards(used), cards(discards))


def test_advantage_by_adding_takes_from_the_deck_when_the_hand_is_short(dealt):
    table = dealt("kh", "2d", advantage="add")
    table.do("roll", advantage=True, kind="attack")
    table.do("prepare", character=table.mira)
    table.play("kh")
    assert (table.outcome["total"], table.outcome["critical_hit"]) == (35, True)


def test_disadvantage_loses_a_random_card_or_by_house_rule_rolls_it(dealt):
    table = dealt("kh 9s 8s 7s")
    table.do("roll", disadvantage=True)
    with pytest.raises(IllegalError, match="begins with a draw"):
        table.play("kh")
    table.do("prepare", character=table.mira)
    assert len(table.hand()) == 3
    table.play(table.hand()[0])
    assert len(table.pile("players", "discards")) == 2
    table = dealt("kh 9s 8s 7s", disadvantage="random")
    table.do("roll", disadvantage=True)
    table.do("prepare", character=table.mira)
    table.play()
    assert table.pile("players", "discards") == table.outcome["cards"] != []
    assert table.outcome["cards"][0] in cards("kh 9s 8s 7s")


def test_an_ace_that_is_not_the_lower_card_gives_no_benefit(dealt):
    table = dealt("as 9s 8s 7s", disadvantage="lower")
    in_combat(table)
    table.do("roll", seat=table.mira, disadvantage=True)
    table.play("as 9s")
    assert (table.outcome["total"], len(table.hand())) == (9, 2)


def test_advantage_and_disadvantage_cancel(dealt):
    table = dealt("kh 9s 8s 7s")
    table.do("roll", advantage=True, disadvantage=True)
    table.play("kh")
    assert table.outcome["mode"] == "normal"


def test_the_house_rule_makes_naturals_decide_checks(begin):
    table = begin("d20", automatic=True)
    table.do("roll", text="v30")
    table.do("cards", player="2s")
    assert (table.outcome["degree"], table.outcome["critical_hit"]) == ("wild success", False)


def test_a_swap_needs_the_setting_and_happens_once_a_round(dealt):
    table = dealt("kh 9s 8s 7s")
    offer = {"character": table.mira, "to": table.tom, "card": "9s"}
    with pytest.raises(IllegalError, match="switched off"):
        table.do("offer_swap", **offer)
    table.do("configure", settings={"swaps": True})
    in_combat(table)
    table.do("offer_swap", **offer)
    table.do("answer_swap", character=table.tom, card="3c")
    assert ("3C" in table.hand(), "9S" in table.hand(table.tom)) == (True, True)
    with pytest.raises(IllegalError, match="already swapped"):
        table.do("offer_swap", **offer | {"card": "8s"})
    for _ in range(3):
        table.do("next_turn")
    assert (table.view()["round"], table.do("offer_swap", **offer | {"card": "8s"})) == (2, True)


def test_no_swap_is_offered_to_an_empty_hand(dealt):
    table = dealt("kh 9s 8s 7s")
    table.do("configure", settings={"swaps": True})
    assert "Tom" in [action["label"] for action in table.offered("Mira")]
    table.move("players", table.hand(table.tom), "discards")
    assert "Swap with" not in [group["label"] for group in table.page("Mira")["actions"]]
    with pytest.raises(IllegalError, match="Tom has no card"):
        table.do("offer_swap", character=table.mira, to=table.tom, card="9s")


def test_an_offer_lapses_when_its_maker_rolls(dealt):
    table = dealt("kh 9s 8s 7s")
    table.do("configure", settings={"swaps": True})
    table.do("offer_swap", character=table.mira, to=table.tom, card="9s")
    table.do("play", character=table.mira, cards="9s")
    assert "Mira offers" not in [group["label"] for group in table.page("Tom")["actions"]]


def test_initiative_by_cards_ranks_by_d20_value_and_players_settle_ties(dealt):
    table = dealt("kh 9s 8s 7s", "ad 2d")
    table.stack("gm", "ks")
    table.do("start_combat", monsters="Ogre")
    table.do("combatant", id=table.view()["order"][1]["id"], earlier=True)
    assert [(entry["name"], entry["value"]) for entry in table.view()["order"]] == [
        ("Tom", 20),
        ("Mira", 20),
        ("Ogre", 15),
    ]
    assert len(table.hand()) == 4


def test_initiative_by_dice_adds_dexterity(begin):
    table = begin("d20", initiative="dice")
    table.do("save_character", name="Mira", sheet={"dexterity": 20})
    table.do("start_combat", monsters="Old Ogre -20")
    mira, ogre = table.view()["order"]
    assert (21 <= mira["value"] <= 40, ogre["name"], -19 <= ogre["value"] <= 0) == (True, "Old Ogre", True)


def test_real_initiative_cards_go_to_whoever_waits_on_that_side(begin):
    table = begin("d20", "Mira", "Tom")
    table.do("start_combat", monsters="Ogre")
    table.sees(player="5H")
    table.sees(gm="KD", player="5H 9C")
    table.do("next_turn")
    assert [entry["name"] for entry in table.view()["order"]] == ["Ogre", "Tom", "Mira"]
    table.sees(gm="4S")
    assert (table.state.open.kind, table.state.open.name) == ("roll", "Ogre")


def test_damage_doubles_the_dice_and_not_the_bonus_on_a_critical(begin):
    table = begin("d20")
    table.do("damage", dice="2d6+3", critical=True)
    rolls = table.outcome["rolls"]
    assert (len(rolls), set(rolls) <= set(range(1, 7)), table.outcome["total"]) == (4, True, sum(rolls) + 3)


def test_a_real_card_alone_is_logged_and_its_numbers_can_follow(begin):
    table = begin("d20")
    table.sees(player="KH")
    assert (table.outcome["total"], table.outcome["success"]) == (15, None)
    table.do("roll", text="+5 v15")
    table.sees()
    table.sees(player="AS 9C")
    assert [(result.outcome["total"], result.outcome["target"]) for result in table.results] == [
        (20, 15),
        (20, None),
        (9, None),
    ]


def test_a_real_ace_shows_both_outcomes_and_defaults_to_twenty(begin):
    table = begin("d20")
    table.sees(player="AS")
    assert [(each["label"], each["chosen"]) for each in table.latest(Viewer())["meanings"]] == [
        ("Ace as 20", True),
        ("Ace as 1", False),
    ]
    table.do("ace", ace_as=1)
    assert table.outcome["total"] == 1


def test_everything_clears_after_a_roll_but_a_pinned_target(begin):
    table = begin("d20", advantage="add")
    table.do("save_character", name="Mira", sheet={"modifiers": "Sword +6"})
    table.do("roll", text="sword ac14", advantage=True, pinned=True)
    table.do("cards", player="3s 4s")
    table.do("cards", player="5s")
    summary = [tuple(result.outcome[key] for key in ("total", "target", "kind")) for result in table.results]
    assert summary == [(13, 14, "attack"), (5, 14, "attack")]


def test_a_real_deck_shows_no_hand_or_level_unless_entered(begin):
    table = begin("d20", "Mira")
    assert (table.view()["seats"][0]["hand"], table.game.deck_level(table.state, "players")) == (None, None)
    table.do("hand", character=table.who("Mira"), cards="ks 2h 3d")
    table.do("discard", character=table.who("Mira"), cards="3d")
    table.do("cards", player="ks")
    table.do("set_count", deck="players", count=40)
    assert (table.view()["seats"][0]["hand"], table.game.deck_level(table.state, "players")) == (["2H"], 40)


def test_a_hidden_target_hides_margin_and_degree(begin):
    table = begin("d20")
    table.do("roll", text="v73", hidden=True)
    assert "73" not in json.dumps(table.view(Viewer()))
    table.do("cards", player="kh")
    shown = table.latest(Viewer())
    assert (shown["target"], shown["margin"], shown["degree"], shown["gauge"], shown["headline"]) == (
        None,
        None,
        None,
        None,
        "Failure",
    )
    assert table.latest(GM_VIEWER)["margin"] == -58


def test_no_view_depends_on_a_secret_hand_or_a_secret_roll(dealt):
    views = []
    for hand in ("2h 2s 2d ah", "7h 7s 7d 8h"):
        table = dealt(hand, hands="secret")
        table.do("roll", seat=table.mira, secret=True)
        table.play(hand[:2])
        assert table.latest(Viewer(seats=frozenset([table.tom]))) is None
        table.do("roll", text="v12")
        views.append(table.view(Viewer(seats=frozenset([table.tom]))))
    assert views[0] == views[1]


def test_monsters_of_one_name_are_told_apart_and_a_new_turn_takes_the_stage(begin):
    table = begin("d20", initiative="dice")
    table.do("start_combat", monsters="Wolf, Wolf +2")
    table.do("start_combat", monsters="Wolf")
    assert sorted(entry["name"] for entry in table.view()["order"]) == ["Wolf", "Wolf B", "Wolf C"]
    table.do("next_turn")
    assert (table.view()["active"], table.view()["title"]) == (True, table.view()["order"][0]["name"])
    table.do("cards", gm="9d")
    assert not table.view()["active"]
