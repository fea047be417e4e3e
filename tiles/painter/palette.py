"""The painter's colours, as pixel values.

A named colour carries meaning: a reader finds segments and buildings by it. All others are decoration.
"""


def rgb(code: int) -> int:
    """The pixel value of an opaque colour written 0xrrggbb."""
    return int.from_bytes(code.to_bytes(3, "big") + b"\xff", "little")


TERRAINS = {
    "city": rgb(0xD2AE74),
    "road": rgb(0xF1E7CB),
    "field": rgb(0x86B552),
    "river": rgb(0x4F9FD6),
}
BUILDINGS = {
    "shield": rgb(0x2456B8),
    "monastery": rgb(0xFFD75E),
    "inn": rgb(0x3FA7B8),
    "cathedral": rgb(0xFFC928),
    "wine": rgb(0x7D2150),
    "grain": rgb(0xDC9A12),
    "cloth": rgb(0x1F8F86),
}
COLOUR_NAMES: dict[int, str] = {colour: name for name, colour in (TERRAINS | BUILDINGS).items()}

INK = rgb(0x463A34)
WHITE = rgb(0xFBF8EE)
TIMBER = rgb(0x7A5230)

STONE = rgb(0xDDD8CC)
STONE_SHADE = rgb(0xA39C92)
STONE_EDGE = rgb(0x5C5650)
STREET_SHADE = rgb(0xB8935E)
HOUSE_SHADOW = rgb(0x7A5C3C)
COBBLES = rgb(0xDDCDA6)
GRAVEL = rgb(0xD9D3A8)
LANE = rgb(0xEFE3C4)
VERGE = rgb(0xA9AC68)

BANK = rgb(0x79AC8A)
SHALLOWS = rgb(0x6DB4DF)
RIPPLE = rgb(0xA5D5F0)

GRASS_LIGHT = rgb(0x8EBB58)
GRASS_DARK = rgb(0x7FAF4E)
GRASS_SHADE = rgb(0x6C9C45)
LAWN = rgb(0xA5C96A)
LEAF_DARK = rgb(0x2F6134)
LEAF = rgb(0x44803A)
LEAF_LIGHT = rgb(0x66A046)
STRAW = rgb(0xDCC86A)
STRAW_SHADE = rgb(0xBDAE54)

# A roof's tones: its sunny slope, its hips, its shaded slope and its eaves.
RED_ROOF = (rgb(0xE8714F), rgb(0xCF553B), rgb(0xB23F2D), rgb(0x7C3626))
ORANGE_ROOF = (rgb(0xF2945C), rgb(0xDC7642), rgb(0xC25C34), rgb(0x86452A))
BROWN_ROOF = (rgb(0xD0624E), rgb(0xB44B3B), rgb(0x96382E), rgb(0x6A3026))
SLATE_ROOF = (rgb(0x93A8C8), rgb(0x7388AA), rgb(0x56688A), rgb(0x363E54))
STONE_ROOF = (WHITE, STONE, STONE_SHADE, STONE_EDGE)
INN_ROOF = (BUILDINGS["inn"], rgb(0x328DA0), rgb(0x287487), rgb(0x21485A))
