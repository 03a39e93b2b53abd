"""Large boards: cover the squares with cycles, merge the cycles, and mend what is left."""
