"""What the rows that fit a draw do to the counters."""

from collections.abc import Mapping, Sequence

from rules.custom.amounts import Named, added_up, counter_with, worked_out
from rules.custom.piles import hand_from, hands_of
from rules.custom.records import Inputs
from rules.custom.scoring import Scorer
from rules.custom.spec import ALL, FOE, MAX_DRAW, Counter, Held, Row
from rules.options import defaults
from rules.state import PLAYER


class Effects:
    """`names` has those of who draws and of the foe."""

    def __init__(self, scorer: Scorer, inputs: Inputs, names: Mapping[str, str]) -> None:
        self._rules, self._move, self._names, self._sheet = scorer.rules, scorer.move, names, inputs["sheet"]
        self._gms = inputs.get("by_gm"), inputs.get("foe_is_gms")
        self._before, self._now = inputs["counters"], dict(inputs["counters"])
        self.changes: dict[str, list[int | None]] = {}
        self.deals: dict[str, int] = {}
        self.told: list[str] = []
        self.endings: list[str] = []
        self._move_cards(scorer, inputs["drawn"][PLAYER])

    def _count(self, pile: Held | None, by: int) -> None:
        if pile and pile.counter in self._now:
            self._now[pile.counter] = max((self._now[pile.counter] or 0) + by, 0)

    def _move_cards(self, scorer: Scorer, drawn: Sequence[str]) -> None:
        rules, side = self._rules, self._move.own
        if source := hand_from(rules, side, None):
            self._count(source, sum(map(scorer.brings_another, drawn[:-1])) - len(drawn))
        if self._move.cheat and len(drawn) > (scorer.taken(drawn) or len(drawn)):
            self._count(hands_of(rules, None)[0], -1)
        for card in drawn if side.to else ():
            self._count(rules.held.get(side.goes_to(card)), 1)

    def _counter(self, key: str) -> Counter | None:
        """By its key in a draw's `counters`. Its owner's stats stand in the draw's `sheet` under keys of that form."""
        counters = self._rules.counters
        names = (key, key.removeprefix(FOE), key.partition(":")[0], key.rpartition(":")[0])
        if not (name := next((name for name in names if name in counters), "")) or not counters[name].by_sheet:
            return counters.get(name)
        before, _, after = key.partition(name)
        usual = defaults(self._rules.sheet).items()
        return counter_with(counters[name], {stat: self._sheet.get(before + stat + after, n) for stat, n in usual})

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
        counter = self._counter(key)
        return counter.limited(self._now.get(key)) if counter else self._now.get(key)

    def apply(self, rows: Sequence[Row], cards: Sequence[str], named: Named) -> list[Row]:
        """Gives the rows that still apply once their `after` is judged."""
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
                dealt = min(max(added_up(count, named), 0) * row.times(cards), MAX_DRAW - self.deals.get(pile, 0))
                self.deals[pile] = self.deals.get(pile, 0) + dealt
                self._count(self._rules.held.get(pile), dealt)
        for key, before in self._before.items():
            if (counter := self._counter(key)) and (value := self._value(key)) != before:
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
