"""What a training run draws and how long it trains."""

from pathlib import Path
from typing import Annotated

import msgspec

from rules.errors import MalformedError

Count = Annotated[int, msgspec.Meta(gt=0)]


class Round(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """New scenes, and both models trained on from the round before."""

    scenes: Count = 10000
    back_scenes: Annotated[int, msgspec.Meta(ge=0)] = 0
    finder_steps: Count = 5500
    reader_steps: Count = 12000
    learning_rate: Annotated[float, msgspec.Meta(gt=0)] = 0.004


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    fonts: tuple[str, ...] = ()
    held_out: tuple[str, ...] = ()
    rounds: Annotated[tuple[Round, ...], msgspec.Meta(min_length=1)] = (
        Round(),
        Round(back_scenes=4000, learning_rate=0.0025),
    )


def load_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise MalformedError(f"{path} is not a recipe: {error}") from error
