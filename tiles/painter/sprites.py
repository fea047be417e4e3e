"""The small pictures that are stamped on a tile, all seen from above but for the badges."""

from functools import cache

import numpy as np

from ..pictures import CLEAR, Pixels
from . import palette as p

_LEGEND = {
    ".": CLEAR,
    "#": p.INK,
    "o": p.WHITE,
    "t": p.TIMBER,
    "s": p.STONE,
    "S": p.STONE_SHADE,
    "D": p.LEAF_DARK,
    "L": p.LEAF,
    "l": p.LEAF_LIGHT,
    ":": p.HOUSE_SHADOW,
    ",": p.GRASS_SHADE,
    "'": p.LAWN,
    "y": p.STRAW,
    "Y": p.STRAW_SHADE,
    "r": p.RED_ROOF[0],
    "~": p.RIPPLE,
}


def _drawn(rows: str, building: str = "") -> Pixels:
    """A sprite from its rows, in which `@` is the colour of the building."""
    legend = _LEGEND | {"@": p.BUILDINGS.get(building, CLEAR)}
    return np.array([[legend[letter] for letter in row] for row in rows.split()], np.uint32)


def _stacked(height: int, width: int, *layers: tuple[Pixels, int, int]) -> Pixels:
    """Sprites laid over one another, each with its top and left."""
    whole = np.zeros((height, width), np.uint32)
    for sprite, top, left in layers:
        np.copyto(whole[top:, left:][: sprite.shape[0], : sprite.shape[1]], sprite, where=sprite != CLEAR)
    return whole


@cache
def roof(height: int, width: int, tones: tuple[int, ...]) -> Pixels:
    """A hipped roof whose ridge runs the longer way."""
    if height > width:
        return roof(width, height, tones).T
    sunny, hip, shaded, eaves = tones
    y, x = np.indices((height, width))
    slopes = np.where(2 * y < height, sunny, shaded).astype(np.uint32)
    slopes[np.minimum(x, width - 1 - x) < np.minimum(y, height - 1 - y)] = hip
    slopes[-1] = slopes[:, -1] = eaves
    slopes[0, :-1] = slopes[:-1, 0] = shaded
    return slopes


@cache
def house(height: int, width: int, tones: tuple[int, ...]) -> Pixels:
    """A gabled roof, and the shadow that it casts."""
    if height > width:
        return house(width, height, tones).T
    sunny, _, shaded, _ = tones
    sprite = np.zeros((height, width), np.uint32)
    sprite[1:, 1:] = p.HOUSE_SHADOW
    sprite[:-1, :-1] = shaded
    sprite[: height // 2, :-1] = sunny
    if width > 6:
        sprite[1, width - 3] = p.WHITE  # A chimney.
    return sprite


def _goods(emblem: Pixels) -> tuple[Pixels, Pixels]:
    """The emblem on a white badge, and bare."""
    disc = _drawn(
        "...#####... ..#ooooo#.. .#ooooooo#. #ooooooooo# #ooooooooo# #ooooooooo# "
        "#ooooooooo# #ooooooooo# .#ooooooo#. ..#ooooo#.. ...#####..."
    )
    return _stacked(11, 11, (disc, 0, 0), (emblem, 2, 2)), emblem


def _spire(building: str) -> Pixels:
    return _drawn("sssssss s##@##s s#@@@#s s##@##s s##@##s sssssss", building)


TREE = _drawn("..LLL.. .LlllL. LllllLD LlllLLD LLlLLDD .DLLDD, ..DDD,.")
OAK = _drawn("...LLL... .LLlllL.. .Ll'llLL. LlllLlLLD LllLllLLD LLlllLLDD .LLLLLDD, .DDLDDDD, ...DDD,,.")
BUSH = _drawn(".LL. LllD LlLD .DD,")
TOWN_TREE = _drawn(".LLLL. LlllLD LllLLD LLLLDD .DDDD: ..:::.")
SHRUB = _drawn("lL. LD: .::")
GROVE = _stacked(14, 15, (TREE, 0, 6), (OAK, 2, 0), (TREE, 5, 8), (TREE, 7, 3))
COPSE = _stacked(10, 11, (TREE, 0, 0), (BUSH, 6, 1), (TREE, 3, 4))
CROP = _drawn(".yyyyyyyy. YYYYYYYYYY yyyyyyyyyy YYYYYYYYYY yyyyyyyyyy YYYYYYYYYY .yyyyyyyy.")
SHEEP = _drawn("ooo. ooo# ,,,.")
TUFT = _drawn(",., .,.")
BLADES = _drawn("'.' .'.")
DAISIES = _drawn("o.. ..y .o.")
POPPIES = _drawn("..r r..")
RIPPLE = _drawn("~~. ..~")

CHURCH = _stacked(
    15, 15, (roof(15, 7, p.SLATE_ROOF), 0, 4), (roof(6, 15, p.SLATE_ROOF), 2, 0), (_spire("monastery"), 2, 4)
)
ABBEY = _stacked(
    21,
    21,
    (np.full((8, 9), p.LAWN, np.uint32), 9, 6),
    (_drawn(".s. s~s .s."), 11, 9),
    (roof(12, 4, p.RED_ROOF), 7, 2),
    (roof(12, 4, p.RED_ROOF), 7, 15),
    (roof(4, 15, p.RED_ROOF), 16, 3),
    (roof(7, 19, p.SLATE_ROOF), 3, 1),
    (roof(10, 9, p.SLATE_ROOF), 0, 6),
    (_spire("monastery"), 2, 7),
)
_CATHEDRAL = _stacked(
    37,
    31,
    (np.full((22, 23), p.COBBLES, np.uint32), 15, 4),
    (roof(17, 17, p.SLATE_ROOF), 14, 7),
    (roof(33, 11, p.SLATE_ROOF), 0, 10),
    (roof(10, 31, p.SLATE_ROOF), 7, 0),
    (roof(8, 8, p.STONE_ROOF), 27, 5),
    (roof(8, 8, p.STONE_ROOF), 27, 18),
    (roof(10, 11, p.STONE_ROOF), 7, 10),
    (_spire("cathedral"), 9, 12),
)
_INN = _stacked(10, 10, (roof(10, 5, p.INN_ROOF), 0, 0), (roof(6, 10, p.INN_ROOF), 0, 0), (_drawn("tt. tt. ..t"), 7, 6))
_SHIELD = _drawn(
    "########### #ooooooooo# #o@@@o@@@o# #o@@@o@@@o# #ooooooooo# #o@@@o@@@o# "
    "#o@@@o@@@o# .#o@@o@@o#. ..#o@o@o#.. ...#ooo#... ....###....",
    "shield",
)

EMBLEMS: dict[str, tuple[Pixels, ...]] = {
    "shield": (_SHIELD, _drawn("ooooo o@@@o o@@@o .o@o. ..o..", "shield")),
    "monastery": (CHURCH, _spire("monastery")),
    "cathedral": (_CATHEDRAL, _spire("cathedral")),
    "inn": (_INN, roof(5, 5, p.INN_ROOF)),
    "wine": _goods(_drawn("...LL.. .@@L@@. @@@@@@@ .@@@@@. .@@@@@. ..@@@.. ...@...", "wine")),
    "grain": _goods(_drawn(".@.@.@. @@.@.@@ .@@@@@. ..@@@.. ..ttt.. ..@@@.. .@@.@@.", "grain")),
    "cloth": _goods(_drawn(".@@@@@. .@@@@@@ .ooooo@ .@@@@@@ @@@@@@. @ooooo. .@@@@@.", "cloth")),
}
"""The pictures of each kind of building, largest first."""
