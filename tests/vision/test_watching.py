import json
import subprocess
import time
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.habits import HABITS, SIZE, Players
from benchmarks.piles import play_pile
from benchmarks.running import UPCARD
from benchmarks.streaming import streaming_camera
from benchmarks.tasks import play_evening
from tests.helpers import lines, sprites, table_picture, upcard
from vision.bare_table import BareTable
from vision.photos import as_jpeg
from vision.scenes import demo
from vision.scenes.camera import Camera
from vision.scenes.film import FRAMES_A_SECOND
from vision.scenes.library import Library
from vision.scenes.table import Placed, draw_table
from vision.tracking import Tracker
from vision.watcher import Frame, Watcher, new_tables
from vision.zones import stacked_zones


def summary(line):
    return sorted(f"{card['zone']} {card['card']}" for card in line["cards"]), line["face_down"]


def dealt_film():
    film = demo.plain_film()
    places = [(0.4, 0.25), (0.55, 0.25), (0.45, 0.75)]
    shots = film.deal(
        {str(n): (sprite, *place) for n, (sprite, place) in enumerate(zip(sprites("9d back ks"), places, strict=True))}
    )
    return film, list(shots)


def test_a_video_reports_each_new_table_once_within_a_second_of_its_own_clock(tmp_path):
    (film, shots), rng, rests = dealt_film(), Random(0), []
    for move in (film.wait(0), film.flip({"1": sprites("4c")[0]}), film.sweep()):
        shots += move
        rests.append((len(shots) - 1) / FRAMES_A_SECOND)
        shots += film.wait(1.5)
    writer = cv2.VideoWriter(str(tmp_path / "play.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_A_SECOND, demo.SIZE)
    for shot in shots:
        writer.write(Camera(noise=4).shoot(shot, rng))
    writer.release()
    finished = upcard("watch", tmp_path / "play.mp4", "--json")
    expected = [(["gm 9D", "player KS"], 1), (["gm 4C", "gm 9D", "player KS"], 0), ([], 0)]
    assert (finished.returncode, [summary(line) for line in lines(finished)]) == (0, expected)
    assert all(0 < line["time"] - rest < 1 for line, rest in zip(lines(finished), rests, strict=True))


def test_hands_noise_and_changing_light_report_nothing(recogniser):
    (film, shots), rng = dealt_film(), Random(0)
    for move in (
        film.wait(1),
        film.rest_hand("2", 0),
        film.wait(1),
        film.rest_hand("0", 2),
        film.wait(1),
        film.rest_hand("1", 2),
        film.wait(3),
    ):
        shots += move
    gains = 0.75 + 0.25 * np.cos(np.arange(len(shots)) / 9) * (np.arange(len(shots)) // 25 % 2 * 2 - 1)
    frames = (
        Frame(Camera((gain, gain, gain), noise=5).shoot(shot, rng), n / FRAMES_A_SECOND)
        for n, (shot, gain) in enumerate(zip(shots, gains, strict=True))
    )
    assert len(list(new_tables(Watcher(recogniser, stacked_zones()), frames))) == 1


def test_a_still_table_is_read_once_and_fidgeting_in_a_corner_does_not_hold_it_up(recogniser):
    table, watcher = table_picture("9d", "ks"), Watcher(recogniser, stacked_zones())
    assert sum(bool(watcher.see(Frame(Camera(noise=4).shoot(table, Random(n)), n / 10))) for n in range(30)) == 1
    table = table_picture("9d", "7h")
    frames = (
        Frame(cv2.circle(table.copy(), (90 + n % 3 * 25, 620), 30, (140, 170, 225), -1), 3 + n / 10) for n in range(60)
    )
    assert [sighting.content for sighting in new_tables(watcher, frames)] == [
        [("gm", False, "9D"), ("player", False, "7H")]
    ]


@pytest.mark.parametrize("card", ["6C", "9C"])
def test_a_real_clip_under_changing_light_gives_one_reading(shared, card):
    (line,) = lines(upcard("watch", shared / "data" / "clips" / f"{card}.mp4", "--json"))
    assert ([each["card"] for each in line["cards"]], line["face_down"]) == ([card], 0)


def test_each_photo_of_a_folder_is_a_table_and_zones_can_be_given(tmp_path):
    for name, picture in (
        ("2.jpg", table_picture("9d", "ks")),
        ("3.JPG", table_picture("9d", "ks", 1)),
        ("10.jpg", table_picture("2c", "ks")),
    ):
        (tmp_path / name).write_bytes(as_jpeg(picture))
    assert [summary(line)[0] for line in lines(upcard("watch", tmp_path, "--json"))] == [
        ["gm 9D", "player KS"],
        ["gm 2C", "player KS"],
    ]
    zones = tmp_path / "zones.json"
    zones.write_text(json.dumps({"mat": [[0, 0.5], [1, 0.5], [1, 1], [0, 1]]}), encoding="utf-16")
    assert [summary(line)[0] for line in lines(upcard("watch", tmp_path, "--json", "--zones", zones))] == [["mat KS"]]
    zones.write_text('{"mat": [[0, 0], [640, 0], [640, 480]]}')
    assert "not a zones file" in upcard("watch", tmp_path, "--zones", zones).stderr


def test_a_stream_is_read_to_its_end():
    with streaming_camera(table_picture("9d")) as camera:
        watching = subprocess.Popen([*UPCARD, "watch", camera.url, "--json"], stdout=subprocess.PIPE, text=True)
        with watching:
            assert summary(json.loads(watching.stdout.readline())) == (["gm 9D"], 0)
            camera.show(table_picture("9d", "ks"))
            assert summary(json.loads(watching.stdout.readline())) == (["gm 9D", "player KS"], 0)
            time.sleep(0.5)
            camera.down = True
            assert (watching.stdout.read(), watching.wait(30)) == ("", 0)


@pytest.mark.parametrize(
    "source, cause",
    [("missing.mp4", "does not exist"), ("text.mp4", "not a video"), (".", "no photo"), ("97", "not found")],
)
def test_a_source_that_cannot_be_opened_is_named(tmp_path, source, cause):
    (tmp_path / "text.mp4").write_text("hello")
    finished = upcard("watch", source, "--json", cwd=tmp_path)
    assert (finished.returncode, finished.stdout, cause in finished.stderr) == (1, "", True)


@pytest.mark.parametrize("habits", [[habit] for habit in HABITS] + [HABITS], ids=[*HABITS, "all at once"])
def test_untidy_tables_record_each_task_once_and_rightly(habits):
    players = Players(demo.felt(SIZE), demo.face, demo.back(), Library(), Random(str(habits)))
    outcomes = play_evening(players, [habits, habits])
    assert [(outcome.right, outcome.taps) for outcome in outcomes] == [(True, 0)] * 2


def tracked(recogniser, *tables):
    """The id and the sureness of each card, after each table. A table maps cards to their places."""
    tracker, found = Tracker(), []
    for table in tables:
        things = [Placed(sprites(card)[0], *at, demo.CARD_WIDTH, 0) for card, at in table.items()]
        picture = Camera().shoot(draw_table(demo.felt(), things)[0], Random(0))
        tracks = tracker.update(picture, recogniser.read(picture).cards, lambda _: 0)
        found.append({str(track.seen.card): (track.id, track.seen.sure) for track in tracks})
    return found


def test_a_card_that_is_dealt_again_almost_where_it_lay_is_new_and_no_bump(recogniser):
    pile = {"js": (120, 200)}
    before, after = tracked(
        recogniser,
        pile | {"5d": (480, 520), "10c": (640, 520), "9d": (800, 520)},
        pile | {"3s": (480, 520), "10c": (640, 536), "2d": (800, 520)},
    )
    assert (after["JS"] == before["JS"], after["10C"][0] == before["10C"][0], after["10C"][1]) == (True, False, True)


def test_a_card_that_moved_in_a_sweep_is_asked_about_once_another_joins_it(recogniser):
    before, swept, joined = tracked(
        recogniser,
        {"ks": (400, 520), "qh": (560, 520), "3s": (720, 520)},
        {"qh": (630, 520)},
        {"qh": (630, 520), "4c": (790, 520)},
    )
    assert swept["QH"] == before["QH"]
    assert (joined["QH"][0] == before["QH"][0], joined["QH"][1]) == (False, False)


def test_a_back_that_is_seen_where_the_bare_table_has_not_changed_is_part_of_the_table(recogniser):
    printed, dealt = table_picture("back"), table_picture("back", "back ks")
    bare = BareTable()
    bare.note(printed, [])
    assert {(card.face_down, card.patch.y < 360): bare.shows(card, dealt) for card in recogniser.read(dealt).cards} == {
        (True, True): True,
        (True, False): False,
        (False, False): False,
    }


def test_the_page_is_told_of_a_reading_before_it_starts(recogniser):
    table, watcher, states = table_picture("9d", "ks"), Watcher(recogniser, stacked_zones()), []
    for number in range(8):
        watcher.see(Frame(table, number / 10))
        states.append(watcher.activity)
    assert list(dict.fromkeys(states)) == ["hand in view", "reading", "settled"]


@pytest.mark.parametrize("seed", [0, 1, 5])
def test_each_card_turned_onto_an_untidy_pile_is_one_draw(seed):
    verdicts = play_pile(demo.felt(SIZE), sprites("9d ks 4c joker 7h qc 2s"), Random(seed))
    assert set(verdicts) <= {"right with no tap", "right after a tap"}
    assert verdicts.count("right with no tap") >= 5


@pytest.mark.parametrize("lying, same_card", [("4c", True), ("joker", False)])
def test_a_doubtful_card_guessed_to_be_the_last_one_must_look_like_it(recogniser, lying, same_card):
    before, now, tracker = table_picture(player="4c"), np.roll(table_picture(player=lying), 12, axis=1), Tracker()
    (old,) = tracker.update(before, recogniser.read(before).cards, lambda _: 0)
    (seen,) = recogniser.read(now).cards
    doubt = replace(seen, card=None, sure=False, guesses=(old.seen.card,))
    (new,) = tracker.update(now, [doubt], lambda _: 0)
    assert (new.id == old.id, new.seen.sure) == (same_card, same_card)
