"""The points on the table."""

from typing import NamedTuple

from ...runtime.portable import Record, portable, records
from ...tiles.rate_tables import RateTables, rate_tables, surrounded_kinds
from ...tiles.tileset import TileSet
from .table import NONE, Cell, Table, cell_round


class Entry(Record):
    """A claim."""

    kind: int
    """Its number in `kinds_of`."""
    cell: int
    size: int
    finished: int
    points: int


class ScoreSheet(NamedTuple):
    rates: RateTables
    entries: list[Entry]
    """Empty for a set with no points."""


def kinds_of(tileset: TileSet) -> list[str]:
    return [*tileset.terrains, *surrounded_kinds(tileset)]


def score_sheet(tileset: TileSet, table: Table) -> ScoreSheet:
    most_claims = len(table.nodes) + len(table.laid) * len(surrounded_kinds(tileset))
    return ScoreSheet(rate_tables(tileset), records(Entry, most_claims if tileset.points else 0))


@portable
def list_claims(table: Table, sheet: ScoreSheet) -> int:
    """Fill in the sheet's entries with all that gives points. Returns how many."""
    count, used = 0, table.used[0]
    if not len(sheet.entries):
        return count
    for root in range(used.nodes):
        region, entry = table.nodes[root], sheet.entries[count]
        if region.root == root:
            entry.kind, entry.cell, entry.size = region.terrain, region.cell, region.size
            entry.finished = not region.open and sheet.rates.finishes[region.terrain]
            entry.points = region_points(table, sheet.rates, root)
            count += entry.points > 0
    for position in range(used.laid):
        at = table.laid[position]
        for kind in range(sheet.rates.around.shape[1]):
            rate = sheet.rates.around[table.cells[at].tile, kind]
            if rate:
                entry, size = sheet.entries[count], 1 + tiles_round(table, table.cells[at])
                entry.kind, entry.cell, entry.size = len(sheet.rates.finishes) + kind, at, size
                entry.finished, entry.points = size == 9, size * rate
                count += 1
    return count


@portable
def region_points(table: Table, rates: RateTables, root: int) -> int:
    region = table.nodes[root]
    closed, rank = int(not region.open), _rank(table, rates, root)
    points, at = rates.per_tile[region.terrain, rank, closed] * region.size, root
    table.used[0].marks += 1
    while True:
        node, cell = table.nodes[at], table.cells[table.nodes[at].cell]
        points += rates.per_segment[cell.tile, at - cell.first_node, rank, closed]
        if not rates.finishes[region.terrain]:
            points += _points_for_borders(table, rates, cell, at - cell.first_node)
        at = node.next
        if at == root:
            return int(points)


@portable
def _rank(table: Table, rates: RateTables, root: int) -> int:
    rank, at = rates.per_tile.shape[1] - 1, root
    while True:
        cell = table.cells[table.nodes[at].cell]
        rank, at = min(rank, rates.rank[cell.tile, at - cell.first_node]), table.nodes[at].next
        if at == root:
            return int(rank)


@portable
def _points_for_borders(table: Table, rates: RateTables, cell: Cell, segment: int) -> int:
    """Each region that is counted gets the latest mark, and is not counted again."""
    points, mark = 0, table.used[0].marks
    for other in range(rates.borders.shape[2]):
        if rates.borders[cell.tile, segment, other]:
            bordered = table.nodes[table.nodes[cell.first_node + other].root]
            points += rates.borders[cell.tile, segment, other] * ((bordered.mark != mark) & (bordered.open == 0))
            bordered.mark = mark
    return points


@portable
def tiles_round(table: Table, cell: Cell) -> int:
    tiles = 0
    for step in range(8):
        tiles += cell_round(table, cell, step).tile != NONE
    return tiles


@portable
def best_points(sheet: ScoreSheet, entries: int, claims: int, followers: int) -> int:
    """The sum over the best `claims` of the entries, of which at most `followers` are unfinished. It uses them up."""
    points = 0
    if min(claims, followers) >= entries:
        for number in range(entries):
            points += sheet.entries[number].points
        return points
    for _ in range(min(claims, entries)):
        best, most = NONE, 0
        for number in range(entries):
            if sheet.entries[number].points > most and (followers > 0 or sheet.entries[number].finished):
                best, most = number, sheet.entries[number].points
        if best != NONE:
            points, followers = points + most, followers - (not sheet.entries[best].finished)
            sheet.entries[best].points = 0
    return points


@portable
def total_points(table: Table, sheet: ScoreSheet) -> int:
    entries = list_claims(table, sheet)
    return best_points(sheet, entries, entries, entries)
