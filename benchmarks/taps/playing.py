"""Plays a scene under the camera with the least effort that gives the right results, by what the page offers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, product

from rules.state import GM, PLAYER, Json
from server.laws.people import Refusal
from server.laws.table import Table

Wish = tuple[str, object]
"""A row's or a field's label, and what is wanted there. With no label, it is a button anywhere."""
TYPING = 3
"""In choosing between two ways, a typed field weighs as so many taps."""


@dataclass(frozen=True)
class Beat:
    """One thing that happens in the story. Of its wishes, only those are acted on that its results need."""

    cards: dict[str, str]
    """By side, or by a place's label."""
    results: Sequence[Json]
    """What each must say. "turn" is whose turn it is."""
    before: Sequence[Wish] = ()
    after: Sequence[Wish] = ()
    who: str = ""


@dataclass(frozen=True)
class Effort:
    done: tuple[str, ...] = ()
    taps: int = 0
    typed: int = 0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(self.done + other.done, self.taps + other.taps, self.typed + other.typed)

    @property
    def weight(self) -> int:
        return self.taps + TYPING * self.typed


@dataclass(frozen=True)
class Scene:
    game: str
    beats: Sequence[Beat]
    sheets: dict[str, Json] = field(default_factory=lambda: {"Ada": {}, "Bo": {}, "Cy": {}})
    entered: Sequence[Json] = ()
    """Commands that prepare the evening, and are not counted."""


class NotOffered(Exception):
    pass


def _command(action: Json, name: str = "", value: object = None) -> Json:
    command = dict(action["command"])
    for each in action["fields"]:
        if (given := value if each["name"] == name else each["value"]) is not None:
            outer, _, inner = each["name"].partition(".")
            command[outer] = {**command.get(outer, {}), inner: given} if inner else given
    return command


def _ways(view: Json, label: str, value: object) -> Iterator[tuple[Json, Effort]]:
    text = f"{label} {value}".strip()
    for group, action in ((g, a) for g in view["actions"] for a in g["actions"] if a["enabled"]):
        is_called = f"{action['label']} ".startswith((f"{value} ", f"{value}:"))
        if is_called and label in ("", group["label"], group["text"]) and not action["pressed"]:
            yield _command(action), Effort((text,), taps=1)
        for each in (each for each in action["fields"] if each["label"] == label):
            if each["kind"] in ("text", "number"):
                yield _command(action, each["name"], value), Effort((f"type {text}",), typed=1)
            for key in (key for key, name in each["choices"] if name == str(value)):
                yield _command(action, each["name"], key), Effort((text,), taps=1 + (each["kind"] == "choice"))


def _act(table: Table, wishes: Sequence[Wish]) -> Effort:
    effort = Effort()
    for label, value in wishes:
        if not (way := min(_ways(table.view(), label, value), key=lambda way: way[1].weight, default=None)):
            raise NotOffered
        table.send(way[0])
        effort += way[1]
    return effort


def _choices_of_place(table: Table, beat: Beat, name: str) -> list[tuple[str, str]]:
    """Each as its side and its id. A player uses nobody else's place."""
    owners = {None, *(key for key, each in table.campaign.state.characters.items() if each.name == beat.who)}
    open_to = [place for place in table.places if not place.keeps and place.owner in owners]
    return [(place.side, place.id) for place in open_to if name in (place.side, place.label)]


def _lay(table: Table, cards: Sequence[tuple[tuple[str, str], str]]) -> None:
    """One card at a time. Where the GM's whole hand is against the player's, it lies face down at first."""
    for (side, place), names in cards:
        for name in table.campaign.game.typed(names):
            table.place(side, name, face_up=not (side == GM and table.campaign.game.whole_sides), zone=place)
            table.look()
    for card in [card for card in table.lying if not card.face_up]:
        table.turn(card)
        table.look()


def _is_right(view: Json, known: set[str], beat: Beat) -> bool:
    new = [result for result in view["results"] if result["id"] not in known]
    turn = next((each["name"] for each in view["task"]["order"] if each["current"]), None)

    def fits(result: Json, key: str, wanted: object) -> bool:
        return wanted == (turn if key == "turn" else result.get(key))

    return len(new) == len(beat.results) and all(
        fits(result, *fact) for result, facts in zip(new, beat.results, strict=True) for fact in facts.items()
    )


def _questions(view: Json) -> int:
    return sum(group["place"] == "question" for group in view["actions"]) + bool(view["repeat"])


def _tries(table: Table, beat: Beat, before: Sequence[Wish], after: Sequence[Wish]) -> Iterator[tuple[Table, Effort]]:
    """With each place that the cards could go to."""
    with suppress(NotOffered, *Refusal):
        effort = _act(prepared := table.fork(), before)
        for where in product(*(_choices_of_place(table, beat, name) for name in beat.cards)):
            with suppress(NotOffered, *Refusal):
                _lay(tried := prepared.fork(), list(zip(where, beat.cards.values(), strict=True)))
                more = _act(tried, after)
                tried.sweep()
                yield tried, effort + more


def play(table: Table, beat: Beat) -> tuple[Table, Effort]:
    """Tries ever more of the wishes, alone or after a set-up that is offered again. A question counts as a tap."""
    view, best = table.view(), None
    known = {result["id"] for result in view["results"]}
    again = [("Again", a["label"]) for group in view["actions"] if group["label"] == "Again" for a in group["actions"]]
    wishes = [(True, wish) for wish in beat.before] + [(False, wish) for wish in beat.after]
    ways = [
        ([*first, *(wish for early, wish in chosen if early)], [wish for early, wish in chosen if not early])
        for first in ([], *([each] for each in again))
        for count in range(len(wishes) + 1)
        for chosen in combinations(wishes, count)
    ]
    for before, after in sorted(ways, key=lambda way: len(way[0]) + len(way[1])):
        if best and best[1].weight <= len(before) + len(after):
            break
        for tried, effort in _tries(table, beat, before, after):
            if _is_right(tried.view(), known, beat):
                asked = max(0, _questions(tried.view()) - _questions(view))
                found = tried, effort + Effort(("a question",) * asked, taps=asked)
                best = min(filter(None, (best, found)), key=lambda way: way[1].weight)
                if not asked:
                    break
    if not best:
        raise NotOffered(f"Nothing that is offered gives {beat}")
    return best


def own(who: str, cards: str, /, *before: Wish, gm: str = "", after: Sequence[Wish] = (), **facts: object) -> Beat:
    """A character's cards, which give one result."""
    sides = {GM: gm, PLAYER: cards} if gm else {PLAYER: cards}
    in_their_row = [(who, stat) for label, stat in before if label == "Stat"]
    return Beat(sides, [{"name": who, **facts}], [("", who), *before], [*after, *in_their_row], who)
