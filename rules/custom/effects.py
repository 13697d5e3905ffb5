"""What the rows that fit a draw do to the counters."""

from collections.abc import Mapping, Sequence

from rules.custom.amounts import Named, added_up, worked_out
from rules.custom.records import Inputs
from rules.custom.spec import ALL, CARDS_IN, FOE, MAX_DRAW, Counter, Move, Row, Rules
from rules.state import PLAYER


def counter_of(rules: Rules, key: str) -> Counter | None:
    """By its key in a draw's `counters`."""
    names = (key, key.removeprefix(FOE), key.partition(":")[0], key.rpartition(":")[0])
    return next((rules.counters[name] for name in names if name in rules.counters), None)


class Effects:
    """`names` has those of who draws and of the foe."""

    def __init__(self, rules: Rules, move: Move, inputs: Inputs, names: Mapping[str, str]) -> None:
        self._rules, self._move, self._names, self._drawn = rules, move, names, inputs["drawn"][PLAYER]
        self._gms = inputs.get("by_gm"), inputs.get("foe_is_gms")
        self._before, self._now = inputs["counters"], dict(inputs["counters"])
        self.changes: dict[str, list[int | None]] = {}
        self.deals: dict[str, int] = {}
        self.told: list[str] = []
        self.endings: list[str] = []

    @property
    def of_the_gms_drawer(self) -> list[str]:
        """The changed counters that are the drawer's own, if that is one of the GM's combatants."""
        counters = self._rules.counters
        return [key for key in self.changes if self._gms[0] and key in counters and counters[key].is_own]

    @property
    def of_everyone(self) -> list[str]:
        names = {key.partition(":")[0] for key in self.changes if ":" in key}
        return sorted(name for name in names if ALL + name in self._move.changes)

    def _keys(self, name: str) -> list[str]:
        """Those of the counters that a row means by this name."""
        bare, counter = name.removeprefix(ALL), self._rules.counters.get(name)
        if name in self._now or not (name.startswith(ALL) or (counter and counter.whose == "named")):
            return [name] if name in self._now else []
        involved = (key for key, is_gms in zip((bare, FOE + bare), self._gms, strict=True) if not is_gms)
        return [*(key for key in involved if key in self._now), *(k for k in self._now if k.startswith(f"{bare}:"))]

    def _value(self, key: str) -> int | None:
        counter = counter_of(self._rules, key)
        return counter.limited(self._now.get(key)) if counter else self._now.get(key)

    def apply(self, rows: Sequence[Row], cards: Sequence[str], named: Named) -> list[Row]:
        """Gives the rows that still apply once their `after` is judged."""
        for key in (CARDS_IN + self._move.own.goes_to(card) for card in self._drawn):
            self._now |= {key: (self._now[key] or 0) + 1} if key in self._now else {}
        applied = []
        for row in rows:
            so_far = {**named, **{key: self._value(key) for key in self._now}} if row.after else named
            if not all(wanted.holds(worked_out(amount, so_far)) for amount, wanted in row.after.items()):
                continue
            applied.append(row)
            self._now |= {key: added_up(value, named) for name, value in row.set for key in self._keys(name)}
            for key, by in ((key, by) for name, by in row.change for key in self._keys(name)):
                if (now := self._now[key]) is not None:
                    self._now[key] = now + added_up(by, named) * row.times(cards)
            for pile, count in row.deal:
                dealt = self.deals.get(pile, 0) + max(added_up(count, named), 0) * row.times(cards)
                self.deals[pile] = min(dealt, MAX_DRAW)
        for key, before in self._before.items():
            if (counter := counter_of(self._rules, key)) and (value := self._value(key)) != before:
                self.changes[key] = [before, value]
                if counter.has_ended(value) and not counter.has_ended(before):
                    self._end(key, counter)
        return applied

    def _end(self, key: str, counter: Counter) -> None:
        if counter.whose == "named":
            self.changes[key][1] = None
            self.told.append(f"{key.partition(':')[2]}: {counter.ending or 'done.'}")
        elif counter.ending:
            self.endings.append(counter.ending)
        elif ":" not in key:
            self.told.append(f"{self._names['foe' if key.startswith(FOE) else 'name']} is out.")
