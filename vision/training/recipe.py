"""What a training run draws and how long it trains."""

from pathlib import Path
from typing import Annotated

import msgspec

from rules.errors import MalformedError

Count = Annotated[int, msgspec.Meta(ge=0)]


class Round(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """New scenes, and the models trained on from the round before. A model with no steps stays as it was."""

    scenes: Count = 10000
    back_scenes: Count = 0
    lookalike_scenes: Count = 0
    mat_scenes: Count = 0
    hard_scenes: Count = 0
    pack_scenes: Count = 0
    earlier_scenes_too: bool = False
    finder_steps: Count = 5500
    reader_steps: Count = 12000
    outliner_steps: Count = 0
    pack_outliner_steps: Count = 0
    inspector_steps: Count = 0
    learning_rate: Annotated[float, msgspec.Meta(gt=0)] = 0.004

    def __post_init__(self) -> None:
        if not any(self.scene_counts.values()):
            raise ValueError("A round needs scenes")

    @property
    def scene_counts(self) -> dict[str, int]:
        return {
            "scenes": self.scenes,
            "backs": self.back_scenes,
            "lookalikes": self.lookalike_scenes,
            "mats": self.mat_scenes,
            "hard": self.hard_scenes,
            "packs": self.pack_scenes,
        }

    @property
    def steps(self) -> dict[str, int]:
        names = ("reader", "finder", "outliner", "pack_outliner", "inspector")
        return {name: getattr(self, f"{name}_steps") for name in names}


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    fonts: tuple[str, ...] = ()
    held_out: tuple[str, ...] = ()
    from_shipped: bool = False
    vote_tables: Count = 0
    review_tables: Count = 0
    rounds: Annotated[tuple[Round, ...], msgspec.Meta(min_length=1)] = (
        Round(),
        Round(back_scenes=4000, lookalike_scenes=2000, learning_rate=0.0025),
        Round(
            scenes=0, back_scenes=12000, earlier_scenes_too=True, finder_steps=0, reader_steps=0, outliner_steps=10000
        ),
    )


def load_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise MalformedError(f"{path} is not a recipe: {error}") from error
