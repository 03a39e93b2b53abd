"""The comparison's peers give right answers, and its tables are those of its raw results."""

import cases
import peers
import pytest
import report
import results
from brute import ROOT
from results import Mode, Outcome, Run
from standings import standings_of

import ktsat

RAW = ROOT / "benchmarks/results/comparison.csv"
LIBRARIES = {"clingo": "clingo", "LKH": "elkai"}


def problem_of(size, **question):
    return ktsat.Problem(ktsat.Board.rectangle(*size), **question)


def circuit_of(name, problem):
    if name in LIBRARIES:
        pytest.importorskip(LIBRARIES[name], reason="the bench group is not installed")
    task = cases.task_of(problem, seed=1)
    return task, peers.solve(name, task)


QUESTIONS = {
    "closed": problem_of((6, 8), closed=True),
    "open": problem_of((5, 5)),
    "ends": problem_of((6, 6), start=(0, 0), end=(2, 3)),
    "quarter turn": problem_of((6, 6), closed=True, symmetry="quarter-turn"),
    "puzzle": problem_of((5, 5), clues={1: (0, 0), 2: (1, 2), 25: (2, 2)}),
}
ENTRIES = [
    (name, question)
    for name in peers.PEERS
    for question, problem in QUESTIONS.items()
    if peers.takes(name, cases.task_of(problem, 0))
]


@pytest.mark.parametrize(("name", "question"), ENTRIES)
def test_a_peers_tour_answers_the_question(name, question):
    problem = QUESTIONS[question]
    task, circuit = circuit_of(name, problem)
    squares = problem.graph.names(cases.order_of(problem, task, circuit))
    assert ktsat.check(squares, problem).status == "valid"


@pytest.mark.parametrize("name", peers.PEERS)
@pytest.mark.parametrize("size", [(3, 8), (4, 6), (5, 5)])
def test_no_peer_tours_what_schwenk_rules_out(name, size):
    assert circuit_of(name, problem_of(size, closed=True))[1] is None


def standing_with(timings):
    runs = [
        Run("boards", "square", 100, seed, 100, solver, Mode.WARM, outcome, seconds)
        for solver, its_timings in timings.items()
        for seed, (outcome, seconds) in enumerate(its_timings)
    ]
    return standings_of(runs)[0]


def test_the_lead_is_over_the_fastest_solver_of_each_seed():
    tour, stopped = Outcome.TOUR, (Outcome.STOPPED, 1.0)
    standing = standing_with(
        {
            "ktsat": [(tour, 0.5), (tour, 0.01), (Outcome.CAPPED, 20.0)],
            "CaDiCaL": [(tour, 9.0), (tour, 0.25), (tour, 8.0)],
            "clingo": [(tour, 2.0), stopped, (tour, 3.0)],
            "Warnsdorff": [(tour, 0.1), (Outcome.GAVE_UP, 0.001), (tour, 0.2)],
        }
    )
    assert standing.lead(Mode.WARM, cap=20) == 2.0 / 0.5
    assert standing.winner(Mode.WARM) == "Warnsdorff"


def test_a_stopped_run_is_neither_an_answer_nor_a_failure():
    standing = standing_with({"ktsat": [(Outcome.TOUR, 2.0)], "clingo": [(Outcome.STOPPED, 1.0)]})
    assert standing.winner(Mode.WARM) == "ktsat"
    assert "| 2 |  |  |  | stopped |" in report.details([standing])


def test_the_pages_show_the_raw_results():
    standings = standings_of(results.read(RAW))
    page = (ROOT / "docs/performance.md").read_text(encoding="utf-8")
    assert report.summary(standings, results.cap_of(RAW)) in page
    assert RAW.with_suffix(".md").read_text(encoding="utf-8") == report.details(standings)
