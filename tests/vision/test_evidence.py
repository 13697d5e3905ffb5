"""The tracker alone, on observations that are written out."""

from dataclasses import replace
from itertools import count, groupby
from random import Random

import numpy as np
import pytest

from vision.geometry import RotatedRect
from vision.reading import Crop, Odds, SeenCard
from vision.tracking.observation import Find, Glance, Observation, View
from vision.tracking.tracker import Tracker


def face(name, chance=0.999, x=100, rival="other"):
    patch = RotatedRect(x, 270, 90, 126, 1.57)
    indices = RotatedRect(x - 35, 225, 12, 24, 1.57), RotatedRect(x + 35, 315, 12, 24, -1.57)
    crops, odds = (Crop(True, np.zeros(0)),), Odds({name: chance, rival: 1 - chance})
    return SeenCard(patch, name, chance, chance >= 0.9, indices=indices, crops=crops, odds=odds)


class Feeding:
    def __init__(self, pause=0.1):
        self.tracker, self.time, self.pause, self.reports = Tracker(), 0.0, pause, []

    def show(self, *cards, views=lambda place: View.SAME, times=1, read=True, **how):
        for _ in range(times):
            self.time += self.pause
            seen = {place.key: views(place) for place in self.tracker.places}
            glances = {key: Glance(view, read and view is View.CHANGED) for key, view in seen.items()}
            table = self.tracker.update(Observation(self.time, tuple(Find(card, **how) for card in cards), glances))
            if table is not None:
                self.reports.append({key: f"{card.card}{'' if card.sure else '?'}" for key, card in table.items()})
        return sorted(self.reports[-1].values())


def test_one_clear_reading_of_a_card_at_rest_is_enough_and_one_in_a_hand_is_not():
    assert (Feeding().show(face("KC")), Feeding().show(face("KC"), steady=False)) == (["KC"], [])


@pytest.mark.parametrize(("others", "shown"), [((0.93, 0.88, 0.9, 0.9), "KC"), ((0.5, 0.7, 0.5, 0.6), "KC?")])
def test_one_sure_reading_among_poor_ones_is_not_trusted(others, shown):
    table = Feeding()
    assert [table.show(face("KC", chance)) for chance in (0.92, *others)][-1] == [shown]


def test_a_second_name_for_one_place_must_outweigh_the_first():
    table = Feeding()
    table.show(face("5D", 0.88), times=3)
    assert "AD" not in table.show(face("AD", 0.995), news=0)
    assert table.show(face("AD", 0.995), news=0, times=8) == ["AD"]


def test_a_weak_reading_keeps_a_card_and_starts_none_where_nothing_has_changed():
    table = Feeding()
    table.show(face("KC"))
    assert table.show(face("KC", 0.6), face("2D", 0.6, x=400), views=lambda _: View.CHANGED, news=0, times=20) == ["KC"]


@pytest.mark.parametrize(("view", "seconds"), [(View.BARE, 0.2), (View.CHANGED, 0.4), (View.COVERED, 60)])
def test_how_long_a_card_stays_depends_on_what_shows_in_its_place(view, seconds):
    table = Feeding()
    table.show(face("KC"))
    assert table.show(views=lambda _: view, times=round(seconds * 5)) == ["KC"]
    assert table.show(views=lambda _: view, times=round(seconds * 5) + 2) == []


def test_at_one_picture_a_second_a_doubtful_card_is_asked_about_after_two_and_goes_after_four():
    table = Feeding(pause=1)
    assert table.show(face("KC", 0.6), times=2) == ["KC?"]
    assert table.show(views=lambda _: View.CHANGED, times=4) == []


def test_after_a_stall_a_card_under_a_hand_is_left_out_until_it_shows_again():
    table = Feeding()
    table.show(face("KC"))
    table.time += 5
    assert table.show(face("2D", x=500), views=lambda place: View.COVERED, times=20) == ["2D"]
    table.show()
    assert table.reports[-1] == {1: "KC", 2: "2D"}


def test_a_card_that_is_carried_off_after_long_under_a_hand_keeps_its_id():
    table = Feeding()
    table.show(face("KC"))
    table.show(views=lambda _: View.COVERED, times=100)
    assert table.show(views=lambda _: View.BARE, times=5) == []
    table.show(face("KC", x=500), times=10)
    assert table.reports[-1] == {1: "KC"}


def test_a_card_that_was_read_narrow_in_a_hand_is_the_one_that_lands_a_little_further_on():
    table, held = Feeding(), face("2S")
    table.show(replace(held, patch=replace(held.patch, width=65)))
    table.show(face("2S", x=330), views=lambda _: View.COVERED, times=3)
    assert table.reports[-1] == {1: "2S"}


def test_a_picture_card_that_is_turned_round_keeps_its_id():
    table, patch = Feeding(), RotatedRect(100, 270, 90, 160, 1.57)
    table.show(SeenCard(patch, "tarot:The Tower", 0.999))
    table.show(SeenCard(patch.turned(3.14), "~tarot:The Tower", 0.999))
    assert table.reports == [{1: "tarot:The Tower"}, {1: "~tarot:The Tower"}]


@pytest.mark.parametrize("seed", range(40))
def test_no_report_holds_cards_of_two_tables(seed):
    """At each cut, at least one old place shows bare. The others may be under a hand or some other thing."""
    rng, table, columns = Random(seed), Feeding(), count(100, 150)
    for number in range(6):
        cards = [face(f"{number} {n}", rng.choice([0.999, 0.95]), next(columns)) for n in range(rng.randint(1, 4))]
        old = [place.key for place in table.tracker.places if place.id and not place.unreported]
        views = {key: rng.choice([View.BARE, View.CHANGED, View.COVERED]) for key in old[1:]}
        shown = table.show(*cards, views=lambda place, views=views: views.get(place.key, View.BARE), times=20)
        assert shown == [card.card for card in cards]
    assert all(len({name[0] for name in report.values()}) <= 1 for report in table.reports)


def test_a_card_laid_squarely_on_one_much_like_it_is_no_misreading():
    table = Feeding()
    table.show(face("2H"))
    assert "2D" in table.show(face("2D"), news=0, times=3)


def test_one_clear_corner_with_a_new_name_is_looked_at_again():
    table = Feeding()
    table.show(face("4H"))
    corner = replace(card := face("2H", x=125), sure=False, indices=card.indices[:1])
    table.show(corner, news=0, steady=False)
    assert table.tracker.is_busy


@pytest.mark.parametrize(("chance", "asked"), [(0.999, False), (0.4, True)])
def test_a_landing_is_the_old_card_nudged_only_if_it_is_read_surely(chance, asked):
    table = Feeding()
    table.show(face("4D", x=60), face("AS"))
    shown = table.show(face("AS", chance, x=110), views=lambda _: View.BURIED, landed=True, news=0.17, times=6)
    assert ("AS?" in shown) == asked


def test_a_joker_that_lands_just_where_the_other_lies_is_asked_about():
    table = Feeding()
    table.show(face("JOKER"))
    table.show(times=20)
    assert "JOKER?" in table.show(face("JOKER", x=103), landed=True, news=0.17)


def test_a_joker_that_lands_near_a_buried_one_is_new_however_little_of_that_was_read():
    table, joker = Feeding(), face("JOKER")
    table.show(replace(joker, indices=joker.indices[:1]))
    table.show(face("5D", x=110), views=lambda _: View.BURIED, landed=True, times=3)
    table.show(face("JOKER", x=122), landed=True, news=0.26)
    assert table.reports[-1][3] == "JOKER"


def test_a_buried_card_is_not_forgotten_while_the_pile_lies_on_it():
    table = Feeding()
    table.show(face("2H"))
    table.show(face("5C", x=115), views=lambda _: View.BURIED, landed=True, times=3)
    table.show()
    table.show(views=lambda place: View.BARE if place.name == "2H" else View.SAME, times=30)
    table.show(face("2H", x=135), times=10)
    assert table.reports[-1][1] == "2H"


def test_weak_readings_add_up_to_a_card_only_while_its_place_has_changed():
    table = Feeding()
    table.show(face("JS", 0.2), touched=True)
    assert table.show(face("JS", 0.2), news=0.02, times=30) == []


def test_an_outline_that_strays_where_nothing_has_changed_moves_no_card():
    table, card = Feeding(), face("2C")
    table.show(card)
    table.show(replace(card, patch=card.patch.shifted(0, 55)), news=0)
    assert [place.patch for place in table.tracker.places] == [card.patch]


def test_a_card_that_slides_on_while_its_report_waits_is_reported_only_where_it_stops():
    table = Feeding()
    table.show()
    table.show(face("KC"), face("2D", 0.6, x=400))
    assert "KC" not in table.show(face("2D", x=400), views=lambda _: View.CHANGED, read=False)
    table.show(face("KC", x=160), views=lambda place: View.CHANGED if place.patch.x == 100 else View.SAME, times=4)
    assert [place.patch.x for place in table.tracker.places] == [400, 160]
    assert list(table.reports[-1].values()) == ["2D", "KC"]


def test_a_doubtful_card_that_something_always_touches_is_asked_about_in_the_end():
    assert Feeding().show(face("KC", 0.7), touched=True, times=40) == ["KC?"]


def test_cards_that_seem_to_leave_a_pile_that_stays_are_the_same_when_they_show_again():
    table = Feeding()
    for name, x in (("KC", 100), ("2D", 160), ("6D", 130)):
        table.show(face(name, x=x), times=2, landed=True)
    before = table.reports[-1]
    assert table.show(views=lambda place: View.SAME if place.name == "KC" else View.BARE, times=10) == ["KC"]
    table.show(face("6D", x=130), times=4)
    assert table.reports[-1] == {key: name for key, name in before.items() if name != "2D"}


def test_a_card_that_seemed_gone_and_shows_a_corner_again_still_lies_under_the_later_ones():
    table = Feeding()
    for name, x in (("KC", 100), ("2D", 160), ("6D", 130)):
        table.show(face(name, x=x), times=2, landed=True)
    table.show(views=lambda place: View.BARE if place.name == "2D" else View.SAME, times=10)
    table.show(replace(card := face("2D", x=160), indices=card.indices[1:]), times=4)
    assert [(place.id, place.name) for place in table.tracker.places] == [(1, "KC"), (2, "2D"), (3, "6D")]


def test_a_card_that_seemed_bare_just_as_another_covered_it_is_the_same_when_its_corner_shows():
    table = Feeding(pause=0.03)
    table.show(five := face("5S"), times=2)
    table.show(face("7H", x=110), views=lambda _: View.BARE, landed=True)
    assert table.show(times=200) == ["7H"]
    table.show(replace(five, indices=five.indices[:1]), face("7H", x=125), times=10)
    assert table.reports[-1] == {1: "5S", 2: "7H"}


@pytest.mark.parametrize(("chance", "shown"), [(0.93, "3D?"), (0.99, "3D")])
def test_on_a_pile_a_name_takes_a_clearer_reading(chance, shown):
    table = Feeding()
    table.show(face("3S"))
    assert shown in table.show(face("3D", chance, x=125), times=8, landed=True)


def test_on_a_pile_one_clear_reading_does_not_make_up_for_poor_ones():
    table = Feeding()
    table.show(face("9S"))
    assert [table.show(face("9D", chance, x=125), landed=True) for chance in (0.8, 0.85, 0.97)][-1] == ["9D?", "9S"]


def test_an_outline_that_is_guessed_from_one_corner_does_not_change_the_cards_size():
    table, queen = Feeding(), replace(face("QS"), indices=face("QS").indices[:1])
    table.show(queen, times=2)
    table.show(replace(queen, sure=False, patch=queen.patch.scaled(0.3).shifted(-25, -30), crops=()), touched=True)
    assert table.tracker.card_width == queen.patch.width


@pytest.mark.parametrize(("rest", "tables"), [(View.BARE, [["2S", "7S?"], []]), (View.SAME, [["2S", "7S?"], ["2S"]])])
def test_a_doubtful_card_that_is_taken_first_goes_with_the_sweep_or_else_a_little_later(rest, tables):
    table = Feeding()
    table.show(face("2S"), face("7S", 0.6, x=400), times=20)
    del table.reports[:-1]
    assert table.show(views=lambda place: View.BARE if place.name == "7S" else View.SAME, times=12) == tables[0]
    table.show(views=lambda place: View.BARE if place.name == "7S" else rest, times=15)
    assert [cards for cards, _ in groupby(sorted(report.values()) for report in table.reports)] == tables


def test_a_question_about_a_piles_top_card_stays_when_that_is_nudged_out_of_recognition():
    table = Feeding()
    table.show(face("QD"))
    assert table.show(face("KS", 0.3, x=125), times=8, landed=True) == ["KS?", "QD"]
    assert table.show(views=lambda place: View.CHANGED if place.name == "KS" else View.SAME, times=20) == ["KS?", "QD"]
    assert table.show(views=lambda place: View.BARE, times=20) == []


def test_a_joker_that_shows_anew_where_one_lay_is_asked_about_though_it_was_not_seen_to_land():
    table = Feeding()
    table.show(face("JOKER"), times=20)
    assert "JOKER?" in table.show(face("JOKER", x=120), views=lambda _: View.CHANGED, news=0.6, times=10)


def test_a_joker_that_lands_on_a_pile_is_not_one_that_was_lost_beneath_it():
    table = Feeding()
    table.show(face("JOKER"))
    table.show(face("KC", x=130), times=2, landed=True)
    table.show(views=lambda place: View.BARE if place.name == "JOKER" else View.SAME, times=40)
    table.show(face("JOKER", x=170), times=2, landed=True)
    assert table.reports[-1] == {2: "KC", 3: "JOKER"}


def test_a_top_card_that_seemed_gone_for_a_while_is_the_same_card_if_its_pile_has_stayed():
    table = Feeding()
    table.show(face("4C"))
    table.show(face("QC", x=110), times=2, landed=True)
    assert table.show(views=lambda place: View.BARE if place.name == "QC" else View.SAME, times=40) == ["4C"]
    table.show(face("QC", x=110), times=5, news=0)
    assert table.reports[-1] == {1: "4C", 2: "QC"}


def test_a_card_that_seemed_swept_with_others_and_shows_again_just_where_it_lay_is_the_same():
    table = Feeding()
    table.show(face("4C"), face("QC", x=300))
    assert table.show(views=lambda _: View.BARE, times=10) == []
    table.show(face("QC", x=302), times=2)
    assert table.reports[-1] == {2: "QC"}


def test_a_card_that_lands_on_a_pile_is_not_a_wrong_guess_that_lies_buried():
    table = Feeding()
    table.show(face("QH", 0.4), times=20)
    table.show(face("8H", x=110), times=2, landed=True)
    table.show(face("QH", x=102), times=5, landed=True)
    assert table.reports[-1] == {1: "QH?", 2: "8H", 3: "QH?"}


def test_an_unread_card_that_shows_anew_where_another_lay_gets_a_question_of_its_own():
    table, unread = Feeding(), replace(face("KC", 0.2), card=None, odds=Odds({}))
    table.show(unread, times=20)
    table.show(unread, times=10, news=0.5)
    assert len(table.reports[-1]) == 2


def test_a_card_that_a_hand_moves_from_look_to_look_is_not_at_rest_though_its_pixels_seem_so():
    table = Feeding(pause=0.03)
    table.show(face("2H"), steady=False, touched=True)
    assert [table.show(face("2H", x=x), touched=True) for x in (124, 148, 172, 172)] == [[], [], [], ["2H"]]


def test_a_joker_that_the_hand_has_just_left_is_the_same_joker():
    table = Feeding()
    table.show(face("4C"))
    table.show(face("JOKER", x=110), times=3, touched=True)
    assert table.show(face("JOKER", x=120), times=3, landed=True, news=0) == ["4C", "JOKER"]
