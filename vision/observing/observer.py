"""Reads only what has changed and come to rest, whatever moves elsewhere."""

import math
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from rules.cards import JOKER
from vision.geometry import Box, Image, RotatedRect, bounds, joined, upright
from vision.motion.glimpse import is_unmoved
from vision.motion.snapshot import cut_out
from vision.motion.surface import Surface
from vision.observing.known import KnownPlaces, is_out_of_view
from vision.observing.landing import as_a_back, landed_on_a_pile, stirred_tops, unread_backs, with_unread_faces
from vision.reading import SeenCard
from vision.recogniser import Recogniser
from vision.tracking.observation import Find, Observation, View
from vision.tracking.place import is_partial

_RESTLESS_READ_EVERY = 0.7
"""In seconds. What never comes to rest, such as a fan in someone's hand, is read this often all the same."""
_SURVEY_EVERY = 0.3
"""A survey reads the whole picture, for cards of any size. It is dear, so there is at most one in this time."""
_BLOCKED_FOR = 5.0
"""A picture that has mostly changed and shows no card is taken for a blocked lens, for so long."""
_MOST_AVERAGED = 4


class Observer:
    """Give each frame to `observe`, and then tell `known.learn` what the tracker made of that."""

    surface: Surface
    known: KnownPlaces

    def __init__(self, recogniser: Recogniser) -> None:
        self.mirrored = False
        self._recogniser = recogniser
        self._recent: deque[tuple[Image, Image]] = deque(maxlen=_MOST_AVERAGED)
        """The last few pictures, each with its glimpse."""
        self._unexplained = 0.0
        self._size_was_guessed = False
        """Something was read since the last survey, with no card to tell the size."""
        self._read_restless_at = self._surveyed_at = self._familiar_at = -math.inf

    def start_over(self) -> None:
        self._recent.clear()

    def can_skip(self, glimpse: Image, time: float) -> bool:
        return glimpse.shape == self._recent[-1][1].shape and self.surface.can_skip(glimpse, time)

    def observe(
        self, picture: Image, glimpse: Image, time: float, wanted: Collection[int], width: float | None, survey: bool
    ) -> Observation | None:
        """The `wanted` places are read whether or not they have changed. None while the lens seems blocked."""
        if not self._recent or picture.shape != self._picture.shape:
            return self._begin(picture, glimpse, time, self._read(picture, (0, 0), None))
        self._recent.append((picture, glimpse))
        surface, known, before = self.surface, self.known.all, self.surface.from_first
        surface.update(glimpse, time, [each.patch for each in known if each.place.id])
        self.known.look(picture, camera_moved=surface.from_first is not before)
        if surface.is_strange and not any(each.showing(picture) for each in known):
            # The camera was aimed anew or the light was changed, unless someone is only leaning over the table.
            if time - max(self._familiar_at, self._surveyed_at) < _SURVEY_EVERY:
                return None
            self._surveyed_at, cards = time, self._read(picture, (0, 0), None)
            is_a_table = time - self._familiar_at > _BLOCKED_FOR or any(card.sure and card.card for card in cards)
            return self._begin(picture, glimpse, time, cards) if is_a_table else None
        self._familiar_at, width = time, width and width * math.hypot(*surface.from_first[:2, 0])
        finds, boxes = self._read_changes(time, wanted, width, survey)
        to_table = np.linalg.inv(surface.from_first)
        glances = {
            each.place.key: replace(each.glance, was_read=any(self._holds(box, each.patch) for box in boxes))
            for each in known
            if each.glance
        }
        on_table = (replace(find, card=find.card.moved(lambda patch: patch.transformed(to_table))) for find in finds)
        return Observation(time, tuple(on_table), glances)

    @property
    def _picture(self) -> Image:
        return self._recent[-1][0]

    @property
    def _everything(self) -> Box:
        return 0, 0, self._picture.shape[1], len(self._picture)

    def _begin(self, picture: Image, glimpse: Image, time: float, cards: Sequence[SeenCard]) -> Observation:
        self._recent, self._familiar_at = deque([(picture, glimpse)], _MOST_AVERAGED), time
        self.surface = Surface(glimpse, glimpse.shape[1] / picture.shape[1], time)
        if not any(card.sure or _has_a_rank(card) for card in cards):
            cards = []  # With no card beside it, a doubtful thing that never landed is a coaster or a marker.
        self.surface.guess_beneath([card.patch for card in cards])
        self.known = KnownPlaces(self.surface)
        # Nothing says yet that they are at rest.
        finds = (replace(find, steady=False) for find in self._finds(cards, self._everything))
        return Observation(time, tuple(finds), new_view=True)

    def _holds(self, box: Box, patch: RotatedRect) -> bool:
        """Whether the box has all that the picture has of a card."""
        corners = patch.scaled(0.9).corners().clip(0, self._everything[2:]).tolist()
        return all(box[0] <= x <= box[2] and box[1] <= y <= box[3] for x, y in corners)

    def _read_changes(
        self, time: float, wanted: Collection[int], known_width: float | None, survey: bool
    ) -> tuple[list[Find], list[Box]]:
        surface, picture, known = self.surface, self._picture, self.known.all
        # Cards that are too small for any to be sure must still be found again, to be asked about.
        guessed = [each.patch.width for each in known if _has_a_rank(each.card)] or [max(picture.shape[:2]) / 11]
        width, faces = known_width or median(guessed), self.known.faces
        if restless := time - self._read_restless_at > _RESTLESS_READ_EVERY:
            self._read_restless_at = time
        in_question = [
            each.card
            for each in known
            if each.place.key in wanted or (each.place.id and each.view is View.CHANGED and each.place.missed < 2)
        ]
        due = surface.unread(width, [each.patch for each in known if each.place.id], moving_too=restless)
        due += [card.patch for card in in_question]
        self._size_was_guessed = not known_width and (self._size_was_guessed or bool(due))
        if time - self._surveyed_at > _SURVEY_EVERY:
            self._surveyed_at, unexplained = time, surface.unexplained(each.patch for each in known)
            survey |= self._size_was_guessed or unexplained - self._unexplained > 0.5 * width**2
            self._unexplained, self._size_was_guessed = unexplained, False
        due = [upright(self._everything)] if survey else due
        # At a known size, indices are sought only on outlines. A card at the picture's edge may have none.
        unoutlined = [card.patch for card in in_question if card.sure and card.indices and not card.outlined]
        finds, boxes = list[Find](), []
        for box in joined([bounds([patch], 0.4 * width, picture) for patch in due + stirred_tops(self.known, surface)]):
            if (landed := landed_on_a_pile(self.known, box, picture, surface)) and (top := self._read_alone(landed)):
                finds.append(top)
            elif any(upright(box).contains(patch.centre) for patch in due):
                any_size = survey or any(self._holds(box, patch) for patch in unoutlined)
                # The corner of a card that is covered, or cut off by the box, could name its neighbour's outline.
                near = (old for old in known if old.patch.scaled(1.3).overlaps(upright(box)))
                partly = (old for old in near if old.is_covered or (old.place.sure and not self._holds(box, old.patch)))
                skip = [index for each in partly for index in each.showing(picture)]
                cards = self._read(self._steady_picture(box), box[:2], None if any_size else width, skip)
                cards += unread_backs(self.known.lying, cards, box, known_width, surface)
                finds += self._finds(with_unread_faces(faces, cards, picture, surface), box)
            else:
                continue
            boxes.append(box)
        return finds, boxes

    def _steady_picture(self, box: Box) -> Image:
        """The mean of the frames in which nothing moved here has less of the sensor's noise than any one."""
        *recent, (newest, glimpse) = self._recent
        mean = newest[part := np.s_[box[1] : box[3], box[0] : box[2]]]
        alike = (picture for picture, earlier in recent if is_unmoved(earlier, glimpse, box, newest))
        for number, picture in enumerate(alike, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / number, picture[part], 1 / number, 0)
        return mean

    def _read(
        self, part: Image, origin: tuple[int, int], width: float | None, skip: Sequence[RotatedRect] = ()
    ) -> list[SeenCard]:
        left, top = origin
        reading = self._recogniser.read(part, card_width=width, skip=[index.shifted(-left, -top) for index in skip])
        if any(card.sure and card.indices for card in reading.cards):
            self.mirrored = reading.mirrored
        return [card.moved(lambda patch: patch.shifted(left, top)) for card in reading.cards if not card.hidden]

    def _read_alone(self, patch: RotatedRect) -> Find | None:
        """On a pile, old corners crowd the top card's own. So a card that has landed there is cut out."""
        left, top, *_ = box = bounds([patch], 0.4 * patch.width, self._picture)
        cards = self._read(cut_out(self._steady_picture(box), patch.shifted(-left, -top)), (left, top), patch.width)
        card = max(cards, key=_rank, default=SeenCard(patch, None, 0.0, False))
        is_askew = any(abs(math.sin(index.angle - patch.angle)) > 0.5 for index in card.indices)
        # A card or a hand that is taken away can leave a change of just that shape too, but the table shows in it.
        has_left = not (card.card or card.outlined) and self.surface.bareness(patch) > 0.25
        if card.face_down or is_askew or has_left or sum(each.sure for each in cards) > 1:
            return None
        if any(face.is_hidden_by(card, self._picture) for face in self.known.faces):
            card = SeenCard(patch, None, 0.0, False)
        if is_partial(card) and any(face.shows_within(card, self._picture) for face in self.known.faces):
            return None  # An old corner shows within the cut, so what has come does not lie on top.
        # A top card shows both its indices, or a picture that agrees. One index alone may be a lower card's.
        if is_partial(card) and not card.pictured:
            card = replace(card, sure=False)
        if card.outlined or not card.indices:
            patch = replace(patch, angle=card.patch.angle)
        return Find(replace(card, patch=patch), self.surface.novelty(patch), landed=True)

    def _finds(self, cards: Sequence[SeenCard], box: Box) -> list[Find]:
        surface, finds = self.surface, []
        beside = [known.patch for known in self.known.lying]
        beside += [card.patch for card in cards if card.sure or (card.outlined and _has_a_rank(card))]
        for card in sorted(cards, key=_rank):  # Of cards that turn up together, those that show whole lie on top.
            is_held = self._holds(box, card.patch)
            if not (is_held or card.indices) or (not card.card and is_out_of_view(card, self._picture)):
                continue
            surer = [other.patch for other in cards if other.sure and _rank(other) > _rank(card) and card.confidence]
            news = surface.news((card.patch, *card.indices), surer, strictly=not (card.sure and card.indices))
            steady = is_held and not all(map(surface.is_moving, card.indices or [card.patch]))
            touched = surface.is_moving(card.patch) or surface.is_touched(card.patch, beside)
            is_doubted = not is_held or any(face.may_be_misread_as(card, self._picture) for face in self.known.faces)
            judged = replace(card, sure=False) if is_doubted else as_a_back(card, news)
            finds.append(Find(judged, news, steady, touched))
        return finds


def _has_a_rank(card: SeenCard) -> bool:
    return card.card not in (None, JOKER)


def _rank(card: SeenCard) -> tuple[bool, bool, float]:
    return card.sure and not card.face_down, not is_partial(card), card.confidence
