"""The public functions. Each stands at the top of the file of its name, with its docstring."""
