"""What published games need of a game file, each played through the server's API by the buttons that it offers.

The laws' driver plays each file too: `benchmarks.laws` the shipped ones and its own, and test_laws.py the recipes.
"""

from pathlib import Path

import pytest

from rules.custom.checking import review
from rules.events import Moved, Shuffled
from tests.in_process import InProcess
from tests.manual import recipe
from tests.over_http import OverHttp, Refused

HEAD = 'format = 2\ntitle = "Test"\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InProcess(tmp_path_factory.mktemp("served")) as server:
        yield server


@pytest.fixture
def begin(server):
    server.app.extensions["upcard"].limiter.storage.reset()  # These tests join more often than any table would.
    return lambda game, *characters, virtual=False: OverHttp(server, game, characters, virtual)


def need(name):
    return (Path(__file__).parents[2] / "benchmarks" / "laws" / "games" / f"{name}.toml").read_text(encoding="utf-8")


def order(table):
    return [(turn["name"], *(turn["cards"] or ())) for turn in table.page("tv")["task"]["order"]]


def counters(table):
    return {f"{each['owner']} {each['name']}".strip(): each["value"] for each in table.page("tv")["task"]["counters"]}


def labels(table, on="gm"):
    return [action["label"] for action in table.offered(on) if action["enabled"]]


def give(table, name, **sheet):
    table.do("save_character", id=table.who(name), name=name, sheet=sheet)


def stack(table, deck, text):
    cards = tuple(table.game.typed(text))
    table._force(Moved(deck, cards, "stock"), Shuffled(deck, (), cards))


def hand(table, deck, name):
    return table.pile(deck, f"hand {'gm' if name == 'gm' else table.who(name)}")


def set_hand(table, deck, name, text):
    table.move(deck, hand(table, deck, name), "stock")
    table.move(deck, table.game.typed(text), f"hand {'gm' if name == 'gm' else table.who(name)}")


def test_villains_have_edges_and_a_hesitant_character_keeps_a_joker(begin):
    table = begin("turn-order", "Ada")
    give(table, "Ada", **{"Extra cards": -1})
    table.do("save_kind", name="Count", sheet={"Extra cards": 1})
    table.tap("+ Count")
    table.sees(player="JOKER 4S 2H KD")
    assert order(table) == [("Ada", "JOKER"), ("Count", "KD")]


def test_a_low_card_that_is_not_kept_takes_nobody_elses(begin):
    table = begin("turn-order", "Ada", "Bo")
    give(table, "Ada", **{"Extra cards": 1, "Redraw up to": 5})
    table.sees(player="3H 9S 7D")
    assert order(table) == [("Ada", "9S"), ("Bo", "7D")]


@pytest.mark.parametrize(
    "cards, tokens", [("JOKER 2S 3S 4S", (4, 4, 3)), ("2S 3S JOKER 4S", (3, 3, 3)), ("2S 3S 4S JOKER", (3, 3, 4))]
)
def test_a_heros_joker_gives_every_hero_a_token_and_an_extras_none(begin, cards, tokens):
    table = begin("turn-order", "Ada", "Bo")
    table.enter(add="Wolves, Villain")
    table.sees(player=cards)
    assert tuple(counters(table)[name] for name in ("Ada Tokens", "Bo Tokens", "GM tokens")) == tokens


@pytest.mark.parametrize("virtual", [False, True])
def test_a_bought_redraw_keeps_the_better_card(begin, virtual):
    table = begin("turn-order", "Ada", "Bo", virtual=virtual)
    table.stack("deck", "5h 9c 3d qs 4c") if virtual else table.enter(player="5h 9c")
    table.tap("Deal") if virtual else None
    for card, kept in (("3d", "5H"), ("qs", "QS"), ("4c", "QS")):
        table.tap("Redraw", "Ada")
        table.enter(player=card) if not virtual else None
        assert ("Ada", kept) in order(table)
    assert (counters(table)["Ada Tokens"], "Redraw" in labels(table, "Ada"), table.view()["title"]) == (
        0,
        False,
        "Round 1",
    )


def test_a_card_is_logged_at_once_and_any_phone_gives_its_name_and_numbers(begin):
    table = begin("flip-and-cheat", "Ada", "Bo")
    give(table, "Ada", Lore=3)
    table.sees(player="9H")
    assert (table.latest()["total"], table.latest()["success"]) == (9, None)
    assert ("Hard", "Failure") in [(each["label"], each["text"]) for each in table.latest()["meanings"]]
    table.sees()
    table.tap("Lore", "Ada")
    table.tap("Hard", "Bo")
    assert [(each["name"], each["line"], each["success"]) for each in table.page("tv")["results"]] == [
        ("Ada", "9 + 4 = 13 against 12", True)
    ]
    table.tap("Ada · Test · Lore v12")
    table.sees(player="2C")
    assert table.latest()["line"] == "2 + 4 = 6 against 12"


def test_no_verdict_is_given_by_a_sheet_that_may_be_anothers(begin):
    table = begin(HEAD + 'sheet.Grit = 2\n[[moves]]\nadd = "Grit"\nagainst = 10', "Ada", "Bo")
    table.enter(player="8s")
    assert table.latest()["success"] is True
    give(table, "Bo", Grit=0)
    table.enter(player="8h")
    assert (table.latest()["success"], table.latest()["advice"]) == (None, "Whose card is it?")
    assert [each["detail"] for each in table.offered() if each["label"] in ("Ada", "Bo")] == ["Success", "Failure"]
    table.tap("Bo")
    assert [(each.name, each.outcome["success"]) for each in table.results] == [("", True), ("Bo", False)]


def test_a_cheat_comes_from_a_personal_deck_with_a_hand_limit(begin):
    table = begin("flip-and-cheat", "Ada", virtual=True)
    twist = f"pile twist:{table.who('Ada')}"
    for _ in range(3):
        table.tap("Take a twist card", "Ada")
    table.stack("deck", "2c")
    table.tap("Draw", "Ada")
    assert (len(hand(table, twist, "Ada")), "Cheat" in labels(table, "Ada")) == (6, False)
    table.tap("Discard {picked}", "Ada", cards=hand(table, twist, "Ada")[0])
    table.tap("Cheat", "Ada", card=(card := hand(table, twist, "Ada")[0]))
    assert (table.outcome["cards"], table.pile("deck", "discards"), table.pile(twist, "discards")[1]) == (
        [card],
        ["2C"],
        card,
    )


@pytest.mark.parametrize(
    "edge, cards, kept, may_cheat",
    [("+1", "kh bj", "BLACK JOKER", False), ("−1", "2h rj", "RED JOKER", False), ("+1", "2h 9c", "9C", True)],
)
def test_jokers_are_kept_on_any_flip_and_a_negative_one_is_not_cheated(begin, edge, cards, kept, may_cheat):
    table = begin("flip-and-cheat", "Ada")
    table.tap(edge)
    table.enter(player=cards)
    assert (table.outcome["cards"], "Cheat" in labels(table)) == ([kept], may_cheat)


def test_a_hit_leads_to_damage_with_the_order_still_shown_and_no_number_of_the_foes(begin):
    table = begin("flip-and-cheat", "Ada")
    table.do("save_kind", name="Brute", sheet={"Defence": 11, "Health": 17})
    table.tap("+ Brute")
    table.tap("Initiative")
    table.enter(player="9h 4c")
    for label in ("Attack", "Brute", "Fighting"):
        table.do("set_up", values={"foe": "Brute"}) if label == "Brute" else table.tap(label)
    table.enter(player="10s")
    assert (table.latest()["title"], table.view()["next"]) == ("Ada → Brute · Attack · Fighting", "Ada draws 2 cards")
    table.enter(player="qs 7d")
    assert (table.latest()["advice"], order(table)) == ("Brute: Wounds 17 → 15", [("Ada", "9H"), ("Brute", "4C")])
    told = [
        (each["target"], each["margin"], each["changes"], each["advice"]) for each in table.page("Ada")["results"][2:]
    ]
    assert told == [(None, None, {}, "Next: Damage"), (None, None, {}, "Brute: Wounds −2")]
    assert b"against 11" not in table.server.request("/api/export.md").content
    table.do("correct", result=table.results[-1].id, player="qs kd")
    assert table.state.counters["Wounds:Brute"] == 14


def test_a_card_in_another_place_is_no_cheat(begin):
    table = begin("flip-and-cheat", "Ada")
    table.sees(places={"move Test |=10": "2H", "move Damage": "QS"})
    assert [(each.inputs["move"], each.outcome["cards"]) for each in table.results] == [
        ("Test", ["2H"]),
        ("Damage", ["QS"]),
    ]


def test_56_skills_each_bring_their_attribute_and_suits_go_by_other_names(begin):
    table = begin(need("many-skills"), "Ada")
    table.tap("Skill 53", "Ada")
    table.enter(player="7 of rams")
    assert (table.outcome["total"], table.outcome["text"]) == (12, "Rams sing for Ada.")


def test_an_ability_has_its_suit_and_the_gm_a_hand_and_sorcery_a_deck(begin):
    table = begin("suited-hand", "Ada", virtual=True)
    set_hand(table, "deck", "Ada", "kc 9h 2s 3s")
    set_hand(table, "deck", "gm", "5c 6c 7d 8d")
    table.tap("Contest")
    table.tap("Fencing", "Ada")
    table.tap("Play {picked}", "Ada", cards="kc 9h")
    assert (table.results, table.view()["prompt"], "5C" in str(table.page("Ada"))) == ([], "The GM plays", False)
    table.tap("Play {picked}", cards="5c 7d")
    assert (table.latest()["line"], len(hand(table, "deck", "gm"))) == ("14 + 4 = 18 against 6", 4)
    for label in ("Gather power", "Hearts", "Draw", "Stop"):
        table.tap(label, "Ada")
    assert [deck["count"] for deck in table.page("tv")["decks"]] == [54 - 12, 53]


@pytest.mark.parametrize("virtual", [False, True])
def test_players_take_turns_choose_and_see_projects_count_down(begin, virtual):
    table = begin("seasons", "Ada", "Bo", virtual=virtual)
    table.tap("Begin", called="The bridge", value=2)
    for card in ("2h", "kd"):
        table.stack("deck", card) if virtual else table.enter(player=card)
        table.tap("Draw") if virtual else None
    assert ([each.name for each in table.results], table.state.decks["deck"].count) == (["Ada", "Bo"], 48)
    assert "The bridge: it is finished." in table.latest()["text"] and "The bridge" not in counters(table)
    table.tap(choice := "One low house is left shut. Who still has its key?", "Ada")
    assert (table.page("tv")["results"][0]["text"], choice in labels(table)) == (choice, False)


def test_kings_stay_on_the_table_and_a_move_is_only_a_die(begin):
    table = begin("daily-prompts")
    table.do("set_up", values={"draw": 2})
    assert "Call the shore" not in labels(table)
    table.enter(player="ks ah")
    assert [(each["name"], each["hand"]) for each in table.page("tv")["task"]["seats"]] == [("Kings", ["KS"])]
    for _ in range(12):
        table.tap("Call the shore")
    rolls = [each.outcome["total"] for each in table.results[2:]]
    assert (len(set(rolls)) > 1, set(rolls) <= set(range(1, 7)), counters(table)["Days"]) == (
        True,
        True,
        10 - rolls.count(6),
    )


def test_a_row_rolls_a_die_and_asks_what_lies_in_a_pile(begin):
    table = begin(need("tower"))
    table.enter(player="ks 2h")
    assert (table.results[0].outcome["text"], table.state.ending) == (f"{30 - counters(table)['Tower']} fall.", "")
    table.enter(player="kh")
    assert table.state.ending == "No."


@pytest.mark.parametrize("virtual", [False, True])
def test_several_players_face_one_hand_of_the_gms_and_pay_for_extra_cards(begin, virtual):
    table = begin("most-reds", "Ada", "Bo", virtual=virtual)
    table.do("counter", name="Applause", character=table.who("Ada"), by=2)
    for label in ("Group", "3", "+1"):
        table.tap(label)
    if virtual:
        table.stack("deck", "2h 3h ac 4d 5c 6c 7s 8s")
        table.tap("Draw", "Ada")
        table.tap("Draw", "Bo")
    else:
        table.sees(
            gm="4D 5C 6C", places={f"player:{table.who('Ada')}": "2H 3H AC", f"player:{table.who('Bo')}": "7S 8S"}
        )
        table.sees()
    told = [(each["name"], each["line"], each["text"]) for each in table.page("tv")["results"]]
    assert told == [("Ada", "2 against 1", ""), ("Bo", "0 against 1", "Ada narrates.")]
    assert counters(table) == {"Budget": 13, "Pool": 2, "Ada Applause": 1, "Bo Applause": 0}
    assert (table.page("tv")["task"]["board"]["headline"], table.state.decks["deck"].count) == ("1 of 2 passed", 52)


def test_the_hand_is_health_and_a_card_of_the_suit_flips_another(begin):
    table = begin("hand-is-health", "Ada", "Bo", virtual=True)
    set_hand(table, "deck", "Ada", "4 of swords, 3 of orbs, 5 of helms, 1 of moons, 2 of moons")
    stack(table, "deck", "2 of swords, 7 of crowns, 3 of moons")
    table.tap("Strength", "Ada")
    table.tap("Play {picked}", "Ada", cards="4 of swords")
    assert (table.outcome["total"], len(table.game.rules.suits)) == (4 + 2 + 7 + 5, 9)
    for damage, cards, left in ((7, "3 of orbs, 5 of helms", 3), (9, "1 of moons, 2 of moons, 3 of moons", 0)):
        table.do("set_up", move="Take damage", character=table.who("Ada"), values={"against": damage})
        table.tap("Play {picked}", "Ada", cards=cards)
        assert (len(hand(table, "deck", "Ada")), counters(table)["Ada Health"]) == (left, left)
    assert (table.latest()["text"], table.state.ending, "Ada" in labels(table)) == ("Ada is out.", "", False)
    table.tap("Heal", "Ada")
    assert len(hand(table, "deck", "Ada")) == 1


def test_the_enemy_shows_first_and_a_wound_is_a_choice(begin):
    table = begin(recipe("The enemy"), "Ada", virtual=True)
    set_hand(table, "deck", "Ada", "9s 2h 3h 4h")
    for enemy, card, label in (("5s", "9s", "A critical hit"), ("kd", "2h", "Wounded")):
        assert "Play {picked}" not in labels(table, "Ada")
        table.stack("deck", enemy)
        table.tap("Draw for the GM", "Ada")
        assert table.page("Ada")["task"]["sides"][1]["cards"] == [enemy.upper()]
        table.tap("Play {picked}", "Ada", cards=card)
        assert table.latest()["headline"] == label
    table.tap("In mind", "Ada")
    assert counters(table) == {"Body": 4, "Mind": 3}


def test_tarot_is_split_played_face_down_and_reshuffled_by_the_fool(begin):
    table = begin("tarot-tests", "Ada", "Bo", virtual=True)
    set_hand(table, "deck", "Ada", "fool, 2 of cups")
    set_hand(table, "deck", "Bo", "9 of wands")
    set_hand(table, "pile majors", "gm", "empress")
    table.enter(add="Ogre")
    table.tap("Initiative")
    table.tap("Play {picked}", "Bo", cards="9 of wands")
    table.tap("Play {picked} for Ogre", cards="empress")
    assert (table.results, [word for word in ("Wands", "Empress") if f"{word}'" in str(table.page("tv"))]) == ([], [])
    table.tap("Play {picked}", "Ada", cards="fool")
    assert [name for name, _ in order(table)] == ["Ada", "Ogre", "Bo"]
    table.tap("Next round")
    assert [table.pile(deck, "discards") for deck in ("deck", "pile majors")] == [[], []]
    assert (len(hand(table, "deck", "Bo")), len(hand(table, "pile majors", "gm"))) == (4, 6)


def test_real_majors_go_to_the_gms_combatants(begin):
    table = begin("tarot-tests", "Ada")
    table.enter(add="Ogre")
    table.tap("Initiative")
    table.enter(player="the tower, 3 of cups reversed")
    assert order(table) == [("Ada", "tarot:Three of Cups"), ("Ogre", "tarot:The Tower")]


def test_a_spread_from_two_piles_has_texts_for_positions_and_reversals(begin):
    table = begin("tarot-spread")
    for card in ("3 of cups", "9 of swords reversed", "king of wands", "star reversed", "tower"):
        table.enter(player=card)
    texts = [each["text"] for each in table.page("tv")["results"]]
    assert texts[1] == "Something is nearly over,\nand it rests on a lie.\nThis is what will protect you."
    assert texts[3] == "Hope is hard to come by.\nThis is who will stand with you."
    assert [side["label"] for side in table.latest()["sides"]] == list(table.game.rules.moves)
    assert ([deck["count"] for deck in table.page("tv")["decks"]], table.view()["headline"]) == ([56, 22], "The past")


def test_a_bust_draw_pays_nothing_and_a_character_is_out_without_an_ending(begin):
    table = begin(need("bust"), "Ada", "Bo")
    table.enter("Ada", player="kh 8d")
    assert (table.latest()["headline"], table.state.ending) == ("Bust", "")
    assert counters(table) == {"Loot": 0, "Ada Nerve": 0, "Bo Nerve": 1}
    with pytest.raises(Refused, match="Ada is out"):
        table.do("set_up", move="Draw", character=table.who("Ada"))


def test_a_foes_hit_is_bad_for_the_players_and_shows_none_of_its_numbers(begin):
    table = begin(recipe("Fight a foe"), "Ada")
    table.enter(add="2 ghouls")
    table.do("set_up", character="Ghoul B", values={"foe": "Ada"})
    table.enter(player="kd")
    shown = table.page("tv")["results"][0]
    assert (shown["headline"], shown["tone"], shown["total"], shown["line"]) == ("Ghoul B hits Ada", "bad", None, "")
    assert counters(table) == {"Ada Health": 6 - table.results[0].inputs["given"]["d6"]}


def test_a_named_card_shows_its_text(begin):
    table = begin("named-cards")
    table.enter(player="winter")
    assert (table.latest()["headline"], table.latest()["text"]) == ("The Winter", "You grow ten years older.")
    assert table.pile("deck", "out") == ["omens:The Winter"]


def test_a_wager_is_capped_by_a_counter_and_a_hand_plays_up_to_so_many(begin):
    text = f"""{HEAD}piles.hand.size = 4
counters.Sparks = {{ start = 5, whose = "each" }}
[[moves]]
from = "hand"
draw = "up to 2"
asks = {{ Burn = "Sparks" }}
add = "Burn"
also = [{{ change = {{ Sparks = "-Burn" }} }}]"""
    table = begin(text, "Ada", virtual=True)
    set_hand(table, "deck", "Ada", "2h 3h 4h 5h")
    table.do("set_up", values={"burn": 9})
    with pytest.raises(Refused, match="takes 2"):
        table.tap("Play {picked}", "Ada", cards="2h 3h 4h")
    table.tap("Play {picked}", "Ada", cards="3h")
    assert (table.outcome["total"], counters(table)) == (8, {"Ada Sparks": 0})


def test_a_move_whose_need_is_no_longer_met_gives_way_and_one_with_no_cards_can_follow(begin):
    text = f"""{HEAD}counters.Act = 1
[[moves]]
name = "Dawn"
needs = {{ Act = 1 }}
outcomes = [{{ card = "K", counts_as = "success" }}, {{ counts_as = "failure" }}]
also = [{{ success = true, then = "Noon comes" }}]
[[moves]]
name = "Noon"
needs = {{ Act = 2 }}
[[moves]]
name = "Noon comes"
draw = 0
also = [{{ set = {{ Act = 2 }} }}]"""
    table = begin(text)
    table.enter(player="2h kh")
    assert [group["label"] for group in table.page()["actions"] if group["place"] == "result"] == ["Next"]
    table.tap("Noon comes")
    table.enter(player="3h")
    assert [each.inputs["move"] for each in table.results] == ["Dawn", "Dawn", "Noon comes", "Noon"]


def test_the_gm_draws_on_after_the_player_has_stopped(begin):
    table = begin(recipe("Twenty-one"), "Ada")
    table.enter(player="kh 8d")
    table.tap("Stop")
    for card in ("9s", "5c"):
        table.enter(gm=card)
        assert table.results == []
    table.enter(gm="5h")
    assert table.latest()["line"] == "18 against 19"


def test_a_place_gives_the_target_and_one_tap_the_character_and_the_stat(begin):
    table = begin("flip-and-cheat", "Ada", "Bo")
    give(table, "Bo", Lore=3)
    table.sees(places={"move Test |=12": "9H"})
    table.tap("Lore", row="Bo")
    assert (table.latest()["name"], table.latest()["line"]) == ("Bo", "9 + 4 = 13 against 12")
    table.sees(places={"move Test |=12": "9H", "move Test |=6": "2C"})
    table.tap("Wits", "Ada")
    table.tap("Daunting")
    told = [(each["name"], each["line"]) for each in table.page("tv")["results"]]
    assert told == [("Bo", "9 + 4 = 13 against 12"), ("Ada", "2 + 1 = 3 against 6")]
    assert table.view()["headline"] == "Test against 14"


@pytest.mark.parametrize("virtual", [False, True])
def test_a_twist_deck_has_the_suits_on_its_owners_sheet(begin, virtual):
    table = begin("flip-and-cheat", "Ada", "Bo", virtual=virtual)
    give(table, "Ada", Defining="spades", Descendant="hearts")
    for name, own in (("Ada", "AS 5S 9S KS 2H 6H 10H"), ("Bo", "AH 5H 9H KH 2S 6S 10S")):
        twist = f"pile twist:{table.who(name)}"
        assert {*table.pile(twist, "stock"), *hand(table, twist, name)} == set(f"{own} 4D 8D QD 3C 7C JC".split())
    assert [deck["size"] for deck in table.page("tv")["decks"]] == [54, 13, 13]


@pytest.mark.parametrize("virtual", [False, True])
def test_the_cards_in_a_hand_are_counted_and_an_empty_one_ends_the_game(begin, virtual):
    table = begin(need("last-card"), "Ada", virtual=virtual)
    set_hand(table, "deck", "Ada", "2h 3h 4h") if virtual else None

    def play(cards):
        table.tap("Play {picked}", "Ada", cards=cards) if virtual else table.enter("Ada", player=cards)
        return table.latest()["line"], counters(table)["Ada Cards in hand"], table.state.ending

    assert play("2h 3h") == ("5 + 3 = 8", 1, "")
    table.stack("deck", "9s") if virtual else None
    table.tap("Catch your breath", "Ada")
    assert play("4h 9s") == ("13 + 2 = 15", 0, "Ada has nothing left.")


@pytest.mark.parametrize("virtual", [False, True])
def test_a_card_is_played_from_a_row_on_the_table(begin, virtual):
    table = begin(need("market"), "Ada", "Bo", virtual=virtual)
    table.stack("deck", "2h 9s kd") if virtual else None
    table.tap("Draw") if virtual else table.enter(player="2h 9s kd")
    table.tap("Buy")
    table.tap("Play {picked}", "Bo", cards="9s") if virtual else table.enter("Bo", player="9s")
    assert [seat["hand"] for seat in table.page("tv")["task"]["seats"]] == [["2H", "KD"]]
    assert (table.latest()["text"], table.page()["repeat"]) == ("Bo pays 5, and 2 are left.", None)


def test_a_card_off_the_suit_counts_half(begin):
    table = begin(need("halves"), "Ada")
    table.enter(player="9h 7s kc")
    assert (table.latest()["total"], table.latest()["text"]) == (9 + 3 + 5, "Half of it is 9, rounded up.")


def test_a_counter_stops_and_ends_at_its_owners_stats(begin):
    table = begin(need("limits"), "Ada", "Bo")
    give(table, "Ada", Will=5)
    table.tap("+ Imp")
    table.do("set_up", character=table.who("Bo"), values={"foe": "Imp"})
    table.enter(player="3h")
    assert (table.latest()["text"], counters(table)["Ada Mana"], counters(table)["Bo Mana"]) == ("Imp is out.", 3, 2)
    assert [each["most"] for each in table.page("tv")["task"]["counters"]] == [5, 4, 2, 4]


@pytest.mark.parametrize("virtual", [False, True])
def test_a_rounds_winner_takes_the_trick_and_a_correction_gives_it_to_another(begin, virtual):
    table = begin(need("tricks"), "Ada", "Bo", virtual=virtual)
    table.stack("deck", "5h 9c") if virtual else table.enter(player="5h 9c")
    table.tap("Deal") if virtual else None
    assert (table.latest()["headline"], counters(table)) == ("Bo takes the trick", {"Ada Tricks": 0, "Bo Tricks": 1})
    if not virtual:
        table.do("correct", result=table.results[0].id, player="kh")
        assert (table.latest()["headline"], counters(table)["Bo Tricks"]) == ("Ada takes the trick", 0)


def test_players_cannot_work_out_a_foes_number_from_a_total(begin):
    table = begin("flip-and-cheat", "Ada")
    table.tap("+ Thug")
    table.tap("Initiative")
    table.enter(player="9h 4c")
    assert [(each["total"], each["line"]) for each in table.page("tv")["results"]] == [(10, "9 + 1 = 10"), (None, "")]
    table = begin(need("limits"), "Ada")
    table.tap("+ Imp")
    table.tap("Hex")
    table.do("set_up", values={"foe": "Imp"})
    table.enter(player="9h")
    assert [table.page(on)["results"][0]["total"] for on in ("gm", "tv", "Ada")] == [7, None, None]


def test_whom_a_showing_result_puts_out_is_offered_no_further_move(begin):
    table = begin(need("limits"), "Ada", "Bo")
    table.do("set_up", character=table.who("Bo"), values={"foe": "Ada"})
    table.sees(player="9H")
    assert (table.latest()["open"], table.latest()["text"], "Try" in labels(table, "Ada")) == (
        True,
        "Ada is out.",
        False,
    )


@pytest.mark.parametrize("name", ["survivors", "modifiers", "low-goes-first"])
def test_the_examples_of_three_more_well_known_mechanics_hold(name):
    found = review(need(name))
    assert (found.mistakes, found.failures, found.examples > 0) == ((), (), True)
