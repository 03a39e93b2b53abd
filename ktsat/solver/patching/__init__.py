"""Cycle patching: from the cycles of a 2-factor to one tour. It serves the largest boards.

In reading order:

    cycle_merge   joins two cycles wherever they run side by side
    splay_trees   keeps the cycles, so that any change can be tried in logarithmic time
    k_opt         joins the rest, by longer exchanges
    patcher       runs those with ever more effort
    engine        takes turns at that, and looks for a proof wherever it stalls
"""
