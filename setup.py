"""Compiles the hot loops with Cython. Without a C compiler the build still succeeds, and they stay Python.

The modules are those of `[tool.ktsat]` in pyproject.toml. Cython's declarations are written here from their
annotations, so that nothing is said twice: ktsat/runtime/compiled.py gives the rules.

KTSAT_COMPILE=no leaves all as Python, and KTSAT_COMPILE=checked checks every index and integer.
"""

from __future__ import annotations

import ast
import contextlib
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MODULES: list[str] = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["tool"]["ktsat"]["compiled"]
MODE = os.environ.get("KTSAT_COMPILE", "yes")
IS_CHECKED = MODE == "checked"
FOLDER = Path("build", f"cython-{MODE}")
SHARED = "ktsat.runtime._cython"  # What Cython would otherwise build into each module.
INLINE = "inline_"  # Before the name of the C function that holds a body.

C_TYPES = {
    "int": "cython.longlong",  # A `long` has only 32 bits on Windows.
    "bool": "bint",
    "float": "double",
    "Int32s": "int[::1]",
    "Int64s": "cython.longlong[::1]",
    "Bytes": "cython.uchar[::1]",
    "Floats": "double[::1]",
    "Table32": "int[:, ::1]",
    "Column": "int[:]",
}
C_RESULTS = {"None": "void", "tuple[int, int]": "(cython.longlong, cython.longlong)"}
MATH = ("log", "sqrt")  # What a C function may call of the `math` module.


def path_of(module: str) -> Path:
    return Path(*module.split(".")).with_suffix(".py")


@cache
def statements_of(module: str) -> list[ast.stmt]:
    return ast.parse(path_of(module).read_text("utf-8")).body


def classes_of(module: str) -> list[ast.ClassDef]:
    """Those that become C types."""
    classes = [node for node in statements_of(module) if isinstance(node, ast.ClassDef)]
    return [each for each in classes if fields_of(each) and not each.bases and not each.decorator_list]


def fields_of(definition: ast.ClassDef) -> list[ast.AnnAssign]:
    return [node for node in definition.body if isinstance(node, ast.AnnAssign)]


def imports_of(module: str) -> Iterator[tuple[str, str]]:
    """Each name that it takes from a compiled module, with that module."""
    for node in statements_of(module):
        if isinstance(node, ast.ImportFrom) and node.module in MODULES:
            yield from ((node.module, name.name) for name in node.names)


@cache
def constants_of(module: str) -> dict[str, int | float]:
    imported = [(name, constants_of(home).get(name)) for home, name in imports_of(module)]
    scope = {name: value for name, value in imported if value is not None}
    for node in statements_of(module):
        if isinstance(node, ast.Assign):
            with contextlib.suppress(NameError):  # It is made of more than other constants.
                exec(ast.unparse(node), {}, scope)
    return {name: value for name, value in scope.items() if name.isupper() and isinstance(value, int | float)}


@cache
def function_names() -> set[str]:
    nodes = (
        node for module in MODULES for statement in statements_of(module) for node in ast.walk(statement)
    )
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


class Translation:
    """One module as Cython gets it: its declarations, and its source, whose lines keep their numbers.

    The body of a C function moves to the declarations, as only from there can another module inline it.
    """

    def __init__(self, module: str) -> None:
        self.module = module
        self.lines = path_of(module).read_text("utf-8").split("\n")
        self.declarations = ["cimport cython", "from libc.stdlib cimport llabs"]
        self.declarations += [f"from libc.math cimport {name} as {INLINE}{name}" for name in MATH]
        self.types = C_TYPES | {each.name: each.name for each in classes_of(module)}
        for home, name in imports_of(module):
            if name in [each.name for each in classes_of(home)]:
                self.declarations.append(f"from {home} cimport {name}")
                self.types[name] = name
        for definition in classes_of(module):
            self._declare_class(definition)
        for node in statements_of(module):
            self._declare_if_in_c(node, indent="")

    def _declare_class(self, definition: ast.ClassDef) -> None:
        self.declarations += ["@cython.final", f"cdef class {definition.name}:"]
        for field in fields_of(definition):
            c_type = self.types.get(ast.unparse(field.annotation), "object")
            self.declarations.append(f"    cdef public {c_type} {ast.unparse(field.target)}")
            for index in range(field.lineno - 1, field.end_lineno or 0):
                self.lines[index] = ""
        for node in definition.body:
            self._declare_if_in_c(node, indent="    ")

    def _declare_if_in_c(self, function: ast.stmt, indent: str) -> None:
        if (
            not isinstance(function, ast.FunctionDef)
            or function.name == "__init__"
            or function.decorator_list
        ):
            return
        names = [each.arg for each in function.args.args]
        typed = {each.arg: ast.unparse(each.annotation) for each in function.args.args if each.annotation}
        result = (self.types | C_RESULTS).get(ast.unparse(function.returns or ast.Name("object")))
        if result is None or not set(typed.values()) <= self.types.keys():
            return
        variables = [
            f"cdef {self.types[kind]} {name}" for name, kind in _locals_of(function) if name not in names
        ]
        parameters = ", ".join(
            f"{self.types[typed[name]]} {name}" if name in typed else name for name in names
        )
        opening = "cdef" if function.name.startswith("_") else "cpdef"
        ending = "nogil" if IS_CHECKED else "noexcept nogil"
        self.declarations += [
            f"{indent}{opening} {result} {function.name}({parameters}) {ending}",
            f"{indent}@cython.wraparound(False)",
            f"{indent}cdef inline {result} {INLINE}{function.name}({parameters}) {ending}:",
            *(f"{indent}    {line}" for line in [*variables, *self._body_of(function)]),
        ]
        owner = "self." if indent else ""
        call = f"{owner}{INLINE}{function.name}({', '.join(typed)})"
        first, stop = function.body[0].lineno - 1, function.end_lineno or 0
        self.lines[first:stop] = [""] * (stop - first)
        self.lines[first] = f"{indent}    {call if result == 'void' else 'return ' + call}"

    def _body_of(self, function: ast.FunctionDef) -> list[str]:
        """With constants written out, as Cython would look each of them up in the module's dictionary."""
        spellings = {"int(": "cython.cast(cython.longlong, ", "without_the_lock": "nogil"}
        spellings["abs("] = "llabs("  # With overflow checks, Cython writes no valid C for its own.
        spellings |= {f"{name}(": f"{INLINE}{name}(" for name in [*function_names(), *MATH]}
        for name, value in constants_of(self.module).items():  # It takes a long literal for a Python object.
            spellings[name] = (
                f"({value})" if abs(value) < 1 << 31 else f"cython.cast(cython.longlong, {value})"
            )
        body = "\n".join(map(ast.unparse, function.body))
        return re.sub(r"\w+\(?", lambda word: spellings.get(word[0], word[0]), body).split("\n")

    def extension(self) -> Extension:
        target = FOLDER / path_of(self.module)
        for folder in path_of(self.module).parents[:-1]:
            _update(FOLDER / folder / "__init__.py", "")
        _update(target, "\n".join(self.lines))
        _update(target.with_suffix(".pxd"), "\n".join(self.declarations) + "\n")
        return Extension(self.module, [target.as_posix()])


def _locals_of(function: ast.FunctionDef) -> list[tuple[str, str]]:
    nodes = list(ast.walk(function))
    kinds = {
        node.id: "int" for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    annotated = [node for node in nodes if isinstance(node, ast.AnnAssign)]
    return sorted(
        (kinds | {ast.unparse(node.target): ast.unparse(node.annotation) for node in annotated}).items()
    )


def _update(path: Path, text: str) -> None:
    """A file that stays as it is need not be compiled again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")


class AllOrNothing(build_ext):  # type: ignore[misc]
    """A compiled module cannot use the plain form of another."""

    extensions: list[Extension]

    def run(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"ktsat's hot loops stay Python, which is slower: {error}", file=sys.stderr)
            self.inplace = False
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []

    def build_extension(self, extension: Extension) -> None:
        if self.compiler.compiler_type != "msvc":  # Fused arithmetic would round otherwise than Python's.
            extension.extra_compile_args = ["-O3", "-g0", "-fno-wrapv", "-ffp-contract=off"]
        print(f"compiling {extension.name}", file=sys.stderr, flush=True)
        super().build_extension(extension)


def extensions() -> list[Extension]:
    translated = [Translation(module).extension() for module in MODULES]
    (FOLDER / path_of(SHARED)).parent.mkdir(exist_ok=True)
    shared = Extension(SHARED, [(FOLDER / path_of(SHARED)).with_suffix(".c").as_posix()])
    directives = {"annotation_typing": False, "binding": False, "auto_pickle": False}
    directives |= dict.fromkeys(["boundscheck", "initializedcheck", "overflowcheck"], IS_CHECKED)
    return list(
        cythonize(
            [shared, *translated],
            include_path=[str(FOLDER)],
            shared_utility_qualified_name=SHARED,
            compiler_directives=directives,
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        )
    )


if __name__ == "__main__":
    setup(ext_modules=[] if MODE == "no" else extensions(), cmdclass={"build_ext": AllOrNothing})
