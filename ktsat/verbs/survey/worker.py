"""What a worker does: from one case to its document."""

import functools
import json

from ktsat.core.choices import Status
from ktsat.core.problem import Problem, on_board
from ktsat.core.result import Result
from ktsat.formats.content import Content
from ktsat.formats.document import FORMAT, document_text
from ktsat.formats.graphs import read_six
from ktsat.formats.options import with_question
from ktsat.formats.reading import Graphs, posed_graph, problem_in
from ktsat.formats.sizes import full_board
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import speaking_flags
from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.workers import cores
from ktsat.solver.answers import decide
from ktsat.solver.certifier import with_certificate
from ktsat.verbs.count.count import count_tours, parse_memory
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verbs.survey.cases import Case, Share, Task


def answer_case(case: Case, task: Task) -> str:
    """The case's document, on one line."""
    budget = Budget(task.time_limit, task.seed, workers=1)
    with speaking_flags(task.speaks_flags):
        try:
            result = _result_of(problem_of(case), task, budget)
        except (InputError, Undecided) as error:
            return failure(str(error))
    return "".join(document_text(result))


def problem_of(case: Case) -> Problem:
    """The case's question. It raises `InputError` if there is none, as for a bad mask."""
    source = case.source
    if isinstance(source, InputError):
        raise source
    if isinstance(source, Content):
        with source.explaining():
            return problem_in(source, case.options)
    if isinstance(source, Graphs):
        return posed_graph(read_six(*source.lines), case.name, case.options)
    if isinstance(source, Problem):
        problem = with_question(source, case.options)
    else:
        problem = Problem(full_board(source), **case.options)
    if case.removed:
        return on_board(problem, problem.board.without(case.removed))
    return problem


def _result_of(problem: Problem, task: Task, budget: Budget) -> Result:
    if task.counting is None:
        return with_other_readings(with_certificate(decide(problem, budget), budget), budget)
    directed, up_to_symmetry, memory, shifts = task.counting
    if isinstance(memory, Share):
        memory = _memory_of(memory)
    result = count_tours(problem, budget, directed, up_to_symmetry, memory, path=None, shifts=shifts)
    return with_other_readings(result, budget, found_none=result.count == 0)


# Measured once, as later on the other workers' counts would make it seem smaller.
@functools.lru_cache(maxsize=1)
def _memory_of(share: Share) -> int:
    """The bytes for a worker of the caller's executor, which is taken to have one a core."""
    return parse_memory(None) // (share.workers or cores())


def failure(reason: str) -> str:
    """The document of a case that has no question, or whose worker died."""
    document: dict[str, object] = {
        "format": FORMAT,
        "problem": None,
        "status": Status.UNKNOWN,
        "evidence": None,
        "tour": None,
        "proof": None,
        "reason": reason,
        "stats": {},
    }
    return json.dumps(document, separators=(",", ":")) + "\n"
