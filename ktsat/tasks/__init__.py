"""The verbs that build on the solver."""
