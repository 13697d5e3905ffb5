"""The real cards as the GM's page shows them, and what the GM is asked about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from rules.packs import label, labels
from rules.state import State, Unfinished
from rules.table import known
from rules.tasks import Task
from rules.text import joined
from rules.unfinished import was_never_turned
from rules.views import Action, Field, Group, command
from server.play.campaign import Campaign
from server.play.matching import BACK, NO_CARD, PhysicalCard

_UNFINISHED_SHOWN = 2


@dataclass(frozen=True)
class TableCardView:
    id: str
    side: str
    card: str | None
    sure: bool
    status: Literal["fresh", "doubt", "counted", "spent", "pile", "removed"]
    guesses: Sequence[str]
    question: str
    """What the GM is asked about a card in doubt."""
    left_over: bool
    """The doubt is whether it is new, and not which card it is."""
    place: str = ""


class Pictured(TypedDict):
    """What the camera adds to a card."""

    outline: Sequence[Sequence[float]] | None
    close_up: bool


class Repeat(TypedDict):
    """A result with cards that the books call discarded already."""

    result: str
    cards: list[str]
    text: str


def _the(card: str) -> str:
    return label(card) if label(card).casefold().startswith("the ") else f"the {label(card)}"


def _card(campaign: Campaign, card: PhysicalCard) -> TableCardView:
    twin, guesses, question = campaign.spread.find(card.twin), card.guesses, "Which card is this?"
    reading = card.card if card.read else None
    left_over = bool(twin and twin.state == "spent" and twin.card == reading)
    if left_over:
        question = "Is this card new, or left from before?"
    elif twin and campaign.spread.is_same_if_named(twin, twin.card, reading):
        guesses = tuple(dict.fromkeys(filter(None, (twin.card, card.card, *guesses))))
        which = "from before" if twin.seen or twin.state == "spent" else "that was typed"
        question = f"Is this {_the(twin.card or '')} {which}?"
    status: Literal["fresh", "doubt", "counted", "spent", "pile", "removed"] = "fresh" if card.sure else "doubt"
    if card.card == NO_CARD:
        status = "removed"
    elif card.state == "counted":
        status = "counted"
    elif card.state == "lying":
        status = "counted" if card.sure and card.is_face else "doubt" if card.is_face else "removed"
    elif card.state != "in play":
        status = "pile" if card.card == BACK else "spent"
    return TableCardView(card.id, card.side, card.card, card.sure, status, guesses, question, left_over, card.place)


def _swept_doubts(state: State) -> Iterator[TableCardView]:
    for card in (card for task in state.unfinished for card in task.cards if not card.card):
        question = "Which card was this? It has been swept away."
        question = "A GM's card was swept away unturned. Which was it?" if was_never_turned(card) else question
        yield TableCardView(card.id, card.side, None, False, "doubt", card.guesses, question, False)


def cards(campaign: Campaign) -> list[TableCardView]:
    return [*(_card(campaign, card) for card in campaign.spread.present), *_swept_doubts(campaign.state)]


def _unfinished(campaign: Campaign, task: Unfinished, more: int) -> Group:
    state, game = campaign.state, campaign.game
    owner = next((card.owner for card in task.cards if card.owner), None)
    then = Task.read(next(iter(task.tasks.values()), {}))
    character = state.characters.get(owner or then.owner or "")
    why = "while the camera was out" if task.unseen else "before they gave a result"
    text = f"Unfinished{f' ({character.name})' if character else ''}: the cards were taken away {why}."
    text = joined(" ", text, then.stakes and f"At stake: {then.stakes}.", f"({more} more)" * bool(more))
    fields = [
        Field(
            side, f"{name} cards", value=game.written(known([c for c in task.cards if c.side == side])), about=task.id
        )
        for side, name in game.sides.items()
        if game.whole_sides or not task.cards or any(card.side == side for card in task.cards)
    ]
    if not character and len(state.characters) > 1:
        names = [(key, each.name) for key, each in state.characters.items()]
        fields.append(Field("character", "Whose", "choice", "", "Whose?", names, about=task.id))
    actions = [Action("Finish", command("finish_task", id=task.id), fields)] * all(card.card for card in task.cards)
    actions.append(Action("Discard", command("discard_task", id=task.id)))
    return Group(f"unfinished {task.id}", actions, text, known(task.cards), place="question")


def repeat(campaign: Campaign) -> Repeat | None:
    state = campaign.state
    candidates = (campaign.journal.just_corrected, state.latest)
    if not (result := next((each for each in candidates if each and each.repeats and not each.answer), None)):
        return None
    parts = [f"{labels(each.cards)} ({campaign.game.deck_name(state, each.deck)})" for each in result.repeats]
    cards = [card for repeat in result.repeats for card in repeat.cards]
    return {"result": result.id, "cards": cards, "text": f"By the books, already discarded: {', '.join(parts)}."}


def questions(campaign: Campaign) -> Iterator[Group]:
    state, spread = campaign.state, campaign.spread
    if campaign.was_left:
        answers = {"As they were left": False, "They were shuffled": True}
        actions = [Action(text, command("resume", shuffled=shuffled)) for text, shuffled in answers.items()]
        yield Group(text="Welcome back. Are the real decks as you left them?", actions=actions, place="question")
    if found := [card for card in spread.cards if card.state == "found" and card.in_view]:
        answers = {"Not in play": False, "Count them": True}
        actions = [Action(text, command("answer_found", count=count)) for text, count in answers.items()]
        faces = [card.card for card in found if card.is_face and card.card]
        text = f"The camera started with {len(found)} card{'s' * (len(found) > 1)} in view. Is that part of a task?"
        yield Group(text=text, cards=faces, actions=actions, place="question")
    for place, task in enumerate(reversed(state.unfinished[-_UNFINISHED_SHOWN:]), 1):
        yield _unfinished(campaign, task, (len(state.unfinished) - place) * (place == _UNFINISHED_SHOWN))
