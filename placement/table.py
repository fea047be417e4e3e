"""The table during play: the tiles laid, the empty cells beside them and the regions, kept up move by move."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ..puzzles.frame import Frame
from ..tiles.board import Board, Cell, Placement
from .fits import Fit, FitBook, Fits


class Area:
    """A region as it grows."""

    __slots__ = ("cells", "open", "segments", "terrain")

    def __init__(self, terrain: str) -> None:
        self.terrain = terrain
        self.open = 0
        """Its contacts that face no tile. It is closed when there are none."""
        self.cells: set[Cell] = set()
        self.segments: list[int] = []


class Spot:
    """An empty cell beside the board."""

    __slots__ = ("around", "cell", "facing", "fits", "meets")

    def __init__(self, cell: Cell, around: tuple[Cell | None, ...], fits: Fits) -> None:
        self.cell, self.around, self.fits = cell, around, fits
        self.facing: list[list[int]] = [[], [], [], []]
        """By side: the laid segments that a tile here would meet, clockwise."""
        self.meets: list[int] = []
        """Those of all four sides, one after the other."""


Option: TypeAlias = tuple[Spot, Fit]


class Outcome(NamedTuple):
    """A region that lies on a tile about to be laid, as it will then be."""

    terrain: str
    size: int
    closed: bool


class Table:
    def __init__(self, book: FitBook, frame: Frame | None = None, border: str | None = None) -> None:
        self.book, self.frame, self.border = book, frame, border
        self.laid: dict[Cell, Fit] = {}
        self.spots: dict[Cell, Spot] = {}
        self.area_of: list[Area] = []
        """By segment, numbered as they are laid."""
        self._free = book[(None,) * 4, 0]
        self._inside = {(x, y) for y, x in zip(*(axis.tolist() for axis in frame.mask.nonzero()))} if frame else set()

    def lay_all(self, placements: Iterable[Placement]) -> None:
        """Lay tiles that are known to match, in any order."""
        known: dict[tuple[int, str, int], Fit] = {}
        for x, y, name, turns in placements:
            spot = self.spot_at((x, y))
            if not (fit := known.get(key := (spot.fits.laid_sides, name, turns))):
                fit = known[key] = spot.fits.fit(self.book.tileset.index(name), turns)
            self.lay(spot, fit)

    def spot_at(self, cell: Cell) -> Spot:
        return self.spots.get(cell) or self._new_spot(cell)

    def options(self, tile: int) -> list[Option]:
        """Every legal placement of a tile."""
        return [(spot, fit) for spot in self.spots.values() for fit in spot.fits[tile]]

    def closes(self, spot: Spot, fit: Fit) -> bool:
        return fit.may_close and any(not still_open for _, _, still_open in self._regions(spot, fit))

    def outcomes(self, spot: Spot, fit: Fit) -> list[Outcome]:
        return [
            Outcome(fit.segments.terrains[segments[0]], 1 + _cells_covered(areas), not still_open)
            for segments, areas, still_open in self._regions(spot, fit)
        ]

    def lay(self, spot: Spot, fit: Fit) -> None:
        cell, first = spot.cell, len(self.area_of)
        self._join(spot, fit)
        self.laid[cell] = fit
        self.spots.pop(cell, None)
        for side, beyond in enumerate(spot.around):
            if beyond is not None and beyond not in self.laid:
                other = self.spots.get(beyond) or self.spots.setdefault(beyond, self._new_spot(beyond))
                other.fits = self.narrowed(other.fits, side ^ 2, fit.wants[side])
                facing = other.facing
                facing[side ^ 2] = [first + segment for segment in fit.segments.contacts[side][::-1]]
                other.meets = facing[0] + facing[1] + facing[2] + facing[3]

    def narrowed(self, fits: Fits, side: int, label: str) -> Fits:
        """What fits a cell once a neighbour on that side needs this label."""
        needs = fits.needs
        return self.book[(*needs[:side], label, *needs[side + 1 :]), fits.laid_sides | 1 << side]

    def areas(self) -> set[Area]:
        return set(self.area_of)

    def placements(self) -> list[Placement]:
        """In the order of laying."""
        tiles = self.book.tileset.tiles
        return [Placement(x, y, tiles[fit.tile].name, fit.turns) for (x, y), fit in self.laid.items()]

    def board(self) -> Board:
        frame = self.frame
        board = Board.of(self.book.tileset, self.placements(), (frame.width, frame.height) if frame else None)
        return Board(board.tileset, board.grid, bool(frame and frame.wrap))

    def _new_spot(self, cell: Cell) -> Spot:
        x, y = cell
        around = (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
        if not (frame := self.frame):
            return Spot(cell, around, self._free)
        beyond = [(x % frame.width, y % frame.height) for x, y in around] if frame.wrap else around
        inside = tuple(each if each in self._inside else None for each in beyond)
        return Spot(cell, inside, self.book[tuple(None if each else self.border for each in inside), 0])

    def _regions(self, spot: Spot, fit: Fit) -> list[tuple[list[int], set[Area], int]]:
        """Each region that would lie on the tile: its segments there, the areas that it joins, its open contacts."""
        area_of, meets = self.area_of, spot.meets
        regions: list[tuple[list[int], set[Area], int]] = []
        for segment, (free, meeting) in enumerate(fit.joints):
            segments, areas, still_open = [segment], set[Area](), free - len(meeting)
            for contact in meeting:
                if (area := area_of[meets[contact]]) in areas:
                    continue
                for region in regions:
                    if area in region[1]:  # An earlier segment of this tile reaches the same area.
                        regions.remove(region)
                        segments, areas, still_open = (segments + region[0], areas | region[1], still_open + region[2])
                        break
                else:
                    areas.add(area)
                    still_open += area.open
            regions.append((segments, areas, still_open))
        return regions

    def _join(self, spot: Spot, fit: Fit) -> None:
        """Smaller areas are merged into the largest, so that no segment is moved more than log n times."""
        area_of, meets = self.area_of, spot.meets
        for terrain, (free, meeting) in zip(fit.segments.terrains, fit.joints):
            area = area_of[meets[meeting[0]]] if meeting else Area(terrain)
            for contact in meeting[1:]:
                if (other := area_of[meets[contact]]) is not area:
                    if len(other.segments) > len(area.segments):
                        area, other = other, area
                    area.open += other.open
                    area.cells |= other.cells
                    area.segments += other.segments
                    for segment in other.segments:
                        area_of[segment] = area
            area.open += free - len(meeting)
            area.cells.add(spot.cell)
            area.segments.append(len(area_of))
            area_of.append(area)


def _cells_covered(areas: set[Area]) -> int:
    if not areas:
        return 0
    *smaller, largest = sorted((area.cells for area in areas), key=len)
    return len(largest) + len(set().union(*smaller) - largest)
