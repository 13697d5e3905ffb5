"""Laying places out, lining the mat up, and printing it."""

import re
from itertools import combinations
from random import Random

import numpy as np
import pytest

from rules.places import Place
from server.camera.layout import card_size, laid_out
from vision.zones import WHOLE_PICTURE, moved, zone_at

SLANTED = [[0.3, 0.2], [0.7, 0.25], [0.9, 0.9], [0.1, 0.8]]


@pytest.mark.parametrize("seed", range(30))
def test_each_place_has_room_for_its_cards_and_none_overlaps_another(seed):
    rng = Random(seed)
    places = [Place(str(n), "", row=rng.randrange(3), room=rng.randint(1, 5)) for n in range(rng.randint(1, 25))]
    shape = rng.choice([0.714, 0.58, 1.0, 1.4])
    (mat, zones), (width, height) = laid_out(places, shape), card_size(shape)
    sizes = {name: np.ptp(outline, axis=0) for name, outline in zones.items()}
    assert sum(size.prod() for size in sizes.values()) == pytest.approx(1)
    for place in places:
        assert (sizes[place.id] * mat.size > (place.room * width, height)).all()
        assert zone_at(zones, tuple(np.mean(zones[place.id], axis=0))) == place.id
    for one, other in combinations(places, 2):
        assert (zones[one.id][0][::-1] < zones[other.id][0][::-1]) == (one.row <= other.row)


class Gm:
    def __init__(self, running):
        self.running = running

    def __call__(self, what, body):
        self.running.ok(f"/api/camera/{what}", body)
        return self.running.view("gm")

    def sheets(self):
        page = self.running.request("/mat").content.decode()
        return re.findall(r"(?s)<svg.*?</svg>", page)


def test_a_mat_is_laid_out_lined_up_adjusted_and_kept(start):
    gm = Gm(first := start("solo"))
    assert list(gm("zones", b"null")["zones"]) == ["player"]
    view = gm("layout", {})
    assert len(view["zones"]) == len(view["places"]) == 10 and len(printed := gm.sheets()) == 2
    view = gm("mat", {"corners": SLANTED})
    assert np.allclose([view["zones"]["Prowess"][0], view["zones"]["d12"][2]], SLANTED[::2], atol=0.001)
    numbers = [re.findall(r"\d+\.\d", "".join(sheets)) for sheets in (printed, gm.sheets())]
    assert np.allclose(*np.array(numbers, float), atol=0.5)
    adjusted = gm("zones", view["zones"] | {"d4": [[0.4, 0.4], [0.6, 0.4], [0.5, 0.6]]})
    upright = moved(adjusted["zones"], SLANTED, WHOLE_PICTURE)
    assert np.allclose(gm("mat", {"corners": WHOLE_PICTURE})["zones"]["d4"], upright["d4"])
    view = gm("layout", {"places": ["d4", "Prowess"]})
    assert (list(view["zones"]), view["mat"]) == (["Prowess", "d4"], list(map(list, WHOLE_PICTURE)))
    first.stop()
    gm = Gm(start("solo"))
    assert gm.running.view("gm")["zones"] == view["zones"] and len(gm.sheets()) == 1
    assert [gm("zones", b"null")[key] for key in ("mat", "zones")] == [
        None,
        {"player": [[0, 0], [1, 0], [1, 1], [0, 1]]},
    ]


def test_zones_face_as_their_mat_does_unless_the_gm_says_otherwise(start):
    gm = Gm(running := start("d20"))
    corners = gm("layout", {})["mat"]
    gm("facing", {"zone": "gm", "facing": 180})
    for turn in (90, 180, 270, 0):
        corners = gm("mat", {"corners": corners[1:] + corners[:1]})["mat"]
        assert [running.hub.camera.zoning.facing(zone) for zone in ("player", "gm")] == [turn, (turn + 180) % 360]


@pytest.mark.parametrize(
    ("what", "body", "cause"),
    [
        ("mat", {"corners": [SLANTED[n] for n in (0, 2, 1, 3)]}, "cannot cross"),
        ("mat", {"corners": [[0.5, 0.5]] * 4}, "cannot cross"),
        ("layout", {"places": ["attic"]}, "attic"),
        ("facing", {"zone": "attic", "facing": 90}, "attic"),
        ("facing", {"zone": "gm", "facing": 45}, "45"),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_changes_nothing(start, what, body, cause):
    before = Gm(running := start("d20"))("layout", {})
    reply = running.request(f"/api/camera/{what}", body)
    assert reply.status == 400 and cause in reply.content.decode() and running.view("gm")["zones"] == before["zones"]


def test_a_name_is_printed_as_text_and_clear_of_the_joins(start):
    gm = Gm(running := start("d20"))
    for name in ("<b>Ada</b>", "Bo", "Cy of the Seven Long-Forgotten Rivers"):
        running.ok("/api/command", {"type": "save_character", "name": name})
    gm("layout", {})
    sheet = gm.sheets()[0]
    width = float(re.search(r'viewBox="0 0 (\d+)', sheet)[1])
    assert "&lt;b&gt;Ada" in sheet and "<b>" not in sheet
    for x, height, text in re.findall(r'<text x="([\d.]+)" y="[\d.]+" font-size="([\d.]+)">([^<&]+)<', sheet):
        reach = 0.3 * float(height) * len(text)
        assert 7 < float(x) % width - reach < float(x) % width + reach < width - 7
