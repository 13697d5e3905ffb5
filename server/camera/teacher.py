"""Changes the taught deck. That runs a model and writes a file, so it is never done under the table's lock."""

import threading
from collections.abc import Sequence
from pathlib import Path

from rules.errors import IllegalError
from server.play.spread import NO_CARD
from server.storage.files import write_whole
from vision.reading import SeenCard
from vision.recogniser import Recogniser
from vision.stills.teaching import Example, TaughtDeck


class Teacher:
    def __init__(self, recogniser: Recogniser, path: Path) -> None:
        self._recogniser, self._path = recogniser, path
        self._one_at_a_time = threading.Lock()

    def teach(self, named: Sequence[tuple[SeenCard, str]], in_play: bool) -> None:
        """Learn what these cards are, as one lesson.

        In play, a GM also changes and removes cards that were read rightly. So a correction that goes against a sure
        reading only raises a doubt, until it is made again.
        """
        examples = [
            Example(crop, name, firm=not (in_play and card.sure))
            for card, name in named
            for crop in card.crops
            if not (card.sure and name == NO_CARD)
        ]
        if examples:
            with self._one_at_a_time:
                self._keep(self._recogniser.taught.with_examples(examples))

    def forget(self, lesson: int | None) -> None:
        """One lesson, or all of them."""
        with self._one_at_a_time:
            taught = self._recogniser.taught
            if lesson is not None and lesson not in taught.lessons:
                raise IllegalError("There is no such lesson. It may have been forgotten already.")
            self._keep(taught.emptied() if lesson is None else taught.without_lesson(lesson))

    def _keep(self, taught: TaughtDeck) -> None:
        write_whole(self._path, taught.to_bytes())
        self._recogniser.taught = taught
