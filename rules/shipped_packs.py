"""The packs that come with Upcard, as names and traits. Campaigns store these names, so they never change."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from rules.packs import FRENCH, RANK_NAMES, Face, Pack, Trait

# In each of these lists of names, the first is the one that is shown.
_MAJORS = (
    "The Fool|Le Mat",
    "The Magician|Magus|Le Bateleur",
    "The High Priestess|Priestess|Popess|La Papesse",
    "The Empress|L'Impératrice",
    "The Emperor|L'Empereur",
    "The Hierophant|Pope|Le Pape",
    "The Lovers|L'Amoureux",
    "The Chariot|Le Chariot",
    "Strength|Fortitude|La Force",
    "The Hermit|L'Hermite",
    "Wheel of Fortune|Wheel|Fortune|La Roue de Fortune",
    "Justice|La Justice",
    "The Hanged Man|Hanged|Le Pendu",
    "Death|La Mort",
    "Temperance",
    "The Devil|Le Diable",
    "The Tower|La Maison Dieu",
    "The Star|L'Étoile",
    "The Moon|La Lune",
    "The Sun|Le Soleil",
    "Judgement|Judgment|Le Jugement",
    "The World|Le Monde",
)


def _pips(ranks: Sequence[int], ace: str = "") -> dict[int, str]:
    return {rank: f"Ace|One{ace}" if rank == 1 else RANK_NAMES[rank - 1] for rank in ranks}


def _suited(
    suits: Sequence[str], ranks: Mapping[int, str], *, suit_first: bool = False, **traits: Trait
) -> tuple[Face, ...]:
    faces = []
    for suit, (rank, called) in product(suits, ranks.items()):
        pairs = list(product(called.split("|"), suit.split("|")))
        name, *others = [f"{one} of {of}" for one, of in pairs] + [f"{of} {one}" for one, of in pairs if suit_first]
        faces.append(Face(name, tuple(others), {**traits, "rank": rank, "suit": suit.split("|")[0].lower()}))
    return tuple(faces)


def _major(rank: int) -> Face:
    name, *others = _MAJORS[rank].split("|")
    # Printings disagree on which of Strength and Justice is 8 and which is 11, so a number names neither.
    numbered = () if rank in (8, 11) else (f"Major {rank}",)
    return Face(name, (*others, *numbered), {"arcana": "major", "rank": rank})


TAROT = Pack(
    "tarot",
    shape=0.583,
    reversible=True,
    faces=(
        *map(_major, range(len(_MAJORS))),
        *_suited(
            ("Wands|Staves|Rods|Batons", "Cups|Coupes", "Swords|Épées", "Pentacles|Coins|Disks|Deniers"),
            _pips(range(1, 11)) | {11: "Page|Valet", 12: "Knight|Cavalier", 13: "Queen|Reine", 14: "King|Roi"},
            arcana="minor",
        ),
    ),
)
SPANISH = Pack(
    "spanish",
    shape=0.647,
    faces=_suited(
        ("Coins|Oros", "Cups|Copas", "Swords|Espadas", "Clubs|Bastos"),
        _pips(range(1, 10), "|As") | {10: "Jack|Sota|10", 11: "Knight|Caballo|11", 12: "King|Rey|12"},
    ),
)
ITALIAN = Pack(
    "italian",
    shape=0.61,
    faces=_suited(
        ("Coins|Denari", "Cups|Coppe", "Swords|Spade", "Clubs|Bastoni"),
        _pips(range(1, 8), "|Asso") | {8: "Jack|Fante|8", 9: "Knight|Cavallo|9", 10: "King|Re|10"},
    ),
)
GERMAN = Pack(
    "german",
    shape=0.56,
    faces=_suited(
        ("Acorns|Eichel", "Leaves|Laub|Grün", "Hearts|Herz|Rot", "Bells|Schellen"),
        _pips(range(6, 11)) | {11: "Unter|Under|Jack", 12: "Ober|Queen", 13: "King|König", 14: "Ace|Daus|Ass|Sau"},
        suit_first=True,
    ),
)
SHIPPED = {pack.name: pack for pack in (FRENCH, TAROT, SPANISH, ITALIAN, GERMAN)}


def with_shipped(packs: Iterable[Pack]) -> dict[str, Pack]:
    """By name. Of two with one name the later counts, but a shipped pack means the same in every campaign."""
    return SHIPPED | {pack.name: pack for pack in packs if pack.name not in SHIPPED}
