"""`build_model` and `move_graph`: the CP-SAT model and its graph as users see them, by the names of their squares."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ktsat.checker import HUB
from ktsat.core.board import Board
from ktsat.core.graph import Name
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem, Question
from ktsat.core.rules.custom import CustomRules
from ktsat.core.words import quoted
from ktsat.formats.options import question_keys
from ktsat.formats.reading import Source, as_problem
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.arguments import prepare

if TYPE_CHECKING:
    import networkx as nx
    from ortools.sat.python.cp_model import IntVar

    from ktsat.solver.cpsat.own_model import OwnModel


def move_graph(board: Source, **question: Unpack[Question]) -> nx.Graph:
    """The squares and the moves between them.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        **question: The question. Only its piece and its wrap change the nodes and edges.

    Returns:
        An undirected NetworkX graph whose nodes are the squares, which any verb takes as a board.
        The edge of a move to use has the attribute `use`, and that of a move to avoid has `avoid`.
        Both are True.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.
        Undecided: The graph would not fit in memory.

    >>> move_graph("8x8").number_of_edges()
    168
    """
    problem = as_problem(board, question)
    network = problem.graph.to_networkx(Budget(), named=True)
    if isinstance(problem.board, GraphBoard) and problem.board.positions is not None:
        for name, position in zip(problem.board, problem.board.positions.tolist(), strict=True):
            network.nodes[name]["pos"] = tuple(position)
    network.add_edges_from(problem.use, use=True)
    network.add_edges_from(problem.avoid, avoid=True)
    return network


def build_model(board: Source, **question: Unpack[Question]) -> Model:
    """The CP-SAT model of a question, to which you can add rules before you `solve` it.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        **question: The question.

    Returns:
        A `Model`.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.
        Undecided: The model would not fit in memory.

    >>> import ktsat
    >>> model = ktsat.build_model("5x5", start=(0, 0))
    >>> _ = model.cp_model.add(model.step((2, 2)) == 25)
    >>> ktsat.solve(model).tour[-1]
    (2, 2)
    """
    problem, budget = prepare(board, question)
    return Model(problem, budget)


class _Arcs(dict[tuple[Name, Name], "IntVar"]):
    """Its keys are pairs of squares, but it also finds them by any other name."""

    def __init__(
        self, arcs: Mapping[tuple[Name, Name], IntVar], move: Callable[[Name, Name], tuple[Name, Name]]
    ) -> None:
        super().__init__(arcs)
        self._move = move

    def __missing__(self, arc: tuple[Name, Name]) -> IntVar:
        try:
            a, b = arc
            return self[self._move(a, b)]
        except (InputError, TypeError, ValueError) as error:
            raise KeyError(str(error) if isinstance(error, InputError) else arc) from None

    def __contains__(self, arc: Any) -> bool:
        return self.get(arc) is not None

    def get(self, arc: Any, default: Any = None) -> Any:
        try:
            return self[arc]
        except KeyError:
            return default


class Model:
    """A tour's model, open to rules of your own. `build_model` makes one.

    Add your rules to `cp_model`, then give the model to `solve`, `prove`, `count`, `tours`, `starts` or `export`.

    Attributes:
        problem: The question that it was built from.
        cp_model: The OR-Tools model. An objective is honoured too.
        arcs: `arcs[a, b]` is true if the tour goes from a to b. An open tour begins with an arc from the node
            `hub`, and ends with one to it. A square may be given by its chess name.
        hub: The name of that node: `"hub"`, with underscores in front if a graph has a node of that name.
        graph: The move graph in NetworkX, with that node. A move that you remove from it is not used.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        import networkx as nx

        from ktsat.solver.cpsat.model import TourModel

        self.problem = problem
        self._inner = inner = TourModel(problem.instance, budget)
        nodes = inner.graph.nodes()
        self._nodes = dict(zip(inner.graph.names(nodes), nodes.tolist(), strict=True))
        self.hub = HUB
        while self.hub in self._nodes:
            self.hub = f"_{self.hub}"
        if not problem.closed:
            self._nodes[self.hub] = inner.graph.hub
        names = {node: name for name, node in self._nodes.items()}
        self.cp_model = inner.cp_model
        named = {(names[tail], names[head]): taken for (tail, head), taken in inner.arcs.items()}
        self.arcs: dict[tuple[Name, Name], IntVar] = _Arcs(named, self._move)
        self.graph = nx.relabel_nodes(inner.network, names)

    def uses(self, a: Name, b: Name) -> IntVar:
        """Whether the tour makes a move, in either direction.

        Args:
            a: One end: a square, a graph's node, or the `hub`.
            b: The other end.

        Returns:
            A literal.

        Raises:
            InputError: There is no such move.
        """
        a, b = self._move(a, b)
        return self._inner.uses(self._nodes[a], self._nodes[b])

    def _move(self, a: Name, b: Name) -> tuple[Name, Name]:
        a, b = self._locate(a), self._locate(b)
        if (self._nodes.get(a), self._nodes.get(b)) not in self._inner.arcs:
            ends = " to ".join(
                self.hub if end == self.hub else self.problem.graph.label(end) for end in (a, b)
            )
            if isinstance(self.problem.board, Board):
                raise InputError(f"{ends} is not a move of the {self.problem.piece} on this board")
            raise InputError(f"{ends} is not an edge of this graph")
        return a, b

    def _locate(self, written: Name) -> Name:
        try:
            return written if written in self._nodes else self.problem.board.locate(written)
        except TypeError:  # A list, such as a square from a document.
            return self.problem.board.locate(written)

    def step(self, square: Name) -> IntVar:
        """When the tour visits a square.

        Args:
            square: The square, or a graph's node.

        Returns:
            An integer variable: its step, from 1.

        Raises:
            InputError: The square is off the board or a hole, or the graph has no such node.
        """
        square = self.problem.board.locate(square)
        if square not in self.problem.board:
            raise InputError(f"{self.problem.graph.label(square)} is a hole, and has no step")
        return self._inner.step(self._nodes[square])

    def _as_it_stands(self, parameters: Mapping[str, Any]) -> OwnModel:
        """A copy to work on. The user's own is left as it is, so a move can be put back later."""
        from ktsat.solver.cpsat.own_model import OwnModel

        self._refuse_other_edits()
        self._inner.cp_model = self.cp_model
        if complaint := self.cp_model.validate():
            raise InputError(f"CP-SAT rejects the model: {complaint}")
        edited = self._inner.fork(self._inner.instance, Budget())
        if removed := [~taken for arc, taken in self.arcs.items() if not self.graph.has_edge(*arc)]:
            edited.cp_model.add_bool_and(removed).with_name("the moves removed from model.graph")
        return OwnModel(edited, parameters, live=self._inner)

    def _refuse_other_edits(self) -> None:
        """The model has variables only for the squares and moves that it was built with."""
        for node in self.graph.nodes ^ self._nodes.keys():
            edit = "removed from" if node in self._nodes else "added to"
            whole = self.problem.graph.whole
            raise InputError(
                f"the node {node!r} was {edit} model.graph: change the {whole}, and call build_model again"
            )
        for a, b in self.graph.edges():
            if (a, b) not in self.arcs:
                move = self.problem.graph.move_noun
                raise InputError(
                    f"the {move} {a!r} to {b!r} was added to model.graph: {move}s can only be removed from it"
                )


class Asked(NamedTuple):
    problem: Problem  # With a `Model`'s constraints as its custom rules.
    budget: Budget
    own_model: OwnModel | None


def prepare_any(
    board: Source | Model, options: Mapping[str, Any], parameters: Mapping[str, Any] | None = None
) -> Asked:
    """As `prepare`, for the verbs that take a `Model` too."""
    if not isinstance(board, Model):
        if parameters is not None:
            raise InputError("parameters are for a Model: give solve one from build_model")
        return Asked(*prepare(board, options), None)
    from ortools.sat.python.cp_model import CpSolver

    from ktsat.solver.cpsat.runner import configure

    if misplaced := options.keys() & question_keys():
        raise InputError(f"a model has its question built in: give {min(misplaced)} to build_model")
    if not isinstance(parameters, Mapping | None):
        raise InputError(
            f"parameters are a dictionary, such as {{'num_workers': 8}}, not {quoted(parameters)}"
        )
    configure(CpSolver(), dict(parameters or {}))
    problem, budget = prepare(board.problem, options)
    own = board._as_it_stands(parameters or {})
    return Asked(problem if own.is_bare else problem.replace(custom_rules=CustomRules(own)), budget, own)
