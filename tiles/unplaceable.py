"""Naming the tiles that a map will lack, because of what their sides fit."""

from collections import defaultdict
from collections.abc import Iterator

from ..runtime.wording import listed
from .tile import SIDES, Tile, opposite
from .tileset import TileSet


def placing_notes(tileset: TileSet) -> Iterator[str]:
    tiles = [tile for tile in tileset.tiles if tile.count != 0]
    if stranded := _stranded(tileset, tiles):
        yield (
            "these tiles cannot be placed inside a map of this set, "
            f"where nothing fits the side named: {listed(stranded)}"
        )
    if endless := _endless(tileset, tiles):
        yield (
            "these tiles can be placed only in a line right across a map of this set, "
            f"where nothing ends or turns what the side named begins: {listed(endless)}"
        )


def _stranded(tileset: TileSet, tiles: list[Tile]) -> list[str]:
    """Tiles with a side that nothing fits, and in turn those that only such tiles fit."""
    block = tileset.tallied_blocks.of

    def key(label: str, side: int) -> tuple[str, int]:
        return block[label], 0 if tileset.turning or tileset.flips else side

    offers: dict[tuple[str, int], int] = defaultdict(int)
    needs = defaultdict(list)
    for tile in tiles:
        for side, label in enumerate(tile.edges):
            offers[key(label, side)] += 1
            needs[key(tileset.partner(label), opposite(side))].append((tile, side))
    lacking = [need for need in needs if not offers[need]]
    unfit_at_once = {tile.name for need in lacking for tile, _ in needs[need]}
    stranded: dict[str, str] = {}
    for need in lacking:  # It grows as tiles drop out.
        for tile, unfit in needs[need]:
            if tile.name not in stranded:
                stranded[tile.name] = f"{tile.name}:{SIDES[unfit]}"
                for side, label in enumerate(tile.edges):
                    offers[offer := key(label, side)] -= 1
                    lacking += [] if offers[offer] else [offer]
    # The pieces of a jigsaw all drop out, from the rim inwards, and yet most have a place inside.
    return [side for name, side in stranded.items() if len(stranded) < len(tiles) or name in unfit_at_once]


def _endless(tileset: TileSet, tiles: list[Tile]) -> list[str]:
    """Tiles with a side that every tile passes straight on, such as a wall with no corner and no end."""
    block, facing = tileset.tallied_blocks

    def line(tile: Tile, side: int) -> tuple[frozenset[str], int]:
        label = tile.edges[side]
        return frozenset((block[label], facing[block[label]])), 0 if tileset.turning else side % 2

    lines = {tile.name: [line(tile, side) for side in range(4)] for tile in tiles}
    ended = {own[side] for own in lines.values() for side in range(4) if own[side] != own[opposite(side)]}
    endless = {
        name: f"{name}:{SIDES[sides[0]]}"
        for name, own in lines.items()
        if (sides := [side for side in range(4) if own[side] not in ended])
    }
    return list(endless.values()) if len(endless) < len(tiles) else []  # A set of nothing but stripes is meant so.
