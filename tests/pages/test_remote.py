"""A player on a call, behind a real proxy."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.helpers import table_picture
from tests.pages.actions import campaign, headline, tap
from tests.proxy import HOLDING_STREAMS, NAMING_VISITORS, proxy
from vision.photos import as_jpeg


@pytest.mark.slow
@pytest.mark.parametrize("settings", [NAMING_VISITORS, HOLDING_STREAMS], ids=["streaming", "holding streams back"])
def test_a_remote_player_types_the_code_sends_a_photo_and_follows_the_table(serve, visit, tmp_path, settings):
    running = campaign(serve, "draconis", "Mira")
    with proxy(tmp_path, running.port, settings) as url:
        running.ok("/api/preferences", {"public_url": url})
        code, outside = running.ok("/api/phones")["code"], SimpleNamespace(url=url)
        player, tv = visit(outside, "/play", "phone", stranger=True), visit(outside, f"/?code={code}", "tv")
        for typed in ("wrong", code.lower()):
            player.get_by_role("textbox", name="Code").fill(typed)
            player.keyboard.press("Enter")
            expect(player.locator("main")).to_contain_text("code is wrong" if typed == "wrong" else "Mira")
        tap(player, "Mira")
        photo = {"name": "cards.jpg", "mimeType": "image/jpeg", "buffer": as_jpeg(table_picture("ks 7h"))}
        player.locator("input[type=file]").set_input_files(photo)
        expect(tv.locator("[data-card=KS]")).to_be_visible()
        running.command("cards", gm="9d 8c")
        for page in (player, tv):
            headline(page).to_contain_text("Narrow success")
            expect(page.locator("#offline")).to_be_empty()
        running.stop()
        expect(tv.locator("#offline")).to_contain_text("cannot be reached")
        serve("--game", "draconis", port=running.port).command("cards", gm="kd", player="2h")
        headline(tv).to_contain_text("Failure")
        log = (tmp_path / "access.log").read_text()
    assert " 304 " in log or settings != HOLDING_STREAMS
