"""Times one call for jobs.py, in a process of its own, and prints the result as JSON.

It uses only the public interface, and imports the ktsat of its working folder, which may be another checkout.
"""

import importlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, os.getcwd())

from peers import others

import ktsat

RECIPES = ("halves", "in_order", "whirling", "no_three_equal")
SEEDS = 5
SHARES = (0.05, 0.25, 0.5, 0.7, 0.9)  # Of the time that a job takes with no limit.


def call(job: dict[str, Any], arguments: list[Any], **more: Any) -> Any:
    verb, options = job["verb"], job["options"] | more
    if verb == "peer":
        return arguments[0]()
    if verb == "list":
        return list(ktsat.tours(*arguments, **options))
    if verb == "export":
        return ktsat.export(arguments[0], options["to"], job["output"])
    fresh = [each.replace() if isinstance(each, ktsat.Problem) else each for each in arguments]
    result = getattr(ktsat, verb)(*fresh, **options)
    if job["output"]:
        ktsat.save(result, job["output"])
    return result


def timed(job: dict[str, Any], arguments: list[Any], **more: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    result = call(job, arguments, **more)
    return time.perf_counter() - began, result


def slowest_of_the_seeds(job: dict[str, Any]) -> tuple[float, Any]:
    """Of an argument that is code. Building a model is part of its time. Of several values, the highest counts."""
    here = Path(__file__).parent
    sys.path.append(str(here.parent / "models" / "recipes"))
    names = {name: importlib.import_module(name) for name in ("questions", *RECIPES)}
    runs = []
    for seed in range(1 if job["verb"] == "peer" else SEEDS):
        began = time.perf_counter()
        argument = eval(job["arguments"][0], names | {"seed": seed})
        if job["verb"] == "peer":
            argument = getattr(others, job["peer"])(argument)
        if not isinstance(argument, ktsat.Model):
            began = time.perf_counter()
        result = call(job, [argument], seed=seed)
        runs.append((time.perf_counter() - began, result))
    return max(runs, key=lambda run: (getattr(run[1], "value", None) or 0, run[0]))


def main(job: dict[str, Any]) -> dict[str, Any]:
    reads_a_question = job["verb"] not in ("check", "draw")
    arguments = [
        ktsat.read(Path(each)) if reads_a_question and os.path.exists(each) else each
        for each in job["arguments"]
    ]
    if job["verb"] == "peer" and not job["is_code"]:
        arguments = [getattr(others, job["peer"])(*arguments)]
    first, result = slowest_of_the_seeds(job) if job["is_code"] else timed(job, arguments)
    warm: list[float] = []
    while sum(warm) < job["warm_seconds"]:
        warm.append(timed(job, arguments)[0])
    value = result if job["verb"] == "peer" else getattr(result, "value", None)
    found = {"seconds": min(warm, default=first), "status": getattr(result, "status", ""), "value": value}
    found["bound"] = getattr(result, "bound", None)
    if job["tries_limits"]:
        limits = [share * first for share in SHARES]
        found["overshoot"] = max(timed(job, arguments, time_limit=limit)[0] - limit for limit in limits)
    return found


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    print(json.dumps(main(json.loads(sys.argv[1]))))
