"""What the rows that fit a draw do to the counters."""

from collections.abc import Mapping, Sequence

from rules.custom.amounts import Named, SetUp, added_up
from rules.custom.spec import ALL, CARDS_IN, FOE, MAX_DRAW, Counter, Move, Row, Rules


def counter_of(rules: Rules, key: str) -> Counter | None:
    """By its key in a draw's `counters`."""
    names = (key, key.removeprefix(FOE), key.partition(":")[0], key.rpartition(":")[0])
    return next((rules.counters[name] for name in names if name in rules.counters), None)


class Effects:
    """`names` has who draws and the foe, and `gms` says of each whether they are one of the GM's."""

    def __init__(
        self, rules: Rules, move: Move, set_up: SetUp, names: Mapping[str, str], gms: tuple[bool, bool]
    ) -> None:
        self._rules, self._move, self._names, self._gms = rules, move, names, gms
        self._before, self._now = set_up["counters"], dict(set_up["counters"])
        self.changes: dict[str, list[int | None]] = {}
        self.deals: dict[str, int] = {}
        self.told: list[str] = []
        self.endings: list[str] = []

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

    def apply(self, rows: Sequence[Row], cards: Sequence[str], drawn: Sequence[str], named: Named) -> list[Row]:
        """Gives the rows that still apply once their `after` is judged."""
        for key in (CARDS_IN + self._move.own.goes_to(card) for card in drawn):
            self._now |= {key: (self._now[key] or 0) + 1} if key in self._now else {}
        applied = []
        for row in rows:
            if not all(wanted.holds(self._value(key)) for key, wanted in row.after.items()):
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
