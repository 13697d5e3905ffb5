"""The file in which lessons are kept."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from tests.helpers import table_picture
from vision.stills.teaching import Example, TaughtDeck, TeachingError

RELEASED = Path(__file__).parent / "format-1" / "data" / "taught.npz"


def test_one_lesson_is_forgotten_alone_also_after_a_restart(recogniser, tmp_path):
    cards = {str(card.card): card for card in recogniser.read(table_picture("9d 4c", "ks")).faces}
    deck = recogniser.taught.emptied()
    for lesson in (["9D", "4C"], ["KS"]):
        deck = deck.with_examples([Example(crop, code) for code in lesson for crop in cards[code].crops])
    (tmp_path / "taught.npz").write_bytes(deck.to_bytes())
    deck = TaughtDeck.load(deck.reader, tmp_path / "taught.npz")
    assert deck.lessons == {1: ["9D", "4C"], 2: ["KS"]}
    assert deck.without_lesson(1).lessons == {2: ["KS"]}
    assert deck.without_lesson(1).without_lesson(2).examples == ()


def test_each_card_of_a_released_file_is_a_lesson(recogniser):
    deck = TaughtDeck.load(recogniser.taught.reader, RELEASED)
    assert sorted(deck.lessons.values()) == sorted([label] for label in deck.labels) != []


def test_damage_anywhere_is_named_or_harmless(recogniser, tmp_path):
    whole, rng, path, refused = RELEASED.read_bytes(), Random(0), tmp_path / "taught.npz", 0
    labels = TaughtDeck.load(recogniser.taught.reader, RELEASED).labels
    for place in [*range(0, 200, 7), *rng.sample(range(len(whole)), 30), *range(len(whole) - 300, len(whole), 7)]:
        path.write_bytes(whole[:place] + rng.randbytes(4) + whole[place + 4 :])
        try:
            assert TaughtDeck.load(recogniser.taught.reader, path).labels == labels
        except TeachingError as error:
            assert "is damaged" in str(error)
            refused += 1
    assert refused > 30


def test_a_label_that_is_no_card_is_damage(recogniser, tmp_path):
    with np.load(RELEASED) as stored:
        np.savez(tmp_path / "taught.npz", **{**stored, "labels": np.full(len(stored["labels"]), "1X")})
    with pytest.raises(TeachingError, match="'1X' is no card"):
        TaughtDeck.load(recogniser.taught.reader, tmp_path / "taught.npz")
