import pytest

from rules.decks import full_deck
from rules.draconis.scoring import chance
from rules.errors import IllegalError, MalformedError
from rules.text import percent
from rules.views import Viewer
from tests.helpers import GM_VIEWER, cards


@pytest.fixture
def virtual(begin):
    table = begin("draconis", "Mira", virtual=True)
    table.do("save_character", id=table.who("Mira"), name="Mira", sheet={"Guts": 3, "skills": "Climbing 2"})
    return table


def odds(table, viewer=GM_VIEWER):
    """What the GM's buttons say at each difficulty."""
    (group,) = (group for group in table.view(viewer)["actions"] if group["label"] == "Difficulty")
    return {action["label"]: action["detail"] for action in group["actions"]}


def commit(table, difficulty=2, **task):
    table.do("task", attribute="guts", **task)
    table.do("difficulty", difficulty=difficulty)
    table.do("commit", character=table.who("Mira"))
    return table.pile(table.who("Mira"), "hand")


def test_attribute_and_skill_are_drawn_and_the_unplayed_go_under_in_order(virtual):
    mira = virtual.who("Mira")
    virtual.stack(mira, "ks 7h 4d 2c 3c")
    virtual.stack("gm", "9d 8c")
    assert commit(virtual, skill="climbing") == cards("ks 7h 4d 2c 3c")
    virtual.do("play", character=mira, cards="ks 7h", under="3c 4d")
    assert (virtual.outcome["degree"], virtual.state.open) == ("narrow success", None)
    assert virtual.pile(mira, "stock")[-3:] == cards("3c 4d 2c")
    assert (virtual.pile(mira, "discards"), virtual.pile("gm", "discards")) == (cards("ks 7h"), cards("9d 8c"))


def test_without_a_skill_the_attribute_alone_is_drawn_and_nothing_may_be_played(virtual):
    assert len(commit(virtual)) == 3
    virtual.do("play")
    assert virtual.outcome["player_total"] == 0


def test_only_drawn_cards_can_be_played(virtual):
    virtual.stack(virtual.who("Mira"), "ks 7h 4d 2c")
    commit(virtual)
    for chosen in ("2c", "ks ks"):
        with pytest.raises(IllegalError):
            virtual.do("play", cards=chosen)


def test_ratings_run_from_one_to_four(virtual):
    with pytest.raises(MalformedError, match="from 1 to 4"):
        virtual.do("save_character", name="Tom", sheet={"Force": 5})


def test_withdrawing_puts_the_gms_cards_under_unseen_and_is_too_late_after_committing(virtual):
    virtual.stack("gm", "9d 8c")
    virtual.do("difficulty", difficulty=2)
    virtual.do("withdraw")
    assert (virtual.pile("gm", "stock")[-2:], virtual.results) == (cards("9d 8c"), [])
    commit(virtual)
    with pytest.raises(IllegalError, match="too late"):
        virtual.do("withdraw")


def test_exhaustion_is_judged_after_unplayed_cards_go_back_and_lasts_until_rest(virtual):
    mira = virtual.who("Mira")
    virtual.move(mira, virtual.pile(mira, "stock")[2:], "discards")
    first, second = commit(virtual)
    virtual.do("play", cards=first)
    assert not virtual.state.decks[mira].exhausted
    assert commit(virtual) == [second]
    virtual.do("play", cards=second)
    final = virtual.pile(mira, "final")
    assert len(final) == 1
    for _ in range(2):
        commit(virtual)
        assert virtual.outcome["player"] == final == virtual.pile(mira, "final")
    virtual.do("rest", character=mira)
    assert (virtual.state.decks[mira].count, virtual.state.decks[mira].exhausted) == (52, False)


def test_a_short_gm_deck_is_dealt_out_then_reshuffled(virtual):
    last, *rest = virtual.pile("gm", "stock")
    virtual.move("gm", rest, "discards")
    virtual.do("task", attribute="Guts")
    before = odds(virtual)["3"]
    virtual.do("difficulty", difficulty=3)
    assert (virtual.pile("gm", "played")[0], virtual.state.decks["gm"].count) == (last, 49)
    assert odds(virtual)["3"] == before


def test_odds_and_views_give_away_no_face_down_card_or_hand(virtual):
    commit(virtual)
    view = virtual.view(Viewer())
    assert odds(virtual)["2"] == percent(float(chance(full_deck(0), 3, full_deck(0), 2)))
    assert (view["actions"], view["sides"][1]["cards"], view["difficulty"]) == ([], [], 2)


def test_the_house_rule_moves_both_thresholds(begin):
    table = begin("draconis", clear_margin=1, wild_margin=5)
    for player, degree in (("5s", "narrow success"), ("6s", "success"), ("10s", "wild success"), ("4s", "failure")):
        table.do("cards", gm="5d", player=player)
        assert table.outcome["degree"] == degree
    with pytest.raises(IllegalError):
        table.do("configure", settings={"clear_margin": 5})


def test_real_exhaustion_is_proposed_and_the_card_then_shown_is_pinned(begin):
    table = begin("draconis", "Mira")
    mira = table.who("Mira")
    table.do("set_count", deck=mira, count=2)
    table.do("cards", gm="2d", player="ks 7h")
    assert not table.state.decks[mira].exhausted
    table.tap("Exhausted")
    table.do("cards", gm="3d", player="7h")
    assert (table.pile(mira, "final"), table.state.latest.repeats) == (["7H"], ())
    table.sees(gm="4D")
    assert (table.outcome["player"], table.state.latest.repeats) == (["7H"], ())


def test_a_real_gm_deck_that_is_short_is_proposed_for_a_reshuffle(begin):
    table = begin("draconis")
    table.do("set_count", deck="gm", count=1)
    table.sees(gm="back.1 back.2")
    table.tap("Reshuffled")
    assert table.state.decks["gm"].count == 52


def test_odds_become_an_estimate_once_cards_are_kept_back(begin):
    table = begin("draconis", "Mira")
    for player, estimate in (("ks 7h", False), ("2h", True)):
        table.do("task", attribute="Guts")
        table.do("cards", gm=player, player=player)
        table.do("task", attribute="Guts")
        assert odds(table)["2"].startswith("≈") is estimate


@pytest.mark.parametrize("answer, left", [("reshuffled", 51), ("anyway", 49)])
def test_a_discarded_card_that_shows_again_never_blocks_play(begin, answer, left):
    table = begin("draconis", "Mira")
    table.do("cards", gm="2d", player="ks 7h")
    table.do("cards", gm="3d", player="ks")
    assert [repeat.cards for repeat in table.state.latest.repeats] == [("KS",)]
    table.do("answer_repeat", result=table.state.latest.id, answer=answer)
    assert table.state.decks[table.who("Mira")].count == left


def test_jokers_are_pointed_out_and_never_counted(begin):
    table = begin("draconis")
    table.sees(gm="back.1 back.2")
    table.sees(gm="5D JOKER", player="6S JOKER")
    assert (table.outcome["gm"], table.outcome["player"]) == (["5D"], ["6S"])
    assert "joker" in table.view()["warnings"][0]


def test_real_and_virtual_decks_share_a_table(begin):
    table = begin("draconis", "Mira", "Tom")
    table.do("new_deck", deck=table.who("Mira"), virtual=True)
    table.sees(gm="back.1")
    table.do("task", character=table.who("Mira"), attribute="Mind")
    table.do("commit", character=table.who("Mira"))
    played = table.pile(table.who("Mira"), "hand")
    table.do("play", cards=" ".join(played))
    table.sees(gm="5D")
    table.sees()
    assert table.outcome["player"] == played == table.pile(table.who("Mira"), "discards")
    table.do("new_deck", deck="gm", virtual=True)
    table.do("difficulty", difficulty=3)
    table.sees(player="KS", owner=table.who("Tom"))
    assert (table.state.open.name, len(table.outcome["gm"])) == ("Tom", 3)
