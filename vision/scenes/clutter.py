"""Table tops, and the things on them that are not cards."""

from random import Random

import cv2
import numpy as np

from vision.geometry import Image, RotatedRect
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import text_mask
from vision.scenes.library import Library
from vision.scenes.paint import (
    Colour,
    any_colour,
    blank,
    blend,
    fit,
    hsv,
    paper_colour,
    pattern,
    random_part,
    rounded,
    scribble,
    shift_hue,
    stamp,
    with_corners,
)

_WORDS = "STR DEX 10 +2 AC 15 HP 8 Level 3 Quest d6 Notes 7 King A 4 Gold 25 The 9 Tomb Rules K 5 J Q 6 2".split()  # noqa: SIM905


def random_surface(width: int, height: int, library: Library, rng: Random) -> Image:
    """A table top, and sometimes its edge with whatever lies beyond."""
    sheet = _material(width, height, library, rng)
    if rng.random() < 0.1:
        _lay_tiles(sheet, rng)
    if rng.random() < 0.3:
        corner = RotatedRect(
            rng.uniform(0, width), rng.uniform(0, height), width * rng.uniform(0.7, 2), height * 1.5, rng.uniform(0, 7)
        )
        outline, beyond = corner.corners().astype(np.int32), np.full((height, width), 255, np.uint8)
        blend(sheet, _material(width, height, library, rng), cv2.fillConvexPoly(beyond, outline, 0, cv2.LINE_AA))
    return sheet


def tiled_surface(width: int, height: int, library: Library, rng: Random) -> Image:
    """A table top that is full of rectangles."""
    if rng.random() < 0.3:
        return pattern(width, height, any_colour(rng), any_colour(rng), rng, width // 2)
    sheet = _material(width, height, library, rng)
    _lay_tiles(sheet, rng)
    return sheet


def _lay_tiles(sheet: Image, rng: Random) -> None:
    """Parquet, tiles or a game board: rectangles of about a card's size that are part of the table."""
    height, width = sheet.shape[:2]
    side, count = rng.uniform(30, 130), rng.choice([2, 8])
    shades = np.array([[rng.uniform(0.6, 1.4) for _ in range(count)] for _ in range(count)], np.float32)
    shades = shades if count > 2 else np.array([shades[0], shades[0, ::-1]])
    tiles = fit(np.kron(shades, np.ones((24, 24), np.float32)), count * side, count * side * rng.uniform(1, 1.6))
    turn = cv2.getRotationMatrix2D((rng.uniform(0, width), 0), rng.choice([0, rng.uniform(0, 180)]), 1)
    light = cv2.warpAffine(tiles, turn, (width, height), borderMode=cv2.BORDER_WRAP)
    sheet[:] = cv2.convertScaleAbs(sheet * light[..., None])


def _material(width: int, height: int, library: Library, rng: Random) -> Image:
    style = rng.random()
    if library.surfaces and style < 0.66:
        picture = rng.choice(rng.choice(library.surfaces))
        if len(picture) < 200:
            zoom = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), rng.uniform(0.8, 3))
            sheet = cv2.warpAffine(picture, zoom, (width, height), borderMode=cv2.BORDER_REFLECT)
        else:
            sheet = random_part(picture, width, height, rng)
        return shift_hue(sheet, rng) if rng.random() < 0.2 else sheet
    if style > 0.93:
        return pattern(width, height, any_colour(rng), any_colour(rng), rng)
    felt, black, white = (
        hsv(0.38, 0.7, rng.uniform(0.2, 0.6)),
        hsv(0.6, 0.2, rng.uniform(0.03, 0.25)),
        paper_colour(rng),
    )
    sheet = blank(width, height, rng.choice([felt, black, white, any_colour(rng)]))
    if rng.random() < 0.35:
        for _ in range(rng.randint(1, 4)):
            x, y, reach = rng.randrange(width), rng.randrange(height), rng.randint(30, width)
            cv2.rectangle(sheet, (x, y), (x + reach, y + rng.randint(30, height)), any_colour(rng), rng.randint(1, 4))
    return cv2.convertScaleAbs(sheet, alpha=rng.uniform(0.75, 1))


def _write(sheet: Image, lines: int, size: float, ink: Colour, library: Library, rng: Random) -> None:
    font = rng.choice(library.fonts)
    for _ in range(lines):
        word = text_mask(rng.choice(_WORDS), font)
        x, y = rng.uniform(0.15, 0.85) * sheet.shape[1], rng.uniform(0.08, 0.92) * len(sheet)
        stamp(sheet, fit(word, word.shape[1] * size / len(word), size), x, y, ink)


def _cover(width: int, height: int, library: Library, rng: Random) -> Image:
    if library.surfaces and rng.random() < 0.6:
        return random_part(rng.choice(rng.choice(library.surfaces)), width, height, rng)
    return blank(width, height, any_colour(rng))


def _book(library: Library, rng: Random) -> tuple[Image, float]:
    sheet = _cover(150, rng.randint(180, 230), library, rng)
    _write(
        sheet, rng.randint(2, 5), rng.uniform(12, 26), rng.choice([paper_colour(rng), any_colour(rng)]), library, rng
    )
    sheet[:, : rng.randint(1, 12)] //= 2
    return with_corners(sheet, 0), rng.uniform(1.8, 3.4)


def _phone(library: Library, rng: Random) -> tuple[Image, float]:
    height = rng.randint(156, 178)
    sheet = blank(80, height, hsv(rng.random(), rng.uniform(0, 0.5), rng.choice([0.08, 0.15, rng.random()])))
    if rng.random() < 0.4:
        sheet[8:-8, 4:-4] = _cover(72, height - 16, library, rng)
        _write(sheet, 5, 7, paper_colour(rng), library, rng)
    else:
        cv2.circle(sheet, (16, 16), rng.randint(3, 9), (10, 10, 10), -1)
    return with_corners(sheet, 0.14), rng.uniform(1.05, 1.3)


def _coaster(library: Library, rng: Random) -> tuple[Image, float]:
    """Round or square: coasters, chips, mugs from above and dice trays."""
    sheet = (
        _cover(100, 100, library, rng)
        if rng.random() < 0.7
        else pattern(100, 100, any_colour(rng), paper_colour(rng), rng)
    )
    if rng.random() < 0.5:
        cv2.circle(
            sheet, (50, 50), rng.randint(30, 48), rng.choice([paper_colour(rng), any_colour(rng)]), rng.randint(2, 12)
        )
    _write(sheet, rng.randint(0, 1), 24, any_colour(rng), library, rng)
    return with_corners(sheet, rng.choice([0.49, 0.49, 0.08])), rng.choice([0.6, rng.uniform(1, 2.5)])


def _note(library: Library, rng: Random) -> tuple[Image, float]:
    sheet = blank(200, rng.randint(150, 290), rng.choice([paper_colour(rng), paper_colour(rng), hsv(0.15, 0.5, 1)]))
    for _ in range(rng.randint(0, 8)):
        x, y = rng.randrange(170), rng.randrange(len(sheet))
        cv2.rectangle(sheet, (x, y), (x + rng.randint(20, 120), y + rng.choice([0, 24])), (60, 60, 60))
    _write(
        sheet,
        rng.randint(4, 22),
        rng.uniform(6, 16),
        rng.choice([(30, 30, 30), (140, 50, 30), (40, 40, 190)]),
        library,
        rng,
    )
    return with_corners(sheet, 0), rng.uniform(1.3, 3.4)


def random_die(library: Library, rng: Random) -> tuple[Image, float]:
    body, ink = rng.choice([(paper_colour(rng), (20, 20, 20)), (any_colour(rng), paper_colour(rng))])
    sheet = blank(48, 48, body)
    if rng.random() < 0.5:
        stamp(sheet, fit(text_mask(str(rng.randint(1, 10)), rng.choice(library.fonts)), 20, 26), 24, 24, ink)
    else:
        for x, y in [(12, 12), (36, 12), (24, 24)][: rng.randint(1, 3)]:
            cv2.circle(sheet, (x, y), 5, ink, -1)
            cv2.circle(sheet, (48 - x, 48 - y), 5, ink, -1)
    return with_corners(sheet, 0.15), rng.uniform(0.22, 0.35)


def _chip(library: Library, rng: Random) -> tuple[Image, float]:
    body, ink = rng.sample([any_colour(rng), paper_colour(rng)], 2)
    sheet, marks = blank(64, 64, body), rng.choice([6, 8])
    for number in range(marks):
        cv2.ellipse(sheet, (32, 32), (29, 29), 360 * number / marks, 0, 14, ink, 6)
    return with_corners(sheet, 0.49), rng.uniform(0.55, 0.75)


def _lettering(library: Library, rng: Random) -> tuple[Image, float]:
    """A word printed on a mat, with letters as large as a low-vision card's."""
    words = ["BANKER", "BLACK JACK", "PAYS 3 TO 2", "Poker", "DISCARD", "DRAW", "QUEST 7", "10", "A", "K9", "Deck 4"]
    mask = text_mask(rng.choice(words), rng.choice(library.fonts))
    sheet = blank(mask.shape[1], len(mask), rng.choice([paper_colour(rng), any_colour(rng)]))
    return np.dstack([sheet, mask]), rng.uniform(0.25, 0.8) * mask.shape[1] / len(mask)


def card_box(library: Library, rng: Random, frame: Random | None = None) -> Sprite:
    """The place for a card, printed on a mat. Boxes with equal `frame`s differ only in their emblems."""
    frame = frame or rng
    mask, line, radius = np.zeros((146, 104), np.uint8), frame.randint(1, 5), frame.choice([0, 6, 12])
    for inset in (0, line + 4)[: frame.choice([1, 1, 2])]:
        for edge, paint in ((inset, 255), (inset + line, 0)):
            shape = rounded(104 - 2 * edge, 146 - 2 * edge, radius)
            mask[edge : 146 - edge, edge : 104 - edge][shape > 0] = paint
    sheet = blank(104, 146, frame.choice([paper_colour(frame), hsv(0.13, 0.7, 0.9), any_colour(frame)]))
    mask = cv2.convertScaleAbs(mask, alpha=frame.uniform(0.3, 1))
    if frame.random() < 0.6:
        word = text_mask(rng.choice(["DECK", "1", "BET", "&", "*", "Discard"]), rng.choice(library.fonts))
        emblem = word if rng.random() < 0.35 else rng.choice([*rng.choice(library.suit_styles).values()])
        scale = rng.randint(30, 80) / max(emblem.shape)
        emblem = fit(emblem, emblem.shape[1] * scale, len(emblem) * scale)
        top, left = 73 - len(emblem) // 2, 52 - emblem.shape[1] // 2
        part = np.s_[top : top + len(emblem), left : left + emblem.shape[1]]
        mask[part] = emblem
        if rng.random() < 0.6:
            sheet[part] = rng.choice([(20, 20, 20), (35, 30, 170), any_colour(rng)])
    return Sprite(np.dstack([sheet, mask]))


def _keyboard(library: Library, rng: Random) -> tuple[Image, float]:
    body, ink = rng.choice([((25, 25, 25), (225, 225, 225))] * 2 + [((215, 215, 215), (40, 40, 40))])
    sheet, font = blank(384, 168, body), rng.choice(library.fonts)
    for row in range(5):
        for x in range(6 + row * 9 % 30, 350, 32):
            cv2.rectangle(sheet, (x, 6 + row * 32), (x + 27, 33 + row * 32), (75, 75, 75), 1)
            for y in (14, 26)[: rng.randint(1, 2)]:
                stamp(
                    sheet, fit(text_mask(rng.choice("23456789AQKJDBRVH$%&@*#"), font), 7, 10), x + 12, y + row * 32, ink
                )
    return with_corners(sheet, 0.01), rng.uniform(3.5, 5)


def _marking(library: Library, rng: Random) -> tuple[Image, float]:
    """What is printed on a play mat: a card's place, or an ornament."""
    if rng.random() < 0.6:
        return card_box(library, rng).picture, rng.uniform(0.9, 1.35)
    mask = np.zeros((140, 100, 3), np.uint8)
    scribble(mask, [(255, 255, 255), (0, 0, 0)], rng.randint(8, 40), rng)
    mask[:, 50:] = mask[:, 49::-1]
    sheet = blank(100, 140, rng.choice([paper_colour(rng), any_colour(rng)]))
    return np.dstack([sheet, cv2.convertScaleAbs(mask[..., 0], alpha=rng.uniform(0.2, 1))]), rng.uniform(0.7, 1.4)


def random_clutter(library: Library, rng: Random) -> tuple[Sprite, float]:
    """An object, and its width in card widths."""
    if library.clutter and rng.random() < 0.45:
        picture = rng.choice(rng.choice(library.clutter))
        if picture.shape[2] == 3:
            return Sprite(with_corners(picture, 0)), rng.uniform(2.3, 3.5)
        return Sprite(picture), rng.uniform(0.3, 1.4) * min(1, 2 * picture.shape[1] / len(picture))
    kinds = [_book, _phone, _coaster, _note, _marking, _lettering] * 2 + [random_die, _keyboard, _chip]
    picture, width = rng.choice(kinds)(library, rng)
    return Sprite(picture), width


def random_lookalike(library: Library, rng: Random) -> Sprite:
    """An object of about a card's shape."""
    pages = [picture for group in library.clutter for picture in group if picture.shape[2] == 3]
    if pages and rng.random() < 0.1:
        return Sprite(with_corners(rng.choice(pages), 0))
    return Sprite(rng.choices([_book, _phone, _note, _marking, _coaster], [30, 25, 12, 28, 5])[0](library, rng)[0])


HAND_LENGTH = 2.8
"""From fingertips to wrist, in card widths."""


def random_hand(library: Library, rng: Random, arm: float = 1.0) -> Sprite:
    """A hand pointing left, with an arm `arm` times its length running off to the right."""
    if library.hands:
        hand = fit(rng.choice(library.hands), 200, 125)
    else:
        mask = np.zeros((125, 200), np.uint8)
        mask[30:105, 75:170] = rounded(95, 75, 28)
        mask[42:95, 150:] = 255
        for start, tip in [
            ((90, 40), (25, 32)),
            ((90, 58), (10, 56)),
            ((90, 76), (16, 80)),
            ((95, 94), (40, 104)),
            ((140, 40), (92, 11)),
        ]:
            cv2.line(mask, start, tip, 255, 17, cv2.LINE_AA)
        shade = 0.7 + 0.3 * cv2.blur(mask, (15, 15))[..., None] / 255
        hand = np.dstack([(shade * (140, 170, 225)).astype(np.uint8), mask])
    hand = cv2.copyMakeBorder(hand[:, :-3], 0, 0, 0, 3 + round(200 * arm), cv2.BORDER_REPLICATE)
    hand[..., :3] = hand[..., :3] * rng.uniform(0.5, 1)
    return Sprite(hand)
