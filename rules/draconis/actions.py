"""What the GM and each player can do now."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rules import again
from rules.afterwards import fill_in
from rules.decks import FINAL
from rules.draconis.contest import Contest
from rules.draconis.odds import USUAL_DIFFICULTIES, Odds
from rules.draconis.results import show, title
from rules.draconis.task import ATTRIBUTES, HAND, MAX_DIFFICULTY, Task, called, skills_of
from rules.group import begin_action, members_row, still_to_play
from rules.state import GM, PLAYER, Character, Json, Result, State
from rules.table import Table
from rules.views import Action, Field, Group, Secret, ask_gm, ask_to_reshuffle, command, digit, for_gm, for_phones

_KEYS = dict(zip(ATTRIBUTES, "fihg", strict=True))


def _questions(state: State, contest: Contest, difficulty: int | None) -> Iterator[Secret[Group]]:
    if contest.real_gm and contest.player_is_done and (contest.gm_is_short or contest.gm_backs) and not state.open:
        why = "are still face down" if contest.gm_backs else "are missing"
        yield ask_gm(f"Some of the GM's cards {why}.", Action("Resolve without them", command("resolve_now")))
    for key, character in state.characters.items():
        if not (deck := state.decks[key]).virtual and not deck.exhausted and not deck.count:
            text = f"By the books, {character.name}'s deck has run out."
            yield ask_gm(text, Action("Exhausted", command("exhaust", character=key)))
    gm_deck = state.decks[GM]
    if not gm_deck.virtual and gm_deck.count < (difficulty or 1) and not (state.open or contest.task.first):
        short = f"down to {gm_deck.count}. Deal it, then shuffle the discards for the rest."
        yield ask_to_reshuffle(f"the GM's deck is {short if gm_deck.count else 'empty. Shuffle the discards.'}", GM)


def _is_busy(state: State, key: str) -> bool:
    """Whether a character has committed to a task that has no verdict yet."""
    task = Task.of(state)
    has_verdict = state.open and key in (state.open.character, task.opponent)
    return key in (task.several or [task.owner or ""]) and task.own(key).committed and not has_verdict


def _beside_decks(state: State) -> Iterator[Group]:
    unnamed = [result for result in state.results if not result.character]
    if unnamed and (real := [each for key, each in state.characters.items() if not state.decks[key].virtual]):
        more = f" ({len(unnamed)} unnamed)" if len(unnamed) > 1 else ""
        names = [Action(each.name, command("correct", result=unnamed[-1].id, character=each.id)) for each in real]
        yield Group(text=f"Whose was “{show(unnamed[-1]).line}”?{more}", actions=names, place="deck question")
    if state.characters:
        free = not any(_is_busy(state, key) for key in state.characters)
        question = "Everyone rests, and shuffles their discards in?"
        yield Group(
            actions=[Action("Rest the party", command("rest_party"), enabled=free, confirm=question)], place="decks"
        )
    for key in state.characters:
        actions = [Action("Rest", command("rest", character=key), enabled=not _is_busy(state, key))]
        if not state.decks[key].virtual and not state.decks[key].exhausted:
            actions.append(Action("Exhausted", command("exhaust", character=key)))
        yield Group(actions=actions, place=f"deck {key}")


def _draws_on(
    state: State, task: Task, sheet: Json, skills: Mapping[str, object], sent: Json, labels: tuple[str, str]
) -> Iterator[Group]:
    """The attribute and the skill. Only the GM's `task` has shortcuts."""

    def chip(field: str, value: str, label: str, rating: object, key: str = "") -> Action:
        pressed = value == getattr(task, field)
        return Action(label, sent | {field: "" if pressed else value}, detail=str(rating), pressed=pressed, key=key)

    keys = _KEYS if sent["type"] == "task" else {}
    names = {name: state.settings.get(name, name) for name in ATTRIBUTES}
    yield Group(labels[0], [chip("attribute", a, names[a], sheet.get(a, ""), keys.get(a, "")) for a in ATTRIBUTES])
    if skills:
        yield Group(labels[1], [chip("skill", name, name, rating) for name, rating in skills.items()])


def _again(state: State, table: Table, phone: str | None = None) -> Iterator[Group]:
    """A real difficulty is the number of cards that are laid, so only a dealt one is part of the set-up."""
    laid_by = {face.owner for face in table.side(PLAYER) if not face.counted} - {None}

    def repeat(result: Result) -> Action | None:
        key, attribute, skill = result.character, result.inputs["attribute"], result.inputs["skill"] or ""
        if not attribute or key not in state.characters or laid_by - {key} or phone not in (None, key):
            return None
        if "rival" in result.inputs or (skill and skill not in skills_of(state, [key])):
            return None
        label = title("" if phone else state.characters[key].name, called(attribute, state.settings), skill)
        sent = command("start_task" if phone else "task", character=key, attribute=attribute, skill=skill)
        if phone:
            return Action(label, sent)
        if state.decks[GM].virtual:
            dealt = sent | {"difficulty": min(len(result.outcome["gm"]), MAX_DIFFICULTY), "anew": True}
            return Action(label, dealt, detail=f"difficulty {dealt['difficulty']}")
        return Action(label, sent | {"anew": bool(state.open and state.open.inputs["attribute"])})

    return again.offers(state, repeat)


def _afterwards(state: State, phone: str | None) -> Iterator[Group]:
    """What the latest result lacks. While its cards lie there, the GM's set-up buttons fill it in."""
    result = state.latest
    if not result or (state.open and not phone) or not (state.open or state.order[-1:] == (result.id,)):
        return
    if result.inputs["source"] != "real" or result.inputs.keys() & {"rival", "first"}:
        return
    if phone and not result.character and not state.decks[phone].virtual:
        yield Group("It was by", [Action("Me", fill_in(result, phone))], place="result")
    if result.character not in state.characters or phone not in (None, result.character):
        return
    if not result.inputs["attribute"]:
        chips = [Action(state.settings.get(name, name), fill_in(result, phone, attribute=name)) for name in ATTRIBUTES]
        yield Group("It was for", chips, place="result")
    if not result.inputs["skill"] and (skills := skills_of(state, [result.character])):
        yield Group("It used", [Action(name, fill_in(result, phone, skill=name)) for name in skills], place="result")


def _who(state: State, character: Character | None, task: Task) -> Group:
    chosen = character.id if character else None
    chips = [
        Action(each.name, command("task", character="" if key == chosen else key), pressed=key == chosen, key=digit(n))
        for n, (key, each) in enumerate(state.characters.items())
    ]
    chips += begin_action(state, "Group: several characters against one difficulty (house rule)")
    if (
        chosen
        and chosen == task.owner
        and not state.open
        and (others := [(k, f"Against {c.name}") for k, c in state.characters.items() if k != chosen])
    ):
        label = "Against another character (house rule)"
        against = Field("opponent", label, "choice", task.opponent, "Against the GM", others)
        chips.append(Action("", command("oppose", character=chosen), [against]))
    return Group("Who", chips)


def _whose_cards(state: State, contest: Contest) -> Iterator[Group]:
    real = [key for key in still_to_play(state) if not state.decks[key].virtual and not state.decks[key].pile(FINAL)]
    chips = [
        Action(
            state.characters[key].name,
            command("task", character=key),
            detail="✓" * (key in contest.task.hands),
            pressed=key == contest.task.owner,
            key=digit(n),
        )
        for n, key in enumerate(real)
    ]
    if len(real) > 1 and contest.real_player and None not in contest.player and not state.open:
        chips.append(Action("Next player", command("next_player"), primary=True, key="x"))
    if real:
        yield Group("Cards of", chips)


def _difficulties(difficulty: int | None, odds: Odds) -> Group:
    counts = [
        Action(str(n), command("difficulty", difficulty=n), detail=odds.worded(n), pressed=n == difficulty)
        for n in sorted({*USUAL_DIFFICULTIES, difficulty or 1})
    ]
    higher = [(count, str(count)) for count in range(USUAL_DIFFICULTIES.stop, MAX_DIFFICULTY + 1)]
    more = Field("difficulty", "A higher difficulty", "choice", placeholder="…", choices=higher)
    return Group("Difficulty", [*counts, Action("", command("difficulty"), [more])])


def _fixed(group: Group) -> Group:
    """It shows what was chosen, which can no longer change."""
    actions = [replace(each, enabled=False) for each in group.actions if isinstance(each, Action) and each.label]
    return replace(group, actions=actions)


def _set_up(state: State, table: Table, contest: Contest, difficulty: int | None, odds: Odds) -> Iterator[Group]:
    task, character, labels = contest.task, contest.character, ("Attribute", "Skill")
    if still_to_play(state):
        yield members_row(state, "Group (house rule)", task.drawn)
        if not (task.drawn or task.first or state.open):
            skills = dict.fromkeys(skills_of(state, task.waiting), "")
            yield from _draws_on(state, task, {}, skills, command("task"), labels)
        if not (task.first or state.open or (task.drawn and task.difficulty)):
            yield _difficulties(difficulty, Odds())
        yield from _whose_cards(state, contest)
        return
    if task.several and state.open:
        task, character = Task(), None  # Whatever is tapped now is for the next task.
    shown = _fixed if task.under_way and not state.open else lambda group: group
    if state.characters:
        yield shown(_who(state, character, task))
    if state.open or not (task.under_way or task.opponent):
        yield from _again(state, table)
    sheet = character.sheet if character else {}
    skills = sheet.get("skills", {})
    if state.open and (task.skill or task.committed) and len(state.characters) > 1:
        skills = {}  # Another skill would begin the next task, which has no character yet.
    attributes, *rest = _draws_on(state, task, sheet, skills, command("task"), labels)
    if character and not task.owner:  # A skill is one character's, even if only their cards have named them so far.
        _, *rest = _draws_on(state, task, sheet, skills, command("task", character=character.id), labels)
    yield from map(shown, (attributes, *rest))
    if task.opponent and (rival := contest.rival) and (other := rival.character):
        labels = (f"{other.name}'s attribute", f"{other.name}'s skill")
        oppose = command("oppose", character=task.owner, opponent=other.id)
        yield from map(shown, _draws_on(state, rival.task, other.sheet, other.sheet["skills"], oppose, labels))
        yield Group(text=f"House rule: the higher total wins, and a tie goes to {character and character.name}.")
    else:
        yield shown(_difficulties(difficulty, odds)) if task.difficulty else _difficulties(difficulty, odds)
        if odds.chances:
            yield Group(text="Chances are for playing every card drawn. ≈ marks an estimate.")


def _choices(state: State, contest: Contest, key: str | None, difficulty: int | None, on_phone: bool) -> list[Action]:
    """Before the draw: committing, playing nothing and withdrawing."""
    # With no camera, real cards may lie face down although Upcard knows of none.
    task, actions = contest.task, []
    is_set = bool(difficulty or contest.rival or (contest.task.owner and not contest.gm_virtual))
    virtual = bool(key and state.decks[key].virtual)
    dealt = virtual or contest.gm_virtual
    if key and not task.committed and (dealt or (on_phone and is_set)):
        can = bool(task.difficulty or task.first or task.opponent or not contest.gm_virtual) and bool(
            task.attribute or not virtual or state.decks[key].exhausted
        )
        actions.append(Action("Commit", command("commit", character=key), primary=dealt, enabled=can, key="m"))
    if contest.player_source == "real" and not virtual:
        label = "Play nothing" if on_phone else "Plays nothing"
        actions.append(Action(label, command("play", character=key), enabled=is_set))
    if not task.committed:
        actions.append(Action("Withdraw", command("withdraw", character=key), enabled=is_set, key="w"))
    return actions


def _virtual_hand(key: str, hand: Sequence[str], tab: str) -> Group:
    picks, under = Field("cards", "Hand", "cards", cards=hand), Field("under", "Under the deck", "order", cards=hand)
    play = command("play", character=key)
    return Group(
        actions=[
            Action("Play {picked}", play, [picks, under], primary=True, picks=1),
            Action("Play all", play | {"cards": " ".join(hand)}),
            Action("Play nothing", play),
        ],
        tab=tab,
    )


def _playing(state: State, table: Table, contest: Contest, difficulty: int | None) -> Iterator[Secret[Group]]:
    """What the GM does for those who play, and the hands of virtual decks."""
    several = Task.of(state).several
    for each in [Contest.gather(state, table, key) for key in several] or [contest]:
        key, name = (each.character.id, each.character.name) if each.character else (None, "")
        tab = f"{name}'s hand" if several else ""
        if key and (hand := state.decks[key].pile(HAND)):
            elsewhere = Secret(Group(text=f"{name} is choosing cards on their phone."), gm=True)
            yield Secret(_virtual_hand(key, hand, tab), elsewhere, holder=key)
        elif _may_choose(state, each) and (each.character == contest.character or state.decks[key or GM].virtual):
            yield Secret(Group(name * bool(several), _choices(state, each, key, difficulty, on_phone=False)), gm=True)


def _may_choose(state: State, contest: Contest) -> bool:
    key = contest.character.id if contest.character else None
    holds_cards = key and state.decks[key].pile(HAND)
    return not (contest.task.played or holds_cards) and (not state.open or key in still_to_play(state))


def _phone(
    state: State, table: Table, contest: Contest, me: Character, difficulty: int | None, active: bool
) -> Iterator[Group]:
    several = Task.of(state).several
    acting = contest.character.id if contest.character else None
    theirs = me.id in several if several else active and acting in (None, me.id)
    own = Contest.gather(state, table, me.id) if several and theirs else contest
    is_over = bool(state.open) and not still_to_play(state)
    if final := state.decks[me.id].pile(FINAL):
        yield Group("Final card", cards=final)
    next_up = {face.owner for face in table.side(PLAYER) if not face.counted} - {None, me.id}
    if (is_over and not next_up) or (
        not is_over and not several and acting in (None, me.id) and not own.task.committed
    ):
        task, start = Task() if is_over else own.task, command("start_task", character=me.id)
        labels = ("Your attribute" if theirs and not is_over else "Start a task", "Your skill")
        yield from _draws_on(state, task, me.sheet, me.sheet["skills"], start, labels)
        yield from _again(state, table, me.id)
        has_sent_cards = not is_over and any(face.owner == me.id and not face.seen for face in own.real_player)
        if (task.owner == me.id or has_sent_cards) and not difficulty:
            yield Group(actions=[Action("Never mind", start | {"cancel": True})])
    if theirs and _may_choose(state, own):
        if difficulty and (odds := Odds.of(state, own, difficulty)).chances:
            yield Group(text=f"{odds.own(difficulty)} to succeed, playing every card")
        if difficulty or own.rival or (not own.gm_virtual and (own.task.owner or state.decks[me.id].virtual)):
            yield Group(actions=_choices(state, own, me.id, difficulty, on_phone=True))
        else:
            yield Group(text="The GM sets the difficulty.")
    elif active and not theirs and not is_over:
        yield Group(text="No task is waiting for you.")
    is_free = not (theirs and not is_over and (several or acting))
    if is_free:
        rest = Action(
            "Take a full rest", command("rest", character=me.id), confirm="Rest, and shuffle your discards in?"
        )
        yield Group(actions=[rest], place="aside")
    if not (deck := state.decks[me.id]).virtual and not deck.exhausted and (is_free or not deck.count):
        out = Action("My deck has run out", command("exhaust", character=me.id), confirm="Are you exhausted?")
        yield Group(actions=[out], place="aside")


def actions(
    state: State, table: Table, contest: Contest, difficulty: int | None, odds: Odds, active: bool
) -> Iterator[Secret[Group]]:
    yield from _questions(state, contest, difficulty)
    yield from for_gm((*_set_up(state, table, contest, difficulty, odds), *_beside_decks(state)))
    characters = state.characters
    yield from for_phones(characters, lambda key: _phone(state, table, contest, characters[key], difficulty, active))
    yield from _playing(state, table, contest, difficulty)
    if state.open or not active:
        yield from for_gm(_afterwards(state, None)) + for_phones(characters, lambda key: _afterwards(state, key))
