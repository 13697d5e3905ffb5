"""The real cards in play, as a game is told of them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rules.cards import BLACK_JOKER, JOKER_CODE, RED_JOKER
from rules.errors import IllegalError, MalformedError
from rules.packs import FRENCH, Pack, label, pack_name, parse, titles, upright
from rules.shipped_packs import SHIPPED

MAX_CARDS_A_SIDE = 52


@dataclass(frozen=True)
class TableCard:
    """A face-up card. `card` is None while it is in doubt."""

    id: str
    side: str
    card: str | None
    owner: str | None = None
    """The owner of its place, or the character from whose phone it came."""
    seen: bool = False
    """The camera has seen it, and so will see it swept away."""
    guesses: tuple[str, ...] = ()
    counted: bool = False
    """It is part of the open result."""
    place: str = ""
    """The id of the place where it lay, or "" if no more than its side is known."""


@dataclass(frozen=True)
class Table:
    """Each card once, whether it was seen, typed or photographed. An open result's come first, then the oldest."""

    faces: tuple[TableCard, ...] = ()
    backs: Mapping[str, int] = field(default_factory=dict)
    laid: Mapping[str, int] = field(default_factory=dict)
    """How many lay face down on each side before the first was turned."""
    swept: tuple[TableCard, ...] = ()
    """Cards that were just swept away in the camera's sight, although no result had used them."""
    lying: tuple[TableCard, ...] = ()
    """The faces in the places that keep cards."""

    def lying_in(self, place: str) -> list[TableCard]:
        return [face for face in self.lying if face.place == place]

    def first_task(self, task_of: Callable[[TableCard], str | None]) -> tuple["Table", bool]:
        """The table without the cards of later tasks, and whether there are any. A result is then `final`.

        `task_of` names the task that a card's place stands for. A card for which it gives none goes with any task.
        """
        first = next(filter(None, map(task_of, [face for face in self.faces if face.counted] or self.faces)), None)
        faces = tuple(face for face in self.faces if face.counted or task_of(face) in (None, "", first))
        return replace(self, faces=faces), len(faces) < len(self.faces)

    def side(self, side: str) -> list[TableCard]:
        """Without jokers, for the games that have none."""
        return [face for face in self.faces if face.side == side and face.card != JOKER_CODE]

    @property
    def joker_warnings(self) -> list[str]:
        jokers = any(face.card == JOKER_CODE for face in self.faces)
        return ["A joker is on the table. It is no part of this game, and is not counted."] if jokers else []


def known(faces: Sequence[TableCard]) -> list[str]:
    return [face.card for face in faces if face.card]


def _parse(text: str, packs: Sequence[Pack]) -> tuple[str, ...]:
    """The name of another pack's card is no typing mistake, so the message says which pack the game needs."""
    try:
        return parse(text, packs)
    except MalformedError as error:
        for other in (pack for pack in SHIPPED.values() if pack not in packs):
            strangers = []
            with suppress(MalformedError):
                strangers = [card for card in parse(text, [*packs, other]) if pack_name(card) == other.name]
            if strangers:
                message = f"{label(strangers[0])} is a card of {titles([other])}. This game needs {titles(packs)}."
                raise MalformedError(message) from error
        raise


def typed_cards(
    text: str, packs: Sequence[Pack] = (FRENCH,), *, jokers: bool = False, colours: bool = False
) -> list[str]:
    """Without `colours`, the red joker and the black are each just a joker."""
    cards = [JOKER_CODE if card in (RED_JOKER, BLACK_JOKER) and not colours else card for card in _parse(text, packs)]
    if len(cards) > MAX_CARDS_A_SIDE:
        raise IllegalError(f"A side is limited to {MAX_CARDS_A_SIDE} cards.")
    if JOKER_CODE in cards and not jokers:
        raise IllegalError("Jokers are no part of this game.")
    return cards


def chosen_cards(text: str, hand: Sequence[str], packs: Sequence[Pack] = (FRENCH,)) -> list[str]:
    """Cards of a hand, each the way up that it lies there."""
    colours, left, chosen = RED_JOKER in hand or BLACK_JOKER in hand, list(hand), []
    for card in typed_cards(text, packs, jokers=JOKER_CODE in hand, colours=colours):
        if not (alike := [each for each in left if upright(each) == upright(card)]):
            raise IllegalError(f"{label(card)} is not in that hand, or was named twice.")
        chosen.append(card if card in alike else alike[0])
        left.remove(chosen[-1])
    return chosen
