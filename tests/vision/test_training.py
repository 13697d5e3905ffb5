import json
import math
import subprocess
import sys
from importlib.util import find_spec
from itertools import product
from random import Random

import cv2
import numpy as np
import pytest

from rules.cards import JOKER, STANDARD_DECK
from tests.helpers import lines, table_picture, upcard
from vision.geometry import Pyramid, cut, index_window
from vision.networks.inspector import FINDINGS, PRETRAINED, Inspector
from vision.networks.labels import MARKS, SUITS
from vision.networks.runtime import MODEL_FILES, SHIPPED_MODELS, open_session
from vision.photos import as_jpeg
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.library import Library, load_library
from vision.scenes.random_tables import lookalike_table, random_table
from vision.scenes.table import Placed, draw_table
from vision.training.outlines import labelled_outlines
from vision.training.photos import labelled_photos, photo_examples
from vision.training.samples import Sample, miscuts
from vision.training.shards import lookalike_example, read_crops, write_shard

TINY = "[[rounds]]\nscenes = 12\nfinder_steps = 3\nreader_steps = 3\n"
needs_the_train_extra = pytest.mark.skipif(not find_spec("ultralytics"), reason="needs the train extra")


def unchanged(work):
    return {name for name in MODEL_FILES if (work / name).read_bytes() == (SHIPPED_MODELS / name).read_bytes()}


@pytest.fixture
def art(tmp_path):
    for name, picture in [(f"decks/plain/{card}", demo.face(card).picture) for card in STANDARD_DECK] + [
        ("decks/plain/BACK1", demo.back().picture),
        ("backgrounds/felt/a", demo.felt()),
        ("backgrounds/felt/b", demo.felt()),
    ]:
        path = tmp_path / "art" / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), picture)
    return tmp_path / "art"


@pytest.fixture
def photos(tmp_path):
    for name, content in (
        ("images/a.jpg", as_jpeg(table_picture("9d"))),
        ("labels/a.txt", b"0 0.5 0.25 0.12 0.27\n"),
        ("names.json", json.dumps(["9d"]).encode()),
    ):
        (tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "photos" / name).write_bytes(content)
    return tmp_path / "photos"


def test_artwork_is_sorted_and_held_out_files_stay_out(art):
    library = load_library([art], held_out=["felt/b.*"])
    assert (
        len(library.decks[0].glyphs) >= 48,
        library.decks[0].four_corners,
        len(library.backs),
        len(library.surfaces[0]),
    ) == (True, False, 1, 1)
    assert load_library([art], held_out=["plain/*"]).decks == []


def test_a_scenes_labels_lie_on_its_indices(recogniser):
    crops, marks = [], []
    for seed in range(25):
        picture, truth = random_table(384, Library(), Random(seed))
        legible = [
            (card, index) for card in truth for index in card.indices if index.legible and index.patch.height > 22
        ]
        crops += [cut(picture, index_window(index.patch)) for _, index in legible]
        marks += [MARKS.index(card.mark) for card, _ in legible]
    assert len(crops) > 50
    assert np.mean(recogniser.reader.run(crops)[0][:, : len(MARKS)].argmax(axis=1) == marks) > 0.9


def test_a_labelled_photo_gives_crops_of_its_card(photos, recogniser):
    samples = [sample for example in photo_examples(*labelled_photos(photos), recogniser) for sample in example.samples]
    assert {(MARKS[sample.mark], SUITS[sample.suit], sample.whole_card) for sample in samples} == {
        ("9", "D", False),
        ("9", "D", True),
    }


def test_lookalikes_and_miscut_backs_are_rejects_and_no_reject_is_a_card(tmp_path):
    examples = [lookalike_example(Library(), str(seed), None) for seed in range(15)]
    write_shard(tmp_path / "shard.npz", examples)
    marks = [row[0] for _, row in read_crops([tmp_path / "shard.npz"])]
    assert marks == [sample.mark for example in examples for sample in example.samples]
    assert {"nothing", "back"} < {MARKS[mark] for mark in marks}
    for seed in range(15):
        backs = [each for each in lookalike_table(384, Library(), Random(seed))[1] if each.mark == "back"]
        for miscut, back in product(miscuts(backs, Random(seed)), backs):
            crosswise = abs(math.cos(miscut.patch.angle - back.patch.angle)) < 0.71
            assert crosswise or miscut.patch.distance(back.patch) > 0.3 * back.patch.width


@pytest.mark.slow
@needs_the_train_extra
@pytest.mark.parametrize("height, width", [(32, 64), (96, 32)])
def test_a_quantised_model_gives_from_bytes_what_it_gave_from_planes(tmp_path, height, width):
    import onnx
    import torch

    from vision.training.quantise import quantise

    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Conv2d(3, 24, 6, 4, 1), torch.nn.ReLU(), torch.nn.Conv2d(24, 8, 1))
    pixels = np.random.default_rng(0).integers(0, 256, (8, height, width, 3), np.uint8)
    planes, path = torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255, tmp_path / "model.onnx"
    torch.onnx.export(layers, (planes[:1],), path, input_names=["pictures"], opset_version=17, dynamo=False)
    quantise(onnx.load(path), planes.numpy(), path, takes_pixels=True, has_outliers=False)
    (found,) = open_session(path).run(None, {"pictures": pixels[:1]})
    assert found == pytest.approx(layers(planes[:1]).detach().numpy(), abs=0.02)


@pytest.mark.slow
@needs_the_train_extra
def test_one_wild_value_does_not_coarsen_a_quantised_model(tmp_path):
    import onnx
    import torch

    from vision.training.quantise import quantise

    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 1), torch.nn.ReLU(), torch.nn.Conv2d(8, 8, 1))
    planes, path = torch.rand(8, 3, 64, 64), tmp_path / "model.onnx"
    planes[-1, 0, 0, 0] = 100
    torch.onnx.export(layers, (planes[:1],), path, input_names=["pictures"], opset_version=17, dynamo=False)
    quantise(onnx.load(path), planes.numpy(), path, takes_pixels=False, has_outliers=True)
    (found,) = open_session(path).run(None, {"pictures": planes[:1].numpy()})
    assert found == pytest.approx(layers(planes[:1]).detach().numpy(), abs=0.03)


def test_playing_imports_no_training_library():
    code = "import sys, server.cli, server.web.app\n"
    code += "assert not {'torch', 'ultralytics', 'vision.training'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
@needs_the_train_extra
def test_the_models_train_resume_export_and_run(tmp_path, art, photos):
    recipe, work = tmp_path / "recipe.toml", tmp_path / "work"
    recipe.write_text(TINY)
    finished = upcard("train", work, "--recipe", recipe)
    assert (finished.returncode, "loss=" in finished.stderr) == (0, True), finished.stderr
    first = (work / "round-1" / "reader.pt").read_bytes()
    # As if it had been stopped between the finder's last step and its export.
    (work / "round-1" / "finder.onnx").unlink()
    recipe.write_text(f"{TINY}{TINY}back_scenes = 4\nearlier_scenes_too = true\noutliner_steps = 3\n")
    finished = upcard("train", work, "--recipe", recipe, "--art", art, "--photos", photos)
    assert finished.returncode == 0, finished.stderr
    assert (work / "round-1" / "reader.pt").read_bytes() == first != (work / "round-2" / "reader.pt").read_bytes()
    outliners = [(work / name / "outliner.onnx").read_bytes() for name in ("round-1", ".")]
    assert outliners[0] == (SHIPPED_MODELS / "outliner.onnx").read_bytes() != outliners[1]
    # Three steps teach nothing, so a card that is read surely would mean that the shipped models were used.
    (line,) = lines(upcard("read", photos / "images" / "a.jpg", "--json", "--models", work))
    assert not any(card["sure"] and card["card"] == "9D" for card in line["cards"])


@pytest.mark.slow
@needs_the_train_extra
def test_training_goes_on_from_the_shipped_models_and_fits_the_vote(tmp_path, art):
    cv2.imwrite(str(art / "decks" / "plain" / "JOKER1.png"), demo.face(JOKER).picture)
    recipe, work, picture = tmp_path / "recipe.toml", tmp_path / "work", table_picture("9d back", "ks 4h")
    rounds = f"{TINY}back_scenes = 12\noutliner_steps = 3\npack_outliner_steps = 3\nlearning_rate = 1e-6\n"
    recipe.write_text(f'from_shipped = true\nvote_tables = 40\nheld_out = ["plain/*"]\n{rounds}')
    assert "must hold out a deck" in upcard("train", work, "--recipe", recipe).stderr
    finished = upcard("train", work, "--recipe", recipe, "--art", art)
    assert finished.returncode == 0, finished.stderr
    assert unchanged(work) == {"inspector.onnx"}
    reading = Recogniser(work).read(picture)
    # A vote that has seen so few tables has doubts besides.
    assert (sorted(str(card.card) for card in reading.faces if card.sure), reading.face_down) == (["4H", "9D", "KS"], 1)


def test_an_outline_is_labelled_by_the_card_that_it_fits_if_any():
    _, truth = draw_table(demo.felt((384, 384)), [Placed(demo.back(), 100, 190, 70), Placed(demo.back(), 170, 190, 70)])
    back = truth[0].patch
    tries = [Sample(back.shifted(across, 0), True) for across in (3, 35, 200)]
    rows = labelled_outlines(truth, [], tries, Random(0))[-3:]
    assert [FINDINGS[int(row[5])] for row in rows] == ["back", "astray", "nothing"]


@pytest.mark.slow
@needs_the_train_extra
def test_the_inspector_trains_on_from_the_shipped_one_and_the_review_is_fitted(tmp_path, art):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(f"timm/{PRETRAINED}", "model.safetensors")
    except OSError as error:
        pytest.skip(f"needs the pretrained weights: {error}")
    cv2.imwrite(str(art / "decks" / "plain" / "JOKER1.png"), demo.face(JOKER).picture)
    recipe, work = tmp_path / "recipe.toml", tmp_path / "work"
    rounds = "[[rounds]]\nscenes = 6\nfinder_steps = 0\nreader_steps = 0\ninspector_steps = 3\nlearning_rate = 1e-6\n"
    recipe.write_text(f'from_shipped = true\nreview_tables = 12\nheld_out = ["plain/*"]\n{rounds}')
    finished = upcard("train", work, "--recipe", recipe, "--art", art)
    assert finished.returncode == 0, finished.stderr
    assert set(MODEL_FILES) - unchanged(work) == {"inspector.onnx", "vote.json"}
    assert [str(card.card) for card in Recogniser(work).read(table_picture("9d")).faces if card.sure] == ["9D"]
    things = [Placed(demo.back(), 100, 190, 70), Placed(demo.face(STANDARD_DECK[5]), 250, 190, 70)]
    picture, truth = draw_table(demo.felt((384, 384)), things)
    patches = [truth[0].patch, truth[1].patch, truth[0].patch.shifted(0, 130)]
    findings = Inspector(work / "inspector.onnx").inspect(Pyramid(picture), patches)
    assert [FINDINGS[row.argmax()] for row in findings] == ["back", "face", "nothing"]
