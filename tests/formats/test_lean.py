"""Files for the proof assistant. The tests that run Lean are marked slow, and need `lean` on the path."""

import json
import os
import random
import re
import shutil
import subprocess
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from brute import ROOT

import ktsat

THEOREMS = ROOT / "tests/samples/ktsat-theorem-1"
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
PROOF, DATA = "/-! # The proof", "/-! ## The data"
AWKWARD_NAMES = ["-/ theorem", "/-", "a\nb", "c\rd", '"', "\u202e", "\u2028", "♞", ("x", (1, 2)), 7, "7"]


def needs_lean(test):
    is_missing = not shutil.which("lean") and not os.environ.get("KTSAT_NEEDS_LEAN")
    return pytest.mark.slow(pytest.mark.skipif(is_missing, reason="needs Lean")(test))


@pytest.fixture
def text_of(tmp_path):
    def text_of(answer):
        ktsat.save(answer, tmp_path / "answer.lean")
        return (tmp_path / "answer.lean").read_text(encoding="utf-8")

    return text_of


@pytest.fixture
def lean(tmp_path):
    def lean(text):
        (tmp_path / "run.lean").write_text(text, encoding="utf-8")
        return subprocess.run(
            ["lean", tmp_path / "run.lean"], capture_output=True, encoding="utf-8", timeout=900
        )

    return lean


def axioms_in(output):
    """Those of each theorem, by its namespace. A proof that has failed rests on `sorryAx`."""
    found = re.findall(r"^'(?:(\w+)\.)?main' depends on axioms: \[(.*?)\]", output, re.MULTILINE | re.DOTALL)
    return {name: set(re.split(r",\s+", axioms)) for name, axioms in found}


def accepted_among(texts, lean):
    """The names of those that Lean accepts. They must share their lemmas, which it then checks only once."""
    first = next(iter(texts.values()))
    own = re.compile(r"^(def question|set_option linter.unusedVariables)", re.MULTILINE)
    pieces = [first[: own.search(first).start()], first[first.index(PROOF) : first.index(DATA)]]
    for name, text in texts.items():
        statement = text[own.search(text).start() : text.index(PROOF)]
        pieces += [f"namespace {name}", statement, text[text.index(DATA) :], f"end {name}"]
    done = lean("\n".join(pieces))
    axioms = axioms_in(done.stdout)
    assert axioms.keys() == texts.keys(), done
    return {name for name in texts if axioms[name] <= STANDARD_AXIOMS}


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def damaged(text):
    """The first weighing loses its table of weights."""
    return changed(text, re.search(r"\] \d+ (0x\w+)", text[text.index(DATA) :])[0], "] 1 0x0")


# Without Lean


def test_a_file_stands_alone_and_opens_with_what_must_be_trusted(text_of):
    for answer in (ktsat.prove("4x4"), ktsat.solve("3x4x2"), ktsat.draw(THEOREMS / "knight-closed.json")):
        text = text_of(answer)
        assert not re.search(r"^import|\bsorry\b|^axiom|native_decide", text, re.MULTILINE)
        assert text.endswith("#print axioms main\n")
        trusted = text[: text.index(PROOF)]
        assert "def Statement" in trusted
        assert not re.search("^(theorem|macro|instance)", trusted, re.MULTILINE)
        assert len(trusted.splitlines()) < 80


def test_a_theorem_opens_with_its_printed_statement(cli):
    done = cli("theorem --closed --rows 3 --workers 1 -o strip.lean")
    with open("strip.lean", encoding="utf-8") as file:
        assert file.read().splitlines()[1] in " ".join(done.out.split())


def test_rules_that_the_statement_leaves_out_are_named(text_of):
    assert "leaves out the clues" in text_of(ktsat.solve("5x5", clues={3: "c1"}))
    assert "leaves out" not in text_of(ktsat.solve("5x5", start="a1", use=[("a1", "b3")]))


def test_a_name_stays_within_its_comment(text_of):
    text = text_of(ktsat.solve(nx.cycle_graph(AWKWARD_NAMES)))
    rows = text[text.index("board := graph [") :].partition("\n  ]")[0].splitlines()[1:]
    assert len(rows) == len(AWKWARD_NAMES)
    assert all(re.fullmatch(r" +\[[\d, ]*\],  -- \d+: [ -~]+", row) for row in rows)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("prove 6x6 --clue 3=0,0 --clue 5=5,5", "certificate"),
        ("optimize 4x4 --goal longest", "misses squares"),
        ("solve 20x20 --magic --time-limit 0.01", "has none"),
        ("solve 51x50", "2,550 cells are past a .lean file's limit of 2,500"),
        ("solve 3x502", "cells along a side"),
        ("solve 50x50 --piece gnu", "moves to try"),
        ("count 5x5", "can be saved as"),
        ("survey --rows 3 --cols 3", "can be saved as"),
    ],
)
def test_what_it_cannot_hold_is_refused(cli, command, cause):
    done = cli(f"{command} -o answer.lean")
    assert (done.code, os.path.exists("answer.lean")) == (2, False)
    assert cause in " ".join(done.err.split())


def test_a_false_proof_and_an_unfinished_theorem_are_refused(text_of, tmp_path):
    with pytest.raises(ktsat.InputError, match="has none"):
        text_of(ktsat.Proof(ktsat.Problem(ktsat.Board.rectangle(8, 8)), [{"even": 1}]))
    document = json.loads((THEOREMS / "knight-closed.json").read_text())
    (tmp_path / "half.json").write_text(
        json.dumps(document | {"complete": False, "parts": document["parts"][:9]})
    )
    with pytest.raises(ktsat.InputError, match="leaves no size open"):
        text_of(ktsat.draw(tmp_path / "half.json"))


# With Lean


@needs_lean
def test_the_commands_of_the_manual(cli, lean):
    cli("prove 4x4 -o no.lean")
    with open("no.lean", encoding="utf-8") as file:
        done = lean(file.read())
    assert (done.returncode, axioms_in(done.stdout)) == (0, {"": STANDARD_AXIOMS})
    assert len(done.stdout.splitlines()) == 1  # There is no warning.


def random_answers(chance, sides, **question):
    """On small boards with holes, with ends and moves to use and avoid. Both kinds of answer come up."""
    full = ktsat.Board.from_array(np.ones(sides))
    board = full.without(chance.sample(list(full), chance.randrange(3)))
    moves = list(ktsat.move_graph(board, **question).edges)
    use, avoid, (start, end) = chance.sample(moves, 3)
    ends = chance.choice([{}, {"start": start}, {"start": start, "end": end}])
    asked = chance.choice([{}, {"use": [use], "avoid": [avoid]}])
    return ktsat.solve(board, closed=chance.random() < 0.5, **ends, **asked, **question)


@needs_lean
def test_grids(text_of, lean):
    chance = random.Random(27)
    answers = [
        random_answers(chance, (chance.randint(3, 5), chance.randint(4, 6)), wrap=wrap, piece=piece)
        for wrap in (None, "cylinder", "torus", "mobius", "klein")
        for piece in ("knight", "knight", "wazir", "zebra", "ferz", "gnu")
    ]
    answers += [
        ktsat.solve(size, wrap=wrap) for size in ("1x1", "2x2", "2x8") for wrap in ("torus", "mobius")
    ]
    answers += [ktsat.solve(size, closed=True) for size in ("1x1", "5x6", "3x8", "21x19")]
    answers.append(ktsat.solve(ROOT / "models/shapes/needs_split.txt", closed=True))
    assert sum(each.tour is None for each in answers) > 10 < sum(each.proof is None for each in answers)
    true = {f"true{index}": text_of(answer) for index, answer in enumerate(answers)}

    no, yes = text_of(ktsat.prove("3x8", closed=True)), text_of(ktsat.solve("5x6", closed=True, start="a1"))
    used = text_of(ktsat.prove("6x6", closed=True, use=[("b3", "d4"), ("d4", "c2")]))
    tour = ktsat.solve("5x6", closed=True, start="a1").tour
    false = {
        "weighing": damaged(no),
        "piece": changed(no, "leaps := [(1, 2)]", "leaps := [(0, 1)]"),
        "opened": changed(no, "closed := true", "closed := false"),
        "surface": changed(no, " .flat ", " .cylinder "),
        "unasked": changed(used, "  use := [", "  avoid := ["),
        "tourPiece": changed(yes, "leaps := [(1, 2)]", "leaps := [(1, 4)]"),
        "hole": changed(yes, "[1,1,1,1,1,1]", "[1,1,0,1,1,1]"),
        "short": changed(yes, f"{tour[5]}, {tour[6]}, ", ""),
        "start": changed(yes, "first := some (4, 0)", "first := some (0, 0)"),
        "avoided": changed(yes, "closed := true", f"closed := true\n  avoid := [{(tour[3], tour[2])}]"),
    }
    assert accepted_among(true | false, lean) == true.keys()


@needs_lean
def test_boxes(text_of, lean):
    chance = random.Random(27)
    answers = [random_answers(chance, sides) for sides in [(2, 3, 4), (3, 3, 3), (2, 4, 4)] * 3]
    answers.append(ktsat.solve("2x2x2", piece="wazir", closed=True))
    assert {each.status for each in answers} == {"found", "impossible"}
    true = {f"true{index}": text_of(answer) for index, answer in enumerate(answers)}
    false = {"piece": changed(text_of(ktsat.prove("2x2x4")), "leaps := [(1, 2)]", "leaps := [(0, 1)]")}
    assert accepted_among(true | false, lean) == true.keys()


@needs_lean
def test_graphs(text_of, lean):
    ring, petersen = nx.cycle_graph(AWKWARD_NAMES), nx.petersen_graph()
    answers = [
        ktsat.solve(ring, closed=True, use=list(pairwise(AWKWARD_NAMES[:3]))),
        ktsat.prove(ring, start="/-", end="♞"),
        ktsat.prove(petersen, closed=True),
        ktsat.solve(petersen, start=0),
        ktsat.prove(nx.complete_bipartite_graph(3, 5)),
        ktsat.prove(nx.empty_graph(2)),
    ]
    true = {f"true{index}": text_of(answer) for index, answer in enumerate(answers)}
    false = {"edge": changed(true["true2"], "[1, 4, 5],", "[1, 2, 4, 5],")}
    assert accepted_among(true | false, lean) == true.keys()


@needs_lean
def test_the_theorems_on_the_knight_and_some_strips(text_of, lean):
    true = {
        f"all_{kind}": text_of(ktsat.draw(THEOREMS / f"knight-{kind}.json")) for kind in ("closed", "open")
    }
    for index, (piece, rows) in enumerate(
        [("knight", 3), ("knight", 4), ("camel", None), ("0,3", None), ("wazir", None)]
    ):
        for closed in (True, False):
            true[f"other{index}{closed}"] = text_of(
                ktsat.theorem(piece=piece, rows=rows, closed=closed, workers=1)
            )
    strip = true["other0True"]
    false = {
        "size": changed(true["all_closed"], "n = 6 ∨ n = 8", "n = 6"),
        "longer": changed(strip, "10 ≤ n", "12 ≤ n"),
        "weighing": damaged(true["other1True"]),
        "piece": re.sub(r"(rectangle|Settles|Valid|Part) 1 2 ", r"\1 1 4 ", strip),
        "part": changed(strip, "⟨part1⟩, ", ""),
    }
    assert accepted_among(true | false, lean) == true.keys()


@needs_lean
def test_the_giraffe(text_of, lean):
    done = lean(text_of(ktsat.draw(THEOREMS / "giraffe-closed.json")))
    assert (done.returncode, axioms_in(done.stdout)) == (0, {"": STANDARD_AXIOMS})


@needs_lean
def test_the_definitions_are_not_vacuous(text_of, lean):
    """That 5x6 has a closed tour follows from them alone, with no lemma of ours."""
    route = ktsat.solve("5x6", closed=True).tour[:]
    text = text_of(ktsat.draw(THEOREMS / "knight-closed.json"))
    example = f"""
        example : HasTour (rectangle 1 2 5 6) (closed := true) :=
          ⟨{route}, by decide, fun p =>
            ⟨(by decide : ∀ p ∈ {route}, (rectangle 1 2 5 6).square p) p, fun h =>
              have h : p.1 < 5 ∧ p.2 < 6 := by simpa [rectangle] using h
              (by decide : ∀ row < 5, ∀ col < 6, (row, col) ∈ {route}) _ h.1 _ h.2⟩,
            by decide, by decide⟩"""
    done = lean(text[: text.index(PROOF)] + example)
    assert (done.returncode, done.stdout) == (0, "")
