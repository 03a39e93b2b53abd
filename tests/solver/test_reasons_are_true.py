"""A stranger reads the reasons for random shapes, and tests each number and square in them against the board."""

import collections
import random
import re

import networkx as nx
import numpy as np
import pytest

import ktsat

HUB = "hub"
SQUARE = r"\((\d+),(\d+)\)"
NUMBERS = {"one": 1, "two": 2}


def squares_in(text):
    return [(int(row), int(col)) for row, col in re.findall(SQUARE, text)]


def moves_in(text):
    moves = [frozenset(squares_in(each[0])) for each in re.finditer(f"{SQUARE}-{SQUARE}", text)]
    return moves + [
        frozenset([*squares_in(each[0]), HUB]) for each in re.finditer(f"an end at {SQUARE}", text)
    ]


def colour(square):
    return ("light", "dark")[sum(square) % 2]


class Stranger:
    """Each method knows one sentence by its pattern. It asserts what that says, and notes what follows."""

    def __init__(self, result):
        self.problem, self.figures = result.problem, result.figures
        self.graph = ktsat.move_graph(self.problem.board, piece=self.problem.piece)
        self.closed = self.problem.closed
        self.given = [] if self.closed else [end for end in (self.problem.start, self.problem.end) if end]
        self.circuit = self.graph.copy()
        if not self.closed:
            self.circuit.add_edges_from((HUB, square) for square in self.graph)
        self.known = {frozenset((HUB, end)): True for end in self.given}
        self.colours = collections.Counter(map(colour, self.graph))
        self.numbers = {}
        self.has_concluded = False

    def read(self, reason):
        for point in reason.split("\n"):
            self.learnt = {}
            for sentence in re.split(r"(?<=\.) (?=[A-Z(])", re.sub(r"^\d+\. ", "", point)):
                found = [(each, re.fullmatch(pattern, sentence)) for pattern, each in SENTENCES]
                found = [(each, match) for each, match in found if match]
                assert found, f"nobody has read this: {sentence}"
                found[0][0](self, *found[0][1].groups())
            self.known |= self.learnt
        assert self.has_concluded

    def edges(self, node, state):
        return [edge for edge in map(frozenset, self.circuit.edges(node)) if self.known.get(edge) in state]

    def moves(self, square, state=(True, None)):
        return [edge for edge in self.edges(square, state) if HUB not in edge]

    def is_no_end(self, square):
        return self.closed or self.known.get(frozenset((HUB, square))) is False

    def is_an_end(self, square):
        return self.known.get(frozenset((HUB, square))) is True

    def decide_at(self, node, is_used):
        self.learnt |= dict.fromkeys(self.edges(node, [None]), is_used)

    def marked(self, symbol):
        return {each for mark in self.figures[-1].marks if mark.symbol == symbol for each in mark.squares}

    def forced(self):
        return nx.Graph(tuple(edge) for edge, is_used in self.known.items() if is_used)

    def conclude(self, holds=True):
        assert holds
        self.has_concluded = True


SENTENCES = []


def sentence(pattern):
    def register(function):
        SENTENCES.append((pattern, function))
        return function

    return register


# Colours


@sentence(r"A \w+ changes colour with every move, so light and dark squares take turns\.")
def colours_take_turns(me):
    assert all(colour(a) != colour(b) for a, b in me.graph.edges)


TALLY = r"here are (\d+) (\w+) squares? and (\d+) (\w+)"


def surplus_of(me, many, major, few, minor):
    assert (me.colours[major], me.colours[minor]) == (int(many), int(few))
    return int(many) - int(few)


@sentence(rf"A closed tour therefore needs as many of one as of the other, but t{TALLY}\.")
def unequal(me, *tally):
    me.conclude(me.closed and surplus_of(me, *tally) != 0)


@sentence(rf"Their numbers can therefore differ by one at most, but t{TALLY}\.")
def far_apart(me, *tally):
    me.conclude(surplus_of(me, *tally) > 1)


@sentence(rf"T{TALLY}, so a tour must begin and end on (\w+) squares\.")
def one_more(me, *tally):
    assert surplus_of(me, *tally[:4]) == 1 and tally[4] == tally[1]


@sentence(rf"T{TALLY}, so a tour must end on the colour that it did not begin on\.")
def as_many(me, *tally):
    assert surplus_of(me, *tally) == 0


@sentence(r"But (\S+|\S+ and \S+) (?:is|are both) (light|dark)(?:, and (.+) has only one move, so .*)?\.")
def misplaced(me, squares, shade, dead):
    ends = squares_in(squares)
    dead_ends = ends if dead in ("it", "each") else squares_in(dead or "")
    assert all(colour(end) == shade and (end in me.given or end in dead_ends) for end in ends)
    assert all(me.graph.degree[end] == 1 for end in dead_ends) and me.marked("!") == set(dead_ends)
    me.conclude(len(set(ends)) > 1 + 2 * me.colours[shade] - len(me.graph))


@sentence(rf"A \w+ changes colour with every move, and t{TALLY}\.")
def colours_counted(me, *tally):
    colours_take_turns(me)
    surplus_of(me, *tally)


@sentence(r"So both ends of the tour are (\w+)\.")
def ends_on(me, shade):
    assert 2 * me.colours[shade] == len(me.graph) + 1
    me.learnt |= {frozenset((HUB, each)): False for each in me.graph if colour(each) != shade}


@sentence(r"So the tour has one end on each colour, and its (\w+) end is (.+)\.")
def one_end_on(me, shade, square):
    (end,) = squares_in(square)
    assert 2 * me.colours[shade] == len(me.graph) and colour(end) == shade and me.is_an_end(end)
    me.learnt |= {frozenset((HUB, each)): False for each in me.graph if colour(each) == shade and each != end}


# Dead ends


@sentence(r"No \w+'s move joins (.+) to any other square, so no tour can .*")
def isolated(me, square):
    me.conclude(me.graph.degree[squares_in(square)[0]] == 0)
    me.numbers["named"] = 1


@sentence(r"The square (\S+) has only one move\.")
def one_move(me, square):
    assert me.graph.degree[squares_in(square)[0]] == 1
    me.numbers["named"] = 1


@sentence(r"A closed tour needs two at every square: .*")
def needs_two(me):
    me.conclude(me.closed)


@sentence(r"(?:The square|Each of) (.+) has only one move, so the tour must begin or end there\.")
def dead_ends(me, squares):
    assert all(me.graph.degree[each] == 1 for each in squares_in(squares))
    me.numbers |= {"ends": set(squares_in(squares)), "named": len(squares_in(squares))}


@sentence(r"But a tour has only two ends(?:, and (.+) is one already|, and (both) are given)?\.")
def too_many_ends(me, one, both):
    assert len(me.given) == 2 if both else squares_in(one or "") == me.given
    me.conclude(len(me.numbers["ends"] | set(me.given)) > 2)


@sentence(r"The same goes for (\d+) more squares?, marked too\.")
def more_like_it(me, number):
    (degree,) = {me.graph.degree[square] for square in me.marked("!")}
    alike = {
        each for each in me.graph if me.graph.degree[each] == degree and (degree == 0 or each not in me.given)
    }
    assert me.marked("!") == alike and len(alike) == int(number) + me.numbers["named"]


# Pieces


def pieces_without(me, cut, number):
    pieces = list(nx.connected_components(me.graph.subgraph(set(me.graph) - cut)))
    drawn = [set(mark.squares) for mark in me.figures[-1].marks if mark.symbol not in "x*"]
    assert len(pieces) == int(number)
    assert sorted(map(sorted, drawn + [{each} for each in me.marked("*")])) == sorted(map(sorted, pieces))
    me.numbers["pieces"] = len(pieces)


@sentence(r"The board falls into (\d+) pieces, with no move from one to another\.")
def in_pieces(me, number):
    pieces_without(me, set(), number)


@sentence(r"A tour can never leave the piece that it starts in\.")
def never_leaves(me):
    me.conclude(me.numbers["pieces"] > 1)


@sentence(
    r"Take away the (?:(\d+) squares|square (\S+),) marked x, and the rest falls into (\d+) pieces, with no .*"
)
def cut(me, many, one, number):
    assert len(me.marked("x")) == int(many) if many else me.marked("x") == set(squares_in(one))
    pieces_without(me, me.marked("x"), number)


@sentence(r"Without th\w+ squares?, an? (\w+) tour(.*) falls into at most (\d+) stretch\w*, and each .*")
def stretches(me, kind, ends, number):
    assert (kind == "closed") == me.closed and set(squares_in(ends)) == me.marked("x") & set(me.given)
    assert int(number) == len(me.marked("x")) + (not me.closed) - len(squares_in(ends))
    me.numbers["stretches"] = int(number)


@sentence(r"So some piece is never visited\.")
def unvisited(me):
    me.conclude(me.numbers["pieces"] > me.numbers["stretches"])


# Too few neighbours


@sentence(r"A tour passes .*, so the (\d*) ?squares? marked \+ needs? (\d+)(?:, or (\d+) if .* there)?\.")
def demand(me, needy, moves, with_ends):
    assert int(needy or 1) == len(me.marked("+")) and int(moves) == 2 * len(me.marked("+"))
    ends = 0 if me.closed else 2 - len(set(me.given) - me.marked("+"))
    assert int(with_ends or moves) == int(moves) - ends
    me.numbers["short"] = int(moves) - ends


@sentence(r"The (\d*) ?squares? marked x can take at most (\d+) of those moves(.*)\.")
def supply(me, serving, moves, ends):
    assert int(serving or 1) == len(me.marked("x")) and set(squares_in(ends)) == me.marked("x") & set(
        me.given
    )
    assert int(moves) == 2 * len(me.marked("x")) - len(squares_in(ends))
    me.numbers["short"] -= int(moves)


@sentence(
    r"Those marked \+ have (?:no|only (\d+)) (?:other )?moves?(?:, good for (\d+), as (\d+) joins? two of them)?\."
)
def other_supply(me, moves, worth, twice):
    needy = me.marked("+")
    others = [set(move) for move in me.graph.edges(needy) if not set(move) & me.marked("x")]
    assert len(others) == int(moves or 0) and sum(move <= needy for move in others) == int(twice or 0)
    assert int(worth or moves or 0) == sum(len(move & needy) for move in others)
    me.numbers["short"] -= int(worth or moves or 0)


@sentence(r"That leaves them (\d+) short\.")
def short(me, number):
    me.conclude(me.numbers["short"] == int(number) > 0)


# Stories


def named_or_drawn(me, squares, fits):
    """A long list ends in "and 3 more", and leaves those to the reader."""
    named = squares_in(squares)
    assert all(map(fits, named))
    more = re.search(r"(\d+) more", squares)
    found = [each for each in me.graph if fits(each)] if more else named
    assert len(found) >= len(named) + (int(more[1]) if more else 0)
    return found


@sentence(
    r"(.+?) (?:has|each have) only (one|two) moves?( left)?"
    r"(?:, which is forced, and the tour ends there|(?:, and (?:being (\w+) )?.*)?, so both moves are forced)\."
)
def no_choice(me, squares, number, left, shade):
    def fits(square):
        moves = me.moves(square) if left else me.graph[square]
        if shade not in (None, colour(square)):
            return False
        return len(moves) == NUMBERS[number] and me.is_no_end(square) == (number == "two")

    for square in named_or_drawn(me, squares, fits):
        me.decide_at(square, True)


@sentence(
    r"(.+?) (?:has|each have) (two forced moves|the one move of an end) now, which rules out any other there\."
)
def full(me, squares, what):
    def fits(square):
        return len(me.edges(square, [True])) == 2 and me.is_an_end(square) == (what != "two forced moves")

    for square in named_or_drawn(me, squares, fits):
        me.decide_at(square, False)


@sentence(r"The tour's two ends are (.+), so no other square is one\.")
def both_ends(me, squares):
    assert len(set(squares_in(squares))) == 2 and all(map(me.is_an_end, squares_in(squares)))
    me.decide_at(HUB, False)


@sentence(r"Only two places are left for the tour's ends, which forces (.+)\.")
def only_ends(me, ends):
    assert len(me.edges(HUB, [True, None])) == 2 and set(moves_in(ends)) <= set(me.edges(HUB, [None]))
    me.decide_at(HUB, True)


@sentence(r"The tour returns to its start by (.+), which is forced\.")
def returns(me, move):
    assert moves_in(move) == [{me.problem.start, me.problem.end}]
    me.learnt[moves_in(move)[0]] = True


@sentence(r"Rule out (.+)\.")
def ruled_out(me, moves):
    me.numbers["paths"] = [
        nx.node_connected_component(me.forced(), min(move, key=str)) for move in moves_in(moves)
    ]
    for move, path in zip(moves_in(moves), me.numbers["paths"], strict=True):
        assert move <= path and len(path) < len(me.circuit)
        me.learnt[move] = False


@sentence(r"(?:It|Each) would (close a loop that misses|finish the tour, and miss) some squares\.")
def harm(me, what):
    assert all((HUB in path) == what.startswith("finish") for path in me.numbers["paths"])


@sentence(
    r"The forced moves (close a loop of|join the tour's two ends after) (\d+) squares?, "
    r"and leave out the other (\d+)\."
)
def early_loop(me, what, visited, missed):
    forced = me.forced()
    loops = [set(loop) for loop in nx.simple_cycles(forced) if (HUB in loop) == what.startswith("join")]
    me.conclude(any(len(loop - {HUB}) == int(visited) and me.marked("*") <= loop for loop in loops))
    assert int(visited) + int(missed) == len(me.graph) and int(missed) > 0


@sentence(r"That forces (?:both )?(.+), but (\S+) (is an end, and )?has room for only (one|two)\.")
def crowded(me, moves, square, is_an_end, room):
    (square,) = squares_in(square)
    assert set(moves_in(moves)) <= set(me.moves(square, [True])) and me.marked("!") == {square}
    me.conclude(len(set(moves_in(moves))) > NUMBERS[room] and (room == "two" or me.is_an_end(square)))


@sentence(r"That makes ends of (.+), but a tour has only two\.")
def three_ends(me, squares):
    me.conclude(len(set(squares_in(squares))) == 3 and all(map(me.is_an_end, squares_in(squares))))


@sentence(r"That leaves (\S+) (without any move|with only one move, but it .*needs two)\.")
def starved(me, square, what):
    (square,) = squares_in(square)
    me.conclude(
        len(me.moves(square)) == 0 if "any" in what else len(me.moves(square)) == 1 and me.is_no_end(square)
    )


@sentence(r"In this count, a number on a square or group says how often its moves count\.")
def how_to_count(me):
    """It says nothing of the board."""


@sentence(r"No move is left that could do that\.")
def no_way_left(me):
    ways_left(me, None, None, None, None, None)


def weighted(me, symbol):
    times = dict(me.figures[-1].numbers)
    return [({square}, times.get(square, 1)) for square in me.marked(symbol)]


def groups_of(me):
    marks = [mark for mark in me.figures[-1].marks if "group" in mark.meaning]
    return [(set(mark.squares), int(re.sub(r"\D", "", mark.meaning) or 1)) for mark in marks]


def served(edge, groups):
    return sum(weight for group, weight in groups if len(edge & group) == 1)


def lacking(me, groups):
    """By the moves that are drawn as forced, and the ends that are given or marked."""
    drawn = set(map(frozenset, me.figures[0].forced)) if len(me.figures) > 1 else set()
    assert all(me.known.get(move) for move in drawn)
    forced = [edge for edge, is_used in me.known.items() if is_used and (HUB in edge or edge in drawn)]
    return 2 * sum(weight for _, weight in groups) - sum(served(edge, groups) for edge in forced)


@sentence(
    r"A tour must (?:enter and leave (.+), which takes (\d+) more moves?)?"
    r"(?:, and )?(?:make (\d+) more moves? at the (\d*) ?squares? marked \+)?\."
)
def needs(me, groups, crossings, moves, needy):
    assert len(groups_of(me)) == (int(re.sub(r"\D", "", groups) or 1) if groups else 0)
    assert len(me.marked("+")) == (int(needy or 1) if moves else 0)
    assert (lacking(me, groups_of(me)), lacking(me, weighted(me, "+"))) == (
        int(crossings or 0),
        int(moves or 0),
    )
    me.numbers |= {"needed": int(crossings or 0) + int(moves or 0), "most": 0}


@sentence(
    r"The only ways left are (?:moves to the (\d*) ?squares? marked x, "
    r"with room for (\d+) more(?: beside what is forced there)?)?(?:; and )?"
    r"(?:the tour's own ends, which stand in for (\d+))?(?:; and )?(?:(.+), good for (\d+) more)?\."
)
def ways_left(me, serving, room, at_ends, others, worth):
    assert len(me.marked("x")) == (int(serving or 1) if room else 0) and lacking(
        me, weighted(me, "x")
    ) == int(room or 0)
    wanted = groups_of(me) + weighted(me, "+")
    undecided = [edge for edge in map(frozenset, me.circuit.edges) if edge not in me.known]
    gains = {edge: served(edge, wanted) - served(edge, weighted(me, "x")) for edge in undecided}
    useful = {edge: gain for edge, gain in gains.items() if gain > 0 and HUB not in edge}
    assert useful.keys() <= set(map(frozenset, me.figures[-1].forced)) and sum(useful.values()) <= int(
        worth or 0
    )
    at_hub = sorted((gain for edge, gain in gains.items() if gain > 0 and HUB in edge), reverse=True)
    free_ends = 0 if me.closed else 2 - len(me.edges(HUB, [True]))
    assert sum(at_hub[:free_ends]) + sum(useful.values()) <= int(at_ends or 0) + int(worth or 0)
    me.numbers["most"] = int(room or 0) + int(at_ends or 0) + int(worth or 0)


@sentence(r"So it needs (\d+), and can get at most (\d+)\.")
def last_count(me, needed, most):
    me.conclude(me.numbers["needed"] == int(needed) > int(most) == me.numbers["most"])


def random_question(chance):
    """A chessboard with a few holes, a small ragged shape, or one with a mirror."""
    kind = chance.randrange(3)
    if kind == 0:
        cells = np.ones(64, dtype=bool)
        cells[chance.sample(range(64), chance.randint(1, 8))] = False
        cells = cells.reshape(8, 8)
    else:
        rows, cols = chance.randint(3, 8), chance.randint(4, 8) // kind
        cells = np.array([[chance.random() > 0.13 for _ in range(cols)] for _ in range(rows)])
        cells[0] = True
        cells = cells if kind == 1 else np.hstack([cells, cells[:, ::-1][:, chance.randrange(2) :]])
    board, closed = ktsat.Board(cells), chance.random() < 0.3
    ends = chance.sample(list(board), 0 if closed else chance.choice([0, 0, 0, 1, 2]))
    return ktsat.Problem(board, closed=closed, **dict(zip(["start", "end"], ends, strict=False)))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_every_sentence_is_true(seed):
    chance, told = random.Random(seed), collections.Counter()
    for _ in range(500):
        result = ktsat.solve(random_question(chance))
        if result.proof and not re.search("cases|same rules", result.proof.reason):
            try:
                Stranger(result).read(result.proof.reason)
            except AssertionError as error:
                raise AssertionError(str(result)) from error
            told[result.proof.argument] += 1
    assert told.total() > 300 and len(told) >= 5


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("31 dark", "32 dark"), ("(0,0) is light", "(0,2) is light"), ("on dark", "on light")],
)
def test_the_stranger_notices_a_slip(right, wrong):
    result = ktsat.solve("8x8", start=(7, 0), without=[(1, 2), (3, 5), (5, 3)])
    Stranger(result).read(result.proof.reason)
    with pytest.raises(AssertionError):
        Stranger(result).read(result.proof.reason.replace(right, wrong))


@pytest.mark.parametrize("side", [8, 400])
def test_colours_and_a_dead_end_mark_one_square(side):
    result = ktsat.solve(f"{side}x{side}", without=[(1, 2), (3, 5), (5, 3)])
    assert (result.proof.argument, ktsat.check(result).status) == ("colour-count", "valid")
    assert "But (0,0) is light, and it has only one move" in result.reason
    assert [mark.squares for mark in result.figures[0].marks] == [((0, 0),)]


def test_the_same_on_a_graph():
    graph = nx.Graph(ktsat.move_graph("8x8", without=[(1, 2), (3, 5), (5, 3)]).edges)
    result = ktsat.solve(graph)
    assert "But node (0,0) is on side b, and it has only one edge" in result.reason
    assert ktsat.check(result).status == "valid"


def test_squares_with_one_move_are_told_as_the_ends():
    letter = "..####..\n.######.\n##....##\n##....##\n########\n########\n##....##\n##....##"
    assert ktsat.solve(letter).reason.startswith("1. (7,0) and (7,7) each have only one move")


def test_each_piece_has_its_own_colour(tmp_path):
    ktsat.save(result := ktsat.solve("4x12", closed=True), tmp_path / "no.svg")
    assert len(result.figures[0].marks) == 1 + 13
    assert len(set(re.findall(r'fill="(#\w+)"', (tmp_path / "no.svg").read_text()))) >= 1 + 13 + 3
