"""The report that puts boards side by side, replays games and shows their turning points."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from ..placement.terms import Terms
from .board_data import art_data, grid_data, laid_data
from .glossary import explained, is_contested, move_in_words
from .pages import one_module, page
from .sides import Side


def boards_page(
    verdict: list[str],
    sides: Sequence[Side],
    figures: list[str],
    terms: Terms,
    settings: Mapping[str, Any],
    notes: list[str],
) -> str:
    boards = [_board(side, terms) for side in sides]
    numbers = {laid["tile"] for board in boards for laid in (*board["laid"], board["instead"]) if laid}
    objective = str(terms.question.objective or "")
    return page(
        "boards.html",
        verdict,
        {**settings, "maximize": objective} if objective else settings,
        notes,
        sides=sides,
        has_exact=bool(objective),
        rows=[_row(figure, objective, sides) for figure in figures],
        data={"art": art_data(terms.tileset, sorted(numbers)), "boards": boards},
        script=one_module("art.js", "tile_layer.js", "board_view.js", "regions.js", "boards.js"),
        move_in_words=move_in_words,
    )


def _row(figure: str, objective: str, sides: Sequence[Side]) -> dict[str, Any]:
    """`best` is the most that a strategy has, unless all have as much."""
    (title, meaning), played = explained(figure, objective), {side.figures[figure] for side in sides if side.game}
    best = max(played) if is_contested(figure) and len(played) > 1 else None
    return {"figure": figure, "title": title, "meaning": meaning, "best": best}


def _board(side: Side, terms: Terms) -> dict[str, Any]:
    """The type `Board` of `boards.js`."""
    tileset, point = terms.tileset, side.turning_point
    return {
        "grid": grid_data(side.board, terms.frame),
        "laid": [laid_data(tileset, placement) for placement in side.placements],
        "startTiles": len(terms.start),
        "graph": _graph(side),
        "claims": list(_claims(side)),
        "turningPoint": point and point.move,
        "instead": laid_data(tileset, point.instead) if point and point.instead else None,
    }


def _graph(side: Side) -> dict[str, Any]:
    """The type `Graph` of `regions.js`."""
    if not side.board.tileset.has_segments:
        return {"nodes": [], "joins": []}
    graph, step = side.board.graph(), {(x, y): number for number, (x, y, _, _) in enumerate(side.placements)}
    number = {node: at for at, node in enumerate(graph)}
    nodes = [[step[x, y], n, facts["terrain"], facts["contacts"]] for (x, y, n), facts in graph.nodes(data=True)]
    return {"nodes": nodes, "joins": [[number[a], number[b]] for a, b in graph.edges()]}


def _claims(side: Side) -> Iterator[dict[str, Any]]:
    """Each with the segment of its region, unless it is a building, or two regions answer to its description."""
    segments: dict[tuple[str, int, int, int], int | None] = {}
    for region in side.regions:
        size = region.size
        own = {(region.terrain, x, y, size): segment for x, y, segment in region.nodes}
        segments |= {described: None if described in segments else segment for described, segment in own.items()}
    for kind, x, y, size, _, points in chain.from_iterable(side.claims_by_kind().values()):
        yield {"x": x, "y": y, "points": points, "segment": segments.get((kind, x, y, size))}
