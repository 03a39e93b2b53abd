"""Questions with rules, made from a seed: puzzles, moves to use or avoid, and symmetric boards."""

import itertools
import random

import boards
import numpy as np

import ktsat
from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.solver.answers import decide
from ktsat.solver.certificates.clashes import glaring_clash
from ktsat.solver.certificates.hall_violators import MOST_NODES, find_crowd

Square = tuple[int, int]

HALF, QUARTER, MIRROR = "half-turn", "quarter-turn", "mirror"
PERIODS = {HALF: 2, QUARTER: 4, MIRROR: 2}


def scrambled(side: int, piece: str = "knight", closed: bool = False) -> list[Square]:
    return list(
        ktsat.solve(f"{side}x{side}", piece=piece, closed=closed, texture="random", seed=24).tour or ()
    )


def few_clues(side: int, count: int, piece: str = "knight") -> ktsat.Problem:
    """The ends and so many steps of a tour."""
    tour = scrambled(side, piece)
    steps = [1, len(tour), *random.Random(side).sample(range(2, len(tour)), count)]
    return ktsat.Problem(
        ktsat.Board.rectangle(side, side), piece=piece, clues={step: tour[step - 1] for step in steps}
    )


def spoilt(side: int, piece: str, share: float) -> ktsat.Problem:
    """A planted puzzle, with wrong clues added until it has no solution, and no plain reason for that."""
    chance, path = random.Random(side), scrambled(side, piece)
    clues = {step: square for step, square in enumerate(path, 1) if chance.random() < share}
    problem = ktsat.Problem(ktsat.Board.rectangle(side, side), piece=piece, clues=clues)
    for step in chance.choices(range(2, len(path)), k=len(path)):
        square = chance.choice(problem.neighbours(path[step - 2]))
        if step in clues or square in clues.values() or square == path[step - 1]:
            continue
        changed = problem.replace(clues=clues | {step: square})
        budget = Budget()
        if glaring_clash(changed.instance, budget) or find_crowd(
            changed.instance, budget, len(path), MOST_NODES
        ):
            continue
        clues[step], problem = square, changed
        if decide(problem, budget).status == "impossible":
            break
    return problem


def wandered(side: int, closed: bool) -> ktsat.Problem:
    """A tour in progress that was walked at random, until it was stuck."""
    chance = random.Random(side)
    problem = ktsat.Problem(ktsat.Board.rectangle(side, side), closed=closed)
    path = [(0, 0)]
    while onward := sorted(set(problem.neighbours(path[-1])) - set(path)):
        path.append(chance.choice(onward))
    return problem.replace(clues=dict(enumerate(path, 1)))


def asked_moves(side: int, chains: int, length: int) -> ktsat.Problem:
    """Chains to use, from the mirror image of the solver's own tour, and as many of its own moves to avoid."""
    chance = random.Random(side)
    own = list(ktsat.solve(f"{side}x{side}", closed=True).tour or ())
    planted = [(row, side - 1 - col) for row, col in own]
    in_planted = set(map(frozenset, itertools.pairwise([*planted, planted[0]])))
    firsts = chance.sample(range(len(own) - length), chains)
    use = [move for first in firsts for move in itertools.pairwise(planted[first : first + length + 1])]
    avoid = [(own[at], own[at + 1]) for at in firsts if frozenset(own[at : at + 2]) not in in_planted]
    return ktsat.Problem(ktsat.Board.rectangle(side, side), closed=True, use=use, avoid=avoid)


def stops(side: int, count: int, seed: int) -> list[Square]:
    return [divmod(cell, side) for cell in random.Random(seed).sample(range(side * side), count)]


def in_order(side: int, count: int, seed: int) -> ktsat.Problem:
    return ktsat.Problem(ktsat.Board.rectangle(side, side), via=stops(side, count, seed))


def rings_early(side: int) -> ktsat.Model:
    """The two outer rings, within a quarter more steps than they have squares."""
    model = ktsat.build_model(f"{side}x{side}")
    rings = [square for square in model.problem.board if min(*square, side - 1 - max(square)) < 2]
    for square in rings:
        model.cp_model.add(model.step(square) <= len(rings) + len(rings) // 4)
    return model


def squares_on_a_rank() -> ktsat.Model:
    model = ktsat.build_model("8x8")
    for col in range(8):
        model.cp_model.add(model.step((4, col)) == (col + 1) ** 2)
    return model


def random_costs(side: int, seed: int = 0) -> ktsat.Problem:
    chance, size = random.Random(side + 1000 * seed), f"{side}x{side}"
    costs = [(a, b, chance.randint(1, 100)) for a, b in ktsat.move_graph(size).edges]
    return ktsat.Problem(ktsat.Board.rectangle(side, side), closed=True, costs=costs)


def symmetric(shape: str, symmetry: str, squares: int) -> ktsat.Problem:
    """A closed tour of a ring, a maze or a planted board."""
    if shape == "ring":
        cells = boards.ring(squares, 0.6)
        cells = cells if symmetry == HALF else with_odd_laps(cells, symmetry)
    elif shape == "maze":
        cells = tiled(boards.maze(squares // (2 if symmetry == MIRROR else 4), 6, seed=24), symmetry)
    else:
        cells = grown(squares, 0.3, symmetry)
    return ktsat.Problem(ktsat.Board(np.ascontiguousarray(cells)), closed=True, symmetry=symmetry)


def with_odd_laps(cells: Array, symmetry: str) -> Array:
    """A motion that swaps the colours needs a lap of odd length. If need be, drop one square and its images."""
    if cells.sum() // PERIODS[symmetry] % 2 == 1:
        return cells
    from scipy.ndimage import uniform_filter

    # The square with the fullest surroundings is the least likely to be missed.
    hole = np.zeros_like(cells)
    hole.flat[np.argmax(uniform_filter(cells.astype(float), 9, mode="constant") * cells)] = True
    return np.asarray(cells & ~with_images(hole, symmetry))


def with_images(cells: Array, symmetry: str) -> Array:
    for _ in range(PERIODS[symmetry] - 1):
        cells = cells | boards.MOTIONS[symmetry](cells)
    return cells


def tiled(tile: Array, symmetry: str) -> Array:
    """A square tile and its images, round a plain block that joins them and gives the lap its parity."""
    side = len(tile)
    cells = np.zeros((2 * side, 2 * side), dtype=bool)
    cells[:side, :side] = tile
    if symmetry == HALF:
        cells[:side, side:] = np.fliplr(tile)
    cells[side - 16 : side + 16, side - 16 : side + 16] = True
    if symmetry == MIRROR:
        cells = cells[:side]
    cells = with_images(cells, symmetry)
    return cells if symmetry == HALF else with_odd_laps(cells, symmetry)


def grown(squares: int, holes: float, symmetry: str) -> Array:
    """A board planted round a symmetric tour, by detours and their images. Any straight cut of it is ragged."""
    side = boards.even_side(squares / (1 - holes)) // 4 * 4 + 2
    chance = random.Random(1)
    free = ~with_images(np.random.default_rng(1).random((side, side)) < holes / PERIODS[symmetry], symmetry)
    core = ktsat.solve("6x6" if symmetry != MIRROR else "7x6", closed=True, symmetry=symmetry).tour
    assert core is not None
    margin = side // 2 - 3
    loop = [(row + margin, col + margin) for row, col in core]
    orbits = np.arange(side * side).reshape(side, side)
    for _ in range(PERIODS[symmetry]):
        orbits = np.minimum(orbits, boards.MOTIONS[symmetry](orbits))
    orbit_of = {(row, col): int(orbits[row, col]) for row, col in [*np.argwhere(free).tolist(), *loop]}
    taken = {orbit_of[square] for square in loop}
    moves = list(itertools.pairwise(loop[: len(loop) // PERIODS[symmetry] + 1]))
    while moves:
        pick = chance.randrange(len(moves))
        moves[pick], moves[-1] = moves[-1], moves[pick]
        here, there = moves.pop()
        for down, right in chance.sample(boards.KNIGHT, len(boards.KNIGHT)):
            a, b = (here[0] + down, here[1] + right), (there[0] + down, there[1] + right)
            pair = {orbit_of[square] for square in (a, b) if square in orbit_of}
            if len(pair - taken) == 2:
                taken |= pair
                moves += [(here, a), (a, b), (b, there)]
                break
    return np.isin(orbits, list(taken))
