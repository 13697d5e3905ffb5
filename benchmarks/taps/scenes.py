"""A typical scene of each shipped game.

Where a game has tests, three characters make eight. As at a real table, the test or the target changes from most to the
next, and once the whole party tries the same thing.
"""

from collections.abc import Iterator

from benchmarks.taps.playing import Beat, Scene, Wish, own
from rules.state import GM, PLAYER, Json

_PARTY = ("Ada", "Bo", "Cy")
_WHO = ("Ada", "Bo", "Ada", "Bo", "Cy", "Cy", "Ada", "Bo")
_TEST = (0, 1, 2, 2, 2, 0, 1, 3)
_TARGET = (0, 1, 0, 0, 0, 2, 1, 1)
"""Who makes each test, which of four kinds it is, and which of three targets it has."""
_CARDS = [f"{rank}{suit}" for suit in "HSDC" for rank in (9, 4, 7, 10, 3, 8, 6, 5)]


def _sheets(sheet: Json) -> dict[str, Json]:
    return dict.fromkeys(_PARTY, sheet)


def _hand(number: int, size: int, skip: int = 0) -> str:
    return " ".join(_CARDS[(number * 4 + skip + each) % len(_CARDS)] for each in range(size))


def _value(cards: str) -> int:
    return sum(int(card[:-1]) for card in cards.split())


def _tests() -> Iterator[tuple[int, str, int, int]]:
    return zip(range(len(_WHO)), _WHO, _TEST, _TARGET, strict=True)


def _draws(cards: str, **facts: object) -> list[Beat]:
    return [Beat({PLAYER: card}, [facts]) for card in cards.split()]


def _draconis() -> Scene:
    """The attribute and the skill only say how many cards to draw, which a player knows."""
    return Scene(
        "draconis",
        [
            own(who, _hand(n, 2), gm=_hand(n, 2, 2), margin=_value(_hand(n, 2)) - _value(_hand(n, 2, 2)))
            for n, who, _, _ in _tests()
        ],
    )


def _solo() -> Scene:
    aims = ("d6", "Prowess", "d6", "d10", "Willpower", "Prowess", "d4", "Inspiration")
    return Scene(
        "solo", [own("Ada", card, ("", aim), aim=aim) for card, aim in zip(_CARDS, aims, strict=False)], {"Ada": {}}
    )


_FIGHTERS = {
    # The weapon, its modifier and dice, the AC, and whom they attack in each round.
    "Ada": ("Longsword", 5, "1d8+3", 16, ("Ogre", "Ogre", "Ogre")),
    "Ogre": ("Club", 6, "2d8+4", 11, ("Ada", "Ada", "Cy")),
    "Bo": ("Bow", 6, "1d6+4", 14, ("Wolf", "Wolf", "Ogre")),
    "Wolf": ("Bite", 4, "2d4+2", 13, ("Bo", "Bo", "Bo")),
    "Cy": ("Mace", 4, "1d6+2", 15, ("Wolf", "Ogre", "Ogre")),
}


def _d20() -> Scene:
    """Initiative, and three rounds of attacks with the damage of those that hit."""
    cards = {
        PLAYER: iter(["10H", "7H", "4H", "9S", "10S", "4S", "8D", "3D", "10D", "9C", "7C", "5C"]),
        GM: iter(["9H", "5H", "10S", "6S", "4D", "10D", "10C", "8C"]),
    }
    beats = []
    for name in _FIGHTERS:
        side = PLAYER if name in _PARTY else GM
        beats.append(Beat({side: next(cards[side])}, [{"type": "initiative", "name": name}], [("", name)], who=name))
    for number in range(3):
        for name, (weapon, modifier, dice, _, targets) in _FIGHTERS.items():
            card, target = next(cards[side := PLAYER if name in _PARTY else GM]), targets[number]
            total, ac = _value(card) + modifier, _FIGHTERS[target][3]
            wishes: list[Wish] = [("", "First turn" if len(beats) == len(_FIGHTERS) else "Next turn")]
            wishes += [
                (f"Next, {name} attacks", target),
                ("", weapon),
                ("Attack", target),
                ("Modifier and target", f"+{modifier} ac{ac}"),
            ]
            results: list[Json] = [{"kind": "attack", "total": total, "target": ac, "turn": name}]
            results += [{"type": "damage"}] * (total >= ac)
            beats.append(Beat({side: card}, results, wishes, [("", f"Roll {dice}"), ("Damage", dice)], name))
    sheets = {
        name: {"ac": ac, "hp": 150, "attacks": f"{weapon} +{modifier} {dice}"}
        for name, (weapon, modifier, dice, ac, _) in _FIGHTERS.items()
    }
    monsters = [{"type": "save_kind", "name": name, "sheet": sheets.pop(name)} for name in ("Ogre", "Wolf")]
    return Scene("d20", beats, sheets, [*monsters, {"type": "start_combat", "monsters": "Ogre, Wolf"}])


def _target(choices: dict[str, int], number: int) -> tuple[int, list[Wish]]:
    """It may be asked for by its name or its number."""
    name, value = list(choices.items())[number]
    return value, [("Target", name), ("Target", value)]


def _flip_and_cheat() -> Scene:
    sheet = {"Might": 1, "Grace": 2, "Wits": 3, "Fighting": 4, "Stealth": 5, "Lore": 6}
    tests, beats = (("Fighting", "Might"), ("Lore", "Wits"), ("Stealth", "Grace"), ("Wits",)), []
    for n, who, test, target in _tests():
        card, (against, wishes) = _hand(n, 1), _target({"Routine": 10, "Hard": 12, "Simple": 8}, target)
        stats = zip(("Stat", "Stat 2"), tests[test], strict=False)
        total = _value(card) + sum(sheet[stat] for stat in tests[test])
        beats.append(own(who, card, *stats, *wishes, total=total, target=against))
    return Scene("flip-and-cheat", beats, _sheets(sheet))


def _suited_hand() -> Scene:
    sheet = {"Fencing": 4, "Charm": 6, "Learning": 2, "Standing": 8}
    suits, beats = ("Clubs", "Hearts", "Diamonds", "Spades"), []
    for n, who, test, target in _tests():
        stat, card = list(sheet)[test], f"{n + 2}{suits[test][0]}"
        against, wishes = _target({"Great": 8, "Extraordinary": 12, "Good": 6}, target)
        wishes += [("Stat", stat), ("Suit", suits[test])]
        beats.append(own(who, card, *wishes, total=_value(card) + sheet[stat], target=against))
    return Scene("suited-hand", beats, _sheets(sheet))


def _press_your_luck() -> Scene:
    beats = []
    for n, who, _, target in _tests():
        cards, (against, wishes) = _hand(n, n % 3 + 1), _target({"Challenging": 8, "Hard": 10, "Routine": 6}, target)
        beats.append(own(who, cards, *wishes, total=_value(cards.split()[-1]), target=against))
    return Scene("press-your-luck", beats)


def _hand_is_health() -> Scene:
    sheet, beats = {"Strength": 7, "Agility": 4, "Perception": 6, "Presence": 3}, []
    for n, who, test, target in _tests():
        stat, (against, wishes) = list(sheet)[test], _target({"Average": 8, "Challenging": 12, "Easy": 4}, target)
        beats.append(own(who, f"{n + 1} of moons", ("Stat", stat), *wishes, total=n + 1 + sheet[stat], target=against))
    return Scene("hand-is-health", beats, _sheets(sheet))


def _tarot_tests() -> Scene:
    sheet, beats = {"Swords": 4, "Pentacles": 3, "Cups": 2, "Wands": 1}, []
    for n, who, test, _ in _tests():
        stat, card = list(sheet)[test], f"{n + 2} of wands"
        beats.append(own(who, card, ("Stat", stat), total=n + 2 + sheet[stat], move="Test"))
    return Scene("tarot-tests", beats, _sheets(sheet))


def _tarot_spread() -> Scene:
    cards = {
        "The past": "9 of swords reversed",
        "The help": "2 of cups",
        "The weapon": "king of wands",
        "The ally": "the hermit",
        "The end": "the tower",
    }
    return Scene("tarot-spread", [Beat({place: card}, [{"move": place}]) for place, card in cards.items()], {"Ada": {}})


def _named_cards() -> Scene:
    omens = ("Bell", "Key", "Crow", "Well", "Mask", "Hound", "Debt", "Ferry")
    return Scene("named-cards", [own(who, f"The {omens[n]}", headline=f"The {omens[n]}") for n, who, _, _ in _tests()])


def _most_reds() -> Scene:
    beats = []
    for n, who, test, target in _tests():
        extra, budget = test % 2, target + 1
        cards, gm = " ".join(_CARDS[n::8][: 2 + extra]), " ".join(_CARDS[(n + 1) % 8 :: 8][-budget:])
        wishes: list[Wish] = [("Extra cards", f"+{extra}"), ("Extra cards", extra), ("GM draws", budget)]
        beats.append(
            own(who, cards, *wishes, gm=gm, cards=cards.split(), total=sum(c[-1] in "HD" for c in cards.split()))
        )
    return Scene("most-reds", beats)


def _poker() -> Scene:
    beats = []
    for n, who, test, _ in _tests():
        move, gm = ("Gamble", "") if test % 2 else ("Showdown", _hand(n, 5, 5))
        beats.append(own(who, _hand(n, 5), ("", move), ("GM draws", 5), gm=gm, move=move))
    return Scene("poker", beats)


def _turn_order() -> Scene:
    """Two rounds are dealt. Passing the turn on within a round is optional, and is left out."""
    names = (*_PARTY, "Ogre", "Wolves")
    beats = []
    for n, name in enumerate(names * 2):
        wishes: list[Wish] = [("", "Next round")] * (n == len(names))
        beats.append(Beat({PLAYER: _CARDS[n]}, [{"name": name}], wishes, who=name))
    return Scene("turn-order", beats, entered=[{"type": "combatants", "add": "Ogre, Wolves"}])


SCENES = (
    _draconis(),
    _solo(),
    _d20(),
    Scene("daily-prompts", _draws("9H 4S 7D KC 3H 8S 6D 5C"), {"Ada": {}}),
    _flip_and_cheat(),
    _hand_is_health(),
    Scene("journey", _draws("9H 5S 6D QC 3H 7S 10D 5C"), {"Ada": {}}),
    _most_reds(),
    _named_cards(),
    Scene("plain-count", [own(who, _hand(n, 3), total=_value(_hand(n, 3))) for n, who, _, _ in _tests()]),
    _poker(),
    _press_your_luck(),
    Scene("seasons", _draws(" ".join(_CARDS[:8]))),
    _suited_hand(),
    _tarot_spread(),
    _tarot_tests(),
    _turn_order(),
)
