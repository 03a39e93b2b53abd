"""Extenders whose hooks are not known beforehand: CP-SAT chooses them along with the paths.

The block's paths are chained into one circuit by a *joint* before each. Joint i leads to a square that is a move
from the first square of hook i, and joint i + 1 is entered from one that is a move from its second. With two
joints, that pairs the ends rightly. With more, each square is told which path it is on.

A set of hooks is of no use unless some tour has them all. So the hooks are chosen within one of some *offers*,
each of which lists the hooks of one tour.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.runner import LEAN, Ending, run
from ktsat.verbs.theorem.corner_hooks import extender_of
from ktsat.verbs.theorem.hooks import Hook, Leap, Missing, Square, Stored, landings, squares_of


class HookModel:
    """The extenders of rows x cols with `count` hooks, all from one offer."""

    def __init__(self, leap: Leap, rows: int, cols: int, offers: Sequence[set[Hook]], count: int) -> None:
        self.leap, self.rows, self.cols, self.count = leap, rows, cols, count
        self.model = CpModel()
        self.squares = squares_of(rows, cols)
        self.arcs = {
            (square, other): self._new() for square in self.squares for other in self._landings(square)
        }
        self.hooks = sorted(filter(self._fits, set().union(*offers)), key=lambda hook: hook.squares)
        self.chosen = [{hook: self._new() for hook in self.hooks} for _ in range(count)]
        self.firsts = [self._ends_beside([hook.one for hook in self.hooks]) for _ in range(count)]
        self.lasts = [{square: self._new() for square in self._possible_lasts()} for _ in range(count)]
        self._add_circuit()
        self._choose_hooks(offers)
        for path in range(count):
            self._tie_ends(path)
            self._keep_hook(path)
        if count > 2:
            self._tell_paths_apart()

    def _new(self) -> IntVar:
        return self.model.new_bool_var("")

    def _landings(self, square: Square) -> list[Square]:
        return landings(self.leap, square, self.rows, self.cols)

    def _fits(self, hook: Hook) -> bool:
        """Whether a move leads from each of its squares into the block, and the block can have it again."""
        return all(self._landings(square) and square[1] + self.cols >= 0 for square in hook.squares)

    def _ends_beside(self, squares: list[Square]) -> dict[Square, IntVar]:
        return {end: self._new() for end in sorted({end for each in squares for end in self._landings(each)})}

    def _lasts_for(self, hook: Hook) -> list[Square]:
        if hook.other is None:
            return hook.shifted(self.cols).squares  # The tour's end moves along with the edge.
        return self._landings(hook.other)

    def _possible_lasts(self) -> list[Square]:
        return sorted({last for hook in self.hooks for last in self._lasts_for(hook)})

    def _add_circuit(self) -> None:
        node = {square: self.count + index for index, square in enumerate(self.squares)}
        arcs = [(node[tail], node[head], taken) for (tail, head), taken in self.arcs.items()]
        for path in range(self.count):
            arcs += [(path, node[first], taken) for first, taken in self.firsts[path].items()]
            arcs += [(node[last], (path + 1) % self.count, taken) for last, taken in self.lasts[path].items()]
        # AddCircuit would leave out a square that has no arc.
        arcs += [(index, index, self.model.new_constant(0)) for index in node.values()]
        self.model.add_circuit(arcs)

    def _choose_hooks(self, offers: Sequence[set[Hook]]) -> None:
        taken = [self._new() for _ in offers]
        self.model.add_exactly_one(taken)
        for chosen in self.chosen:
            self.model.add_exactly_one(chosen.values())
            for hook, is_chosen in chosen.items():
                having = [is_taken for offer, is_taken in zip(offers, taken, strict=True) if hook in offer]
                self.model.add_bool_or([~is_chosen, *having])
        # In rising order, so that the hooks are distinct and each set of them comes up once.
        ranks = [sum(rank * each for rank, each in enumerate(chosen.values())) for chosen in self.chosen]
        for earlier, later in pairwise(ranks):
            self.model.add(earlier < later)

    def _tie_ends(self, path: int) -> None:
        for hook, is_chosen in self.chosen[path].items():
            firsts = [self.firsts[path][square] for square in self._landings(hook.one)]
            lasts = [self.lasts[path][square] for square in self._lasts_for(hook)]
            self.model.add_bool_or([~is_chosen, *firsts])
            self.model.add_bool_or([~is_chosen, *lasts])

    def _keep_hook(self, path: int) -> None:
        for hook, is_chosen in self.chosen[path].items():
            one, other = hook.shifted(self.cols)
            if other is not None:
                self.model.add_bool_or([~is_chosen, self.arcs[one, other], self.arcs[other, one]])

    def _tell_paths_apart(self) -> None:
        for path in range(self.count):
            is_on = {square: self._new() for square in self.squares}
            for (tail, head), taken in self.arcs.items():
                self.model.add_bool_or([~taken, ~is_on[tail], is_on[head]])
                self.model.add_bool_or([~taken, is_on[tail], ~is_on[head]])
            for other in range(self.count):
                for end, taken in [*self.firsts[other].items(), *self.lasts[other].items()]:
                    self.model.add_implication(taken, is_on[end] if other == path else ~is_on[end])

    def solve(self, budget: Budget, conflicts: int, level: int = 0) -> Stored | Missing:
        if not self.hooks:
            return Missing.NONE
        settings = LEAN | {
            "max_number_of_conflicts": conflicts,
            "num_workers": 1,
            "linearization_level": level,
        }
        ending, solver = run(self.model, budget, settings)
        if ending.has_solution:
            return self._extender_in(solver)
        budget.check()
        return Missing.NONE if ending is Ending.INFEASIBLE else Missing.NOT_FOUND

    def _extender_in(self, solver: CpSolver) -> Stored:
        after = {tail: head for (tail, head), taken in self.arcs.items() if solver.value(taken)}
        hooks = [hook for chosen in self.chosen for hook, taken in chosen.items() if solver.value(taken)]
        paths = [[first] for firsts in self.firsts for first, taken in firsts.items() if solver.value(taken)]
        for path in paths:
            while path[-1] in after:
                path.append(after[path[-1]])
        return extender_of(self.leap, self.rows, self.cols, hooks, paths)
