"""Tarot and taught packs on the pages."""

import pytest
from playwright.sync_api import expect

from rules.shipped_packs import SHIPPED
from server.packs.taught import TaughtPack
from tests.pages.actions import phone, pick, tap
from tests.server.test_any_pack import WOODS, begin_omens, drawn
from tests.vision.test_picture_packs import PICTURES
from vision.photos import as_jpeg

DRAW_ALL = """async (codes) => {
  const { cardShape, fullCard } = await import("/static/js/cards/cards.js");
  const { render } = await import("/static/js/widgets/dom.js");
  const box = document.createElement("div");
  render(box, codes.map((code) => fullCard(code)));
  return [...box.children].map((card, n) => [card.innerHTML, cardShape(codes[n]), !card.querySelector(".plain-face")]);
}"""


@pytest.mark.slow
def test_cards_of_two_packs_are_tapped_and_searched_and_reach_the_tv(serve, visit, tmp_path):
    (folder := tmp_path / "served" / "packs").mkdir(parents=True)
    TaughtPack(WOODS, {"Ash": (as_jpeg(PICTURES[0]),)}).save(folder / "woods.pack")
    begin_omens(running := serve("--game", "solo"), "tarot", "woods", draw=4)
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    tap(gm, "Reversed")
    pick(gm, "", "The Tower", "Three of Cups")
    tap(gm, "Woods")
    for words in ("rowan", "cedre"):
        gm.get_by_role("searchbox", name="Find a card").fill(words)
        gm.keyboard.press("Enter")
    expect(gm.locator(".typed input")).to_have_value("The Tower reversed, Three of Cups, Ash, =Cèdre <b>")
    tap(gm, "Play", exact=True)
    tower, ash = (tv.get_by_role("img", name=name, exact=True) for name in ("The Tower reversed", "Ash"))
    expect(tower).to_contain_text("Reversed")
    assert tower.locator(".picture").get_attribute("transform").startswith("rotate(180")
    assert tv.request.get(running.url + ash.locator("image").get_attribute("href")).ok
    for card, shape in ((tower, 0.583), (ash, 1.4)):
        assert (box := card.bounding_box())["width"] / box["height"] == pytest.approx(shape, abs=0.02)
    assert drawn(running) == [["~tarot:The Tower", "tarot:Three of Cups", "woods:Ash", "woods:=Cèdre <b>"]]
    expect(gm.locator(".entry").first).to_contain_text("The Tower reversed, Three of Cups")

    for pack in SHIPPED.values():
        faces, shapes, are_drawn = zip(*tv.evaluate(DRAW_ALL, list(dict.fromkeys(pack.cards))), strict=True)
        assert len(set(faces)) == len(set(pack.cards)) and all(are_drawn)
        assert list(set(shapes)) == pytest.approx([pack.shape], abs=0.001)


def test_one_of_several_cards_that_are_alike_is_played_from_a_phone(serve, visit):
    running = serve("--game", "solo", "--lan")
    text = 'format = 2\ntitle = "Ash"\npacks.own.Ash.copies = 9\npiles.deck.pack = "own"\npiles.hand.size = 3\n'
    game = running.ok("/api/games", f'{text}[[moves]]\nfrom = "hand"\n'.encode())["name"]
    running.ok("/api/campaigns", {"game": game, "characters": ["Mira"], "virtual": True})
    cards = (page := phone(visit, running, "Mira")).locator(".card-button")
    cards.last.click()
    assert [card.get_attribute("aria-pressed") for card in cards.all()] == ["false", "false", "true"]
    tap(page, "Play 1 card")
    running.wait_for(lambda view: view["results"])
    assert drawn(running) == [["own:Ash"]]
