"""Number puzzles: making them, hints, and whether a solution is the only one."""
