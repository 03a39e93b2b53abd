"""The command line: one file a verb, and nothing but parsing and printing."""
