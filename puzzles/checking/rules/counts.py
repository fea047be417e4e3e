from collections.abc import Iterator

from ....runtime.wording import counted
from ...rules.counts import Count
from ..tiling import Tiling


def faults(rule: Count, tiling: Tiling) -> Iterator[str]:
    if (used := tiling.used[tiling.tileset.index(rule.tile)]) < rule.least:
        yield f"tile {rule.tile} is used {counted(used, 'time')}, of the {rule.least} required"
