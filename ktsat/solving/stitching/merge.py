"""Merge: where two cycles run side by side, swap two of their moves for two that join them."""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.grid import HUB, NONE, Grid, cell_of, link, neighbour, onward, unlink


@helper
def _leader(leaders: Array, node: int) -> int:
    while leaders[node] != node:
        leaders[node] = leaders[leaders[node]]
        node = leaders[node]
    return node


@kernel
def label_cycles(links: Array, leaders: Array, first: int, last: int) -> int:
    """Build a union-find over the links. Return how many cycles close among these nodes."""
    cycles = 0
    for node in range(first, last):
        low = min(links[2 * node], links[2 * node + 1])
        high = max(links[2 * node], links[2 * node + 1])
        if low == NONE:
            continue
        if low > node:
            leaders[node] = node
            continue
        a = _leader(leaders, low)
        if high < node:
            b = _leader(leaders, high)
            cycles += a == b
            leaders[max(a, b)] = min(a, b)
        leaders[node] = a
    return cycles


@helper
def _swap_across(grid: Grid, links: Array, a: int, b: int) -> bool:
    for side in range(2):
        beside_a = links[2 * a + side]
        if beside_a != HUB:
            for direction in range(len(grid.offsets)):
                beside_b = neighbour(grid, beside_a, direction)
                if beside_b == links[2 * b] or beside_b == links[2 * b + 1]:
                    unlink(links, a, beside_a)
                    unlink(links, b, beside_b)
                    link(links, a, b)
                    link(links, beside_a, beside_b)
                    return True
    return False


@kernel
def merge_cycles(grid: Grid, links: Array, leaders: Array, first: int, last: int, cycles: int) -> int:
    """Return how many cycles are left."""
    directions = len(grid.offsets)
    for node in range(max(first, HUB + 1), last):
        if cycles == 1:
            break
        if links[2 * node] == NONE:
            continue
        own = _leader(leaders, node)
        leaders[node] = own
        for direction in range((directions + 1) // 2):
            other = neighbour(grid, node, direction)
            if other != NONE and leaders[other] != own:
                theirs = _leader(leaders, other)
                if theirs != own and _swap_across(grid, links, node, other):
                    leaders[max(own, theirs)] = min(own, theirs)
                    own = min(own, theirs)
                    cycles -= 1
    return cycles


@kernel
def walk(grid: Grid, links: Array, previous: int, node: int, cells: Array) -> tuple[int, int]:
    """Follow the links, and fill `cells`. Return where to go on."""
    for index in range(len(cells)):
        cells[index] = cell_of(grid, node)
        previous, node = node, onward(links, previous, node)
    return previous, node
