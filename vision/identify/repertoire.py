"""All that is known of the packs on one table, ready to be searched."""

from collections.abc import Sequence

from vision.identify.keypoints import KeypointIndex
from vision.identify.known import BACK, KnownPack
from vision.identify.naming import Namer


class Repertoire:
    def __init__(self, packs: Sequence[KnownPack], *, french: bool = False) -> None:
        """With `french`, that pack is read by its indices as well."""
        self.french, self.namer = french, Namer(packs)
        self.index = KeypointIndex([example.keypoints for example in self.namer.examples])
        with_backs = {known.pack.name for known in packs if any(each.name == BACK for each in known.examples)}
        self.backs_known = all(known.pack.name in with_backs for known in packs)
