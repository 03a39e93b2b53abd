"""Turns and crossings of closed tours on large boards, beside the best known. Prints a Markdown table."""

import argparse

import ktsat

# Mamano and others, 2026, not peer reviewed. From 48 a side they also give formulas that every even square meets.
FEWEST_TURNS = {24: 173, 34: 254, 48: 366, 64: 497}
FORMULAS_FROM = 48
GOALS = ("fewest-turns", "fewest-crossings")


def best_known(rows: int, cols: int, goal: str) -> str:
    if rows != cols:
        return ""
    if goal == "fewest-turns" and rows in FEWEST_TURNS:
        return str(FEWEST_TURNS[rows])
    if rows < FORMULAS_FROM:
        return ""
    return f"at most {8 * rows - 14 if goal == 'fewest-turns' else 9 * rows + 7}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["24x24", "34x34", "48x48", "64x64", "20x60"])
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each board and goal")
    parser.add_argument("--goals", nargs="+", default=GOALS, choices=GOALS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Closed tour | Goal | Value | Bound | Best known |\n|---|---|---|---|---|")
    for size in options.sizes:
        for goal in options.goals:
            result = ktsat.optimize(size, goal, closed=True, time_limit=options.time_limit, seed=options.seed)
            assert ktsat.check(result).status == "valid"
            rows, cols = map(int, result.problem.board.outline.split("x"))
            known = best_known(rows, cols, goal)
            print(f"| {size} | {goal} | {result.value} | {result.bound} | {known} |", flush=True)


if __name__ == "__main__":
    main()
