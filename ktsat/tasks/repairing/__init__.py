"""The nearest board that has a tour."""
