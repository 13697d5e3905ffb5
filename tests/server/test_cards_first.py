"""With nothing entered first, a card that is laid is on the TV at once, and sweeping it away does not lose it."""

from random import Random

from rules.commands import Begin
from rules.packs import label
from server.laws.evenings import opened
from server.laws.table import TV
from server.storage.library import Library


def test_in_each_place_of_each_shipped_game(tmp_path):
    for game in Library(tmp_path).games.values():
        start = opened(tmp_path, game, Begin(("Ada",)), Random(0), "cards first")
        for number, place in enumerate(place for place in start.places if not place.keeps):
            table, card = start.fork(), game.cards[-3 if number % 2 else 4]
            table.place(place.side, card, face_up=True, zone=place.id)
            table.look()
            view = table.view(TV)
            stage = view["results"][-1] if view["stage"] == "result" else view["task"]
            # One that the move does not take is named in a warning.
            assert label(card) in str([stage["sides"], view["task"]["order"], view["task"]["warnings"]]), (
                game.name,
                place.label,
            )
            table.sweep()
            view = table.view()
            kept = [view["log"], [group["cards"] for group in view["actions"] if group["place"] == "question"]]
            assert label(card) in str(kept), (game.name, place.label)
