"""The GM's dialogs hold the most that the limits allow, on a laptop and on a phone."""

from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.layout.limits import CROWD
from benchmarks.layout.moments import Upcard
from benchmarks.layout.screens import LAPTOP, PHONES, showing
from tests.pages.actions import menu, tap

BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("dialog[open]"), NodeFilter.SHOW_TEXT);
  const [range, broken] = [document.createRange(), []];
  while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\b[a-z]{2,14}\\b/gi)) {
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1 && !texts.currentNode.data.includes("://")) broken.push(`broken: ${word}`);
  }
  return broken;
}"""


def new_campaign(page, typed):
    menu(page, "Campaigns")
    tap(page, "New campaign")
    page.keyboard.insert_text(typed)


def name_the_party(page):
    new_campaign(page, "limits")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(", ".join(CROWD))
    page.locator("dialog summary").first.click()


OPENERS = {
    **{
        name: lambda page, name=name: menu(page, name)
        for name in ("Characters", "Camera", "Settings", "Campaigns", "Games", "Keys")
    },
    "Phones": lambda page: tap(page, "Phones"),
    "a deck": lambda page: page.locator(".deck-button").first.click(),
    "a correction": lambda page: tap(page, "Edit"),
    "a search": lambda page: page.locator(".rows .more:visible").last.click(),
    "the games": lambda page: new_campaign(page, ""),
    "the party": name_the_party,
}


@pytest.mark.slow
def test_no_dialog_has_text_that_overlaps_is_cut_off_or_is_too_small(browser, tmp_path):
    faults = {}
    with closing(Upcard(tmp_path)) as upcard, showing(browser, upcard, "gm") as shown:
        moment = upcard.moments("limits", "most real")[-1]
        for size in (LAPTOP, PHONES[0]):
            shown.screen = replace(shown.screen, needed="dialog .primary" if size == LAPTOP else "dialog h2")
            shown.faults(moment, size)
            for name, open_it in OPENERS.items():
                open_it(shown.page)
                shown.page.locator("dialog[open]").wait_for()
                faults[name, size] = shown.faults(moment, size) + shown.page.evaluate(BROKEN_WORDS)
                shown.page.keyboard.press("Escape")
    assert {where: found for where, found in faults.items() if found} == {}
