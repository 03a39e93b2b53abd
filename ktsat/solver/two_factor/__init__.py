"""A 2-factor: two moves at every node, which therefore fall into cycles. A tour is a 2-factor of one cycle.

In reading order:

    slot_graph, slot_layout   the move graph as the hot loops see it, and the links that they choose on it
    alternating_paths         the one search for a change to those links
    two_factor                greedy links, and then ever longer alternating paths
    push_relabel              many long paths at once, where every move changes colour
    odd_moves                 the same where nearly every move does
"""
