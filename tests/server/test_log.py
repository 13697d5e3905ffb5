import csv
import io

import pytest

from rules.errors import IllegalError
from rules.games import GAMES
from server.sharing import exports
from server.views import log, recap
from server.views.play_view import correction_form


@pytest.fixture
def story(begin):
    table = begin("solo", "=Ash")
    table.do("note", text='# Night, "late"\n<b>1. rain</b>')
    table.do("aim", aim="d4", question="@door *locked*?")
    table.do("cards", player="9c")
    table.do("aim", aim="Prowess")
    table.do("cards", player="kh")
    return table.journal


def test_csv_keeps_text_as_text_and_numbers_as_numbers(story):
    note, oracle, test = csv.DictReader(io.StringIO(exports.as_csv(story).decode("utf-8-sig")))
    assert note["text"] == '# Night, "late"\n<b>1. rain</b>'
    assert (oracle["character"], oracle["text"], oracle["result"]) == ("'=Ash", "'@door *locked*?", "Yes, but")
    assert (test["cards"], test["margin"]) == ("KH", "-5")


def test_markdown_tells_the_story_with_no_markup_of_the_users(story):
    text = exports.as_markdown(story).decode()
    assert '\\# Night, "late"  \n\\<b\\>1. rain\\</b\\>' in text
    assert "“@door \\*locked\\*?” — 9C — **Yes, but**" in text


def test_the_recap_has_each_characters_successes_margins_and_deck(begin):
    table = begin("draconis", "Mira", "Tom")
    for name, gm, player in (("Mira", "5d", "6s 2s"), ("Tom", "kd", "3s"), ("Mira", "9d", "4s")):
        table.do("task", character=table.who(name))
        table.do("cards", gm=gm, player=player)
    mira, tom = recap.characters(table.game, list(log.entries(table.journal)))
    assert mira == {
        "name": "Mira",
        "successes": 1,
        "failures": 1,
        "results": 2,
        "expected": 1.5,
        "luck": -0.5,
        "margins": [3, -5],
        "deck": [50, 49],
        "lines": [],
    }
    assert tom["deck"] == [51]


def test_an_opposed_task_counts_in_the_luck_of_both(begin):
    table = begin("draconis", "Mira", "Tom")
    table.tap("Mira")
    table.enter(opponent=table.who("Tom"))
    table.enter(gm="kd qd jd", player="2s")
    recaps = recap.characters(table.game, list(log.entries(table.journal)))
    assert [(each["name"], each["successes"], each["margins"], each["expected"]) for each in recaps] == [
        ("Mira", 0, [-28], 0.0),
        ("Tom", 1, [28], 1.0),
    ]


def texts(entries):
    return [entry.get("text") or entry["headline"] for entry in entries]


def test_a_note_of_any_age_can_be_edited_removed_and_brought_back(begin):
    table = begin("solo")
    table.journal.database.execute("PRAGMA synchronous = OFF")
    table.do("note", text="First")
    first = table.state.notes[0].id
    for number in range(120):
        table.do("note", text=str(number))
    table.do("edit_note", id=first, text="Mended")
    table.do("remove_note", id=table.state.notes[-1].id)
    story = texts(log.entries(table.journal))
    assert (story[0], story[-1], texts(table.page()["log"])[-1]) == ("Mended", "118", "118")
    table.do("undo")
    table.do("undo")
    assert texts(log.entries(table.journal))[::120] == ["First", "119"]


def test_only_a_written_note_can_be_edited(begin):
    table = begin("solo")
    table.do("reshuffle", deck="deck")
    assert texts(log.entries(table.journal)) == ["Reshuffled: Deck."]
    for key in (table.state.notes[0].id, "nothing"):
        with pytest.raises(IllegalError, match="no such note"):
            table.do("remove_note", id=key)


def test_a_note_written_while_a_joker_waits_comes_after_it(begin):
    table = begin("solo")
    table.enter(player="joker")
    table.do("note", text="A knock.")
    for expected in ("Unexpected event", "Unexpected event: good"):
        assert texts(log.entries(table.journal)) == texts(table.page()["log"]) == [expected, "A knock."]
        table.enter(player="4h")


def test_the_recap_counts_oracle_answers_apart_from_tests(story):
    (ash,) = recap.characters(GAMES["solo"], list(log.entries(story)))
    assert (ash["results"], ash["successes"], ash["lines"]) == (1, 0, ["The oracle: 1 yes"])


@pytest.mark.parametrize("game", GAMES)
def test_editing_a_removed_characters_entry_keeps_their_name(begin, game):
    table = begin(game, "Mira")
    table.do("cards", player="5s", **({"gm": "2d"} if game == "draconis" else {}))
    table.do("remove_character", id=table.who("Mira"))
    table.do("save_character", name="Tom")
    (action,) = correction_form(table, table.state.latest)["actions"]
    fields = {field["name"]: field["value"] for field in action["fields"] if "." not in field["name"]}
    table.command(action["command"] | fields | {"player": "6s"})
    assert (table.latest()["name"], table.latest()["sides"][0]["cards"]) == ("Mira", ["6S"])


def test_a_card_that_is_chosen_from_a_hand_is_no_measure_of_luck(begin):
    table = begin("d20", "Mira")
    table.do("roll", seat=table.who("Mira"), text="dc 10")
    table.do("cards", player="as")
    [mira] = recap.characters(table.game, list(log.entries(table.journal)))
    assert (mira["successes"], mira["luck"]) == (1, None)
