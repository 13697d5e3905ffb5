"""Monsters with sheets, attacks and damage. Buttons are those that the pages are sent."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import foes
from rules.d20.sheets import Sheets, parse_attacks
from rules.errors import IllegalError, MalformedError, RulesError
from rules.options import checked
from rules.state import State
from rules.views import Viewer
from server.views import log

GHOUL = {"ac": 12, "hp": 22, "attacks": "Claws +4 2d4+2, Bite +2 2d6+2"}
ADA = {"ac": 15, "hp": 30, "attacks": "Flame tongue +6 2d6+1d4+3, Bow +4, Fireball 8d6"}


@pytest.fixture
def fight(begin):
    """It is Ada's turn, and Bo and two ghouls follow."""

    def fight(ghoul=GHOUL, seed=0):
        table = begin("d20", "Ada", "Bo", seed=seed)
        table.do("save_character", id=table.who("Ada"), name="Ada", sheet=ADA)
        table.do("save_kind", name="Ghoul", sheet=ghoul)
        table.enter(monsters="2 ghouls")
        table.tap("First turn")
        return table

    return fight


def row(table, label, on="gm"):
    return {a["label"]: a for group in table.page(on)["actions"] if group["label"] == label for a in group["actions"]}


def press(table, label, button, on="gm"):
    table.command(row(table, label, on)[button]["command"], None if on == "gm" else table.who(on))


def notes(table, on="gm"):
    return {each["name"]: each["note"] for each in table.page(on)["task"]["order"]}


def shown(table, *keys, on="tv"):
    return tuple(table.page(on)["results"][-1].get(key) for key in keys)


@pytest.mark.parametrize(
    "typed, kinds",
    [
        ("3 ghouls", ["Ghoul"] * 3),
        ("GHOULS x2, ghoul", ["Ghoul"] * 3),
        ("two wolves and a bear", ["Wolf", "Wolf", "Bear"]),
        ("２× zombies, 2 harpies", ["Zombie", "Zombie", "Harpy", "Harpy"]),
        ("2 swarms of rats", ["Swarm of rats"] * 2),
        ("Wolf 2, Max, Cerberus", ["Wolf 2", "Max", "Cerberus"]),
    ],
)
def test_monsters_as_people_type_them(typed, kinds):
    assert foes.typed_kinds(Sheets(), State("d20", kinds={"Ghoul": {}}), typed) == kinds


@pytest.mark.parametrize(
    "typed",
    [
        "Bite +2 2d6+2, Claws +4 2d4+1d6",
        "Bite: +2 to hit, 9 (2d6 + 2) piercing damage.\nClaws: +4 to hit, 2d4 slashing plus 3 (1d6) acid",
        " Bite 2 2D6+2;Claws+4 (2d4+1d6),",
        "Bite ＋2, 2d6＋2, Claws +4/2d4 + 1d6",
    ],
)
def test_attacks_as_people_type_them(typed):
    assert checked(Sheets.sheet, {"attacks": typed}) == {"attacks": "Bite +2 2d6+2, Claws +4 2d4+1d6"}


def test_a_magic_weapon_and_damage_with_no_dice():
    typed = "Bite +0 to hit, 1 piercing, +1 Longsword +7 1d8+4, Axe +2 +8 d12, 2 Claws +4"
    stored = "Bite +0 1, +1 Longsword +7 1d8+4, Axe +2 +8 d12, 2 Claws +4"
    assert checked(Sheets.sheet, {"attacks": typed}) == {"attacks": stored}
    assert list(parse_attacks(stored)) == ["Bite", "+1 Longsword", "Axe +2", "2 Claws"]


@pytest.mark.parametrize(
    "typed", ["Bite", "Bite +2 Claws +4", "+4 2d6", "Sword +6 1d8 Bow +4", "Bite +4 2d", "Bite +1, bite +2", "X 1d1"]
)
def test_attacks_that_could_be_misread_are_refused(typed):
    with pytest.raises(MalformedError):
        checked(Sheets.sheet, {"attacks": typed})


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["Bite", "Axe", " ", " ", ",", "+1", "-", "2", "d6", "(", ")", ":", "."]), max_size=9))
def test_stored_attacks_read_back_as_themselves(parts):
    try:
        stored = checked(Sheets.sheet, {"attacks": "".join(parts)})
    except RulesError:
        return
    assert checked(Sheets.sheet, stored) == stored


def test_a_kind_is_kept_for_later_fights_and_can_be_renamed_and_removed(fight):
    table = fight()
    table.tap("End combat")
    table.restart()
    table.tap("+ Ghoul")
    table.tap("+ Ghoul")
    assert notes(table) == {"Ada": "30/30 HP", "Bo": "", "Ghoul": "22/22 HP", "Ghoul B": "22/22 HP"}
    with pytest.raises(IllegalError, match="entered already"):
        table.do("save_kind", name="ghoul", sheet={"hp": 1})
    table.do("save_kind", was="Ghoul", name="Ghast", sheet={"hp": 36, "ac": ""})
    assert notes(table)["Ghoul B"] == "36/36 HP"
    assert row(table, "Attack")["Ghoul"]["detail"] == ""
    table.tap("Remove")
    assert (notes(table)["Ghoul"], foes.kinds(table.game, table.state)) == ("", {})


def test_a_monster_can_be_entered_after_the_card_that_was_played_against_it(begin):
    table = begin("d20", "Ada")
    table.enter(monsters="ogre")
    table.tap("First turn")
    table.enter(player="9s")
    table.do("save_kind", name="Ogre", sheet={"ac": 9})
    press(table, "It was at", "ogre")
    assert shown(table, "headline") == ("Ada hits ogre",)


@pytest.mark.parametrize("on", ["gm", "Ada"])
@pytest.mark.parametrize(
    "order", ["weapon victim card", "victim weapon card", "card victim weapon", "card weapon victim"]
)
@pytest.mark.parametrize("camera", [False, True])
def test_weapon_victim_and_card_come_in_any_order(fight, on, order, camera):
    table, is_late = fight(), order.startswith("card") and not (camera and on == "gm")
    for step in order.split():
        if step == "card":
            table.sees(player="8S") if camera else table.enter(on, player="8s")
        elif step == "victim":
            press(table, "It was at" if is_late else "Attack", "Ghoul B", on)
        else:
            press(table, "It used", "Bow", on) if is_late else table.tap("Bow", on)
    assert shown(table, "title", "headline", "total", "target") == ("Ada · Bow attack", "Ada hits Ghoul B", 12, None)
    assert (len(table.results), shown(table, "target", on="gm")) == (1, (12,))


@pytest.mark.parametrize(
    "card, headline, tone",
    [("kd", "Ghoul hits Ada", "bad"), ("3d", "Ghoul misses Ada", "good"), ("2d", "Critical hit on Ada", "worst")],
)
def test_a_monsters_attack_is_coloured_by_how_it_is_for_the_players(fight, card, headline, tone):
    table = fight()
    press(table, "Who", "Ghoul")
    press(table, "Attack", "Ada")
    table.enter(gm=card)
    assert shown(table, "title", "headline", "tone", "gauge") == ("Ghoul · Claws attack", headline, tone, None)


def test_a_monsters_save_is_bad_news_too(fight):
    table = fight()
    press(table, "Who", "Ghoul B")
    table.enter(text="dc13 save")
    table.enter(gm="kd")
    assert shown(table, "headline", "tone") == ("Ghoul B succeeds", "bad")


def test_damage_follows_each_correction_of_its_attack(fight):
    table = fight({"ac": 12, "hp": 99})
    press(table, "Attack", "Ghoul")
    table.enter(player="9s")
    attack = table.state.latest.id
    table.tap("Roll 2d6+1d4+3")
    plain = table.outcome["total"]
    assert (notes(table)["Ghoul"], shown(table, "headline")) == (
        f"{99 - plain}/99 HP",
        (f"Ghoul takes {plain} damage",),
    )
    table.do("correct", result=attack, player="3s")
    assert (notes(table)["Ghoul"], shown(table, "headline")) == ("99/99 HP", (f"{plain} damage",))
    other = row(table, "Attack")["Ghoul B"]["command"]["victim"]
    table.do("correct", result=attack, player="2s", details={"victim": other})
    assert (len(table.outcome["rolls"]), table.outcome["total"]) == (6, sum(table.outcome["rolls"]) + 3)
    assert [notes(table)[name] for name in ("Ghoul", "Ghoul B")] == ["99/99 HP", f"{99 - table.outcome['total']}/99 HP"]


def test_a_correction_keeps_the_ac_that_the_roll_was_played_against(fight):
    table = fight()
    press(table, "Attack", "Ghoul")
    table.enter(player="9s")
    table.do("save_kind", was="Ghoul", name="Ghoul", sheet={"ac": 20})
    table.do("correct", result=table.state.latest.id, player="8s", details={"text": "+0"})
    assert shown(table, "target", "total", "success", on="gm") == (12, 14, True)


def test_a_weapon_remembers_the_dice_that_were_typed_for_it(fight):
    table = fight()
    table.tap("Bow")
    press(table, "Attack", "Ghoul")
    table.enter(player="ks")
    table.enter(dice="1D6 + 2")
    press(table, "Again", "Bow attack on Ghoul", "Ada")
    table.enter(player="qs")
    assert table.tap("Roll 1d6+2", "Ada") and shown(table, "dice") == ("1d6+2",)


def test_a_monster_that_is_down_is_passed_over_until_it_is_healed(fight):
    table = fight()
    press(table, "Attack", "Ghoul")
    table.enter(player="ks")
    table.enter(dice="22")
    assert (shown(table, "text", "tone"), notes(table, "tv")["Ghoul"]) == (("Ghoul is down.", "best"), "down")
    assert (list(row(table, "Attack", "Bo")), row(table, "Again")) == (["Ghoul B"], {})
    table.do("next_turn")
    table.do("next_turn")
    assert table.view()["title"] == "Ghoul B"
    table.do("hit_points", id=table.view()["order"][2]["id"], value=5)
    assert (notes(table)["Ghoul"], notes(table, "tv")["Ghoul"]) == ("5/22 HP", "")


def test_the_dm_shares_out_a_fireball(fight):
    table = fight({"hp": 99})
    table.tap("Fireball", "Ada")
    for name in ("Ghoul", "Ghoul B", "Ghoul B"):
        press(table, "Comes off", name)
    total = table.outcome["total"]
    assert shown(table, "text") == (f"Ghoul takes {total}. Ghoul B takes {total // 2}.",)
    assert notes(table)["Ghoul B"] == f"{99 - total // 2}/99 HP"


def test_a_characters_wounds_outlast_the_fight(fight):
    table = fight()
    press(table, "Who", "Ghoul")
    press(table, "Attack", "Ada")
    table.enter(gm="kd")
    table.enter(dice="7")
    table.tap("End combat")
    table.enter(dice="3")
    assert [(each["owner"], each["value"]) for each in table.page("tv")["task"]["counters"]] == [("Ada", 23)]
    table.tap("Heal everyone")
    assert table.page("tv")["task"]["counters"] == []


def outside(table):
    entries = [entry | {"at": 0} for entry in log.entries(table.journal, viewer=Viewer())]
    pages = [table.page(on) | {"campaign_id": ""} for on in ("tv", "Ada", "Bo")]
    return json.dumps([entries, pages])


def test_nothing_that_players_get_depends_on_a_monsters_ac_or_hit_points(fight):
    seen = []
    for ac, hp in ((11, 70), (19, 90)):
        table = fight({**GHOUL, "ac": ac, "hp": hp})
        press(table, "Attack", "Ghoul", "Ada")
        seen.append([outside(table)])
        table.enter("Ada", player="ks")
        table.tap("Roll 2d6+1d4+3", "Ada")
        seen[-1].append(outside(table))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("card, victim", [("ks", "Ada"), ("9s", "Bo"), ("as", "Ada"), ("9s", None)])
def test_nothing_that_players_get_depends_on_a_monsters_bonus_or_dice(fight, card, victim):
    seen, for_the_dm = [], []
    for bonus, dice in ((6, "1d4-30"), (17, "2d6-50")):  # Both hit, and neither does any damage.
        table = fight({**GHOUL, "attacks": f"Claws +{bonus} {dice}"})
        table.do("next_turn"), table.do("next_turn")
        press(table, "Attack", victim) if victim else press(table, "Kind", "Claws")
        table.enter(gm=card)
        seen.append([outside(table)])
        for_the_dm += shown(table, "modifier", on="gm")
        table.tap(f"Roll {dice}")
        seen[-1].append(outside(table))
    assert (seen[0] == seen[1], for_the_dm) == (True, [6, 17])


def test_players_get_a_monsters_place_in_the_order_but_not_its_rolled_initiative(begin):
    table = begin("d20", "Ada", initiative="dice")
    table.enter(monsters="Ogre +20")
    ogre, ada = (each["value"] for each in table.page()["task"]["order"])
    assert ([each["value"] for each in table.page("tv")["task"]["order"]], ogre > 20) == (["?", ada], True)


def test_secret_hands_do_not_tell_who_rolled_in_secret(begin):
    seen = []
    for name in ("Ada", "Bo"):
        table = begin("d20", "Ada", "Bo", virtual=True, hands="secret")
        for _ in ("outside combat", "and in it"):
            table.do("roll", seat=(key := table.who(name)), secret=True)
            table.do("play", character=key, cards=next(c for c in table.pile("players", f"hand {key}") if c[0] != "A"))
            seen.append([seat["count"] for seat in table.page("tv")["task"]["seats"]])
            table.do("start_combat", monsters="Ogre")
    assert seen == [[4, 4, 7]] * 4


def test_a_sheet_that_is_entered_later_changes_no_roll_that_is_corrected_for_another_reason(fight):
    table = fight({})
    press(table, "Attack", "Ghoul")
    table.enter(player="9s")
    table.do("save_kind", name="Ghoul", was="Ghoul", sheet={"ac": 3})
    table.do("correct", result=table.results[-1].id, player="8s")
    assert shown(table, "total", "target", "success", on="gm") == (14, None, None)


def test_secret_damage_comes_off_only_for_the_dm(fight):
    table = fight()
    press(table, "Who", "Ghoul")
    table.tap("Secret roll")
    press(table, "Attack", "Ada")
    table.enter(gm="kd")
    table.enter(dice="7")
    assert [notes(table, on)["Ada"] for on in ("gm", "tv", "Ada")] == ["23/30 HP", "30/30 HP", "30/30 HP"]


def test_a_bare_card_says_what_it_would_be_and_a_phone_can_claim_only_that(begin):
    table = begin("d20", "Ada", "Bo")
    table.do("save_character", id=table.who("Bo"), name="Bo", sheet={"modifiers": "Stealth +6"})
    table.enter(player="10s")
    meanings = [(each["label"], each["text"]) for each in shown(table, "meanings")[0]]
    assert meanings == [("DC 10", "Success"), ("DC 15", "Failure"), ("DC 20", "Failure")]
    claim = row(table, "It was by", "Ada")["Me"]["command"]
    press(table, "It was by", "Me", "Bo")
    for who, sent in (("Ada", claim), ("Bo", claim | {"character": table.who("Bo"), "details": {"text": "+9"}})):
        with pytest.raises(IllegalError):
            table.command(sent, table.who(who))
    press(table, "It used", "Stealth", "Bo")
    press(table, "It needed", "DC 15", "Bo")
    assert shown(table, "title", "total", "success") == ("Bo · Stealth check", 16, True)
    table.enter(player="9s")
    assert shown(table, "title", "total", "target") == ("Check", 9, None)
    press(table, "Again", "Bo · Stealth check")
    table.enter(player="8s")
    assert shown(table, "title", "total", "target") == ("Bo · Stealth check", 14, 15)


@pytest.mark.parametrize("on", ["gm", "Bo"])
def test_draconis_takes_its_names_afterwards_and_offers_them_again(begin, on):
    table = begin("draconis", "Ada", "Bo")
    table.do("save_character", id=table.who("Bo"), name="Bo", sheet={"skills": "Lore 2"})
    table.enter(gm="9d", player="ks")
    press(table, "It was by", "Me", "Bo")
    press(table, "It was for", "Mind", on)
    press(table, "It used", "Lore", on)
    assert (shown(table, "title"), table.pile(table.who("Bo"), "discards")) == (("Bo · Mind + Lore",), ["KS"])
    for gm, player in (("2D", "3S"), ("4D", "5S")):
        press(table, "Again", "Bo · " * (on == "gm") + "Mind + Lore", on)
        table.sees(gm, player)
    assert [result["title"] for result in table.page("tv")["results"]] == ["Bo · Mind + Lore"] * 3


def test_solo_offers_a_character_and_their_stat_again(begin):
    table = begin("solo", "Ada", "Bo")
    for name, aim, card in (("Ada", "Prowess", "2s"), ("Bo", "d6", "3s")):
        table.do("aim", character=table.who(name), aim=aim)
        table.enter(player=card)
    press(table, "Again", "Ada · Prowess d8")
    table.enter(player="8s")
    assert shown(table, "title", "headline") == ("Ada · Prowess d8", "Critical success")
