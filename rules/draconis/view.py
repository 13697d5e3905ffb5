"""The task in hand in Draconis, and what each person can do about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.decks import DISCARDS, STOCK
from rules.draconis.contest import Contest
from rules.draconis.results import show, title
from rules.draconis.scoring import chance, total
from rules.draconis.task import ATTRIBUTES, FINAL, HAND, MAX_DIFFICULTY, PLAYED, Task, called
from rules.state import GM, PLAYER, Character, State
from rules.table import Table
from rules.text import percent
from rules.views import Action, Field, Group, Guarded, Secret, Side, TaskView, ask_gm, command, digit

_USUAL_DIFFICULTIES = range(1, 9)
_KEYS = dict(zip(ATTRIBUTES, "fihg", strict=True))


@dataclass(frozen=True, kw_only=True)
class DraconisView(TaskView):
    character: str | None
    attribute: str | None
    skill: str | None
    odds: Sequence[Mapping[str, Guarded[float]]]
    """The `chance` at each `difficulty`."""
    estimate: bool
    hand: Secret[Sequence[str]] | None


def _chance(state: State, task: Task, character: Character, difficulty: int, knows_hand: bool) -> float | None:
    """Face-down cards count as unseen, and so does a hand for all but its holder. So odds give nothing away."""
    deck, gm_deck = state.decks[character.id], state.decks[GM]
    known, pool = [*deck.pile(FINAL), *deck.pile(PLAYED)], deck.pile(STOCK) + deck.pile(HAND)
    drawn = task.draws(character)
    if deck.pile(FINAL) or (deck.virtual and task.played):
        drawn = 0
    elif deck.exhausted:
        pool, drawn = deck.pile(DISCARDS) or pool, 1
    elif deck.pile(HAND) and knows_hand:
        known, drawn = list(deck.pile(HAND)), 0
    elif drawn is None:
        return None
    elif not deck.virtual:
        drawn = min(drawn, deck.count)
    certain = task.leftovers[:difficulty] if len(task.leftovers) <= difficulty else []
    gm_pool = [card for card in gm_deck.pile(STOCK) + gm_deck.pile(PLAYED) if card not in certain]
    if len(gm_pool) + len(certain) < difficulty:
        certain, gm_pool = certain + gm_pool, list(gm_deck.pile(DISCARDS))
    return float(chance(pool, drawn, gm_pool, difficulty - len(certain), total(known) - total(certain)))


def _odds(state: State, contest: Contest, difficulty: int | None) -> dict[int, tuple[float, float]]:
    """For each difficulty, the chance as the holder of the hand knows it, and as the others do."""
    odds = {}
    for count in sorted({*_USUAL_DIFFICULTIES, difficulty or 1}) if contest.character else ():
        assert contest.character
        own, public = (_chance(state, contest.task, contest.character, count, knows) for knows in (True, False))
        if own is not None and public is not None:
            odds[count] = own, public
    return odds


def _prompt(state: State, contest: Contest) -> str:
    name = contest.character.name if contest.character else "The player"
    if contest.player_source == "final":
        return f"{name} is exhausted, and has only the final card"
    if contest.player_source == "new final" and not contest.player:
        return f"{name} is exhausted: show the final card"
    if contest.player_is_done:
        return "The GM turns the cards" if contest.difficulty else "The GM lays the cards"
    if contest.character and (draws := contest.task.draws(contest.character)):
        deck = state.decks[contest.character.id]
        return f"{name} draws {min(draws, deck.count + len(deck.pile(HAND))) or draws}"
    return "Withdraw, or play your cards" if contest.difficulty else "The GM lays cards face down"


def _warnings(contest: Contest, table: Table) -> list[str]:
    warnings = table.joker_warnings
    expected, draws = contest.laid or contest.task.difficulty, contest.task.draws(contest.character)
    if expected and contest.real_gm and contest.difficulty != expected:
        warnings.append(f"The GM has {contest.difficulty} cards at difficulty {expected}.")
    if draws and contest.player_source == "real" and len(contest.player) > draws:
        warnings.append(f"{len(contest.player)} cards were played, but only {draws} drawn.")
    if contest.player_source != "real" and any(face.card not in contest.player for face in contest.real_player):
        why = "this character's deck is virtual" if contest.player_source == "virtual" else "only the final card serves"
        warnings.append(f"Cards on the player's side are not counted: {why}.")
    if len({face.owner for face in contest.real_player} - {None}) > 1:
        warnings.append("Cards lie in more than one player's zone, and are added together.")
    for cards in (contest.gm, contest.player):
        twice = [card for card in dict.fromkeys(cards) if card and cards.count(card) > 1]
        warnings += [f"{card} lies twice on one side." for card in twice]
    return warnings


def _questions(state: State, contest: Contest, difficulty: int | None) -> Iterator[Secret[Group]]:
    if contest.real_gm and contest.player_is_done and (contest.gm_is_short or contest.gm_backs) and not state.open:
        why = "are still face down" if contest.gm_backs else "are missing"
        yield ask_gm(f"Some of the GM's cards {why}.", Action("Resolve without them", command("resolve_now")))
    for key, character in state.characters.items():
        if not (deck := state.decks[key]).virtual and not deck.exhausted and not deck.count:
            text = f"By the books, {character.name}'s deck has run out."
            yield ask_gm(text, Action("Exhausted", command("exhaust", character=key)))
    gm_deck = state.decks[GM]
    if not gm_deck.virtual and gm_deck.count < (difficulty or 1) and not state.open:
        text = (
            f"By the books, the GM's deck is down to {gm_deck.count}. Deal it, then shuffle the discards for the rest."
            if gm_deck.count
            else "By the books, the GM's deck is empty. Shuffle the discards."
        )
        yield ask_gm(text, Action("Reshuffled", command("reshuffle", deck=GM)))


def _beside_decks(state: State) -> Iterator[Group]:
    if (unnamed := [result for result in state.results if not result.character]) and state.characters:
        more = f" ({len(unnamed)} unnamed)" if len(unnamed) > 1 else ""
        names = [
            Action(each.name, command("correct", result=unnamed[-1].id, character=key))
            for key, each in state.characters.items()
        ]
        yield Group(text=f"Whose was “{show(unnamed[-1]).line}”?{more}", actions=names, place="deck question")
    for key in state.characters:
        actions = [Action("Rest", command("rest", character=key))]
        if not state.decks[key].virtual and not state.decks[key].exhausted:
            actions.append(Action("Exhausted", command("exhaust", character=key)))
        yield Group(actions=actions, place=f"deck {key}")


def _set_up(state: State, contest: Contest, difficulty: int | None, odds: Mapping[int, Secret[str]]) -> Iterator[Group]:
    task, character = contest.task, contest.character

    def choice(field: str, value: str, chosen: str | None, label: str, detail: object = "", key: str = "") -> Action:
        sent = command("task", **{field: "" if value == chosen else value})
        return Action(label, sent, detail=str(detail), pressed=value == chosen, key=key)

    if state.characters:
        chosen = character.id if character else None
        people = enumerate(state.characters.values())
        yield Group("Who", [choice("character", each.id, chosen, each.name, key=digit(n)) for n, each in people])
    sheet = character.sheet if character else {}
    attributes = [
        choice("attribute", name, task.attribute, state.settings.get(name, name), sheet.get(name, ""), _KEYS[name])
        for name in ATTRIBUTES
    ]
    yield Group("Attribute", attributes)
    if skills := sheet.get("skills"):
        yield Group("Skill", [choice("skill", name, task.skill, name, rating) for name, rating in skills.items()])
    counts = [
        Action(
            str(count), command("difficulty", difficulty=count), detail=odds.get(count, ""), pressed=count == difficulty
        )
        for count in sorted({*_USUAL_DIFFICULTIES, difficulty or 1})
    ]
    higher = [(count, str(count)) for count in range(_USUAL_DIFFICULTIES.stop, MAX_DIFFICULTY + 1)]
    more = Field("difficulty", "A higher difficulty", "choice", placeholder="…", choices=higher)
    yield Group("Difficulty", [*counts, Action("", command("difficulty"), [more])])


def _choices(state: State, contest: Contest, key: str | None, difficulty: int | None, on_phone: bool) -> Group:
    """Before the draw: committing, playing nothing and withdrawing."""
    task, actions = contest.task, []
    if key and not task.committed and (state.decks[key].virtual or contest.gm_virtual):
        actions.append(Action("Commit", command("commit", character=key), primary=True, key="m"))
    if contest.player_source == "real" and not (key and state.decks[key].virtual):
        label = "Play nothing" if on_phone else "Plays nothing"
        actions.append(Action(label, command("play", character=key), enabled=bool(difficulty)))
    if not task.committed:
        actions.append(Action("Withdraw", command("withdraw", character=key), enabled=bool(difficulty), key="w"))
    return Group(actions=actions)


def _virtual_hand(key: str, hand: Sequence[str]) -> Group:
    picks, under = Field("cards", "Hand", "cards", cards=hand), Field("under", "Under the deck", "order", cards=hand)
    play = command("play", character=key)
    return Group(
        actions=[
            Action("Play {picked}", play, [picks, under], primary=True, picks=1),
            Action("Play all", play | {"cards": " ".join(hand)}),
            Action("Play nothing", play),
        ]
    )


def _actions(
    state: State, contest: Contest, difficulty: int | None, odds: Mapping[int, Secret[str]], active: bool
) -> Iterator[Secret[Group]]:
    acting = contest.character.id if contest.character else None
    hand = state.decks[acting].pile(HAND) if acting else ()
    may_choose = not (state.open or contest.task.played or hand)
    yield from _questions(state, contest, difficulty)
    for group in (*_set_up(state, contest, difficulty, odds), *_beside_decks(state)):
        yield Secret(group, gm=True)
    if odds:
        yield Secret(Group(text="Chances are for playing every card drawn. ≈ marks an estimate."), gm=True)
    if may_choose:
        yield Secret(_choices(state, contest, acting, difficulty, on_phone=False), gm=True)
    if acting and difficulty and difficulty in odds and not state.open:
        yield Secret(Group(text=f"{odds[difficulty].value} to succeed, playing every card"), phone=acting)
    if acting and hand:
        elsewhere = Secret(Group(text="The player is choosing cards on their phone."), gm=True)
        yield Secret(_virtual_hand(acting, hand), elsewhere, holder=acting)
    for key in state.characters:
        theirs = active and acting in (None, key)
        if final := state.decks[key].pile(FINAL):
            yield Secret(Group("Final card", cards=final), phone=key)
        if theirs and may_choose:
            yield Secret(_choices(state, contest, key, difficulty, on_phone=True), phone=key)
        elif not theirs:
            yield Secret(Group(text="No task is waiting for you."), phone=key)
        if not (active and acting == key and not state.open):
            rest = command("rest", character=key)
            action = Action("Take a full rest", rest, confirm="Rest, and shuffle your discards back in?")
            yield Secret(Group(actions=[action]), phone=key)


def _side(side: str, label: str, cards: Sequence[str | None], backs: int = 0) -> Side:
    read = [card for card in cards if card]
    return Side(side, label, cards, total(read) if cards and len(read) == len(cards) else None, backs)


def view(state: State, table: Table) -> DraconisView:
    contest = Contest.gather(state, table)
    task, character = contest.task, contest.character
    key, name = (character.id, character.name) if character else ("", "")
    difficulty, gm_shown = contest.difficulty or task.difficulty, [] if contest.gm_virtual else contest.gm
    estimate = any(deck.estimate or deck.adjustment for deck in (state.decks.get(key), state.decks[GM]) if deck)
    odds, about = _odds(state, contest, difficulty), "≈" if estimate else ""
    worded = {n: Secret(about + percent(own), about + percent(rest), holder=key) for n, (own, rest) in odds.items()}
    active = bool(difficulty or contest.real_player or task.character or task.attribute)
    return DraconisView(
        active=active,
        title=title(name, called(task.attribute, state.settings), task.skill),
        headline=f"Difficulty {difficulty}" if difficulty else "",
        prompt=_prompt(state, contest),
        sides=[
            _side(PLAYER, name or "Player", contest.player),
            _side(GM, "GM", gm_shown, (difficulty or 0) - len(gm_shown)),
        ],
        difficulty=contest.difficulty,
        warnings=_warnings(contest, table),
        actions=list(_actions(state, contest, difficulty, worded, active)),
        character=key or None,
        attribute=task.attribute,
        skill=task.skill,
        odds=[{"difficulty": n, "chance": Secret(own, rest, holder=key)} for n, (own, rest) in odds.items()],
        estimate=estimate,
        hand=Secret(state.decks[key].pile(HAND), holder=key) if key else None,
    )
