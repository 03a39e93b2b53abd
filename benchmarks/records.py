"""Published records, and how long ktsat takes to reach and to prove them. Prints a Markdown table."""

import time

import boards

import ktsat

# Board, closed, goal, record, and whether to wait for the proof.
RECORDS = [
    ("8x8", True, "fewest-turns", 45, True),
    ("6x6", True, "fewest-crossings", 52, True),
    ("8x8", True, "fewest-crossings", 69, False),
    ("8x8", True, "most-crossings", 126, False),
    ("6x6", False, "longest-uncrossed", 17, False),
    ("7x7", False, "longest-uncrossed", 24, False),
    ("8x8", False, "longest-uncrossed", 35, False),
]


def chase(size: str, closed: bool, goal: str, record: int, prove: bool) -> None:
    def stop_at_the_record(news: ktsat.Progress) -> None:
        if not prove and news.stage.startswith(f"best {record},"):
            raise KeyboardInterrupt

    began = time.perf_counter()
    result = ktsat.optimize(size, goal, closed=closed, time_limit=300, progress=stop_at_the_record)
    assert ktsat.check(result).status == "valid"
    board = f"{size} closed" if closed else size
    value = f"{result.value}, proved" if result.optimal else result.value
    print(f"| {board}, {goal} | {value} (record {record}) | {time.perf_counter() - began:.1f} |", flush=True)


def main() -> None:
    boards.warm_up()
    ktsat.optimize("5x5", "fewest-turns")
    print("| Task | Result | Seconds |\n|---|---|---|")
    for each in RECORDS:
        chase(*each)
    for seed in range(3):
        board, began = ktsat.Board(boards.silhouette(300, seed)), time.perf_counter()
        repair = ktsat.repair(board, closed=True)
        outcome = f"{repair.value} removed, bound {repair.bound}"
        print(f"| repair 300x300, {len(board):,} squares | {outcome} | {time.perf_counter() - began:.1f} |")
    for difficulty in ("easy", "medium", "hard"):
        began = time.perf_counter()
        clues = [
            len(ktsat.puzzle("8x8", difficulty=difficulty, seed=seed).problem.clues) for seed in range(5)
        ]
        print(
            f"| five {difficulty} 8x8 | {min(clues)} to {max(clues)} clues | {time.perf_counter() - began:.1f} |"
        )
    board, began = ktsat.Board(boards.planted(300, 0.25, 2)), time.perf_counter()
    starts = ktsat.starts(board.without([next(iter(board))])).starts
    print(
        f"| starts, {board.rows}x{board.cols} mask | {len(starts)} squares | {time.perf_counter() - began:.1f} |"
    )


if __name__ == "__main__":
    main()
