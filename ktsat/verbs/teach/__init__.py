"""The hand methods, step by step."""
