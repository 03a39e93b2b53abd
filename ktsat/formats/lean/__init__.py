"""An answer or a theorem as a file that the proof assistant Lean checks. docs/lean.md describes it.

definitions/   what a reader must trust: boards, moves and tours
lemmas/        checkers, and the proofs that they are sound. Each file names those that it builds on
one_board      the statement and the data of a tour or a proof
every_size     those of a theorem
source         Lean's syntax, and the order of the whole

Nothing in this Python need be trusted. A reader sees the statement, and wrong data only make Lean refuse it.
"""
