"""Finding proofs, and putting them into words."""
