"""Face-up cards: taken whole from artwork, or put together anew in a random design."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

import cv2
import numpy as np

from rules.cards import Card, Rank, Suit
from vision.geometry import Floats, Image
from vision.networks.labels import Language, printed_letter
from vision.scenes.artwork import ART_SIZE, ArtDeck
from vision.scenes.glyphs import crossed_q, embolden, letter_mask
from vision.scenes.library import Library
from vision.scenes.paint import Colour, blank, fit, hsv, paper_colour, scribble, stamp, stamp_both_ways, with_corners

_CORNER_PIPS = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_SIX_PIPS = [*_CORNER_PIPS, (-1, 0), (1, 0)]
_EIGHT_PIPS = [*_CORNER_PIPS, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3)]
_PIPS: dict[int, Sequence[Sequence[tuple[float, float]]]] = {
    2: [[(0, -1), (0, 1)]],
    3: [[(0, -1), (0, 0), (0, 1)]],
    4: [[*_CORNER_PIPS]],
    5: [[*_CORNER_PIPS, (0, 0)]],
    6: [[*_SIX_PIPS]],
    7: [[*_SIX_PIPS, (0, -0.5)]],
    8: [*[[*_SIX_PIPS, (0, -0.5), (0, 0.5)]] * 4, _EIGHT_PIPS],
    9: [[*_EIGHT_PIPS, (0, 0)]],
    10: [[*_EIGHT_PIPS, (0, -2 / 3), (0, 2 / 3)]],
}
_COURT_COLOURS = [(40, 40, 200), (150, 70, 30), (50, 200, 235), (25, 25, 25), (25, 25, 25), (245, 245, 245)]


@dataclass(frozen=True)
class Sprite:
    """Something to lay on a table, as a BGRA picture. `mark` is the reader's class, or None for clutter."""

    picture: Image
    mark: str | None = None
    card: Card | None = None
    indices: list[Floats] = field(default_factory=list)
    """The top and bottom of each index, as fractions of the picture's width and height."""
    beside: bool = False
    """Its indices run across, with the suit beside the rank. Their top and bottom are those of a square around them."""


def all_corners(x: float, top: float, bottom: float, four: bool) -> list[Floats]:
    upper = [np.array([[side, top], [side, bottom]]) for side in ((x, 1 - x) if four else (x,))]
    return upper + [1 - index for index in upper]


def art_face(deck: ArtDeck, card: Card, width: int, aspect: float = 1.44) -> Sprite:
    assert card.rank
    rank, suit = deck.index_boxes
    x = (rank[0] + rank[2] + suit[0] + suit[2]) / 4 / ART_SIZE[0]
    indices = all_corners(x, rank[1] / ART_SIZE[1], suit[3] / ART_SIZE[1], deck.four_corners)
    picture = with_corners(fit(deck.pictures[card], width, width * aspect))
    return Sprite(picture, printed_letter(card.rank, deck.language), card, indices)


@dataclass(frozen=True)
class Design:
    """The look of a deck. Lengths are in card widths. The defaults are a plain poker deck."""

    paper: Colour = (248, 250, 250)
    inks: tuple[Colour, ...] = ((30, 28, 28), (45, 35, 200), (45, 35, 200), (30, 28, 28))
    language: Language = Language.ENGLISH
    aspect: float = 1.4
    rank_height: float = 0.18
    rank_width: float = 0.115
    suit_height: float = 0.125
    gap: float = 0.025
    margin: tuple[float, float] = (0.045, 0.06)
    pip: float = 0.2
    boldness: int = 3
    four_corners: bool = False
    framed: bool = False
    ruled: bool = False
    """A line runs around each court card, outside its indices, as in the Paris pattern."""
    crossed_q: bool = False
    beside: bool = False
    pipless: bool = False
    """A deck for low vision or for a casino's cameras, whose indices leave no room for pips."""


def _random_inks(rng: Random) -> tuple[Colour, ...]:
    black = hsv(rng.uniform(0.5, 0.8), rng.uniform(0, 0.35), rng.uniform(0.03, 0.28))
    red = hsv(rng.gauss(0.995, 0.018), rng.uniform(0.6, 1), rng.uniform(0.55, 1))
    green, blue, amber = (
        hsv(rng.gauss(hue, 0.03), rng.uniform(0.6, 1), rng.uniform(0.4, 0.85)) for hue in (0.38, 0.6, 0.1)
    )

    def any_ink() -> Colour:
        return hsv(rng.uniform(0.06, 0.88), rng.uniform(0.5, 1), rng.uniform(0.3, 0.85))

    schemes = [
        (black, red, red, black),
        (black, red, blue, green),
        (green, red, amber, black),
        (blue, red, amber, green),
        # Makers agree on nothing but red hearts, so the reader must go by the shape.
        (rng.choice([black, any_ink()]), red, rng.choice([amber, any_ink()]), rng.choice([black, green, any_ink()])),
    ]
    return rng.choices(schemes, [76, 7, 4, 2, 11])[0]


def random_design(rng: Random) -> Design:
    jumbo = rng.random() < 0.17
    rank_height = rng.uniform(0.2, 0.33) if jumbo else rng.uniform(0.09, 0.2)
    rank_width = min(rank_height * rng.uniform(0.48, 0.95), 0.21 if jumbo else 0.135)
    paper, inks = paper_colour(rng), _random_inks(rng)
    if rng.random() < 0.05:
        paper = hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.05, 0.22))
        pale, warm = hsv(0.12, rng.uniform(0, 0.3), 0.85), hsv(rng.choice([0, 0.11]), rng.uniform(0.5, 0.9), 0.85)
        inks = pale, warm, warm, pale
    return Design(
        paper,
        inks,
        rng.choices(list(Language), [64, 14, 12, 10])[0],
        aspect=rng.uniform(1.36, 1.6),
        rank_height=rank_height,
        rank_width=rank_width,
        suit_height=min(rank_height * rng.uniform(0.55, 1.05), 0.21 if jumbo else 0.145),
        gap=rank_height * rng.uniform(0.06, 0.3),
        margin=(rng.uniform(0.02, 0.075), rng.uniform(0.035, 0.11)),
        pip=rng.uniform(0.11, 0.17) if jumbo else rng.uniform(0.16, 0.28),
        boldness=rng.choice([-2, -1, 0, 0, 0, 1, 2, 3, 4]),
        four_corners=rng.random() < 0.33,
        framed=rng.random() < (0.6 if jumbo else 0.07),
        ruled=not jumbo and rng.random() < 0.22,
        crossed_q=rng.random() < 0.25,
    )


def large_print(design: Design, rng: Random) -> Design:
    """The same deck with a huge index, or with the suit beside the rank."""
    beside = rng.random() < 0.6
    rank_height = rng.uniform(0.2, 0.5) if beside else rng.uniform(0.3, 0.58)
    rank_width = min(rank_height * rng.uniform(0.55, 0.9), 0.38 if beside else 0.42)
    return replace(
        design,
        rank_height=rank_height,
        rank_width=rank_width,
        suit_height=min(rank_height * rng.uniform(0.6, 1.05 if beside else 0.85), 0.42),
        # A gap of a whole width puts the suit in the other corner.
        gap=1 if beside and rank_height > 0.26 and rng.random() < 0.6 else rank_height * rng.uniform(0.06, 0.25),
        boldness=rng.choice([0, 2, 3, 4, 6]),
        four_corners=False,
        framed=False,
        beside=beside,
        pipless=True,
    )


def designed_face(design: Design, card: Card, width: int, library: Library, rng: Random) -> Sprite:
    """Glyphs are picked anew for each card, because their variety is what carries over to real decks."""
    assert card.rank and card.suit
    letter = printed_letter(card.rank, design.language)
    cut_letters = library.letters.get(letter, [])
    if letter == "Q" and design.crossed_q:
        glyph = embolden(crossed_q(rng.choice(library.fonts), rng), design.boldness)
    elif rng.random() < min(0.55, len(cut_letters) / 30):
        glyph = embolden(rng.choice(cut_letters), design.boldness // 2)
    else:
        glyph = embolden(letter_mask(letter, rng.choice(library.fonts), rng), design.boldness)
    symbol = rng.choice(library.suit_styles)[card.suit]
    ink = design.inks[list(Suit).index(card.suit)]
    sheet = blank(width, round(width * design.aspect), design.paper)
    (_draw_plain_middle if design.pipless else _draw_middle)(sheet, design, card, symbol, ink, library, rng)

    stretch = np.clip((glyph.shape[1] / len(glyph) / 0.7) ** 0.7, 0.4, 1.5) * rng.uniform(0.9, 1.1)
    rank = fit(
        glyph,
        min(design.rank_width * stretch, 0.42) * width,
        design.rank_height * width * (1.1 if letter == "Q" else 1),
    )
    slimness = rng.uniform(0.65, 0.92) if card.suit == Suit.DIAMONDS else rng.uniform(0.72, 1.05)
    suit = fit(symbol, design.suit_height * slimness * width, design.suit_height * width)
    x = max((design.margin[0] + design.rank_width / 2) * width, rank.shape[1] / 2 + 0.015 * width)
    top = design.margin[1] * width
    if design.beside:
        left = x - rank.shape[1] / 2
        right = min(left + rank.shape[1] + design.gap * width + suit.shape[1], (1 - design.margin[0]) * width)
        suit = fit(suit, min(suit.shape[1], right - left - rank.shape[1] - 0.02 * width), len(suit))
        stamp_both_ways(sheet, rank, x, y := top + len(rank) / 2, ink)
        stamp_both_ways(sheet, suit, right - suit.shape[1] / 2, y, ink)
        reach = 0.55 * (right - left)
        indices = all_corners((left + right) / 2 / width, (y - reach) / len(sheet), (y + reach) / len(sheet), False)
        return Sprite(with_corners(sheet), letter, card, indices, beside=True)
    bottom = top + len(rank) + design.gap * width + len(suit)
    for side in (x, width - x) if design.four_corners else (x,):
        stamp_both_ways(sheet, rank, side, top + len(rank) / 2, ink)
        stamp_both_ways(sheet, suit, side, bottom - len(suit) / 2, ink)
    indices = all_corners(x / width, top / len(sheet), bottom / len(sheet), design.four_corners)
    return Sprite(with_corners(sheet), letter, card, indices)


def _draw_plain_middle(
    sheet: Image, design: Design, card: Card, symbol: Image, ink: Colour, library: Library, rng: Random
) -> None:
    """Nothing, a bar code, a small picture, or the suit again."""
    height, width = sheet.shape[:2]
    across = (1 - 2 * (design.margin[0] + design.rank_width)) * width
    down = height - 2 * (design.margin[1] + design.rank_height) * width
    size, style = min(down if design.beside else across, 0.7 * width) * rng.uniform(0.6, 0.92), rng.random()
    if style < 0.22 or size < 0.14 * width:
        return
    if style < 0.52:
        bars = np.array([[255 * (rng.random() < 0.55) for _ in range(24)]], np.uint8)
        stamp(sheet, fit(bars, size * rng.uniform(0.7, 1.2), size), width / 2, height / 2, (30, 30, 30))
    elif style < 0.8 and card.rank and card.rank >= Rank.JACK:
        left, top = round((width - size) / 2), round((height - size * (1 if design.beside else 1.8)) / 2)
        _draw_court(sheet[top:-top, left:-left], design, card, fit(symbol, 3, 3), ink, library, rng)
    else:
        stamp(sheet, fit(symbol, size * 0.9, size), width / 2, height / 2, ink)
    if not design.beside and rng.random() < 0.2:
        size = design.suit_height * width
        stamp_both_ways(sheet, fit(symbol, size * 0.9, size), width - 0.05 * width - size / 2, 0.7 * size, ink)


def _draw_middle(
    sheet: Image, design: Design, card: Card, symbol: Image, ink: Colour, library: Library, rng: Random
) -> None:
    assert card.rank
    height, width = sheet.shape[:2]
    left = round(
        (design.margin[0] + max(design.rank_width, design.suit_height * 0.9) + rng.uniform(0.01, 0.04)) * width
    )
    top = round(height * (rng.uniform(0.14, 0.2) if design.rank_height > 0.2 else rng.uniform(0.06, 0.13)))
    middle = sheet[top:-top, left:-left]
    pip = fit(symbol, design.pip * width * rng.uniform(0.75, 0.98), design.pip * width)
    if design.framed and rng.random() < 0.5:
        middle[:] = middle * np.array([rng.uniform(0.7, 1), 0.98, 1])
    if card.rank >= Rank.JACK:
        _draw_court(middle, design, card, pip, ink, library, rng)
    elif card.rank == Rank.ACE:
        size = rng.choice([design.pip, design.pip, rng.uniform(0.25, 0.55)]) * width
        stamp(sheet, fit(symbol, size * 0.88, size), width / 2, height / 2, ink)
        if size > 0.3 * width and rng.random() < 0.7:
            scribble(sheet[height * 3 // 8 : height * 5 // 8, width // 3 : -width // 3], [design.paper, ink], 14, rng)
    else:
        across = max(min(width / 2 - left - pip.shape[1] * rng.uniform(0.35, 0.6), 0.25 * width), 0.5 * pip.shape[1])
        down = height / 2 - top - len(pip) * rng.uniform(0.5, 0.75)
        for x, y in rng.choice(_PIPS[card.rank]):
            stamp(sheet, pip[::-1] if y > 0 else pip, width / 2 + x * across, height / 2 + y * down, ink)
    if design.framed or (card.rank >= Rank.JACK and (design.ruled or rng.random() < 0.75)):
        colour = rng.choice([ink, design.inks[0], (160, 90, 50)])
        if design.ruled:
            left, top = (round(max(0.01, margin - rng.uniform(0.012, 0.04)) * width) for margin in design.margin)
        cv2.rectangle(sheet, (left, top), (width - left, height - top), colour, 1 + width // 260)


def _draw_court(
    middle: Image, design: Design, card: Card, pip: Image, ink: Colour, library: Library, rng: Random
) -> None:
    height, width = middle.shape[:2]
    if library.decks and rng.random() < 0.85:
        # Any court's picture will do, so that the reader learns the letter and not the portrait.
        deck = rng.choice(library.decks)
        inset = max(deck.index_boxes[0][2], deck.index_boxes[1][2]) + 5
        court = deck.pictures[Card(Rank(rng.randint(Rank.JACK, Rank.KING)), card.suit)][28:-28, inset:-inset]
        court = fit(court[:, :: rng.choice([1, 1, -1])], width, height)
        if design.paper[1] < 128:
            middle[:] = np.maximum(middle, (255 - court.mean(axis=2, keepdims=True)) * np.array(ink) / 255)
        else:
            middle[:] = cv2.multiply(court, middle, scale=1 / 255)
    else:
        scribble(middle, _COURT_COLOURS, 60, rng)
        middle[height - height // 2 :] = middle[: height // 2][::-1, ::-1]
        middle[: len(pip) + 3, : pip.shape[1] + 3] = middle[-len(pip) - 3 :, -pip.shape[1] - 3 :] = design.paper
        stamp_both_ways(middle, pip, pip.shape[1] / 2 + 2, len(pip) / 2 + 2, ink)
