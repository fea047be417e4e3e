"""Tiles that have a plan and no art yet."""

from collections.abc import Sequence

from ..plan import Feature, segments_of
from ..tile import Tile

PAINTED_TERRAINS = frozenset({"city", "road", "field", "river"})


def planned_tile(name: str, plan: Sequence[Feature], count: int | None) -> Tile:
    """Each side is labelled by the terrain in its middle. Carcassonne terrains get the built-in sets' painter."""
    from ..painter.paint import paint

    segments = segments_of(plan)
    edges = tuple(segments.terrains[side[len(side) // 2]] for side in segments.contacts)
    picture = paint(plan, name) if PAINTED_TERRAINS.issuperset(segments.terrains) else None
    return Tile(name, edges, segments, count, picture)
