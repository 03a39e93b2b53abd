"""What a program can lean on. At a release, save it:  python tests/release/surface.py > surface-VERSION.json"""

import argparse
import inspect
import json
import typing

import ktsat
from ktsat.cli.main import build_parser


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
    }


def attributes():
    return {
        kind: [name for name in dir(value) if not name.startswith("_")] for kind, value in examples().items()
    }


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
        yield name, value
        if inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isroutine):
                if not member.startswith("_") and method.__module__.startswith("ktsat"):
                    yield f"{name}.{member}", method


def parameters():
    return {name: parameters_of(value) for name, value in callables()}


def flags():
    (verbs,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    found = {}
    for verb, parser in verbs.choices.items():
        found[verb] = {}
        for action in parser._actions:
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
