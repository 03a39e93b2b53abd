"""`repair`: the nearest board that has a tour."""
