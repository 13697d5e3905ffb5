"""Fits the judge of picture cards on drawn scenes. It needs no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import click
import msgspec
import numpy as np

from vision.geometry import Floats, Image, Pyramid
from vision.identify.calibrating import spacing_of
from vision.identify.gallery import Gallery
from vision.identify.judging import JUDGE_FILE, UNTAUGHT, Weights, evidence
from vision.identify.looks import look_of
from vision.identify.poses import HALF_TURN, Pose, could_be_a_card, overlap, pose_of, shared
from vision.photos import load_photo, photos_in
from vision.scenes import look_alikes
from vision.scenes.library import Library, load_library
from vision.scenes.paint import fit
from vision.scenes.printings import on_a_table, photographed, recoloured, worn

_CARDS_OF_A_PACK = 80
_ASTRAY = 0.12
_NETWORKS, _HIDDEN, _STEPS, _DECAY = 5, 20, 1500, 0.001
_JITTER = 0.2
"""Noise on each input, in its spreads. With none, the networks learn the drawn packs by heart, and are too sure."""


@dataclass(frozen=True)
class Sample:
    kind: str
    rows: Floats
    names: list[int]
    right: list[bool]
    taught: bool


def _random_pack(art: dict[str, list[Image]], library: Library, rng: Random) -> tuple[str, list[Image], bool]:
    """Its kind, its faces, and whether its cards may come in other colours."""
    if (choice := rng.random()) < 0.62:
        draw = rng.choices(look_alikes.KINDS, [8, 4.5, 3, 1.5, 1.5])[0]
        return draw.__name__, draw(library, rng), False
    if choice < 0.67 and library.decks:
        return "french", [fit(each[..., :3], 180, 256) for each in rng.choice(library.decks).pictures.values()], False
    name = rng.choices(list(art), [5 if "waite" in name else 1 for name in art])[0]
    return name, art[name], "waite" in name and rng.random() < 0.85


def _outline(corners: Floats, rng: Random, error: float) -> Pose:
    """As roughly as it is found."""
    noise = np.array([[rng.gauss(0, error) for _ in range(3)] for _ in range(3)]) * [
        [1, 0.8, 1],
        [0.6, 1, 1],
        [0.5, 0.5, 0],
    ]
    return pose_of(corners) @ (np.eye(3) + noise)


def _astray(rng: Random) -> Pose:
    """To somewhere that is no card: the table, a part of the card, or the card with much else."""
    zoom, turn, reach, way = np.exp(rng.gauss(0, 0.35)), rng.gauss(0, 0.6), rng.uniform(0.4, 2), rng.uniform(0, 7)
    cos, sin = zoom * np.cos(turn), zoom * np.sin(turn)
    return np.array([[cos, -1.5 * sin, reach * np.cos(way)], [sin / 1.5, cos, reach * np.sin(way) / 1.5], [0, 0, 1]])


def samples(art: dict[str, list[Image]], library: Library, rng: Random) -> Iterator[Sample]:
    """Of one random pack."""
    kind, faces, reprinted = _random_pack(art, library, rng)
    faces = rng.sample(faces, len(faces))
    taught = max(4, min(len(faces) - 4, round(len(faces) * rng.choice([0.15, 0.3, 0.5, 0.5, 0.8, 0.95]))))
    from_photos, colourless = not reprinted and rng.random() < 0.55, reprinted and rng.random() < 0.75
    pictures = [photographed(face, rng) if from_photos else face for face in faces[:taught]]
    looks = list(map(look_of, pictures))
    gallery = Gallery([replace(look, pixels=None) if colourless else look for look in looks])
    spacing = spacing_of(gallery, [*map(str, range(taught))], looks)
    for _ in range(_CARDS_OF_A_PACK):
        number = rng.randrange(taught, len(faces)) if rng.random() < UNTAUGHT else rng.randrange(taught)
        face = faces[number]
        if number >= taught and rng.random() < 0.1:
            face = rng.choice(rng.choice([pack for name, pack in art.items() if name != kind]))
        face = recoloured(face, rng) if reprinted and rng.random() < 0.75 else worn(face, rng)
        others = [other for other in faces if other is not faces[number]]
        picture, corners, over, beside = on_a_table(face, others, library, rng)
        pose = _outline(corners, rng, rng.choice([0.02, 0.04, 0.07])) @ (HALF_TURN if rng.random() < 0.5 else np.eye(3))
        covers = [_outline(each, rng, 0.01) for each in over if rng.random() < 0.85]
        if astray := rng.random() < _ASTRAY:
            pose = pose @ _astray(rng)
        if not could_be_a_card(pose) or sum(shared(pose, cover) for cover in covers) > 0.8:
            continue
        found = gallery.candidates(Pyramid(picture), pose, covers)
        names = [each.number for each in found]
        right = [each.number == number and overlap(each.pose, pose_of(corners)) > 0.6 for each in found]
        # A match with another card in the scene says nothing of this one.
        if not any(overlap(each.pose, pose_of(other)) > 0.75 for each in found for other in beside):
            rows = evidence(found, names, [spacing] * len(found)) if found else np.zeros((0, 0))
            yield Sample(kind + " lines" * colourless, rows, names, right, number < taught and not astray)


def fitted(drawn: Sequence[Sample]) -> list[Weights]:
    """Each card's candidates, and "none of them", share a softmax."""
    drawn = [each for each in drawn if each.names]
    rows, right = np.concatenate([each.rows for each in drawn]), np.concatenate([each.right for each in drawn])
    owners = np.repeat(np.arange(len(drawn)), [len(each.names) for each in drawn])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.05
    inputs = np.column_stack([(rows - mean) / spread, np.ones(len(rows))]).astype(np.float32)
    unscale = np.block([[np.diag(1 / spread), np.zeros((len(mean), 1))], [-mean / spread, 1]])
    noise = np.random.default_rng(0).standard_normal(inputs.shape, np.float32) * (inputs.std(axis=0) > 0)
    networks = []
    for seed in range(_NETWORKS):
        rng = np.random.default_rng(seed)
        shapes = (inputs.shape[1], _HIDDEN), (_HIDDEN,), (inputs.shape[1],)
        hidden, out, direct = weights = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        moments = [[np.zeros_like(each), np.zeros_like(each)] for each in weights]
        for step in range(_STEPS):
            batch = (rng.random(len(drawn)) < 600 / len(drawn))[owners]
            x, cards = inputs[batch], np.unique(owners[batch], return_inverse=True)[1]
            x = x + _JITTER * noise[(start := rng.integers(len(noise) - len(x) + 1)) : start + len(x)]
            units = np.tanh(x @ hidden)
            odds = np.exp((units @ out + x @ direct).clip(-30, 30))
            wanted = odds * right[batch]
            error = odds / (1 + np.bincount(cards, odds))[cards] - wanted / (np.bincount(cards, wanted) + 1e-30)[cards]
            error = (error / (cards[-1] + 1)).astype(np.float32)
            slopes = x.T @ (error[:, None] * out * (1 - units**2)), error @ units, error @ x
            for weight, slope, (first, second) in zip(weights, slopes, moments, strict=True):
                slope = slope + _DECAY * weight
                first += 0.1 * (slope - first)
                second += 0.01 * (slope**2 - second)
                weight -= 0.012 * (1 - step / _STEPS) * first / (np.sqrt(second) + 1e-6)
        networks.append(
            Weights(*(each.astype(float).round(4).tolist() for each in (unscale @ hidden, out, unscale @ direct)))
        )
    return networks


def load_art(folder: Path) -> dict[str, list[Image]]:
    packs = {pack.name: list(map(load_photo, photos_in(pack))) for pack in sorted(folder.glob("*/"))}
    return {name: [fit(each, 192, 192 * len(each) / each.shape[1]) for each in pack] for name, pack in packs.items()}


@click.command()
@click.argument("art", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("pack_art", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--packs", default=150, help="How many random packs to draw.")
def main(art: Path, pack_art: Path, packs: int) -> None:
    """Write models/likeness.json. PACK_ART has a folder of pictures for each pack."""
    library, faces = load_library([art]), load_art(pack_art)
    with click.progressbar(range(packs)) as seeds:
        drawn = [sample for seed in seeds for sample in samples(faces, library, Random(seed))]
    JUDGE_FILE.write_bytes(msgspec.json.encode(fitted(drawn)))


if __name__ == "__main__":
    main()
