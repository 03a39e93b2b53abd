"""Finding proofs, and putting them into words. docs/proofs.md gives their format, and prover.py the order."""
