"""Each objective as a score for CP-SAT to maximise. A score never exceeds the tiling's true one, and can reach it."""

from collections.abc import Callable, Hashable

from ortools.sat.python.cp_model import LinearExpr

from ...puzzles.frame import OUTSIDE
from .graphs import closed_regions, connect, terrain_graph
from .variables import Literal, Variables


def tiles_placed(model: Variables, _: str) -> LinearExpr:
    return LinearExpr.sum([~blank for blank in model.blank])


def open_sides(model: Variables, _: str) -> LinearExpr:
    names, border = model.problem.label_names, model.question.border
    outer = (
        model.sides[cell][side]
        for cell in model.cells()
        for side in range(4)
        if model.neighbours[cell][side] == OUTSIDE
    )
    return -LinearExpr.sum([shown for labels in outer for label, shown in labels.items() if names[label] != border])


def largest_region(model: Variables, terrain: str) -> LinearExpr:
    """The cells of one chosen region."""
    graph = terrain_graph(model, terrain)
    members: dict[Hashable, Literal] = {node: model.new_bool() for node in graph.exists}
    for node, member in members.items():
        model.cp.add_implication(member, graph.exists[node])
    for first, second, link in graph.links:
        model.cp.add(members[first] == members[second]).only_enforce_if(link)
    connect(model, graph, members)
    covered = [model.new_bool() for _ in graph.in_cell]
    for cell_is_covered, nodes in zip(covered, graph.in_cell.values()):
        model.cp.add_max_equality(cell_is_covered, [members[node] for node in nodes])
    return LinearExpr.sum(covered)


def regions_closed(model: Variables, terrain: str) -> LinearExpr:
    return LinearExpr.sum(closed_regions(model, terrain_graph(model, terrain)))


SCORES: dict[str, Callable[[Variables, str], LinearExpr]] = {
    "tiles": tiles_placed,
    "open-sides": open_sides,
    "largest": largest_region,
    "closed": regions_closed,
}
