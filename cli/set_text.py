"""A set's check-up as text."""

from ..tiles.checkup import Checkup
from ..tiles.tile import SIDES
from .terminal import counted, listed, say, say_all, table


def show_checkup(checkup: Checkup) -> None:
    tileset = checkup.tileset
    total = "unlimited" if tileset.total is None else counted(tileset.total, "tile")
    turned = sum(len(tileset.turns(tile)) for tile in tileset.tiles)
    turning = f"{turned:,} counting their turns" if tileset.turning else "no turning"
    say(f"{tileset.name}: {counted(len(tileset.tiles), 'type')} ({turning}), {total}")
    rows = [
        (t.name, "any" if t.count is None else t.count, *t.edges, listed(sorted(t.buildings), 3)) for t in tileset.tiles
    ]
    say_all(["", *table([("tile", "count", *SIDES, "buildings" * any(row[-1] for row in rows)), *rows]), ""])
    labels = [(label, "any" if n is None else n, _pairing(checkup, label, n)) for label, n in tileset.totals().items()]
    say_all([*table([("label", "sides", ""), *labels]), ""])
    say(
        f"Terrains: {listed(tileset.terrains)}"
        if tileset.has_segments
        else "Segments are not known, so questions on regions are refused."
    )
    say(f"Sides that nothing fits: {listed(f'{name}:{SIDES[side]}' for name, side in checkup.unfit) or 'none'}")
    if tileset.doubtful:
        say(f"Doubtful sides: {listed((f'{name}:{SIDES[side]}' for name, side in sorted(tileset.doubtful)), 40)}")
    say(
        f"Duplicates{' under turning' * tileset.turning}: {listed(' = '.join(names) for names in checkup.duplicates) or 'none'}"
    )
    unfilled = checkup.hole_patterns - checkup.filled_patterns
    say(
        f"Four-sided holes: the tiles fill {checkup.filled_patterns:,} of the {checkup.hole_patterns:,} patterns"
        + ". Nothing fills:" * bool(unfilled)
    )
    say_all(f"  {line}" for line in table(checkup.holes[:12]))
    if unfilled > 12:
        say(f"  and {unfilled - 12:,} more")


def _pairing(checkup: Checkup, label: str, total: int | None) -> str:
    partner = checkup.tileset.partner(label)
    if partner != label:
        return f"fits {partner}" + ", which has fewer" * (label in checkup.unpaired)
    return "" if total is None else "odd" if total % 2 else "even"
