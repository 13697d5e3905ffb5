from playwright.sync_api import expect

from tests.pages.actions import tap


def test_a_ruined_campaign_is_restored_from_the_notice(start, serve, visit):
    earlier = start("solo")
    earlier.ok("/api/campaigns/rename", {"name": "The salt road"})
    earlier.command("note", text="We reach the well")
    earlier.hub.folder.backups.make(path := earlier.hub.campaign.journal.path)
    earlier.stop()
    path.write_bytes(b"ruined")
    gm = visit(serve("--game", "solo"), "/gm")
    notice = gm.locator(".notice", has_text="is damaged")
    notice.get_by_role("button", name="Campaigns").click()
    tap(gm, "Backups of The salt road")
    gm.get_by_role("group", name="Restore").get_by_role("button").click()
    expect(gm.get_by_role("heading", name="The salt road")).to_be_visible()
    expect(gm.get_by_text("We reach the well")).to_be_visible()
    expect(notice).to_be_hidden()
