import pytest

from rules.errors import IllegalError


def draw(table, top, aim="Prowess"):
    table.stack("deck", top)
    table.do("draw", aim=aim)
    return table.outcome


def test_each_stat_is_its_own_die(begin):
    table = begin("solo", virtual=True)
    table.do("save_character", name="Ash", sheet={"Prowess": 12, "Willpower": 4})
    assert draw(table, "qs")["result"] == "critical success"
    assert draw(table, "5s", "willpower")["result"] == "failure"
    assert table.pile("deck", "discards") == ["QS", "5S"]


def test_the_optional_rules_can_be_switched_off(begin):
    table = begin("solo", virtual=True, criticals=False, and_but=False, second_card=False)
    assert draw(table, "8s")["result"] == "success"
    assert draw(table, "kc", "d10")["answer"] == "yes"
    assert draw(table, "joker")["cards"] == ["JOKER"]


def test_jokers_go_back_and_the_deck_is_shuffled_without_the_discards(begin):
    table = begin("solo", virtual=True)
    draw(table, "2c")
    before = [card for card in table.pile("deck", "stock") if card not in ("JOKER", "9H")]
    outcome = draw(table, "joker joker 9h")
    assert (outcome["result"], outcome["omen"], outcome["cards"]) == ("unexpected", "good", ["JOKER", "JOKER", "9H"])
    stock = table.pile("deck", "stock")
    assert (table.pile("deck", "discards"), stock.count("JOKER")) == (["2C", "9H"], 2)
    assert [card for card in stock if card != "JOKER"] != before


@pytest.mark.parametrize(
    "second, aim, omen", [("3s", "Prowess", "good"), ("kh", "Prowess", "bad"), ("ks", "d6", "good")]
)
def test_the_house_rule_for_the_second_card(begin, second, aim, omen):
    assert draw(begin("solo", virtual=True, omen="success"), f"joker {second}", aim)["omen"] == omen


def test_the_discards_return_only_when_only_jokers_remain(begin):
    table = begin("solo", virtual=True)
    for drawn in range(1, 53):
        table.do("draw")
        assert len(table.pile("deck", "discards")) == drawn % 52


def test_a_real_deck_that_ran_out_is_proposed_for_a_reshuffle(begin):
    table = begin("solo")
    table.do("set_count", deck="deck", count=3)
    table.do("cards", player="5h")
    table.tap("Reshuffled")
    assert table.state.decks["deck"].count == 54


def test_every_new_card_is_a_draw_even_on_top_of_the_last(begin):
    table = begin("solo")
    for showing in ("5H", "5H 6H", "5H 7H", "5H 6H"):
        table.sees(player=showing)
    assert [result.outcome["card"] for result in table.results] == ["5H", "6H", "7H"]


def test_with_no_stat_chosen_one_tap_picks_and_the_next_tap_is_for_the_next_card(begin):
    table = begin("solo")
    table.sees(player="7H")
    assert len(table.latest()["meanings"]) == 9
    table.do("aim", aim="Resilience")
    table.do("aim", aim="d4", question="Is it locked?")
    table.sees(player="8S")
    first, second = table.results
    assert (first.outcome["result"], second.outcome["answer"], second.inputs["question"]) == (
        "failure",
        "yes, and",
        "Is it locked?",
    )


def test_a_joker_stays_pending_when_cleared_until_its_second_card_or_a_skip(begin):
    table = begin("solo")
    table.sees(player="JOKER")
    table.sees()
    assert "Shuffle the joker back" in table.latest()["advice"]
    table.sees(player="4S")
    table.sees()
    table.do("cards", player="joker")
    table.do("confirm")
    assert [(result.outcome["cards"], result.outcome.get("omen")) for result in table.state.results] == [
        (["JOKER", "4S"], "bad"),
        (["JOKER"], None),
    ]
    assert table.state.decks["deck"].count == 53


@pytest.mark.parametrize("under_the_camera", [True, False])
def test_a_player_picks_the_stat_afterwards_but_only_once_and_for_their_own_draw(begin, under_the_camera):
    table = begin("solo")
    for name in ("Ash", "Bo"):
        table.do("save_character", name=name)
    ash, bo = table.who("Ash"), table.who("Bo")
    table.sees(player="7D", owner=ash) if under_the_camera else table.command({"type": "cards", "player": "7d"}, ash)
    with pytest.raises(IllegalError, match="someone else's"):
        table.command({"type": "pick", "aim": "prowess"}, bo)
    table.command({"type": "pick", "aim": "resilience"}, ash)
    assert [(result.name, result.outcome["result"]) for result in table.results] == [("Ash", "failure")]
    with pytest.raises(IllegalError, match="No draw is waiting"):
        table.command({"type": "pick", "aim": "prowess"}, ash)


def test_with_two_characters_and_none_chosen_it_asks_whose_test_it_is(begin):
    table = begin("solo", "Ash")
    table.do("save_character", name="Bo", sheet={"Prowess": 12})
    table.tap("Prowess")
    table.enter(player="10h")
    assert (table.latest()["headline"], table.latest()["advice"]) == ("", "Whose test is it?")
    table.tap("Bo")
    assert (table.latest()["title"], table.latest()["headline"]) == ("Bo · Prowess d12", "Success")


def test_a_joker_with_no_aim_can_be_given_one_and_goes_on_waiting(begin):
    table = begin("solo", "Ash")
    table.enter(player="joker")
    table.tap("Oracle d6")
    table.enter(player="4h")
    assert [result["headline"] for result in table.page()["results"]] == ["Wild answer: good"]
