"""The public functions: each reads its arguments, and hands over to a task."""
