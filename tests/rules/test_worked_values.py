"""The rules' worked values."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from rules.cards import STANDARD_DECK, codes
from rules.decks import full_deck
from rules.draconis.scoring import chance
from rules.solo.scoring import odds
from server.cli import main

COURTS = [card for card in codes(STANDARD_DECK) if card[0] in "JQK"]


def resolve(*arguments):
    finished = CliRunner().invoke(main, ["resolve", *map(str, arguments), "--json"])
    assert finished.exit_code == 0, finished.output
    return json.loads(finished.output)


@pytest.mark.parametrize(
    "player, gm, expected",
    [
        ("KS 7H", "9D 8C", (17, 17, True, "narrow success")),
        ("AS", "AS", (1, 1, True, "narrow success")),
        ("AS AH", "JD", (2, 10, False, "failure")),
        ("QH JD 10C", "5S 5H KC", (30, 20, True, "wild success")),
        ("9S 9H", "KD 5C", (18, 15, True, "success")),
        ("9S 8H", "KD 5C", (17, 15, True, "narrow success")),
        ("6S 9H", "KD 6C", (15, 16, False, "narrow failure")),
        ("6S 8H", "KD 6C", (14, 16, False, "narrow failure")),
        ("6S 7H", "KD 6C", (13, 16, False, "failure")),
        ("10S", "KD QC", (10, 20, False, "catastrophic failure")),
        ("KS QS 4D", "7C 8C", (24, 15, True, "success")),
        ("", "AD 2C", (0, 3, False, "failure")),
    ],
)
def test_draconis(player, gm, expected):
    result = resolve("draconis", "--player", player, "--gm", gm)
    assert (result["player_total"], result["gm_total"], result["success"], result["degree"]) == expected


@pytest.mark.parametrize(
    "drawn, difficulty, player_spent, gm_spent, expected",
    [
        (1, 1, [], [], 0.573964497),
        (1, 2, [], [], 0.134586379),
        (2, 2, [], [], 0.533306489),
        (3, 2, [], [], 0.839935573),
        (4, 3, [], [], 0.802904093),
        (4, 5, [], [], 0.256896796),
        (8, 5, [], [], 0.970023478),
        (8, 10, [], [], 0.153958956),
        (3, 3, COURTS, [], 0.357708612),
        (3, 3, [], COURTS, 0.690944217),
    ],
)
def test_draconis_odds(drawn, difficulty, player_spent, gm_spent, expected):
    player, gm = ([card for card in full_deck(0) if card not in spent] for spent in (player_spent, gm_spent))
    assert float(chance(player, drawn, gm, difficulty)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "card, stat, expected",
    [
        ("5H", 6, "success"),
        ("8S", 8, "critical success"),
        ("7D", 6, "failure"),
        ("AC", 4, "success"),
        ("JH", 10, "failure"),
        ("JH", 12, "success"),
        ("QS", 12, "critical success"),
        ("KD", 12, "failure"),
        ("JOKER", 8, "unexpected"),
    ],
)
def test_solo_test(card, stat, expected):
    assert resolve("solo", card, "--stat", stat)["result"] == expected


@pytest.mark.parametrize(
    "card, die, expected",
    [
        ("10H", 10, "no"),
        ("JD", 10, "yes"),
        ("KC", 10, "yes, but"),
        ("QS", 10, "yes, and"),
        ("4H", 4, "no"),
        ("5D", 4, "yes"),
        ("AC", 4, "no, but"),
        ("2S", 6, "no, and"),
        ("JOKER", 6, "wild"),
    ],
)
def test_solo_oracle(card, die, expected):
    assert resolve("solo", card, "--oracle", die)["answer"] == expected


@pytest.mark.parametrize(
    "die, successes, yeses",
    [
        (4, 16, 36),
        (6, 24, 28),
        (8, 32, 20),
        (10, 40, 12),
        (12, 48, 4),
    ],
)
def test_solo_odds(die, successes, yeses):
    assert odds(full_deck(2), die) == {
        "test_success": Fraction(successes, 54),
        "oracle_yes": Fraction(yeses, 54),
        "joker": Fraction(2, 54),
    }


@pytest.mark.parametrize(
    "roll, expected",
    [
        ("KH --kind check --modifier 0 --target 15", (15, True, "narrow success", False)),
        ("10S --kind check --modifier 4 --target 15", (14, False, "narrow failure", False)),
        ("9C --kind save --modifier -1 --target 8", (8, True, "narrow success", False)),
        ("2D --kind attack --modifier 0 --target 25", (20, True, "wild success", True)),
        ("2D --kind check --modifier 0 --target 25", (20, False, "failure", False)),
        ("AS --kind attack --modifier 3 --target 18 --ace-as 20", (23, True, "wild success", True)),
        ("AS --kind attack --modifier 12 --target 10 --ace-as 1", (13, False, "catastrophic failure", False)),
        ("AS --kind check --modifier 12 --target 10 --ace-as 1", (13, True, "success", False)),
        ("10H 10D --kind attack --modifier 2 --target 18 --mode advantage_add", (22, True, "success", False)),
        ("KH QD --kind check --modifier 0 --target 30 --mode advantage_add", (30, True, "narrow success", False)),
        (
            "2H KD --kind attack --modifier 1 --target 17 --mode disadvantage_lower",
            (16, False, "narrow failure", False),
        ),
        ("JH 3D --kind save --modifier 5 --target 10 --mode disadvantage_lower", (8, False, "narrow failure", False)),
    ],
)
def test_d20(roll, expected):
    result = resolve("d20", *roll.split())
    assert (result["total"], result["success"], result["degree"], result["critical_hit"]) == expected


@pytest.mark.parametrize(
    "arguments, named",
    [
        (["draconis", "--player", "ks 7x", "--gm", "2c"], '"7x"'),
        (["draconis", "--player", "joker", "--gm", "2c"], "Jokers"),
        (["solo", "5h", "--stat", "7"], '"7"'),
        (["solo", "5h"], "--stat or --oracle"),
        (["d20", "kh", "qh"], "takes 1"),
    ],
)
def test_what_cannot_be_resolved_is_named(arguments, named):
    finished = CliRunner().invoke(main, ["resolve", *arguments])
    assert finished.exit_code != 0
    assert named in finished.output
