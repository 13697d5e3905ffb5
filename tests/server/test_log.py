import csv
import io

import pytest

from server import log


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
    note, oracle, test = csv.DictReader(io.StringIO(log.as_csv(story).decode("utf-8-sig")))
    assert note["text"] == '# Night, "late"\n<b>1. rain</b>'
    assert (oracle["character"], oracle["text"], oracle["result"]) == ("'=Ash", "'@door *locked*?", "Yes, but")
    assert (test["cards"], test["margin"]) == ("KH", "-5")


def test_markdown_tells_the_story_with_no_markup_of_the_users(story):
    text = log.as_markdown(story).decode()
    assert '\\# Night, "late"  \n\\<b\\>1. rain\\</b\\>' in text
    assert "“@door \\*locked\\*?” — 9C — **Yes, but**" in text


def test_the_recap_has_each_characters_successes_margins_and_deck(begin):
    table = begin("draconis", "Mira", "Tom")
    for name, gm, player in (("Mira", "5d", "6s 2s"), ("Tom", "kd", "3s"), ("Mira", "9d", "4s")):
        table.do("task", character=table.who(name))
        table.do("cards", gm=gm, player=player)
    mira, tom = log.recap(table.game, list(log.entries(table.journal)))
    assert mira == {
        "name": "Mira",
        "successes": 1,
        "failures": 1,
        "results": 2,
        "margins": [3, -5],
        "deck": [50, 49],
        "lines": [],
    }
    assert tom["deck"] == [51]
