"""`theorem`: the verb, its workers and its file."""
