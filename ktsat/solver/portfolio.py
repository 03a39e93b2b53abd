"""The portfolio: which engines a question gets, in what order, and why. Every tour is sought by `search`.

A question is *plain* if it has no rules but its ends and its moves to use or avoid. Only a plain question's "no" has
a proof. So one with other rules is answered in three stages, of which each may end it:

    1. `_head_start`     the engines that mostly answer it sooner than its bare board is toured
    2. `_plain_plan`     the bare board: a "no" has its proof, and a tour is a *lead* for the last stage
    3. `_rules_plan`     all the engines that can keep its rules

Within a stage the engines take turns, until one has the answer. The sizes below are in nodes, and were measured.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.magic import Magic
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug
from ktsat.solver.cpsat.engine import by_cp_sat, by_cp_sat_with_rules
from ktsat.solver.cuts.engine import by_cuts
from ktsat.solver.engine import (
    CP_SAT_UP_TO,
    Certified,
    Engine,
    Job,
    NotYet,
    Outcome,
    Refuted,
    Toured,
    in_turns,
)
from ktsat.solver.patching.engine import by_patching
from ktsat.solver.patching.patcher import FEWEST_NODES
from ktsat.solver.quick_engines import by_renumbering, by_the_obvious

SMALL_UP_TO = 300  # CP-SAT tours such a board in milliseconds,
SMALL_EDGES_UP_TO = 1500  # unless it is a dense graph.
LARGE_FROM = 2000  # One turn of CP-SAT then costs as much as several of patching.
CUTS_EDGES_UP_TO = 50_000  # Past this, CaDiCaL reads few 2-factors in a minute.
FOLD_FROM = 12  # Below this, a folded graph may have too few nodes for a circuit.
ANNEAL_FIRST_FROM = 25_000
ANNEAL_MOST_CLUES = 200  # Each exchange looks at every clue.
DISTANT_ABOVE = 80  # Up to here, CP-SAT takes any clues in its stride.
# A *gap* is a run of steps between two clues.
DISTANT_GAP_FROM = 20  # Paths between clues need so much room to grow.
DENSE_GAP_UP_TO = 30  # A puzzle is dense if its mean gap, weighted by length, is at most this.
TRELLIS_GAP_UP_TO = 100  # A longer gap leaves nearly every node possible at every step,
TRELLIS_DEGREE_UP_TO = 24  # and so does a distant clue on a graph whose nodes have more neighbours.


class Entry(NamedTuple):
    """A line of a plan."""

    name: str  # As `stats["engine"]` has given it since 1.1.0, and so not always the function's.
    engine: Engine
    turns: int = 1  # In each round.


# The plans. The engines for rules are imported only where they are needed, to spare a plain question their loading.


def _plain_plan(instance: Instance, choice: EngineChoice, prove: bool, effort: int | None) -> Iterator[Entry]:
    size, edges = instance.size, _listed_edges(instance)
    yield Entry("prover", by_the_obvious)
    is_for_cp_sat = size < FEWEST_NODES or choice is EngineChoice.CPSAT
    is_small = size <= SMALL_UP_TO and edges <= SMALL_EDGES_UP_TO
    if is_for_cp_sat or (prove and is_small):
        yield Entry("cpsat", by_cp_sat)
    if is_for_cp_sat:
        return
    # On a board, patching and CP-SAT are enough. A graph's circuits may be few and far apart.
    suits_cuts = 0 < edges <= CUTS_EDGES_UP_TO
    if not prove:  # CaDiCaL then takes the place of CP-SAT, as it is quicker to load and to say no.
        suits_cuts = effort != 1 and (edges or size * instance.graph.most_moves // 2) <= CUTS_EDGES_UP_TO
    yield Entry("stitching", by_patching, turns=1 if size < LARGE_FROM or suits_cuts else 8)
    if suits_cuts:
        yield Entry("cuts", by_cuts)
    if prove and not is_small and size <= CP_SAT_UP_TO:
        yield Entry("cpsat", by_cp_sat)


def _head_start(instance: Instance, choice: EngineChoice) -> Iterator[Entry]:
    """Here an engine gets its `turns` only once."""
    if instance.rule(Magic):
        from ktsat.solver.magic.engine import by_sums

        yield Entry("sums", by_sums)
    if instance.rule(Symmetric):
        from ktsat.solver.symmetry.engine import by_parity

        yield Entry("parity", by_parity)
    if folding := _folding(instance, choice):  # It has no use for a lead.
        yield folding._replace(turns=6)
    if is_dense(instance) and (trellis := _trellis(instance, choice)):
        yield Entry("prover", by_the_obvious)
        yield trellis._replace(turns=5)


def _rules_plan(instance: Instance, choice: EngineChoice, prove: bool) -> Iterator[Entry]:
    size, may_use_heuristics = instance.size, choice is EngineChoice.AUTO
    if may_use_heuristics and not instance.rule(CustomRules):
        yield Entry("renumbering", by_renumbering)
    if instance.clue_steps():
        from ktsat.solver.certificates.engine import by_clashing_clues

        yield Entry("distances", by_clashing_clues)
    if folding := _folding(instance, choice):
        yield folding
    if prove and (trellis := _trellis(instance, choice)):
        yield trellis
    if may_use_heuristics and instance.rule(Magic) and not instance.rule(CustomRules):
        from ktsat.solver.magic.engine import by_magic_search

        yield Entry("magic", by_magic_search)
    has_distant_clues = (
        may_use_heuristics and _has_only(instance, Clues, MoveRule) and _has_a_long_gap(instance)
    )
    annealing = _annealing(instance) if may_use_heuristics else None
    # Growth is the surer way to distant clues. But it costs the whole board, and needs short cycles in the graph.
    if annealing and (size >= ANNEAL_FIRST_FROM or not has_distant_clues):
        yield annealing
    if has_distant_clues:
        from ktsat.solver.distant_clues.engine import by_growth

        yield Entry("steering", by_growth, turns=1 if size <= SMALL_UP_TO else 3)
        if annealing and size < ANNEAL_FIRST_FROM:
            yield annealing._replace(turns=1 if size <= SMALL_UP_TO else 2)
    # CP-SAT takes a board of any size if no other engine would keep searching.
    goes_on = (
        has_distant_clues
        or (may_use_heuristics and folding)
        or (annealing and not instance.rule(CustomRules))
    )
    if prove and (size <= CP_SAT_UP_TO or not goes_on):
        yield Entry("cpsat", by_cp_sat_with_rules)


def _annealing(instance: Instance) -> Entry | None:
    if instance.size < FEWEST_NODES or instance.rule(Magic) or len(instance.clue_steps()) > ANNEAL_MOST_CLUES:
        return None
    has_step_rules = any(rule.step_rules(instance.graph) for rule in instance.rules)
    if not (has_step_rules or instance.own_model or (instance.clue_steps() and _has_a_long_gap(instance))):
        return None
    from ktsat.solver.local_search.engine import by_annealing

    return Entry("steering", by_annealing, turns=max(2, (instance.size // SMALL_UP_TO).bit_length() + 2))


def _folding(instance: Instance, choice: EngineChoice) -> Entry | None:
    if (
        instance.size < FOLD_FROM
        or not instance.rule(Symmetric)
        or not _has_only(instance, Symmetric, Clues, MoveRule)
    ):
        return None
    from ktsat.solver.symmetry.engine import by_cp_sat_on_laps, by_laps

    if instance.size <= SMALL_UP_TO:
        return Entry("folding", by_cp_sat_on_laps)
    return Entry("folding", by_laps if choice is EngineChoice.AUTO else by_cp_sat_on_laps, turns=16)


def _trellis(instance: Instance, choice: EngineChoice) -> Entry | None:
    if choice is EngineChoice.CPSAT or not _has_only(instance, Clues):
        return None
    has_many_edges = 2 * _listed_edges(instance) > TRELLIS_DEGREE_UP_TO * instance.size
    if has_many_edges and _has_a_long_gap(instance):
        return None
    if not is_dense(instance) and max(_gaps(instance)) > TRELLIS_GAP_UP_TO:
        return None
    from ktsat.solver.dense_clues.engine import by_trellis

    return Entry("steps", by_trellis, turns=20 if is_dense(instance) else 1)


# What the plans go by


def is_dense(instance: Instance) -> bool:
    """Whether it is a puzzle with clues so close together that the step-by-square model is the best way."""
    if instance.may_miss_nodes or not instance.rules or not _has_only(instance, Clues):
        return False
    gaps = _gaps(instance)
    # Each gap weighs as much as it is long, so that one long gap is not lost among many short ones.
    return sum(gap * gap for gap in gaps) <= DENSE_GAP_UP_TO * sum(gaps)


def _has_a_long_gap(instance: Instance) -> bool:
    return instance.size > DISTANT_ABOVE and max(_gaps(instance)) + 1 >= DISTANT_GAP_FROM


def _gaps(instance: Instance) -> list[int]:
    """The lengths of the runs of steps that are not given."""
    given = sorted({step for step, _ in instance.given_steps()})
    bounds = [*given, given[0] + instance.size] if instance.closed else [0, *given, instance.size + 1]
    return [later - earlier - 1 for earlier, later in itertools.pairwise(bounds)]


def _has_only(instance: Instance, *kinds: type) -> bool:
    return all(isinstance(rule, kinds) for rule in instance.rules)


def _listed_edges(instance: Instance) -> int:
    """A board lists none: its size and its piece say how hard it is."""
    graph = instance.graph
    return len(graph.targets) // 2 if isinstance(graph, ExplicitGraph) else 0


# Running them


class Found(NamedTuple):
    outcome: Outcome
    engine: str = EngineChoice.AUTO


def search(
    instance: Instance,
    budget: Budget,
    effort: int | None = None,
    *,
    prove: bool = True,
    choice: EngineChoice = EngineChoice.AUTO,
) -> Found:
    """An answer that is not yet verified, or `NotYet` once each engine has had `effort` turns.

    Without `prove`, a bare "no" will do, and an effort of 1 is only a light try for a tour.
    Raises `Undecided` when the budget ends.
    """
    instance = replace(instance, goal=None) if instance.goal else instance
    job = Job(instance, budget, _search_on_the_way, prove)
    plain = job._replace(instance=instance.plain())

    def tour_the_bare_board(effort: int | None) -> Found:
        its_choice = choice if instance.is_plain else EngineChoice.AUTO
        return _Turns().first_answer(_plain_plan(plain.instance, its_choice, prove, effort), plain, effort)

    if instance.is_plain:
        return tour_the_bare_board(effort)
    turns, early = _Turns(), Found(NotYet())
    if prove:
        early = turns.first_answer(_head_start(instance, choice), job, effort, is_one_round=True)
    if isinstance(early.outcome, Toured | Refuted):
        return early
    if isinstance(early.outcome, Certified):
        # That the board has no tour at all would say more, so that gets a turn where it is cheap.
        bare = tour_the_bare_board(1) if instance.size <= CP_SAT_UP_TO else early
        return bare if isinstance(bare.outcome, Refuted) else early
    bare = tour_the_bare_board(effort)
    if not isinstance(bare.outcome, Toured):
        return bare
    if not isinstance(early.outcome, NotYet):
        return early
    plan = _rules_plan(instance, choice, prove)
    return turns.first_answer(plan, job._replace(lead=bare.outcome.order), effort)


def quick_tour(instance: Instance, budget: Budget) -> Array | None:
    """A tour, if one comes easily. None says nothing about the board."""
    outcome = _search_on_the_way(instance, budget, 1)
    return outcome.order if isinstance(outcome, Toured) else None


def _search_on_the_way(instance: Instance, budget: Budget, effort: int) -> Outcome:
    return search(instance, budget, effort, prove=False).outcome


class _Turns:
    """An engine that had a head start goes on where it stopped."""

    def __init__(self) -> None:
        self._begun: dict[Engine, Iterator[Outcome]] = {}

    def first_answer(
        self, plan: Iterable[Entry], job: Job, effort: int | None, is_one_round: bool = False
    ) -> Found:
        shares = []
        for name, engine, turns in plan:
            outcomes = self._begun.setdefault(engine, engine(job))
            allowed = itertools.islice(outcomes, turns if is_one_round else effort)
            shares.append((map(Found, allowed, itertools.repeat(name)), turns))
        for found in in_turns(shares):
            if not isinstance(found.outcome, NotYet):
                return found
        if effort is None and not is_one_round:
            raise Bug("no engine is left that takes this question")
        return Found(NotYet())
