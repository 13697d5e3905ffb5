"""Seeded random games, in which most commands are tried whether or not they are legal."""

import copy
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rules.commands import COMMANDS
from rules.decks import full_deck
from rules.errors import RulesError
from rules.events import Closed
from rules.views import Viewer, reveal
from server.play.referee import TABLE_COMMANDS
from server.storage.journal import Journal

FEW_CARDS = [rank + suit for rank in ("A", "2", "7", "K") for suit in "SH"] + ["JOKER"]


def random_command(table, rng):
    state, pick = table.state, rng.choice
    who = pick([*state.characters, *state.characters, "gm"])
    deck = pick(list(state.decks))

    def some(pool, most=2):
        return " ".join(rng.sample(list(pool), rng.randint(0, min(most, len(pool)))))

    held = [
        card for each in state.decks.values() for name in (f"hand {who}", f"drawn {who}") for card in each.pile(name)
    ]
    held += state.decks[who].pile("hand") if who in state.decks else ()
    result = pick(table.results).id if table.results else ""
    option = pick(table.game.options)
    value = (
        pick(option.choices)[0]
        if option.choices
        else pick([True, False])
        if isinstance(option.default, bool)
        else rng.randint(1, 12)
    )
    entry = pick(state.play.get("order") or [{"id": ""}])["id"]
    common = [
        (
            "cards",
            {
                "player": some(FEW_CARDS),
                "gm": some(FEW_CARDS) if "gm" in table.game.sides else "",
                "mode": pick(["play", "auto", "add", "replace"]),
            },
        ),
        (
            "fix",
            {
                "id": pick([spot.id for spot in table.spread.present] or [""]),
                "card": pick([*FEW_CARDS, "none", "back", "aside"]),
            },
        ),
        ("correct", {"result": result, **pick([{"player": some(FEW_CARDS)}, {"character": who}])}),
        ("answer_repeat", {"result": result, "answer": pick(["reshuffled", "anyway"])}),
        ("configure", {"settings": {option.key: value}}),
        *[(name, {}) for name in ("undo", "redo", "confirm", pick(["resolve_now", "clear_table"]))],
    ]
    rare = [
        ("new_deck", {"deck": deck, "virtual": rng.random() < 0.7}),
        ("reshuffle", {"deck": deck}),
        ("set_count", {"deck": deck, "count": rng.randint(0, 6)}),
        ("save_character", {"name": pick("ABCD"), "virtual": rng.random() < 0.5}),
        ("remove_character", {"id": who}),
        ("resume", {"shuffled": True}),
        ("stakes", {"text": pick(["", "The bridge"])}),
    ]
    group = ("group", {"characters": some(state.characters, 4).split()})
    own = {
        "draconis": [
            ("task", {"character": who, "attribute": "Guts"}),
            ("difficulty", {"difficulty": rng.randint(1, 12)}),
            ("commit", {"character": state.play.get("character") or who}),
            ("play", {"character": who, "cards": pick([some(held), " ".join(held)])}),
            (pick(["withdraw", "rest", "exhaust"]), {"character": who}),
            pick([group, ("oppose", {"opponent": who}), ("next_player", {}), ("rest_party", {})]),
            ("start_task", {"character": who, **pick([{"attribute": "Mind"}, {"cancel": True}])}),
        ],
        "solo": [("draw", {"aim": pick(["Prowess", "d6", None])}), ("aim", {"aim": pick(["Willpower", "d10"])})],
        "d20": [
            (
                "roll",
                {
                    "seat": who,
                    "text": "+2 v12",
                    pick(["advantage", "disadvantage", "secret", "hidden"]): pick([True, False]),
                },
            ),
            ("prepare", {"character": who}),
            pick([group, ("own_roll", {"character": who, "text": "+1", "advantage": pick([True, False])})]),
            *[("play", {"character": who, "cards": some(held), "ace_as": pick([1, 20])})] * 3,
            (pick(["discard", "hand"]), {"character": who, "cards": some(held or FEW_CARDS)}),
            ("offer_swap", {"character": who, "to": pick([*state.characters, ""]), "card": some(held, 1)}),
            ("answer_swap", {"character": who, "card": some(held, 1)}),
            pick(
                [
                    ("start_combat", {"monsters": "Ogre"}),
                    ("end_combat", {}),
                    ("combatant", {"id": entry, "remove": True}),
                ]
            ),
            pick([("next_turn", {}), ("damage", {"dice": "2d6"}), ("ace", {"ace_as": 1})]),
        ],
    }[state.game]
    name, fields = pick(rng.choices([own, common, rare], [12, 7, 1])[0])
    return {"type": name, **fields}


def with_secrets_changed(state, holder):
    """The same state, with the cards that `holder` cannot know of put in each other's places."""
    open_hands = {"open": ["gm", *state.characters], "players": state.characters}.get(state.settings.get("hands"), ())
    decks = {}
    for key, deck in state.decks.items():
        known = {"discards", "final", *(f"hand {seat}" for seat in (*open_hands, holder)), f"drawn {holder}"}
        known |= {"played"} if key != "gm" else set()
        known |= {"hand"} if key == holder else set()
        # Anyone can work out the last cards of a deck, and what is left once a reshuffle is due.
        if deck.virtual and deck.pile("stock") and not (key == "gm" and state.play.get("leftovers")):
            unknown = [card for name, pile in deck.piles.items() if name not in known for card in pile]
            swap = dict(zip(unknown, unknown[::-1], strict=True)) if "JOKER" not in unknown else {}
            deck = replace(deck, piles={name: tuple(swap.get(c, c) for c in pile) for name, pile in deck.piles.items()})
        decks[key] = deck
    hidden = {"target": 77} if state.play.get("hidden") and state.play.get("target") is not None else {}
    return replace(state, decks=decks, play=state.play | hidden)


def check_views(table):
    state, game, cards = table.state, table.game, table.spread.table()
    gm, tv = table.page("gm"), table.page("tv")
    assert [shown["id"] for shown in gm["results"]] == [result.id for result in table.results]
    assert [shown["id"] for shown in tv["results"]] == [r.id for r in table.results if not r.inputs.get("secret")]
    assert tv["actions"] == []
    assert all(
        shown.get("target") is None for r in table.results if r.inputs.get("hidden") for shown in tv["results"]
        if shown["id"] == r.id
    )  # fmt: skip
    for action in (action for group in gm["actions"] for action in group["actions"]):
        assert action["command"]["type"] in {*game.commands, *COMMANDS, *TABLE_COMMANDS}
    for holder in (None, *list(state.characters)[:1]):
        viewer = Viewer(seats=frozenset(filter(None, [holder])))
        other = game.view(with_secrets_changed(state, holder), cards)
        assert reveal(other, viewer) == table.view(viewer), "a view depends on what its viewer may not know"
        for action in (action for group in table.view(viewer)["actions"] for action in group["actions"]):
            assert game.commands[action["command"]["type"]].for_players
            assert action["command"].get("character", holder) == holder


def play_randomly(table, rng, steps):
    """Checks every step, and returns how many results were made."""
    table.journal.database.execute("PRAGMA synchronous = OFF")
    states, results = {table.journal.last.head: table.state}, set()
    for step in range(steps):
        before = copy.deepcopy(table.state), table.spread.copy(), table.revision
        if rng.random() < 0.15:
            lying = [*FEW_CARDS, "back.1", "back.2", "9D?"]
            table.sees(
                *(
                    " ".join(rng.sample(lying, rng.randint(0, 3))) if side in table.game.sides else ""
                    for side in ("gm", "player")
                )
            )
        else:
            try:
                table.command(random_command(table, rng))
            except RulesError:
                assert (table.state, table.spread, table.revision) == before
        assert states.setdefault(table.journal.last.head, table.state) == table.state, "undo and redo restore the state"
        for deck in table.state.decks.values():
            assert Counter(card for pile in deck.piles.values() for card in pile) == Counter(
                full_deck(table.game.jokers)
            )
        if step % 4 == 0:
            check_views(table)
        results |= {result.id for result in table.results}
    return len(results)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", ["draconis", "solo", "d20"])
def test_random_games_keep_every_card_and_replay_to_the_live_state(begin, game, seed):
    table = begin(game, "Mira", "Tom", virtual=seed % 2 == 0, seed=seed)
    assert play_randomly(table, Random(seed), 400) >= 3
    for forget_snapshots in (False, True):
        if forget_snapshots:
            with table.journal.database:
                table.journal.database.execute("DELETE FROM snapshots")
        reopened = Journal(table.journal.path)
        assert reopened.state == table.state
        closed = [
            event.result.id for _, events, _ in reopened.replay(0) for event in events if isinstance(event, Closed)
        ]
        assert len(closed) == len(set(closed))
        reopened.close()
