"""The campaign's part of each page's view: results, the task, decks, the cards on the table and what can be done."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypedDict

from rules.decks import DISCARDS
from rules.game import POWERS, Game, Power
from rules.games import game_of
from rules.options import Option
from rules.packs import FRENCH, labels, reverse
from rules.state import PLAYER, Character, Json, Note, Result, State
from rules.table import TableCard
from rules.transaction import Phase
from rules.views import Action, Field, Group, Guarded, TaskView, Viewer, command, gm_only, reveal
from server.play.campaign import Campaign
from server.views import questions
from server.views.log import Entry, ShownResult, show_note

_LOW_DECK = 10
OptionForms = list[Annotated[Json, Option]]


@dataclass(frozen=True)
class DeckView:
    id: str
    name: str
    count: Guarded[int | None]
    size: int
    seen: Guarded[int]
    virtual: bool
    exhausted: bool
    low: bool


class PlayView(TypedDict):
    """What every page is sent. `Annotated` names the record that each `Json` was, before it was revealed."""

    campaign: str
    campaign_id: str
    game: str
    game_title: str
    revision: int
    stage: Literal["result", "task"]
    announcement: str
    difficulty: int | None
    actions: list[Annotated[Json, Group]]
    task: Annotated[Json, TaskView]
    journal: bool
    results: list[ShownResult]
    decks: list[Annotated[Json, DeckView]]
    doubts: int


class PhoneView(PlayView):
    me: Annotated[Json, Character]
    deck: Annotated[Json, DeckView] | None
    sheet: OptionForms


class GmView(PlayView):
    sides: Mapping[str, str]
    options: OptionForms
    settings: Json
    sheet: OptionForms
    deck_each: bool
    discards: dict[str, tuple[str, ...]]
    log: list[Entry]
    undo: str | None
    redo: str | None
    undone: list[Entry]
    repeat: questions.Repeat | None
    cards: list[Annotated[Json, questions.TableCardView, questions.Pictured]]


def _decks(game: Game, state: State) -> Iterator[DeckView]:
    for key in dict.fromkeys(
        (*(key for key in state.characters if key in state.decks), *game.shared_decks, *state.decks)
    ):
        deck, level = state.decks[key], game.deck_level(state, key)
        low = key in state.characters and not deck.exhausted and isinstance(level, int) and level <= _LOW_DECK
        name, seen = game.deck_name(state, key), gm_only(len(deck.spent), len(deck.pile(DISCARDS)))
        yield DeckView(key, name, level, deck.size, seen, deck.virtual, deck.exhausted, low)


def _last_note(state: State) -> Note | None:
    return state.notes[-1] if state.notes and state.order[-1:] == (state.notes[-1].id,) else None


def shared_keys(campaign: Campaign, viewer: Viewer) -> PlayView:
    state, game, note = campaign.state, campaign.game, _last_note(campaign.state)
    task = reveal(campaign.task, viewer)
    every = filter(None, (*state.results, state.open))
    results = [shown for result in every if (shown := campaign.shown(result, viewer))]
    # A withdrawal ends a task, but an exhaustion or a reshuffle must not push aside the result that caused it.
    task_on_stage = task["active"] or (note and note.kind == "withdrawal")
    on_stage = results[-1] if results and (results[-1]["open"] or not task_on_stage) else None
    announcement = note.text if note and note.kind != "note" and not state.open else ""
    if note and note.kind == "withdrawal" and announcement and not task["headline"]:
        task["headline"], announcement = announcement, ""
    if board := task["board"]:
        is_theirs = on_stage and any(member["result"] == on_stage["id"] for member in board["members"])
        task["board"] = board if is_theirs or not (on_stage or board["over"]) else None
    return {
        "campaign": campaign.journal.facts["name"],
        "campaign_id": campaign.id,
        "game": game.name,
        "game_title": game.title,
        "revision": campaign.revision,
        "stage": "result" if on_stage else "task",
        "announcement": announcement,
        "difficulty": task["difficulty"],
        "actions": task.pop("actions"),
        "task": task,
        "journal": game.journal,
        "results": results,
        "decks": reveal(list(_decks(game, state)), viewer),
        "doubts": sum(not card.sure for card in campaign.spread.in_play),
    }


def option_forms(options: Sequence[Option]) -> OptionForms:
    return [vars(option) for option in options]


def character_keys(state: State, character: Character) -> Json:
    return vars(character) | {"colour": state.colours[character.id]}


def _example(game: Game) -> str:
    if game.packs[0] == FRENCH:
        return "ks" if game.single_cards else "ks 7h"
    first, *others = list(dict.fromkeys(game.cards))
    second = [reverse(card) if game.may_reverse(card) else card for card in others[-1:] if not game.single_cards]
    return labels([first, *second]).lower()


def _real_cards(campaign: Campaign, side: str, label: str, key: str = "") -> Field:
    game = campaign.game
    return Field(
        side,
        label,
        "deck",
        placeholder=_example(game),
        most=1 if game.single_cards else None,
        caption=game.side_labels(campaign.state, campaign.spread.table())[side],
        key=key,
    )


def player_keys(campaign: Campaign, character_id: str, powers: Collection[Power] = POWERS) -> PhoneView:
    state, game = campaign.state, campaign.game
    me, viewer = state.characters[character_id], Viewer(seats=frozenset([character_id]))
    view = shared_keys(campaign, viewer)
    deck = next((each for each in view["decks"] if each["id"] == campaign.deck_of(me.id)), None)
    if campaign.may_type(me.id):
        typed = _real_cards(campaign, PLAYER, "Your cards")
        play = Action("Play", command("cards", mode="auto"), [replace(typed, caption="", required=True)], primary=True)
        view["actions"].append(reveal(Group(actions=[play], place="typing"), viewer))
    groups = []
    for group in view["actions"]:
        allowed = [each for each in group["actions"] if not campaign.is_switched_off(each["command"], powers)]
        groups += [group | {"actions": allowed}] if allowed or not group["actions"] else []
    sheet = option_forms(game.sheet_in(state))
    return {**view, "actions": groups, "me": character_keys(state, me), "deck": deck, "sheet": sheet}


def _core_actions(campaign: Campaign) -> Iterator[Group]:
    state, game, spread = campaign.state, campaign.game, campaign.spread
    yield from questions.questions(campaign)
    if not game.journal:
        named = reveal(campaign.task.stakes, Viewer(is_gm=True))
        stakes = Field("text", "What is at stake", value=named, placeholder="What is at stake? (optional)", key="k")
        yield Group(actions=[Action("", command("stakes"), [stakes])], place="stakes")
    sides = [side for side in game.sides if game.counts(state, TableCard("", side, None))]
    if not sides or all(deck.virtual for deck in state.decks.values()):
        return
    boxes = [_real_cards(campaign, side, f"{game.sides[side]} cards", "" if n else "t") for n, side in enumerate(sides)]
    modes = {"Play": "auto"}
    if Phase.of(state) is Phase.OPEN and any(card.in_view for card in spread.counted):
        corrects = game.whole_sides and not spread.blind
        modes = {"Correct": "auto", "New task": "play"} if corrects else modes | {"Replace": "replace"}
    actions = [
        Action(label, command("cards", mode=mode), boxes, primary=mode == "auto") for label, mode in modes.items()
    ]
    yield Group(actions=actions, place="typing")


def correction_form(campaign: Campaign, result: Result) -> Json:
    then = (campaign.journal.before(result.id) or (campaign.state,))[0]
    fields = game_of(then).correction(campaign.state, result)
    correct = Action("Correct", command("correct", result=result.id), fields, primary=True)
    group = Group(actions=[correct]) if fields else Group(text="This entry cannot be corrected. Undo it instead.")
    return reveal(group, Viewer(is_gm=True))


def undone(campaign: Campaign) -> list[Entry]:
    """What the GM can bring back, oldest first."""
    entries = (entry for entry, _ in campaign.journal.undone().values())
    gm = Viewer(is_gm=True)
    shown = (show_note(each) if isinstance(each, Note) else campaign.shown(each, gm) for each in entries)
    return list(filter(None, shown))


def gm_keys(campaign: Campaign, viewer: Viewer) -> GmView:
    state, game, view = campaign.state, campaign.game, shared_keys(campaign, viewer)
    entries = {entry["id"]: entry for entry in (*view["results"], *map(show_note, state.notes))}
    return {
        **view,
        "sides": game.sides,
        "options": option_forms(game.options),
        "settings": game.settings(state),
        "sheet": option_forms(game.sheet_in(state)),
        "deck_each": game.deck_each,
        "discards": {key: deck.pile(DISCARDS) for key, deck in state.decks.items()},
        "log": [entries[key] for key in dict.fromkeys((*state.order, state.open and state.open.id)) if key in entries],
        "undo": campaign.journal.undo_label,
        "redo": campaign.journal.redo_label,
        "undone": undone(campaign),
        "repeat": questions.repeat(campaign),
        "actions": view["actions"] + reveal(list(_core_actions(campaign)), viewer),
        "cards": reveal(questions.cards(campaign), viewer),
    }
