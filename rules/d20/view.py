"""What each viewer sees of the d20 game. All its secrets are kept here."""

from rules.d20.play import PLAYERS, Play, deck_of, hand_of, hand_pile, seat_name
from rules.d20.rolls import choice
from rules.d20.scoring import bands, chance, score
from rules.decks import DISCARDS, SECRET_DISCARDS, STOCK
from rules.degrees import Degree, gauge
from rules.game import Table, Viewer
from rules.state import GM, PLAYER, Json, Result, State


def _describe(roll: Json) -> str:
    edge = roll["mode"].partition("_")[0]
    return " ".join(filter(None, [roll["label"], roll["kind"], "" if edge == "normal" else f"with {edge}"]))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _against(roll: Json, viewer: Viewer) -> str:
    if roll["target"] is None or (roll["hidden"] and not viewer.is_gm):
        return ""
    return f"against {'AC' if roll['kind'] == 'attack' else 'DC'} {roll['target']}"


def _verdict(outcome: Json, hidden: bool) -> tuple[str, str]:
    if outcome["critical_hit"]:
        return "Critical hit", "best"
    if outcome["success"] is None:
        return ("Natural " if outcome["natural"] and not outcome["modifier"] else "") + str(outcome["total"]), "neutral"
    if hidden:
        return ("Success", "good") if outcome["success"] else ("Failure", "bad")
    return outcome["degree"].capitalize(), Degree(outcome["degree"]).tone


def _show_roll(result: Result, viewer: Viewer) -> Json:
    roll, outcome = result.inputs, result.outcome
    hidden = roll["hidden"] and not viewer.is_gm
    headline, tone = _verdict(outcome, hidden)
    added = (
        f"{outcome['roll']} {'−' if outcome['modifier'] < 0 else '+'} {abs(outcome['modifier'])} = "
        if outcome["modifier"]
        else ""
    )
    aces = []
    if outcome["ace_as"] and not roll["virtual"]:
        for ace_as in (20, 1):
            other = score(outcome["cards"], roll | {"ace_as": ace_as}, result.settings)
            # With a hidden target, the other outcome would narrow it down.
            words, shade = ("", "neutral") if hidden or other["success"] is None else _verdict(other, False)
            verdict = words and f", {words.lower()}"
            text = f"{other['total']}{verdict}; {'draw a card' if ace_as == 20 else 'discard any, then refill'}"
            aces.append(
                {
                    "ace_as": ace_as,
                    "label": f"Ace as {ace_as}",
                    "text": text,
                    "tone": shade,
                    "chosen": ace_as == roll["ace_as"],
                }
            )
    return (
        outcome
        | (dict.fromkeys(("target", "margin", "degree")) if hidden else {})
        | {
            "title": f"{result.name} · {_describe(roll)}" if result.name else _sentence(_describe(roll)),
            "line": f"{added}{outcome['total']} {_against(roll, viewer)}".strip()
            if added or outcome["success"] is not None
            else "",
            "headline": headline,
            "tone": tone,
            "gauge": None if hidden or outcome["margin"] is None else gauge(outcome["margin"], result.settings),
            "meanings": aces,
        }
    )


def show(result: Result, viewer: Viewer) -> Json | None:
    if result.inputs["secret"] and not viewer.is_gm:
        return None
    outcome = result.outcome
    side = GM if result.inputs["seat"] == GM else PLAYER
    shown = {
        "sides": [{"side": side, "label": "", "cards": outcome.get("cards", []), "total": None}],
        "secret": result.inputs["secret"],
    }
    if result.kind == "roll":
        return shown | _show_roll(result, viewer)
    if result.kind == "initiative":
        return (
            shown
            | outcome
            | {"title": result.name, "line": "", "headline": f"Initiative {outcome['total']}", "tone": "neutral"}
        )
    title = " · ".join(filter(None, [result.name, outcome["dice"], "critical" if result.inputs["critical"] else ""]))
    line = " + ".join(map(str, outcome["rolls"] + ([outcome["bonus"]] if outcome["bonus"] else []))).replace(
        "+ -", "− "
    )
    return shown | outcome | {"title": title, "line": line, "headline": f"{outcome['total']} damage", "tone": "neutral"}


def _may_see(seat: str, viewer: Viewer, settings: Json) -> bool:
    return seat in viewer.seats or settings["hands"] == "open" or (settings["hands"] == "players" and seat != GM)


def _draw_odds(state: State, seat: str, viewer: Viewer, settings: Json) -> Json | None:
    """Every card that the viewer has not seen is equally likely, so the odds betray no hand and no secret roll."""
    deck = state.decks[deck_of(seat)]
    seen = {DISCARDS, *(hand_pile(key) for key in (*state.characters, GM) if _may_see(key, viewer, settings))}
    seen |= {SECRET_DISCARDS} if viewer.is_gm else set()
    unseen = [card for name, pile in deck.piles.items() if name not in seen for card in pile]
    if not deck.pile(STOCK):
        unseen = [
            *deck.pile(DISCARDS),
            *(deck.pile(SECRET_DISCARDS) if viewer.is_gm else unseen if deck.pile(SECRET_DISCARDS) else ()),
        ]
    if not unseen:
        return None
    roll = Play.of(state).roll(seat, settings)
    known_target = _against(roll, viewer) and (viewer.is_gm or not roll["secret"])
    success = float(chance(unseen, roll, settings)) if known_target else None
    return {name: float(share) for name, share in bands(unseen).items()} | {"success": success}


def _seat(state: State, seat: str, viewer: Viewer, settings: Json) -> Json:
    deck, play = state.decks[deck_of(seat)], Play.of(state)
    known, mine = deck.virtual or bool(hand_of(state, seat)), seat in viewer.seats
    return {
        "seat": seat,
        "name": "DM" if seat == GM else state.characters[seat].name,
        "virtual": deck.virtual,
        "count": len(hand_of(state, seat)) if known else None,
        "hand": list(hand_of(state, seat)) if known and _may_see(seat, viewer, settings) else None,
        "mine": mine,
        "choice": choice(state, seat, settings) if mine and deck.virtual else None,
        "may_discard": mine and seat in play.may_discard,
        "may_swap": mine and known and settings["swaps"] and seat not in (GM, *play.swapped),
        "odds": _draw_odds(state, seat, viewer, settings) if mine or viewer.is_gm else None,
    }


def view(state: State, table: Table, viewer: Viewer, settings: Json) -> Json:
    play = Play.of(state)
    veiled = play.secret and not viewer.is_gm
    seat = play.seat or (play.acting["seat"] if play.acting else None)
    roll = play.roll(seat, settings)
    is_set = any(
        [
            play.seat,
            play.modifier is not None,
            play.kind,
            play.advantage,
            play.disadvantage,
            play.target and not play.pinned,
        ]
    )
    waiting = next((entry for entry in play.order if entry["value"] is None), None)
    cards = [] if veiled else [lying.card for side in (GM, PLAYER) for lying in table.side(side)]
    headline = f"{_sentence(_describe(roll))} {_against(roll, viewer)}".strip() if is_set and not veiled else ""
    warnings = table.joker_warnings
    if any(state.decks[deck].virtual and table.side(side) for side, deck in ((GM, GM), (PLAYER, PLAYERS))):
        warnings.append("That deck is virtual, so real cards on its side are not counted.")
    offer = play.offer and {"from": play.offer["from"], "to": play.offer["to"]}
    if offer and play.offer and viewer.seats & set(offer.values()):
        offer["card"] = play.offer["card"]
    set_up = {
        key: getattr(play, key)
        for key in (
            "seat",
            "modifier",
            "label",
            "target",
            "kind",
            "advantage",
            "disadvantage",
            "pinned",
            "hidden",
            "secret",
        )
    }
    return {
        "active": bool(cards or headline or waiting or (play.acting and play.turn_is_new)),
        "title": "" if veiled else seat_name(state, seat),
        "headline": "Initiative" if waiting else headline,
        "prompt": f"{waiting['name']} draws a card"
        if waiting
        else "Play two cards"
        if roll["mode"].endswith(("add", "lower")) and not veiled
        else "Play a card",
        "sides": [{"side": PLAYER, "label": "", "cards": cards, "total": None}],
        "warnings": warnings,
        "proposals": [
            {
                "text": f"By the books, every card of the {label} deck has been seen.",
                "label": "Reshuffled",
                "command": {"type": "reshuffle", "deck": key},
            }
            for key, label in ((PLAYERS, "players'"), (GM, "DM's"))
            if viewer.is_gm and not state.decks[key].virtual and not state.decks[key].count
        ],
        "set_up": set_up if viewer.is_gm else None,
        "seats": [_seat(state, key, viewer, settings) for key in (*state.characters, GM)],
        "order": [entry | {"current": entry["id"] == play.current} for entry in play.order],
        "round": play.round,
        "offer": offer,
    }
