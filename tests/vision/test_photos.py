import io
import re
import struct
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import lines, names, table_picture, upcard
from vision.photos import PhotoError, as_jpeg, load_photo

CARDS = ["10H", "4C", "9D", "KS"]
UNDOING = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.fixture(scope="module")
def picture():
    return table_picture("9d 4c back", "ks 10h")


def saved(picture, kind, mode="RGB", turn=None, **options):
    photo, file = Image.fromarray(picture[..., ::-1]).convert(mode), io.BytesIO()
    (photo.transpose(Image.Transpose[turn]) if turn else photo).save(file, kind, **options)
    return file.getvalue()


def assert_reads_right(recogniser, content):
    reading = recogniser.read(load_photo(content))
    assert (names(reading), reading.face_down, reading.mirrored) == (CARDS, 1, False)
    king = next(card for card in reading.faces if str(card.card) == "KS")
    assert reading.place(king) == pytest.approx((0.44, 0.75), abs=0.02)


@pytest.mark.parametrize(
    "kind, mode",
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("JPEG", "L"),
        ("PNG", "RGBA"),
        ("PNG", "P"),
        ("WEBP", "RGB"),
        ("BMP", "RGB"),
        ("TIFF", "RGB"),
        ("TIFF", "CMYK"),
        ("HEIF", "RGB"),
        ("AVIF", "RGB"),
        ("GIF", "P"),
    ],
)
def test_every_format_reads_the_same(recogniser, picture, kind, mode):
    assert_reads_right(recogniser, saved(picture, kind, mode))


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("grey", [False, True])
def test_sixteen_bits_read_the_same(recogniser, picture, suffix, grey):
    deep = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if grey else picture).astype(np.uint16) * 257
    assert_reads_right(recogniser, cv2.imencode(suffix, deep)[1].tobytes())


@pytest.mark.parametrize(
    "kind, orientation",
    [("JPEG", each) for each in UNDOING]
    + [(kind, each) for kind in ("PNG", "WEBP", "TIFF", "HEIF") for each in (5, 6)],
)
def test_every_exif_orientation_reads_the_same(recogniser, picture, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_reads_right(recogniser, saved(picture, kind, turn=UNDOING[orientation], exif=exif.tobytes()))


@pytest.mark.parametrize("suffix", [".jpg", ".bmp"])
def test_48_megapixels_read_the_same(recogniser, picture, suffix):
    assert_reads_right(recogniser, cv2.imencode(suffix, cv2.resize(picture, (9248, 5202)))[1].tobytes())


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (3000, 2), (40, 40)])
def test_odd_shapes_hold_no_cards(recogniser, shape):
    assert recogniser.read(load_photo(saved(np.full((*shape, 3), 128, np.uint8), "PNG"))).cards == ()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF"])
def test_a_cut_off_file_is_named(picture, kind):
    content = saved(picture[::4, ::4], kind)
    for length in (20, len(content) // 2):
        with pytest.raises(PhotoError, match="cut off"):
            load_photo(content[:length])


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "BMP", "TIFF"]), st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_a_spoiled_header_gives_a_picture_or_a_reason(kind, place, junk):
    content = bytearray(saved(np.zeros((24, 24, 3), np.uint8), kind))
    content[place : place + len(junk)] = junk
    try:
        assert load_photo(bytes(content)).shape[2] == 3
    except PhotoError as error:
        assert "picture" in str(error)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_transparent_png_at_the_limit_takes_under_a_gigabyte(serve):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.new("RGBA", (10_900, 10_900), (9, 90, 200, 100)).save(file, "PNG", compress_level=1, exif=exif.tobytes())
    running = serve("--game", "draconis")
    assert "No card was found" in running.request("/api/photo", file.getvalue()).json["error"]
    status = Path(f"/proc/{running.process.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024 < 10**9


def test_a_vast_transparent_photo_that_lies_on_its_side_reads_the_same(recogniser, picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    vast = cv2.resize(picture, (5333, 3001))
    assert_reads_right(recogniser, saved(vast, "PNG", "RGBA", UNDOING[6], exif=exif.tobytes(), compress_level=1))


def test_a_webp_that_would_take_over_a_gigabyte_is_refused():
    Image.new("L", (7400, 7400)).save(file := io.BytesIO(), "WEBP", method=0, lossless=True, quality=0)
    with pytest.raises(PhotoError, match="limit of 52 megapixels"):
        load_photo(file.getvalue())


def vast_png():
    content = bytearray(saved(np.zeros((1, 1, 3), np.uint8), "PNG"))
    content[16:24] = struct.pack(">II", 20_000, 20_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return content


def test_read_names_each_bad_file_and_still_reads_the_others(picture, tmp_path):
    files = {"empty.jpg": b"", "text.jpg": b"hello", "vast.png": vast_png(), "卓 карты ♠.png": as_jpeg(picture)}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    finished = upcard("read", "missing.jpg", *files, "--json", "--annotate", "drawn", cwd=tmp_path)
    *bad, good = lines(finished)
    for line, cause in zip(bad, ("cannot be opened", "empty", "not a picture", "120 megapixels"), strict=True):
        assert cause in line["error"]
    assert (finished.returncode, good["file"], good["face_down"]) == (1, "卓 карты ♠.png", 1)
    assert sorted(card["card"] for card in good["cards"] if card["sure"]) == CARDS
    (drawing,) = (tmp_path / "drawn").iterdir()
    assert cv2.absdiff(load_photo(drawing), picture).max() > 100


def test_annotating_never_overwrites_the_photo(picture, tmp_path):
    (tmp_path / "a.jpg").write_bytes(original := as_jpeg(picture))
    upcard("read", "a.jpg", "--annotate", ".", cwd=tmp_path)
    assert ((tmp_path / "a.jpg").read_bytes(), (tmp_path / "a-read.jpg").exists()) == (original, True)


def test_eval_scores_a_labelled_folder_and_draws_the_misses(picture, tmp_path):
    for name in ("9d 4c ks 10h.jpg", "9d 4c ks 9h_mislabelled.jpg"):
        (tmp_path / name).write_bytes(as_jpeg(picture))
    (scores,) = lines(upcard("eval", tmp_path, "--json", "--misses", tmp_path / "misses"))
    assert (
        scores["all"]["whole_photo"],
        scores["all"]["silently_wrong"],
        len(list((tmp_path / "misses").iterdir())),
    ) == (0.5, 0.5, 1)
    (tmp_path / "labels.jsonl").write_text(
        '\ufeff{"file": "9d 4c ks 10h.jpg", "cards": "9♦ 4c KS th", "face_down": 1}\r\n\r\n', encoding="utf-8"
    )
    (scores,) = lines(upcard("eval", tmp_path, "--json"))
    assert (scores["all"]["whole_photo"], scores["all"]["face_down_right"]) == (1, 1)
