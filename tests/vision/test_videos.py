"""Video files as people have them: with frames dropped, trimmed, or cut short."""

import shutil
import subprocess
import threading

import pytest
from flask import Flask
from werkzeug.serving import make_server

from tests.helpers import lines, table_picture, upcard
from vision.photos import as_jpeg
from vision.sources import Source
from vision.sources.base import SourceError

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
TABLES = [("", ""), ("9d", "ks"), ("", ""), ("4c", "7h")]


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)
    return arguments[-1]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Each table stands for two seconds."""
    folder = tmp_path_factory.mktemp("video")
    for number, table in enumerate(TABLES):
        (folder / f"{number}.jpg").write_bytes(as_jpeg(table_picture(*table)))
    return ffmpeg("-r", 0.5, "-i", folder / "%d.jpg", "-vf", "fps=10", "-c:v", "mjpeg", "-q:v", 4, folder / "whole.avi")


def tables(finished):
    return [sorted(card["card"] for card in line["cards"]) for line in lines(finished)]


def test_a_video_whose_repeated_frames_were_dropped_is_read_to_its_last_picture(video, tmp_path):
    sparse = ffmpeg("-i", video, "-vf", "mpdecimate", "-vsync", "vfr", "-preset", "ultrafast", tmp_path / "sparse.mp4")
    finished = upcard("watch", sparse, "--json")
    assert (finished.returncode, tables(finished)) == (0, [["9D", "KS"], [], ["4C", "7H"]])
    assert [int(line["time"]) for line in lines(finished)] == [2, 4, 6]


def cut(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    return path


def test_watch_prints_what_it_read_of_a_cut_video_and_then_says_what_is_wrong(video, tmp_path):
    finished = upcard("watch", cut(shutil.copy(video, tmp_path / "cut.avi"), 0.45), "--json")
    assert (finished.returncode, tables(finished)) == (1, [["9D", "KS"]])
    assert "cut short: it breaks off after 3." in finished.stderr


@pytest.mark.parametrize(
    "name, options", [("a.mp4", ["-movflags", "faststart"]), ("index last.mp4", []), ("a.mov", []), ("a.mkv", [])]
)
def test_each_container_is_known_whole_and_cut(video, tmp_path, name, options):
    path = ffmpeg("-i", video, "-s", "160x90", "-c:v", "mjpeg", *options, tmp_path / name)
    assert len(list(Source(str(path)).frames())) == 90
    with pytest.raises(SourceError, match="cut short"):
        list(Source(str(cut(path, 0.6))).frames())


@pytest.mark.parametrize("name", ["index-last.mp4", "a.ts", "a.mkv"])
def test_a_video_on_a_web_server_is_read_as_the_file_is(video, tmp_path, name):
    path = ffmpeg("-i", video, "-s", "320x180", "-c:v", "mpeg4", "-g", 1, "-q:v", 1, tmp_path / name)
    with make_server("127.0.0.1", 0, Flask("files", "", static_folder=tmp_path), threaded=True) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        times = [frame.time for frame in Source(f"http://127.0.0.1:{server.port}/{path.name}").frames()]
        server.shutdown()
    assert (len(times), times[-1] >= 7.8) == (80, True)


def test_a_trimmed_video_and_one_with_longer_sound_are_whole(video, tmp_path):
    small = ffmpeg("-i", video, "-s", "160x90", tmp_path / "small.mp4")
    trimmed = ffmpeg("-ss", 5, "-i", small, "-c", "copy", tmp_path / "trimmed.mp4")
    sounding = ffmpeg("-i", small, "-f", "lavfi", "-i", "sine=d=20", "-c:v", "copy", tmp_path / "sound.mkv")
    assert [len(list(Source(str(path)).frames())) for path in (trimmed, sounding)] == [40, 90]


def test_serving_a_cut_video_plays_it_once_and_says_so(video, tmp_path, serve):
    running = serve("--game", "draconis", "--camera", str(cut(shutil.copy(video, tmp_path / "cut.avi"), 0.45)))
    view = running.wait_for(lambda view: "cut short" in view["camera"]["message"] and view["results"])
    assert ([result["line"] for result in view["results"]], view["reader"]["state"]) == (["10 against 9"], "settled")
