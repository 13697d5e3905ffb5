"""Whose roll it is. Buttons are those that the pages are sent."""

import json

import pytest

from tests.helpers import cards


@pytest.fixture
def party(begin):
    def party(virtual=False, **settings):
        table = begin("d20", "Ada", "Bo", "Cy", virtual=virtual, **settings)
        table.do("save_character", id=table.who("Ada"), name="Ada", sheet={"modifiers": "Sword +6, Con save +2"})
        return table

    return party


def turn_of(table, name):
    if not table.view()["order"]:
        table.enter(monsters="Ogre")
        table.tap("First turn")
    while table.view()["title"] != name:
        table.do("next_turn")


def summary(table, *keys, on="gm"):
    return [tuple(result.get(key) for key in keys) for result in table.page(on)["results"]]


def places(table):
    return {entry["name"]: entry["value"] for entry in table.view()["order"]}


def test_a_secret_roll_on_a_monsters_turn_is_the_dms(party):
    table = party()
    turn_of(table, "Ogre")
    table.tap("Secret roll")
    table.enter("Ada", player="9s")
    table.enter(gm="5d")
    assert summary(table, "name", "secret") == [("Ada", False), ("Ogre", True)]
    assert summary(table, "name", on="tv") == [("Ada",)]


def test_anyone_elses_card_is_their_own_roll(party):
    table = party(advantage="add")
    turn_of(table, "Ada")
    table.enter(text="+5 ac15")
    table.tap("Advantage")
    table.enter("Bo", player="9s")
    table.enter("Ada", player="3s 4s")
    assert summary(table, "name", "kind", "total") == [("Bo", "check", 9), ("Ada", "attack", 12)]


def test_a_roll_out_of_turn_takes_the_stage(party):
    table = party()
    table.tap("Ada")
    table.enter(text="+5 ac15")
    table.enter("Bo", player="9s")
    assert [table.page(who)["stage"] for who in ("tv", "Bo", "gm")] == ["result"] * 3


def test_the_next_combatant_starts_clean(party):
    table = party()
    turn_of(table, "Ada")
    table.enter(text="+5 ac15")
    table.do("next_turn")
    table.enter(player="9s")
    assert summary(table, "name", "kind", "total", "target") == [("Bo", "check", 9, None)]


@pytest.mark.parametrize("pin, second", [("ac12", ("attack", True)), ("dc15 save", ("save", False))])
def test_a_pinned_target_keeps_its_kind(party, pin, second):
    table = party()
    table.tap("Ada")
    table.enter(text=pin)
    table.tap("Pin target")
    table.enter("Ada", player="9s")
    table.enter("Bo", player="2s")
    assert summary(table, "kind", "critical_hit")[1] == second


def test_all_of_a_critical_hits_damage_is_doubled_and_nobody_elses(party):
    table = party()
    turn_of(table, "Ada")
    table.enter(text="ac15")
    table.enter("Ada", player="2s")
    for who in ("Bo", "Ada", "gm"):
        table.enter(who, dice="d6")
    table.enter("Ada", dice="d6", critical=False)
    table.do("damage", dice="d6", character=table.who("Ada"))
    table.do("next_turn")
    table.enter("Ada", dice="d6")
    rolled = [(name, len(rolls)) for name, rolls in summary(table, "name", "rolls")[1:]]
    assert rolled == [("Bo", 1), ("Ada", 2), ("Ada", 2), ("Ada", 1), ("Ada", 2), ("Ada", 1)]


def test_damage_after_a_failed_save_is_the_monsters(party):
    table = party()
    turn_of(table, "Ogre")
    table.tap("Ada")
    table.enter(text="dc15 save")
    table.enter(player="4s")
    table.enter(dice="2d6")
    assert summary(table, "type", "name") == [("roll", "Ada"), ("damage", "Ogre")]


@pytest.mark.parametrize("by_camera", [False, True])
@pytest.mark.parametrize(
    "edge, given, total, prompt",
    [
        ("Advantage", "6D QD", 15, "Draw a card"),
        ("Advantage", "QD 6D", 15, "Draw a card"),
        ("Disadvantage", "KS 4H", 4, "Lose"),
    ],
)
def test_two_real_cards_with_an_edge_are_one_roll(party, edge, given, total, prompt, by_camera):
    table = party()
    table.tap(edge)
    assert table.page("tv")["task"]["prompt"].startswith(prompt)
    for showing in (given[:2], given, "") if by_camera else ():
        table.sees(player=showing)
    if not by_camera:
        table.enter(player=given)
    assert (summary(table, "total"), table.pile("players", "discards")) == ([(total,)], cards(given))


@pytest.mark.parametrize("on", ["gm", "Ada"])
def test_two_cards_to_be_added_can_be_typed_apart_and_only_their_rollers_complete_it(party, on):
    table = party(advantage="add")
    if on == "gm":
        table.tap("Ada")
    table.tap("Advantage")
    table.enter(on, player="6s")
    table.enter("Bo", player="9h")
    table.enter(on, player="7s")
    assert summary(table, "name", "total") == [("Bo", 9), ("Ada", 13)]


def test_an_initiative_card_changes_its_own_characters_place(party):
    table = party()
    table.enter(monsters="Ogre")
    table.enter("Ada", player="5h")
    table.enter("Ada", player="9h")
    table.tap("Cy")
    table.enter(player="kh")
    assert places(table) == {"Cy": 15, "Ada": 9, "Bo": None, "Ogre": None}
    table.do("correct", result=table.state.latest.id, player="3h")
    assert list(places(table).items())[:2] == [("Ada", 9), ("Cy", 3)]
    table.do("correct", result=table.state.latest.id, character=table.who("Bo"))
    assert places(table) == {"Ada": 9, "Bo": 3, "Cy": None, "Ogre": None}


def test_numbers_typed_after_a_card_apply_to_it_but_the_roll_command_sets_up_the_next(party):
    table = party()
    table.enter(player="9s")
    table.enter(text="+5 v15")
    table.enter(text="+1 v11")
    table.enter(player="8s")
    table.enter(player="7s")
    table.do("roll", text="+2 v12")
    table.enter(player="6s")
    assert summary(table, "total", "target") == [(14, 15), (9, 11), (7, None), (8, 12)]


def test_a_character_who_arrives_in_combat_joins_the_order(party):
    table = party(initiative="dice")
    turn_of(table, "Ada")
    table.do("save_character", name="Di")
    table.do("combatant", id=next(entry["id"] for entry in table.view()["order"] if entry["name"] == "Bo"), remove=True)
    assert places(table).keys() == {"Ada", "Cy", "Di", "Ogre"}
    table.tap("Add Bo")
    assert None not in places(table).values() and "Bo" in places(table)


def test_an_aces_discards_can_still_be_chosen_after_next_turn(party):
    table = party(virtual=True)
    turn_of(table, "Ada")
    ada = table.who("Ada")
    table.move("players", ["AS"], f"hand {ada}")
    table.tap("Ace as 1, and discard any", "Ada", cards="as")
    held = table.pile("players", f"hand {ada}")
    table.do("next_turn")
    assert table.pile("players", f"hand {ada}") == held
    table.tap("Discard {picked}", "Ada", cards=" ".join(held))
    assert len(set(table.pile("players", f"hand {ada}")) - set(held)) == 4


@pytest.mark.parametrize("virtual", [False, True])
def test_the_gms_modifier_adds_to_the_players_own(party, virtual):
    table = party(virtual=virtual)
    table.tap("Ada")
    table.enter(text="+2 ac15")
    if virtual:
        table.do("play", character=table.who("Ada"), cards=table.view()["seats"][0]["hand"][0], modifier="Sword")
    else:
        table.tap("Sword")
        table.enter(player="9s")
    assert summary(table, "modifier", "title") == [(8, "Ada · Sword attack")]


def test_a_sum_is_not_called_natural_and_a_save_is_named_once(party):
    table = party(advantage="add")
    table.tap("Advantage")
    table.enter(player="2s qs")
    table.tap("Ada")
    table.tap("Con save")
    table.enter(player="9s")
    assert summary(table, "headline", "title") == [("35", "Check with advantage"), ("11", "Ada · Con save")]


@pytest.mark.parametrize("steps", ["hide card numbers", "card numbers hide", "numbers hide card", "numbers card hide"])
def test_a_hidden_target_is_on_no_screen_whichever_came_first(party, steps):
    table = party()
    for step in steps.split():
        {
            "hide": lambda: table.tap("Hide target"),
            "card": lambda: table.enter(player="9s"),
            "numbers": lambda: (
                table.tap("For the last roll", text="v73") if steps.startswith("hide") else table.enter(text="v73")
            ),
        }[step]()
    assert summary(table, "target") == [(73,)]
    for on in ("tv", "Ada"):
        assert not [text for text in ("DC 73", ": 73", ": -64") if text in json.dumps(table.page(on))]
