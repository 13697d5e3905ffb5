"""Decides what each group of crops is, and how sure that is. The weights are fitted, in models/vote.json."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from operator import itemgetter
from pathlib import Path

import msgspec
import numpy as np

from rules.cards import BY_CODE
from rules.errors import MalformedError
from vision.geometry import Floats, RotatedRect
from vision.networks.inspector import FINDINGS
from vision.networks.labels import JOKER_MARK, V_MARK, Kind
from vision.networks.reader import ClassifiedCrop, softmax
from vision.reading import Crop, Odds, Reading, SeenCard
from vision.stills.backs import KnownBacks
from vision.stills.features import Features, odds_by_known_backs, share_that_shows, table_features
from vision.stills.grouping import Group, agreement

KINDS = ("nothing", "face", "unreadable", "joker", "back")
"""What a group can be. An unreadable face has no legible index. It may be guessed by its pips, but is never sure."""
REVIEW_FEATURES = (*Features._fields, *(f"voted_{each}" for each in KINDS), *(f"found_{each}" for each in FINDINGS))
SURE = 0.9
_WORTH_INSPECTING_IF_A_BACK, _WORTH_INSPECTING_IF_A_JOKER = 0.02, 0.14
"""Lowering them sends more to the inspector, which costs time, and a few questions about clutter."""
SMALLEST_CARD = 60
"""In pixels. Narrower cards are so often near the limit that their small doubts add up to wrong tables."""
_VERY_SURE = 0.98
"""The least that it takes for such a card's name to be sure, and for a joker whose mark was only faintly found."""
_WORTH_ASKING = 0.33
"""How likely a face or a joker must be to get a question. Raising it saves taps, and passes over more cards."""
_WORTH_ASKING_IF_REPEATED = 0.05
"""The same for a clear index that lies on a likelier card of its name. Any other clear index always gets one."""
_WORTH_ASKING_IF_A_BACK, _SURE_BACK = 0.45, 0.55
"""Between these, what may be a back or nothing gets a question."""
_NO_FACE = 0.9
"""How sure it must be that a thing is a back or nothing, for a face to be ruled out."""
_LEAST_SHOWING = 0.17
"""The outliner is taught no back of which a smaller share shows."""
COST_OF_A_MISSED_FACE = 4
"""In taps: a face that is taken for a back is missing from the total, while a back that is asked about costs one."""
_WORTH_NAMING = 0.5
_PICTURED = 0.8
"""How likely the whole card alone must make a name. Lowering it asks less on a pile, and misses more cards there."""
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
    review: "Weights | None" = None


@dataclass(frozen=True)
class Vote:
    inputs: Floats
    hidden: Floats
    review: "Vote | None" = None
    """Votes again on what this one leaves in doubt, with the inspector's word on it."""

    @classmethod
    def load(cls, path: Path) -> "Vote":
        try:
            return cls._of(msgspec.json.decode(path.read_bytes(), type=Weights), Features._fields)
        except (msgspec.DecodeError, ValueError) as error:
            raise MalformedError(f"{path} does not hold the weights of this release's vote: {error}") from error

    @classmethod
    def _of(cls, weights: Weights, names: Sequence[str]) -> "Vote":
        if unknown := set(weights.features) - set(names):
            raise ValueError(f"the feature {min(unknown)!r} is unknown")
        unused = [0.0] * (len(KINDS) + len(weights.hidden))
        inputs = np.array([weights.features.get(name, unused) for name in names])
        review = cls._of(weights.review, REVIEW_FEATURES) if weights.review else None
        return cls(inputs, np.array(weights.hidden), review)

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
        inspect: Callable[[Sequence[RotatedRect]], Floats] | None = None,
    ) -> Reading:
        kinds = self.kinds(features := table_features(groups, size, card_width))
        # A lesson outweighs the inspector too.
        untaught = np.array([not any(crop.taught for crop in group.crops) for group in groups], bool)
        if self.review and inspect and (doubtful := in_doubt(kinds) & untaught).any():
            findings = inspect([group.patch for group in compress(groups, doubtful)])
            kinds[doubtful] = self.review.kinds(for_review(np.array(features)[doubtful], kinds[doubtful], findings))
        if groups and backs and backs.thumbnails:
            kinds[:, KINDS.index("back")] *= odds_by_known_backs(groups, backs)
            kinds /= kinds.sum(axis=1, keepdims=True)
        likely = list(compress(groups, kinds[:, KINDS.index("face")] > 0.5))
        cards: list[SeenCard] = []
        # The likeliest backs go first, since each may account for what shows of a less likely one.
        for group, chances in sorted(zip(groups, kinds.tolist(), strict=True), key=lambda vote: -vote[1][-1]):
            if card := seen_card(group, chances, likely, [each.patch for each in cards if each.face_down]):
                cards.append(card)
        return Reading(*size, tuple(sorted(cards, key=lambda card: card.patch.x)))


def in_doubt(kinds: Floats) -> Floats:
    """Which groups the inspector sees: what may be a back or a joker, or would be asked about with no index to go by.

    It cannot read an index. If it had a say on likely faces, it would save a few questions and let more errors by.
    """
    nothing, face, _, joker, back = kinds.T
    has_a_sign = (back > _WORTH_INSPECTING_IF_A_BACK) | (joker > _WORTH_INSPECTING_IF_A_JOKER)
    is_something = (nothing < 1 - _WORTH_ASKING) | has_a_sign
    return ((face < _WORTH_ASKING) & is_something) | (joker > _WORTH_ASKING)


def for_review(features: Floats, kinds: Floats, findings: Floats) -> Floats:
    """Rows of REVIEW_FEATURES."""
    return np.hstack([features, np.log(np.hstack([kinds, findings]) + 0.001) + 3])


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


def seen_card(
    group: Group, kinds: Sequence[float], likely_faces: Sequence[Group] = (), backs: Sequence[RotatedRect] = ()
) -> SeenCard | None:
    """None if it is no card, or is not worth a question. The `backs` are the surer ones."""
    nothing, face, unreadable, joker, back = kinds
    face_up, is_a_back = face + unreadable + joker, _is_a_back(group, kinds)
    if nothing > 1 - _WORTH_ASKING_IF_A_BACK and face_up < _least_to_ask(group, likely_faces):
        return None
    heap = list(filter(group.patch.overlaps, backs)) if back + nothing >= _NO_FACE else []
    # One more back in a heap is not worth a question, since the verdict waits for that heap anyway.
    if heap and (not is_a_back or _is_outlined_twice(group.patch, heap, likely_faces)):
        return None
    crops = tuple(Crop(crop.detection.kind != Kind.INDEX, crop.pixels) for crop in group.crops)
    labels = card_odds(group)
    chances = [*(labels * (face + unreadable)).tolist(), joker]
    ranked = sorted(zip(BY_CODE, chances, strict=True), key=itemgetter(1), reverse=True)
    odds = Odds({card: chance for card, chance in ranked if chance >= _NEGLIGIBLE}, back, nothing)
    if is_a_back:
        return SeenCard(group.patch, None, back, face_down=True, crops=crops, odds=odds)
    guesses, confidence = tuple(card for card, _ in ranked[:_GUESSES]), ranked[0][1]
    card = guesses[0] if confidence > _WORTH_NAMING or face > 0.65 else None
    sure = labels.max() * face >= SURE or _is_surely_a_joker(group, joker, likely_faces)
    indices = tuple(crop.detection.patch for crop in group.indices)
    pictured = group.whole and group.whole.named * group.whole.roots[chances.index(confidence)] ** 2 > _PICTURED
    return SeenCard(group.patch, card, confidence, bool(sure), False, guesses, indices, crops, odds, bool(pictured))


def _least_to_ask(group: Group, likely_faces: Sequence[Group]) -> float:
    def is_repeated(index: ClassifiedCrop) -> bool:
        under = (face for face in likely_faces if face.patch.contains(index.detection.patch.centre, 1.2))
        return any(agreement(index, crop) > 0.5 for face in under for crop in face.indices)

    if not (clear := [crop for crop in group.indices if crop.is_clear]):
        return _WORTH_ASKING
    return _WORTH_ASKING_IF_REPEATED if all(map(is_repeated, clear)) else 0


def _is_a_back(group: Group, kinds: Sequence[float]) -> bool:
    nothing, *_, back = kinds
    if back <= max(_SURE_BACK, COST_OF_A_MISSED_FACE * (1 - nothing - back)):
        return False
    # No back is pure white, but a face under glare is.
    return not (group.whole and (group.whole.pixels[8:-8, 6:-6] > 240).mean() > 0.95)


def _is_outlined_twice(back: RotatedRect, surer: Sequence[RotatedRect], faces: Sequence[Group]) -> bool:
    """Whether too little of a back would show to tell it from the others. In a column, a strip is enough."""

    def is_in_line(other: RotatedRect) -> bool:
        across, down = back.local(other.centre)
        return abs(down) > abs(across) and abs(math.sin(back.angle - other.angle)) < 0.15

    covers = [other for other in surer if not is_in_line(other)]
    return bool(covers) and share_that_shows(back, covers + [face.patch for face in faces]) < _LEAST_SHOWING


def _is_surely_a_joker(group: Group, chance: float, likely_faces: Sequence[Group]) -> bool:
    """Any picture on white could be a joker's. Only the word or badge in its corner, or a lesson, makes it sure."""
    around = (face for face in likely_faces if face.patch.contains(group.patch.centre))
    if chance < SURE or any(card_odds(face).reshape(4, 13)[:, 10:].sum() > 0.5 for face in around):
        return False  # It may be the picture of a court card that is partly covered.
    marks = [crop.detection.score for crop in group.indices if crop.marks[JOKER_MARK] > 0.5]
    if any(crop.taught for crop in group.crops) or max(marks, default=0) > 0.3:
        return True
    return bool(marks) and chance >= _VERY_SURE


def doubted_if_small(card: SeenCard) -> SeenCard:
    is_small = card.outlined and not card.face_down and card.patch.width < SMALLEST_CARD
    doubt_allowed = (1 - _VERY_SURE) * (card.patch.width / SMALLEST_CARD) ** 2
    is_disputed = card.confidence < (1 - doubt_allowed) * sum(card.odds.names.values())
    return replace(card, sure=False) if is_small and is_disputed else card
