"""clingo chooses one arc out of each node and one arc in. Its own test for cycles forbids those that miss node 0."""

from __future__ import annotations

import clingo

from peers.task import Circuit, Task, cycles_of

PROGRAM = """
    arc(X,Y) :- edge(X,Y).  arc(Y,X) :- edge(X,Y).
    1 { go(X,Y) : arc(X,Y) } 1 :- node(X).  1 { go(X,Y) : arc(X,Y) } 1 :- node(Y).
    :- go(X,Y), go(Y,X), X < Y.
    :- fixed(X,Y), not go(X,Y), not go(Y,X).
    #edge (X,Y) : go(X,Y), Y != 0.
    #show go/2.
"""
OPTIONS = ["--warn=none", "--config=jumpy"]  # The best of the presets that were tried.


def solve(task: Task) -> Circuit:
    facts = [f"node(0..{len(task.neighbours) - 1})."]
    facts += [f"edge({a},{b})." for a, b in task.edges]
    facts += [f"fixed({a},{b})." for a, b in task.fixed]
    control = clingo.Control([*OPTIONS, f"--seed={task.seed}"])
    control.add("base", [], PROGRAM + "".join(facts))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        for model in models:
            arcs = ([node.number for node in atom.arguments] for atom in model.symbols(shown=True))
            return cycles_of(arcs)[0]
    return None
