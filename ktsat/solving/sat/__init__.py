"""Number puzzles, by deduction and then by a SAT solver, with a Boolean for each square and step."""
