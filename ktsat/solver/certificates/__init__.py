"""Finding certificates: first a reason that a person can follow, and else lemmas from a SAT solver."""
