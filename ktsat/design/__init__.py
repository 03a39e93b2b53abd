"""Best tours, repairs, puzzles and hints."""
