import pytest
from playwright.sync_api import expect

from tests.pages.actions import campaign, enter, headline, tap


@pytest.mark.slow
def test_a_monster_is_entered_as_its_stat_block_has_it_and_fights_by_taps(serve, visit):
    running = campaign(serve, "d20")
    running.command("save_character", name="Mira", sheet={"ac": 16, "hp": 31})
    gm = visit(running, "/gm")
    tap(gm, "Monsters…")
    gm.get_by_role("textbox", name="Name").fill("Ghoul")
    gm.get_by_role("textbox", name="Attacks").fill("Claws: +4 to hit, 7 (2d4 + 2) slashing damage")
    tap(gm, "Save")
    expect(gm.get_by_role("textbox", name="Name")).to_have_value("")
    tap(gm, "Close")
    enter(gm, "Monsters", "2 ghouls")
    enter(gm, "DM cards", "qd")
    tap(gm, "First turn")
    gm.get_by_role("group", name="Attack").get_by_role("button", name="Mira").click()
    headline(gm).to_have_text("Claws attack on Mira against AC 16")
    enter(gm, "DM cards", "kd")
    headline(gm).to_contain_text("Ghoul hits Mira")
    tap(gm, "Roll 2d4+2")
    headline(gm).to_contain_text("Mira takes")
    expect(gm.get_by_text(f"{31 - running.view()['results'][-1]['total']}/31 HP").first).to_be_visible()
