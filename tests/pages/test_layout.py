"""Every page holds the least and the most that the limits allow. `python -m benchmarks.layout` tries every size."""

import json
from contextlib import closing
from itertools import groupby

import pytest

from benchmarks.layout.moments import FILLS, Upcard
from benchmarks.layout.screens import FULL_HD, SCREENS, showing

IN_FULL = {"draconis": "most real", "d20": "most dealt", "limits": "most dealt"}
"""The other games are laid out like these. They take turns at the fills, and only their fullest moments are checked."""
SHARE_CHECKED = {"tv": 1, "phone": 1, "overlay": 4, "log": 2, "gm": 5, "gm-camera": 8, "camera": 1, "decks": 1}
"""One moment in so many."""
SPOILERS = {
    "overlap": ".verdict { margin-top: -4em }",
    "cut off": ".stage .title { width: 4em; white-space: nowrap; overflow: hidden }",
    "too small": ".stage .title { font-size: 20px }",
    "broken word": "header * { max-width: 2em; white-space: normal; word-break: break-all }",
    "larger than the result": ".stage .headline { font-size: 1em }",
    "out of view": ".stage .headline { transform: translateY(100vh) }",
}


@pytest.fixture
def upcard(tmp_path):
    with closing(Upcard(tmp_path)) as upcard:
        yield upcard


@pytest.mark.slow
def test_every_page_holds_every_game(browser, upcard):
    """The moments take turns at a page's sizes."""
    moments = []
    for number, game in enumerate(upcard.games):
        played = list(upcard.moments(game, IN_FULL.get(game, FILLS[number % len(FILLS)])))
        assert any(json.loads(moment.views["tv"])["results"] for moment in played), f"{game} came to no result"
        moments += played if game in IN_FULL else sorted(played, key=lambda moment: len(moment.views["tv"]))[-2:]
    shapes = " ".join(moment.name for moment in moments)
    assert all(word in shapes for word in ("invitation", "recap", "at length", "of 10", "group", "of many", "offered"))
    faults = {}
    for name, share in SHARE_CHECKED.items():
        screen = SCREENS[name]
        with showing(browser, upcard, name) as shown:
            for turn, size in enumerate(screen.sizes):
                for moment in shown.worth_seeing(moments)[::share][turn :: len(screen.sizes)]:
                    faults[name, size, moment.name] = shown.faults(moment, size)
    found = [f"{where}: {each[:3]}" for where, each in faults.items() if each]
    assert not found, "\n".join(found)


def test_the_check_finds_each_kind_of_fault(browser, upcard):
    result = next(moment for moment in upcard.moments("plain-count", "least") if "draw" in moment.name)
    with showing(browser, upcard, "tv") as tv:
        assert tv.faults(result, FULL_HD) == []
        for kind, rule in SPOILERS.items():
            style = tv.page.add_style_tag(content=rule)
            assert kind in {fault.partition(":")[0] for fault in tv.faults(result, FULL_HD)}
            style.evaluate("style => style.remove()")


@pytest.mark.slow
def test_the_tv_turns_the_pages_of_a_long_prompt_and_begins_again(browser, upcard):
    told = next(moment for moment in upcard.moments("limits", "most dealt") if "at length" in moment.name)
    with showing(browser, upcard, "tv", clock=True) as tv:
        assert tv.faults(told, FULL_HD) == []
        story, tops = tv.page.locator(".story"), []
        page, whole = story.evaluate("story => [story.clientHeight, story.scrollHeight]")
        for _ in range(40):  # Real time passes too, so it looks more than once at each page.
            tops.append(story.evaluate("story => story.scrollTop"))
            tv.page.clock.run_for(5_000)
    tops = [top for top, _ in groupby(tops)]
    turned = tops[: tops.index(max(tops)) + 2]
    assert turned[0] == turned[-1] == 0 and max(turned) >= whole - page - 2 > 0
    assert all(later - earlier <= page for earlier, later in zip(turned, turned[1:], strict=False))
