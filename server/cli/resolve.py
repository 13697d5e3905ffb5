"""`upcard resolve`: the rules alone, with default settings. It records nothing."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from rules.cards import JOKER_CODE
from rules.custom.game import FileGame
from rules.custom.trial import try_cards
from rules.d20 import scoring as d20
from rules.degrees import BAND_OPTIONS
from rules.draconis import scoring as draconis
from rules.errors import IllegalError
from rules.options import defaults
from rules.solo import scoring as solo
from rules.table import typed_cards
from rules.text import joined, one_of, plain_signs
from server.cli.games import data_option, find_game
from server.cli.options import json_option


def _report(outcome: Mapping[str, object], text: str, as_json: bool) -> None:
    click.echo(json.dumps(outcome) if as_json else text)


def _die(text: str) -> int:
    return int(one_of(text.strip().lower().removeprefix("d"), map(str, solo.DICE), "a die size"))


def _number(text: str) -> int:
    return int(plain_signs(text).replace(" ", ""))


@click.command()
@click.argument("card", nargs=-1)
@click.option("--player", default="", help="The cards, in place of CARD.")
@click.option("--gm", default="", help="The GM's cards, for a move against the GM.")
@click.option("--move", default="", help="[default: the first]")
@click.option("--target", type=_number, metavar="N", help='The same as --set "against N".')
@click.option(
    "--set", "numbers", multiple=True, metavar='"NAME VALUE"', help="A stat, a counter, or what the move asks."
)
@data_option
@json_option
@click.pass_context
def _resolve_file(
    context: click.Context,
    card: tuple[str, ...],
    player: str,
    gm: str,
    move: str,
    target: int | None,
    numbers: tuple[str, ...],
    data: Path | None,
    as_json: bool,
) -> None:
    """Cards under a move of a game from a file."""
    game, given = find_game(context.info_name or "", data), [*numbers, f"against {target}" * (target is not None)]
    if not isinstance(game, FileGame):
        raise click.UsageError(f"Write the game's name as {game.name}.")
    shown = try_cards(game.rules, move, " ".join((*card, player)), gm, ",".join(given))
    _report(
        shown, joined("\n", joined(": ", shown["line"], shown["headline"]), shown["text"], shown["advice"]), as_json
    )


class _Games(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return super().get_command(ctx, cmd_name) or _resolve_file


@click.group(cls=_Games)
def resolve() -> None:
    """Resolve typed cards, without recording anything.

    The command may also be a name from `upcard games list`, or a game's file.
    """


@resolve.command("draconis")
@click.option("--player", required=True, help='The cards played, such as "ks 7h". May be empty.')
@click.option("--gm", required=True, help="The GM's cards.")
@json_option
def resolve_draconis(player: str, gm: str, as_json: bool) -> None:
    """The player's total against the GM's."""
    outcome = draconis.score(typed_cards(player), typed_cards(gm), defaults(BAND_OPTIONS))
    if not outcome["gm"]:
        raise IllegalError("The GM needs at least one card.")
    _report(outcome, f"{outcome['player_total']} against {outcome['gm_total']}: {outcome['degree']}", as_json)


@resolve.command("solo")
@click.argument("card", nargs=-1, required=True)
@click.option("--stat", metavar="DIE", help="Test against this die size.")
@click.option("--oracle", metavar="DIE", help="Ask the oracle, against this die size.")
@json_option
def resolve_solo(card: tuple[str, ...], stat: str | None, oracle: str | None, as_json: bool) -> None:
    """One card against a stat or the oracle. A joker may be followed by its second card."""
    if (stat is None) == (oracle is None):
        raise click.UsageError("Give either --stat or --oracle.")
    cards = typed_cards(" ".join(card), jokers=True)
    if not cards or any(each != JOKER_CODE for each in cards[:-1]):
        raise IllegalError("A draw is one card, or a joker and its second card.")
    outcome = solo.score(cards, _die(stat or oracle or ""), oracle is not None, defaults(solo.OPTIONS))
    verdict = ": ".join(filter(None, [outcome.get("result"), outcome.get("answer"), outcome.get("omen")]))
    _report(outcome, verdict, as_json)


@resolve.command("d20")
@click.argument("card", nargs=-1, required=True)
@click.option("--modifier", type=_number, default="0", metavar="N")
@click.option("--target", type=_number, metavar="N", help="The DC or AC.")
@click.option("--kind", type=click.Choice(d20.KINDS, case_sensitive=False), default="check", show_default=True)
@click.option("--mode", type=click.Choice(d20.MODES, case_sensitive=False), default="normal", show_default=True)
@click.option("--ace-as", type=click.Choice([1, 20]), default=20, show_default=True)
@json_option
def resolve_d20(
    card: tuple[str, ...], modifier: int, target: int | None, kind: str, mode: str, ace_as: int, as_json: bool
) -> None:
    """A card as a d20 roll. The modes advantage_add and disadvantage_lower take two cards."""
    cards = typed_cards(" ".join(card))
    if len(cards) != d20.cards_needed(mode):
        raise IllegalError(f"A roll in --mode {mode} takes {d20.cards_needed(mode)}, not {len(cards)} cards.")
    roll = {"kind": kind, "mode": mode, "modifier": modifier, "target": target, "ace_as": ace_as}
    outcome = d20.score(cards, roll, defaults(d20.OPTIONS))
    against = "" if target is None else f" against {target}"
    verdict = "critical hit" if outcome["critical_hit"] else outcome["degree"]
    _report(outcome, f"{outcome['total']}{against}" + (f": {verdict}" if verdict else ""), as_json)
