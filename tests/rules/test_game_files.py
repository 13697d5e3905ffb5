"""Reading a game's file, and the worked cases of each that comes with Upcard."""

import json
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
from click.testing import CliRunner
from treys import Card, Evaluator

from rules.custom import format_1
from rules.custom.checking import EXAMPLE_KEYS
from rules.custom.game import load_game
from rules.custom.odds import chances
from rules.custom.outcomes import evaluate
from rules.custom.patterns import PATTERNS
from rules.custom.poker import best_hand
from rules.custom.prompts import as_toml
from rules.custom.reading import COUNTER_KEYS, STAT_KEYS, TOP_KEYS
from rules.custom.reading_amounts import OWN_NUMBERS
from rules.custom.reading_moves import MOVE_KEYS
from rules.custom.reading_piles import HELD_KEYS, STOCK_KEYS
from rules.custom.reading_rows import ROW_KEYS
from rules.custom.scoring import Scorer
from rules.custom.trial import sample_cards, trial_fields
from rules.custom.writing import rewritten
from rules.decks import full_deck
from rules.errors import MalformedError
from server.cli import main
from server.storage.library import NEW_GAME, SHIPPED, read_game, review_game
from tests.manual import DOCS, FORMAT_1, examples, recipe, try_cards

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
        ("poker", "Showdown", "9s 9h kd 4c 2s", "9d 9c qh 4d 2h", "", {"margin": 1}),
        ("poker", "Showdown", "9s 9h kd 4c 2s", "9d 9c ah 4d 2h", "", {"line": "Pair against pair (king to ace)"}),
        (
            "poker",
            "Showdown",
            "9s 9h kd 4c 2s",
            "9d 9c kh 4d 2h",
            "",
            {"line": "Pair against pair", "margin": 0},
        ),
        ("poker", "Gamble", "9s 9h joker 4c 4s", "", "", {"hand": "full house", "tone": "best"}),
        ("press-your-luck", "", "ah 9c", "", "against 8", {"headline": "Success, with a snag"}),
        ("press-your-luck", "", "ah 2c", "", "against 8", {"headline": "Botch"}),
        ("plain-count", "", "ks 7h as joker", "", "", {"headline": "18", "success": None}),
    ],
)
def test_worked_cases_today_as_released_and_as_rewritten(game, move, cards, gm, numbers, expected):
    old = read_game(FORMAT_1 / f"{game}.toml")
    for each in (read_game(SHIPPED / f"{game}.toml"), old, load_game(rewritten(old.source))):
        result = try_cards(each, move, cards, gm, numbers)
        assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_each_shipped_game_has_examples_that_hold(path):
    found = review_game(path)
    assert (found.mistakes, found.failures, found.notes, found.examples > 0) == ((), (), (), True)


def test_poker_hands_rank_as_an_independent_library_ranks_them():
    rng, evaluator = Random(0), Evaluator()
    decks = [full_deck(0), full_deck(0)[:26], [card for card in full_deck(0) if card[0] in "A23456"]]
    hands = [rng.sample(rng.choice(decks), rng.randint(5, 7)) for _ in range(3000)]

    def theirs(hand):
        return -evaluator.evaluate([], [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in hand])

    pairs = sorted({(theirs(hand), best_hand(hand)) for hand in hands})
    assert all(one[0] < other[0] and one[1] < other[1] for one, other in zip(pairs, pairs[1:], strict=False))
    assert {ours[0] for _, ours in pairs} == set(range(9))


@pytest.mark.parametrize(
    "cards, headline",
    [
        ("as ks qs js 10s", "Royal"),
        ("9s ks qs js 10s", "Straight flush"),
        ("2s 2s 7s 9s 9s", "Flush"),
        ("2s 2s 2h 2d 2c", "Five"),
    ],
)
def test_rows_name_poker_hands_also_from_several_packs(cards, headline):
    hands = {"five of a kind": "Five", "royal flush": "Royal", "straight flush": "Straight flush", "flush": "Flush"}
    rows = "".join(f'{{ hand = "{hand}", label = "{label}" }}, ' for hand, label in hands.items())
    game = load_game(f'{HEAD}deck.packs = 4\n[[moves]]\ndraw = 5\nscore = "poker"\noutcomes = [{rows}{{}}]')
    assert try_cards(game, "", cards)["headline"] == headline


def test_a_wild_card_is_the_best_card_that_it_could_be():
    rng = Random(1)
    for _ in range(150):
        hand = rng.sample(rng.choice([full_deck(0), full_deck(0)[:20]]), rng.randint(4, 6))
        best = max(best_hand([*hand, card]) for card in full_deck(0) if card not in hand)
        wild = best_hand([*hand, "JOKER"], {"JOKER"})
        assert wild == best or wild[0] == 9


def test_odds_match_counting_every_order_of_the_cards():
    rng, exact = Random(0), 0
    parts = [
        ["draw = 1", "draw = 2", "draw = 3", "edge = 1", "edge = -1\ndraw = 2", 'until = "faces"\ndraw = 3'],
        ["", "", "", 'keep = "best"', 'keep = "worst 2"', 'keep = "last"', 'again = "KS"', "redraw = 2"],
        ["", 'count = "red"', 'suit = "hearts"\noff_suit = 1', 'subtract = "clubs"', "at_least = 7", "bust = 15"]
        + [f'score = "{score}"' for score in ("highest", "lowest", "difference", "last digit", *PATTERNS, "poker")],
        ["against = 2", "against = 9", "against = 9\nunder = true"]
        + [f'against = "gm"\ngm_draw = {n}\nties = "{ties}"' for n in (1, 2) for ties in ("lose", "highest card")],
        ["", 'bonus = [{ card = "spades", add = 2 }]', "bonus = [{ same_suit = 2, add = 3 }]"]
        + [f'outcomes = [{{ {row}, counts_as = "failure" }}, {{}}]' for row in ('card = "red"', "matches = 2")],
    ]
    for _ in range(30):
        keys = "\n".join(rng.choice(choices) for choices in parts)
        rules = load_game(f"{HEAD}[[moves]]\n{keys}").rules
        set_up = {"move": "Draw", "given": {}, "sheet": {}, "counters": {}, "round": 1}
        scorer = Scorer.of(rules, set_up)
        pool = ("KS", "2H", *rng.sample([card for card in full_deck(0) if card[0] in "379" or card == "KH"], 5))
        gm_pool = rng.choice([None, ("KD", "7C", "7H", "3S")])

        def wins(mine, left, gm_pool=gm_pool, rules=rules, scorer=scorer, set_up=set_up):
            if not scorer.taken(mine):
                return sum(wins([*mine, card], [each for each in left if each != card]) for card in left) / len(left)
            others = list(permutations(gm_pool or left, scorer.numbers.gm.draw or 0))
            return Fraction(
                sum(evaluate(rules, set_up | {"drawn": {"player": mine, "gm": gm}})["success"] for gm in others),
                len(others),
            )

        found, counted = chances(scorer, pool, gm_pool), wins([], pool)
        assert found.success == counted if found.exact else abs(found.success - counted) < 0.06, keys
        exact += found.exact
    assert exact > 15


def test_odds_of_beating_each_card_match_counting_them():
    rules, pool = load_game(recipe("Beat two")).rules, ("AS", "3H", "3D", "5C", "7S", "7H", "9D", "KC")
    set_up = {"move": "Draw", "given": {}, "sheet": {"Iron": 2}, "counters": {}, "round": 1}
    deals = list(permutations(pool, 3))
    counted = Counter(
        evaluate(rules, set_up | {"drawn": {"player": deal[:1], "gm": deal[1:]}})["label"] for deal in deals
    )
    found = chances(Scorer.of(rules, set_up), pool)
    assert (found.labels, found.exact) == ({label: Fraction(n, len(deals)) for label, n in counted.items()}, True)


@pytest.mark.parametrize(
    "body, said",
    [
        ("[deck]\njokres = 2\n[[moves]]", 'Line 4, deck, "jokres": there is no such key here. Did you mean "jokers"?'),
        (
            '[sheet]\nGrit = 2\n[[moves]]\n[[moves]]\nname = "B"\nadd = "Girt"',
            'Line 8, move 2, "add": there is no stat',
        ),
        ('[[moves]]\nprompts = { red = "A", spades = "B", "2 to K" = "C" }', "there is nothing for AC."),
        ('[[moves]]\nagainst = "ask"\noutcomes = [{ margin = "1 or more" }, { margin = "-1 or less" }]', "margin 0,"),
        ('[[moves]]\noutcomes = [\n{ total = "1 to 12" },\n{ total = "lots" },\n]', "Line 6, move 1, outcome 2"),
        ('[[moves]]\noutcomes = [{ total = "1 to 12" }]', "no outcome covers total 13, as from K"),
        ("[[moves]]\nname = Draw", "Line 4: Invalid value. Text goes in quotes"),
        ("[[moves]]\nname = “Draw”", "straight quotes"),
        ('[[moves]]\nfrom = "hand"', "hand = 4"),
        (
            '[[moves]]\noutcomes = [\n{ total = "5 or more" },\n{ total = 9 },\n{},\n]',
            "outcome 2: this is never",
        ),
        ("[[moves]]\njokers = 2", 'Line 4, move 1, "jokers": this belongs under [deck].'),
        ('[[moves]]\nprompts = "Card,Prompt\\n"', "no prompt under its headings"),
        ('[sheet]\nGrit = 2\n[[moves]]\nadd = "Grit * Grit"', "only by a number"),
        ('[[moves]]\nsuit = "hearts"', "say what the suit does"),
        ('[[moves]]\noutcomes = [{ card = "joker" }, {}]', "no joker can be drawn"),
        ("[moves.Test]\ndraw = 2", "begin each move with the line [[moves]]"),
        ("[[moves]]\ndraw = 3\noutcomes = [{ matches = 1 }, { matches = 3 }]", "no outcome covers matches 2"),
        ("[[moves]]\ndraw = 500", "at most 20"),
        ('[[moves]]\nprompts = "Card,Prompt\\n15S,A"', 'row 2 of its prompts, "card": "15S" names no cards'),
        ("[[moves]]\n" * 21, "up to 20"),
        ("#" * 200_000, "limited to 200,000"),
        ("a = " + "[" * 5000, "not TOML"),
    ],
    ids=range(22),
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
        keyed = [number for number, line in enumerate(lines) if " = " in line and '"""' not in line]
        for number in rng.sample(keyed, min(len(keyed), 15)):
            for other in rng.sample(others, 2):
                changed = [*lines[:number], f"{lines[number].split(' = ')[0]} = {other}", *lines[number + 1 :]]
                try:
                    load_game("\n".join(changed), find_gaps=rng.random() < 0.1)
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


def test_a_file_pasted_from_a_web_page_loads():
    game = load_game('```toml\nformat\xa0=\xa0"1"\ntitle = "A"\n[[moves]]\n\xa0\xa0draw = "2"\xa0\n```')
    assert try_cards(game, "", "2h 3h")["total"] == 5


def test_the_game_to_begin_from_takes_prompts_beside_its_outcomes():
    game = load_game(NEW_GAME.read_text(encoding="utf-8") + 'prompts = { red = "Warm", black = "Cold" }')
    result = try_cards(game, "", "2s kh", numbers="target 14, add Body")
    assert (result["headline"], result["text"]) == ("Success", "Warm")


def test_the_command_line_lists_checks_and_resolves(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    listed = [json.loads(line) for line in run("games", "list", "--json", "--data", tmp_path).stdout.splitlines()]
    assert [bool(game["file"]) for game in listed] == [False] * 3 + [True] * 14
    (tmp_path / "games").mkdir()
    file = tmp_path / "games" / "mine.toml"
    (tmp_path / "outside.csv").write_text("Card,Prompt\nany,Private")
    file.write_text(f'{HEAD}[[moves]]\nprompts = "../outside.csv"')
    assert (run("games", "check", file).exit_code, "same folder" in run("games", "check", file).output) == (1, True)
    (tmp_path / "games" / "days.csv").write_text("Card,Prompt\nred,Warm\nblack,Cold\n")
    file.write_text(f'{HEAD}[[moves]]\nprompts = "days.csv"\ndarw = 2')
    assert 'Line 5, move 1, "darw"' in run("games", "check", file).output
    file.write_text(f"{HEAD}[[moves]]\ndraw = 2\nagainst = 12", encoding="utf-16")
    assert run("games", "check", file).exit_code == 0
    for game in (file, "TEST"):
        assert json.loads(run("resolve", game, "ks", "2h", "--json", "--data", tmp_path).output)["margin"] == 3


def test_the_manuals_first_game_gives_what_it_says():
    [example] = examples("game-files.md").values()
    result = try_cards(load_game(example), "", "ks 7h", numbers="target 15")
    assert (result["total"], result["margin"], result["headline"]) == (19, 4, "Success")


def test_the_reference_names_every_key_and_there_are_fewer_than_in_format_1():
    reference = (DOCS / "game-file-reference.md").read_text(encoding="utf-8")
    keys = (*TOP_KEYS, *STOCK_KEYS, *HELD_KEYS, *STAT_KEYS, *COUNTER_KEYS, *MOVE_KEYS, *ROW_KEYS, *EXAMPLE_KEYS)
    words = (*keys, *(name[1:] for name in OWN_NUMBERS))
    assert [word for word in words if not re.search(rf'[`\[{{,] ?"?{word}[`"\]. ]', reference)] == []
    old = (format_1.TOP_KEYS, format_1.DECK_KEYS, format_1.STAT_KEYS, format_1.COUNTER_KEYS, format_1.MOVE_KEYS)
    assert len(set(keys)) < len(set().union(*old, format_1.ROW_KEYS))


@pytest.mark.parametrize(
    "name, move, cards, gm, numbers, expected",
    [
        ("Count successes", "", "8h as 2c kd", "", "", {"total": 2, "headline": "Clean", "success": True}),
        ("Count successes", "", "7h 9s 2c", "", "", {"total": 0, "success": False}),
        ("Draw under", "", "7h", "", "against Nerve, Wounds 1", {"margin": 0, "headline": "Safe"}),
        ("Draw under", "", "7h", "", "against Aim", {"margin": -1, "changes": {"Wounds": [0, 1]}}),
        ("Draw under", "Rest", "", "", "Wounds 2", {"headline": "Rest", "changes": {"Wounds": [2, 0]}}),
        ("Twenty-one", "", "ah kd", "9s 9c", "", {"headline": "A natural"}),
        ("Twenty-one", "", "ah 9d 8c", "as 6c", "", {"total": 18, "target": 17, "headline": "You win"}),
        ("Twenty-one", "", "kh 2d", "9s 7c ks", "", {"line": "12 against 26 (bust)", "success": True}),
        ("Twenty-one", "", "kh 2d qs", "", "", {"headline": "Overreached", "success": False}),
        ("own-suit.toml", "", "jc qh", "", "Calling clubs", {"total": 39}),
        ("suit-and-rank.toml", "", "7s", "", "", {"text": "A threat\nthat you have met before."}),
        ("spread.toml", "", "7s", "", "position 3", {"headline": "What is coming", "text": "It is against you."}),
        ("two-piles.toml", "", "qs", "", "", {"changes": {"Foe": [0, 12]}}),
        ("two-piles.toml", "Fight", "7s 5s", "", "Foe 12", {"success": True, "changes": {"Doom": [0, 2]}}),
        ("Draw until", "", "7s 5h jd", "", "", {"changes": {"Ore": [0, 12]}}),
        ("Beat two", "", "7s", "8d 3c", "", {"headline": "A strong hit", "line": "7 + 2 = 9 against 8 and 3"}),
        ("Beat two", "", "7s", "9d 3c", "", {"headline": "A weak hit", "success": True}),
        ("Beat two", "", "7s", "9d kc", "", {"success": False}),
        ("push-on.toml", "", "7s 2d kc", "", "", {"changes": {"Loot": [0, 3]}}),
        ("push-on.toml", "", "7s 2d 7c", "", "Loot 5, Noise 1", {"changes": {"Noise": [1, 2]}, "text": ""}),
        ("push-on.toml", "", "7s 7c", "", "Loot 5, Noise 2", {"changes": {"Loot": [5, 0], "Noise": [2, 0]}}),
        ("Higher or", "Lower", "4s", "", "", {"success": True, "changes": {"Last": [7, 4]}}),
        ("Fight a foe", "", "4s", "", "foe Ghoul", {"headline": "The player misses"}),
        ("The enemy", "", "9s", "5s", "", {"headline": "A critical hit"}),
        ("The enemy", "", "4s", "5s", "choice 2", {"headline": "Wounded", "changes": {"Mind": [4, 3]}}),
        ("Everyone plays", "", "7s kh 7d", "", "", {"headline": "King of hearts takes the scene"}),
        ("Everyone plays", "Win", "", "", "", {"changes": {"Scenes": [0, 1]}}),
    ],
)
def test_recipes_and_small_games_give_what_they_say(name, move, cards, gm, numbers, expected):
    game = read_game(FORMAT_1.parent / "invented" / name) if name.endswith(".toml") else load_game(recipe(name))
    result = try_cards(game, move, cards, gm, numbers)
    assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize(
    "keys, cards, total",
    [
        ('score = "run"', "qs ah kd 2c", 3),
        ('score = "run"', "2s joker 4d 9c", 3),
        ('score = "same suit"', "2s joker 4s 9c", 3),
        ('score = "matches"', "2s 2h 4s 9c", 2),
        ('score = "lowest"\nvalues = { A = 11 }', "as 5h 4s 9c", 4),
        ('score = "difference"', "2s 5h qs 9d", 10),
        ('score = "last digit"', "2s 5h qs 9d", 8),
        ('score = "different suits"', "2s 5h qs joker", 3),
        ('suit = "spades"\noff_suit = 0', "2s 5h 4s 9d", 6),
        ('suit = "spades"\nbonus = [{ on_suit = "more than 1", add = 100 }]', "2s 5h 4s 9d", 120),
        ('bonus = [{ run = 3, add = 100 }, { hand = "pair", add = 1000 }]', "2s 3h 4s 4d", 1113),
        ('score = "matches"\nbonus = [{ card = "9", add = 100 }]', "9s kh 9c 2d", 102),
        ('subtract = "black"', "2s 5h 4s 9d", 8),
        ('count = "even"\nat_most = 10', "2s 5h qs 10d", 2),
        ('suit = "spades"\non_suit = 3', "2s 5h 4d 9d", 23),
        ('keep = "first 2"\nbonus = [{ for_each = "red", add = 10 }]', "2h 5h 4d 9d", 27),
    ],
)
def test_each_way_to_score(keys, cards, total):
    game = load_game(f'{HEAD}deck.jokers = 1\nvalues.wild = "joker"\n[[moves]]\ndraw = 4\n{keys}')
    assert try_cards(game, "", cards)["total"] == total


def test_drafts_of_published_games_in_format_1_open_and_give_the_same_once_rewritten(shared):
    rng, paths = Random(0), sorted((shared / "data" / "game-drafts").glob("*.toml"))
    assert paths
    for path in paths:
        old = read_game(path)
        new = load_game(rewritten(old.source))
        for move in [*old.rules.moves.values()] * 5:
            numbers = {field.name: field.value for field in trial_fields(old.rules, move) if field.value}
            cards, gm = sample_cards(old.rules, move, numbers, rng)
            assert try_cards(new, move.name, cards, gm, numbers) == try_cards(old, move.name, cards, gm, numbers)


def small_game(keys, top=""):
    return load_game(f'format = 2\ntitle = "Test"\n{top}\n[[moves]]\n{keys}')


@pytest.mark.parametrize("cards, label", [("5s 9h", "Rank"), ("6d 9s", "Suit"), ("6h ks", "Colour"), ("6s 7c", "None")])
def test_any_card_may_match_the_gms_by_rank_suit_or_colour(cards, label):
    rows = "".join(f'{{ "gm {each}" = true, label = "{each.title()}" }},' for each in ("rank", "suit", "colour"))
    game = small_game(f'draw = 2\ngm = {{ draw = 1 }}\noutcomes = [{rows} {{ label = "None" }}]')
    assert try_cards(game, "", cards, "5d", "")["headline"] == label


@pytest.mark.parametrize(
    "keys, numbers, total, advice",
    [
        ('asks = { Wager = 3 }\nadd = "Wager"', "Wager 7", 5, "Wager counts as 3, not 7"),
        ('asks = { Wager = 3 }\nadd = "Wager"', "Wager 3", 5, ""),
        ('add = "2d6"', "", 2, "Dice that were not set count as 0: add, add2"),
        ('add = "2d6"', "add 3, add2 4", 9, ""),
    ],
)
def test_a_number_that_does_not_count_as_given_is_named(keys, numbers, total, advice):
    result = try_cards(small_game(keys), "", "2s", "", numbers)
    assert (result["total"], result["advice"]) == (total, advice)


@pytest.mark.parametrize(
    "top, keys, said",
    [
        ('[piles.pool]\nwhose = "each"', 'to = "pool"', '"pool" is a deck'),
        ('[piles.hand]\nsize = 3\n[piles.pool]\nfrom = "deck"', "", 'pool.*two hands from one deck, and "hand"'),
    ],
)
def test_a_deck_or_a_second_hand_in_a_hands_place_is_named(top, keys, said):
    with pytest.raises(MalformedError, match=said):
        small_game(keys, top)
