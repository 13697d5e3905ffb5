import json
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.habits import FIDGETS, HABITS, SIZE, SWAY, Players
from benchmarks.running import UPCARD
from benchmarks.streaming import streaming_camera
from benchmarks.tasks import play_evening
from tests.helpers import lines, sprites, table_picture, upcard
from vision.photos import as_jpeg, load_frame
from vision.scenes import demo
from vision.scenes.camera import Camera
from vision.scenes.film import FRAMES_A_SECOND
from vision.scenes.library import Library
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
    assert all(0 <= line["time"] - rest < 1 for line, rest in zip(lines(finished), rests, strict=True))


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


def test_each_frame_is_looked_at_while_cards_come_but_not_for_a_hand_that_only_fidgets(recogniser):
    watcher, keen = Watcher(recogniser, stacked_zones()), []
    for number, table in enumerate([table_picture("9d")] * 130 + [table_picture("9d", "ks")] * 10):
        hand = 90 + number % 5 * 25, 620
        watcher.see(Frame(cv2.circle(table.copy(), hand, 30, (140, 170, 225), -1), number / 30))
        keen.append(watcher.pause < 1 / 30)
    assert (keen[10], keen[129], keen[-1]) == (True, False, True)


@pytest.mark.parametrize("card", ["6C", "9C"])
def test_a_real_clip_under_changing_light_gives_one_reading(shared, card):
    (line,) = lines(upcard("watch", shared / "data" / "clips" / f"{card}.mp4", "--json"))
    assert ([each["card"] for each in line["cards"]], line["face_down"]) == ([card], 0)


@pytest.mark.slow
def test_real_footage(shared):
    command = [sys.executable, shared / "tools" / "score_video.py", Path(sys.executable).with_name("upcard")]
    scored = subprocess.run([*command, shared / "data" / "footage" / "labels.jsonl"], capture_output=True, text=True)
    totals = json.loads(scored.stdout.splitlines()[-1])
    assert (totals["caught"] >= 24, totals["invented"], totals["flickers"]) == (True, 0, 0), scored.stdout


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


EACH_HABIT = [*HABITS, *FIDGETS, SWAY]


@pytest.mark.parametrize(
    "habits",
    [*(pytest.param([each], marks=pytest.mark.slow) for each in EACH_HABIT), EACH_HABIT],
    ids=[*EACH_HABIT, "all at once"],
)
def test_untidy_tables_record_each_task_once_and_rightly(habits):
    players = Players(demo.felt(SIZE), demo.face, demo.back(), Library(), Random(str(habits)))
    outcomes = play_evening(players, [habits, habits])
    assert [outcome.verdict for outcome in outcomes] == ["right with no tap"] * 2


def test_the_page_is_told_that_a_table_is_being_read(recogniser):
    table, watcher, states = table_picture("9d", "ks"), Watcher(recogniser, stacked_zones()), []
    for number in range(8):
        watcher.see(Frame(table, number / 10))
        states.append(watcher.activity)
    assert list(dict.fromkeys(states)) == ["reading", "settled"]


@pytest.mark.parametrize("quality", [80, 90, 95])
def test_a_back_beside_a_face_is_in_the_first_report(recogniser, quality):
    jpeg = cv2.imencode(".jpg", table_picture("back 9d", "ks"), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    picture = load_frame(jpeg.tobytes())
    frames = (Frame(picture, number / 10) for number in range(15))
    first = next(new_tables(Watcher(recogniser, stacked_zones()), frames))
    assert (len(first.reading.faces), first.reading.face_down) == (2, 1)
