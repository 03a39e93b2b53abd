"""One run of one solver on one question, warm or as a whole process. Every tour is verified."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cases
import peers
from peers.task import Circuit
from results import Mode, Outcome
from timing import capped, restart_cap, whole_process

import ktsat
from ktsat.core.graph_board import GraphBoard
from ktsat.verifier.tours import tour_fault

Timed = tuple[Outcome, float]

SECONDS_TO_PREPARE = 60
OUTCOMES = {"found": Outcome.TOUR, "impossible": Outcome.NO, "unknown": Outcome.GAVE_UP}


class Contest:
    """The question in each solver's form, in memory and as a file in the folder."""

    def __init__(self, problem: ktsat.Problem, seed: int, folder: Path) -> None:
        self.problem, self.seed, self.folder = problem, seed, folder
        self.task = cases.task_of(problem, seed)
        self.task_file = folder / "task.json"
        self.task_file.write_text(json.dumps(self.task._asdict()))
        self.question_file = folder / ("graph.json" if isinstance(problem.board, GraphBoard) else "mask.txt")
        ktsat.save(problem, self.question_file)

    def ours(self, mode: Mode, cap: float) -> Timed:
        if mode is Mode.WARM:
            return self._ours_warm(cap)
        answer = self.folder / "answer.json"
        command = ["solve", str(self.question_file), "--seed", str(self.seed), "--json"]
        process = whole_process("-m", "ktsat", *command, cap=cap, output=answer)
        if process.code is None:
            return Outcome.CAPPED, cap
        assert ktsat.check(answer).status == "valid"
        return OUTCOMES[json.loads(answer.read_text())["status"]], process.seconds

    def _ours_warm(self, cap: float) -> Timed:
        def prepare() -> Callable[[], str]:
            # Each engine runs once, as a fork is slow at the first touch of each page.
            ktsat.solve("6x6", closed=True)
            ktsat.solve("50x50", closed=True)
            unused = self.problem.replace()  # It has worked nothing out yet.
            return lambda: ktsat.solve(unused, seed=self.seed).status

        timed = _in_a_fork(prepare, cap)
        if timed is None:
            return Outcome.CAPPED, cap
        seconds, status = timed
        return OUTCOMES[status], seconds

    def theirs(self, name: str, mode: Mode, cap: float) -> Timed:
        if mode is Mode.WARM:
            timed = _in_a_fork(lambda: peers.warm(name, self.task), cap)
            if timed is None:
                return Outcome.CAPPED, cap
            seconds, circuit = timed
            return self._judged(name, circuit), seconds
        answer = self.folder / "circuit.json"
        process = whole_process("-m", "peers", name, self.task_file, cap=cap, output=answer)
        if process.code is None:
            return Outcome.CAPPED, cap
        assert process.code == 0, name
        return self._judged(name, json.loads(answer.read_text().splitlines()[-1])), process.seconds

    def _judged(self, name: str, circuit: Circuit) -> Outcome:
        if circuit is not None:
            fault = tour_fault(self.problem.instance, cases.order_of(self.problem, self.task, circuit))
            assert fault is None, f"{name}: {fault}"
            return Outcome.TOUR
        if peers.PEERS[name].is_complete and not self.task.images:
            return Outcome.NO
        return Outcome.GAVE_UP


def _in_a_fork(prepare: Callable[[], Callable[[], Any]], cap: float) -> tuple[float, Any] | None:
    """The seconds and the value of the call that `prepare` returns. The cap begins with that call."""

    def timed() -> tuple[float, Any]:
        call = prepare()
        restart_cap(cap)
        began = time.perf_counter()
        value = call()
        return time.perf_counter() - began, value

    return capped(timed, SECONDS_TO_PREPARE)
