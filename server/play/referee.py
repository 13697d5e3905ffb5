"""From cards to results, once each. Pure, and it knows no game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rules import unfinished
from rules.cards import JOKER_CODE
from rules.commands import Correct
from rules.errors import IllegalError, MalformedError
from rules.events import Closed, Corrected
from rules.game import Interpretation
from rules.packs import upright
from rules.state import GM, PLAYER, Result
from rules.table import TableCard
from rules.transaction import Command, Phase, Step, Transaction
from server.play import lying, seeing
from server.play.matching import BACK, NO_CARD, Evidence, PhysicalCard, Spot, in_places, match
from server.play.spread import Spread, face_of, table_of

Mode = Literal["play", "replace", "add", "auto"]


class Referee:
    """Keeps the cards and the results in step through one transaction."""

    def __init__(self, tx: Transaction, spread: Spread) -> None:
        self.tx, self.spread = tx, spread
        self.before = spread.copy()
        """The cards as undo would leave them."""
        self._heard = 0

    def run(self, command: Command) -> None:
        if command.sets_up and self.spread.lifted:
            self._cut_short(self.spread.typed, unseen=False)
        command.run(self.tx)
        self._catch_up()

    def step(self, step: Step) -> None:
        self.tx.step(step)
        self._catch_up()

    def close_if_swept(self) -> None:
        if self.spread.lost_a_card:
            self.tx.step(Step.MOVE_ON)
        self._catch_up()

    def _catch_up(self) -> None:
        """Do to the cards what the transaction's steps so far call for."""
        tx, spread = self.tx, self.spread
        if spread.result and spread.result != (tx.state.open and tx.state.open.id):
            spread.end_task(spread.counted, spread.result)
        if tx.called_off:
            spread.forget(spread.taken)
            spread.end_task(spread.fresh, tx.state.order[-1] if tx.state.order else None)
        events, self._heard = tx.events[self._heard :], len(tx.events)
        dropped = set(tx.dropped)
        if any(isinstance(event, Closed) for event in events):
            dropped |= {face.id for face in spread.table().faces if not tx.game.counts(tx.state, face)}
        if dropped:
            spread.spend([card for card in spread.fresh if card.id in dropped], None)
        for result in (event.result for event in events if isinstance(event, Corrected)):
            if any(card.entry == result.id and not card.gone for card in spread.cards):
                spread.retell(result.id, tx.game.real_cards(result))
        spread.lifted &= bool(spread.typed)
        spread.settle_twins()
        tx.table, tx.called_off, tx.dropped = spread.table(), False, []

    def follow(self) -> None:
        """Show, amend and close results until they agree with the cards."""
        tx, spread, shown_before = self.tx, self.spread, self.spread.result
        orders_asked = []
        while True:
            self.close_if_swept()
            orders_asked.append([card.id for card in spread.in_play])
            meaning, earlier = tx.game.interpret(tx.state, tx.table), len(tx.events)
            if meaning.done:
                meaning.done(tx)
                if len(tx.events) > earlier:
                    continue
            if not meaning.result:
                shown = tx.state.open
                if shown and len(spread.counted) < sum(map(len, tx.game.real_cards(shown).values())):
                    self._take_back()
                return self._catch_up()
            self._show(meaning.result, meaning)
            if meaning.final:
                self.step(Step.CONFIRM)
            elif (
                tx.phase is Phase.OPEN
                and not (meaning.awaits_more or meaning.awaits_names)
                and not any(c.anchor for c in spread.counted)
            ):
                self.step(Step.MOVE_ON)  # The camera will not see it swept away.
            elif [card.id for card in spread.in_play] in orders_asked and (
                spread.result == shown_before or len(spread.counted) == len(tx.table.faces)
            ):
                return None
            shown_before = spread.result  # The result's cards now come before the others, so the game is asked again.

    def _show(self, result: Result, meaning: Interpretation, *, backs_are_piles: bool = True) -> None:
        self.tx.show(replace(result, takes=meaning.takes))
        assert self.tx.state.open
        self.spread.count(self.tx.state.open.id, [face.id for face in meaning.used], backs_are_piles=backs_are_piles)

    def _take_back(self) -> None:
        self.tx.step(Step.TAKE_BACK)
        self.spread.release()

    def _placed(self, spots: Sequence[Spot]) -> tuple[list[Spot], list[Spot]]:
        """Those that may be played, and the faces that merely lie there."""
        places = self.tx.game.places(self.tx.state)
        keeping, spots = {place.id for place in places if place.keeps}, in_places(spots, places, self.tx.game.sides)
        kept = [spot for spot in spots if spot.place in keeping and spot.card != BACK]
        return [spot for spot in spots if spot.place not in keeping], kept

    # What the camera sees

    def overlook(self, spots: Sequence[Spot], run: str) -> None:
        """The cards are laid out for a test or a lesson, and count for nothing."""
        seeing.see(self.spread, self._placed(spots)[0], run)
        self.spread.set_aside([card for card in self.spread.cards if card.state == "in play"])
        self.before = self.spread.copy()

    def observe(self, spots: Sequence[Spot], run: str, *, suspect: bool = False) -> None:
        """The camera has settled on these cards. What is `suspect` may always have lain there, and is asked about."""
        tx, spread = self.tx, self.spread
        earlier, unseen, known = spread.fresh, spread.blind or run != spread.run, spread.serial
        doubts, had_backs = [card for card in earlier if not card.sure], any(_is_laid(card) for card in earlier)
        spots, kept = self._placed(spots)
        lying.see(spread, kept)
        seeing.see(spread, spots, run)
        arrived = [card for card in spread.fresh if card.key > known]
        for card in arrived if suspect else ():
            card.state = "found"
            if card.card == BACK:
                spread.recount(card.side)  # Or it would count as laid, and taken away again.
        self.before, arrived = spread.copy(), [] if suspect else arrived
        waiting = table_of(spread.counted + [card for card in doubts if not card.sure], {}, lying=spread.lying)
        is_swept = tx.phase is Phase.OPEN and spread.lost_a_card
        if (
            is_swept
            and any(not face.card for face in waiting.faces)
            and not tx.game.interpret(tx.state, waiting).result
        ):
            self._take_back()  # The verdict was waiting for the answer, and is not to stand without it.
        self.close_if_swept()
        if spread.taken:
            self._after_cards_were_taken([card for card in spread.fresh if card.key <= known], unseen)
        elif had_backs and tx.game.whole_sides and not any(card.seen and card.key <= known for card in spread.fresh):
            spread.lifted = bool(spread.typed)
            if unseen and not arrived:
                self._cut_short(spread.typed, unseen=True)
        if arrived:
            self._after_cards_arrived(arrived, unseen)
        self.follow()
        if any(twin.may_lie_unseen for card in spread.fresh if (twin := spread.find(card.twin))):
            seeing.see(spread, spots, run)  # Its result has just closed, which may settle the doubt.
            self.follow()
        if not spread.in_play:
            spread.accept_count()

    def _after_cards_were_taken(self, staying: Sequence[PhysicalCard], unseen: bool) -> None:
        """No result has used them. Once the last face has gone, their task was swept away."""
        tx, spread, taken = self.tx, self.spread, self.spread.taken
        typed, backs = [card for card in staying if not card.seen], [card for card in staying if card.card == BACK]
        if tx.game.single_cards:
            return self._swept(taken, unseen)
        if tx.state.open:
            # Beside a whole result that lies there, it was taken back. Otherwise the question about it must stay.
            is_beside_one = tx.phase is Phase.OPEN and any(card.anchor for card in spread.counted)
            return spread.forget(taken) if is_beside_one or all(c.sure for c in taken) else self._swept(taken, unseen)
        if any(card.seen and card.is_face for card in staying):
            return None
        if unseen or not backs:
            return self._swept(taken + typed, unseen)
        if all(card.side != back.side for card in taken for back in backs):
            return self._swept(taken, unseen, taken_back=True)
        piles = [back for back in backs if any(card.side == back.side and card.key > back.key for card in taken)]
        spread.set_aside(piles)
        meaning = tx.game.interpret(tx.state, table_of(taken + typed, {}, lying=spread.lying))
        if not (piles and meaning.result):
            return self._swept(taken + typed, unseen)
        # Only now does it show that the task was complete, and that these backs are draw piles.
        self._show(meaning.result, meaning, backs_are_piles=False)
        return self.step(Step.CONFIRM)

    def _swept(self, cards: Sequence[PhysicalCard], unseen: bool, *, taken_back: bool = False) -> None:
        """Cards that a player has `taken_back`, while the GM's still lie there, were never played."""
        tx, spread = self.tx, self.spread
        turned = sum(card.side == GM and card.is_face for card in cards)
        unturned = spread.laid.get(GM, 0) - turned if turned and tx.game.whole_sides else 0
        spread.forget_swept(cards)
        tx.table = table_of(spread.in_play, spread.laid, cards, spread.lying)
        meaning = tx.game.interpret(tx.state, tx.table)
        if meaning.done and not unseen:
            meaning.done(tx)
        rest = [card for card in cards if card.id not in tx.dropped and tx.game.counts(tx.state, face_of(card))]
        if rest and (meaning.part_of or not taken_back):
            self._cut_short(rest, unseen, unturned)
        self._catch_up()

    def _cut_short(self, cards: Sequence[PhysicalCard], unseen: bool, unturned: int = 0) -> None:
        """Each of the GM's `unturned` cards is kept with no name, so that no verdict leaves it out."""
        hidden = [TableCard(self.tx.new_id(), GM, None) for _ in range(unturned)]
        unfinished.cut_short(self.tx, [*map(face_of, cards), *hidden], unseen=unseen)
        self.spread.forget_swept(cards)
        self.spread.recount(GM)
        self._catch_up()

    def _after_cards_arrived(self, arrived: Sequence[PhysicalCard], unseen: bool) -> None:
        tx, spread = self.tx, self.spread
        if spread.lifted and not all(card.side == GM and card.is_face for card in arrived):
            self._cut_short(spread.typed, unseen)  # The backs were not lifted to be turned: this is the next task.
        spread.lifted = False
        if tx.game.whole_sides and not tx.state.open:
            spread.revive()
        if task := unfinished.may_be_taken_up(tx.state):
            faces = (each for each in task.cards if not unfinished.was_never_turned(each))
            spots = [Spot(each.id, each.side, each.card, None, bool(each.card), each.guesses) for each in faces]
            if len(match([card for card in spread.fresh if card.is_face], spots, placed=False)) == len(spots):
                unfinished.take_up(tx, task)

    # What people say

    def lay(self, spots: Sequence[Spot], evidence: Evidence, mode: Mode, owner: str | None) -> None:
        """The one door for typed and photographed cards."""
        if not spots:
            raise MalformedError("No card was given.")
        spots, kept = self._placed(spots)
        tx, spread, sides = self.tx, self.spread, {spot.side for spot in spots}
        lying.tell(spread, kept, evidence, whole=mode in ("play", "replace"), again=mode != "add")
        if not spots:
            return
        if spread.lifted and any(card.side in sides for card in spread.typed) and mode in ("play", "auto"):
            self._cut_short(spread.typed, unseen=False)
        copies = self._copies_typed(spots, owner) if evidence == "typed" else []
        way = self._way(spots, owner, copies) if mode == "auto" else mode
        if owner and way in ("replace", "add"):
            raise IllegalError("Only the GM can change cards that were played.")
        if way == "play":
            self.step(Step.MOVE_ON)
        if tx.game.whole_sides and not tx.state.open:
            spread.revive()
        among = [card for card in (spread.fresh if way == "play" else spread.in_play) if card.side in sides]
        if all(spot.place for spot in spots):  # What is said of some places leaves the others' cards alone.
            places, names = {"", *(spot.place for spot in spots)}, {spot.card for spot in spots}
            among = [card for card in among if card.place in places or card.card in names]
        if owner:
            self._claim(spots, owner)
        table = spread.table()
        among = [card for card in among if tx.game.is_in_hand(tx.state, table, face_of(card), owner)]
        among = [card for card in among if not (card.read if way == "add" else way == "join" and card in copies)]
        disputed = _disputed(among, spots) if (mode, way) == ("auto", "play") and not spread.blind else []
        among = [card for card in among if card not in disputed]
        told = spread.tell(spots, evidence, among, whole=way in ("play", "replace"), over_backs=tx.game.whole_sides)
        for side in sides:
            for card, twin in zip(*([c for c in cards if c.side == side] for cards in (disputed, told)), strict=False):
                card.twin = twin.id
        if not owner and way in ("play", "replace"):
            spread.accept_count()

    def _copies_typed(self, spots: Sequence[Spot], owner: str | None) -> list[PhysicalCard]:
        """Someone who types one card twice means two cards, if a deck has several of it."""
        (spot, *others), tx = spots, self.tx
        if others or all(tx.game.cards_of(key).count(upright(spot.card or "")) < 2 for key in tx.state.decks):
            return []
        typed = (card for card in self.spread.in_play if not card.seen and card.owner == (spot.owner or owner))
        return [card for card in typed if (card.side, card.card) == (spot.side, spot.card)]

    def _way(self, spots: Sequence[Spot], owner: str | None, copies: Sequence[PhysicalCard]) -> Mode | Literal["join"]:
        """What someone most likely means by cards that they give with no mode. "join" adds only those that are new."""
        tx, spread, shown = self.tx, self.spread, self.tx.state.open
        if shown and tx.phase is Phase.OPEN and not spread.blind and (not owner or shown.character in (None, owner)):
            given = {(spot.side, spot.card) for spot in spots}
            counted = {(card.side, card.card) for card in spread.counted if card not in copies}
            if given <= counted and (owner or not tx.game.whole_sides):
                return "join"
            one_side = not owner and len({spot.side for spot in spots}) < len(tx.game.sides)
            # A draw of one side that only waits for a name is not corrected by the next.
            one_side &= len(tx.game.real_cards(shown)) > 1 or not tx.game.interpret(tx.state, tx.table).awaits_names
            if tx.game.whole_sides and (given & counted or one_side):
                return "replace"
        return "join" if tx.game.interpret(tx.state, tx.table).awaits_more else "play"

    def _claim(self, spots: Sequence[Spot], owner: str) -> None:
        """Cards that lie there with no name on them are the player's who names them."""
        tx, spread = self.tx, self.spread
        named = {(spot.side, spot.card) for spot in spots if spot.card != JOKER_CODE}
        for card in spread.in_play:
            if not card.owner and (card.side, card.card) in named:
                card.owner = owner
        if not tx.game.may_lay(tx.state, spread.table(), tx.state.character(owner).id):
            raise IllegalError("This task is someone else's.")

    def rename_spent(self, card: PhysicalCard, name: str) -> None:
        """Its result is corrected, if that still stands."""
        found = self.tx.history.before(card.entry) if card.entry else None
        sides = self.tx.game.real_cards(found[1]) if found else {}
        side = card.side if card.side in sides else PLAYER  # A draw of one side may lie on either.
        cards = list(sides.get(side, ()))
        if found and card.card in cards:
            place = cards.index(card.card)
            cards[place : place + 1] = [] if name in (BACK, NO_CARD) else [name]
            correct = self.tx.game.commands.get("correct", Correct)
            correct(sides={side: self.tx.game.written(cards)}, result=found[1].id).run(self.tx)
        self.spread.rename(card, name)
        self._catch_up()


def _is_laid(card: PhysicalCard) -> bool:
    return card.card == BACK and card.side == GM


def _disputed(among: Sequence[PhysicalCard], spots: Sequence[Spot]) -> list[PhysicalCard]:
    """Surely read cards of a side for which only others are given. Those may correct them, or join them."""
    agreeing = {card.side for card in among for spot in spots if (card.side, card.card) == (spot.side, spot.card)}
    return [card for card in among if card.is_face and card.sure and not card.told and card.side not in agreeing]
