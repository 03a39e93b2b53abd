"""Which placement a figure gets. This is the one place in a picture that asks for the kind of board."""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.core.figure import Figure
from ktsat.core.graph_board import GraphBoard
from ktsat.core.grid_graph import as_grid
from ktsat.core.problem import Problem
from ktsat.render.grid_placement import place_grid
from ktsat.render.layers_placement import place_layers
from ktsat.render.network_placement import place_network
from ktsat.render.placement import Coarse, Fine, Scale
from ktsat.render.scene import frame_of


def place(
    problem: Problem, scale: Scale, focus: Array | None = None, figure: Figure | None = None
) -> Fine | Coarse:
    """`focus` holds the few nodes that the picture is about, if it is about a few."""
    graph = problem.graph
    if isinstance(problem.board, GraphBoard):
        return place_network(graph, problem.board, scale, focus)
    if isinstance(graph, BoxGraph):
        return place_layers(graph, scale, focus)
    grid = as_grid(graph, "a picture")
    return place_grid(grid, scale, focus, frame_of(figure, grid.board))
