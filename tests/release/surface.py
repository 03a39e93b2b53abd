"""What the user docs show. At a release, save it:  python tests/release/surface.py > surface-VERSION.json"""

import argparse
import functools
import inspect
import json
import typing
from pathlib import Path

import networkx as nx

import ktsat
from ktsat.cli.main import build_parser

# The rest of the package needs these, so they have no underscore. No page describes them, and they may change.
INTERNAL = {
    "Piece": {"shifts"},
    "Problem": {"graph", "instance", "keywords", "rules"},
    "Certificate": {"lost_after", "only", "problem", "shows"},
    "Booklet": {"contents"},
    "Loaded": {"difficulty", "steps", "summary"},
}
# Only ktsat makes these, so how they are made is no promise.
MADE_BY_KTSAT = ("Claim", "Model", "Theorem", "TheoremPart")

STRIP = Path(__file__).parents[1] / "samples/1.1.0/theorem-strip.json"


def examples():
    """One value of every kind that a user can hold."""
    found, refuted = ktsat.solve("3x4"), ktsat.solve("4x4")
    lesson = ktsat.teach("warnsdorff", "5x5")
    return {
        "Board": found.problem.board,
        "Piece": found.problem.piece,
        "Problem": found.problem,
        "Progress": ktsat.Progress("working"),
        "Tour": found.tour,
        "Proof": refuted.proof,
        "Model": ktsat.build_model("3x4"),
        "solve": found,
        "solve unique": ktsat.solve("3x4", unique=True),
        "prove": refuted,
        "check": ktsat.check(found),
        "count": ktsat.count("3x4"),
        "starts": ktsat.starts("3x4"),
        "optimize": ktsat.optimize("3x3", "longest"),
        "repair": ktsat.repair("3x3"),
        "puzzle": ktsat.puzzle("3x4"),
        "hint": ktsat.hint("3x4", start=(0, 0)),
        "teach": lesson,
        "teach step": lesson.steps[1],
        "survey": ktsat.survey(rows=3, cols=4, workers=1),
        "booklet": ktsat.booklet("3x4", count=1),
        "Certificate": ktsat.prove("5x5", magic=True).certificate,
        "Claim": found.claims[0],
        "solve objective": ktsat.solve(with_an_objective()),
        "draw": ktsat.draw(STRIP.with_name("solve-moves.json")),
        **theorem_examples(),
        **examples_on("box", ktsat.Board.box(2, 3, 4)),
        **examples_on("graph", nx.wheel_graph(5)),
    }


def with_an_objective():
    model = ktsat.build_model("3x4")
    model.cp_model.minimize(model.step((0, 0)))
    return model


def theorem_examples():
    theorem = ktsat.draw(STRIP)
    return {
        "Theorem": theorem,
        "TheoremPart": theorem.why(3, 12),
        "check theorem": ktsat.check(theorem),
        "solve by": ktsat.solve("3x12", closed=True, by=theorem),
    }


def examples_on(kind, board):
    found = ktsat.solve(board)
    values = {
        f"solve on a {kind}": found,
        f"Problem on a {kind}": found.problem,
        f"Tour on a {kind}": found.tour,
    }
    if isinstance(board, ktsat.Board):  # What a problem holds of a graph has no promised attributes.
        values[f"Board of a {kind}"] = board
    return values


@functools.cache
def attributes():
    return {kind: public_names(value) for kind, value in examples().items()}


def public_names(value):
    internal = INTERNAL.get(type(value).__name__, ())
    return [name for name in dir(value) if not name.startswith("_") and name not in internal]


def parameters_of(function):
    """Each parameter's place (None for a keyword) and default. Typed **options count as keywords."""
    found = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            found |= {
                name: {"place": None, "default": "unset"} for name in typed_options(function, parameter)
            }
            continue
        found[parameter.name] = {
            "place": None if parameter.kind is parameter.KEYWORD_ONLY else place,
            "default": "required"
            if parameter.default is parameter.empty
            else json.dumps(parameter.default, default=str),
        }
    return found


def typed_options(function, parameter):
    if "Unpack" not in str(parameter.annotation):
        return []
    unpacked = parameter.annotation
    if isinstance(unpacked, str):
        unpacked = eval(unpacked, function.__globals__)
    return list(typing.get_args(unpacked)[0].__annotations__)


def callables():
    for name in ktsat.__all__:
        value = getattr(ktsat, name)
        if inspect.isclass(value) and issubclass(value, Exception):
            continue
        if name not in MADE_BY_KTSAT:
            yield name, value
        if inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isroutine):
                is_public = not member.startswith("_") and member not in INTERNAL.get(name, ())
                if is_public and method.__module__.startswith("ktsat"):
                    yield f"{name}.{member}", method


def parameters():
    return {name: parameters_of(value) for name, value in callables()}


def flags():
    (verbs,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    found = {}
    for verb, parser in verbs.choices.items():
        found[verb] = {}
        for action in parser._actions:
            if action.help == argparse.SUPPRESS:  # It is only there to be refused, and may get a meaning.
                continue
            for flag in action.option_strings or [f"argument {action.dest}"]:
                found[verb][flag] = {
                    "takes_a_value": action.nargs != 0,
                    "repeatable": isinstance(action, argparse._AppendAction),
                    "required": action.required,
                    "choices": [str(choice) for choice in action.choices or ()],
                }
    return found


if __name__ == "__main__":
    surface = {
        "names": ktsat.__all__,
        "attributes": attributes(),
        "parameters": parameters(),
        "flags": flags(),
    }
    sections = []
    for section, content in surface.items():
        if isinstance(content, dict):
            entries = ",\n".join(
                f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()
            )
            sections.append(f' "{section}": {{\n{entries}\n }}')
        else:
            sections.append(f' "{section}": {json.dumps(content)}')
    print("{\n" + ",\n".join(sections) + "\n}")
