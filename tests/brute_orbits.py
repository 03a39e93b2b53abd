"""Tours of any board and their classes, by brute force. Its moves and its groups owe nothing to ktsat."""

import itertools
import random
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np

import ktsat

WRAPS = ("cylinder", "torus", "mobius", "klein")
LEAPS = {"knight": [(1, 2)], "wazir": [(0, 1)], "king": [(0, 1), (1, 1)]}


@dataclass(frozen=True)
class Question:
    board: object  # As ktsat takes it.
    options: dict
    beside: dict  # Each node's neighbours.
    motions: list  # Each maps every node to its image.
    shifts: list | None = None  # The motions with the shifts.
    kinds: dict = field(default_factory=dict)  # The motions that each kind of symmetry names.
    closed: bool = False
    steps: dict = field(default_factory=dict)
    use: frozenset = frozenset()
    avoid: frozenset = frozenset()
    symmetry: str | None = None
    magic: bool = False

    def problem(self):
        clues = dict(self.steps)
        return ktsat.Problem(
            self.board,
            closed=self.closed,
            start=clues.pop(1, None),
            end=clues.pop(len(self.beside), None),
            clues=clues,
            use=[tuple(move) for move in self.use],
            avoid=[tuple(move) for move in self.avoid],
            symmetry=self.symmetry,
            magic=self.magic,
            **self.options,
        )

    @property
    def is_numbered(self):
        return self.magic or bool(set(self.steps) - ({1} if self.closed else set()))

    def moves(self, path):
        return frozenset(map(frozenset, zip(path, path[1:] + path[: self.closed], strict=False)))

    def closes(self, path):
        return len(path) > 2 and path[0] in self.beside[path[-1]]

    def paths(self):
        """Every numbering that fits; but of a closed tour that is not numbered, only those from one node."""
        firsts = list(self.beside)
        if 1 in self.steps:
            firsts = [self.steps[1]]
        elif self.closed and not self.is_numbered:
            firsts = firsts[:1]
        paths = [(node,) for node in firsts]
        for step in range(2, len(self.beside) + 1):
            paths = [
                (*path, node)
                for path in paths
                for node in self.beside[path[-1]]
                if node not in path and self.steps.get(step, node) == node
            ]
        return [path for path in paths if self._keeps_the_rules(path)]

    def _keeps_the_rules(self, path):
        if self.closed and not self.closes(path):
            return False
        moves = self.moves(path)
        if not self.use <= moves or self.avoid & moves or (self.magic and not is_magic(path)):
            return False
        return not self.symmetry or any(moved(moves, each) == moves for each in self.kinds[self.symmetry])

    def group(self, shifts):
        return [each for each in (self.shifts if shifts else self.motions) if self._is_kept_by(each)]

    def _is_kept_by(self, image):
        if self.is_numbered and any(image[node] != node for node in self.steps.values()):
            return False
        if self.magic and {moved(lines, image) for lines in lines_of(image)} != set(lines_of(image)):
            return False
        wanted = self.kinds.get(self.symmetry, [])
        if self.motions[0] in wanted:  # On a single row, every tour has a mirror.
            wanted = []
        if any({image[a]: image[b] for a, b in each.items()} not in wanted for each in wanted):
            return False
        return (moved(self.use, image), moved(self.avoid, image)) == (self.use, self.avoid)

    def form(self, path, directed=False):
        if self.is_numbered or (directed and not self.closed):
            return path
        return frozenset(zip(path, path[1:] + path[:1], strict=True)) if directed else self.moves(path)

    def classes(self, paths, group, directed=False):
        """For the form of each tour, the first tour of its class."""
        leaders = {}
        for path in paths:
            if self.form(path, directed) not in leaders:
                for image in group:
                    leaders[self.form(tuple(map(image.get, path)), directed)] = path
        return leaders


def moved(sets, image):
    return frozenset(frozenset(map(image.get, each)) for each in sets)


def lines_of(squares):
    """For each axis, the lines along it."""
    for axis in range(len(next(iter(squares)))):
        lines = {}
        for square in squares:
            lines.setdefault(square[:axis] + square[axis + 1 :], set()).add(square)
        yield frozenset(map(frozenset, lines.values()))


def is_magic(path):
    steps = {square: step for step, square in enumerate(path, 1)}
    return all(len({sum(map(steps.get, line)) for line in lines}) == 1 for lines in lines_of(path))


def distinct(maps):
    return list({tuple(each.items()): each for each in maps}.values())


def on_graph(network):
    beside = {node: set(network[node]) - {node} for node in network}
    maps = [{}]
    for node in beside:
        maps = [
            image | {node: target}
            for image in maps
            for target in beside
            if target not in image.values()
            and len(beside[target]) == len(beside[node])
            and all((other in beside[node]) == (image[other] in beside[target]) for other in image)
        ]
    return Question(network, {}, beside, maps)


def vectors(piece, axes):
    padded = [leap + (0,) * (axes - 2) for leap in LEAPS[piece]]
    return {
        tuple(sign * length for sign, length in zip(signs, lengths, strict=True))
        for leap in padded
        for lengths in itertools.permutations(leap)
        for signs in itertools.product((1, -1), repeat=axes)
    }


def board_of(shape, squares):
    cells = np.zeros(shape, dtype=bool)
    cells[tuple(zip(*squares, strict=True))] = True
    return ktsat.Board(cells)


def kinds_of(matrices_and_maps):
    kinds = {}
    for matrix, image in matrices_and_maps:
        turns, trace = round(np.linalg.det(matrix)) == 1, np.trace(matrix) + 3 - len(matrix)
        kind = {(True, -1): "half-turn", (True, 1): "quarter-turn", (False, 1): "mirror"}.get((turns, trace))
        if kind:
            kinds.setdefault(kind, []).append(image)
    return kinds


def signed_permutations(axes):
    for rows in itertools.permutations(np.eye(axes, dtype=int)):
        for signs in itertools.product((1, -1), repeat=axes):
            yield np.array(rows) * np.array(signs)[:, None]


def in_box(shape, piece, holes=()):
    squares = [each for each in itertools.product(*map(range, shape)) if each not in holes]
    leaps = vectors(piece, 3)
    beside = {a: {b for b in squares if tuple(np.subtract(a, b).tolist()) in leaps} for a in squares}
    middle = np.min(squares, axis=0) + np.max(squares, axis=0)
    found = []
    for matrix in signed_permutations(3):
        images = [
            tuple(each) for each in (((2 * np.array(squares) - middle) @ matrix.T + middle) / 2).tolist()
        ]
        if set(images) == set(squares):
            found.append((matrix, {a: tuple(map(int, b)) for a, b in zip(squares, images, strict=True)}))
    motions = distinct(image for _, image in found)
    return Question(board_of(shape, squares), {"piece": piece}, beside, motions, kinds=kinds_of(found))


def on_surface(rows, cols, wrap, piece, holes=()):
    """Its first and last rows must have squares."""

    def at(row, col):
        rounds, col = divmod(col, cols)
        if wrap in ("mobius", "klein") and rounds % 2:
            row = rows - 1 - row
        return (row % rows if wrap in ("torus", "klein") else row), col

    def motion(matrix, down, right):
        """A motion of the plane, if it takes places that are one square to places that are one square."""
        (a, b), (c, d) = matrix.tolist()
        down += (rows - 1) * (a < 0) + (cols - 1) * (b < 0)
        right += (rows - 1) * (c < 0) + (cols - 1) * (d < 0)
        image = {}
        for row, col in itertools.product(range(-rows, 2 * rows), range(-cols, 2 * cols)):
            target = at(a * row + b * col + down, c * row + d * col + right)
            if at(row, col) in beside and image.setdefault(at(row, col), target) != target:
                return None
        return {each: image[each] for each in squares} if set(image.values()) == set(squares) else None

    squares = [each for each in itertools.product(range(rows), range(cols)) if each not in holes]
    leaps = vectors(piece, 2)
    beside = {(r, c): ({at(r + a, c + b) for a, b in leaps} & set(squares)) - {(r, c)} for r, c in squares}
    matrices = [each for each in signed_permutations(2) if each[0, 0] or (wrap == "torus" and rows == cols)]
    found = [(matrix, image) for matrix in matrices if (image := motion(matrix, 0, 0))]
    downs = range(rows if wrap in ("torus", "klein") else 1)
    shifted = itertools.starmap(motion, itertools.product(matrices, downs, range(cols)))
    return Question(
        board_of((rows, cols), squares),
        {"piece": piece, "wrap": wrap},
        beside,
        distinct(image for _, image in found),
        distinct(filter(None, shifted)),
        kinds_of(found),
    )


def orbit(node, image):
    nodes = [node]
    while image[nodes[-1]] != node:
        nodes.append(image[nodes[-1]])
    return nodes


def random_graph(chance):
    """Some edges with all their images under a permutation, on names of several types."""
    length, rings = chance.choice(
        [(1, 7), (1, 9), (2, 3), (2, 5), (3, 3), (3, 4), (4, 3), (5, 2), (6, 2), (9, 1), (16, 1)]
    )
    names = [0, "", "hub", (1, 2), frozenset([3]), *range(5, 20)][: length * rings + chance.choice((0, 0, 1))]
    chance.shuffle(names)
    network = nx.empty_graph(names)
    image = {name: name for name in names}
    for index in range(length * rings):
        image[names[index]] = names[index - index % length + (index + 1) % length]
    while (
        network.number_of_edges() < 1.6 * len(names) and len(names) < 16
    ) or network.number_of_edges() < len(names):
        a, b = chance.sample(names, 2)
        for _ in range(length):
            network.add_edge(a, b)
            a, b = image[a], image[b]
    return on_graph(network) if nx.is_connected(network) else random_graph(chance)


def random_box(chance):
    shape, piece, squares = chance.choice(
        [
            ((2, 2, 2), "wazir", 8),
            ((2, 2, 3), "wazir", 12),
            ((2, 2, 3), "king", 7),
            ((2, 3, 3), "wazir", 14),
            ((2, 3, 3), "knight", 16),
            ((2, 3, 4), "knight", 16),
            ((3, 3, 3), "wazir", 20),
        ]
    )
    shape = tuple(chance.sample(shape, 3))
    return in_box(shape, piece, random_holes(in_box(shape, piece).motions, squares, chance))


def random_surface(chance, wrap):
    rows, cols, piece, squares = chance.choice(
        [
            (1, 9, "wazir", 9),
            (2, 3, "king", 6),
            (2, 5, "knight", 10),
            (2, 6, "wazir", 12),
            (3, 3, "wazir", 9),
            (3, 3, "knight", 9),
            (3, 4, "wazir", 12),
            (3, 4, "knight", 9),
            (4, 3, "wazir", 12),
            (4, 4, "wazir", 12),
            (5, 2, "knight", 9),
            (6, 2, "wazir", 12),
            (9, 1, "knight", 9),
        ]
    )
    holes = random_holes(on_surface(rows, cols, wrap, piece).shifts, squares, chance)
    if any(all((row, col) in holes for col in range(cols)) for row in (0, rows - 1)):
        return random_surface(chance, wrap)
    return on_surface(rows, cols, wrap, piece, holes)


def random_holes(maps, most_squares, chance):
    """They keep some symmetry."""
    image = chance.choice(maps)
    most_squares -= chance.choice((0, 0, 1))
    holes = set()
    while len(image) - len(holes) > most_squares:
        holes.update(orbit(chance.choice(list(image)), image))
    return holes if len(image) - len(holes) > 3 else random_holes(maps, most_squares + 1, chance)


def random_question(family, seed):
    """The family is "graph", "box" or a wrap."""
    chance = random.Random(f"{family} {seed}")
    if family in WRAPS:
        bare = random_surface(chance, family)
    else:
        bare = random_graph(chance) if family == "graph" else random_box(chance)
    question = replace(bare, closed=chance.random() < 0.6)
    if question.kinds and chance.random() < 0.3:
        question = replace(question, symmetry=chance.choice(sorted(question.kinds)))
    paths = question.paths()
    if not paths:
        return question
    path = chance.choice(paths)
    if chance.random() < 0.3:
        steps = chance.choice([[1], [1], [len(path)], [1, len(path)], [3], [1, 3]])
        if question.closed and len(path) in steps:
            steps.append(1)
        question = replace(question, steps={step: path[step - 1] for step in steps})
    if chance.random() < 0.4:
        image = chance.choice(question.shifts or question.motions)
        step = chance.randrange(len(path) - 1)
        moves = {frozenset(path[step : step + 2])}
        for _ in path:
            moves |= moved(moves, image)
        question = replace(question, **{chance.choice(("use", "avoid")): frozenset(moves)})
    return question
