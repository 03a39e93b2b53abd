"""Makes reference.md from the signatures and docstrings:  python docs/reference.py"""

import dataclasses
import doctest
import inspect
import re
import typing
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from docstring_parser import Docstring
from docstring_parser.google import GoogleParser, Section, SectionType

import ktsat
from ktsat.core.problem import Question
from ktsat.formats.reading import Spelling
from ktsat.runtime.budget import Effort

PAGE = Path(__file__).with_name("reference.md")
SHARED_KEYWORDS: dict[str, type] = {"The question": Question, "Effort": Effort, "Reading a mask": Spelling}
# The rest of the package needs these, so they have no underscore, but they are not for users.
INTERNAL = {"Piece.shifts", "Problem.instance", "Problem.keywords"}
MADE_BY_KTSAT = (
    ktsat.Claim,
    ktsat.Model,
    ktsat.Theorem,
    ktsat.TheoremPart,
)  # How they are made is no promise.

_OPENING = """\
# Python reference

This page lists every public function, class and method. The [guide](python.md) shows how they work together.
It is made from the docstrings by `python docs/reference.py`, so change those rather than the page."""

_PARSER = GoogleParser(
    [
        Section("Args", "param", SectionType.MULTIPLE),
        Section("Attributes", "attribute", SectionType.MULTIPLE),
        Section("Returns", "returns", SectionType.SINGULAR),
        Section("Raises", "raises", SectionType.MULTIPLE),
    ]
)


def page() -> str:
    return "\n\n".join(_blocks()) + "\n"


def _blocks() -> Iterator[str]:
    yield _OPENING
    yield "**Functions:** " + ", ".join(_link(f"`{name}`") for name in _functions())
    yield "**Classes:** " + ", ".join(_link(f"`{name}`") for name in _classes())
    yield "## Shared keywords"
    for title, keywords in SHARED_KEYWORDS.items():
        yield from _shared_keywords(title, keywords)
    yield "## Functions"
    for name, function in _functions().items():
        yield f"### {name}"
        yield from _entry(name, function)
    yield "## Classes"
    for name, cls in _classes().items():
        yield f"### {name}"
        yield from _entry(name, cls)
        for method_name, method in _methods(cls).items():
            yield f"#### {method_name}"
            yield from _entry(method_name, method)


# What is public


def _functions() -> dict[str, Any]:
    values = {name: getattr(ktsat, name) for name in ktsat.__all__}
    return {name: value for name, value in values.items() if not inspect.isclass(value)}


def _classes() -> dict[str, type]:
    return {name: getattr(ktsat, name) for name in ktsat.__all__ if name not in _functions()}


def _members(cls: type, is_wanted: Callable[[Any], bool]) -> dict[str, Any]:
    """The public ones that the class itself defines, by their full names."""
    found = {}
    for name in vars(cls):
        full_name = f"{cls.__name__}.{name}"
        if not name.startswith("_") and full_name not in INTERNAL and is_wanted(getattr(cls, name)):
            found[full_name] = getattr(cls, name)
    return found


def _methods(cls: type) -> dict[str, Any]:
    return _members(cls, lambda member: inspect.isfunction(member) or inspect.ismethod(member))


def public_callables() -> dict[str, Any]:
    """Every function, class and method, by name."""
    found = _functions() | _classes()
    for cls in _classes().values():
        found |= _methods(cls)
    return found


# Signatures and docstrings


def _is_an_error(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, Exception)


def parameters(value: Any) -> dict[str, inspect.Parameter]:
    """By the names that a docstring gives them, such as "board" or "**options"."""
    if _is_an_error(value) or value in MADE_BY_KTSAT:
        return {}
    found = {}
    for parameter in inspect.signature(value).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            found[f"**{parameter.name}"] = parameter
        elif parameter.name != "self":
            found[parameter.name] = parameter
    return found


def typed_keywords(function: Any, parameter: inspect.Parameter) -> set[str]:
    """The keywords that a parameter such as `**options: Unpack[Options]` stands for."""
    annotation = parameter.annotation
    if "Unpack" not in str(annotation):
        return set()
    if isinstance(annotation, str):
        # typing.get_type_hints would stumble over the names that are imported for type checkers only.
        annotation = eval(annotation, function.__globals__)
    (keywords,) = typing.get_args(annotation)
    return set(keywords.__annotations__)


def parsed(value: Any) -> Docstring:
    """The docstring, without its example."""
    words, _, _ = (inspect.getdoc(value) or "").partition("\n>>> ")
    return _PARSER.parse(words)


def documented(value: Any, kind: str) -> dict[str, str]:
    """The names under Args (the kind "param") or Attributes ("attribute"), each with its words."""
    entries = [each for each in parsed(value).params if each.args[0] == kind]
    return {each.arg_name: _one_line(each.description) for each in entries}


def _default(value: Any, parameter: inspect.Parameter) -> str | None:
    default = parameter.default
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            if field.name == parameter.name and field.default_factory is not dataclasses.MISSING:
                default = field.default_factory()
    if default is parameter.empty:
        return None
    return f'"{default}"' if isinstance(default, str) else repr(default)


# The parts of the page


def _shared_keywords(title: str, keywords: type) -> Iterator[str]:
    yield f"### {title}"
    yield from _description(keywords)
    rows = []
    for each in parsed(keywords).params:
        meaning, _, default = _one_line(each.description).partition(" Defaults to ")
        rows.append([f"`{each.arg_name}`", each.type_name or "", f"`{default.removesuffix('.')}`", meaning])
    yield _table(["Keyword", "Type", "Default", "Meaning"], rows)


def _entry(name: str, value: Any) -> Iterator[str]:
    if not _is_an_error(value) and value not in MADE_BY_KTSAT:
        yield f"```python\n{_signature(name, value)}\n```"
    yield from _description(value)
    if parameters(value):
        yield _table(["Parameter", "Default", "Meaning"], list(_parameter_rows(value)))
    if inspect.isclass(value) and (rows := list(_attribute_rows(value))):
        yield _table(["Attribute", "Meaning"], rows)
    docstring = parsed(value)
    if docstring.returns is not None:
        yield f"**Returns:** {docstring.returns.description}"
    for error in docstring.raises:
        yield f"**Raises `{error.type_name}`:** {_one_line(error.description)}"
    yield from _example(value)


def _description(value: Any) -> Iterator[str]:
    if description := parsed(value).description:
        yield description.strip()


def _signature(name: str, value: Any) -> str:
    words = []
    for written, parameter in parameters(value).items():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        default = _default(value, parameter)
        words.append(written if default is None else f"{written}={default}")
    return f"{name}({', '.join(words)})"


def _parameter_rows(value: Any) -> Iterator[list[str]]:
    meanings = documented(value, "param")
    for name, parameter in parameters(value).items():
        meaning = meanings.get(name, "")
        default = _default(value, parameter)
        if parameter.kind is parameter.VAR_KEYWORD:
            yield [f"`{name}`", "", meaning + _links_to(typed_keywords(value, parameter))]
        elif default is None:
            yield [f"`{name}`", "required", meaning]
        else:
            yield [f"`{name}`", f"`{default}`", meaning]


def _links_to(keywords: set[str]) -> str:
    titles = [title for title, group in SHARED_KEYWORDS.items() if keywords >= group.__annotations__.keys()]
    if not titles:
        return ""
    return " See " + ", ".join(_link(title.lower()) for title in titles) + "."


def _attribute_rows(cls: type) -> Iterator[list[str]]:
    for name, meaning in documented(cls, "attribute").items():
        yield [f"`{name}`", meaning]
    properties = _members(cls, lambda member: isinstance(member, property | cached_property))
    for full_name, member in properties.items():
        _, _, name = full_name.partition(".")
        # A property that only gives back a parameter needs no words of its own.
        meaning = inspect.getdoc(member) or documented(cls, "param").get(name, "")
        yield [f"`{name}`", _one_line(meaning)]


def _example(value: Any) -> Iterator[str]:
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(value) or "")
    lines = []
    for example in examples:
        source = re.sub(r"\s*# doctest:.*", "", example.source).rstrip()
        lines.append(">>> " + source.replace("\n", "\n... ") + "\n" + example.want)
    if lines:
        # Not marked as pycon, which the tests of the pages would run without the names that these assume.
        yield f"```python\n{''.join(lines)}```"


def _table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---" for _ in heads], *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _link(title: str) -> str:
    anchor = title.strip("`").lower().replace(" ", "-")
    return f"[{title}](#{anchor})"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
