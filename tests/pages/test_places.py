import re

import pytest
from playwright.sync_api import expect

from tests.helpers import table_picture
from tests.pages.actions import campaign, menu, tap


@pytest.mark.slow
def test_places_are_laid_out_lined_up_printed_and_played_in(serve, visit, camera):
    running = campaign(serve, "solo", "Wren", camera=camera.url)
    gm = visit(running, "/gm")
    running.wait_for(lambda view: view["reader"]["state"] == "waiting")
    menu(gm, "Camera")
    tap(gm, "Lay out the places")
    for name in ("Drawn", "Oracle d12"):
        (chip := gm.get_by_role("group", name="Places").get_by_role("button", name=name)).click()
        expect(chip).to_have_attribute("aria-pressed", "false")
    gm.get_by_role("button", name="The mat, corner A").press("ArrowRight")
    view = running.wait_for(lambda view: view["mat"][0] == [0.05, 0.04])
    assert view["zones"]["Prowess"][0] == [0.05, 0.04] and len(view["zones"]) == 8
    with gm.context.expect_page() as opened:
        gm.get_by_role("link", name="Print the mat").click()
    expect(opened.value.locator(".paper")).to_have_count(2)
    assert [len(re.findall(rb"/MediaBox", opened.value.pdf(format=paper))) for paper in ("A4", "Letter")] == [2, 2]
    camera.show(table_picture("", "3c 9d"))
    view = running.wait_for(lambda view: len(view["results"]) == 2)
    assert sorted((result["card"], result["aim"]) for result in view["results"]) == [("3C", "d6"), ("9D", "d8")]
