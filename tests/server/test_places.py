"""Cards in places, from the camera's spots to the log."""

from dataclasses import replace

import pytest

from rules.errors import IllegalError
from rules.games import GAMES
from rules.places import Place
from rules.table import Table, TableCard
from server.play.matching import Spot


def aims(playing):
    return [(result.inputs["aim"], *result.outcome["cards"]) for result in playing.results]


def lying(playing):
    return [(face.place, face.card) for face in playing.spread.table().lying]


@pytest.fixture
def solo(begin):
    return begin("solo", "Wren")


@pytest.fixture
def with_a_pile(solo, monkeypatch):
    kind, places = type(GAMES["solo"]), [*solo.game.places(solo.state), Place("kings", "Kings", keeps=True)]
    monkeypatch.setattr(kind, "places", lambda self, state: places)
    return solo


def test_laying_a_card_in_a_place_is_the_whole_command_and_a_card_elsewhere_is_a_new_task(solo):
    solo.tap("d12")
    solo.sees(places={"Prowess": "8H"})
    assert solo.latest()["headline"] == "Critical success"
    solo.sees(places={"Prowess": "8H", "d6": "7C"})
    assert aims(solo) == [("Prowess", "8H"), ("d6", "7C")] and solo.latest()["headline"] == "Yes, but"


def test_a_result_follows_its_card_to_another_place_until_it_is_closed(solo):
    solo.sees(places={"player": "7H"})
    for place, aim in (("Prowess", "Prowess"), ("d4", "d4"), ("player", "d4")):
        solo.sees(places={place: "7H"})
        assert aims(solo) == [(aim, "7H")]
    solo.do("confirm")
    solo.sees(places={"d8": "7H"})
    assert aims(solo) == [("d4", "7H")]


def test_a_roll_follows_its_card_to_another_characters_place_and_not_across_the_table(begin):
    d20 = begin("d20", "Ada", "Bo")
    for place, name in ((f"player:{d20.who('Ada')}", "Ada"), (f"player:{d20.who('Bo')}", "Bo"), ("gm", "Bo")):
        d20.sees(places={place: "7H"})
        assert [result.name for result in d20.results] == [name]


@pytest.mark.parametrize(
    "give",
    [
        lambda solo: solo.do("cards", sides={"d6": "7c"}),
        lambda solo: solo.do("cards", player="7c", place="d6"),
        lambda solo: solo.command({"type": "cards", "player": "7c", "place": "d6"}, solo.who("Wren")),
        lambda solo: solo.lay([Spot("photo", "", "7C", place="d6")], None, None),
        lambda solo: (solo.sees(places={"d6": "7C?"}), solo.do("cards", player="7c", mode="auto")),
        lambda solo: (solo.sees(places={"d4": "7C"}), solo.do("cards", sides={"d6": "7c"}, mode="auto")),
    ],
)
def test_a_place_gives_the_same_result_however_it_is_named(solo, give):
    give(solo)
    assert aims(solo) == [("d6", "7C")] and solo.latest()["headline"] == "Yes, but"


def test_a_phone_can_lay_cards_in_no_place_of_anothers(begin):
    d20 = begin("d20", "Ada", "Bo")
    for place in ("gm", f"player:{d20.who('Bo')}", "nowhere"):
        with pytest.raises(IllegalError, match="No cards can be laid"):
            d20.command({"type": "cards", "player": "7c", "place": place}, d20.who("Ada"))


def test_a_card_that_is_swept_away_in_doubt_keeps_its_place(solo):
    solo.sees(places={"d6": "7C?"})
    solo.sees()
    solo.do("finish_task", id=solo.state.unfinished[0].id, player="8c")
    assert aims(solo) == [("d6", "8C")]


def test_a_joker_that_is_pushed_out_of_a_place_loses_its_aim(solo):
    solo.sees(places={"d6": "JOKER"})
    solo.sees(places={f"player:{solo.who('Wren')}": "JOKER"})
    assert aims(solo) == [(None, "JOKER")]


def test_a_joker_that_waits_keeps_its_place_through_a_restart(solo):
    solo.sees(places={"d6": "JOKER"})
    solo.restart()
    solo.sees(run="later", places={"d6": "JOKER", "d8": "4H"})
    assert aims(solo) == [("d6", "JOKER", "4H")]


def test_cards_that_merely_lie_are_told_to_the_game_and_are_no_part_of_a_task(with_a_pile):
    solo = with_a_pile
    solo.sees(places={"kings": "KS back"})
    solo.sees(places={"kings": "KS back", "d6": "KH"})
    assert (lying(solo), aims(solo), bool(solo.state.open)) == ([("kings", "KS")], [("d6", "KH")], True)
    solo.sees(places={"kings": "KS KH"})
    assert (len(lying(solo)), aims(solo), solo.state.open) == (2, [("d6", "KH")], None)
    solo.sees(places={"kings": "KS", "d4": "KH"})
    solo.sees()
    assert (lying(solo), aims(solo), solo.state.unfinished) == ([], [("d6", "KH"), ("d4", "KH")], ())


def test_cards_that_merely_lie_can_be_typed_corrected_and_undone(with_a_pile):
    solo = with_a_pile
    solo.do("cards", sides={"kings": "ks"}, mode="auto")
    solo.sees(places={"kings": "KS QD?"})
    assert lying(solo) == [("kings", "KS"), ("kings", None)]
    solo.do("fix", id=next(card["id"] for card in solo.page()["cards"] if card["status"] == "doubt"), card="kd")
    solo.restart()
    solo.sees(run="later", places={"kings": "KS QD?"})
    solo.do("cards", sides={"kings": "kc"}, mode="auto")
    assert [card for _, card in lying(solo)] == ["KS", "KD", "KC"]
    solo.do("cards", sides={"kings": "ks"}, mode="replace")
    assert lying(solo) == [("kings", "KS")]
    for expected in (["KS", "KD", "KC"], ["KS", "KD"], ["KS", None]):
        solo.do("undo")
        assert [card for _, card in lying(solo)] == expected
    assert solo.results == []


def test_a_table_is_cut_to_its_first_task():
    flip, cheat, bare, other = (TableCard(str(n), "player", "2S", place=p) for n, p in enumerate(["a", "a", "", "b"]))
    for faces, kept in (
        ((flip, cheat, bare), (flip, cheat, bare)),
        ((bare, other, flip), (bare, other)),
        ((replace(bare, counted=True), other), (replace(bare, counted=True),)),
    ):
        assert Table(faces).first_task(lambda face: face.place) == (Table(kept), kept != faces)


def test_a_result_that_undo_reopens_keeps_its_place_wherever_its_card_was_pushed_afterwards(solo):
    solo.sees(places={"d6": "7H"})
    solo.do("confirm")
    solo.sees(places={"d8": "7H"})
    solo.do("undo")
    solo.sees(places={"d8": "7H"})
    assert aims(solo) == [("d6", "7H")]
