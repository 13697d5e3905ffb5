"""Random things that people do with the log, and the laws that can be checked straight after them."""

from contextlib import suppress
from random import Random

from rules.state import Json
from server.laws.breaches import Breach, require_same
from server.laws.people import Refusal, filled
from server.laws.table import Table
from server.views.play_view import correction_form


def _verdict(entries: list[Json], key: str) -> Json | None:
    entry = next((each for each in entries if each["id"] == key), None)
    return entry and {name: entry.get(name) for name in ("character", "sides", "headline", "line", "text", "stakes")}


def edit_an_entry(table: Table, rng: Random) -> None:
    """Its form must change nothing if it is sent as it opens. It is then sent with one field changed."""
    state = table.campaign.state
    if not (results := [result for result in (*state.results[-4:], state.open) if result and not result.pending]):
        return
    result = rng.choice(results)
    for action in correction_form(table.campaign, result)["actions"]:
        if not (as_it_opens := filled(table, action, rng, {})):
            continue
        try:
            (other := table.fork()).send(as_it_opens)
        except Refusal as error:
            raise Breach(8, f"a correction that changes nothing is refused: {error}") from error
        verdicts = (_verdict(each.view()["results"], result.id) for each in (other, table))
        # It rightly takes up a new name, a monster entered since, or the rules under which it was brought back.
        then = (other.campaign.journal.before(result.id) or (state,))[0]
        if (then.characters, then.kinds) == (state.characters, state.kinds) and result.id not in table.brought_back:
            require_same(3, "a correction that changes nothing", *verdicts)
        one_field = action | {"command": as_it_opens, "fields": [rng.choice(action["fields"])]}
        with suppress(*Refusal):
            table.send(filled(table, one_field, rng) or as_it_opens)


def bring_back(table: Table, rng: Random) -> None:
    if undone := table.view()["undone"]:
        table.brought_back.append((entry := rng.choice(undone))["id"])
        try:
            table.send({"type": "bring_back", "id": entry["id"]})
        except Refusal as error:
            raise Breach(8, f"bringing an entry back is offered, and refused: {error}") from error
        if not _verdict(table.view()["log"], entry["id"]):
            raise Breach(6, "an entry that was brought back is not in the log")
