"""Game files and tables of prompts as people save and type them: the right result, or the true cause."""

import csv
import io
from random import Random

import pytest

from rules.custom.checking import review
from rules.custom.game import load_game
from rules.custom.prompts import as_toml
from rules.errors import MalformedError
from tests.manual import try_cards

HEAD = 'format = 1\ntitle = "Test"\n'
RANKS, SUITS = [*"A23456789", "10", *"JQK"], ["Hearts", "Clubs", "Spades", "Diamonds"]


def with_table(table):
    return f"{HEAD}counters.Water = 5\n[[moves]]\nprompts = {as_toml(table)}"


def prompts(table, cards):
    return [try_cards(load_game(with_table(table)), "", card)["text"] for card in cards.split()]


def refusal(source):
    with pytest.raises(MalformedError) as error:
        load_game(source)
    return str(error.value)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("below", ["2H,Next\n3H,Last\n", '2H,Next\n3H,"Quoted"\n4H,Last\n'])
def test_an_unclosed_quote_is_refused_by_its_row_but_a_campaign_that_has_one_plays_on(delimiter, below):
    source = with_table(f'Card,Prompt\nany,"Two\nlines"\nAH,"Who is there?\n{below}'.replace(",", delimiter))
    assert "row 3 of the table opens a quote" in refusal(source)
    assert try_cards(load_game(source, find_gaps=False), "", "2s")["text"] == "Two\nlines"


@pytest.mark.parametrize("delimiter", "\t;|")
@pytest.mark.parametrize("text", ['"Halt," she says.', '"Halt," she says, "or else."', '"A" and "B"', 'A 6" nail'])
def test_speech_keeps_its_quotes(delimiter, text):
    table = f'Card{delimiter}Prompt\nred{delimiter}{text}\nblack{delimiter}"Two\nlines"\n'
    assert prompts(table, "7h 7c") == [text, "Two\nlines"]


def test_whatever_a_spreadsheet_writes_is_read_back():
    rng = Random(0)
    for _ in range(60):
        texts = ["".join(rng.choices(['"', ",", ";", "\t", "\n", "|", "7H", " x"], k=6)).strip() or "x" for _ in "12"]
        table, quoting = io.StringIO(), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(table, delimiter=rng.choice(",;\t"), quoting=quoting)
        writer.writerows([["Card", "Prompt"], ["red", texts[0]], ["black", texts[1]]])
        assert prompts(table.getvalue(), "7h 7c") == texts


@pytest.mark.parametrize(
    "table, text, left_out",
    [
        ("Card,Title,Event\nany,Storm,The roof gives way.", "The roof gives way.", []),
        ("Card,Page,What happens\nany,p. 4,The roof gives way.", "The roof gives way.", ['"Page"']),
        ("Card,Title,\nany,Storm,The roof gives way.", "The roof gives way.", []),
        ("Card,Title,GM notes\nany,Storm,The keeper did it.", "", ['"GM notes"']),
        ("Card,Title,Kind\nany,Rain,Weather", "", ['"Kind"']),
        ("Card,Title,Day,Night\nany,Storm,The roof gives way.,The lamp goes out.", "", ['"Day"', '"Night"']),
        ("Card,Prompt,Water change\nany,Dry,-1", "Dry", ['"Water change" is left out. To change that counter, call']),
        ("Card,Name,Title,Prompt\nany,A,B,Dry", "Dry", ['"Title"']),
        ("Card,Prompt,,Unused\nany,Dry,x,", "Dry", ["with no heading"]),
    ],
)
def test_the_one_long_column_is_the_prompt_and_each_that_is_left_out_is_named(table, text, left_out):
    notes = review(with_table(table)).notes
    assert prompts(table, "7h") == [text]
    assert [part in note for part, note in zip(left_out, notes, strict=True)] == [True] * len(left_out)


@pytest.mark.parametrize("order", [("Suit", "Rank"), ("Rank", "Suit"), ("Suit", "Card"), ("Card", "Suit")])
@pytest.mark.parametrize("merged", ["suit", "rank"])
def test_a_merged_cell_holds_for_the_rows_that_it_spans(order, merged):
    if merged == "suit":
        rows = [(suit * (rank == "A"), rank, f"{rank} {suit}") for suit in SUITS for rank in RANKS]
    else:
        rows = [(suit, rank * (suit == "Hearts"), f"{rank} {suit}") for rank in RANKS for suit in SUITS]
    rows = [row if order[0] == "Suit" else (row[1], row[0], row[2]) for row in rows]
    table = "\n".join(map(",".join, [(*order, "Prompt"), *rows]))
    assert prompts(table, "7c 7h as kd") == ["7 Clubs", "7 Hearts", "A Spades", "K Diamonds"]


@pytest.mark.parametrize(
    "table, expected",
    [
        ("Suit,Rank,Prompt\nHearts,A,a\n,7,seven\nClubs,A,b\n,8,c\n,any,rest", ["seven", "rest"]),
        ("Rank,Suit,Prompt\nA,Hearts,a\n7,,seven\nA,Clubs,b\nany,,rest", ["seven", "rest"]),
        ("Suit,Rank,Prompt\nHearts,7,a\n,any,b\nClubs,8,c\n,any,d\nSpades,any,e\nDiamonds,any,f", ["a", "d"]),
        ("Rank,Suit,Prompt\nQ,Spades,a\n7,,seven\nany,,rest", ["seven", "seven"]),
        ("Suit,Rank,Prompt\nHearts,7,a\n,7,seven\n,any,rest", ["a", "seven"]),
        ("Rank,Suit,Prompt\n7,Hearts,a\n,Clubs,clubs\nany,,rest", ["a", "clubs"]),
    ],
)
def test_in_a_short_table_a_merged_suit_is_told_from_any_suit(table, expected):
    assert prompts(table, "7h 7c") == expected


@pytest.mark.parametrize(
    "title", ["Cards, and what they mean", "Cards, prompts", "Hearts, Spades", "Suit; rank\nBy us"]
)
@pytest.mark.parametrize(
    "table", ["Card,Label,Prompt\nany,A,Dry", "Card;Prompt\nany;Dry", ",Hearts,Clubs,Spades,Diamonds\nany,Dry,b,c,d"]
)
def test_a_title_is_not_taken_for_the_headings(title, table):
    assert prompts(f"{title}\n{table}", "7h") == ["Dry"]


@pytest.mark.parametrize(
    "table, said",
    [
        ("Karte;Titel;Text\nAH;Quelle;Wer war hier?", 'does not know the headings "Karte, Titel, Text"'),
        ("Valeur,Couleur,Texte\nA,Cœur,Qui va là ?", 'does not know the headings "Valeur, Couleur, Texte"'),
        ("", "the table is empty"),
        ("Karte;Text\nHerz Ass;Wer war hier?", "name the columns in English"),
        ("any,A spring,Who was here?", "row 1 of the table has more than a card and its prompt"),
        ("Card,Prompt\nany,Run, or hide", "row 2 of the table has more cells than headings. Put quotes"),
        ("Rank" + ",Hearts" * 10_000 + ",x" * 10_000 + "\nA" + ",b" * 20_000, "limited to 200 columns"),
        ("Card,Prompt" + "\nA,b" * 20_000, "2,000 rows"),
        ("Rank" + ",♥" * 199 + ("\nA" + ",b" * 199) * 400, "2,000 rows"),
    ],
    ids=range(9),
)
def test_a_table_that_cannot_be_read_is_refused_with_the_cause(table, said):
    assert said in refusal(with_table(table))


@pytest.mark.parametrize(
    "table", ["Karte;Text\nany;Dry", "Card,Prompt" + "," * 16_000 + "\nany,Dry" + "," * 16_000], ids=[0, 1]
)
def test_two_columns_need_no_english_and_empty_ones_count_for_nothing(table):
    assert prompts(table, "7h") == ["Dry"]


@pytest.mark.parametrize(
    "line, said",
    [
        ("add = –1", "dash of the minus"),
        ('also = [{ text = "It’s dry", change = { Water = −1 } }]', "dash of the minus"),
        ('name = "Say "no" twice"', "A quote inside a text"),
        ('also = [{ text = "It’s "fine", she says" }]', "A quote inside a text"),
        ('also = [{ text = ""No," she says" }]', "A quote inside a text"),
        ("name = 'It's late'", "with an apostrophe"),
        ("name = “Draw”", "straight quotes"),
        ('name = "Draw”', "closing straight quote"),
        ('name = "Draw', "closing straight quote"),
        ('name = "A\\B"', "backslash twice"),
        ('also = [{ card = "A" text = "b" }]', "comma between the keys"),
        ('also = [{ card = "A", }]', "comma before the }"),
        ('also = [{ card = "A",\ntext = "b" }]', "on one line"),
        ('also = [\n{ card = "A" }\n{ card = "K" }\n]', "comma after each row"),
        ('again = "A", "K"', "between [ and ]"),
        ("draw = 2 // two", "begins with #"),
        ("draw = 02", "no 0 in front"),
        ("draw =", "value is missing"),
        ("draw = \u200b2", "invisible"),
        ("under = True", "small letters"),
        ("draw: 2", "key = value"),
        ("[[moves]", "two brackets"),
        ("add = Grit  # it’s {the} stat", "Text goes in quotes"),
        ("draw = 1\ndraw = 2", "only once"),
        ('add = "d1000"', "2 to 100 sides"),
        ('add = "Grit + 12d6"', "from 1 to 12 things"),
        ('add = "Grit-Wounds"', "a space on each side"),
        ('add = "Calling"', "a suit on the sheet"),
        ('add = "margin"', "not known yet"),
        ("add = 1.5", "whole number"),
        ('bonus = [{ add = "ask" }]', "only in a move's own keys"),
        ('[deck]\nhand = "d6"', "only in a move or its rows"),
        pytest.param("a" + ".a" * 20_000 + " = 1", "at most 20 parts", id="dotted key"),
        pytest.param("[a" + ' . "b"' * 20_000 + "]", "at most 20 parts", id="dotted heading"),
        pytest.param("also = [{ a" + ".'b'" * 20_000, "at most 20 parts", id="dotted key in a row"),
        *(pytest.param(f"on_suit = {start}" + "1" * 4000, "too long", id=f"long {start}") for start in ("-", "0x")),
        pytest.param("again = [\n0x" + "f" * 4000 + "]", "too long", id="long in a list"),
        pytest.param('add = "' + "9" * 5000 + '"', "whole number", id="long in quotes"),
    ],
)
def test_a_slip_is_named_by_its_true_cause(line, said):
    names = 'sheet = { Grit = 2, Calling = "hearts" }\ncounters = { Wounds = 0, Water = 1 }\n'
    assert said in refusal(f"{HEAD}{names}[[moves]]\n{line}\n")


@pytest.mark.parametrize(
    "line, numbers, key, expected",
    [
        ('add = "d100"', "add 87", "total", 94),
        ('also = [{ change = { Wounds = "max(0, Water - total) + 1" } }]', "", "changes", {"Wounds": [0, 1]}),
        ('add = "1 - min(Grit, Water + 3)"', "", "total", 6),
        ('also = [{ card = "at most Grit * 3 + Water", text = "Low" }]', "", "text", "Low"),
        ('also = [{ set = { Water = 3 } }, { after = { Water = "more than Grit" }, text = "Wet" }]', "", "text", "Wet"),
        ('add = "Grit - d6"', "add 5", "total", 4),
        ('add = "Grit * 3 - Water / 2"', "Water 5", "total", 11),
        ('also = [{ change = { Wounds = "2d6" } }]', "2d6 9", "changes", {"Wounds": [0, 9]}),
        ('from = "hand"\n[deck]\nhand = "Grit - Wounds"', "", "total", 7),
    ],
)
def test_amounts_work_as_people_write_them(line, numbers, key, expected):
    names = "sheet = { Grit = 2 }\ncounters = { Wounds = 0, Water = 1 }\n"
    assert try_cards(load_game(f"{HEAD}{names}[[moves]]\n{line}\n"), "", "7h", numbers=numbers)[key] == expected


def test_dots_and_digits_in_texts_and_comments_are_no_keys_or_numbers():
    text = "Run. " * 30 + "=" + "1" * 50
    source = f"{HEAD}# {text}\n[[moves]]\nalso = [{{ text = \"{text}\" }}, {{ text = '''{text}''' }}]"
    assert try_cards(load_game(source), "", "7h")["text"] == f"{text}\n{text}"


def test_every_mistake_is_named_at_once_and_none_that_only_follows_from_another():
    source = f"""{HEAD}[deck]
jokres = 2
packs = 9
[counters]
Hope = {{ start = "Grit", ends_at = 0 }}
[[moves]]
darw = 2
add = "Girt"
outcomes = [
  {{ total = "lots", change = {{ Hope = 1 }} }},
  {{ card = "joker", tone = "grim" }},
]
[[moves]]
name = "Omen"
prompts = "Card,Prompt\\n15S,a\\n16S,b"
"""
    assert sorted(mistake.partition(":")[0] for mistake in review(source).mistakes) == [
        'Line 10, move 1, "add"',
        'Line 12, move 1, outcome 1, "total"',
        'Line 13, move 1, outcome 2, "tone"',
        'Line 4, deck, "jokres"',
        'Line 5, deck, "packs"',
        'Line 7, counters, Hope, "start"',
        'Line 9, move 1, "darw"',
        'move 2, row 2 of its prompts, "card"',
        'move 2, row 3 of its prompts, "card"',
    ]


def test_keys_that_do_not_go_together_and_gaps_are_named_in_every_move():
    moves = '[[moves]]\nfrom = "hand"\ngm_add = 1\n[[moves]]\nname = "B"\noutcomes = [{ card = "red" }]'
    assert [each.split('"')[1] for each in review(HEAD + moves).mistakes] == ["from", "gm_add", "outcomes"]


def test_a_flood_of_mistakes_is_cut_short():
    assert len(review(HEAD + "[[moves]]\n" + "".join(f"k{n} = 1\n" for n in range(9000))).mistakes) == 50
