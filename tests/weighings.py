"""Documents and random weighings for the tests of proofs, and the two sums straight from their definition."""

import json

HUB = "hub"


def document(case, proof):
    """What a file would hold that claims this proof for a question of brute.py."""
    rows = [
        "".join("#" if (row, col) in case.squares else "." for col in range(case.cols))
        for row in range(case.rows)
    ]
    problem = {
        "rows": rows,
        "leaps": case.leaps,
        "wrap": case.wrap,
        "closed": case.closed,
        "start": case.start,
        "end": case.end,
    }
    claim = {"format": "ktsat/1", "problem": problem, "status": "impossible", "proof": proof}
    return json.loads(json.dumps(claim))


def random_weighing(chance, case):
    """One that is well formed, but seldom a proof."""

    def some_squares():
        return chance.sample(case.squares, chance.randint(1, len(case.squares)))

    keys = ["even", "odd"] if case.closed else ["even", "odd", HUB]
    weighing = {key: chance.randint(-2, 2) for key in keys if chance.random() < 0.5}
    weighed = some_squares()[: chance.randint(0, 9)]
    weighing["squares"] = [[*square, chance.randint(-2, 2)] for square in weighed]
    regions = [some_squares() for _ in range(chance.randint(0, 2))]
    weighing["regions"] = [
        {"weight": chance.randint(1, 2), "squares": [list(square) for square in region]}
        for region in regions
        if len(region) < len(case.squares) or not case.closed
    ]
    return weighing


def given_moves(closed, start, end):
    """The moves that the ends decide, each as used."""
    if not closed:
        return {frozenset((HUB, each)): True for each in (start, end) if each is not None}
    if end is not None:
        return {frozenset((start, end)): True}
    return {}


def circuit_moves(squares, joined, closed):
    """Every move as the set of its two ends, with the hub's if the tour is open."""
    moves = [frozenset((a, b)) for a in squares for b in squares if a < b and joined(a, b)]
    if not closed:
        moves += [frozenset((square, HUB)) for square in squares]
    return moves


def sums_by_definition(squares, moves, weighing, decided):
    """Available and required, as docs/proofs.md defines them. A square is the tuple of its coordinates."""
    weights = {HUB: weighing.get(HUB, 0)}
    for square in squares:
        weights[square] = 0
        if "even" in weighing or "odd" in weighing:  # A graph's nodes have no colours.
            weights[square] = weighing.get("even" if sum(square) % 2 == 0 else "odd", 0)
    for *square, extra in weighing.get("squares", []):
        weights[tuple(square)] += extra
    regions = [(each["weight"], set(map(tuple, each["squares"]))) for each in weighing.get("regions", [])]
    available = 0
    for move in moves:
        worth = sum(weights[node] for node in move)
        worth += sum(weight for weight, region in regions if len(move & region) == 1)
        if decided.get(move, worth > 0):
            available += worth
    return available, 2 * (sum(weights.values()) + sum(weight for weight, _ in regions))
