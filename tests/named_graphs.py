"""Well-known graphs without a Hamiltonian circuit, each built from its definition."""

import itertools

import networkx as nx


def herschel():
    """Two poles, and three rhombi that share their side corners round an equator."""
    graph = nx.Graph()
    for i in range(3):
        for pole in ("north", "south"):
            corner = f"{pole}{i}"
            graph.add_edges_from((corner, other) for other in (pole, f"rim{i}", f"rim{(i + 1) % 3}"))
    return graph


def coxeter():
    """The triples of seven points that are no line of the Fano plane, joined where they are disjoint."""
    lines = {frozenset((i + step) % 7 for step in (0, 1, 3)) for i in range(7)}
    triples = [each for each in itertools.combinations(range(7), 3) if frozenset(each) not in lines]
    return nx.Graph((a, b) for a, b in itertools.combinations(triples, 2) if set(a).isdisjoint(b))


def generalized_petersen(n):
    """It has no circuit if n is 5 mod 6."""
    graph = nx.Graph()
    for i in range(n):
        nx.add_path(graph, [("out", (i + 1) % n), ("out", i), ("in", i), ("in", (i + 2) % n)])
    return graph


def flower_snark(n):
    """n claws, for an odd n. Their first tips form one ring, and the others a ring of twice the length."""
    graph = nx.Graph((f"a{i}", f"{tip}{i}") for i in range(n) for tip in "bcd")
    nx.add_cycle(graph, [f"b{i}" for i in range(n)])
    nx.add_cycle(graph, [f"{tip}{i}" for tip in "cd" for i in range(n)])
    return graph


def horton():
    """Cubic, bipartite and 3-connected: three equal fragments, each joined to the same three centres.

    A fragment is two Möbius-Kantor graphs, cut open at two opposite edges and spliced, less one node.
    """
    graph = nx.Graph()
    for i in range(3):
        fragment = nx.disjoint_union(nx.moebius_kantor_graph(), nx.moebius_kantor_graph())
        fragment.remove_edges_from([(0, 15), (7, 8), (16, 31), (23, 24)])
        fragment.add_edges_from([(0, 23), (7, 24), (15, 16), (8, 31)])
        graph.add_edges_from(((i, a), (i, b)) for a, b in fragment.edges)
        graph.add_edges_from(
            ((i, node), centre) for node, centre in zip(sorted(fragment[31]), "xyz", strict=True)
        )
        graph.remove_node((i, 31))
    return graph


def with_a_petersen_part(graph):
    """Node 0, of three edges, gives way to the Petersen graph less a node. No circuit gets through that."""
    petersen = nx.relabel_nodes(nx.petersen_graph(), "p{}".format)
    joined = nx.union(graph, petersen)
    joined.add_edges_from(zip(graph[0], petersen["p0"], strict=True))
    joined.remove_nodes_from([0, "p0"])
    return joined
