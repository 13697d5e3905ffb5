"""A smart TV's browser, imitated by taking away what Chromium 79 lacks."""

import re

from playwright.sync_api import expect

from tests.pages.actions import campaign, headline

AS_CHROMIUM_79 = """
  for (const [kind, names] of [
    [Array, "at findLast findLastIndex toSorted toReversed with"], [String, "at replaceAll"],
    [Element, "replaceChildren"], [HTMLElement, "togglePopover"], [Navigator, "wakeLock"],
  ]) for (const name of names.split(" ")) delete kind.prototype[name];
  for (const name of ["hasOwn", "groupBy"]) delete Object[name];
  delete window.structuredClone;
  // It fails in silence when asked for a module.
  window.SharedWorker = class { port = new MessageChannel().port1; };
"""
NEWER_SYNTAX = re.compile(r"\?\.(?!\d)|\?\?|\|\|=|&&=|\d_\d|^await |\bclass \w+ \{", re.M)


def test_the_tv_and_the_overlay_need_nothing_newer_than_chromium_79(serve, visit, browser):
    running, scripts = campaign(serve, "draconis", "Mira"), set()
    with browser.new_context() as device:
        device.add_init_script(AS_CHROMIUM_79)
        device.on("request", lambda request: request.url.endswith(".js") and scripts.add(request.url))
        pages = [visit(running, path, device=device) for path in ("/", "/overlay")]
        for player in ("2c", "ks 7h"):
            running.command("cards", gm="9d 8c", player=player)
        for page in pages:
            headline(page).to_contain_text("Narrow success")
    assert len(scripts) > 5
    for url in scripts:
        assert not NEWER_SYNTAX.findall(running.request(url.removeprefix(running.url)).content.decode()), url


def test_an_older_browser_is_told_why_not(serve, visit, browser):
    with browser.new_context() as device:
        device.add_init_script("CSS.supports = () => false")
        tv = visit(serve(), "/", device=device)
        expect(tv.get_by_text("needs Chromium 79 or newer")).to_be_visible()
        expect(tv.locator("#app")).to_be_hidden()
