"""The task in hand in Draconis, as the pages show it."""

from collections.abc import Sequence

from rules import group
from rules.draconis.actions import actions
from rules.draconis.contest import Contest
from rules.draconis.odds import USUAL_DIFFICULTIES, Odds
from rules.draconis.results import title
from rules.draconis.scoring import total
from rules.draconis.task import HAND, called
from rules.state import GM, PLAYER, State
from rules.table import Table
from rules.text import joined
from rules.views import Board, Member, Side, TaskView


def _draws(state: State, contest: Contest) -> int | None:
    if not contest.character or not (draws := contest.task.draws(contest.character)):
        return None
    deck = state.decks[contest.character.id]
    return min(draws, deck.count + len(deck.pile(HAND))) or draws


def _prompt(state: State, contest: Contest) -> str:
    name = contest.character.name if contest.character else "The player"
    if contest.player_source == "final":
        return f"{name} is exhausted, and has only the final card"
    if contest.player_source == "new final" and not contest.player:
        return f"{name} is exhausted: show the final card"
    if contest.player_is_done:
        return "The GM turns the cards" if contest.difficulty or contest.task.difficulty else "The GM lays the cards"
    if draws := _draws(state, contest):
        return f"{name} draws {draws}"
    if contest.task.several:
        return f"{name} plays"
    return "Withdraw, or play your cards" if contest.difficulty else "The GM lays cards face down"


def _prompt_for_all(state: State, table: Table, contest: Contest) -> str:
    if contest.rival:
        due = [_prompt(state, each) for each in (contest, contest.rival) if not each.player_is_done]
        return " · ".join(due) or "Turn the cards"
    members = [Contest.gather(state, table, key) for key in group.still_to_play(state)]
    if all(each.player_is_done for each in members):
        return _prompt(state, contest)
    if not (contest.difficulty or contest.task.difficulty):
        return "The GM lays cards face down, once for everyone"
    return (
        "The GM's cards stand for everyone" if contest.task.first else "Everyone plays, and then the GM turns the cards"
    )


def _warnings(contest: Contest, table: Table) -> list[str]:
    warnings = table.joker_warnings
    expected, draws = contest.laid or contest.task.difficulty, contest.task.draws(contest.character)
    if expected and contest.real_gm and not contest.rival and contest.difficulty != expected:
        warnings.append(f"The GM has {contest.difficulty} cards at difficulty {expected}.")
    if draws and contest.player_source == "real" and len(contest.player) > draws:
        warnings.append(f"{len(contest.player)} cards were played, but only {draws} drawn.")
    if contest.player_source != "real" and any(face.card not in contest.player for face in contest.real_player):
        why = "this character's deck is virtual" if contest.player_source == "virtual" else "only the final card serves"
        warnings.append(f"Cards on the player's side are not counted: {why}.")
    if table.side(GM) and not contest.real_gm and not contest.rival:
        why = "the GM's deck is virtual" if contest.gm_virtual else "those that were turned first stand for everyone"
        warnings.append(f"Cards on the GM's side are not counted: {why}.")
    if len({face.owner for face in contest.real_player} - {None}) > 1:
        warnings.append("Cards lie in more than one player's zone, and are added together.")
    for cards in (contest.gm, contest.player):
        twice = [card for card in dict.fromkeys(cards) if card and cards.count(card) > 1]
        warnings += [f"{card} lies twice on one side." for card in twice]
    return warnings


def _side(side: str, label: str, cards: Sequence[str | None], backs: int = 0) -> Side:
    read = [card for card in cards if card]
    return Side(side, label, cards, total(read) if cards and len(read) == len(cards) else None, backs)


def _sides(contest: Contest, difficulty: int | None) -> list[Side]:
    name = contest.character.name if contest.character else "Player"
    if not (rival := contest.rival):
        gm = [] if contest.gm_virtual else contest.gm
        return [_side(PLAYER, name, contest.player), _side(GM, "GM", gm, (difficulty or 0) - len(gm))]

    def side(key: str, each: Contest, backs: int) -> Side:
        """Virtual cards stay face down, or whoever plays second would know what to beat."""
        label = each.character.name if each.character else ""
        return (
            _side(key, label, [], len(each.player))
            if each.player_source == "virtual"
            else _side(key, label, each.player, backs)
        )

    return [side(PLAYER, contest, 0), side(GM, rival, contest.gm_backs)]


def _board(state: State, table: Table, contest: Contest, gm: Side) -> Board | None:
    def waiter(key: str, name: str) -> Member:
        own = Contest.gather(state, table, key)
        draws = 1 if own.player_source == "new final" else _draws(state, own)
        status = "Ready" if own.player_is_done else f"Draws {draws}" if draws else "To play"
        is_up = own.character == contest.character and own.player_source != "virtual" and not own.task.played
        return Member(key, name, status, cards=own.player, current=is_up and not state.open)

    attribute, skill = contest.task.attribute, contest.task.skill
    if done := list(group.results_of(state).values()):
        attribute, skill = done[0].inputs["attribute"], next(filter(None, (r.inputs["skill"] for r in done)), None)
        gm = _side(GM, "GM", done[0].outcome["gm"])
    count = len(gm.cards) + gm.backs
    heading = joined(
        " · ", title("Together", called(attribute, state.settings), skill), f"Difficulty {count}" * bool(count)
    )
    return group.board(state, heading, waiter, gm, house_rule=True)


def view(state: State, table: Table) -> TaskView:
    contest = Contest.gather(state, table)
    task, character = contest.task, contest.character
    key, name = (character.id, character.name) if character else ("", "")
    difficulty = contest.difficulty or task.difficulty
    odds = Odds.of(state, contest, *() if task.several else sorted({*USUAL_DIFFICULTIES, difficulty or 1}))
    active = bool(difficulty or contest.real_player or task.owner or task.attribute or task.waiting or task.stakes)
    sides, others = _sides(contest, difficulty), [Contest.gather(state, table, each) for each in task.waiting]
    return TaskView(
        active=active,
        character=key if key and not task.waiting else None,
        title=title(name, called(task.attribute, state.settings), task.skill),
        headline=f"{name} against {sides[1].label}" if contest.rival else f"Difficulty {difficulty}" * bool(difficulty),
        prompt=_prompt_for_all(state, table, contest),
        sides=sides,
        difficulty=contest.difficulty,
        warnings=list(dict.fromkeys(text for each in (contest, *others) for text in _warnings(each, table))),
        board=_board(state, table, contest, sides[1]),
        house_rule=bool(task.several),
        actions=list(actions(state, table, contest, difficulty, odds, active)),
        stakes=task.stakes,
    )
