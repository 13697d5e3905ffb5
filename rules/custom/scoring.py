"""What some cards come to under a move."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from rules.cards import Code
from rules.custom.poker import HANDS, best_hand
from rules.custom.spec import ANY_STAT, ASK, MAX_DRAW, Move, Row, Rules
from rules.custom.words import JOKERS, SUITS

Tone = Literal["best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral"]


class SetUp(TypedDict):
    """All that a draw depends on besides its cards."""

    move: str
    given: dict[str, int | str]
    """What was typed, picked or rolled for each of the move's slots."""
    sheet: dict[str, int]
    counters: dict[str, int | None]


class Outcome(TypedDict):
    move: str
    cards: list[Code]
    """Those that count."""
    card: Code | None
    """The best of them, which an outcome's `card` is about."""
    gm: list[Code]
    total: int
    target: int | None
    margin: int | None
    success: bool | None
    hand: str | None
    rank: list[int]
    """Sorts draws, the best last."""
    part: str
    """As in "round 2" or "card 2 of 4"."""
    line: str
    label: str
    text: str
    tone: Tone
    changes: dict[str, list[int | None]]
    """Each counter's value before and after."""
    ending: str


def slots(move: Move) -> Iterator[tuple[str, str, int | str]]:
    """The name, key and term of each thing that a move adds up. A key's second slot is as "add2"."""
    for key, terms in move.amounts.items():
        open_terms = 0
        for term in terms:
            is_open = term in (ASK, ANY_STAT) or is_die(term)
            open_terms += is_open
            yield (f"{key}{open_terms if open_terms > 1 else ''}" if is_open else ""), key, term


def is_die(term: int | str) -> bool:
    return isinstance(term, str) and term[0] == "d" and term[1:].isdecimal()


@dataclass(frozen=True)
class Numbers:
    """A move's amounts as they now stand. A count of None takes whatever cards are given."""

    draw: int | None
    gm_draw: int | None
    against: int | None
    edge: int
    redraw: int | None
    add: int
    suit: str

    @classmethod
    def of(cls, move: Move, set_up: SetUp) -> "Numbers":
        named, sums = {**set_up["sheet"], **set_up["counters"]}, dict[str, int | None]()
        for slot, key, term in slots(move):
            value = set_up["given"].get(slot) if slot else term
            if isinstance(value, str):
                value = (named.get(value.removeprefix("-")) or 0) * (-1 if value.startswith("-") else 1)
            # A bonus that nobody gave is none, but a count or a target that nobody gave is not known.
            value = (
                0
                if value is None and (key in ("edge", "add") or (term == ASK and len(move.amounts[key]) > 1))
                else value
            )
            so_far = sums.get(key, 0)
            sums[key] = None if value is None or so_far is None else so_far + value
        draw, gm_draw = (
            None if (n := sums.get(key)) is None else min(max(n, 1), MAX_DRAW) for key in ("draw", "gm_draw")
        )
        suit = str(set_up["given"].get("suit", "")) if move.suit == ASK else move.suit
        edge = min(max(sums.get("edge") or 0, -MAX_DRAW), MAX_DRAW)
        return cls(draw, gm_draw, sums.get("against"), edge, sums.get("redraw"), sums.get("add") or 0, suit)

    def wanted(self, move: Move) -> int | None:
        """How many cards the player's side takes, apart from any that are redrawn."""
        count = 1 if move.one_by_one else self.draw
        return None if count is None else count + abs(self.edge)


def stands(rules: Rules, numbers: Numbers, card: str | None) -> bool:
    """Whether a card is not redrawn."""
    return not card or numbers.redraw is None or rules.values[card] > numbers.redraw


def cards_taken(rules: Rules, move: Move, numbers: Numbers, cards: Sequence[str | None]) -> int | None:
    """How many of these cards make the draw whole. None if it takes more, or any number."""
    standing = [place for place, card in enumerate(cards, 1) if stands(rules, numbers, card)]
    wanted = numbers.wanted(move)
    return standing[wanted - 1] if wanted and len(standing) >= wanted else None


def worth(rules: Rules, move: Move, suit: str, card: str) -> int:
    return rules.values[card] if not suit or card in JOKERS or card.endswith(SUITS[suit]) else move.off_suit


def strength(rules: Rules, move: Move, suit: str, card: str) -> tuple[int, int]:
    """Sorts cards, the best last: by value, and then by suit."""
    place = next((n for n, name in enumerate(rules.suits) if card not in JOKERS and card.endswith(SUITS[name])), -1)
    return worth(rules, move, suit, card) * (-1 if move.under else 1), -place


def kept(rules: Rules, move: Move, numbers: Numbers, cards: Sequence[str], edge: int = 0) -> list[str]:
    cards = [card for card in cards if stands(rules, numbers, card)] or list(cards)
    ranked = sorted(cards, key=lambda card: strength(rules, move, numbers.suit, card))
    extra = min(abs(edge), max(len(cards) - (numbers.draw or 1), 0)) if not move.one_by_one else len(cards) - 1
    for dropped in (ranked[:extra] if edge > 0 else ranked[::-1][:extra]) if edge else ():
        cards.remove(dropped)
        ranked.remove(dropped)
    order = {"all": cards, "first": cards, "last": cards[::-1], "best": ranked[::-1], "worst": ranked}[move.keep]
    return order if move.keep == "all" else order[: move.keep_count]


def score(rules: Rules, move: Move, suit: str, cards: Sequence[str]) -> tuple[int, ...]:
    """The score, and after it whatever breaks a tie between poker hands."""
    if move.score == "poker":
        return best_hand(cards, rules.wild)
    if move.score == "count":
        return (sum(card in move.count or card in rules.wild for card in cards),)
    if move.score == "matches":
        ranks = Counter(card[:-1] for card in cards if card not in rules.wild)
        return (max(ranks.values(), default=0) + len(cards) - ranks.total(),)
    worths = [worth(rules, move, suit, card) for card in cards] or [0]
    return (sum(worths) if move.score == "sum" else max(worths) if move.score == "highest" else min(worths),)


def margin_of(move: Move, mine: Sequence[int], theirs: Sequence[int]) -> int:
    """Between poker hands of one kind, the better wins by 1."""
    margin = mine[0] - theirs[0] or (len(theirs) > 1 and (tuple(mine) > tuple(theirs)) - (tuple(mine) < tuple(theirs)))
    return -int(margin) if move.under else int(margin)


@dataclass(frozen=True)
class Facts:
    """What an outcome's conditions are about."""

    numbers: Mapping[str, float | None]
    card: str | None
    cards: Sequence[str]
    success: bool | None


def applies(row: Row, facts: Facts) -> bool:
    return (
        (row.card is None or facts.card in row.card)
        and all(wanted.holds(facts.numbers.get(key)) for key, wanted in row.ranges.items())
        and (row.any_card is None or not row.any_card.isdisjoint(facts.cards))
        and row.success in (None, facts.success)
    )


def _first_row(move: Move, facts: Facts) -> Row | None:
    """With no target yet, none is chosen past a row that would need one."""
    for row in move.outcomes:
        if facts.success is None and (row.success is not None or row.ranges.keys() & {"margin", "ratio"}):
            return None
        if applies(row, facts):
            return row
    return None


def _consequences(
    rules: Rules, rows: Sequence[Row], before: Mapping[str, int | None]
) -> tuple[dict[str, list[int | None]], str]:
    """The counters that change, and the words that end the game, if it ends."""
    after = {name: value for name, value in before.items() if name in rules.counters}
    for row in rows:
        after |= {name: value for name, value in row.set if name in after}
        after |= {name: now + step for name, step in row.change if (now := after.get(name)) is not None}
    changes: dict[str, list[int | None]] = {}
    endings = [row.ends for row in rows if row.ends]
    for name, value in after.items():
        counter = rules.counters[name]
        if value is not None and (value := min(max(value, counter.low), counter.high)) != before[name]:
            changes[name] = [before[name], value]
            endings += [counter.ending] if counter.has_ended(value) and not counter.has_ended(before[name]) else []
    return changes, " ".join(endings)


def evaluate(rules: Rules, set_up: SetUp, drawn: Sequence[str], gm: Sequence[str] = (), name: str = "") -> Outcome:
    """Under a move that allows cheating, a card beyond the draw takes its place."""
    move = rules.moves[set_up["move"]]
    numbers = Numbers.of(move, set_up)
    taken = cards_taken(rules, move, numbers, drawn)
    cheated = move.may_cheat and taken is not None and len(drawn) > taken
    cards = [drawn[-1]] if cheated else kept(rules, move, numbers, drawn, numbers.edge)
    gm = kept(rules, move, numbers, gm)

    def best(cards: Sequence[str]) -> tuple[int, int]:
        return max((strength(rules, move, numbers.suit, card) for card in cards), default=(-(10**6), 0))

    card = next((card for card in cards if best([card]) == best(cards)), None)
    points, *tie_break = score(rules, move, numbers.suit, cards)
    mine = (total := points + numbers.add, *tie_break)
    against = None if numbers.against is None else (numbers.against,)
    theirs = score(rules, move, numbers.suit, gm) if move.opponent == "gm" else against
    margin = margin_of(move, mine, theirs) if theirs else None
    wins_tie = move.ties == "win" or (move.ties == "highest card" and best(cards) >= best(gm))
    success = None if margin is None else margin > 0 or (margin == 0 and wins_tie)
    ratio = total / max(theirs[0], 0.001) if theirs else None
    hand = HANDS[points] if move.score == "poker" else None
    facts = Facts(
        {**set_up["counters"], "total": total, "margin": margin, "ratio": ratio, "hand": points}, card, cards, success
    )
    row = _first_row(move, facts)
    rows = [*filter(None, [row]), *(each for each in move.also if applies(each, facts))]
    changes, ending = _consequences(rules, rows, set_up["counters"])

    line = hand or (
        f"{points} {'−' if numbers.add < 0 else '+'} {abs(numbers.add)} = {total}" if numbers.add else str(total)
    )
    if theirs:
        line += f" against {HANDS[theirs[0]] if hand and move.opponent else theirs[0]}"
    texts = [each.text for each in rows if each.text]
    if move.highest and move.opponent == "gm":
        texts.append(f"{name or 'The player' if best(cards) >= best(gm) else 'The GM'} {move.highest}.")
    verdict = "" if success is None else "Success" if success else "Failure"
    tone = (row and row.tone) or {"": "neutral", "Success": "good", "Failure": "bad"}[verdict]
    return Outcome(
        move=move.name,
        cards=cards,
        card=card,
        gm=list(gm),
        total=total,
        target=theirs[0] if theirs else None,
        margin=margin,
        success=success,
        hand=hand,
        rank=[*(-n if move.under else n for n in mine), *best(cards)],
        part="",
        line=line[:1].upper() + line[1:],
        label=(row and row.label) or verdict,
        text="\n".join(texts),
        tone=tone,  # type: ignore[typeddict-item]
        changes=changes,
        ending=ending,
    )
