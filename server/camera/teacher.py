"""Changes the taught deck. That runs a model and writes a file, so it is never done under the hub's lock."""

import threading
from pathlib import Path

from rules.errors import IllegalError
from rules.packs import FRENCH, pack_name
from rules.text import one_of
from server.camera import lessons
from server.camera.session import CameraSession, Changing
from server.play.matching import NO_CARD
from server.storage.errors import StorageError
from server.storage.files import write_whole
from vision.stills.teaching import Example, TaughtDeck


class Teacher:
    """Its methods take the hub's lock themselves, for as long as they need it."""

    def __init__(self, camera: CameraSession, path: Path, changing: Changing) -> None:
        self._camera, self._path, self._changing = camera, path, changing
        self.taught_ids: set[str] = set()
        """The cards that lay there at the last lesson, which the next step must not offer again."""
        self._one_at_a_time = threading.Lock()

    def practise(self, step: str) -> None:
        """Cards count for nothing during a test or a step of teaching. With no step, they count again."""
        with self._changing():
            self._camera.practice = step and one_of(step, ("test", *lessons.STEPS), "a step")
            if not step:
                self.taught_ids = set()

    def teach(self, names: dict[str, str], in_play: bool = False) -> None:
        """Learn what the cards with these ids are, as one lesson.

        In play, a GM also changes and removes cards that were read rightly. So a correction that goes against a sure
        reading only raises a doubt, until it is made again.
        """
        with self._changing():
            evidence, lying = self._camera.evidence, {card.spot.id for card in self._camera.in_view}
            named = [(evidence[key], name) for key, name in names.items() if key in evidence]
        for card, name in named:
            self._camera.packs.learn(card, name)
        examples = [
            Example(crop, name, firm=not (in_play and card.seen.sure))
            for card, name in named
            for crop in card.seen.crops
            if pack_name(name) == FRENCH.name and not (card.seen.sure and name == NO_CARD)
        ]
        if examples:
            with self._one_at_a_time:
                self._keep(self._camera.recogniser.taught.with_examples(examples))
        with self._changing():
            if self._camera.practice and not in_play:
                self.taught_ids = lying
                self._camera.taught_as |= names
            self._camera.read_again()

    def learn_from(self, card_id: str, name: str) -> None:
        """A correction in play. It stands even if the lesson cannot be stored."""
        try:
            self.teach({card_id: name}, in_play=True)
        except StorageError as error:
            with self._changing():
                self._camera.trouble = str(error)

    def forget(self, lesson: int | None = None) -> None:
        """One lesson, or all of them."""
        with self._one_at_a_time:
            taught = self._camera.recogniser.taught
            if lesson is not None and lesson not in taught.lessons:
                raise IllegalError("There is no such lesson. It may have been forgotten already.")
            self._keep(taught.emptied() if lesson is None else taught.without_lesson(lesson))
        with self._changing():
            self.taught_ids, self._camera.taught_as = set(), {}
            self._camera.read_again()

    def _keep(self, taught: TaughtDeck) -> None:
        write_whole(self._path, taught.to_bytes())
        self._camera.recogniser.taught = taught
