"""What an evening came to: for each character, and its moments worth retelling."""

from collections.abc import Callable
from typing import TypedDict

from rules.game import Game
from rules.state import Json
from server.views.log import ShownResult


class CharacterRecap(TypedDict):
    name: str
    successes: int
    failures: int
    results: int
    expected: float | None
    luck: float | None
    """The successes beyond the `expected` number, among the results whose odds are known."""
    margins: list[int]
    deck: list[int]
    lines: list[str]


class Moment(TypedDict):
    label: str
    result: ShownResult


def _by_character(evening: list[Json]) -> list[tuple[str, list[Json]]]:
    """Each under the last name that they had."""
    results: dict[str, list[Json]] = {}
    for entry in evening:
        if "headline" in entry:
            results.setdefault(entry["character"] or entry["name"], []).append(entry)
        if "opponent" in entry:
            turned = {"success": not entry["success"], "margin": -entry["margin"], "chance": 1 - entry["chance"]}
            theirs = entry | turned | {"deck_left": None, "name": entry["opponent"]}
            results.setdefault(entry["opponent_id"], []).append(theirs)
    return [(each[-1]["name"] or "The table", each) for each in results.values()]


def characters(game: Game, evening: list[Json]) -> list[CharacterRecap]:
    recaps: list[CharacterRecap] = []
    for name, results in _by_character(evening):
        scored, lines = [result for result in results if result["type"] in game.scored], game.recap(results)
        with_odds = [each for each in scored if each["chance"] is not None and each.get("success") is not None]
        expected = sum(result["chance"] for result in with_odds)
        if scored or lines:
            recaps.append(
                {
                    "name": name,
                    "successes": sum(result.get("success") is True for result in scored),
                    "failures": sum(result.get("success") is False for result in scored),
                    "results": len(scored),
                    "expected": round(expected, 1) if with_odds else None,
                    "luck": round(sum(each["success"] for each in with_odds) - expected, 1) if with_odds else None,
                    "margins": [result["margin"] for result in scored if result.get("margin") is not None],
                    "deck": [result["deck_left"] for result in results if result["deck_left"] is not None],
                    "lines": lines,
                }
            )
    return recaps


def _wildness(result: Json) -> tuple[int, ...]:
    return result["tone"] == "best", result.get("margin") or 0, result.get("total") or 0


def moments(game: Game, evening: list[Json]) -> list[Moment]:
    """Of equal results, one with stakes is told, and then the later."""
    scored = [entry for entry in reversed(evening) if entry["type"] in game.scored]
    found: list[Moment] = []

    def tell(label: str, among: list[Json], measure: Callable[[Json], float | tuple[int, ...]]) -> None:
        untold = [result for result in among if all(result is not moment["result"] for moment in found)]
        if best := max(untold, key=lambda result: (measure(result), bool(result["stakes"])), default=None):
            found.append({"label": label, "result": best})

    # A natural 20 or 1 decides against its margin, and is then neither close nor wide.
    measured = [
        each for each in scored if each.get("margin") is not None and each.get("success") == (each["margin"] >= 0)
    ]
    tell("The closest call", measured, lambda result: -abs(result["margin"] + 0.5))
    wins = [result for result in scored if result.get("success") or result["tone"] == "best"]
    wins = [
        result for result in wins if result["tone"] not in ("worst", "bad", "close-bad")
    ]  # A monster's hit is none.
    tell("The wildest success", wins, _wildness)
    if not found and (prompts := [result for result in scored if game.is_prompt(result)]):
        tell("How it began", prompts[-1:], lambda _: 0)
        tell("Where we left off", prompts[:1], lambda _: 0)
    if not found:
        totals = [result for result in scored if result.get("total") is not None]
        tell("The highest draw", totals, lambda result: result["total"])
    return found
