"""Keeps the recogniser to the packs of the campaign in play, and teaches them what is put right."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import cv2

from rules.errors import MalformedError
from rules.packs import FRENCH, Pack, face_name, is_reversed
from server.camera.evidence import Evidence
from server.packs.decks import as_known
from server.packs.library import PackLibrary
from server.packs.sources import Scan
from server.packs.taught import TaughtPack
from server.packs.teaching import corrected
from server.play.matching import BACK
from vision.geometry import Image, resize
from vision.identify import known
from vision.identify.reader import PackRecogniser
from vision.identify.repertoire import Repertoire
from vision.reading import points_away


class PacksInPlay:
    """`follow` needs the hub's lock, and `learn` must not have it."""

    def __init__(self, library: PackLibrary, recogniser: PackRecogniser, warn: Callable[[str], object]) -> None:
        self._library, self._recogniser, self._warn = library, recogniser, warn
        self.packs: Sequence[Pack] = (FRENCH,)
        self._taught: list[TaughtPack | None] = [None]
        self._opener = ThreadPoolExecutor(1, "open packs")

    def close(self) -> None:
        self._opener.shutdown(wait=False, cancel_futures=True)

    def follow(self, packs: Sequence[Pack]) -> bool:
        """Whether there is something new to read by. It is opened on a thread of its own, and readings wait for it."""
        taught = [self._library.taught.get(pack.name) for pack in packs]
        if (list(packs), taught) == (list(self.packs), self._taught):
            return False
        self.packs, self._taught = packs, taught
        pictured = [(pack, each) for pack, each in zip(packs, taught, strict=True) if each or pack.name != FRENCH.name]
        french = any(pack.name == FRENCH.name for pack in packs)
        opening: Future[Repertoire] | None = self._opener.submit(self._open, pictured, french) if pictured else None
        self._recogniser.repertoire = opening.result if opening else lambda: None
        return True

    def _open(self, pictured: Sequence[tuple[Pack, TaughtPack | None]], french: bool) -> Repertoire:
        opened: list[known.KnownPack] = []
        for pack, taught in pictured:
            try:
                each = as_known(taught or TaughtPack(pack), self._library.cache)
            except MalformedError as error:
                self._warn(f"{error} Teach it again under Decks. Until then, the {pack.name} pack is not read.")
                each = [known.learn(pack, ())]
            # Faces that the campaign lacks stay known, lest they be taken for their look-alikes.
            opened += [replace(part, pack=pack) for part in each]
        return Repertoire(opened, french=french)

    def learn(self, evidence: Evidence, card: str) -> None:
        """`card` is what the card truly is: a code, or a back."""
        seen, name = evidence.seen, known.BACK if card == BACK else face_name(card)
        # Nothing says whose back it is, where there are several packs.
        own = [pack for pack in self.packs if card in pack or (card == BACK and len(self.packs) == 1)]
        for pack in own:
            if pack.name == FRENCH.name and pack.name not in self._library.taught:
                continue
            mistaken = {face_name(code) for code, chance in seen.odds.names.items() if code in pack and chance > 0.2}
            mistaken |= {known.BACK} if seen.odds.back > 0.2 else set()
            picture = self._upright(evidence, pack, card)
            scan = None if picture is None else Scan.of("", name, picture)
            jpeg = scan.jpeg if scan and not scan.fault else None
            self._library.learn(pack, partial(corrected, name=name, jpeg=jpeg, mistaken_for=mistaken))

    def _upright(self, evidence: Evidence, pack: Pack, card: str) -> Image | None:
        """People leave out "reversed", so a face that is known already says itself which way up it is."""
        if (picture := evidence.seen.cut_out) is None:
            return None
        is_wide, repertoire = pack.shape > 1, self._recogniser.repertoire()
        picture = resize(picture, (picture.shape[1], round(picture.shape[1] * max(pack.shape, 1 / pack.shape))))
        turned = repertoire.namer.is_upside_down(picture, card) if repertoire else None
        if turned is None:
            turned = points_away(evidence.seen.patch.angle + is_wide * math.pi / 2, evidence.facing) != is_reversed(
                card
            )
        picture = cv2.rotate(picture, cv2.ROTATE_180) if turned else picture
        return cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE) if is_wide else picture
