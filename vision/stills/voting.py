"""Decides what each group of crops is, and how sure that is. The weights are fitted, in models/vote.json."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from rules.cards import BY_CODE
from rules.errors import MalformedError
from vision.geometry import Floats
from vision.networks.labels import Kind
from vision.networks.reader import softmax
from vision.reading import Crop, Odds, Reading, SeenCard
from vision.stills.features import Features, table_features
from vision.stills.grouping import Group

KINDS = ("nothing", "face", "unreadable", "joker", "back")
"""What a group can be. An unreadable face has no legible index. It may be guessed by its pips, but is never sure."""
SURE = 0.9
_WORTH_ASKING = 0.25
"""How likely a face or a joker must be to get a question. Raising it saves taps, and passes over more cards."""
_COST_OF_A_MISSED_FACE = 12
"""In taps: a face that is taken for a back is missing from the total, while a back that is asked about costs one."""
_WORTH_NAMING = 0.5
_GUESSES = 4
_NEGLIGIBLE = 1e-4
_FURTHER_INDICES = 0.25
"""Corners share one glyph and one light, so n of them count as n to this power."""
_WHOLE_SAY = 0.7
"""What the whole card's word on rank and suit counts for, beside an index's 1."""
_INDEX_FLOOR, _WHOLE_FLOOR = 0.0005, 0.002
"""The chance that a crop which looks clear is wrong altogether."""


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    features: dict[str, list[float]]
    """Each feature's weight for each of KINDS, and then for each hidden unit."""
    hidden: list[list[float]]
    """Each hidden unit's weight for each of KINDS."""

    def __post_init__(self) -> None:
        if odd := set(self.features) ^ set(Features._fields):
            raise ValueError(f"the feature {min(odd)!r} is {'missing' if min(odd) in Features._fields else 'unknown'}")


@dataclass(frozen=True)
class Vote:
    inputs: Floats
    hidden: Floats

    @classmethod
    def load(cls, path: Path) -> "Vote":
        try:
            weights = msgspec.json.decode(path.read_bytes(), type=Weights)
        except msgspec.DecodeError as error:
            raise MalformedError(f"{path} does not hold the weights of this release's vote: {error}") from error
        return cls(np.array([weights.features[name] for name in Features._fields]), np.array(weights.hidden))

    def kinds(self, features: Sequence[Features] | Floats) -> Floats:
        """For each row of features, a probability for each of KINDS."""
        sums = np.asarray(features, float).reshape(-1, len(self.inputs)) @ self.inputs
        return softmax(sums[:, : len(KINDS)] + np.tanh(sums[:, len(KINDS) :]) @ self.hidden)

    def decide(self, groups: Sequence[Group], size: tuple[int, int], card_width: float | None = None) -> Reading:
        labels = [card_odds(group) for group in groups]
        kinds = self.kinds(table_features(groups, size, card_width))
        cards = [card for vote in zip(groups, labels, kinds.tolist(), strict=True) if (card := seen_card(*vote))]
        return Reading(*size, tuple(sorted(cards, key=lambda card: card.patch.x)))


def card_odds(group: Group) -> Floats:
    """A probability for each card of the standard deck, given that the group is one of them."""
    share = max(1, len(group.indices)) ** (_FURTHER_INDICES - 1)
    votes = [(crop, share, 1 - (1 - _INDEX_FLOOR) * min(1, crop.lettered)) for crop in group.indices]
    if group.whole:
        votes.append((group.whole, _WHOLE_SAY if group.indices else 1, _WHOLE_FLOOR))
    ranks, suits = np.zeros(13), np.zeros(4)
    for crop, weight, floor in votes:
        ranks += weight * np.log((1 - floor) * crop.ranks + floor / 13)
        suits += weight * np.log((1 - floor) * crop.suits + floor / 4)
    return np.outer(softmax(suits), softmax(ranks)).ravel()


def seen_card(group: Group, labels: Floats, kinds: Sequence[float]) -> SeenCard | None:
    nothing, face, unreadable, joker, back = kinds
    face_up = face + unreadable + joker
    if face_up < _WORTH_ASKING and nothing > 0.5:
        return None
    crops = tuple(Crop(crop.detection.kind != Kind.INDEX, crop.pixels) for crop in group.crops)
    chances = np.append(labels * (face + unreadable), joker).tolist()
    ranked = sorted(zip(BY_CODE, chances, strict=True), key=lambda pair: -pair[1])
    odds = Odds({card: chance for card, chance in ranked if chance >= _NEGLIGIBLE}, back, nothing)
    if back > _COST_OF_A_MISSED_FACE * face_up:
        return SeenCard(group.patch, None, back, face_down=True, crops=crops, odds=odds)
    guesses, confidence = tuple(card for card, _ in ranked[:_GUESSES]), ranked[0][1]
    card = guesses[0] if confidence > _WORTH_NAMING or face > 0.65 else None
    sure = max(labels.max() * face, joker) >= SURE
    indices = tuple(crop.detection.patch for crop in group.indices)
    return SeenCard(group.patch, card, confidence, bool(sure), False, guesses, indices, crops, odds)
