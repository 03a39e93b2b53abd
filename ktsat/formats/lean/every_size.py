"""A theorem on all rectangles, in Lean."""

from __future__ import annotations

import itertools
import math
from typing import Any

from ktsat import theorem_checker
from ktsat.checker import HUB
from ktsat.core.piece import Piece
from ktsat.formats.lean.source import (
    BY_THE_KERNEL,
    Square,
    proof_by_cases,
    table,
    term,
    weighing,
    whole_file,
    wrapped,
)
from ktsat.runtime.errors import InputError
from ktsat.theorem_checker import EVERY, Board, Claim, Sizes, Table, Wording

Stored = dict[str, Any]

_MOST_FOR_THE_KERNEL = 40_000  # Squares, in all the tours, blocks and weighed boards.
_NATIVELY = "by native_decide"
_NATIVE_NOTICE = (
    "Its data are too large for Lean's kernel, so they are checked by `native_decide`. That also trusts Lean's "
    "compiler, and `#print axioms` lists each use of it."
)
_LEMMAS = ["Colours", "Growth", "Periodic", "Table"]


def theorem_in_lean(document: Stored) -> str:
    """For a file that the checker has accepted. Raises `InputError` if it leaves sizes open."""
    claim, parts, extenders = Claim(document), document["parts"], document.get("extenders", [])
    sizes = Table(claim, [theorem_checker.family_of(part, extenders) for part in parts])
    if not sizes.is_complete:
        raise InputError("a .lean file holds only a theorem that leaves no size open: let the search finish")
    wording = theorem_checker.state(sizes, f"{Piece([claim.leap])}'s")
    cases = theorem_checker.sizes_with(sizes, wording.verdict, wording.skip_odd)
    is_small = sum(_squares_in(each, claim) for each in [*parts, *extenders]) <= _MOST_FOR_THE_KERNEL
    writer = _Parts(claim, BY_THE_KERNEL if is_small else _NATIVELY)
    names = [f"⟨part{index}⟩" for index in range(len(parts))]
    data = [
        *itertools.starmap(writer.extender, enumerate(extenders)),
        *map(writer.part, itertools.count(), parts, sizes.families),
        wrapped(f"def parts : List (Part {writer.subject}) := {term(names)}", "  "),
        "instance (m n : Nat) : Decidable (Condition m n) := by unfold Condition; infer_instance",
    ]
    about = "\n".join([*wording.lines, *([] if is_small else ["", wrapped(_NATIVE_NOTICE)])])
    statement = _statement(claim, wording, cases)
    return whole_file(about, statement, _LEMMAS, data, _cover(sizes, cases, writer.check))


def _squares_in(stored: Stored, claim: Claim) -> int:
    """How many Lean must visit to check a part or an extender."""
    if stored.get("by") == "periodic":
        repeats = range(_steady_from(stored, claim) + 2)
        return int(
            stored["rows"] * sum(stored["left"] + k * stored["period"] + stored["right"] for k in repeats)
        )
    return int(stored.get("rows", 0) * stored.get("cols", 0) * ((len(stored.get("proof", [{}])) + 1) // 2))


def _steady_from(part: Stored, claim: Claim) -> int:
    return int(1 + math.ceil(claim.leap[1] / part["period"]))


# The statement


def _statement(claim: Claim, wording: Wording, cases: list[tuple[Sizes, Sizes]]) -> str:
    alternatives = [_both(_among("m", rows), _among("n", cols)) for rows, cols in cases]
    if wording.skip_odd and not wording.verdict:
        alternatives.insert(0, "m % 2 = 1 ∧ n % 2 = 1")
    condition = " ∨\n    ".join(alternatives) or "False"
    if not wording.verdict:
        condition = f"¬ ({condition})"
    elif wording.skip_odd:
        condition = f"(m % 2 = 0 ∨ n % 2 = 0) ∧\n   ({condition})"
    sizes, m = ("m n, 1 ≤ m → m ≤ n", "m") if claim.rows is None else ("n, 1 ≤ n", claim.rows)
    board = f"rectangle {claim.leap[0]} {claim.leap[1]} {m} n"
    return (
        f"set_option linter.unusedVariables false in\ndef Condition (m n : Nat) : Prop :=\n  {condition}\n\n"
        f"def Statement : Prop :=\n  ∀ {sizes} → (HasTour ({board}) (closed := {term(claim.closed)}) ↔ Condition {m} n)"
    )


def _among(side: str, sizes: Sizes) -> str:
    """Empty if it holds of every side."""
    if sizes == EVERY:
        return ""
    options = [
        f"{side} = {last}" if first == last else _both(f"{first} ≤ {side}" * (first > 0), f"{side} ≤ {last}")
        for first, last in sizes.spans
    ]
    if sizes.residues:
        residues = [f"{side} % {sizes.modulus} = {each}" for each in sizes.residues if sizes.modulus > 1]
        onward = f"{sizes.onward} ≤ {side}" * (sizes.onward > 0)
        options.append(_both(onward, _either(residues), *(f"¬ {side} = {each}" for each in sizes.but)))
    return _either(options)


def _both(*conditions: str) -> str:
    return " ∧ ".join(filter(None, conditions)) or "True"


def _either(conditions: list[str]) -> str:
    return f"({' ∨ '.join(conditions)})" if len(conditions) > 1 else "".join(conditions)


def _cover(sizes: Table, cases: list[tuple[Sizes, Sizes]], check: str) -> str:
    """The proof that the parts bear out the statement on every size."""
    named = [each for case in cases for each in case]
    numbers = [number for each in named for number in (each.onward, *each.but, *itertools.chain(*each.spans))]
    threshold = 1 + max(numbers + [max(family.rows, family.cols) for family in sizes.families])
    modulus = math.lcm(2, *(each.modulus for each in named))
    repeats = (
        f"have repeats : Repeats Condition {threshold} {modulus} := by\n"
        "    intro m n m' n' _ _; unfold Condition; compare_each\n  "
    )
    if sizes.claim.rows is not None:
        return f"{repeats}everyLength parts repeats ({check})"
    steps = [(family.row_step, family.col_step) for family in sizes.families]
    period = math.lcm(modulus, *itertools.chain(*filter(all, steps)))
    return f"{repeats}everySize parts repeats {period} ({check})"


# The data


class _Parts:
    def __init__(self, claim: Claim, check: str) -> None:
        self.claim, self.check = claim, check
        self.leap = f"{claim.leap[0]} {claim.leap[1]}"
        self.subject = f"{self.leap} {term(claim.closed)}"

    def extender(self, index: int, stored: Stored) -> str:
        """Lean's columns begin with the hooks, where the file has those left of column 0."""
        reach = max(-end[1] for hook in stored["hooks"] for end in hook if end != HUB)
        hooks = [tuple(_node(end, reach) for end in hook) for hook in stored["hooks"]]
        paths = self._paths(stored, stored["paths"])
        detours = ",\n  ".join(map(term, zip(hooks, paths, strict=True)))
        return (
            f"def extender{index} : Extender := ⟨{stored['rows']}, {stored['cols']}, {reach}, [\n  {detours}]⟩\n"
            f"theorem valid{index} : extender{index}.Valid {self.leap} := {self.check}"
        )

    def part(self, index: int, stored: Stored, family: theorem_checker.Family) -> str:
        sizes = f"⟨{family.rows}, {family.row_step}⟩ ⟨{family.cols}, {family.col_step}⟩"
        claim = f"Settles {self.subject} {sizes} {term(family.has_tour)}"
        return f"theorem part{index} : {claim} :=\n  {self._reason(stored)}"

    def _reason(self, part: Stored) -> str:
        check = f"({self.check})"
        if part["by"] in ("colours", "apart"):
            return f"{'byColours' if part['by'] == 'colours' else 'byStayingApart'} (by decide)"
        if part["by"] == "proof":
            return f"byProof {proof_by_cases(part['proof'], _numbers(part['rows'], part['cols']), _node)} {check}"
        if part["by"] == "periodic":
            return f"byPeriodicWeighing {self._template(part)} {_steady_from(part, self.claim)} {check}"
        [path] = self._paths(part, [part["path"]])
        if "taller" in part:
            valid = " ".join(f"valid{part[key]}" for key in ("wider", "taller", "corner"))
            return f"byWiderAndTaller {path} {valid} {check}"
        return f"byWider {path} valid{part['wider']} {check}" if "wider" in part else f"byTour {path} {check}"

    def _template(self, part: Stored) -> str:
        step, *others = part["proof"]
        if others or step.get("copied"):
            raise InputError("a .lean file cannot hold a periodic proof with splits or copied regions")
        widths = [part[key] for key in ("left", "period", "right")]
        return f"⟨{', '.join(map(str, widths))}, {weighing(step, _numbers(part['rows'], sum(widths)))}⟩"

    def _paths(self, block: Stored, stored: list[Stored]) -> list[str]:
        rows, cols = block["rows"], block["cols"]
        numbers, bits = _numbers(rows, cols), (rows * cols).bit_length()
        paths = theorem_checker.read_paths(Board(self.claim, rows, cols), stored)
        return [
            f"(unpack {rows} {len(path)} {bits} {table([numbers[p] for p in path], bits)})" for path in paths
        ]


def _numbers(rows: int, cols: int) -> dict[Square, int]:
    return {(row, col): col * rows + row for row in range(rows) for col in range(cols)}


def _node(stored: Any, right: int = 0) -> str:
    return "none" if stored == HUB else f"(some ({stored[0]}, {stored[1] + right}))"
