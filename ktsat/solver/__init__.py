"""Finding a tour or a proof. answers.py verifies what portfolio.py finds, and each folder holds one method."""
