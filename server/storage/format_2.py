"""Brings the rows of formats 1 and 2 to format 3.

They kept the set-up, the order of turns and the counters in one dictionary, `play`, and the stakes beside it.
Each row's changes to those become the events that make the same change now.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import msgspec

from rules.events import CountersSet, Event, Placed, PlaySet, TaskSet, TurnsSet
from rules.state import GM, Combatant, Json, Placing, Turns
from server.storage.rows import as_stored

_DRACONIS = (
    "attribute skill difficulty committed played leftovers opponent opponent_attribute opponent_skill drawn hands"
)
_ROLL = "label bonus kind advantage disadvantage"


@dataclass(frozen=True)
class _Then:
    """What format 2 knew after a row."""

    play: Json = field(default_factory=dict)
    stakes: str = ""
    names: dict[str, str] = field(default_factory=dict)
    open: str | None = None

    def after(self, event: Json) -> "_Then":
        match event["type"]:
            case "PlayChanged":
                return replace(self, play=self.play | event["changes"])
            case "StakesSet":
                return replace(self, stakes=event["text"])
            case "CharacterSaved":
                return replace(self, names=self.names | {event["character"]["id"]: event["character"]["name"]})
            case "CharacterRemoved":
                return replace(self, names={key: name for key, name in self.names.items() if key != event["id"]})
            case "Opened" | "Closed":
                return replace(
                    self, open=event["result"]["id"] if event["type"] == "Opened" and event["result"] else None
                )
        return self


def _some(fields: Json, names: str = "", **more: object) -> Json:
    """Those that are not at their default."""
    found = {name: fields.get(name) for name in names.split()} | more
    return {name: value for name, value in found.items() if value or (value == 0 and name in ("modifier", "target"))}


def _tasks_and_play(game: str, then: _Then) -> tuple[dict[str, Json], Json]:
    play = then.play
    task = _some(play, "group", stakes=then.stakes, done=play.get("group_results"))
    if game == "draconis":
        return {GM: task | _some(play, _DRACONIS, owner=play.get("character"))}, {}
    if game == "solo":
        task |= _some(play, "aim question")
        return {GM: task and task | _some({}, owner=play.get("character"))}, _some(play, "character")
    if game != "d20":
        task |= _some(play, "given begun turned", owner=play.get("seat"), enough=play.get("done"))
        return {GM: task and task | _some(play, "move")}, _some(play, "move")
    task |= _some(play, f"{_ROLL} modifier target hidden secret", owner=play.get("seat"))
    lasting = _some(
        play, "set_after prepared may_discard lapsed swapped offer", ace_as_one=play.get("ace_as") == 1 and then.open
    )
    if play.get("pinned"):
        kind = task.pop("kind", None) if "target" in task else None
        lasting["pin"] = {"target": task.pop("target", None), "kind": kind, "hidden": task.pop("hidden", False)}
    return {GM: task} | {seat: _some(own, f"{_ROLL} modifier") for seat, own in play.get("own", {}).items()}, lasting


def _turns(game: str, then: _Then) -> Turns:
    play = then.play
    if game == "d20":
        order = tuple(Combatant(each["id"], each["name"], each["seat"]) for each in play.get("order", ()))
        return Turns(order, play.get("current"), round=play.get("round", 0))
    if game in ("draconis", "solo"):
        return Turns()
    present = [Combatant(key, name, key) for key, name in then.names.items() if key not in play.get("absent", ())]
    everyone = (*present, *(Combatant(name, name, GM) for name in play.get("extras", ())))
    held = tuple(each.id for each in everyone if each.id in play.get("held", ()))
    return Turns(everyone, play.get("current"), round=play.get("round", 1), held=held)


def _placings(before: Json, after: Json, events: list[Json]) -> Iterator[Event]:
    """Those that follow from no result. The others are worked out on replay."""
    if any(event["type"] == "Corrected" for event in events):
        return
    shown = {event["result"]["inputs"].get("entry") for event in events if event["type"] == "Closed"}
    values = {each["id"]: each["value"] for each in before.get("order", ())}
    for each in after.get("order", ()):
        if (value := each["value"]) is not None and value != values.get(each["id"]) and each["id"] not in shown:
            yield Placed(each["id"], Placing((value,), value))
    yield from (Placed(seat, None) for seat in before.get("dealt", {}) if seat not in after.get("dealt", {}))


def _changes(game: str, before: _Then, after: _Then, label: str, events: list[Json], first: bool) -> Iterator[Event]:
    (old_tasks, old_play), (tasks, play) = _tasks_and_play(game, before), _tasks_and_play(game, after)
    for giver in old_tasks | tasks:
        if tasks.get(giver, {}) != old_tasks.get(giver, {}):
            yield TaskSet(giver, tasks.get(giver, {}))
    if play != old_play:
        yield PlaySet(play)
    if (turns := _turns(game, after)) != (Turns() if first else _turns(game, before)):
        yield TurnsSet(turns)
    yield from _placings(before.play, after.play, events)
    if label == "new game":
        yield CountersSet({}, "", anew=True)
    elif label == "counter":
        counters, ending = after.play.get("counters", {}), after.play.get("ending", "")
        changed = dict(counters.items() - before.play.get("counters", {}).items())
        yield CountersSet(changed, None if ending == before.play.get("ending", "") else ending)


def _with_its_tasks(event: Json) -> Json:
    if event["type"] != "Opened" or not (result := event["result"]):
        return event
    own = [result["character"]] if result["kind"] == "roll" and result["character"] else []
    is_the_gms = result["kind"] not in ("initiative", "damage") and not result["inputs"].get("aside")
    return event | {"result": result | {"takes": [GM] * is_the_gms + own}}


class Upgrade:
    """Takes a campaign's rows in their order."""

    def __init__(self, game: str) -> None:
        self._game, self._after = game, dict[int, _Then]()

    def events(self, row_id: int, parent: int, label: str, text: str | msgspec.Raw) -> str | None:
        """None if the row is to stay as it is. A damaged one does, and is named by whatever reads it."""
        self._after[row_id] = before = after = self._after.get(parent, _Then())
        try:
            events = msgspec.json.decode(text, type=list[Json])
            for event in events:
                after = after.after(event)
            if after == before and parent and all(event["type"] not in ("Opened", "PlayChanged") for event in events):
                return None
            changes = list(map(as_stored, _changes(self._game, before, after, label, events, not parent)))
            kept = [_with_its_tasks(event) for event in events if event["type"] not in ("PlayChanged", "StakesSet")]
        except (msgspec.DecodeError, LookupError, TypeError, AttributeError):
            return None
        self._after[row_id] = after
        return msgspec.json.encode(kept + changes).decode()
