import random
from collections import Counter

import msgspec
import pytest

from rules.decks import DISCARDS, STOCK, Deck
from rules.errors import IllegalError, MalformedError
from rules.games import GAMES
from rules.packs import FRENCH, Face, Pack, face_name, label, pack_name, parse, reverse, upright, written
from rules.shipped_packs import GERMAN, SHIPPED, SPANISH, TAROT
from rules.table import chosen_cards

OWN = Pack(
    "My deck",
    reversible=True,
    faces=tuple(
        map(Face, ["+1", "-1", "Red", "Red 2", "Red +2", "2 Wolves", "Ada, the Bold", "Fate: Reversed", "राजा", "月"])
    ),
)


@pytest.mark.parametrize(
    ("pack", "typed", "cards"),
    [
        (FRENCH, "ks 7h", ["KS", "7H"]),
        (FRENCH, "10H, T♥;K♠️7♦+queen of clubs\n🃏", ["10H", "10H", "KS", "7D", "QC", "JOKER"]),
        (FRENCH, "a s  ＡＤ two of heart red joker", ["AS", "AD", "2H", "RED JOKER"]),
        (FRENCH, "ks +7h + 2c", ["KS", "7H", "2C"]),
        (FRENCH, " ", []),
        (TAROT, "fool 3 of cups tower reversed", ["The Fool", "Three of Cups", "The Tower reversed"]),
        (TAROT, "fool reversed the sun, reversed moon", ["The Fool reversed", "The Sun", "The Moon reversed"]),
        (TAROT, "Tower, reversed, 1 coins (reversed)", ["The Tower reversed", "Ace of Pentacles reversed"]),
        (TAROT, "wheel of fortune l'etoile", ["Wheel of Fortune", "The Star"]),
        (SPANISH, "sota de oros 03-copas", ["Jack of Coins", "Three of Cups"]),
        (OWN, "-1 +1 red +2 red 2", ["-1", "+1", "Red +2", "Red 2"]),
        (OWN, "red 2 wolves, ada the bold", ["Red", "2 Wolves", "Ada, the Bold"]),
    ],
)
def test_cards_are_read_as_people_type_them(pack, typed, cards):
    assert [label(code) for code in pack.parse(typed)] == cards


@pytest.mark.parametrize(
    ("packs", "typed", "message"),
    [
        ([FRENCH], "ks 11h", '"11h" is not a card'),
        ([FRENCH], "ks reversed", "cannot be reversed"),
        ([TAROT], "fool, towr", '"towr" is not a card'),
        ([TAROT], "3, cups", '"3" is not a card'),
        ([TAROT, SPANISH], "3 of cups", '"tarot Three of Cups" or "spanish Three of Cups"'),
        ([TAROT], "fool " * 3000, "limited"),
    ],
)
def test_what_is_no_card_is_named(packs, typed, message):
    with pytest.raises(MalformedError, match=message):
        parse(typed, packs)


def test_german_cards_are_typed_with_the_suit_first_or_last():
    cards = ("german:Ober of Hearts", "german:Ten of Leaves", "german:Unter of Acorns")
    assert GERMAN.parse("Herz-Ober grün 10 eichel unter") == GERMAN.parse("ober herz 10 laub unter of acorns") == cards


def test_packs_share_a_table():
    codes = parse("ks spanish 3 of cups, tarot: 3 cups rev", [FRENCH, TAROT, SPANISH])
    assert codes == ("KS", "spanish:Three of Cups", "~tarot:Three of Cups")


@pytest.mark.parametrize("pack", [*SHIPPED.values(), OWN], ids=lambda pack: pack.name)
def test_every_card_can_be_typed_as_it_is_shown_and_stored(pack):
    rng = random.Random(1)
    for face in pack.faces:
        assert all(pack.named(name) == face for name in (face.name, *face.other_names))
        code = pack.code(face)
        assert (pack_name(code), face_name(reverse(code)), upright(reverse(code))) == (pack.name, face.name, code)
    for _ in range(30):
        hand = [reverse(c) if pack.reversible and rng.random() < 0.5 else c for c in rng.sample(pack.cards, 5)]
        assert list(pack.parse(", ".join(map(label, hand)))) == hand
    stored = msgspec.json.encode(pack)
    assert msgspec.json.decode(stored, type=Pack) == pack
    assert list(msgspec.json.decode(stored)) == ["name", "shape", "reversible", "faces"]


def test_cards_are_picked_by_their_traits():
    assert [len(pack.cards) for pack in SHIPPED.values()] == [54, 78, 48, 40, 36]
    assert len(TAROT.having(arcana="Major")) == 22
    assert FRENCH.having(colour="red", rank=13) == ("KH", "KD")
    assert TAROT.face("~tarot:King of Cups").traits == {"arcana": "minor", "rank": 14, "suit": "cups"}


def test_a_pack_refuses_two_faces_of_one_name():
    with pytest.raises(MalformedError, match='Two cards are called "Sun"'):
        Pack("mine", faces=(Face("Sun"), Face("sun")))


def test_cards_of_several_packs_come_back_from_their_codes_and_from_their_written_names():
    rng, packs = random.Random(2), [*SHIPPED.values(), OWN]
    for _ in range(60):
        table = rng.sample(packs, rng.randint(1, 3))
        drawn = [(pack, rng.choice(pack.cards)) for pack in rng.choices(table, k=4)]
        cards = tuple(reverse(card) if pack.reversible and rng.random() < 0.5 else card for pack, card in drawn)
        assert parse(", ".join(cards), table) == parse(written(cards, table), table) == cards


@pytest.mark.parametrize("game", ["draconis", "solo", "d20"])
def test_a_built_in_game_says_that_it_needs_the_french_pack(game):
    with pytest.raises(MalformedError, match="The Tower reversed is a card of the tarot pack. .* the French pack"):
        GAMES[game].typed("ks, tower reversed")


def test_the_books_know_which_way_up_each_card_lies():
    rng, whole = random.Random(3), TAROT.cards[:3] * 2
    deck, piles = Deck(True, {STOCK: whole}), {STOCK: list(whole), "hand": [], DISCARDS: []}
    for _ in range(300):
        source, to = rng.choice([name for name in piles if piles[name]]), rng.choice(list(piles))
        if source == to:
            deck = deck.shuffled([DISCARDS], ())
            piles[STOCK], piles[DISCARDS] = piles[STOCK] + list(map(upright, piles[DISCARDS])), []
            continue
        piles[source].remove(card := rng.choice(piles[source]))
        card = reverse(card) if source == STOCK and rng.random() < 0.5 else card
        piles[to].append(upright(card) if to == STOCK else card)
        deck = deck.moved([card], to, source)
        assert {name: list(deck.lying(name)) for name in piles} == piles
        assert Counter(card for pile in deck.piles.values() for card in pile) == Counter(whole)


def test_a_card_is_chosen_from_a_hand_the_way_up_that_it_lies():
    hand = ["~tarot:Death", "tarot:The Sun", "~tarot:The Sun"]
    assert chosen_cards("sun reversed, death, sun", hand, [TAROT]) == [hand[2], hand[0], hand[1]]
    with pytest.raises(IllegalError, match="Death is not in that hand, or was named twice"):
        chosen_cards("death, death", hand, [TAROT])
