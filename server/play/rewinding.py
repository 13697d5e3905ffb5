"""What undo and redo do to the cards on the table. They put back what people said, and move no real card."""

import copy
from collections.abc import Collection, Sequence
from random import Random

import msgspec

from rules.events import CardsTouched
from rules.game import Game
from rules.state import PLAYER, Json, State
from rules.transaction import Transaction
from server.play.matching import BACK, PhysicalCard
from server.play.referee import Referee
from server.play.spread import Spread


def _matters(card: PhysicalCard | None) -> bool:
    return bool(card and (card.in_view or card.state in ("in play", "counted", "lying")))


def touched(before: Spread, after: Spread, long_gone: Sequence[PhysicalCard]) -> CardsTouched | None:
    """Each half is a spread with only the records that have changed.

    The `long_gone` cards had left the table before this step. If it forgets them, undo is not to take that for a loss.
    """
    old, new = ({card.key: card for card in spread.cards + spread.lying} for spread in (before, after))
    for key in {card.key for card in long_gone} - new.keys():
        old.pop(key, None)
    # While the GM is asked whether two records are one card, the spent ones bear on the answer too.
    is_asking = any(card.twin for card in before.cards)
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    keys = [key for key in changed if is_asking or _matters(old.get(key)) or _matters(new.get(key))]
    halves = [
        Spread([cards[key] for key in keys if key in cards], each.result, each.laid, each.most_laid, lifted=each.lifted)
        for each, cards in ((before, old), (after, new))
    ]
    return None if halves[0] == halves[1] else CardsTouched(*map(msgspec.to_builtins, halves))


def _with_what_is_seen(card: PhysicalCard | None, now: PhysicalCard) -> PhysicalCard | None:
    """A record as it was, with what the camera has said of its card since."""
    if not now.seen or not (card or now.in_view):
        return card
    card = card or PhysicalCard(now.id, now.side, now.seen.card, key=now.key)
    card.state = "lying" if now.state == "lying" else card.state
    if card.seen and (card.state, now.state) == ("counted", "spent"):
        card.seen = now.seen  # Where it was pushed once its result was over says nothing of that result.
    card.sight(now.seen)
    card.gone = now.gone
    return card


def _put_back(spread: Spread, source: Spread, target: Spread) -> bool:
    """True if some card in play has left the table since."""
    cards, was, wanted = ({card.key: card for card in each.cards + each.lying} for each in (spread, source, target))
    others, lost = {card.id for key, card in cards.items() if key not in was}, False
    for key in was | wanted:
        now, old, card = cards.pop(key, None), was.get(key), copy.copy(wanted.get(key))
        if now and (not old or (now.seen, now.gone) != (old.seen, old.gone)):
            card = _with_what_is_seen(card, now)
            is_lost = bool(card and card.state == "in play" and card.gone and not wanted[key].gone)
        else:
            is_lost = bool(card and card.seen and not now and (old or card.id in others or card in target.taken))
        lost |= is_lost
        if card and not is_lost:
            cards[key] = card
    records = [cards[key] for key in sorted(cards)]
    spread.cards = [card for card in records if card.state != "lying"]
    spread.lying = [card for card in records if card.state == "lying"]
    spread.result, spread.lifted = target.result, target.lifted
    if (spread.laid, spread.most_laid) == (source.laid, source.most_laid):
        spread.laid, spread.most_laid = target.laid, target.most_laid
    return lost


def rewind(game: Game, state: State, spread: Spread, halves: Sequence[tuple[Json, Json]]) -> None:
    """`state` is the one that has been reached."""
    changes = msgspec.convert(halves, list[tuple[Spread, Spread]])
    changed = [_put_back(spread, *change) for change in changes]
    spread.lifted |= any(changed) and bool(spread.typed)
    if spread.result != (state.open and state.open.id):
        resume(game, state, spread)
    put_back = {card.key for _, target in changes for card in target.cards}
    while cards := _in_the_way(game, state, spread, put_back):
        changed.append(True)
        for card in cards:
            card.state, card.twin = "taken back", None
    if any(changed):
        spread.accept_count()


def _in_the_way(game: Game, state: State, spread: Spread, put_back: Collection[int]) -> list[PhysicalCard]:
    """The cards that would give the result that was undone again, or unsettle the one that is back.

    Typed cards stay for the next try, unless those that were `put_back` would give it by themselves.
    """
    if not spread.fresh:
        return []
    trial = Referee(Transaction(game, state, Random(0)), spread.copy())
    trial.follow()
    played = {card.key for card in trial.spread.cards if card.entry and card.is_face}
    if state.open and not trial.tx.state.open:
        played |= {card.key for card in spread.fresh if card.card == BACK and not card.entry}
    cards = [card for card in spread.fresh if card.key in played]
    return [card for card in cards if card.seen] or [card for card in cards if card.key in put_back]


def resume(game: Game, state: State, spread: Spread) -> None:
    """Make the cards agree with an open result that was reached without them, as by an import."""
    if spread.result:
        spread.end_task(spread.counted, spread.result)
    if shown := state.open:
        cards = spread.retell(shown.id, game.real_cards(shown))
        spread.count(shown.id, [card.id for card in cards], backs_are_piles=False)
        for card in cards:
            card.owner = card.owner or (shown.character if card.side == PLAYER and shown.pending else None)
            card.anchor = card.seen is not None
        if cards and not shown.pending and not any(card.anchor for card in cards):
            # Nothing says that its cards still lie there, so no new card may join it.
            cards[0].anchor = cards[0].gone = True
