"""Decides from a card's clues which card it is, and how sure that is."""

from collections.abc import Sequence

import numpy as np

from rules.cards import JOKER, STANDARD_DECK
from vision.geometry import Floats
from vision.grouping import Group
from vision.labels import BACK_MARK, JOKER_MARK, NOTHING_MARK, Kind
from vision.reader import Clue, softmax
from vision.reading import Crop, SeenCard

SURE = 0.9
_WORTH_A_GUESS = 0.5
_GUESSES = 4


def _evidence(probabilities: Floats, trust: float) -> Floats:
    """Log odds that allow for the clue being wrong altogether, so that no single one can overrule the rest."""
    return np.log(trust * probabilities + (1 - trust) / len(probabilities))


def _card_odds(group: Group) -> Floats:
    ranks, suits = np.zeros(13), np.zeros(4)
    # Corners share one glyph and one light, so a second is worth less than the first.
    weight = max(1, len(group.indices)) ** -0.4
    votes = [(clue, weight, 0.998 * clue.lettered) for clue in group.indices]
    if group.whole:
        votes.append((group.whole, 0.5 if group.indices else 1, 0.97))
    for clue, weight, trust in votes:
        ranks += weight * _evidence(clue.ranks, trust)
        suits += weight * _evidence(clue.suits, trust)
    return np.outer(softmax(suits), softmax(ranks)).ravel()


def _presence(clue: Clue, read_as_real: float) -> float:
    """The chance that a find is what the finder took it for, given both models' word."""
    score, read = min(clue.find.score, 0.9), min(max(read_as_real, 1e-4), 0.999)
    odds = (score / (1 - score) * 1.5) ** 2 * read / (1 - read) * 0.3
    return odds / (1 + odds)


def vote(group: Group) -> SeenCard | None:
    """None if the clues do not amount to a card."""
    whole, patch = group.whole, group.patch
    crops = tuple(Crop(clue.find.kind != Kind.INDEX, clue.crop) for clue in (whole, *group.indices) if clue)
    indexed = 1 - float(np.prod([1 - _presence(clue, clue.lettered) for clue in group.indices]))
    outlined = _presence(whole, 1 - whole.marks[NOTHING_MARK]) if whole else 0
    kinds = np.array([1.0, 0, 0])
    if whole:
        kinds = np.array([whole.lettered, whole.marks[JOKER_MARK], whole.marks[BACK_MARK]]) + 0.002
        kinds *= (1, 1, 0.05) if whole.find.kind == Kind.FACE else (0.05, 0.05, 1)
        # An ordinary card whose index was not found is rarer than a joker.
        kinds[0] *= 0.3 + indexed / (1.0005 - indexed)
        kinds /= kinds.sum()
    present = 1 - (1 - indexed) * (1 - outlined)
    if kinds[2] > 0.5:
        return SeenCard(patch, None, outlined, face_down=True, crops=crops) if outlined > 0.6 else None
    if present < (0.5 if group.indices else 0.85):
        return None
    odds = np.append(_card_odds(group) * kinds[0], kinds[1])
    best = np.argsort(-odds)[:_GUESSES]
    guesses = tuple((*STANDARD_DECK, JOKER)[number] for number in best)
    confidence = float(odds[best[0]] * present)
    legible = bool(group.indices) or guesses[0] == JOKER
    card = guesses[0] if group.indices or confidence > _WORTH_A_GUESS else None
    indices = tuple(clue.find.patch for clue in group.indices)
    return SeenCard(patch, card, confidence, legible and confidence >= SURE, False, guesses, indices, crops)


def plausible(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """Drop what cannot be a card beside the sure ones: far larger or smaller, or a part of one."""
    anchors = [card for card in cards if card.sure and card.indices]
    if not anchors:
        return list(cards)

    def fits(card: SeenCard) -> bool:
        nearest = min(anchors, key=lambda anchor: anchor.patch.distance(card.patch)).patch
        if not 0.62 < card.patch.height / nearest.height < 1.5:
            return False
        return bool(card.indices) or not nearest.contains(card.patch.centre, 0.75)

    return [card for card in cards if (card.sure and card.indices) or fits(card)]
