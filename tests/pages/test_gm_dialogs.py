"""The GM's dialogs hold the most that the limits allow."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.layout.limits import CROWD
from benchmarks.layout.moments import Upcard
from benchmarks.layout.screens import LAPTOP, PHONES, showing

CROWDED_ON_A_LAPTOP = ("Phones", "the party", "Characters")
"""The others are at their tightest on the smallest phone."""


def tap(page, words):
    """Also while its menu is shut. Finding a button by its role is slow among hundreds."""
    page.locator("button", has_text=re.compile(f"^{words}")).first.dispatch_event("click")


def new_campaign(page, typed):
    tap(page, "Campaigns")
    tap(page, "New campaign")
    page.keyboard.insert_text(typed)


def name_the_party(page):
    new_campaign(page, "limits")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(", ".join(CROWD))
    page.locator("dialog summary").first.dispatch_event("click")


OPENERS = {
    **{
        name: lambda page, name=name: tap(page, name)
        for name in ("Characters", "Camera", "Settings", "Campaigns", "Games", "Keys", "Phones")
    },
    "a deck": lambda page: page.locator(".deck-button").first.dispatch_event("click"),
    "a correction": lambda page: tap(page, "Edit"),
    "a search": lambda page: page.locator(".rows .more:visible").last.dispatch_event("click"),
    "the games": lambda page: new_campaign(page, ""),
    "the party": name_the_party,
}


@pytest.mark.slow
def test_no_dialog_has_text_that_overlaps_is_cut_off_or_is_too_small(browser, tmp_path):
    faults = {}
    with closing(Upcard(tmp_path)) as upcard, showing(browser, upcard, "gm") as shown:
        *_, moment = upcard.moments("limits", "most real")
        shown.faults(moment, LAPTOP)
        for name, open_it in OPENERS.items():
            open_it(shown.page)
            shown.page.locator("dialog[open]").wait_for()
            size, needed = (LAPTOP, "dialog .primary") if name in CROWDED_ON_A_LAPTOP else (PHONES[0], "dialog h2")
            shown.screen = replace(shown.screen, needed=needed)
            faults[name] = shown.faults(moment, size)
            shown.page.keyboard.press("Escape")
    assert {where: found for where, found in faults.items() if found} == {}
