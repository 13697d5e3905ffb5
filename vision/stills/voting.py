"""Decides what each group of crops is, and how sure that is. The weights are fitted, in models/vote.json."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from rules.cards import BY_CODE
from rules.errors import MalformedError
from vision.geometry import Floats
from vision.networks.labels import JOKER_MARK, V_MARK, Kind
from vision.networks.reader import softmax
from vision.reading import Crop, Odds, Reading, SeenCard
from vision.stills.backs import KnownBacks
from vision.stills.features import Features, odds_by_known_backs, table_features
from vision.stills.grouping import Group

KINDS = ("nothing", "face", "unreadable", "joker", "back")
"""What a group can be. An unreadable face has no legible index. It may be guessed by its pips, but is never sure."""
SURE = 0.9
_WORTH_ASKING = 0.33
"""How likely a face or a joker must be to get a question. Raising it saves taps, and passes over more cards."""
_WORTH_ASKING_IF_READ = 0.05
"""The same where an index was clearly read. Only what is all but surely a repeat or a keyboard's key is passed over."""
_WORTH_ASKING_IF_A_BACK, _SURE_BACK = 0.45, 0.55
"""Between these, what may be a back or nothing gets a question."""
COST_OF_A_MISSED_FACE = 4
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
    """Each feature's weight for each of KINDS, and then for each hidden unit. One that is left out has none."""
    hidden: list[list[float]]
    """Each hidden unit's weight for each of KINDS."""

    def __post_init__(self) -> None:
        if unknown := set(self.features) - set(Features._fields):
            raise ValueError(f"the feature {min(unknown)!r} is unknown")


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
        unused = [0.0] * (len(KINDS) + len(weights.hidden))
        return cls(
            np.array([weights.features.get(name, unused) for name in Features._fields]), np.array(weights.hidden)
        )

    def kinds(self, features: Sequence[Features] | Floats) -> Floats:
        """For each row of features, a probability for each of KINDS."""
        sums = np.asarray(features, float).reshape(-1, len(self.inputs)) @ self.inputs
        return softmax(sums[:, : len(KINDS)] + np.tanh(sums[:, len(KINDS) :]) @ self.hidden)

    def decide(
        self,
        groups: Sequence[Group],
        size: tuple[int, int],
        card_width: float | None = None,
        backs: KnownBacks | None = None,
    ) -> Reading:
        kinds = self.kinds(table_features(groups, size, card_width))
        if groups and backs and backs.thumbnails:
            kinds[:, KINDS.index("back")] *= odds_by_known_backs(groups, backs)
            kinds /= kinds.sum(axis=1, keepdims=True)
        cards = [card for vote in zip(groups, kinds.tolist(), strict=True) if (card := seen_card(*vote))]
        return Reading(*size, tuple(sorted(cards, key=lambda card: card.patch.x)))


def card_odds(group: Group) -> Floats:
    """A probability for each card of the standard deck, given that the group is one of them."""
    share = max(1, len(group.indices)) ** (_FURTHER_INDICES - 1)
    votes = [(crop, share, share, _INDEX_FLOOR) for crop in group.indices]
    if group.whole:
        say = _WHOLE_SAY if group.indices else 1
        # The picture cannot say whether a V is a jack or a queen.
        v = max((float(crop.marks[V_MARK]) for crop in group.indices), default=0)
        votes.append((group.whole, say * (1 - v), say, _WHOLE_FLOOR))
    ranks, suits = np.zeros(13), np.zeros(4)
    for crop, on_rank, on_suit, least in votes:
        floor = 1 - (1 - least) * min(1, crop.lettered)
        ranks += on_rank * np.log((1 - floor) * crop.ranks + floor / 13)
        suits += on_suit * np.log((1 - floor) * crop.suits + floor / 4)
    return np.outer(softmax(suits), softmax(ranks)).ravel()


def seen_card(group: Group, kinds: Sequence[float]) -> SeenCard | None:
    nothing, face, unreadable, joker, back = kinds
    face_up = face + unreadable + joker
    if (
        face_up < (_WORTH_ASKING_IF_READ if _is_read(group) else _WORTH_ASKING)
        and nothing > 1 - _WORTH_ASKING_IF_A_BACK
    ):
        return None
    crops = tuple(Crop(crop.detection.kind != Kind.INDEX, crop.pixels) for crop in group.crops)
    labels = card_odds(group)
    chances = np.append(labels * (face + unreadable), joker).tolist()
    ranked = sorted(zip(BY_CODE, chances, strict=True), key=lambda pair: -pair[1])
    odds = Odds({card: chance for card, chance in ranked if chance >= _NEGLIGIBLE}, back, nothing)
    if back > max(_SURE_BACK, COST_OF_A_MISSED_FACE * face_up) and not _is_bleached(group):
        return SeenCard(group.patch, None, back, face_down=True, crops=crops, odds=odds)
    guesses, confidence = tuple(card for card, _ in ranked[:_GUESSES]), ranked[0][1]
    card = guesses[0] if confidence > _WORTH_NAMING or face > 0.65 else None
    sure = labels.max() * face >= SURE or (joker >= SURE and _is_marked_as_a_joker(group))
    indices = tuple(crop.detection.patch for crop in group.indices)
    return SeenCard(group.patch, card, confidence, bool(sure), False, guesses, indices, crops, odds)


def _is_read(group: Group) -> bool:
    return any(crop.is_clear for crop in group.indices)


def _is_bleached(group: Group) -> bool:
    """No back is pure white, but a face under glare is."""
    return bool(group.whole and (group.whole.pixels[8:-8, 6:-6] > 240).mean() > 0.95)


def _is_marked_as_a_joker(group: Group) -> bool:
    """Any picture on white could be a joker's. Only the word or badge in its corner, or a lesson, makes it sure."""
    return any(crop.marks[JOKER_MARK] > 0.5 for crop in group.indices) or any(crop.taught for crop in group.crops)
