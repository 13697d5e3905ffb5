"""What people do on the pages."""

from playwright.sync_api import expect


def tap(page, name, **options):
    scope = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
    scope.get_by_role("button", name=name, **options).first.click()


def menu(page, name):
    tap(page, "Menu")
    page.locator(".menu").get_by_role("button", name=name).click()


def choose(page, name):
    chip = page.locator("main").get_by_role("button", name=name).and_(page.locator(".chip")).first
    chip.click()
    expect(chip).to_have_attribute("aria-pressed", "true")


def enter(page, label, text):
    box = page.get_by_role("textbox", name=label)
    box.fill(text)
    box.press("Enter")
    expect(box).to_have_value("")


def pick(page, label, *cards):
    """Taps cards on a picture of the deck, and first their suit where one suit shows at a time."""
    deck = page.get_by_role("group", name=f"Pick: {label}")
    expect(deck).to_be_visible()
    for name in cards:
        if not deck.get_by_role("button", name=name, exact=True).is_visible():
            deck.get_by_role("button", name=name.split()[-1], exact=True).click()
        deck.get_by_role("button", name=name, exact=True).click()


def headline(page):
    return expect(page.locator(".stage .headline"))


def let_phones_join(gm):
    gm.get_by_label("Let phones").check()
    expect(gm.get_by_text("Scan it").or_(gm.get_by_text("not on a network"))).to_be_visible()


def campaign(serve, game, *characters, virtual=False, camera="none"):
    running = serve("--game", game, "--camera", camera)
    running.ok("/api/campaigns", {"game": game, "characters": characters, "virtual": virtual})
    return running


def phone(visit, running, name):
    page = visit(running, f"/play?code={running.ok('/api/phones')['code']}", "phone")
    tap(page, name)
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    return page
