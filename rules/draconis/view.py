"""What each viewer sees of Draconis."""

from rules.decks import DISCARDS, STOCK
from rules.degrees import Degree, gauge
from rules.draconis.hands import Hands
from rules.draconis.scoring import chance, total
from rules.draconis.task import ATTRIBUTES, FINAL, HAND, PLAYED, Task
from rules.game import Table, Viewer
from rules.state import GM, Character, Json, Result, State

_ODDS_UP_TO = 8


def _title(name: str, attribute: str | None, skill: str | None) -> str:
    return " · ".join(filter(None, [name, " + ".join(filter(None, [attribute, skill]))]))


def show(result: Result) -> Json:
    outcome, degree = result.outcome, Degree(result.outcome["degree"])
    return outcome | {
        "title": _title(result.name, result.inputs["attribute"], result.inputs["skill"]),
        "sides": [
            {
                "side": "player",
                "label": result.name or "Player",
                "cards": outcome["player"],
                "total": outcome["player_total"],
            },
            {"side": GM, "label": "GM", "cards": outcome["gm"], "total": outcome["gm_total"]},
        ],
        "line": f"{outcome['player_total']} against {outcome['gm_total']}",
        "headline": degree.capitalize(),
        "tone": degree.tone,
        "gauge": gauge(outcome["margin"], result.settings),
        "unassigned": result.character is None,
    }


def _odds(state: State, task: Task, character: Character, difficulty: int, viewer: Viewer) -> float | None:
    """Face-down cards and other people's hands count as unseen, so the odds give nothing away."""
    deck, gm_deck = state.decks[character.id], state.decks[GM]
    known, pool, drawn = (
        [*deck.pile(FINAL), *deck.pile(PLAYED)],
        deck.pile(STOCK) + deck.pile(HAND),
        task.draws(character),
    )
    if deck.pile(FINAL) or (deck.virtual and task.played):
        drawn = 0
    elif deck.exhausted:
        pool, drawn = deck.pile(DISCARDS) or pool, 1
    elif deck.pile(HAND) and character.id in viewer.seats:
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


def _prompt(state: State, hands: Hands) -> str:
    name = hands.character.name if hands.character else "The player"
    if hands.player_source == "final":
        return f"{name} is exhausted, and has only the final card"
    if hands.player_source == "new final" and not hands.player:
        return f"{name} is exhausted: show the final card"
    if hands.player_is_done:
        return "The GM turns the cards" if hands.difficulty else "The GM lays the cards"
    if hands.character and (draws := hands.task.draws(hands.character)):
        deck = state.decks[hands.character.id]
        return f"{name} draws {min(draws, deck.count + len(deck.pile(HAND))) or draws}"
    return "Withdraw, or play your cards" if hands.difficulty else "The GM lays cards face down"


def _warnings(hands: Hands, table: Table) -> list[str]:
    warnings = table.joker_warnings
    expected, draws = hands.laid or hands.task.difficulty, hands.task.draws(hands.character)
    if expected and hands.real_gm and hands.difficulty != expected:
        warnings.append(f"The GM has {hands.difficulty} cards at difficulty {expected}.")
    if draws and hands.player_source == "real" and len(hands.player) > draws:
        warnings.append(f"{len(hands.player)} cards were played, but only {draws} drawn.")
    if hands.player_source != "real" and any(lying.card not in hands.player for lying in hands.real_player):
        why = "this character's deck is virtual" if hands.player_source == "virtual" else "only the final card serves"
        warnings.append(f"Cards on the player's side are not counted: {why}.")
    if len({lying.owner for lying in hands.real_player} - {None}) > 1:
        warnings.append("Cards lie in more than one player's zone, and are added together.")
    for cards in (hands.gm, hands.player):
        warnings += [
            f"{card} lies twice on one side." for card in dict.fromkeys(cards) if card and cards.count(card) > 1
        ]
    return warnings


def _waiting_for(hands: Hands) -> str:
    if not hands.real_gm or not hands.player_is_done:
        return ""
    if hands.gm_is_short:
        return "Some of the cards that the GM laid are missing."
    return "Some of the GM's cards are still face down." if hands.gm_backs else ""


def _proposals(state: State, difficulty: int | None) -> list[Json]:
    proposals: list[Json] = [
        {
            "text": f"By the books, {character.name}'s deck has run out.",
            "label": "Exhausted",
            "command": {"type": "exhaust", "character": key},
        }
        for key, character in state.characters.items()
        if not (deck := state.decks[key]).virtual and not deck.exhausted and not deck.count
    ]
    gm_deck = state.decks[GM]
    if not gm_deck.virtual and gm_deck.count < (difficulty or 1) and not state.open:
        text = (
            f"By the books, the GM's deck is down to {gm_deck.count}. Deal it, then shuffle the discards for the rest."
            if gm_deck.count
            else "By the books, the GM's deck is empty. Shuffle the discards."
        )
        proposals.append({"text": text, "label": "Reshuffled", "command": {"type": "reshuffle", "deck": GM}})
    return proposals


def view(state: State, table: Table, viewer: Viewer) -> Json:
    hands = Hands.gather(state, table)
    task, character = hands.task, hands.character
    difficulty = hands.difficulty or task.difficulty
    gm_shown = [] if hands.gm_virtual else hands.gm
    sides = [
        {"side": "player", "label": character.name if character else "Player", "cards": hands.player, "backs": 0},
        {"side": GM, "label": "GM", "cards": gm_shown, "backs": (difficulty or 0) - len(gm_shown)},
    ]
    for side, cards in zip(sides, (hands.player, gm_shown), strict=True):
        side["total"] = total([card for card in cards if card]) if cards and None not in cards else None
    odds = []
    if character:
        difficulties = sorted({*range(1, _ODDS_UP_TO + 1), difficulty or 1})
        odds = [{"difficulty": n, "chance": _odds(state, task, character, n, viewer)} for n in difficulties]
    deck = state.decks[character.id] if character else None
    return {
        "difficulty": hands.difficulty,
        "active": bool(difficulty or hands.real_player or task.character or task.attribute),
        "title": _title(character.name if character else "", task.attribute, task.skill),
        "headline": f"Difficulty {difficulty}" if difficulty else "",
        "prompt": _prompt(state, hands),
        "sides": sides,
        "warnings": _warnings(hands, table),
        "proposals": _proposals(state, difficulty) if viewer.is_gm else [],
        "waits_for_backs": _waiting_for(hands),
        "attributes": ATTRIBUTES,
        "character": character.id if character else None,
        "attribute": task.attribute,
        "skill": task.skill,
        "chosen_difficulty": difficulty,
        "committed": task.committed,
        "played": task.played,
        "source": hands.player_source,
        "odds": [row for row in odds if row["chance"] is not None],
        "estimate": any(each.estimate or each.adjustment for each in (deck, state.decks[GM]) if each),
        "hand": list(deck.pile(HAND)) if character and deck and character.id in viewer.seats else None,
        "finals": {key: each.pile(FINAL)[0] for key, each in state.decks.items() if each.pile(FINAL)},
    }
