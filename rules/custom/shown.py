"""A result of a file's game as the pages show it. It needs no rules, since those may have changed."""

from dataclasses import replace
from typing import cast

from rules.custom.card_names import card_name
from rules.custom.records import Inputs, Outcome
from rules.custom.spec import FOE
from rules.decks import parted
from rules.packs import labels
from rules.state import GM, PLAYER, Result
from rules.text import joined, signed
from rules.views import Alternative, Guarded, ResultView, Secret, Side, gm_only

_SENT = ("move", "cards", "card", "gm", "total", "target", "margin", "success", "hand", "label", "changes", "ending")
_ASKS = {
    "character": "Whose card is it?",
    "foe": "Against whom?",
    "suit": "Name the suit",
    "against": "Name the target",
}


def count_of(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def show(result: Result) -> Guarded[ResultView]:
    shown, inputs = in_full(result), cast(Inputs, result.inputs)
    if inputs.get("concealed"):
        count, title = len(inputs["drawn"][PLAYER]), joined(" · ", result.name, inputs["move"])
        backs = [Side(PLAYER, "", [], backs=count)]
        unknown = dict.fromkeys(shown.outcome) | {"move": inputs["move"], "cards": [], "gm": [], "label": ""}
        face_down = ResultView(outcome=unknown, title=title, sides=backs, headline=f"Draws {count_of(count)}")
        return Secret(shown, face_down, gm=True, phone=result.character or "")
    return gm_only(shown, _for_players(result)) if has_hidden_numbers(result) else shown


def has_hidden_numbers(result: Result) -> bool:
    return bool(result.inputs.get("foe_is_gms") or result.inputs.get("by_gm"))


def _for_players(result: Result) -> ResultView:
    """Without the numbers on the sheets of the GM's combatants, and those from which they could be worked out."""
    inputs, outcome = cast(Inputs, result.inputs), dict(result.outcome)
    is_own, is_foe, changes = inputs.get("by_gm"), inputs.get("foe_is_gms"), outcome["changes"]
    hidden = [key for key in changes if (is_foe if key.startswith(FOE) else key in outcome.get("own", ()))]
    outcome |= {"line": outcome["line"].partition(" against ")[0], "target": None, "margin": None, "would": ()}
    if is_own or "foe_adds" in outcome:
        outcome |= {"line": outcome["line"] * bool(outcome["hand"]), "total": None}
    if is_own:
        outcome |= {"dice": (), "rolls": (), "limited": ()}
    shown = in_full(replace(result, outcome=outcome), hidden)
    return replace(shown, outcome={**shown.outcome, "changes": {k: v for k, v in changes.items() if k not in hidden}})


def _changes(inputs: Inputs, outcome: Outcome, hidden: list[str]) -> list[str]:
    said = []
    for key, (before, after) in outcome["changes"].items():
        name, _, whose = key.partition(":")
        name = f"{inputs.get('foe')}: {name.removeprefix(FOE)}" if name.startswith(FOE) else name
        if name in outcome.get("everyones", ()):
            said.append(f"{name} for everyone")
        elif key in hidden:
            said.append(f"{name} {signed((after or 0) - (before or 0))}")
        elif after is not None:
            said.append(f"{whose or name} {after}" if before is None else f"{whose or name} {before} → {after}")
    return list(dict.fromkeys(said))


def _sides(result: Result, inputs: Inputs, outcome: Outcome) -> list[Side]:
    drawn, earlier = inputs["drawn"], inputs.get("earlier", ())
    label = inputs["move"] if earlier else (result.name or "Player") * (GM in drawn)
    dice = [(faces, shown) for faces, shown in outcome.get("dice", ())]
    return [
        *(Side(f"earlier {number}", move, cards, earlier=True) for number, (move, *cards) in enumerate(earlier)),
        Side(PLAYER, label, outcome["cards"], passed=parted(drawn[PLAYER], outcome["cards"])[1], dice=dice),
        *([Side(GM, "GM", outcome["gm"], passed=parted(drawn[GM], outcome["gm"])[1])] if GM in drawn else []),
    ]


def in_full(result: Result, hidden: list[str] | None = None) -> ResultView:
    inputs, outcome = cast(Inputs, result.inputs), cast(Outcome, result.outcome)
    card, line, total, lacks = outcome["card"], outcome["line"], outcome["total"], outcome.get("lacks", ())
    is_alone = bool(card) and len(outcome["cards"]) == 1
    has_words = (
        outcome["text"] or "choices" in outcome or (outcome["part"] and not inputs["given"]) or ":" in (card or "")
    )
    card_speaks = is_alone and (total is None or (line == str(total) and has_words))
    headline = outcome["label"] or (
        card_name(card or "") if card_speaks else outcome["hand"] and line or ("" if total is None else str(total))
    )
    if not outcome["label"] and len(outcome["cards"]) > 1 and line == "0" and ":" in (card or ""):
        headline = line = labels(outcome["cards"])  # Such cards have names, and no values.
    picked = (value for slot, value in inputs["given"].items() if isinstance(value, str) and slot != "foe")
    who = joined(" → ", result.name or "Someone" * ("foe" in inputs), inputs.get("foe"))
    choices = "\n".join(
        f"{'Or' if number else 'Either'}: {text}" for number, text in enumerate(outcome.get("choices", ()))
    )
    advice = [*outcome.get("rolls", ()), *outcome.get("limited", ()), *_changes(inputs, outcome, hidden or [])]
    advice += [_ASKS[each] for each in lacks]
    advice += [f"Next: {outcome['then']}"] if "then" in outcome else []
    return ResultView(
        outcome={key: result.outcome[key] for key in _SENT},
        title=joined(" · ", who, inputs["move"], outcome["part"], *picked),
        sides=_sides(result, inputs, outcome),
        headline=headline or inputs["move"],
        tone=outcome["tone"],
        line="" if card_speaks or line == headline else line,
        meanings=[Alternative(*each) for each in outcome.get("would", ())],  # type: ignore[arg-type]
        text=joined("\n", outcome["text"], choices, outcome["ending"] and f"The end. {outcome['ending']}"),
        advice=joined(" · ", *advice, "Draw again, or stop" * result.pending),
    )
