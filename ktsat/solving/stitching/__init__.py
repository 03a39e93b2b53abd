"""Large boards: cover the nodes with cycles, merge the cycles, and mend what is left.

The kernels, in reading order:

    kernel_graph, links    the move graph, and the moves chosen on it, as flat arrays
    alternating            the one search for a change to those moves
    cover, flow            two moves at every node
    merge                  join cycles that run side by side
    cycles, mend           join the rest
    annealing, steering    rework a finished tour, for a goal or for clues

`covering.Cover` and `stitcher.Stitcher` run them, in slices and under a budget.
"""
