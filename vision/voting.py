"""Decides what each group of clues is, and how sure that is. The weights are fitted, in models/voting.json."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from rules.cards import JOKER, STANDARD_DECK, Card
from vision.geometry import Floats, Patch
from vision.grouping import Group
from vision.labels import JOKER_MARK, KINDS, Kind
from vision.reader import softmax
from vision.reading import Crop, SeenCard
from vision.signs import is_like_an_ace, table_signs

SURE = 0.9
_WORTH_ASKING, _WORTH_ASKING_UNINDEXED, _WORTH_ASKING_ALONE = 0.4, 0.65, 0.2
_WORTH_NAMING, _WORTH_NAMING_UNINDEXED = 0.65, 0.5
_DOUBTFUL_BACK = 0.5
_COST_OF_A_MISSED_FACE = 50
"""In taps: a face that is taken for a back is missing from the total, while a back that is asked about costs one."""
_ODDS_OF_AN_ACE = 20
"""The models take a plain card with a badge for a back, but it is far more often an ace with no index."""
_FAINT_INDEX, _CLEAR_JOKER = 0.2, 0.7
_GUESSES = 4


class Trust(msgspec.Struct, frozen=True):
    """How much each clue's word on rank and suit counts. A floor is the chance that the clue is wrong altogether."""

    index: float = 1.0
    more_indices: float = 0.4
    """Corners share one glyph and one light, so n of them count as n to this power."""
    whole: float = 0.5
    whole_alone: float = 1.0
    index_floor: float = 0.002
    whole_floor: float = 0.01


Weights = dict[str, list[float]]


class Voting(msgspec.Struct, frozen=True):
    trust: Trust
    indexed: Weights
    """For groups with an index: each sign's weight for each of KINDS."""
    unindexed: Weights

    @classmethod
    def load(cls, path: Path) -> "Voting":
        return msgspec.json.decode(path.read_bytes(), type=cls)

    def decide(self, groups: Sequence[Group], size: tuple[int, int]) -> list[SeenCard]:
        odds = [card_odds(group, self.trust) for group in groups]
        table = table_signs(groups, [each.max() for each in odds], size)
        votes = [
            (group, labels, self.kinds(signs, indexed=bool(group.indices)))
            for group, labels, signs in zip(groups, odds, table, strict=True)
        ]
        cards = _without_inner_backs([card for vote in votes if (card := _seen(*vote))])
        # A weak outline on another card is part of it. By itself it may be a card with no index, which is worth a tap.
        for group, labels, kinds in sorted(votes, key=lambda vote: vote[2][KINDS.index("nothing")]):
            alone = not group.indices and not any(card.patch.contains(group.patch.centre) for card in cards)
            if alone and (card := _seen(group, labels, kinds, alone=True)) and not card.face_down:
                cards.append(card)
        return cards

    def kinds(self, signs: dict[str, float], *, indexed: bool) -> Floats:
        """A probability for each of KINDS."""
        weights = self.indexed if indexed else self.unindexed
        names = [name for name in signs if name in weights]
        return softmax(np.array([signs[name] for name in names], float) @ np.array([weights[name] for name in names]))


def _without_inner_backs(cards: list[SeenCard]) -> list[SeenCard]:
    """Part of a back's picture can look like a smaller back, and two finds can be the same card."""
    kept = [card for card in cards if not card.face_down]
    for card in sorted(
        (card for card in cards if card.face_down), key=lambda card: -card.confidence * card.patch.height
    ):
        if not any(_is_part_of(card.patch, other) for other in kept):
            kept.append(card)
    return kept


def _is_part_of(back: Patch, card: SeenCard) -> bool:
    if not card.face_down:
        return card.sure and card.patch.distance(back) < 0.3 * card.patch.width
    return card.patch.contains(back.centre, 0.95 if back.height < 0.8 * card.patch.height else 0.65)


def card_odds(group: Group, trust: Trust) -> Floats:
    """A probability for each card of the standard deck, given that the group is one of them."""
    share = trust.index * max(1, len(group.indices)) ** (trust.more_indices - 1)
    votes = [(clue, share, 1 - (1 - trust.index_floor) * clue.lettered) for clue in group.indices]
    if group.whole:
        votes.append((group.whole, trust.whole if group.indices else trust.whole_alone, trust.whole_floor))
    ranks, suits = np.zeros(13), np.zeros(4)
    for clue, weight, floor in votes:
        floor = max(floor, 1e-5)
        ranks += weight * np.log((1 - floor) * clue.ranks + floor / 13)
        suits += weight * np.log((1 - floor) * clue.suits + floor / 4)
    return np.outer(softmax(suits), softmax(ranks)).ravel()


def _is_legible(group: Group, card: Card) -> bool:
    """A card with no index may be read by its pips, but a person must confirm it."""
    if any(clue.find.score * clue.lettered > _FAINT_INDEX for clue in group.indices):
        return True
    if card != JOKER or not group.whole:
        return False
    # A court or an ornate ace with no index resembles a joker, so both models must see one.
    inspected = 1 if group.whole.kinds is None else group.whole.kinds[KINDS.index("joker")]
    return bool(min(group.whole.marks[JOKER_MARK], inspected) > _CLEAR_JOKER)


def _is_a_back(group: Group, face: float, joker: float, back: float) -> bool:
    if back <= _COST_OF_A_MISSED_FACE * face + joker:
        return False
    even_if_like_an_ace = back > _COST_OF_A_MISSED_FACE * _ODDS_OF_AN_ACE * face + joker
    return even_if_like_an_ace or not (group.whole and is_like_an_ace(group.whole.crop))


def _seen(group: Group, labels: Floats, kinds: Floats, *, alone: bool = False) -> SeenCard | None:
    nothing, face, joker, back = kinds.tolist()
    crops = tuple(Crop(clue.find.kind != Kind.INDEX, clue.crop) for clue in (group.whole, *group.indices) if clue)
    if _is_a_back(group, face, joker, back):
        return SeenCard(group.patch, None, back, face_down=True, crops=crops) if nothing < _DOUBTFUL_BACK else None
    likely = 1 - nothing >= (_WORTH_ASKING if group.indices else _WORTH_ASKING_UNINDEXED)
    if not likely and not (alone and face + joker > _WORTH_ASKING_ALONE):
        return None
    if group.whole:
        # Few ordinary cards lack an index, so the weights lean to the joker. The reader must not be against it.
        as_joker = float(group.whole.marks[JOKER_MARK])
        allowed = min(1, 40 * as_joker / (as_joker + group.whole.lettered + 1e-9))
        # Against its word, the joker stays a guess only where the reader can name no card either.
        doubted = joker * (1 - allowed) * max(0.2, float(labels.max()) ** 2)
        face, joker = face + doubted, joker - doubted
    odds = np.append(labels * face, joker)
    guesses = tuple((*STANDARD_DECK, JOKER)[number] for number in np.argsort(-odds)[:_GUESSES])
    confidence = float(odds.max())
    worth_a_guess = (
        face > _WORTH_NAMING if group.indices and guesses[0] != JOKER else confidence > _WORTH_NAMING_UNINDEXED
    )
    indices = tuple(clue.find.patch for clue in group.indices)
    card = guesses[0] if worth_a_guess else None
    sure = confidence >= SURE and _is_legible(group, guesses[0]) and not group.pictured
    return SeenCard(group.patch, card, confidence, sure, False, guesses, indices, crops)
