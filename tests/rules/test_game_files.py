"""Reading a game's file, and the worked cases of each that comes with Upcard."""

import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from treys import Card, Evaluator

from rules.custom.game import load_game
from rules.custom.odds import chance
from rules.custom.poker import best_hand
from rules.custom.prompts import as_toml
from rules.custom.scoring import Numbers, evaluate
from rules.custom.trial import try_cards
from rules.decks import full_deck
from rules.errors import MalformedError
from server.cli import main
from server.storage.library import SHIPPED, read_game

HEAD = 'format = 1\ntitle = "Test"\n'


@pytest.mark.parametrize(
    "game, move, cards, gm, numbers, expected",
    [
        ("turn-order", "", "3s 9h", "", "Extra cards 1", {"cards": ["9H"]}),
        ("turn-order", "", "3s 9h", "", "extra cards -1", {"cards": ["3S"]}),
        ("turn-order", "", "5s 2d 6c", "", "Redraw up to 5", {"cards": ["6C"]}),
        ("daily-prompts", "", "ks", "", "Kings 3", {"ending": "The fourth king: the sea takes the lamp room."}),
        ("daily-prompts", "", "ah", "", "", {"changes": {"Days": [None, 10]}, "headline": "Word from shore"}),
        ("daily-prompts", "", "2d", "", "", {"changes": {}}),
        ("seasons", "", "2d", "", "", {"headline": "Summer", "ending": ""}),
        ("seasons", "", "ks", "", "", {"headline": "Winter", "ending": "The year is over."}),
        ("journey", "", "4c", "", "Water 5", {"headline": "Mirage", "changes": {"Water": [5, 3]}}),
        ("journey", "", "kd", "", "Water 2", {"changes": {"Water": [2, 0]}}),
        ("flip-and-cheat", "", "9h", "", "add Wits, add2 Lore, Wits 3, against 8", {"margin": 5, "total": 13}),
        ("flip-and-cheat", "", "red joker", "", "against 4", {"headline": "Success, two degrees"}),
        ("flip-and-cheat", "", "kh bj", "", "edge -1, against 4", {"total": 0, "headline": "Failure"}),
        ("flip-and-cheat", "", "2h qs", "", "against 12", {"cards": ["QS"], "success": True}),
        ("suited-hand", "", "ah 9s joker", "", "suit hearts, add Charm, against 17", {"headline": "High success"}),
        ("suited-hand", "", "kh", "", "suit clubs, add Charm, against 10", {"total": 5, "headline": "Failure"}),
        ("suited-hand", "", "", "", "suit clubs, add Charm, against 9", {"headline": "Fumble"}),
        ("most-reds", "", "2h 3d", "as 4h", "", {"success": True, "text": "The GM narrates."}),
        ("most-reds", "", "2h kc", "qs 4h", "", {"success": True, "text": "The player narrates."}),
        ("most-reds", "", "2h 3c", "qs 4h", "", {"success": False}),
        ("poker", "Showdown", "9s 9h kd 4c 2s", "9d 9c qh 4d 2h", "", {"margin": 1, "line": "Pair against pair"}),
        ("poker", "Gamble", "9s 9h joker 4c 4s", "", "", {"hand": "full house", "tone": "best"}),
        ("press-your-luck", "", "ah 9c", "", "against 8", {"headline": "Success, with a snag"}),
        ("press-your-luck", "", "ah 2c", "", "against 8", {"headline": "Botch"}),
        ("plain-count", "", "ks 7h as joker", "", "", {"headline": "18", "success": None}),
    ],
)
def test_worked_cases(game, move, cards, gm, numbers, expected):
    result = try_cards(read_game(SHIPPED / f"{game}.toml"), move, cards, gm, numbers)
    assert {key: result[key] for key in expected} == expected


def test_poker_hands_rank_as_an_independent_library_ranks_them():
    rng, evaluator = Random(0), Evaluator()
    decks = [full_deck(0), full_deck(0)[:26], [card for card in full_deck(0) if card[0] in "A23456"]]
    hands = [rng.sample(rng.choice(decks), rng.randint(5, 7)) for _ in range(3000)]

    def theirs(hand):
        return -evaluator.evaluate([], [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in hand])

    pairs = sorted({(theirs(hand), best_hand(hand)) for hand in hands})
    assert all(one[0] < other[0] and one[1] < other[1] for one, other in zip(pairs, pairs[1:], strict=False))
    assert {ours[0] for _, ours in pairs} == set(range(9))


def test_a_wild_card_is_the_best_card_that_it_could_be():
    rng = Random(1)
    for _ in range(150):
        hand = rng.sample(rng.choice([full_deck(0), full_deck(0)[:20]]), rng.randint(4, 6))
        best = max(best_hand([*hand, card]) for card in full_deck(0) if card not in hand)
        wild = best_hand([*hand, "JOKER"], {"JOKER"})
        assert wild == best or wild[0] == 9


@pytest.mark.parametrize(
    "keys",
    [
        "draw = 2\nagainst = 14",
        'draw = 3\nkeep = "worst 2"\nagainst = 9\nunder = true',
        "edge = -2\nagainst = 5\nredraw = 2",
        'draw = 3\ncount = "red"\nagainst = 2',
        'draw = 2\nsuit = "hearts"\noff_suit = 1\nagainst = 6',
        'draw = 2\nscore = "highest"\nagainst = "gm"\ngm_draw = 2\nties = "lose"',
    ],
)
def test_odds_match_counting_every_draw(keys):
    rules = load_game(f"{HEAD}[deck]\ngm = true\n[[moves]]\n{keys}").rules
    move, set_up = rules.moves["Draw"], {"move": "Draw", "given": {}, "sheet": {}, "counters": {}}
    numbers, (pool, gm_pool) = Numbers.of(move, set_up), (tuple(Random(n).sample(full_deck(0), 12)) for n in (1, 2))
    standing = [card for card in pool if rules.values[card] > (numbers.redraw or 0)]
    draws = [
        (a, b)
        for a in combinations(standing, numbers.wanted(move))
        for b in combinations(gm_pool, numbers.gm_draw or 0)
    ]
    wins = sum(evaluate(rules, set_up, mine, theirs)["success"] for mine, theirs in draws)
    assert chance(rules, move, numbers, pool, gm_pool) == (Fraction(wins, len(draws)), True)


@pytest.mark.parametrize(
    "body, said",
    [
        ("[deck]\njokres = 2\n[[moves]]", 'Line 4, deck, "jokres": there is no such key here. Did you mean "jokers"?'),
        (
            '[sheet]\nGrit = 2\n[[moves]]\n[[moves]]\nname = "B"\nadd = "Girt"',
            'Line 8, move 2, "add": there is no stat',
        ),
        ('[[moves]]\nprompts = { red = "A", spades = "B", "2 to K" = "C" }', "there is nothing for AC."),
        ('[[moves]]\nagainst = "ask"\noutcomes = [{ margin = "1 or more" }, { margin = "-1 or less" }]', "margin 0."),
        ('[[moves]]\noutcomes = [\n{ total = "1 to 12" },\n{ total = "lots" },\n]', "Line 6, move 1, outcome 2"),
        ('[[moves]]\noutcomes = [{ total = "1 to 12" }]', "no outcome covers total 13."),
        ("[[moves]]\nname = Draw", "Line 4: Invalid value. Text goes in quotes"),
        ("[[moves]]\nname = “Draw”", "straight quotes"),
        ('[[moves]]\nfrom = "hand"', "hand = 4"),
        ("[[moves]]\ndraw = 500", "at most 20"),
        ('[[moves]]\nprompts = "Card,Prompt\\n1S,A"', 'row 2 of its prompts, "card": "1S" names no cards'),
        ("[[moves]]\n" * 21, "up to 20"),
        ("#" * 200_000, "limited to 200,000"),
        ("a = " + "[" * 5000, "not TOML"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named_with_its_place_and_what_would_be_right(body, said):
    with pytest.raises(MalformedError) as error:
        load_game(HEAD + body)
    assert said in str(error.value)


def test_whatever_stands_for_a_value_is_read_or_refused():
    rng = Random(0)
    others = [
        "0",
        "-3",
        "1.5",
        "true",
        '""',
        '"x"',
        '"any"',
        "[]",
        "[[1]]",
        "{}",
        "{ a = 1 }",
        "[{}]",
        "2020-01-01",
        "nan",
    ]
    for path in SHIPPED.glob("*.toml"):
        lines, refused = read_game(path).source.split("\n"), 0
        for number in (number for number, line in enumerate(lines) if " = " in line and '"""' not in line):
            for other in rng.sample(others, 2):
                try:
                    load_game(
                        "\n".join([*lines[:number], f"{lines[number].split(' = ')[0]} = {other}", *lines[number + 1 :]])
                    )
                except MalformedError:
                    refused += 1
        assert refused


@pytest.mark.parametrize(
    "table",
    [
        'Card,Prompt\nred,"Say ""hi"", then C:\\go"\nblack,Wait\n',
        '\ufeffMy prompts;;\r\n;;\r\nCARD;prompt;Notes\r\n\r\nRed;"Say ""hi"", then C:\\go";x\r\nany;Wait;\r\n',
        'red\tSay "hi", then C:\\go\nblack\tWait',
        'Rank,Suit,Text\n7,Hearts,"Say ""hi"", then C:\\go"\nany,,Wait',
    ],
)
def test_a_table_loads_as_people_save_it(table):
    game = load_game(f"\ufeff{HEAD}[[moves]]\nprompts = {as_toml(table)}".replace("\n", "\r\n"))
    assert [try_cards(game, "", card)["text"] for card in ("7h", "2c")] == ['Say "hi", then C:\\go', "Wait"]


def test_the_command_line_lists_checks_and_resolves(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    listed = [json.loads(line) for line in run("games", "list", "--json", "--data", tmp_path).stdout.splitlines()]
    assert [bool(game["file"]) for game in listed] == [False] * 3 + [True] * 10
    (tmp_path / "games").mkdir()
    file = tmp_path / "games" / "mine.toml"
    (tmp_path / "outside.csv").write_text("Card,Prompt\nany,Private")
    file.write_text(f'{HEAD}[[moves]]\nprompts = "../outside.csv"')
    assert (run("games", "check", file).exit_code, "same folder" in run("games", "check", file).output) == (1, True)
    file.write_text(f"{HEAD}[[moves]]\ndraw = 2\nagainst = 12", encoding="utf-16")
    assert run("games", "check", file).exit_code == 0
    for game in (file, "TEST"):
        assert json.loads(run("resolve", game, "ks", "2h", "--json", "--data", tmp_path).output)["margin"] == 3


def test_the_manuals_examples_are_sound():
    manual = (Path(__file__).parents[2] / "docs" / "game-files.md").read_text(encoding="utf-8")
    examples = [part.split("```")[0] for part in manual.split("```toml\n")[1:] if part.startswith("format")]
    assert [load_game(example).title for example in examples] == ["Grit"]
