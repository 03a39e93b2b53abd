"""Peers for the verbs other than `solve`. Each takes a job's arguments and keywords, and returns its value."""

from typing import Any

import ktsat


def graphillion(size: str, **_: Any) -> int:
    from graphillion import GraphSet

    GraphSet.set_universe(list(ktsat.move_graph(size).edges))
    return int(GraphSet.cycles(is_hamilton=True).len())
